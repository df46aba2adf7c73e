"""The second pass over a file: its transactions without the infrequent items, a block at a time."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from minsup_engines.common.hash_table import EMPTY, slot_of_key, slots_for
from minsup_engines.common.rows import DROPPED, ITEM_COUNTS, Baskets
from minsup_engines.runtime.budget import Budget
from minsup_engines.runtime.compiled import Array, kernel, unsigned

# Yields (offsets, ids) for about so many bytes of text at a time, and counts what it skips.
Stream = Callable[[int, Counter[str]], Iterable[tuple[Array, Array]]]

REDUCED = "the transactions without their infrequent items"
# The size of a block is given in *cells*: one for each item, and this many for each basket.
BASKET_CELLS = 3

_HASHED = -2


class DataChangedError(Exception):
    """The second pass did not find what the first had counted."""


class Codebook(NamedTuple):
    """Gives `ids[code]` that code: through an array for small ids, and a hash table for others."""

    ids: Array  # int64
    direct: Array  # int32; the last cell stands for all larger ids
    slots: Array  # int32

    @classmethod
    def of(cls, ids: Array, most_direct: int, budget: Budget) -> Codebook:
        is_small = ids < most_direct
        n_large = len(ids) - int(np.count_nonzero(is_small))
        direct = budget.empty(ids.max(initial=0, where=is_small) + 2, np.int32, ITEM_COUNTS)
        slots = budget.empty(slots_for(n_large), np.int32, ITEM_COUNTS)
        direct[:-1], direct[-1], slots[:] = DROPPED, _HASHED if n_large else DROPPED, EMPTY
        codebook = cls(ids, direct, slots)
        _enter(codebook)
        return codebook


@kernel
def _enter(codebook: Codebook) -> None:
    for code, item in enumerate(codebook.ids):
        if item < len(codebook.direct) - 1:
            codebook.direct[unsigned(item)] = code
        else:
            codebook.slots[slot_of_key(codebook.slots, codebook.ids, item)] = code


def recoded(
    stream: Stream, codebook: Codebook, chunk_bytes: int, cells: int, budget: Budget
) -> Iterator[Baskets]:
    """The stream's baskets with only the codebook's items, about `cells` at a time.

    Emptied baskets stay. Each block overwrites the one before.
    """
    n_items = len(codebook.ids)
    offsets = budget.zeros(cells // BASKET_CELLS + 2, np.int64, REDUCED)
    block = Baskets(offsets, budget.empty(cells + n_items + 1, np.int32, REDUCED), n_items)
    size = 0
    for starts, ids in stream(chunk_bytes, Counter()):
        budget.check()
        while len(starts) > 1:
            before, size = size, int(_append(ids, starts, codebook, block, size, cells))
            starts = starts[size - before :]
            if len(starts) > 1:
                yield Baskets(offsets[: size + 1], block.items[: offsets[size]], n_items)
                size = 0
    yield Baskets(offsets[: size + 1], block.items[: offsets[size]], n_items)


@kernel
def _append(
    ids: Array, starts: Array, codebook: Codebook, block: Baskets, size: int, cells: int
) -> int:
    """Add baskets to the `size` that the block holds, until it is full. Returns its new size."""
    last = len(codebook.direct) - 1
    end = block.offsets[size]
    for basket in range(len(starts) - 1):
        if end + BASKET_CELLS * size >= cells:
            break
        for item in ids[starts[basket] : starts[basket + 1]]:
            code = codebook.direct[unsigned(min(item, last))]
            if code == _HASHED:
                entry = codebook.slots[slot_of_key(codebook.slots, codebook.ids, item)]
                code = DROPPED if entry == EMPTY else entry
            # Writing first and stepping on only if it is kept avoids an unpredictable branch.
            block.items[unsigned(end)] = code
            end += int(code != DROPPED)
        size += 1
        block.offsets[size] = end
    return size
