"""A column of item lists, such as itemsets or the antecedents of rules."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from operator import or_
from typing import Any, NamedTuple

import numpy as np
lazy import pyarrow as pa

from minsup_engines.runtime.compiled import Array

# A set of fewer items has room for them from the start.
_MANY_ROWS, _LONG_ROW = 1000, 5


class ItemLists(NamedTuple):
    """List `i` holds the labels of `ranks[offsets[i] : offsets[i + 1]]`. None is empty."""

    offsets: Array
    ranks: Array

    @classmethod
    def of_matrix(cls, ranks: Array) -> ItemLists:
        """One list for each row."""
        return cls(np.arange(0, ranks.size + 1, ranks.shape[1]), ranks.reshape(-1))


def label_array(labels: Sequence[Any]) -> pa.Array:
    """The labels in Arrow. A column has one type, so labels of mixed types become text."""
    if len(set(map(type, labels))) == 1:
        try:
            array = pa.array(labels)
            if not pa.types.is_nested(array.type):
                return array
        except pa.ArrowException, OverflowError:
            pass
    return pa.array([str(label) for label in labels], pa.string())


def label_lists(offsets: Array, ranks: Array, labels: pa.Array) -> pa.Array:
    """An Arrow column of lists of labels. It points at `ranks` and copies no label."""
    values = pa.DictionaryArray.from_arrays(ranks, labels, safe=False)
    if len(ranks) < 2**31:
        return pa.ListArray.from_arrays(offsets.astype(np.int32, copy=False), values)
    return pa.LargeListArray.from_arrays(offsets, values)


def label_objects(labels: Sequence[Any]) -> Array:
    return np.fromiter(labels, object, len(labels))


def frozensets(ranks: Array, objects: Array) -> Iterator[frozenset[Any]]:
    """A set for each row.

    Joining two sets takes half the time of filling one, and many long itemsets share their halves.
    """
    n_rows, size = ranks.shape
    if n_rows >= _MANY_ROWS and size >= _LONG_ROW and len(objects) ** (size - size // 2) < 2**63:
        halves = [_distinct(half, len(objects)) for half in np.hsplit(ranks, [size // 2])]
        if 3 * sum(len(rows) for rows, _ in halves) < n_rows:
            left, right = (np.fromiter(_filled(rows, objects), object)[at] for rows, at in halves)
            return map(or_, left.tolist(), right.tolist(), strict=True)
    return _filled(ranks, objects)


def _filled(ranks: Array, objects: Array) -> Iterator[frozenset[Any]]:
    """Going by columns spares a Python list for each row."""
    return map(frozenset, zip(*objects.take(ranks.T).tolist(), strict=True))


def _distinct(ranks: Array, n_ranks: int) -> tuple[Array, Array]:
    """The distinct rows, and the place among them of each row."""
    shape = (n_ranks,) * ranks.shape[1]
    keys, places = np.unique(np.ravel_multi_index(tuple(ranks.T), shape), return_inverse=True)
    return np.column_stack(np.unravel_index(keys, shape)), places


@contextmanager
def collector_paused() -> Iterator[None]:
    """Python would search the new sets for cycles again and again, and they can have none."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
