"""Baskets as *bitsets*: a row for each item, with a bit for each basket that holds it.

The baskets that hold an itemset are the AND of its items' rows, 64 baskets to an instruction.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from minsup_engines.common.rows import Baskets
from minsup_engines.runtime.budget import Budget
from minsup_engines.runtime.compiled import Array, inlined, kernel, unsigned

_PURPOSE = "the baskets of each item"
# A block of this many words stays in the processor's cache.
_BLOCK_WORDS, _SHORTEST_ROW, _LONGEST_ROW = 1 << 16, 16, 512


def whole_bitsets(parts: Iterable[Baskets], n_baskets: int, n_items: int, budget: Budget) -> Array:
    """The bitsets of consecutive parts of a dataset, and one more row as scratch space."""
    bitsets = budget.zeros((n_items + 1, -(-n_baskets // 64)), np.uint64, _PURPOSE)
    first = 0
    for offsets, items, *_ in parts:
        _set_bits(items, offsets, first, bitsets)
        first += len(offsets) - 1
        budget.check()
    return bitsets


def block_bitsets(parts: Iterable[Baskets], budget: Budget) -> Iterator[tuple[int, Array]]:
    """A few thousand baskets at a time: how many, and bitsets that the next block may reuse."""
    for offsets, items, n_items, _ in parts:
        n_words = min(max(_BLOCK_WORDS // max(n_items, 1), _SHORTEST_ROW), _LONGEST_ROW)
        n_words = min(n_words, len(offsets) // 64 + 1)
        bitsets = budget.empty((n_items, n_words), np.uint64, _PURPOSE)
        for start in range(0, len(offsets) - 1, 64 * n_words):
            own = offsets[start : start + 64 * n_words + 1]
            bitsets[:] = 0
            _set_bits(items, own, 0, bitsets)
            yield len(own) - 1, bitsets
            budget.check()


@kernel
def _set_bits(items: Array, offsets: Array, first: int, bitsets: Array) -> None:
    for basket in range(len(offsets) - 1):
        word, bit = (first + basket) // 64, np.uint64(1) << np.uint64((first + basket) % 64)
        for item in items[offsets[basket] : offsets[basket + 1]]:
            bitsets[unsigned(item), unsigned(word)] |= bit


@inlined
def intersect(bitsets: Array, items: Array, common: Array) -> None:
    """Set `common` to the baskets that hold all of these items. There is at least one item."""
    common[:] = ~np.uint64(0)
    for item in items:
        bits = bitsets[unsigned(item)]
        for word in range(len(common)):
            common[word] &= bits[word]
