"""What every engine returns, and the one order that it comes in.

The canonical order: shorter itemsets first, then dictionary order on ranks, where ranks run from
the rarest item to the most frequent and equal counts go by label. It is the order in which the
vertical engine streams its levels and the depth-first engines meet their itemsets.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from minsup_engines.runtime.budget import RESULT as RESULT
from minsup_engines.runtime.budget import Budget
from minsup_engines.runtime.compiled import Array, inlined, unsigned
from minsup_engines.runtime.job import Job

RANK_TYPES = [np.dtype(name) for name in ("int8", "int16", "int32")]
_MOST_COLUMNS = 32


class Batch(NamedTuple):
    """Itemsets of one size."""

    items: Array  # one row of rising ranks for each itemset, of any signed integer type
    counts: Array  # int64


class ItemsetStore(Protocol):
    """Itemsets in memory or on disk."""

    @property
    def codes(self) -> Array:
        """The item code of each rank."""

    @property
    def per_size(self) -> list[int]:
        """`per_size[k - 1]` itemsets have k items."""

    def batches(self, max_items: int) -> Iterator[Batch]:
        """All itemsets in order, about `max_items` ranks at a time. No batch is empty."""

    def load(self, budget: Budget) -> Itemsets:
        """All of them in memory."""


@dataclass(frozen=True)
class Itemsets:
    """Itemsets in memory, laid end to end as Arrow lays out a column of lists."""

    items: Array
    counts: Array
    per_size: list[int]
    codes: Array

    @classmethod
    def allocate(cls, per_size: list[int], codes: Array, budget: Budget) -> Itemsets:
        """Room for that many itemsets, with ranks in the narrowest type that holds them."""
        n_items = sum(k * n for k, n in enumerate(per_size, 1))
        items = budget.empty(n_items, rank_type(len(codes)), RESULT)
        return cls(items, budget.empty(sum(per_size), np.int64, RESULT), per_size, codes)

    @classmethod
    def gather(
        cls, batches: Iterable[Batch], per_size: list[int], codes: Array, budget: Budget
    ) -> Itemsets:
        """Copy batches that come in order and add up to `per_size`."""
        itemsets = cls.allocate(per_size, codes, budget)
        cell = row = 0
        for items, counts in batches:
            itemsets.items[cell : cell + items.size] = items.reshape(-1)
            itemsets.counts[row : row + len(counts)] = counts
            cell += items.size
            row += len(counts)
        return itemsets

    def levels(self, skip_empty: bool = False) -> list[Batch]:
        """Views of the itemsets of size 1, 2, ..."""
        levels = []
        cell = row = 0
        for k, n in enumerate(self.per_size, 1):
            if n or not skip_empty:
                items = self.items[cell : cell + k * n].reshape(n, k)
                levels.append(Batch(items, self.counts[row : row + n]))
                cell += k * n
                row += n
        return levels

    def batches(self, max_items: int) -> Iterator[Batch]:
        for items, counts in self.levels(skip_empty=True):
            step = max(max_items // items.shape[1], 1)
            for start in range(0, len(counts), step):
                yield Batch(items[start : start + step], counts[start : start + step])

    def load(self, budget: Budget) -> Itemsets:
        return self

    def select(self, keep: Array, budget: Budget) -> Itemsets:
        """The itemsets whose entry in the boolean array `keep` is true."""
        levels = self.levels()
        masks = np.split(keep, np.cumsum(self.per_size)[:-1]) if levels else []
        budget.require(self.items.nbytes + self.counts.nbytes, RESULT)
        kept = (Batch(i[mask], c[mask]) for (i, c), mask in zip(levels, masks, strict=True))
        per_size = [int(np.count_nonzero(mask)) for mask in masks]
        return Itemsets.gather(kept, per_size, self.codes, budget)


def rank_type(n_ranks: int) -> np.dtype[np.signedinteger]:
    return next(each for each in RANK_TYPES if n_ranks <= 2 ** (8 * each.itemsize - 1))


def in_canonical_order(itemsets: Itemsets, counts: Array, job: Job) -> Itemsets:
    """Renumber and sort, in place, itemsets that were mined in another item order.

    `counts[rank]` is the count of each item.
    """
    old_ranks = np.lexsort((itemsets.codes, counts))
    if np.array_equal(old_ranks, np.arange(len(counts))):
        return itemsets
    sort_levels(itemsets, job, np.argsort(old_ranks))
    return Itemsets(itemsets.items, itemsets.counts, itemsets.per_size, itemsets.codes[old_ranks])


def sort_levels(itemsets: Itemsets, job: Job, new_rank: Array | None = None) -> None:
    """Replace each rank by `new_rank[rank]`, then sort within and between the itemsets."""
    budget = job.budget

    def sort(level: Batch) -> None:
        items, counts = level
        # NumPy's temporaries: a copy of the items, and four arrays of row numbers.
        budget.require(items.nbytes + 4 * counts.nbytes, RESULT)
        if new_rank is not None:
            items[:] = new_rank.astype(items.dtype)[items]
        items.sort(axis=1)
        order = _dictionary_order(items)
        for array in level:
            array[:] = array.take(order, axis=0)

    levels = itemsets.levels(skip_empty=True)
    job.in_parallel(sort, sorted(levels, key=lambda level: -level.items.size))


def _dictionary_order(items: Array) -> Array:
    if items.shape[1] <= _MOST_COLUMNS:
        return np.lexsort(items.T[::-1])
    # That visits every column. Compared as bytes, long itemsets part at their first difference.
    big_endian = items.astype(items.dtype.newbyteorder(">"))
    return big_endian.view(f"S{items[0].nbytes}").ravel().argsort()


@inlined
def compare(level: Array, row: int, itemset: Array) -> int:
    """Negative, zero or positive as the start of `level[row]` is before, at or after `itemset`."""
    for column in range(len(itemset)):
        if level[unsigned(row), column] != itemset[column]:
            return int(level[unsigned(row), column]) - int(itemset[column])
    return 0


@inlined
def seek(level: Array, itemset: Array, near: int) -> int:
    """The first row of the sorted `level` that is not before `itemset`.

    Steps double onwards from the row `near`, so a rising series of searches is cheap.
    """
    low = high = min(near, len(level))
    step = 1
    while high < len(level) and compare(level, high, itemset) < 0:
        low, high, step = high + 1, min(high + step, len(level)), 2 * step
    if step == 1 and low > 0 and compare(level, low - 1, itemset) >= 0:
        low, high = 0, low - 1
    while low < high:
        middle = (low + high) >> 1
        if compare(level, middle, itemset) < 0:
            low = middle + 1
        else:
            high = middle
    return low
