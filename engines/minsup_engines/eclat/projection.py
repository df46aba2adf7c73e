"""Projection: the rows that hold an item, cut down to the later items that stay frequent.

It keeps bitsets as narrow as the first item's support. Sparse data is projected by copying rows.
In dense data, bitsets of the whole tell the frequent items first, and a projection only notes which
rows it has.
"""

from functools import partial
from operator import call
from typing import NamedTuple

import numpy as np

from minsup_engines.common.depth_first import Cutoffs
from minsup_engines.common.occurrences import empty_occurrences, occurrences_of
from minsup_engines.common.prepare import Prepared
from minsup_engines.common.rows import DROPPED, Rows
from minsup_engines.eclat.bitsets import lay_out, overlap, set_bits
from minsup_engines.eclat.workbench import N_ITEMS, N_ROWS, SHIFTS, Projection, Workbench
from minsup_engines.runtime.compiled import (
    BLOCK_CELLS,
    Array,
    bit_of,
    cells_after,
    copy_block,
    copy_in_blocks,
    inlined,
    int64,
    kernel,
    prefetch,
    trailing_zeros,
    unsigned,
)
from minsup_engines.runtime.job import Job

_LOOK_AHEAD = 12
# The share of the items in the average row from which masks are quicker than lists.
_DENSE = 0.03
_BITSETS = "the bitsets"


class Whole(NamedTuple):
    """The prepared data, which all threads share. `width` is 0 if it is too sparse for bitsets."""

    data: Projection  # on the empty prefix
    words: Array
    width: int
    owners: Array  # the row of each bit of a bitset


def whole_data(prepared: Prepared, job: Job) -> Whole:
    rows, n_items, n_rows = prepared.rows, len(prepared.codes), len(prepared.rows.weights)
    budget, is_dense = job.budget, len(rows.items) >= max(_DENSE * n_rows * n_items, 1)
    ranks, size = np.arange(n_items, dtype=np.int32), np.array([n_rows, n_items], np.int64)
    masks = budget.zeros(((n_items + 63) // 64 if is_dense else 0, n_rows + 1), np.uint64, _BITSETS)
    listed = empty_occurrences(0, 0, budget) if is_dense else occurrences_of(rows, n_items, job)
    data = Projection(rows, masks, np.empty(0, np.int32), listed, ranks, prepared.counts, size)
    words, next_bit = np.empty(0, np.uint64), np.empty(SHIFTS, np.int64)
    width = lay_out(rows.weights, words, next_bit) if is_dense else 0
    words = budget.empty((1 + n_items) * width, np.uint64, _BITSETS)
    owners = budget.empty(64 * width, np.int32, _BITSETS)
    if is_dense:
        lay_out(rows.weights, words, next_bit)
        steps = [
            partial(set_bits, rows, n_rows, n_items, words, width, next_bit, owners),
            partial(_fill_masks, rows, masks),
        ]
        job.in_parallel(call, steps, cells=len(rows.items))
    return Whole(data, words, width, owners)


@kernel
def _fill_masks(rows: Rows, masks: Array) -> None:
    for row in range(len(rows.weights)):
        for place in range(rows.offsets[row], rows.offsets[row + 1]):
            item = rows.items[unsigned(place)]
            masks[unsigned(item) >> 6, row] |= bit_of(item)


@kernel
def project_dense(
    whole: Whole, item: int, target: Projection, bench: Workbench, cutoffs: Cutoffs
) -> int:
    """Like `project`, for the whole data if that has bitsets."""
    n_items = 0
    for later in range(item + 1, len(whole.data.ranks)):
        target.ranks[n_items] = later
        target.counts[n_items] = overlap(whole.words, whole.width, item, later)
        n_items += int(target.counts[n_items] >= cutoffs.min_count)
    target.size[N_ROWS], target.size[N_ITEMS] = 0, n_items
    if n_items >= bench.shortest_row:
        target.size[N_ROWS] = _note_rows(whole, item, target)
    return n_items


@inlined
def _note_rows(whole: Whole, item: int, target: Projection) -> int:
    """Give the projection a row for each bit of the item's bitset. Returns their number."""
    n_rows, width = 0, whole.width
    for index in range(width):
        word = whole.words[unsigned((item + 1) * width + index)]
        weight = 1 << int64(whole.words[index])
        while word:
            place = 64 * index + trailing_zeros(word)
            target.origins[unsigned(n_rows)] = whole.owners[unsigned(place)]
            target.rows.weights[unsigned(n_rows)] = weight
            word &= word - np.uint64(1)
            n_rows += 1
    return n_rows


@kernel
def project(
    source: Projection, item: int, target: Projection, bench: Workbench, cutoffs: Cutoffs
) -> int:
    """Fill `target` with `source` projected on `item`. Returns its number of items."""
    starts = source.occurrences.starts
    holders = source.occurrences.rows[starts[item] : starts[item + 1]]
    first = _copy_tails(source.rows, item, holders, bench.tails)
    tails = bench.tails[first : len(bench.tails) - BLOCK_CELLS]
    _tally(tails, bench.tally)
    n_items = _choose_frequent(tails, item + 1, source.size[N_ITEMS], bench, cutoffs.min_count)
    for new, old in enumerate(bench.chosen[:n_items]):
        bench.renamed[old] = new
        target.ranks[new] = source.ranks[old]
        target.counts[new] = bench.tally[old]
        bench.tally[old] = 0
    n_rows = _rename(first, bench, target.rows) if n_items >= bench.shortest_row else 0
    for old in bench.chosen[:n_items]:
        bench.renamed[old] = DROPPED
    target.size[N_ROWS], target.size[N_ITEMS] = n_rows, n_items
    return n_items


@inlined
def _copy_tails(rows: Rows, item: int, holders: Array, tails: Array) -> int:
    """Copy what follows `item` in each of the rows `holders`. Returns where the copies begin.

    Everything goes from back to front, since then a row needs no search for `item`.
    """
    start = len(tails) - BLOCK_CELLS
    for index in range(len(holders) - 1, -1, -1):
        if index >= 2 * _LOOK_AHEAD:
            soon = holders[unsigned(index - _LOOK_AHEAD)]
            prefetch(rows.offsets, holders[unsigned(index - 2 * _LOOK_AHEAD)] + 1)
            prefetch(rows.weights, soon)
            prefetch(rows.items, rows.offsets[unsigned(soon + 1)] - 1)
            prefetch(rows.items, rows.offsets[unsigned(soon + 1)] - BLOCK_CELLS)
        row, end = unsigned(holders[unsigned(index)]), start - 1
        tails[unsigned(end)] = -rows.weights[row]
        start = _copy_tail(rows.items, rows.offsets[row + 1], item, tails, end)
        start += int(start == end)  # an empty tail is left out
    return start


@inlined
def _copy_tail(source: Array, end: int, item: int, target: Array, start: int) -> int:
    """Copy the cells between `item` and `source[end]` to just before `target[start]`.

    Returns where the copy begins. A block of `target` before that may be overwritten.
    """
    while end >= BLOCK_CELLS:
        length = cells_after(source, end - BLOCK_CELLS, item)
        copy_block(source, end - BLOCK_CELLS, target, start - BLOCK_CELLS)
        end, start = end - length, start - length
        if length < BLOCK_CELLS:
            return start
    while source[end - 1] != item:
        end, start = end - 1, start - 1
        target[start] = source[end]
    return start


@inlined
def _item_or_spare(cell: int, spare: int) -> int:
    """Where a cell of the tails is looked up. Those that close a tail share a spare place."""
    return unsigned(min(int64(cell) & 0xFFFFFFFF, spare))


@inlined
def _tally(tails: Array, tally: Array) -> None:
    spare, weight = len(tally) - 1, 0
    for place in range(len(tails) - 1, -1, -1):
        cell = int64(tails[unsigned(place)])
        weight = -cell if cell < 0 else weight
        tally[_item_or_spare(cell, spare)] += weight
    tally[spare] = 0


@inlined
def _choose_frequent(tails: Array, first: int, end: int, bench: Workbench, min_count: int) -> int:
    """List the frequent items in `chosen`, in order, and clear the tally of all others."""
    tally, chosen = bench.tally, bench.chosen
    n_chosen = 0
    if end - first <= 4 * len(tails):
        for item in range(first, end):
            is_frequent = int(tally[unsigned(item)] >= min_count)
            chosen[unsigned(n_chosen)] = item
            n_chosen += is_frequent
            tally[unsigned(item)] *= is_frequent
        return n_chosen
    # Few of the items were seen, so visit only those.
    for cell in tails:
        item = _item_or_spare(cell, len(tally) - 1)
        if tally[item] < min_count:
            tally[item] = 0
        elif bench.renamed[item] == DROPPED:
            bench.renamed[item] = 0
            chosen[n_chosen] = item
            n_chosen += 1
    shell_sort(chosen[:n_chosen])
    return n_chosen


@inlined
def _rename(first: int, bench: Workbench, rows: Rows) -> int:
    """Make rows of the tails from `first` on, with only the chosen items. Returns their number."""
    tails, n_tails, end = bench.tails[first:], 0, 0
    for place in range(len(tails) - BLOCK_CELLS):
        # Writing first and stepping on only if it is kept avoids an unpredictable branch.
        cell = tails[place]
        new = tails[unsigned(end)] = bench.renamed[_item_or_spare(cell, len(bench.renamed) - 1)]
        end += int(new != DROPPED)
        rows.offsets[unsigned(n_tails + 1)], rows.weights[unsigned(n_tails)] = end, -cell
        n_tails += int(cell < 0)
    n_rows = start = place = rows.offsets[0] = 0
    for tail in range(n_tails):
        length = rows.offsets[tail + 1] - start
        copy_in_blocks(tails, start, length, rows.items, place)
        is_kept = int(length >= bench.shortest_row)
        start, place = start + length, place + length * is_kept
        rows.offsets[unsigned(n_rows + 1)] = place
        rows.weights[unsigned(n_rows)] = rows.weights[tail]
        n_rows += is_kept
    return n_rows


@kernel
def shell_sort(values: Array) -> None:
    """Sort in place. Numba's own sort allocates."""
    gap = 1
    while gap < len(values) // 9:
        gap = 3 * gap + 1
    while gap > 0:
        for index in range(gap, len(values)):
            value, place = values[index], index
            while place >= gap and values[place - gap] > value:
                values[place] = values[place - gap]
                place -= gap
            values[place] = value
        gap //= 3
