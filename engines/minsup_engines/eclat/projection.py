"""Projection: the rows that hold an item, cut down to the later items that stay frequent.

It keeps bitsets as narrow as the first item's support, and lets many rows merge. Sparse data is
projected by reading rows. Dense data is projected through bitsets of the whole, which tell the
frequent items first, so that the others are never read.
"""

from typing import NamedTuple

import numpy as np

from minsup_engines.budget import Budget
from minsup_engines.compiled import Array, inlined, is_raised, kernel
from minsup_engines.eclat.bitsets import SHIFTS, fill_bitsets, lay_out, overlap
from minsup_engines.eclat.tables import Rules, Table, Workbench, is_sparse
from minsup_engines.occurrences import occurrences_of
from minsup_engines.prefetch import prefetch
from minsup_engines.prepare import DROPPED, Prepared, Rows, merge_equal_rows

_LOOK_AHEAD = 6


class Whole(NamedTuple):
    """The prepared data, which all threads share. `width` is 0 if it is too sparse for bitsets."""

    table: Table
    words: Array
    width: int
    row_bits: Array  # the position of one bit of each row


def whole_data(prepared: Prepared, budget: Budget) -> Whole:
    rows, n_items, n_rows = prepared.rows, len(prepared.codes), len(prepared.rows.weights)
    ranks, size = np.arange(n_items, dtype=np.int32), np.array([n_rows, n_items], np.int64)
    table = Table(rows, occurrences_of(rows, n_items, budget), ranks, prepared.counts, size)
    if is_sparse(rows.offsets, size):
        return Whole(table, np.empty(0, np.uint64), 0, np.empty(0, np.int64))
    next_bit = np.empty(SHIFTS, np.int64)
    width = lay_out(rows.weights, np.empty(0, np.uint64), next_bit)
    words = budget.empty((n_items + 1) * width, np.uint64, "the bitsets")
    row_bits = budget.empty(n_rows, np.int64, "the bitsets")
    fill_bitsets(rows, size, words, next_bit, row_bits)
    return Whole(table, words, width, row_bits)


@kernel
def project_whole(whole: Whole, item: int, bench: Workbench, rules: Rules) -> int:
    """Fill `bench.outer` with the data projected on `item`. Returns its number of items."""
    if whole.width == 0:
        return project(whole.table, item, bench.outer, bench, rules)
    target, n_items = bench.outer, 0
    for later in range(item + 1, len(whole.table.ranks)):
        target.ranks[n_items] = later
        target.counts[n_items] = overlap(whole.words, whole.width, item, later)
        n_items += int(target.counts[n_items] >= rules.min_count)
    n_rows = 0
    if n_items >= rules.shortest_row:
        n_rows = _read_bits(whole, item, target.ranks[:n_items], target.rows, rules.shortest_row)
    return _finish(target.rows, target.size, n_rows, n_items, bench.slots, rules.stop)


@inlined
def _read_bits(whole: Whole, item: int, ranks: Array, target: Rows, shortest_row: int) -> int:
    starts = whole.table.occurrences.starts
    n_rows = target.offsets[0] = 0
    for row in whole.table.occurrences.rows[starts[item] : starts[item + 1]]:
        word, bit = whole.row_bits[row] >> 6, np.uint64(whole.row_bits[row] & 63)
        end = target.offsets[n_rows]
        for new in range(len(ranks)):
            target.items[np.uint64(end)] = new
            end += np.int64(
                whole.words[np.uint64((ranks[new] + 1) * whole.width + word)] >> bit & np.uint64(1)
            )
        target.offsets[n_rows + 1] = end
        target.weights[n_rows] = whole.table.rows.weights[row]
        n_rows += int(end - target.offsets[n_rows] >= shortest_row)
    return n_rows


@kernel
def project(source: Table, item: int, target: Table, bench: Workbench, rules: Rules) -> int:
    """Fill `target` with `source` projected on `item`. Returns its number of items."""
    starts, rows = source.occurrences.starts, target.rows
    holders = source.occurrences.rows[starts[item] : starts[item + 1]]
    first_row = _copy_tails(source.rows, item, holders, rows, bench.tally)
    copied = rows.items[rows.offsets[first_row] : rows.offsets[len(holders)]]
    n_items = _choose_frequent(copied, item + 1, source.size[1], bench, rules.min_count)
    for new, old in enumerate(bench.chosen[:n_items]):
        bench.renamed[old] = new
        target.ranks[new] = source.ranks[old]
        target.counts[new] = bench.tally[old]
        bench.tally[old] = 0
    if n_items < rules.shortest_row:
        first_row = len(holders)
    n_rows = _rename(rows, first_row, len(holders), bench.renamed, rules.shortest_row)
    for old in bench.chosen[:n_items]:
        bench.renamed[old] = DROPPED
    return _finish(rows, target.size, n_rows, n_items, bench.slots, rules.stop)


@inlined
def _finish(rows: Rows, size: Array, n_rows: int, n_items: int, slots: Array, stop: Array) -> int:
    size[0], size[1] = n_rows, n_items
    # Rows that fit in one word gain nothing by merging, and sparse rows rarely repeat.
    if n_rows > 64 and not is_sparse(rows.offsets, size):
        size[0] = merge_equal_rows(rows, n_rows, slots, stop)
    if is_raised(stop):
        size[:] = 0
    return int(size[1])


@inlined
def _copy_tails(rows: Rows, item: int, holders: Array, target: Rows, tally: Array) -> int:
    """Copy and tally what follows `item` in each of the rows `holders`.

    Everything goes from back to front, since then a row needs no search for `item`. The copies
    end with row number `len(holders)`; the number of the first is returned.
    """
    first_row, start = len(holders), len(target.items)
    target.offsets[first_row] = start
    for index in range(len(holders) - 1, -1, -1):
        if index >= 2 * _LOOK_AHEAD:
            prefetch(rows.offsets, holders[index - 2 * _LOOK_AHEAD] + 1)
            prefetch(rows.weights, holders[index - _LOOK_AHEAD])
            prefetch(rows.items, rows.offsets[np.uint32(holders[index - _LOOK_AHEAD] + 1)] - 1)
        weight = rows.weights[np.uint32(holders[index])]
        place = rows.offsets[np.uint32(holders[index] + 1)] - 1
        end = start
        while rows.items[np.uint64(place)] != item:
            later = rows.items[np.uint64(place)]
            tally[np.uint32(later)] += weight
            start -= 1
            target.items[np.uint64(start)] = later
            place -= 1
        target.offsets[np.uint64(first_row - 1)] = start
        target.weights[np.uint64(first_row - 1)] = weight
        first_row -= int(start < end)
    return first_row


@inlined
def _choose_frequent(copied: Array, first: int, end: int, bench: Workbench, min_count: int) -> int:
    """List the frequent items in `chosen`, in order, and clear the tally of all others."""
    tally, chosen = bench.tally, bench.chosen
    n_chosen = 0
    if end - first <= 4 * len(copied):
        for item in range(first, end):
            is_frequent = int(tally[np.uint64(item)] >= min_count)
            chosen[np.uint64(n_chosen)] = item
            n_chosen += is_frequent
            tally[np.uint64(item)] *= is_frequent
        return n_chosen
    # Few of the items were seen, so visit only those.
    for item in copied:
        if tally[item] < min_count:
            tally[item] = 0
        elif bench.renamed[item] == DROPPED:
            bench.renamed[item] = 0
            chosen[n_chosen] = item
            n_chosen += 1
    shell_sort(chosen[:n_chosen])
    return n_chosen


@inlined
def _rename(rows: Rows, first_row: int, end_row: int, renamed: Array, shortest_row: int) -> int:
    """Move the rows to the front, with only the chosen items. Returns the rows left."""
    start = rows.offsets[first_row]
    kept = rows.offsets[0] = 0
    for row in range(first_row, end_row):
        first = end = rows.offsets[np.uint64(kept)]
        stop = rows.offsets[np.uint64(row + 1)]
        for place in range(start, stop):
            new = renamed[np.uint32(rows.items[np.uint64(place)])]
            rows.items[np.uint64(end)] = new
            end += int(new != DROPPED)
        start = stop
        rows.weights[np.uint64(kept)] = rows.weights[np.uint64(row)]
        rows.offsets[np.uint64(kept + 1)] = end
        kept += int(end - first >= shortest_row)
    return kept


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
