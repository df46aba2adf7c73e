"""No command writes over what it reads."""

import os
from contextlib import suppress
from pathlib import Path

from minsup.model.errors import InputError
lazy from minsup.data.catalog import BUNDLED, CATALOG, data_folder

_STDIN, _STDOUT = 0, 1


def guard_output(output: Path | None, *inputs: str | Path) -> None:
    """Refuse an `output` that is one of the `inputs`, or a file of the catalog.

    None is standard output, and the input "-" is standard input.
    """
    target = _STDOUT if output is None else output
    name = "Standard output" if output is None else output
    if any(_same_file(target, _STDIN if each == "-" else each) for each in inputs):
        raise InputError(f"{name} is the input. Choose another output file.")
    if output is not None and (dataset := _dataset_at(output)):
        raise InputError(f"{name} belongs to the dataset {dataset}. Choose another output file.")


def _same_file(target: int | Path, source: int | str | Path) -> bool:
    """Only a regular file can be lost: a terminal is rightly both read and written."""
    with suppress(OSError, ValueError):
        return os.path.isfile(target) and os.path.samestat(os.stat(target), os.stat(source))
    return False


def _dataset_at(output: Path) -> str | None:
    """A file that is not there yet counts too, as it would be read as the dataset from then on."""
    resolved = os.path.realpath(output)
    for entry in CATALOG.values():
        folder = BUNDLED if entry.bundled else data_folder()
        for path in (folder / entry.file, folder / f"{entry.file}.gz"):
            if resolved == os.path.realpath(path) or _same_file(output, path):
                return entry.name
    return None
