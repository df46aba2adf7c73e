"""Files are written whole or not at all."""

import errno
import glob
import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Literal, get_args
lazy import fcntl

lazy from xopen import xopen

from minsup.model.errors import InputError, LimitError

Format = Literal["table", "csv", "jsonl", "fimi", "parquet"]
FORMATS: tuple[Format, ...] = get_args(Format)

_FORMAT_OF: dict[str, Format] = {
    ".jsonl": "jsonl",
    ".json": "jsonl",
    ".parquet": "parquet",
    ".dat": "fimi",
    ".fimi": "fimi",
    ".txt": "table",
}
_COMPRESSED: dict[str, Literal["gz", "bz2", "xz"]] = {".gz": "gz", ".bz2": "bz2", ".xz": "xz"}
_MAX_LINKS = 40


def format_for(path: str | os.PathLike[str] | None) -> Format:
    """The format that a file's name suggests; a table on standard output."""
    if path is None:
        return "table"
    name = Path(path)
    unpacked = Path(name.stem) if name.suffix.lower() in _COMPRESSED else name
    return _FORMAT_OF.get(unpacked.suffix.lower(), "csv")


@contextmanager
def opened_file(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Like `written_whole`, and compressed if the name ends in .gz, .bz2 or .xz."""
    with written_whole(path) as stream:
        if packing := _COMPRESSED.get(Path(path).suffix.lower()):
            with xopen(stream, "wb", format=packing, threads=0) as packed:
                yield packed
        else:
            yield stream


@contextmanager
def written_whole(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its name only once the block has ended without an error."""
    try:
        with _opened(Path(path)) as stream:
            yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise write_failure(path, error) from error


def _opened(path: Path) -> AbstractContextManager[BinaryIO]:
    if (descriptor := _descriptor_behind(path)) is not None:
        # Opening /dev/stdout afresh would empty the log that it is appended to.
        return os.fdopen(os.dup(descriptor), "wb")
    if path.exists() and not path.is_file():
        return path.open("wb")  # a pipe or device cannot be replaced, and must not be
    return _replacing(path.resolve())


def _descriptor_behind(path: Path) -> int | None:
    for _ in range(_MAX_LINKS):
        if path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve():
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    stem = f".{target.name[:100]}"
    for leftover in target.parent.glob(f"{glob.escape(stem)}.{'[0-9a-f]' * 8}.partial"):
        with suppress(OSError):
            with leftover.open("ab") as stream:
                _claim(stream)
            leftover.unlink()
    partial = target.with_name(f"{stem}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("xb") as stream:
            with suppress(OSError):  # some network disks have no locks
                _claim(stream)
            if target.exists():
                shutil.copymode(target, partial)
            yield stream
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _claim(stream: BinaryIO) -> None:
    """Fail if a living process is writing this file. Windows refuses to delete such a file."""
    if sys.platform != "win32":
        fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)


def write_failure(path: str | os.PathLike[str], error: OSError) -> Exception:
    """The error to show when writing to `path` failed."""
    message = f"Cannot write {os.fspath(path)}: {error.strerror or error}."
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return LimitError(f"{message} Free some disk space, or write to another disk.", "disk")
    return InputError(message)
