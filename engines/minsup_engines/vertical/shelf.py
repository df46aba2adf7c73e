"""The paper's "sequential file", which is only written when it has to be.

A *shelf* is a list of records that stays in memory up to an allowance, and moves to a file beyond
it. Transactions, super-candidates and itemsets each lie on one.
"""

import os
import shutil
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

from minsup_engines.runtime.budget import Budget, OverBudgetError
from minsup_engines.runtime.compiled import Array

# Other programs need the disk too.
_SPARE_DISK_BYTES = 16_000_000


class Extent(NamedTuple):
    """Where a record lies in the file, and the type and shape of each of its arrays."""

    offset: int
    arrays: list[tuple[str, tuple[int, ...]]]


def size_of(record: tuple[Array, ...]) -> int:
    return sum(array.nbytes for array in record)


def free_disk(folder: Path | None) -> int:
    return shutil.disk_usage(folder or tempfile.gettempdir()).free - _SPARE_DISK_BYTES


class Shelf[Record: tuple[Array, ...]]:
    """Records are named tuples of arrays. Any thread may add or read one.

    The file has no name, so it vanishes however the process ends. See `keep_in` for one that stays.
    """

    def __init__(
        self, make: Callable[..., Record], allowance: int, purpose: str, folder: Path | None = None
    ) -> None:
        self.extents: list[Extent] = []
        self._make = make
        self._allowance = allowance
        self._purpose = purpose
        self._folder = folder
        self._held: list[Record] | None = []
        self._size = 0
        self._file: IO[bytes] | None = None
        self._lock = threading.Lock()

    def keep_in(self, path: Path, extents: list[Extent], size: int) -> None:
        """Write every record to `path`, after the `extents` in its first `size` bytes."""
        self._use(path.open("r+b" if extents else "w+b", buffering=0)).truncate(size)
        self.extents, self._size = extents, size
        if extents:
            self._held = None

    @property
    def size(self) -> int:
        return self._size

    @property
    def in_memory(self) -> bool:
        return self._held is not None

    def __len__(self) -> int:
        return len(self.extents if self._held is None else self._held)

    def add(self, record: Record) -> None:
        with self._lock:
            self._size += size_of(record)
            if self._file is None and self._size > self._allowance:
                file = self._use(tempfile.TemporaryFile(buffering=0, dir=self._folder))  # noqa: SIM115
                for earlier in self._held or []:
                    self._write(file, earlier)
            if self._file is not None:
                self._write(self._file, record)
            if self._size > self._allowance:
                self._held = None
            if self._held is not None:
                self._held.append(record)

    def get(self, number: int, budget: Budget) -> Record:
        if self._held is not None:
            return self._held[number]
        offset, layout = self.extents[number]
        arrays = [budget.empty(tuple(shape), dtype, self._purpose) for dtype, shape in layout]
        assert self._file is not None
        for array in arrays:
            remaining = _bytes_of(array)
            while remaining:  # one call to the operating system may do only a part
                n_read = self._read_at(self._file, offset, remaining)
                if not n_read:
                    raise OSError("a work file is shorter than it was written")
                remaining, offset = remaining[n_read:], offset + n_read
        return self._make(*arrays)

    def read(self, budget: Budget, start: int = 0, end: int | None = None) -> Iterator[Record]:
        for number in range(start, len(self) if end is None else end):
            budget.check()
            yield self.get(number, budget)

    def sync(self) -> None:
        """Make what was added survive a power cut."""
        if self._file is not None:
            os.fsync(self._file.fileno())

    def close(self) -> None:
        """Let go of the file. Only records that are also in memory can still be read."""
        if self._file is not None:
            self._file.close()

    def move_to_nameless_file(self) -> None:
        """Copy the records out of the file of `keep_in`, and close that."""
        with self._lock:
            if self._file is not None and not self._file.closed:
                with self._file as named:
                    named.seek(0)
                    copy = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
                    shutil.copyfileobj(named, self._use(copy))

    def _read_at(self, file: IO[bytes], offset: int, room: memoryview) -> int:
        if sys.platform != "win32":
            # Forked processes share the file's position, so reading must not depend on it.
            return os.preadv(file.fileno(), [room], offset)
        with self._lock:
            file.seek(offset)
            return file.readinto(room)

    def _use(self, file: IO[bytes]) -> IO[bytes]:
        self._file = file
        weakref.finalize(self, file.close)
        return file

    def _write(self, file: IO[bytes], record: Record) -> None:
        if size_of(record) > free_disk(self._folder):
            raise OverBudgetError("disk", self._purpose)
        offset = file.seek(0, os.SEEK_END)
        for array in record:
            _write_all(file, array)
        self.extents.append(Extent(offset, [(array.dtype.str, array.shape) for array in record]))


def _bytes_of(array: Array) -> memoryview:
    return array.reshape(-1).data.cast("B")


def _write_all(file: IO[bytes], array: Array) -> None:
    remaining = _bytes_of(array)
    while remaining:
        remaining = remaining[file.write(remaining) :]
