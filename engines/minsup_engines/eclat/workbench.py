"""The arrays that a search works in."""

from typing import NamedTuple

import numpy as np

from minsup_engines.common.occurrences import NO_OCCURRENCES, Occurrences, empty_occurrences
from minsup_engines.common.rows import DROPPED, Rows
from minsup_engines.runtime.budget import Budget
from minsup_engines.runtime.compiled import BLOCK_CELLS, Array, inlined

# Rows that hold less than this share of the items are better counted as lists than as bits.
_SPARSE = 0.08
_FEW_ITEMS = 12
N_ROWS, N_ITEMS = 0, 1
_PURPOSE = "the projected transactions"
SHIFTS = 32  # the binary digits of a weight


class Projection(NamedTuple):
    """The rows that hold a prefix, cut down to the later items that are frequent with it.

    Those items are numbered from 0. The arrays may be longer than the part in use.

    Sparse data lists its items in `rows`. Dense data has `masks`, which all its projections share:
    row `r` holds the rank `64 * w + b` if bit `b` of `masks[w, origins[r]]` is set.
    """

    rows: Rows
    masks: Array
    origins: Array
    occurrences: Occurrences
    ranks: Array  # each item's rank in the prepared data
    counts: Array  # each item's count in this projection
    size: Array  # at N_ROWS and N_ITEMS: how many are in use


class Workbench(NamedTuple):
    """What a thread needs while it makes a projection."""

    tally: Array  # by item; all zero between projections. This and the next end in a spare block
    renamed: Array  # by item; all DROPPED between projections
    chosen: Array  # the items that the projection in hand keeps
    tails: Array  # copies of the tails of the item that is projected on
    shortest_row: int  # shorter rows tell the search nothing


@inlined
def is_sparse(projection: Projection) -> bool:
    n_rows, n_items = projection.size[N_ROWS], projection.size[N_ITEMS]
    if projection.masks.size or n_items <= _FEW_ITEMS:
        return False
    return bool(projection.rows.offsets[n_rows] < _SPARSE * n_rows * n_items)


def new_workbench(
    whole: Projection, longest: int, shortest_row: int, budget: Budget
) -> tuple[Projection, Projection, Workbench]:
    """Room for an *outer* projection on a first item, and an *inner* one of that on a second."""
    n_items, is_dense = len(whole.ranks), whole.masks.size > 0
    if is_dense:  # a projection has a row for each of an item's bits
        n_rows, n_cells = min(int(whole.counts.max()), SHIFTS * (len(whole.rows.weights) + 64)), 0
    else:
        heights = np.diff(whole.occurrences.starts)
        n_rows = int(heights.max(initial=0))
        later_items = np.minimum(np.arange(n_items)[::-1], longest)
        n_cells = min(int((heights * later_items).max(initial=0)), len(whole.rows.items))
        n_cells += BLOCK_CELLS

    def empty(size: int, dtype: type) -> Array:
        return budget.empty(size, dtype, _PURPOSE)

    def projection(n_listed: int) -> Projection:
        offsets = empty(0 if is_dense else n_rows + 2, np.int64)
        rows = Rows(offsets, empty(n_cells, np.int32), empty(n_rows + 1, np.int32))
        occurrences = NO_OCCURRENCES
        if n_listed:
            occurrences = empty_occurrences(n_items, n_listed, n_listed + n_rows, budget)
        ranks, counts = empty(n_items, np.int32), empty(n_items, np.int64)
        origins = empty(n_rows if is_dense else 0, np.int32)
        return Projection(
            rows, whole.masks, origins, occurrences, ranks, counts, np.zeros(2, np.int64)
        )

    tally, renamed = budget.empty((2, n_items + BLOCK_CELLS), np.int32, _PURPOSE)
    tally[:], renamed[:] = 0, DROPPED
    chosen = empty(n_items + 1, np.int64)
    tails = empty(0 if is_dense else n_cells + n_rows + BLOCK_CELLS, np.int32)
    outer = projection(n_cells)
    inner = outer if is_dense else projection(0)  # only sparse data is projected twice
    return outer, inner, Workbench(tally, renamed, chosen, tails, shortest_row)
