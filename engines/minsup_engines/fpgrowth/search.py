"""FP-growth's recursion, on a stack. The numbers are the lines of `engine.PSEUDOCODE`."""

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
from minsup_engines.common.prepare import Prepared
from minsup_engines.fpgrowth.conditional import PatternBase, build_conditional, find_base, new_base
from minsup_engines.fpgrowth.tree import FP_NODE, TREE, PrefixTree, is_single_path
from minsup_engines.runtime.compiled import Array, inlined, is_raised, kernel
from minsup_engines.runtime.job import Job

# A frame is one conditional tree on the search path: where its nodes lie in the scratch array,
# and where its items lie in the output, of which those before `next` have been mined.
FRAME = np.dtype(
    [(name, np.int64) for name in ("start", "size", "first", "next", "end")], align=True
)
LOGGED_TREE = np.dtype(
    [*((name, np.int32) for name in ("item", "count", "depth", "size")), ("is_single_path", bool)],
    align=True,
)


class TreeLog(NamedTuple):
    """The conditional trees in turn, and all their nodes end to end."""

    trees: Log
    nodes: Log

    @classmethod
    def of(cls, job: Job) -> TreeLog:
        return cls(new_log(LOGGED_TREE, job), new_log(FP_NODE, job))

    def record(self, job: Job) -> None:
        nodes, start = self.nodes.written(), 0
        for item, count, depth, size, is_path in self.trees.written().tolist():
            own = nodes[start : start + size]
            job.record(
                "conditional_tree",
                nodes=own,
                item=item,
                count=count,
                depth=depth,
                is_single_path=is_path,
            )
            start += size


class GrowthTools(NamedTuple):
    base: PatternBase
    links: Array  # a header table for each frame
    frames: Array
    log: TreeLog


def new_search(
    tree: PrefixTree, prepared: Prepared, job: Job, log: TreeLog
) -> Searcher[GrowthTools]:
    cutoffs, depth = Cutoffs.of(job), deepest(prepared, job) + 2

    def make_tools() -> GrowthTools:
        links = job.budget.empty((depth, tree.n_items + 1), np.int32, TREE)
        return GrowthTools(new_base(tree, job.budget), links, np.empty(depth, FRAME), log)

    whole = tree, prepared.counts
    return Searcher(partial(_search_ranges, whole, cutoffs), make_tools, FP_NODE, NODE)


@kernel
def _search(
    whole: tuple[PrefixTree, Array],
    cutoffs: Cutoffs,
    first: int,
    end: int,
    tools: GrowthTools,
    scratch: Array,
    output: Array,
) -> int:
    tree, counts = whole
    tools.log.trees.size[0] = tools.log.nodes.size[0] = 0
    used = plant(output, counts, first, end)
    if used < 0:
        return used
    base, frames, depth = tools.base, tools.frames, 0
    # Frame 0 is the whole tree. It takes no scratch, and its item 0 would be output 1 - first.
    _open(frames[0], 0, 0, 1 - first, used)  # 4
    frames[0]["next"] = 1
    while depth >= 0 and cutoffs.max_len > 1 and not is_raised(cutoffs.stop):  # 5
        frame = frames[depth]
        suffix, start = frame["next"], frame["start"] + frame["size"]
        source, item = tree, suffix - frame["first"]
        if depth > 0:
            n_items = frame["end"] - frame["first"]
            source = PrefixTree(scratch[frame["start"] : start], tools.links[depth], n_items)
        if suffix == frame["end"] or depth + source.n_items - item < cutoffs.min_len:
            depth -= 1
            continue
        frame["next"] += 1

        n_items, n_frequent, n_members = find_base(source, item, base, cutoffs.min_count)  # 6
        if depth + 2 >= len(frames):
            return _give_up(base, TOO_DEEP)
        if used + n_frequent > len(output):
            return _give_up(base, OUTPUT_FULL)
        if start + n_members >= len(scratch):
            return _give_up(base, SCRATCH_FULL)
        target = PrefixTree(scratch[start:], tools.links[depth + 1], n_frequent)
        size = build_conditional(source, base, n_items, cutoffs.min_count, target)  # 7
        if depth + 1 + n_frequent < cutoffs.min_len:
            continue

        is_path = size == n_frequent + 1 and is_single_path(target.nodes[:size])  # 8
        children = used
        for later in base.items[: n_items if n_frequent else 0]:
            if base.counts[later] >= cutoffs.min_count:
                rank = output[frame["first"] + later]["item"] if depth else later
                set_leaf(output, used, rank, base.counts[later], is_path)
                used += 1
        set_children(output, suffix, children, used)
        if len(tools.log.trees.entries):
            _log_tree(tools.log, target.nodes[:size], depth, output, suffix, is_path)
        if not is_path and depth + 2 < cutoffs.max_len:  # 9
            depth += 1
            _open(frames[depth], start, size, children, used)
    return used


_search_ranges = over_ranges(_search)


@inlined
def _open(frame: Array, start: int, size: int, first: int, end: int) -> None:
    frame["start"], frame["size"] = start, size
    frame["first"], frame["next"], frame["end"] = first, first, end


@inlined
def _give_up(base: PatternBase, reason: int) -> int:
    """Leave the base clear for the next attempt."""
    for node in range(len(base.marks)):
        base.marks[node]["weight"] = 0
    base.sizes[:] = 0
    return reason


@kernel
def _log_tree(
    log: TreeLog, nodes: Array, depth: int, output: Array, suffix: int, is_path: bool
) -> None:
    """Log a conditional tree, with its items as ranks."""
    place, start = claim(log.trees, 1), claim(log.nodes, len(nodes))
    if place < 0 or start < 0:
        return
    tree, added = log.trees.entries[place], output[suffix]
    tree["item"], tree["count"], tree["depth"] = added["item"], added["count"], depth
    tree["size"], tree["is_single_path"] = len(nodes), is_path
    for index in range(len(nodes)):
        log.nodes.entries[start + index] = nodes[index]
        if index > 0:
            rank = output[added["first"] + nodes[index]["item"]]["item"]
            log.nodes.entries[start + index]["item"] = rank
