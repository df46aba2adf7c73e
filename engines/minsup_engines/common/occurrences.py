"""The rows turned on their side: for each item, the rows that hold it."""

from typing import NamedTuple

import numpy as np

from minsup_engines.common.prepare import count_items
from minsup_engines.common.rows import Rows, shares_of
from minsup_engines.runtime.budget import Budget
from minsup_engines.runtime.compiled import BLOCK_CELLS, Array, is_raised, kernel, unsigned
from minsup_engines.runtime.job import Job

_PURPOSE = "the occurrence lists"


class Occurrences(NamedTuple):
    """Item `i` has `entries[starts[i] : starts[i + 1]]`, one for each row that holds it, in order.

    An entry is the number of that row, unless there are `cells`: the rows end to end, each closed
    by minus its weight. Then it is the place there of the *tail*, which is what follows the item.
    """

    starts: Array  # int64
    entries: Array  # uint32
    cells: Array  # int32


NO_OCCURRENCES = Occurrences(*(np.empty(0, kind) for kind in (np.int64, np.uint32, np.int32)))


def empty_occurrences(n_items: int, n_entries: int, n_cells: int, budget: Budget) -> Occurrences:
    if n_cells > np.iinfo(np.uint32).max:
        raise budget.refusal(4 * n_cells, _PURPOSE)
    return Occurrences(
        budget.empty(n_items + 1, np.int64, _PURPOSE),
        budget.empty(n_entries, np.uint32, _PURPOSE),
        budget.empty(n_cells, np.int32, _PURPOSE),
    )


def occurrences_of(rows: Rows, n_items: int, job: Job, with_tails: bool = False) -> Occurrences:
    """Each thread lists some of the rows. An item's list has the threads' parts in turn."""
    n_cells = len(rows.items) + len(rows.weights) + BLOCK_CELLS if with_tails else 0
    occurrences = empty_occurrences(n_items, len(rows.items), n_cells, job.budget)
    parts = list(enumerate(shares_of(rows.offsets, n_items, job.threads)))
    cursors = job.budget.zeros((len(parts), n_items), np.int64, _PURPOSE)

    def count(part: tuple[int, tuple[int, int]]) -> None:
        own, (first, end) = part
        count_items(rows.items[rows.offsets[first] : rows.offsets[end]], cursors[own])

    def place(part: tuple[int, tuple[int, int]]) -> None:
        own, (first, end) = part
        _place(rows, first, end, cursors[own], occurrences, job.budget.stop)

    job.in_parallel(count, parts)
    job.budget.require(2 * cursors.nbytes, _PURPOSE)
    cursors[:] = cursors.T.cumsum().reshape(cursors.T.shape).T - cursors
    occurrences.starts[:-1], occurrences.starts[-1] = cursors[0], len(rows.items)
    job.in_parallel(place, parts)
    return occurrences


@kernel
def list_occurrences(
    rows: Rows, n_rows: int, n_items: int, occurrences: Occurrences, stop: Array
) -> None:
    """The same for the first rows, in room that is there already."""
    # Kept one place late, each item's cursor ends up as the start of the next.
    cursors, before = occurrences.starts[1 : n_items + 1], 0
    occurrences.starts[: n_items + 1] = 0
    count_items(rows.items[: rows.offsets[n_rows]], cursors)
    for item in range(n_items):
        cursors[item], before = before, before + cursors[item]
    _place(rows, 0, n_rows, cursors, occurrences, stop)


@kernel
def _place(
    rows: Rows, first: int, end: int, cursors: Array, occurrences: Occurrences, stop: Array
) -> None:
    _, entries, cells = occurrences
    for row in range(first, end):
        if is_raised(stop):
            return
        row_end = rows.offsets[unsigned(row + 1)]
        for place in range(rows.offsets[unsigned(row)], row_end):
            item = unsigned(rows.items[unsigned(place)])
            cursor, entry = cursors[item], row
            if len(cells):
                cells[unsigned(place + row)], entry = item, place + row + 1
            entries[unsigned(cursor)], cursors[item] = entry, cursor + 1
        if len(cells):
            cells[unsigned(row_end + row)] = -rows.weights[unsigned(row)]
