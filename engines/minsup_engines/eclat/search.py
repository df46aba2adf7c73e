"""Eclat's search for all frequent itemsets. The numbers are the lines of `engine.PSEUDOCODE`."""

from functools import partial
from typing import NamedTuple

import numpy as np

from minsup_engines.common.depth_first import (
    OUTPUT_FULL,
    SCRATCH_FULL,
    TOO_DEEP,
    Cutoffs,
    Searcher,
    deepest,
    over_ranges,
)
from minsup_engines.common.itemset_tree import NODE, plant, set_children, set_leaf
from minsup_engines.common.logs import Log, claim, new_log
from minsup_engines.common.occurrences import list_occurrences
from minsup_engines.common.prepare import Prepared
from minsup_engines.eclat.bitsets import bitsets_from_masks, bitsets_from_rows, has_room, intersect
from minsup_engines.eclat.projection import Whole, project, project_dense, whole_data
from minsup_engines.eclat.workbench import (
    N_ITEMS,
    N_ROWS,
    SHIFTS,
    Projection,
    Workbench,
    is_sparse,
    new_workbench,
)
from minsup_engines.runtime.compiled import Array, inlined, is_raised, kernel, unsigned
from minsup_engines.runtime.job import Job

INTERSECTION = np.dtype([(name, np.int32) for name in ("node", "sibling", "count")], align=True)


class Descent(NamedTuple):
    """What the search through bitsets works with."""

    next_bit: Array
    stack: Array
    log: Log


EclatTools = tuple[Projection, Projection, Workbench, Descent]


def new_search(prepared: Prepared, job: Job, log: Log | None = None) -> Searcher[EclatTools]:
    with job.phase("build"):
        whole = whole_data(prepared, job)
    cutoffs, intersections = Cutoffs.of(job), log or new_log(INTERSECTION, job)

    def make_tools() -> EclatTools:
        stack = np.empty((deepest(prepared, job), 4), np.int64)
        descent = Descent(np.empty(SHIFTS, np.int64), stack, intersections)
        return (*new_workbench(whole.data, prepared.longest, 2, job.budget), descent)

    search = _dense_ranges if whole.width else _sparse_ranges
    return Searcher(partial(search, whole, cutoffs), make_tools, np.uint64, NODE)


@kernel
def _search_dense(
    whole: Whole,
    cutoffs: Cutoffs,
    first: int,
    end: int,
    tools: EclatTools,
    words: Array,
    nodes: Array,
) -> int:
    projection, _, bench, descent = tools
    used = _start(nodes, whole, first, end, descent)
    # How many more items an itemset may take, and how many it needs.
    room, need = cutoffs.max_len - 1, cutoffs.min_len - 1
    for item in range(first, end if room else first):  # 3
        if used < 0 or is_raised(cutoffs.stop):
            break
        if project_dense(whole, item, projection, bench, cutoffs) >= need:  # 4
            used = _add_children(nodes, used, 1 + item - first, projection)
            if _can_grow(projection, room, used):
                width = bitsets_from_masks(projection, words, descent.next_bit)  # 5
                used = _grow(projection, room, need, cutoffs, descent, words, width, nodes, used)
    return used


@kernel
def _search_sparse(
    whole: Whole,
    cutoffs: Cutoffs,
    first: int,
    end: int,
    tools: EclatTools,
    words: Array,
    nodes: Array,
) -> int:
    outer, inner, bench, descent = tools
    used = _start(nodes, whole, first, end, descent)
    for item in range(first, end if cutoffs.max_len > 1 else first):  # 3
        if used < 0 or is_raised(cutoffs.stop):
            break
        room, need = cutoffs.max_len - 1, cutoffs.min_len - 1
        n_items = project(whole.data, item, outer, bench, cutoffs)  # 4
        if n_items < need:
            continue
        pairs = used
        used = _add_children(nodes, used, 1 + item - first, outer)
        if room == 1 or not is_sparse(outer):
            used = _grow_rows(outer, room, need, cutoffs, descent, words, nodes, used)
            continue
        # Most intersections would be empty. Projecting again finds the few that are not.
        list_occurrences(outer.rows, outer.size[N_ROWS], n_items, outer.occurrences, cutoffs.stop)
        for second in range(n_items - 1):
            if used < 0 or is_raised(cutoffs.stop):
                break
            if nodes[pairs + second]["adopts_siblings"]:
                need -= 1
            elif project(outer, second, inner, bench, cutoffs) >= need - 1:
                used = _add_children(nodes, used, pairs + second, inner)
                used = _grow_rows(inner, room - 1, need - 1, cutoffs, descent, words, nodes, used)
    return used


# Apart, so that a first run waits for the compiler to make only the one that it needs.
_dense_ranges, _sparse_ranges = over_ranges(_search_dense), over_ranges(_search_sparse)


@inlined
def _start(nodes: Array, whole: Whole, first: int, end: int, descent: Descent) -> int:
    descent.log.size[0] = 0
    return plant(nodes, whole.data.counts, first, end)


@inlined
def _can_grow(projection: Projection, room: int, used: int) -> bool:
    return bool(used >= 0 and room > 1 and projection.size[N_ROWS] > 0)


@inlined
def _grow_rows(
    projection: Projection,
    room: int,
    need: int,
    cutoffs: Cutoffs,
    descent: Descent,
    words: Array,
    nodes: Array,
    used: int,
) -> int:
    if not _can_grow(projection, room, used):
        return used
    width = bitsets_from_rows(projection, words, descent.next_bit)  # 5
    return _grow(projection, room, need, cutoffs, descent, words, width, nodes, used)


@inlined
def _add_children(nodes: Array, used: int, parent: int, projection: Projection) -> int:
    """Extend `parent` by each item of the projection that was projected on it."""
    n_items = projection.size[N_ITEMS]
    if used + n_items > len(nodes):
        return OUTPUT_FULL
    for item in range(n_items):
        count = projection.counts[item]
        set_leaf(nodes, used + item, projection.ranks[item], count, count == nodes[parent]["count"])
    set_children(nodes, parent, used, used + n_items)
    return int(used + n_items)


@kernel
def _grow(
    projection: Projection,
    room: int,
    need: int,
    cutoffs: Cutoffs,
    descent: Descent,
    words: Array,
    width: int,
    nodes: Array,
    used: int,
) -> int:
    """Search under the last nodes written, which are the projection's items.

    Their prefix has `room` for so many more items, and will `need` so many to be long enough.
    """
    if width < 0:
        return SCRATCH_FULL
    # The siblings `nodes[node:end]` are still to be extended. Node n has bitset `n + offset`.
    node, end = used - projection.size[N_ITEMS], used
    offset, depth, stack = -node, 0, descent.stack
    kept = used  # no node from here on is known to lead to an itemset that is long enough
    while not is_raised(cutoffs.stop):
        if end - node < max(need, 2):
            if depth == 0:
                break
            kept = used if need <= 1 else kept
            depth -= 1
            node, end, offset, need = _recalled(stack[depth])
            used = _drop_unless_kept(nodes, node - 1, used, kept)
            continue
        if nodes[node]["adopts_siblings"]:  # 9
            node, need = node + 1, need - 1
            continue
        if used + end - node > len(nodes):
            return OUTPUT_FULL
        if not has_room(words, width, 2 * end - node + offset):
            return SCRATCH_FULL
        children = used
        used = _extend(nodes, node, end, used, words, width, offset, cutoffs.min_count, descent.log)
        node += 1
        if used - children > 1 and depth + 2 < room:  # 10
            if depth + 3 > len(stack):
                return TOO_DEEP
            _remember(stack[depth], node, end, offset, need)
            depth += 1
            node, end, offset, need = children, used, end + offset - children, need - 1
        else:
            kept = used if need - 1 <= used - children else kept
            used = _drop_unless_kept(nodes, node - 1, used, kept)
    return used


@inlined
def _remember(frame: Array, node: int, end: int, offset: int, need: int) -> None:
    frame[0], frame[1], frame[2], frame[3] = node, end, offset, need


@inlined
def _recalled(frame: Array) -> tuple[int, int, int, int]:
    return frame[0], frame[1], frame[2], frame[3]


@inlined
def _drop_unless_kept(nodes: Array, parent: int, used: int, kept: int) -> int:
    """Take back the nodes under `parent` if they lead only to itemsets that are too short."""
    if kept == used or kept > nodes[parent]["first"]:
        return used
    used = int(nodes[parent]["first"])
    set_children(nodes, parent, 0, 0)
    return used


@inlined
def _extend(
    nodes: Array,
    node: int,
    end: int,
    used: int,
    words: Array,
    width: int,
    offset: int,
    least: int,
    log: Log,
) -> int:
    """Join `node` with each later sibling, and keep the frequent unions as its children."""
    children, support = used, int(nodes[node]["count"])
    for sibling in range(node + 1, end):
        other = nodes[unsigned(sibling)]
        # An item in every row of the parent is in every row of the child, without counting.
        count = support
        if not other["adopts_siblings"]:
            target = end + offset + used - children
            count = intersect(words, width, node + offset, sibling + offset, target)  # 8
            if len(log.entries):
                _note(log, node, sibling, count)
        set_leaf(nodes, used, other["item"], count, count == support)
        used += int(count >= least)
    set_children(nodes, node, children, used)
    return used


@kernel
def _note(log: Log, node: int, sibling: int, count: int) -> None:
    place = claim(log, 1)
    if place >= 0:
        entry = log.entries[place]
        entry["node"], entry["sibling"], entry["count"] = node, sibling, count
