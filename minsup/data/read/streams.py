"""A FIMI file as streams of chunks, for mining it without loading it."""

import codecs
import hashlib
import io
import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, cast

from minsup.data.options import Options
from minsup.data.read.fimi import CHUNK_BYTES, Chunk, read_chunks
from minsup.data.read.formats.numbers import read_numbers
from minsup.data.read.room import LONGEST_LINE
from minsup.data.read.sources import opened
from minsup.data.read.text import HEAD
from minsup.model.errors import InputError
from minsup_engines.common.streams import Stream
lazy from minsup.data.catalog import entry_named

_FIMI_TEXT = re.compile(rb"(?:\xef\xbb\xbf)?[0-9 \t\r\n]*")
_MAGIC_BYTES = 16
_USUAL_COMPRESSION = 4


class FileState(NamedTuple):
    size: int
    modified: int
    inode: int

    @classmethod
    def of(cls, path: Path) -> FileState:
        status = path.stat()
        return cls(status.st_size, status.st_mtime_ns, status.st_ino)


@dataclass(frozen=True)
class FimiFile:
    """Its streams can be sent to other machines, and raise `NotFimiError` on other text."""

    path: Path
    state: FileState  # when it was found
    is_packed: bool
    title: str
    notes: tuple[str, ...]

    @classmethod
    def find(
        cls, source: Any, reading: Mapping[str, Any] = {}, least_bytes: int = 0
    ) -> FimiFile | None:
        """The file behind a path or a catalog name, if it can be read twice and begins as FIMI.

        It must also hold about `least_bytes` of text.
        """
        if not isinstance(source, str | os.PathLike) or source == "-":
            return None
        path = Path(os.path.expanduser(os.fsdecode(source)))
        title = path.name
        if isinstance(source, str) and not os.path.isfile(path) and (entry := entry_named(source)):
            path, title, reading = entry.path(), entry.name, {**entry.options, **reading}
        if not os.path.isfile(path) or not os.access(path, os.R_OK):
            return None
        state = FileState.of(path)
        with path.open("rb") as raw:
            is_packed = not _FIMI_TEXT.fullmatch(raw.read(_MAGIC_BYTES))
        if state.size * (_USUAL_COMPRESSION if is_packed else 1) < least_bytes:
            return None
        with opened(path) as stream:
            head = stream.read(2 * HEAD).removeprefix(codecs.BOM_UTF8)
        if not _FIMI_TEXT.fullmatch(head) or reading.keys() - {"layout", "sep", "header"}:
            return None
        # The same judgement as in `load`: a table of numbers is no FIMI file.
        if not (start := read_numbers(head, path.name, Options.checked(**reading))):
            return None
        notes = tuple(note for note in start.notes if "FIMI" in note)  # the rest is about the head
        return cls(path.resolve(), state, is_packed, title, notes)

    def changed(self) -> InputError:
        return InputError(f"{self.path} has changed since the run began. Mine it again.")

    def check_unchanged(self) -> None:
        with self._errors_explained():
            if FileState.of(self.path) != self.state:
                raise self.changed()

    def checksum(self) -> str:
        with self._raw() as raw:
            return hashlib.file_digest(raw, "sha256").hexdigest()

    def streams(self, n_streams: int, apart: bool = False) -> list[Stream]:
        """Up to `n_streams` streams that together yield each transaction once.

        A compressed file has no middle to start from. If the readers are on machines `apart`, each
        unpacks all of it and keeps its share. Otherwise it is one stream.
        """
        if self.is_packed:
            n_streams = n_streams if apart else 1
            return [partial(self._every, n_streams, first) for first in range(n_streams)]
        edges = {0, self.state.size}
        with self._raw() as raw:
            for number in range(1, n_streams):
                raw.seek(self.state.size * number // n_streams)
                if raw.readline(LONGEST_LINE).endswith(b"\n"):
                    edges.add(raw.tell())
        return [partial(self._between, start, end) for start, end in pairwise(sorted(edges))]

    def _between(
        self, start: int, end: int, chunk_bytes: int, skipped: Counter[str]
    ) -> Iterator[Chunk]:
        with self._raw() as raw:
            raw.seek(start)
            yield from read_chunks(cast(BinaryIO, _Window(raw, end)), chunk_bytes, skipped)

    def _every(
        self, step: int, first: int, chunk_bytes: int, skipped: Counter[str]
    ) -> Iterator[Chunk]:
        self._raw().close()
        with opened(self.path) as stream:
            # All readers must cut the same chunks, and only one may report what was skipped.
            size = chunk_bytes if step == 1 else CHUNK_BYTES
            chunks = read_chunks(stream, size, skipped if first == 0 else None)
            yield from islice(chunks, first, None, step)

    def _raw(self) -> io.BufferedReader:
        with self._errors_explained():
            # The copy on another machine has only its size in common with ours.
            if self.path.stat().st_size != self.state.size:
                raise self.changed()
            return self.path.open("rb")

    @contextmanager
    def _errors_explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"Cannot read {self.path}: {error.strerror}.") from error


@dataclass
class _Window:
    """A file that seems to stop at `end`."""

    file: io.BufferedReader
    end: int

    def read(self, size: int) -> bytes:
        return self.file.read(min(size, self.end - self.file.tell()))

    def readinto(self, buffer: memoryview) -> int:
        return self.file.readinto(buffer[: self.end - self.file.tell()])
