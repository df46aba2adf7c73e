"""Runs as JSON. Every later release must open what this one writes.

Add a field only with a default. For any other change, raise `VERSION`, convert older documents
in `loads`, and add a sample to tests/bench/saved/.
"""

import json
import os
from dataclasses import asdict
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from minsup.bench.records import Run
from minsup.model.errors import InputError
from minsup.model.limits import format_size
from minsup.output.files import written_whole

FORMAT = "minsup-run"
VERSION = 1
MOST_BYTES = 20 * 10**6


def dumps(run: Run) -> bytes:
    document = {"format": FORMAT, "version": VERSION, **asdict(run)}
    return json.dumps(document, allow_nan=False).encode() + b"\n"


def loads(content: bytes) -> Run:
    """Check every field. The names of engines stay text: opening a run imports and runs nothing."""
    if len(content) > MOST_BYTES:
        raise InputError(f"A saved run may take at most {format_size(MOST_BYTES)}.")
    try:
        document = json.loads(content)
    except ValueError, RecursionError:
        raise InputError("This is not a saved run: it is not JSON, or it is cut short.") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("This JSON file is not a run saved by minsup.")
    version = document.get("version")
    if version != VERSION:
        newer = isinstance(version, int) and version > VERSION
        raise InputError(
            f"This run has format version {str(version)[:20]}, and this minsup reads up to "
            f"{VERSION}.{' Upgrade minsup to open it.' if newer else ''}"
        )
    try:
        return _schema().validate_python(document)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"])) or "its top level"
        raise InputError(f"This run is damaged at {place[:200]}: {problem['msg'][:200]}") from None


def save(run: Run, path: str | os.PathLike[str]) -> None:
    """Write `run` to `path` as JSON, whole or not at all.

    >>> from minsup import bench
    >>> run = bench.run("han-allelectronics", bench.sweep(["eclat"], min_counts=[2], repeats=1))
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     bench.save(run, f"{folder}/run.json")
    """
    with written_whole(path) as stream:
        stream.write(dumps(run))


def load(path: str | os.PathLike[str]) -> Run:
    """The run that was saved at `path`, by this release or an earlier one.

    >>> import tempfile
    >>> from minsup import bench
    >>> run = bench.run("han-allelectronics", bench.sweep(["eclat"], min_counts=[2], repeats=1))
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     bench.save(run, f"{folder}/run.json")
    ...     bench.load(f"{folder}/run.json") == run
    True
    """
    try:
        with Path(path).open("rb") as stream:
            return loads(stream.read(MOST_BYTES + 1))
    except OSError as error:
        raise InputError(f"Cannot read {os.fspath(path)}: {error.strerror}.") from error


@cache
def _schema() -> TypeAdapter[Run]:
    return TypeAdapter(Run)
