"""The preparation that every engine shares: count, drop, order, recode, merge equal baskets.

Items arrive as *codes*, numbered in label order. They leave as *ranks*: positions among the
frequent items, in the order that the engine wants. `count_items`, `order_items` and
`rows.reduce` also work chunk by chunk, for data that does not fit in memory.
"""

from itertools import accumulate
from math import comb
from typing import Literal, NamedTuple

import numpy as np

from minsup_engines.common.itemsets import RESULT
from minsup_engines.common.rows import (
    ITEM_COUNTS,
    ROWS,
    Baskets,
    Rows,
    joined,
    longest_of,
    ranks_by_code,
    reduce,
    shares_of,
)
from minsup_engines.runtime.budget import Budget
from minsup_engines.runtime.compiled import BLOCK_CELLS, Array, kernel, unsigned
from minsup_engines.runtime.job import Job

Order = Literal["rare", "frequent", "label"]

_ALWAYS_FITS = 16


class Prepared(NamedTuple):
    rows: Rows
    codes: Array  # int32: the code of each rank
    counts: Array  # int64: the count of each rank
    n_seen: int  # items that occur at all: the size of C1
    longest: int  # the most items in one row

    def without_short_rows(self, job: Job) -> Prepared:
        """Only the rows that can hold `job.min_len` items, and the items' counts among them."""
        if job.min_len == 1:
            return self
        offsets, items, weights = self.rows
        job.budget.require(4 * items.nbytes, ITEM_COUNTS)
        lengths = np.diff(offsets)
        is_long = lengths >= job.min_len
        items, lengths, weights = items[is_long.repeat(lengths)], lengths[is_long], weights[is_long]
        counts = np.bincount(items, weights.repeat(lengths), len(self.codes)).astype(np.int64)
        rows = Rows(np.append(0, lengths.cumsum()), items, weights)
        return self._replace(rows=rows, counts=counts, longest=int(lengths.max(initial=0)))

    def refuse_if_hopeless(self, job: Job, prunes: bool = False) -> None:
        """Fail at once, instead of at the limit, if the result is sure not to fit.

        An engine that `prunes` leaves out what is shorter than `job.min_len`.
        """
        if self.longest > _ALWAYS_FITS:
            job.budget.require(certain_items(self.rows, job, job.min_len if prunes else 1), RESULT)


def prepare(baskets: Baskets, job: Job, order: Order, ties: Array | None = None) -> Prepared:
    budget = job.budget
    with job.phase("prepare"):
        counts = counts_of(baskets, budget)
        codes = order_items(counts, job.min_count, order, ties)
        rank_of = ranks_by_code(codes, baskets.n_items, budget)
        # Equal baskets in different parts stay apart, which costs time but changes no count.
        shares = shares_of(baskets.offsets, len(codes), job.threads)
        parts = [baskets.between(baskets.offsets[first : end + 1]) for first, end in shares]
        sizes = (int(part.offsets[-1] - part.offsets[0]) + BLOCK_CELLS for part in parts)
        starts = [0, *accumulate(sizes)]
        room = budget.empty(starts[-1], np.int32, ROWS)

        def reduce_part(n: int) -> Rows:
            return reduce(parts[n], rank_of, len(codes), budget, room[starts[n] : starts[n + 1]])

        rows = joined(job.in_parallel(reduce_part, range(len(parts))), room, budget)
    job.record("prepare", item_counts=counts, codes=codes, rows=rows)
    longest = longest_of(rows.offsets)
    return Prepared(rows, codes, counts[codes], int(np.count_nonzero(counts)), longest)


def counts_of(baskets: Baskets, budget: Budget) -> Array:
    """The count of each code."""
    if len(baskets.counts):
        return baskets.counts
    counts = budget.zeros(baskets.n_items, np.int64, ITEM_COUNTS)
    count_items(baskets.items, counts)
    return counts


@kernel
def count_items(items: Array, counts: Array) -> None:
    for place in range(len(items)):
        counts[unsigned(items[place])] += 1


def order_items(counts: Array, min_count: int, order: Order, ties: Array | None = None) -> Array:
    """The codes of the frequent items. Equal counts go by `ties[code]`, or else by code."""
    codes = (counts >= min_count).nonzero()[0].astype(np.int32)
    if order == "label":
        return codes
    if ties is not None:
        codes = codes[np.argsort(ties[codes], kind="stable")]
    return codes[(counts[codes] if order == "rare" else -counts[codes]).argsort(kind="stable")]


def certain_length(rows: Rows, min_count: int) -> int:
    """The length of the longest row that is frequent by itself, as all its subsets then are."""
    return int(np.diff(rows.offsets)[rows.weights >= min_count].max(initial=0))


def certain_items(rows: Rows, job: Job, min_len: int = 1) -> int:
    """A lower bound on the total length of all frequent itemsets from `min_len` on."""
    longest = certain_length(rows, job.min_count)
    lengths = range(min_len, min(longest, job.max_len, min_len + 63) + 1)
    return sum(k * comb(longest, k) for k in lengths)
