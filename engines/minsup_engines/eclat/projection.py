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
from minsup_engines.common.occurrences import NO_OCCURRENCES, occurrences_of
from minsup_engines.common.prepare import Prepared
from minsup_engines.common.rows import DROPPED, Rows
from minsup_engines.eclat.bitsets import lay_out, overlap, set_bits
from minsup_engines.eclat.workbench import N_ITEMS, N_ROWS, SHIFTS, Projection, Workbench
from minsup_engines.runtime.compiled import (
    BLOCK_CELLS,
    Array,
    bit_of,
    cells_below,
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
# Looking at so many items' tallies takes as long as visiting one cell of the tails.
_ITEMS_PER_CELL = 24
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
    listed = NO_OCCURRENCES if is_dense else occurrences_of(rows, n_items, job, with_tails=True)
    data = Projection(rows, masks, np.empty(0, np.int32), listed, ranks, prepared.counts, size)
    next_bit = np.empty(SHIFTS, np.int64)
    width = lay_out(rows.weights, next_bit) if is_dense else 0
    words = budget.empty((1 + n_items) * width, np.uint64, _BITSETS)
    owners = budget.empty(64 * width, np.int32, _BITSETS)
    if is_dense:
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
    starts, entries, cells = source.occurrences
    tails = bench.tails[: _copy_tails(cells, entries[starts[item] : starts[item + 1]], bench.tails)]
    _tally(tails, bench.tally)
    first, end = item + 1, source.size[N_ITEMS]
    is_long = end - first <= _ITEMS_PER_CELL * len(tails)
    if is_long:
        n_items = _frequent_among(first, end, bench, cutoffs.min_count)
    else:
        n_items = _frequent_in(tails, bench, cutoffs.min_count)
    for new, old in enumerate(bench.chosen[:n_items]):
        bench.renamed[old] = new
        target.ranks[new] = source.ranks[old]
        target.counts[new] = bench.tally[old]
        bench.tally[old] = 0
    for old in range(first, end if is_long else first):
        bench.tally[unsigned(old)] = 0
    n_rows = _rename(len(tails), bench, target.rows) if n_items >= bench.shortest_row else 0
    for old in bench.chosen[:n_items]:
        bench.renamed[old] = DROPPED
    target.size[N_ROWS], target.size[N_ITEMS] = n_rows, n_items
    return n_items


@inlined
def _copy_tails(cells: Array, places: Array, tails: Array) -> int:
    """Copy the tails at these places end to end, with their weights. Returns the cells used."""
    end = 0
    for index in range(len(places)):
        soon = places[unsigned(min(index + _LOOK_AHEAD, len(places) - 1))]
        prefetch(cells, soon)
        prefetch(cells, soon + BLOCK_CELLS - 1)
        place, start, length = int64(places[index]), end, BLOCK_CELLS
        while length == BLOCK_CELLS:
            length = trailing_zeros(cells_below(cells, place, 0) | 1 << BLOCK_CELLS)
            copy_block(cells, place, tails, end)
            place, end = place + BLOCK_CELLS, end + length
        end += int(end > start)  # an empty tail is left out
    return end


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
def _frequent_among(first: int, end: int, bench: Workbench, min_count: int) -> int:
    """List in `chosen` the frequent items from `first` up to `end`."""
    n_chosen = 0
    for start in range(first, end, BLOCK_CELLS):
        frequent = cells_below(bench.tally, start, min_count) ^ (1 << BLOCK_CELLS) - 1
        while frequent:
            bench.chosen[unsigned(n_chosen)] = start + trailing_zeros(frequent)
            n_chosen, frequent = n_chosen + 1, frequent & (frequent - 1)
    return n_chosen


@inlined
def _frequent_in(tails: Array, bench: Workbench, min_count: int) -> int:
    """The same, for tails that hold few of those items. It clears the tally of the others."""
    tally, chosen, n_chosen = bench.tally, bench.chosen, 0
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
def _rename(n_cells: int, bench: Workbench, rows: Rows) -> int:
    """Make rows of the tails, with only the chosen items. Returns their number."""
    tails, n_tails, end = bench.tails, 0, 0
    for place in range(n_cells):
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
