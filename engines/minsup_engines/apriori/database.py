"""The transactions that each pass reads, in an order that puts equal beginnings together."""

from typing import NamedTuple

import numpy as np

from minsup_engines.common.rows import Rows, longest_of
from minsup_engines.runtime.budget import Budget
from minsup_engines.runtime.compiled import Array, inlined, int64, kernel, prefetch, unsigned

TRANSACTIONS = "the prepared transactions"
_SORTED_ITEMS = 63
_AHEAD = 4


class SortedDatabase(NamedTuple):
    """The rows number their items in their own way, which is not the candidates' label order.

    With the most frequent item first, many rows begin alike.
    """

    rows: Rows
    codes: Array  # int32: the code of each item of the rows
    ranks: Array  # int32: its position among those codes, which is its rank in a candidate
    order: Array  # a pass reads the rows `order[0]`, `order[1]`, …
    shared: Array  # how many first items each of those has in common with the one before
    longest: int

    @classmethod
    def of(cls, rows: Rows, codes: Array, budget: Budget) -> SortedDatabase:
        n_rows = len(rows.weights)
        order, shared = budget.empty((2, n_rows), np.int32, TRANSACTIONS)
        keys = budget.empty(n_rows, np.int64, TRANSACTIONS)
        budget.require(keys.nbytes, TRANSACTIONS)
        _sort_keys(rows, keys)
        order[:] = np.argsort(keys)
        _count_shared(rows, order, shared)
        ranks = np.argsort(np.argsort(codes)).astype(np.int32)
        return cls(rows, codes, ranks, order, shared, longest_of(rows.offsets))

    def block(self, first: int, end: int) -> SortedDatabase:
        """The rows that a pass reads from its `first` up to its `end`."""
        return self._replace(order=self.order[first:end], shared=self.shared[first:end])

    def in_label_order(self) -> tuple[Rows, Array]:
        """For a trace: the rows with the candidates' ranks, and where each item stood before."""
        offsets, items, weights = self.rows
        owners = np.repeat(np.arange(len(weights)), np.diff(offsets))
        before = np.lexsort((self.ranks[items], owners))
        return Rows(offsets, self.ranks[items[before]], weights), before


@inlined
def fetch_ahead(database: SortedDatabase, position: int) -> None:
    """A pass jumps about in memory, so it tells the processor which rows come soon."""
    if position + 2 * _AHEAD < len(database.order):
        offsets, items, weights = database.rows
        soon = database.order[unsigned(position + _AHEAD)]
        prefetch(offsets, database.order[unsigned(position + 2 * _AHEAD)])
        prefetch(items, offsets[unsigned(soon)])
        prefetch(weights, soon)


@kernel
def _sort_keys(rows: Rows, keys: Array) -> None:
    """A bit for each of the first items. The others are too rare for rows to agree on them."""
    for row in range(len(keys)):
        key = 0
        for item in rows.items[rows.offsets[row] : rows.offsets[row + 1]]:
            if item >= _SORTED_ITEMS:
                break
            key |= 1 << (_SORTED_ITEMS - 1 - int64(item))
        keys[row] = key


@kernel
def _count_shared(rows: Rows, order: Array, shared: Array) -> None:
    before = rows.items[:0]
    for position, row in enumerate(order):
        items = rows.items[rows.offsets[row] : rows.offsets[row + 1]]
        same, most = 0, min(len(items), len(before))
        while same < most and items[unsigned(same)] == before[unsigned(same)]:
            same += 1
        shared[position], before = same, items
