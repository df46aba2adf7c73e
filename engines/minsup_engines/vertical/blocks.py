"""The prepared transactions, in blocks that can be counted one after another."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from minsup_engines.common.prepare import count_items
from minsup_engines.common.rows import Baskets, Rows
from minsup_engines.common.streams import BASKET_CELLS
from minsup_engines.runtime.budget import Budget
from minsup_engines.runtime.compiled import Array, inlined, int64, kernel, prefetch, unsigned, view

TRANSACTIONS = "a block of transactions"

# A word of 64 items is worth keeping if it has this many set, on average.
_ITEMS_PER_WORD = 2
_MAX_WORDS = 32
_AHEAD = 8


class Block(NamedTuple):
    """`Rows`, with the *holders* of each item: the rows that hold it.

    The last ranks, which most rows have, are also *packed* into bits.
    """

    offsets: Array
    items: Array
    weights: Array
    holder_starts: Array  # int64: `holders[holder_starts[i] : holder_starts[i + 1]]` hold item i
    holders: Array  # int32
    packed: Array  # uint64: bit b of `packed[w, row]` is item `first_packed + 64 * w + b`
    packed_starts: Array  # int32: where in `items` each row's packed items begin


@view
def holders_of(block: Block, item: int) -> Array:
    return block.holders[block.holder_starts[item] : block.holder_starts[item + 1]]


@view
def items_after(block: Block, row: int, first: int) -> Array:
    """The end of a row that holds the item `first`."""
    start = end = block.offsets[row + 1]
    while block.items[unsigned(start - 1)] != first:
        start -= 1
    return block.items[start:end]


@inlined
def first_packed(block: Block) -> int:
    return max(len(block.holder_starts) - 1 - 64 * len(block.packed), 0)


@inlined
def last_ranks(block: Block, row: int, first: int) -> int:
    """The row's items from the packed item `first` on, at most 63, as bits from the lowest up."""
    word, shift = divmod(first - first_packed(block), 64)
    bits = block.packed[unsigned(word), unsigned(row)] >> np.uint64(shift)
    if word + 1 < len(block.packed):
        bits |= block.packed[unsigned(word + 1), unsigned(row)] << np.uint64(64 - shift)
    return int64(bits)


@inlined
def fetch_ahead(block: Block, holders: Array, place: int) -> None:
    """Start to load the end of a row that a loop over `holders` will soon come to."""
    end = block.offsets[unsigned(holders[unsigned(min(place + _AHEAD, len(holders) - 1))] + 1)]
    for line in range(3):
        prefetch(block.items, max(end - 1 - 16 * line, 0))


def cut(sizes: Array, limit: int) -> list[tuple[int, int]]:
    """Ranges over which the running total `sizes` grows by at most `limit`, or by one step.

    >>> cut(np.array([0, 2, 4, 9, 10]), 4)
    [(0, 2), (2, 3), (3, 4)]
    """
    edges = [0]
    while edges[-1] < len(sizes) - 1:
        end = int(sizes.searchsorted(sizes[edges[-1]] + limit, "right")) - 1
        edges.append(max(end, edges[-1] + 1))
    return list(pairwise(edges))


def split(baskets: Baskets, block_cells: int) -> list[Baskets]:
    """Views of consecutive baskets, each of which makes one block. See `rebased`."""
    parts = []
    step = max(block_cells // BASKET_CELLS, 1)
    for first in range(0, len(baskets.offsets) - 1, step):
        offsets = baskets.offsets[first : first + step + 1]
        for start, end in cut(offsets + BASKET_CELLS * np.arange(len(offsets)), block_cells):
            parts.append(baskets.between(offsets[start : end + 1]))
    return parts


def make_block(rows: Rows, n_items: int, budget: Budget) -> Block:
    n_rows = len(rows.weights)
    starts = budget.zeros(n_items + 1, np.int64, TRANSACTIONS)
    count_items(rows.items, starts)
    n_words = _words_worth_packing(starts[:-1], n_rows)
    np.cumsum(starts, out=starts)
    block = Block(
        _trimmed(rows.offsets, budget),
        _trimmed(rows.items, budget),
        _trimmed(rows.weights, budget),
        starts,
        budget.empty(len(rows.items), np.int32, TRANSACTIONS),
        budget.zeros((n_words, n_rows), np.uint64, TRANSACTIONS),
        budget.empty(n_rows, np.int32, TRANSACTIONS),
    )
    _fill(block)
    return block


def _trimmed(array: Array, budget: Budget) -> Array:
    """A copy of a view that would keep a much larger array alive."""
    if array.base is None or array.base.nbytes <= 1.125 * array.nbytes:
        return array
    copy = budget.empty(array.shape, array.dtype, TRANSACTIONS)
    copy[:] = array
    return copy


def _words_worth_packing(counts: Array, n_rows: int) -> int:
    last = counts[::-1][: 64 * _MAX_WORDS]
    per_word = np.add.reduceat(last, np.arange(0, len(last), 64))
    gains = np.cumsum(per_word - _ITEMS_PER_WORD * n_rows)
    return int(gains.argmax()) + 1 if gains.max(initial=0) > 0 else 0


@kernel
def _fill(block: Block) -> None:
    """`holder_starts` arrives holding where each list ends. They fill from the back."""
    boundary = first_packed(block)
    for row in range(len(block.weights) - 1, -1, -1):
        packed_start = block.offsets[row + 1]
        for item in block.items[block.offsets[row] : block.offsets[row + 1]]:
            block.holder_starts[unsigned(item)] -= 1
            block.holders[unsigned(block.holder_starts[unsigned(item)])] = row
            packed_start -= int(item >= boundary)
        block.packed_starts[row] = packed_start
        for item in block.items[packed_start : block.offsets[row + 1]]:
            bit = np.uint64(item - boundary)
            block.packed[bit >> np.uint64(6), row] |= np.uint64(1) << (bit & np.uint64(63))


@kernel
def checksum(rows: Rows) -> int:
    """The sum of rank + 1 over the items of all transactions, which the item counts also give."""
    total = 0
    for row in range(len(rows.weights)):
        own = 0
        for rank in rows.items[rows.offsets[row] : rows.offsets[row + 1]]:
            own += int64(rank) + 1
        total += own * int64(rows.weights[row])
    return total
