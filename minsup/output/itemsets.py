"""Itemsets as records for the writer."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import BinaryIO

import numpy as np

from minsup.model.item_lists import ItemLists
from minsup.model.result import FrequentItemsets
from minsup.output.records import RecordBatch, Records, write_records
from minsup_engines.runtime.compiled import Array

_MOST_SHARED = 100_000


def write_itemsets(result: FrequentItemsets, stream: BinaryIO, format: str) -> None:
    widths = {"count": max(len(str(result.n_transactions)), len("count")), "support": 8}
    if format in ("fimi", "jsonl"):
        del widths["support"]

    def figures(counts: Array) -> list[Array]:
        return [counts, counts / result.n_transactions][: len(widths)]

    # A large result has few counts beside its itemsets, so all possible ones are spelled once.
    possible = range(result.min_count, result.n_transactions + 1)
    is_narrow = len(possible) <= min(len(result) // 16, _MOST_SHARED)
    shared = figures(np.array(possible)) if is_narrow else None

    def batch(items: Array, counts: Array) -> RecordBatch:
        lists = [ItemLists.of_matrix(items)]
        if shared is not None:
            return RecordBatch(lists, shared, counts - result.min_count)
        distinct, rows = _distinct(counts)
        return RecordBatch(lists, figures(distinct), rows)

    def batches(most_items: int) -> Iterator[Callable[[], RecordBatch]]:
        return (partial(batch, *each) for each in result.store.batches(most_items))

    records = Records(result.labels, ["itemset"], widths, batches)
    write_records(records, stream, format, result.threads)


def _distinct(counts: Array) -> tuple[Array, Array]:
    """Like `np.unique` with its inverse, but with no sort: counts lie in a narrow range."""
    lowest = counts.min()
    above = counts - lowest
    occurs = np.zeros(above.max() + 1, bool)
    occurs[above] = True
    distinct = np.flatnonzero(occurs)
    rows = np.empty(len(occurs), np.int32)
    rows[distinct] = np.arange(len(distinct))
    return distinct + lowest, rows.take(above)
