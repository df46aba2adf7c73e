"""A work directory, from which a killed run of `vertical` goes on.

Blocks and itemsets are appended to a file each. After every level, a state file that says how
much of them is valid is replaced in one step. Whatever lies beyond that is cut off on resuming.
"""

import json
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary
lazy import fcntl

from minsup.model.errors import InputError
from minsup.output.files import write_failure
from minsup_engines.vertical.shelf import Extent, Shelf

_FORMAT = 1
_PREFIX = "minsup-work."
_STATE, _NEXT_STATE = "state.json", "next-state.json"
_FILES = (_STATE, _NEXT_STATE, "blocks", "itemsets")

# The work file that each shelf of this process was given.
_files: WeakKeyDictionary[Shelf[Any], Path] = WeakKeyDictionary()


class WorkDirectory:
    """`state` is what was last saved, and is empty at first."""

    def __init__(self, folder: Path, settings: dict[str, Any]) -> None:
        self.folder = folder
        self._settings = {"file format": _FORMAT, **settings}
        self._shelves: dict[str, Shelf[Any]] = {}
        self.state: dict[str, Any] = {}
        self._extents: dict[str, Any] = {}
        if self._path(_STATE).exists():
            self._restore()

    def keep(self, name: str, shelf: Shelf[Any]) -> None:
        """Back the empty `shelf` by a file, and give it the records that were saved."""
        extents, size = self._extents.get(name, ([], 0))
        path = self._path(name)
        if size and (not path.exists() or path.stat().st_size < size):
            raise self._refusal(f"is damaged: {path.name} is missing or cut short")
        shelf.keep_in(path, [Extent(*extent) for extent in extents], size)
        self._shelves[name] = shelf
        _files[shelf] = self.folder.resolve() / path.name

    def close(self, but: Shelf[Any] | None = None) -> None:
        """Let go of the files, but for one that a result still reads."""
        for shelf in self._shelves.values():
            if shelf is not but:
                shelf.close()

    def mismatch(self, settings: list[str]) -> InputError:
        return self._refusal(f"belongs to a run that differs in its {' and '.join(settings)}")

    def discard(self, name: str, **changes: Any) -> None:
        """Forget the records saved under `name`, in one step with these changes to the state."""
        self._extents.pop(name, None)
        self.save(**changes)

    def save(self, **changes: Any) -> None:
        for name, shelf in self._shelves.items():
            shelf.sync()
            self._extents[name] = (shelf.extents, shelf.size)
        self.state |= changes
        content = {"settings": self._settings, "extents": self._extents, "state": self.state}
        with self._path(_NEXT_STATE).open("w", encoding="utf-8") as stream:
            stream.write(json.dumps(content))
            stream.flush()
            os.fsync(stream.fileno())
        self._path(_NEXT_STATE).replace(self._path(_STATE))

    def _restore(self) -> None:
        try:
            content = json.loads(self._path(_STATE).read_bytes())
            saved, self._extents = dict(content["settings"]), dict(content["extents"])
            self.state = dict(content["state"])
        except ValueError, KeyError, TypeError:
            raise self._refusal("is damaged: its state cannot be read") from None
        if other := [name for name, value in self._settings.items() if saved.get(name) != value]:
            raise self.mismatch(other)

    def _refusal(self, reason: str) -> InputError:
        return InputError(
            f"The work directory {self.folder} {reason}. "
            f"Choose another, or delete the files {_PREFIX}* in it to start again."
        )

    def _path(self, name: str) -> Path:
        return self.folder / (_PREFIX + name)


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Create the folder, and keep other runs out of it. The lock dies with the process."""
    folder.mkdir(parents=True, exist_ok=True)
    if sys.platform == "win32":
        yield
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"Another run is using the work directory {folder}.") from None
        except OSError:  # some network file systems have no locks
            pass
        yield
    finally:
        os.close(descriptor)


def holds_loaded_run(folder: Path) -> bool:
    """Whether the run to resume had its transactions in memory."""
    try:
        return bool(json.loads((folder / (_PREFIX + _STATE)).read_bytes())["settings"]["loading"])
    except OSError, ValueError, KeyError, TypeError:
        return False


def clear_work_dir(folder: str | os.PathLike[str]) -> None:
    """Delete a finished run's files and no others. A result that reads from them stays valid."""
    for name in _FILES:
        path = Path(folder).resolve() / (_PREFIX + name)
        try:
            path.unlink(missing_ok=True)
        except PermissionError:  # Windows cannot delete an open file
            for shelf in [shelf for shelf, file in _files.items() if file == path]:
                with write_errors_explained(None):
                    shelf.move_to_nameless_file()
            # If another program holds it, the next run writes over it, as the state is gone.
            with suppress(PermissionError):
                path.unlink()


@contextmanager
def write_errors_explained(folder: Path | None) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        place = f"the work files in {folder or tempfile.gettempdir()}"
        raise write_failure(place, error) from error
