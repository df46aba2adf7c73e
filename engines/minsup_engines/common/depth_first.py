"""The driver of the depth-first engines: ranges of first items, shared among threads.

Itemsets with different first items are independent, so each range is searched by itself.
"""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from minsup_engines.common.prepare import Prepared
from minsup_engines.runtime.budget import RESULT, SEARCH, Budget, OverBudgetError
from minsup_engines.runtime.compiled import Array, is_raised, kernel_around, take_ticket
from minsup_engines.runtime.job import ANY_LENGTH, Job

# A search returns how much output it wrote, or one of these.
OUTPUT_FULL, SCRATCH_FULL, TOO_DEEP = -1, -2, -3
# Every subset of a frequent itemset is frequent: a search this deep has 2**40 nodes to visit.
_MAX_DEPTH = 40

# From 4 MiB on, NumPy asks for huge pages, and a small search would pay for clearing them.
_FIRST_BYTES = 4_000_000
_MAX_CELLS = 2**31 - 1
_RANGES_PER_THREAD = 24
_ITEMS_PER_RANGE = 200
# With fewer items in its rows, most searches end before another thread has woken.
_FEW_CELLS = 30_000
_FEW_BYTES = 100_000


class Cutoffs(NamedTuple):
    """What ends a branch of the search."""

    min_count: int
    min_len: int
    max_len: int
    stop: Array

    @classmethod
    def of(cls, job: Job) -> Cutoffs:
        return cls(job.min_count, min(job.min_len, ANY_LENGTH), job.max_len, job.budget.stop)


def deepest(prepared: Prepared, job: Job) -> int:
    """How many items deep a search may go before it is given up as `TOO_DEEP`."""
    # It starts from every item, even if no row is long enough to be left.
    return min(max(prepared.longest, 1), _MAX_DEPTH + job.min_len - 1)


class Ranges(NamedTuple):
    """Range `r` is `range(edges[r], edges[r + 1])`. Threads take their numbers from `tickets`."""

    edges: Array
    tickets: Array


class Piece(NamedTuple):
    """What one thread has found in one go. Its `n`th range has the number `numbers[n]`.

    The search of that range wrote `output[starts[n] : starts[n + 1]]`.
    """

    numbers: Array
    starts: Array
    output: Array


class Searcher[Tools](NamedTuple):
    run: Callable[..., tuple[int, int]]  # a kernel of `over_ranges`, given its first two arguments
    make_tools: Callable[[], Tools]  # a thread's arrays of known size
    scratch_type: DTypeLike
    output_type: DTypeLike


def _search(*_arguments: Any) -> int:
    """Stands for an engine's `search(data, cutoffs, first, end, tools, scratch, output)`."""
    raise NotImplementedError


def over_ranges(search: Callable[..., int]) -> Callable[..., tuple[int, int]]:
    """`_fill_piece` as a kernel that calls this search."""
    return kernel_around(_fill_piece, _search=search)


def _fill_piece(
    data: Any,
    cutoffs: Cutoffs,
    ranges: Ranges,
    tools: Any,
    scratch: Array,
    piece: Piece,
    enough: int,
) -> tuple[int, int]:
    """Search range after range until there is `enough` output. A number of -1 is yet to be taken.

    Returns how many are done, and why the next one failed, or else 0.
    """
    (numbers, starts, output), n_done = piece, 0
    while starts[n_done] <= enough:
        if numbers[n_done] < 0:
            numbers[n_done] = take_ticket(ranges.tickets)
        if numbers[n_done] >= len(ranges.edges) - 1:
            break
        first, end = ranges.edges[numbers[n_done]], ranges.edges[numbers[n_done] + 1]
        used = _search(data, cutoffs, first, end, tools, scratch, output[starts[n_done] :])
        if used < 0 or is_raised(cutoffs.stop):
            return n_done, min(used, 0)
        n_done += 1
        starts[n_done] = starts[n_done - 1] + used
    return n_done, 0


def search_ranges[Tools, Value](
    search: Searcher[Tools],
    prepared: Prepared,
    job: Job,
    keep: Callable[[Piece], Value],
    by_rows: bool = False,
) -> list[Value]:
    """`keep(piece)` for pieces that together hold each range once, in no particular order.

    A search `by_rows` gets ranges of first rows instead.
    """
    budget, n_cells = job.budget, len(prepared.rows.items)
    sizes = np.diff(prepared.rows.offsets) if by_rows else prepared.counts
    ranges = Ranges(_edges(sizes, n_cells, job), np.zeros(1, np.int64))
    n_ranges, own, kept = len(ranges.edges) - 1, threading.local(), []
    first_bytes = min(_FIRST_BYTES, 2**14 + 256 * n_cells, budget.free // (16 * job.threads))

    def first_array(dtype: DTypeLike) -> Array:
        return budget.empty(first_bytes // np.dtype(dtype).itemsize + 1, dtype, SEARCH)

    def search_some(enough_bytes: int) -> None:
        failed = -1
        while failed >= 0 or ranges.tickets[0] < n_ranges:
            if not hasattr(own, "tools"):
                own.tools = search.make_tools()
                own.scratch, own.output = map(
                    first_array, (search.scratch_type, search.output_type)
                )
            numbers, starts = np.full(n_ranges + 1, -1), np.zeros(n_ranges + 1, np.int64)
            numbers[0], piece = failed, Piece(numbers, starts, own.output)
            is_large = budget.can_round_up(own.output.nbytes)
            enough = len(own.output) // 2 if is_large else enough_bytes // own.output.itemsize
            n_done, failure = search.run(ranges, own.tools, own.scratch, piece, enough)
            if n_done:
                output, own.output = _set_aside(own.output, starts[n_done], budget)
                kept.append(keep(Piece(numbers[:n_done], starts[: n_done + 1], output)))
            budget.check()
            if not failure:
                return
            if failure == TOO_DEEP:
                raise OverBudgetError("memory", RESULT)
            if failure == OUTPUT_FULL:
                own.output = _larger(own.output, budget, RESULT)
            else:
                own.scratch = _larger(own.scratch, budget, SEARCH)
            failed = numbers[n_done]

    with job.phase("search"):
        if n_cells < _FEW_CELLS:
            search_some(_FEW_BYTES)
        job.in_parallel(search_some, [first_bytes // 4] * (n_ranges - int(ranges.tickets[0])))
    return kept


def _edges(sizes: Array, n_cells: int, job: Job) -> Array:
    """Many more ranges than threads, as their work is uneven; one range for a tiny input."""
    wanted = min(_RANGES_PER_THREAD * job.threads, n_cells // _ITEMS_PER_RANGE + 1)
    if wanted == 1 or job.trace is not None:
        return np.array([0, len(sizes)])
    work = sizes.cumsum()
    cuts = work.searchsorted(np.arange(1, wanted) * (work[-1] / wanted))
    return np.array(sorted({0, *cuts.tolist(), len(sizes)}))


def _larger(array: Array, budget: Budget, purpose: str) -> Array:
    """Up to eight times the room. Pages that are never written cost nothing."""
    size = min(8 * len(array), budget.free // (2 * array.itemsize), _MAX_CELLS)
    if size < 1.5 * len(array):
        raise budget.refusal(2 * array.nbytes, purpose)
    return budget.empty(size, array.dtype, purpose)


def _set_aside(output: Array, used: int, budget: Budget) -> tuple[Array, Array]:
    """The part that is used, and an array for further output."""
    if 2 * used >= len(output) and budget.can_round_up(output.nbytes):
        return output[:used], budget.empty(len(output), output.dtype, RESULT)
    copy = budget.empty(used, output.dtype, RESULT)
    copy.view(np.uint8)[:] = output[:used].view(np.uint8)
    return copy, output
