"""Projection: the rows that hold an item, cut down to the later items that stay frequent.

It keeps bitsets as narrow as the first item's support, and lets many rows merge.
"""

from typing import NamedTuple

import numpy as np

from minsup_engines.budget import Budget
from minsup_engines.compiled import Array, inlined, is_raised, kernel
from minsup_engines.occurrences import Occurrences, empty_occurrences, occurrences_of
from minsup_engines.prepare import DROPPED, Prepared, Rows, merge_equal_rows, slots_for

# Tables whose rows hold less than this share of the items are projected a second time.
_SPARSE = 0.08
_FEW_ITEMS = 12


class Table(NamedTuple):
    """Rows over items numbered from 0. The arrays may be longer than the part in use."""

    rows: Rows
    occurrences: Occurrences
    ranks: Array  # each item's rank in the prepared data
    counts: Array  # each item's count in this table
    size: Array  # [number of rows, number of items]


class Workbench(NamedTuple):
    """One thread's tables and temporary arrays."""

    outer: Table  # the data projected on a first item
    inner: Table  # `outer` projected on a second item
    tally: Array  # by item; all zero between projections
    renamed: Array  # by item; all DROPPED between projections
    chosen: Array
    slots: Array


class Rules(NamedTuple):
    """What does not change during a search."""

    min_count: int
    max_len: int
    shortest_row: int  # shorter rows tell the search nothing
    stop: Array


def whole_table(prepared: Prepared, budget: Budget) -> Table:
    n_items = len(prepared.codes)
    return Table(
        prepared.rows,
        occurrences_of(prepared.rows, n_items, budget),
        np.arange(n_items, dtype=np.int32),
        prepared.counts,
        np.array([len(prepared.rows.weights), n_items], np.int64),
    )


def new_workbench(whole: Table, longest: int, budget: Budget) -> Workbench:
    n_items = len(whole.ranks)
    heights = np.diff(whole.occurrences.starts[: n_items + 1])
    n_rows = int(heights.max(initial=0))
    later_items = np.minimum(np.arange(n_items)[::-1], longest)
    n_cells = min(int((heights * later_items).max(initial=0)), len(whole.rows.items)) + 1

    def empty(size: int, dtype: type) -> Array:
        return budget.empty(size, dtype, "the projected transactions")

    def table(n_listed: int) -> Table:
        rows = Rows(empty(n_rows + 1, np.int64), empty(n_cells, np.int32), empty(n_rows, np.int32))
        occurrences = empty_occurrences(n_items, n_listed, budget)
        ranks, counts = empty(n_items, np.int32), empty(n_items, np.int64)
        return Table(rows, occurrences, ranks, counts, np.zeros(2, np.int64))

    tally, renamed = empty(n_items, np.int32), empty(n_items, np.int32)
    tally[:], renamed[:] = 0, DROPPED
    chosen, slots = empty(n_items + 1, np.int64), empty(slots_for(n_rows), np.int32)
    return Workbench(table(n_cells), table(0), tally, renamed, chosen, slots)


@kernel
def project(source: Table, item: int, target: Table, bench: Workbench, rules: Rules) -> int:
    """Fill `target` with `source` projected on `item`. Returns its number of items."""
    n_rows = _copy_tails(source, item, target.rows, bench.tally)
    copied = target.rows.items[: target.rows.offsets[n_rows]]
    n_items = _choose_frequent(copied, item + 1, source.size[1], bench, rules.min_count)
    for new, old in enumerate(bench.chosen[:n_items]):
        bench.renamed[old] = new
        target.ranks[new] = source.ranks[old]
        target.counts[new] = bench.tally[old]
        bench.tally[old] = 0
    if n_items < rules.shortest_row:
        n_rows = 0
    n_rows = _rename(target.rows, n_rows, bench.renamed, rules.shortest_row)
    for old in bench.chosen[:n_items]:
        bench.renamed[old] = DROPPED
    # Rows that fit in one word gain nothing by merging, and sparse rows rarely repeat.
    target.size[0], target.size[1] = n_rows, n_items
    if n_rows > 64 and not is_sparse(target):
        target.size[0] = merge_equal_rows(target.rows, n_rows, bench.slots, rules.stop)
    return 0 if is_raised(rules.stop) else n_items


@inlined
def is_sparse(table: Table) -> bool:
    n_rows, n_items = table.size[0], table.size[1]
    return bool(n_items > _FEW_ITEMS and table.rows.offsets[n_rows] < _SPARSE * n_rows * n_items)


@kernel
def _copy_tails(source: Table, item: int, target: Rows, tally: Array) -> int:
    """Copy and tally what follows `item` in each row that holds it. Returns the rows copied."""
    rows, starts = source.rows, source.occurrences.starts
    n_rows = end = 0
    target.offsets[0] = 0
    for row in source.occurrences.rows[starts[item] : starts[item + 1]]:
        weight = rows.weights[np.uint32(row)]
        place = rows.offsets[np.uint32(row + 1)] - 1
        start = end
        # Read from the back, a row needs no search for `item`. `_rename` turns it round again.
        while rows.items[np.uint64(place)] != item:
            later = rows.items[np.uint64(place)]
            tally[np.uint32(later)] += weight
            target.items[np.uint64(end)] = later
            end += 1
            place -= 1
        target.offsets[np.uint64(n_rows + 1)] = end
        target.weights[np.uint64(n_rows)] = weight
        n_rows += int(end > start)
    return n_rows


@kernel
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


@kernel
def _rename(rows: Rows, n_rows: int, renamed: Array, shortest_row: int) -> int:
    """Keep the chosen items under their new numbers, in rising order. Returns the rows left."""
    kept = start = end = 0
    for row in range(n_rows):
        first = end
        stop = rows.offsets[row + 1]
        for place in range(start, stop):
            new = renamed[np.uint32(rows.items[np.uint64(place)])]
            rows.items[np.uint64(end)] = new
            end += int(new != DROPPED)
        start = stop
        if end - first < shortest_row:
            end = first
            continue
        for step in range((end - first) // 2):
            left, right = np.uint64(first + step), np.uint64(end - 1 - step)
            rows.items[left], rows.items[right] = rows.items[right], rows.items[left]
        rows.weights[kept] = rows.weights[row]
        kept += 1
        rows.offsets[kept] = end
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
