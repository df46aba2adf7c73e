"""Baskets as they arrive, and their reduction to sorted, weighted rows of frequent items."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from minsup_engines.common.hash_table import (
    EMPTY,
    first_slot,
    key_of_item,
    slot_of_key,
    slot_of_list,
    slots_for,
)
from minsup_engines.runtime.budget import Budget
from minsup_engines.runtime.compiled import (
    BLOCK_CELLS,
    Array,
    copy_in_blocks,
    inlined,
    int64,
    is_raised,
    kernel,
    popcount,
    prefetch,
    trailing_zeros,
    unsigned,
)

DROPPED = -1
ITEM_COUNTS = "the item counts"
ROWS = "the prepared transactions"

# Rows are sorted in batches of about this many items, which fit in the processor's cache.
_BATCH_ITEMS = 4096
_ITEMS_PER_THREAD = 150_000
_MASK_BITS = 63
_FIRST_BIT = 1 << _MASK_BITS - 1
_BLOCK_ITEMS = 2048


class Baskets(NamedTuple):
    """Basket `b` holds the distinct codes `items[offsets[b] : offsets[b + 1]]`, in any order."""

    offsets: Array  # int64
    items: Array  # int32
    n_items: int
    counts: Array = np.zeros(0, np.int64)  # by code, if they are known already

    def between(self, offsets: Array) -> Baskets:
        """The baskets at a slice of the offsets."""
        return Baskets(offsets, self.items, self.n_items)


class Rows(NamedTuple):
    """Row `r` holds the rising ranks `items[offsets[r] : offsets[r + 1]]`.

    It stands for `weights[r]` equal baskets. No row is empty.
    """

    offsets: Array  # int64
    items: Array  # int32
    weights: Array  # int32


class _Batch(NamedTuple):
    """The room in which some baskets become rows. A row is known by the place where it begins."""

    ranks: Array  # the rows, end to end
    cursors: Array  # where a row begins: the place for its next item
    sorted_ranks: Array
    sorted_rows: Array
    starts: Array  # by rank: where it begins in the sorted arrays
    offsets: Array  # by basket: where its row begins
    running: Array  # by place: a total over all that comes before


def rebased(baskets: Baskets) -> Baskets:
    """The same baskets without the items before the first and after the last."""
    offsets, items, n_items, _ = baskets
    return Baskets(offsets - offsets[0], items[offsets[0] : offsets[-1]], n_items)


def shares_of(offsets: Array, n_items: int, threads: int) -> list[tuple[int, int]]:
    """The first and end basket of even shares, for threads that each need a table of the items."""
    n_cells, n_baskets = int(offsets[-1]), len(offsets) - 1
    n_shares = min(threads, n_cells // max(_ITEMS_PER_THREAD, 4 * n_items))
    cuts = [int(offsets.searchsorted(n * n_cells // n_shares)) for n in range(1, n_shares)]
    return list(pairwise([0, *cuts, n_baskets]))


def joined(parts: list[Rows], room: Array, budget: Budget) -> Rows:
    """The parts end to end. Their items lie in `room`, in order, and are moved to its front."""
    if len(parts) == 1:
        return parts[0]

    def join(*arrays: Array) -> Array:
        size = sum(map(len, arrays))
        return np.concatenate(arrays, out=budget.empty(size, arrays[0].dtype, ROWS))

    for before, part in pairwise(parts):
        part.offsets[:] += before.offsets[-1]
        room[part.offsets[0] : part.offsets[-1]] = part.items
    offsets = join(parts[0].offsets, *(part.offsets[1:] for part in parts[1:]))
    return Rows(offsets, room[: offsets[-1]], join(*(part.weights for part in parts)))


def ranks_by_code(codes: Array, n_items: int, budget: Budget) -> Array:
    rank_of = budget.empty(n_items, np.int32, ITEM_COUNTS)
    rank_of[:] = DROPPED
    rank_of[codes] = np.arange(len(codes))
    return rank_of


def reduce(
    baskets: Baskets, rank_of: Array, n_ranks: int, budget: Budget, room: Array | None = None
) -> Rows:
    """Recode the baskets by `rank_of`, sort each, and merge equal ones in order of appearance.

    The items go to `room`, if that is given. It needs `BLOCK_CELLS` more cells than the baskets.
    """
    n_baskets, n_cells = len(baskets.offsets) - 1, int(baskets.offsets[-1] - baskets.offsets[0])
    rows = Rows(
        budget.empty(n_baskets + 1, np.int64, ROWS),
        budget.empty(n_cells + BLOCK_CELLS, np.int32, ROWS) if room is None else room,
        budget.empty(n_baskets + 1, np.int32, ROWS),
    )
    if n_ranks <= _MASK_BITS:
        most = min(n_baskets, 2**n_ranks) + 1
        slots, masks = (
            budget.empty(slots_for(most), np.int32, ROWS),
            budget.empty(most, np.int64, ROWS),
        )
        running = np.empty(_BLOCK_ITEMS + 1, np.int64)
        return first_rows(rows, _reduce_by_masks(baskets, rank_of, running, masks, slots, rows))
    slots = budget.empty(slots_for(n_baskets), np.int32, ROWS)
    # A batch takes 32 bytes an item, so it is only a part of even a small input.
    size = min(max(_BATCH_ITEMS, 4 * n_ranks), (n_cells + n_baskets) // 4 + 1)
    size = max(size, longest_of(baskets.offsets))
    ranks, cursors, sorted_ranks, rows_of = budget.empty((4, size + BLOCK_CELLS), np.int32, ROWS)
    starts = budget.empty(n_ranks + 1, np.int32, ROWS)
    offsets, running = budget.empty((2, size + 1), np.int64, ROWS)
    batch = _Batch(ranks, cursors, sorted_ranks, rows_of, starts, offsets, running)
    n_rows = _reduce_in_batches(baskets, rank_of, batch, slots, rows, budget.stop)
    budget.check()
    return first_rows(rows, n_rows)


def longest_of(offsets: Array) -> int:
    return int((offsets[1:] - offsets[:-1]).max(initial=0))


def first_rows(rows: Rows, n_rows: int) -> Rows:
    return Rows(
        rows.offsets[: n_rows + 1], rows.items[: rows.offsets[n_rows]], rows.weights[:n_rows]
    )


@kernel
def _reduce_by_masks(
    baskets: Baskets, rank_of: Array, running: Array, masks: Array, slots: Array, rows: Rows
) -> int:
    """With few ranks a basket fits in one word, which sorts and compares it for free.

    The processor cannot guess where a loop over one basket ends. So the items' bits are flipped
    in one word through a whole block of items, and a basket's mask is what changed along it.
    """
    slots[:] = EMPTY
    # Empty baskets are counted in an entry past all rows, which saves another guess.
    slots[slot_of_key(slots, masks, 0)], masks[-1] = len(masks) - 1, 0
    rows.weights[len(masks) - 1] = 0
    n_rows = rows.offsets[0] = 0
    first = end = baskets.offsets[0]
    word = before = running[0] = 0
    for offset in baskets.offsets[1:]:
        while offset > end:
            first, end = end, min(end + _BLOCK_ITEMS, baskets.offsets[-1])
            for place in range(end - first):
                rank = rank_of[unsigned(baskets.items[unsigned(first + place)])]
                word ^= _FIRST_BIT >> (int64(rank) & 63)  # which shifts out the bit of DROPPED
                running[unsigned(place + 1)] = word
        after = running[unsigned(offset - first)]
        mask, before = after ^ before, after
        slot = slot_of_key(slots, masks, mask)
        if slots[slot] != EMPTY:
            rows.weights[unsigned(slots[slot])] += 1
            continue
        slots[slot], masks[n_rows], rows.weights[n_rows] = n_rows, mask, 1
        cell = rows.offsets[n_rows + 1] = rows.offsets[n_rows] + popcount(mask)
        while mask:
            cell -= 1
            rows.items[unsigned(cell)] = _MASK_BITS - 1 - trailing_zeros(mask)
            mask &= mask - 1
        n_rows += 1
    return n_rows


@kernel
def _reduce_in_batches(
    baskets: Baskets, rank_of: Array, batch: _Batch, slots: Array, rows: Rows, stop: Array
) -> int:
    """For the same reason, each step here is one loop over many baskets. Returns the rows made."""
    offsets, room = baskets.offsets, len(batch.running) - 1
    slots[:] = EMPTY
    n_rows = rows.offsets[0] = first = 0
    while first < len(offsets) - 1 and not is_raised(stop):
        end, last = first + 1, min(first + room, len(offsets) - 1)
        while end < last and offsets[unsigned(end + 1)] - offsets[first] <= room:
            end += 1
        _recode(baskets.items, offsets[first : end + 1], rank_of, batch)
        _sort(batch, end - first)
        n_rows = _merge(batch, end - first, slots, rows, n_rows)
        first = end
    return n_rows


@inlined
def _recode(items: Array, offsets: Array, rank_of: Array, batch: _Batch) -> None:
    own, end = items[offsets[0] : offsets[-1]], 0
    batch.running[0] = 0
    for place in range(len(own)):
        # Writing first and stepping on only if it is kept avoids an unpredictable branch.
        rank = batch.ranks[unsigned(end)] = rank_of[unsigned(own[place])]
        end += int(rank != DROPPED)
        batch.running[place + 1], batch.cursors[place] = end, 0
    for basket in range(len(offsets)):
        start = batch.offsets[basket] = batch.running[unsigned(offsets[basket] - offsets[0])]
        batch.cursors[unsigned(start)] = start


@inlined
def _sort(batch: _Batch, n_baskets: int) -> None:
    """List the (rank, row) pairs by rank, then deal them back to their rows. Sums keys too."""
    ranks, starts, cursors = batch.ranks[: batch.offsets[n_baskets]], batch.starts, batch.cursors
    for rank in range(len(starts)):
        starts[rank] = 0
    for place in range(len(ranks)):
        starts[unsigned(ranks[place] + 1)] += 1
    before = 0
    for rank in range(len(starts)):
        before = starts[rank] = before + starts[rank]
    row = key = 0
    for place in range(len(ranks)):
        rank, row = ranks[place], max(row, cursors[place])
        slot = starts[unsigned(rank)]
        starts[unsigned(rank)] = slot + 1
        batch.sorted_ranks[unsigned(slot)], batch.sorted_rows[unsigned(slot)] = rank, row
        key = batch.running[place + 1] = key + key_of_item(rank)
    for slot in range(len(ranks)):
        place = cursors[unsigned(batch.sorted_rows[slot])]
        cursors[unsigned(batch.sorted_rows[slot])] = place + 1
        ranks[unsigned(place)] = batch.sorted_ranks[slot]


@inlined
def _merge(batch: _Batch, n_baskets: int, slots: Array, rows: Rows, n_rows: int) -> int:
    """Add each row of the batch to its first copy in `rows`, or make it that copy."""
    offsets, running = batch.offsets, batch.running
    for basket in range(n_baskets):
        key = running[unsigned(offsets[basket + 1])] - running[unsigned(offsets[basket])]
        prefetch(slots, first_slot(key, len(slots)))
    for basket in range(n_baskets):
        start, end = offsets[basket], offsets[basket + 1]
        if start == end:
            continue
        key = running[unsigned(end)] - running[unsigned(start)]
        slot = slot_of_list(slots, rows.offsets, rows.items, batch.ranks[start:end], key)
        if slots[slot] != EMPTY:
            rows.weights[unsigned(slots[slot])] += 1
            continue
        slots[slot], rows.weights[unsigned(n_rows)] = n_rows, 1
        place = rows.offsets[unsigned(n_rows)]
        copy_in_blocks(batch.ranks, start, end - start, rows.items, place)
        n_rows += 1
        rows.offsets[unsigned(n_rows)] = place + end - start
    return n_rows
