"""Closed and maximal itemsets of data with few rows and many items, such as gene expression.

A closed itemset is what some set of rows has in common. So this searches sets of rows, as
Carpenter does (Pan, Cong, Tung, Yang & Zaki 2003), adding one row at a time in rising order.
The *closure* of a set is all the rows that hold its common items. If that gains a row which the
search has passed over, the same itemset is met on another path, and this path ends.
"""

from functools import partial
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np

from minsup_engines.common.depth_first import SCRATCH_FULL, Cutoffs, Searcher, over_ranges
from minsup_engines.common.itemset_records import append_record
from minsup_engines.common.prepare import Prepared
from minsup_engines.runtime.budget import SEARCH
from minsup_engines.runtime.compiled import (
    Array,
    bit_of,
    inlined,
    is_raised,
    kernel,
    popcount,
    trailing_zeros,
    unsigned,
)
from minsup_engines.runtime.job import Job

_FEW_ROWS, _MOST_ROWS = 64, 512
# The two searches take about equally long when itemsets have this many items for each row.
_LONG = 2 / 3
# A frame is one set of rows on the search path. Its common items are `lists[first:end]`, and the
# rows before `next` have been tried.
FRAME = np.dtype([(name, np.int64) for name in ("first", "end", "next", "count")], align=True)


class Columns(NamedTuple):
    """Every set of rows is a bitset."""

    holders: Array  # by word and item: the rows that hold it
    weights: Array  # by row
    later: Array  # by row: the rows after it
    surplus: Array  # by row: what the rows after it weigh, beyond one each
    maximal: bool


class RowTools(NamedTuple):
    frames: Array
    closures: Array  # by frame
    reached: Array  # by frame: the rows that hold any of its items


def suits(prepared: Prepared, job: Job) -> bool:
    """Whether this is the shallower search: `min_count` rows deep, against an itemset's length."""
    n_items, n_rows = len(prepared.codes), len(prepared.rows.weights)
    if not 0 < n_rows <= min(_MOST_ROWS, n_items // 2):
        return False
    depth = ceil(job.min_count / prepared.rows.weights.mean())
    # A limit on the length helps only the search over items.
    if job.max_len <= depth and n_rows > _FEW_ROWS:
        return False
    holders = _holders(prepared, job)
    starts = [int(n_items * share) for share in (0.5, 0.75, 0.95)]
    return sum(_leads_past(holders, item, depth) for item in starts) >= 2


def _leads_past(holders: Array, item: int, depth: int) -> bool:
    """Whether adding the best item again and again gives an itemset of a length near `depth`."""
    rows = holders[:, [item]]
    while True:
        overlaps = np.bitwise_count(holders & rows).sum(axis=0, dtype=np.int16)
        is_held = overlaps == np.bitwise_count(rows).sum()
        if np.count_nonzero(is_held) > _LONG * depth:
            return True
        overlaps[is_held] = 0
        if overlaps.max() < depth:
            return False
        rows = rows & holders[:, [overlaps.argmax()]]


def _holders(prepared: Prepared, job: Job) -> Array:
    offsets, items, weights = prepared.rows
    holders = job.budget.zeros((ceil(len(weights) / 64), len(prepared.codes)), np.uint64, SEARCH)
    for row, (start, end) in enumerate(pairwise(offsets.tolist())):
        holders[row >> 6, items[start:end]] |= bit_of(row)
    return holders


def new_search(prepared: Prepared, job: Job, maximal: bool) -> Searcher[RowTools]:
    weights = prepared.rows.weights
    n_rows, width = len(weights), ceil(len(weights) / 64)
    with job.phase("build"):
        later = np.packbits(~np.tri(n_rows, 64 * width, dtype=bool), axis=1, bitorder="little")
        surplus = (weights - 1).sum(dtype=np.int64) - (weights - 1).cumsum(dtype=np.int64)
        columns = Columns(_holders(prepared, job), weights, later.view("<u8"), surplus, maximal)

    def make_tools() -> RowTools:
        closures, reached = np.zeros((2, n_rows + 2, width), np.uint64)
        return RowTools(np.empty(n_rows + 2, FRAME), closures, reached)

    cutoffs = Cutoffs.of(job)
    return Searcher(partial(_search_ranges, columns, cutoffs), make_tools, np.int32, np.int32)


@kernel
def _search(
    columns: Columns,
    cutoffs: Cutoffs,
    first: int,
    end: int,
    tools: RowTools,
    lists: Array,
    output: Array,
) -> int:
    """Search the sets whose first row is in `range(first, end)`."""
    n_items, n_rows = columns.holders.shape[1], len(columns.weights)
    if n_items > len(lists):
        return SCRATCH_FULL
    for item in range(n_items):
        lists[item] = item
    root = tools.frames[0]
    root["first"], root["end"], root["next"], root["count"] = 0, n_items, first, 0
    depth = used = 0
    while depth >= 0 and used >= 0 and not is_raised(cutoffs.stop):
        frame = tools.frames[depth]
        row = frame["next"] if depth == 0 else _next_row(tools, depth, n_rows)
        if row >= (n_rows if depth else end) or frame["end"] - frame["first"] < cutoffs.min_len:
            depth -= 1
            continue
        if 2 * frame["end"] - frame["first"] >= len(lists):
            return SCRATCH_FULL
        frame["next"] = row + 1
        if not _add_row(columns, cutoffs, tools, depth, row, lists):
            continue
        child = tools.frames[depth + 1]
        itemset, count = lists[child["first"] : child["end"]], child["count"]
        if count >= cutoffs.min_count and len(itemset) <= cutoffs.max_len:
            closure = tools.closures[depth + 1]
            if not columns.maximal or _is_maximal(columns, closure, count, cutoffs.min_count):
                used = append_record(output, used, itemset, count)
        # More rows have fewer items in common, so nothing under a frequent itemset is maximal.
        if len(itemset) > cutoffs.min_len and not (columns.maximal and count >= cutoffs.min_count):
            depth += 1
    return used


_search_ranges = over_ranges(_search)


@inlined
def _next_row(tools: RowTools, depth: int, n_rows: int) -> int:
    """The next row that holds some of the frame's items but not all, or else `n_rows`."""
    row = tools.frames[depth]["next"]
    while row < n_rows:
        word = unsigned(row >> 6)
        left = (tools.reached[depth, word] & ~tools.closures[depth, word]) >> unsigned(row & 63)
        if left:
            return int(row + trailing_zeros(left))
        row = (row | 63) + 1
    return n_rows


@inlined
def _add_row(
    columns: Columns, cutoffs: Cutoffs, tools: RowTools, depth: int, row: int, lists: Array
) -> bool:
    """Fill the next frame with the items that `row` holds too. False if that path ends."""
    holders, frame, closures = columns.holders, tools.frames[depth], tools.closures
    first = frame["end"]
    end = _share_out(columns, cutoffs, frame, closures[depth], row, lists)
    if end - first < cutoffs.min_len:
        return False
    count = frame["count"]
    for word in range(len(holders)):
        closure = reached = holders[word, unsigned(lists[first])]
        for place in range(first + 1, end):
            closure &= holders[word, unsigned(lists[unsigned(place)])]
            reached |= holders[word, unsigned(lists[unsigned(place)])]
        gained = closure & ~closures[depth, word]
        if gained and 64 * word + trailing_zeros(gained) < row:
            return False
        closures[depth + 1, word], tools.reached[depth + 1, word] = closure, reached
        count += _weight(columns, gained, word)
    child = tools.frames[depth + 1]
    child["first"], child["end"], child["next"], child["count"] = first, end, row + 1, count
    return True


@inlined
def _share_out(
    columns: Columns, cutoffs: Cutoffs, frame: Array, closure: Array, row: int, lists: Array
) -> int:
    """List the frame's items that `row` holds after the frame's own list. Returns their end.

    An item is dropped from either list if too few of the rows that may still be added hold it.
    """
    holders, later, own_word = columns.holders, columns.later[row], row >> 6
    words, addable = holders[own_word], later[own_word] & ~closure[own_word]
    lacking = cutoffs.min_count - frame["count"] - columns.surplus[row]
    lacking_with_row = lacking - columns.weights[row]
    stays, end = frame["first"], frame["end"]
    for place in range(stays, end):
        item = unsigned(lists[unsigned(place)])
        n_more = popcount(words[item] & addable)
        for word in range(own_word + 1, len(holders) if lacking > 0 else 0):
            n_more += popcount(holders[word, item] & ~closure[word])
        lists[unsigned(stays)] = lists[unsigned(end)] = item
        stays += n_more >= lacking
        end += (n_more >= lacking_with_row) & ((words[item] & bit_of(row)) != 0)
    frame["end"] = stays
    return int(end)


@inlined
def _weight(columns: Columns, rows: np.uint64, word: int) -> int:
    """The weight of the rows in one word of a bitset."""
    if columns.surplus[0] == 0 and columns.weights[0] == 1:
        return popcount(rows)
    total = 0
    while rows:
        total += columns.weights[64 * word + trailing_zeros(rows)]
        rows &= rows - np.uint64(1)
    return total


@inlined
def _is_maximal(columns: Columns, closure: Array, count: int, min_count: int) -> bool:
    """Whether no further item is in enough of these rows. Each lacks one of them at least."""
    for item in range(columns.holders.shape[1] - 1 if count > min_count else -1, -1, -1):
        shared = 0
        for word in range(len(closure)):
            shared += _weight(columns, columns.holders[word, item] & closure[word], word)
        if min_count <= shared < count:
            return False
    return True
