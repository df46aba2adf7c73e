"""The data with its infrequent items, which hash, SON and Toivonen look at in their first pass."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from minsup_engines.common.rows import Baskets
from minsup_engines.runtime.budget import Budget
from minsup_engines.runtime.compiled import Array

_CHOSEN = "the transactions of a part or sample"


class Original(NamedTuple):
    """A file's baskets reach an engine without their infrequent items. This can read them all."""

    labels: Collection[Hashable]  # of every item, in order. The chunks' codes index them
    codes: Array  # for each code of the engine's baskets, its code in the chunks
    chunks: Callable[[], Iterable[Baskets]]  # reads every basket in order, empty ones too
    n_pairs: Callable[[], int]  # the pairs of items within baskets, summed over the baskets
    n_removed: int = 0  # the items that occur in the chunks but not in the engine's baskets

    @classmethod
    def of(cls, baskets: Baskets, labels: Collection[Hashable] = ()) -> Original:
        """For baskets that have lost nothing."""

        def n_pairs() -> int:
            lengths = np.diff(baskets.offsets)
            return int(lengths @ (lengths - 1)) // 2

        codes = np.arange(baskets.n_items, dtype=np.int32)
        return cls(labels if len(labels) else range(len(codes)), codes, lambda: [baskets], n_pairs)

    def read(self, selections: Iterable[Array], budget: Budget) -> Iterator[Baskets]:
        """The baskets at each array of positions, in one reading. All the positions must rise."""
        chunks, first, end = iter(self.chunks()), 0, 0
        for positions in selections:
            pieces = [(np.zeros(0, np.int64), np.zeros(0, np.int32))]
            while len(positions):
                while positions[0] >= end:
                    chunk = next(chunks)
                    first, end = end, end + len(chunk.offsets) - 1
                    budget.check()
                inside, positions = np.split(positions, [positions.searchsorted(end)])
                pieces.append(_take(chunk, inside - first, budget))
            yield _joined(pieces, len(self.labels), budget)


def _take(chunk: Baskets, positions: Array, budget: Budget) -> tuple[Array, Array]:
    """The lengths and the items of the baskets at the rising positions."""
    offsets = chunk.offsets[positions[0] : positions[-1] + 2]
    lengths, is_taken = np.diff(offsets), np.zeros(len(offsets) - 1, bool)
    is_taken[positions - positions[0]] = True
    items = budget.empty(lengths[is_taken].sum(), np.int32, _CHOSEN)
    budget.require(offsets[-1] - offsets[0] + items.nbytes, _CHOSEN)
    items[:] = chunk.items[offsets[0] : offsets[-1]][np.repeat(is_taken, lengths)]
    return lengths[is_taken], items


def _joined(pieces: list[tuple[Array, Array]], n_items: int, budget: Budget) -> Baskets:
    """The list is emptied, so that its memory is free while the baskets are mined."""
    lengths, items = zip(*pieces, strict=True)
    pieces.clear()
    offsets = np.concatenate([[0], *lengths]).cumsum()
    joined = np.concatenate(items, out=budget.empty(offsets[-1], np.int32, _CHOSEN))
    return Baskets(offsets, joined, n_items)
