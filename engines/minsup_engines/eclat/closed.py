"""Closed and maximal itemsets, found without visiting all frequent ones.

Each projection is searched for the itemsets that are closed, or maximal, within it. It lacks the
items ranked before the ones that it was projected on. If adding such an item spoils an itemset,
then adding the last of them gives an itemset that another projection yields. So one look-up for
each itemset and item projected on removes the spoiled ones at the end.

Data with few rows and many items is left to `by_rows`.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from minsup_engines.common.condense import condense
from minsup_engines.common.depth_first import (
    SCRATCH_FULL,
    Cutoffs,
    Searcher,
    over_ranges,
    search_ranges,
)
from minsup_engines.common.itemset_records import append_record, collect_records
from minsup_engines.common.itemsets import Itemsets
from minsup_engines.common.occurrences import list_occurrences
from minsup_engines.common.prepare import Prepared, prepare
from minsup_engines.common.rows import Baskets
from minsup_engines.eclat import by_rows
from minsup_engines.eclat.bitsets import (
    bitsets_from_masks,
    bitsets_from_rows,
    has_room,
    intersect,
    is_subset,
    overlap,
)
from minsup_engines.eclat.projection import Whole, project, project_dense, shell_sort, whole_data
from minsup_engines.eclat.workbench import (
    N_ITEMS,
    N_ROWS,
    SHIFTS,
    Projection,
    Workbench,
    is_sparse,
    new_workbench,
)
from minsup_engines.runtime.budget import SEARCH
from minsup_engines.runtime.compiled import Array, inlined, is_raised, kernel, unsigned
from minsup_engines.runtime.job import ANY_LENGTH, Job, Level

# A frame is one itemset on the search path. Its extensions are `entries[first:end]`, and those
# before `next` have been searched.
FRAME = np.dtype([(name, np.int64) for name in ("first", "next", "end", "length")], align=True)
# An entry is `count << 32 | bitset number`, so that sorting entries puts the rarest first.
_LOW = 2**32 - 1


class SearchPath(NamedTuple):
    """The itemset in hand, and those on the way to it."""

    next_bit: Array
    frames: Array
    entries: Array
    ranks: Array  # the item that each bitset adds
    itemset: Array
    maximal: bool


ClosedTools = tuple[Projection, Projection, Workbench, SearchPath]


def mine(baskets: Baskets, job: Job, maximal: bool) -> Itemsets:
    """The closed itemsets, or with `maximal` the maximal ones."""
    prepared = prepare(baskets, job, "rare").without_short_rows(job)
    job.details["passes"] = 2
    is_by_rows = by_rows.suits(prepared, job)
    search: Searcher[Any] = (by_rows.new_search if is_by_rows else _new_search)(
        prepared, job, maximal
    )
    records = search_ranges(search, prepared, job, lambda piece: piece.output, by_rows=is_by_rows)
    with job.phase("collect"):
        found = collect_records(records, prepared, job)
        del records, search
        if not is_by_rows:
            found = condense(found, job, maximal, places=2)
    sizes = list(enumerate(found.per_size, 1))[job.min_len - 1 :]
    job.levels += [Level(k, None, None, n) for k, n in sizes]
    return found


def _new_search(prepared: Prepared, job: Job, maximal: bool) -> Searcher[ClosedTools]:
    budget = job.budget
    with job.phase("build"):
        whole = whole_data(prepared, job)
    # Whether an itemset of the greatest length is closed shows only in the next length.
    cutoffs = Cutoffs.of(job)._replace(max_len=min(job.max_len + 1, ANY_LENGTH))
    n_items, longest = len(prepared.codes), prepared.longest
    # Each frame has fewer extensions than the one before it, and every frame needs a row.
    depth = min(longest, cutoffs.max_len, len(prepared.rows.weights)) + 2

    def make_tools() -> ClosedTools:
        path = SearchPath(
            np.empty(SHIFTS, np.int64),
            np.empty(depth, FRAME),
            budget.empty(depth * n_items + 1, np.int64, SEARCH),
            budget.empty(depth * n_items + 1, np.int32, SEARCH),
            np.empty(2 * n_items + 2, np.int32),
            maximal,
        )
        return (*new_workbench(whole.data, longest, 1, budget), path)

    return Searcher(partial(_search_ranges, whole, cutoffs), make_tools, np.uint64, np.int32)


@kernel
def _search(
    whole: Whole,
    cutoffs: Cutoffs,
    first: int,
    end: int,
    tools: ClosedTools,
    words: Array,
    output: Array,
) -> int:
    outer, inner, bench, path = tools
    used = 0
    for item in range(first, end):
        if used < 0 or is_raised(cutoffs.stop):
            break
        if whole.width:
            n_items = project_dense(whole, item, outer, bench, cutoffs)
        else:
            n_items = project(whole.data, item, outer, bench, cutoffs)
        path.itemset[0], support = item, whole.data.counts[item]
        if 1 + n_items < cutoffs.min_len:
            continue
        if not is_sparse(outer):
            used = _search_projection(outer, 1, support, cutoffs, path, words, output, used)
            continue
        list_occurrences(outer.rows, outer.size[N_ROWS], n_items, outer.occurrences, cutoffs.stop)
        has_perfect = False
        for second in range(n_items):
            if used < 0 or has_perfect or is_raised(cutoffs.stop):
                break
            path.itemset[1], count = outer.ranks[second], outer.counts[second]
            if project(outer, second, inner, bench, cutoffs) > 0:
                used = _search_projection(inner, 2, count, cutoffs, path, words, output, used)
            elif cutoffs.min_len <= 2:
                used = append_record(output, used, path.itemset[:2], count)
            # Every closed itemset holds a perfect extension, so none starts after one.
            has_perfect = count == support
        if used >= 0 and not has_perfect and not path.maximal and cutoffs.min_len == 1:
            used = append_record(output, used, path.itemset[:1], support)
    return used


_search_ranges = over_ranges(_search)


@kernel
def _search_projection(
    projection: Projection,
    length: int,
    support: int,
    cutoffs: Cutoffs,
    path: SearchPath,
    words: Array,
    output: Array,
    used: int,
) -> int:
    """Append the closed or maximal itemsets that extend `path.itemset[:length]`."""
    entries, frames = path.entries, path.frames
    n_items, end = projection.size[N_ITEMS], 0
    for item in range(n_items):
        path.ranks[item] = projection.ranks[item]
        if projection.counts[item] == support:
            path.itemset[length] = projection.ranks[item]
            length += 1
        else:
            entries[end] = projection.counts[item] << 32 | item
            end += 1
    width = 0
    if end and projection.masks.size:
        width = bitsets_from_masks(projection, words, path.next_bit)
    elif end:
        width = bitsets_from_rows(projection, words, path.next_bit)
    if width < 0 or not has_room(words, width, n_items + 2):
        return SCRATCH_FULL
    _open(frames[0], entries, 0, end, length)
    # Bitset numbers follow entry numbers, after the projection's own bitsets.
    spare = n_items - end
    depth, bitset, is_new = 0, -1, True
    while depth >= 0 and used >= 0 and not is_raised(cutoffs.stop):
        frame = frames[depth]
        if is_new:
            used = _report(depth, bitset, support, spare, cutoffs, path, words, width, output, used)
            is_new = False
        elif _is_exhausted(frame, cutoffs):
            depth -= 1
        else:
            support, bitset = entries[frame["next"]] >> 32, entries[frame["next"]] & _LOW
            if not has_room(words, width, spare + 2 * frame["end"] - frame["next"] + 2):
                return SCRATCH_FULL
            is_new = not _was_covered(depth, bitset, support, path, words, width)
            if is_new:
                _extend(depth, spare, cutoffs.min_count, path, words, width)
                depth += 1
            frame["next"] += 1
    return used


@inlined
def _is_exhausted(frame: Array, cutoffs: Cutoffs) -> bool:
    length, n_left = frame["length"], frame["end"] - frame["next"]
    return bool(n_left == 0 or length >= cutoffs.max_len or length + n_left < cutoffs.min_len)


@inlined
def _open(frame: Array, entries: Array, first: int, end: int, length: int) -> None:
    shell_sort(entries[first:end])
    frame["first"], frame["next"], frame["end"], frame["length"] = first, first, end, length


@inlined
def _extend(depth: int, spare: int, least: int, path: SearchPath, words: Array, width: int) -> None:
    """Open the next frame: take the next extension, and join it with the later ones."""
    frame, entries = path.frames[depth], path.entries
    support, bitset = entries[frame["next"]] >> 32, entries[frame["next"]] & _LOW
    path.itemset[frame["length"]] = path.ranks[bitset]
    length, end = frame["length"] + 1, frame["end"]
    for entry in entries[frame["next"] + 1 : frame["end"]]:
        count = intersect(words, width, bitset, entry & _LOW, spare + end)
        if count == support:
            path.itemset[length] = path.ranks[entry & _LOW]
            length += 1
        elif count >= least:
            path.ranks[spare + end] = path.ranks[entry & _LOW]
            entries[end] = count << 32 | (spare + end)
            end += 1
    _open(path.frames[depth + 1], entries, frame["end"], end, length)


@inlined
def _was_covered(
    depth: int, bitset: int, support: int, path: SearchPath, words: Array, width: int
) -> bool:
    """Whether an extension searched earlier is in all these rows. Then nothing here is closed."""
    for level in range(depth, -1, -1):
        frame = path.frames[level]
        # On the path above, the entry before `next` is the one being searched.
        for index in range(frame["next"] - 1 - int(level < depth), frame["first"] - 1, -1):
            entry = path.entries[unsigned(index)]
            if entry >> 32 < support:
                break
            if is_subset(words, width, bitset, entry & _LOW):
                return True
    return False


@inlined
def _report(
    depth: int,
    bitset: int,
    support: int,
    spare: int,
    cutoffs: Cutoffs,
    path: SearchPath,
    words: Array,
    width: int,
    output: Array,
    used: int,
) -> int:
    """Write a new frame's itemset if it is wanted."""
    frame = path.frames[depth]
    length = frame["length"]
    if path.maximal:
        # Look ahead: if all extensions together are frequent, only their union can be maximal.
        target = spare + frame["end"]
        for index in range(frame["first"], frame["end"]):
            entry = path.entries[index]
            if index == frame["first"]:
                support, bitset = entry >> 32, entry & _LOW
            else:
                # Two spare bitsets take turns, as a loop that works in place is not vectorised.
                support = intersect(words, width, bitset, entry & _LOW, target + (index & 1))
                bitset = target + (index & 1)
            if support < cutoffs.min_count:
                return used
            path.itemset[length] = path.ranks[entry & _LOW]
            length += 1
        frame["next"] = frame["end"]
        for level in range(depth - 1, -1, -1):
            above = path.frames[level]
            for index in range(above["next"] - 2, above["first"] - 1, -1):
                earlier = path.entries[index] & _LOW
                if overlap(words, width, bitset, earlier) >= cutoffs.min_count:
                    return used
    if not cutoffs.min_len <= length <= cutoffs.max_len:
        return used
    return append_record(output, used, path.itemset[:length], support)
