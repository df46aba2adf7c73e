"""The `webdocs-like` files that several benchmarks mine, and how those benchmarks time a call."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import TypeVar

from minsup.data.catalog import CATALOG
from minsup.data.generators import webdocs_like

Value = TypeVar("Value")

FULL_SIZE = CATALOG["webdocs"].transactions
TENTH = FULL_SIZE // 10


@contextmanager
def documents(transactions: int, existing: Path | None = None) -> Iterator[Path]:
    """The `existing` file, or else a temporary one of that size."""
    with tempfile.TemporaryDirectory() as folder:
        path = existing or Path(folder, "webdocs-like.dat")
        if existing is None:
            webdocs_like(transactions).write(path)
        yield path


def timed(work: Callable[[], Value], repeats: int = 1) -> tuple[float, Value]:
    """The median seconds, and the last value."""
    seconds = []
    for _ in range(repeats):
        start = perf_counter()
        value = work()
        seconds.append(perf_counter() - start)
    return median(seconds), value
