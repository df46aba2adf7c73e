"""A column of item lists, such as itemsets or the antecedents of rules."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
lazy import pyarrow as pa

from minsup_engines.runtime.compiled import Array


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
    """A set for each row. Going by columns spares a Python list for each."""
    return map(frozenset, zip(*objects.take(ranks.T).tolist(), strict=True))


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
