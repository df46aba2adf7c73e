"""From a path or a stream to its bytes, unpacked and within limits."""

import io
import lzma
import os
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, BinaryIO, NamedTuple, cast

from xopen import xopen

from minsup.data.read.room import ADVICE, LONGEST_LINE, largest_file
from minsup.model.errors import InputError, LimitError
from minsup.model.limits import format_size

_BLOCK = 1 << 20
_ZIP = b"PK\x03\x04"
_PARQUET = b"PAR1"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"[Content_Types].xml", "content.xml"}
_DAMAGE = (EOFError, OSError, lzma.LZMAError, zlib.error, zipfile.BadZipFile)
# Each optional decompressor has an error class of its own.
_DECOMPRESSORS = ("isal", "igzip", "zlib_ng", "compression.zstd", "_zstd")


class Upload(NamedTuple):
    """A file that is already in memory. Its name is only shown, never opened."""

    name: str
    content: bytes
    unpacked_limit: int | None = None


@contextmanager
def opened(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """The file's bytes, decompressed according to their content. "-" is standard input."""
    name = os.fspath(path)
    with ExitStack() as stack:
        if name == "-":
            name, stream = "Standard input", sys.stdin.buffer
        else:
            try:
                raw = stack.enter_context(io.FileIO(os.path.expanduser(name)))
            except (OSError, ValueError) as error:
                reason = getattr(error, "strerror", None) or error
                raise InputError(f"Cannot read {name}: {reason}.") from error
            raw.name = ""  # or xopen would trust the suffix over the content
            stream = io.BufferedReader(raw)
        yield _decompressed(stream, name)


def _decompressed(stream: BinaryIO, name: str) -> BinaryIO:
    with _damage_reported(name):
        unpacked = xopen(stream, "rb", threads=0)
    return cast(BinaryIO, io.BufferedReader(_Guarded(unpacked, name)))


class _Guarded(io.RawIOBase):
    """Reports only its own failures as damage, not those of the code that reads from it."""

    def __init__(self, stream: Any, name: str) -> None:
        self._stream, self._name = stream, name

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _damage_reported(self._name):
            return int(self._stream.readinto(buffer))


@contextmanager
def _damage_reported(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if isinstance(error, _DAMAGE) or type(error).__module__.startswith(_DECOMPRESSORS):
            raise InputError(
                f"{name} is damaged or cut short ({error}). Download or copy it again."
            ) from error
        raise


def read_path(path: str, name: str) -> bytes:
    limit = largest_file()
    size = os.path.getsize(path) if os.path.isfile(path) else 0
    if size > limit:
        raise _too_large(name, limit)
    with opened(path) as stream:
        return _read_whole(stream, name, limit, size)


def read_upload(upload: Upload) -> bytes:
    limit = min(largest_file(), upload.unpacked_limit or sys.maxsize)
    return _read_whole(_decompressed(io.BytesIO(upload.content), upload.name), upload.name, limit)


def read_stream(stream: Any, name: str) -> bytes:
    """From a file that the caller opened, as text or as bytes."""
    whole, limit = io.BytesIO(), largest_file()
    try:
        while block := stream.read(_BLOCK):
            whole.write(block.encode(errors="replace") if isinstance(block, str) else block)
            if whole.tell() > limit:
                raise _too_large(name, limit)
    except (OSError, EOFError, ValueError) as error:
        raise InputError(f"Cannot read {name}: {error}.") from error
    return read_upload(Upload(name, whole.getvalue()))


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def is_parquet(content: bytes) -> bool:
    return content.startswith(_PARQUET) and b"\0" in content


def _read_whole(stream: Any, name: str, limit: int, expected: int = 0) -> bytes:
    content = _read_limited(stream, name, limit, expected)
    return _unzipped(content, name, limit) if content.startswith(_ZIP) else content


def _read_limited(stream: Any, name: str, limit: int, expected: int = 0) -> bytes:
    """Reading the `expected` size in one block saves copying it."""
    blocks, size, unbroken = [], 0, 0
    block = stream.read(max(expected, _BLOCK))
    # JSON and binary containers have no lines to limit.
    has_lines = not block[:16].lstrip(b"\xef\xbb\xbf").startswith((b"[", b"{", _ZIP, _PARQUET))
    while block:
        blocks.append(block)
        if (size := size + len(block)) > limit:
            raise _too_large(name, limit)
        for start in range(0, len(block) * has_lines, _BLOCK):
            has_break = any(block.find(end, start, start + _BLOCK) >= 0 for end in b"\n\r")
            unbroken = 0 if has_break else unbroken + min(_BLOCK, len(block) - start)
            if unbroken > LONGEST_LINE:
                raise LimitError(
                    f"{name} has a line of more than {format_size(LONGEST_LINE)}. "
                    "Put each transaction on a line of its own."
                )
        block = stream.read(_BLOCK)
    return b"".join(blocks)


def _unzipped(content: bytes, name: str, limit: int) -> bytes:
    """The one file in a zip archive. A workbook, which is a zip archive too, stays whole."""
    with _damage_reported(name), zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limit:
            raise _too_large(name, limit)
        names = archive.namelist()
        if _WORKBOOK_PARTS.intersection(names):
            return content
        files = [
            member
            for member in names
            if not member.startswith("__MACOSX/") and os.path.basename(member)[:1] not in ("", ".")
        ]
        if len(files) != 1:
            raise InputError(f"{name} holds {len(files)} files. Unpack it and choose one.")
        try:
            member = archive.open(files[0])
        except RuntimeError as error:  # a password, or a method that Python lacks
            raise InputError(f"Cannot unpack {name} ({error}). Unpack it first.") from error
        return _read_limited(member, name, limit)


def _too_large(name: str, limit: int) -> LimitError:
    return LimitError(
        f"{name} holds more than {format_size(limit)} when unpacked, the most that the memory "
        f"here allows. {ADVICE}"
    )
