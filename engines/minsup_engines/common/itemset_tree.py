"""The prefix tree in which the depth-first engines write their itemsets.

A node stands for the itemset on the path to it, whose count is the least count on that path.
Siblings lie side by side in rank order, so a walk meets itemsets in canonical order.

A node that *adopts its siblings* has those after it as its children. That describes both a
perfect extension (an item in every transaction of its prefix) and a single-path FP-tree, and it
lets n nodes stand for 2**n - 1 itemsets that nobody had to count.

Trace: `search_tree` (nodes).
"""

import numpy as np

from minsup_engines.common.depth_first import (
    OUTPUT_FULL,
    Piece,
    deepest,
)
from minsup_engines.common.prepare import Prepared
from minsup_engines.runtime.compiled import Array, inlined, is_raised, kernel, unsigned
from minsup_engines.runtime.job import Job

# Node 0 is the empty itemset. A node's children are `nodes[first:end]`.
NODE = np.dtype(
    [*((name, np.int32) for name in ("item", "count", "first", "end")), ("adopts_siblings", bool)],
    align=True,
)


@inlined
def set_leaf(nodes: Array, node: int, item: int, count: int, adopts_siblings: bool) -> None:
    leaf = nodes[unsigned(node)]
    leaf["item"], leaf["count"], leaf["first"], leaf["end"] = item, count, 0, 0
    leaf["adopts_siblings"] = adopts_siblings


@inlined
def set_children(nodes: Array, node: int, first: int, end: int) -> None:
    nodes[node]["first"] = first
    nodes[node]["end"] = end


@kernel
def plant(nodes: Array, counts: Array, first: int, end: int) -> int:
    """Start a tree with the single items `range(first, end)`. Returns the nodes used."""
    if 1 + end - first > len(nodes):
        return OUTPUT_FULL
    set_leaf(nodes, 0, -1, 2**31 - 1, False)
    set_children(nodes, 0, 1, 1 + end - first)
    for item in range(first, end):
        set_leaf(nodes, 1 + item - first, item, counts[item], False)
    return 1 + end - first


def tools_to_tally(prepared: Prepared, job: Job) -> tuple[Array, Array]:
    """An empty `shape` and a `stack` for `tally`."""
    depth = deepest(prepared, job) + 2
    return np.zeros((prepared.longest + 1, depth), np.int64), np.empty((depth + 1, 3), np.int64)


@kernel
def measure_sizes(piece: Piece, sizes: Array, shape: Array, stack: Array, stop: Array) -> int:
    """Fill a row of `sizes` for each tree. Returns how many columns have been used."""
    longest = 0
    for tree in range(len(sizes)):
        n_rows = tally(piece.output[piece.starts[tree] :], shape, stack)
        longest = max(longest, find_sizes(shape[:n_rows], sizes[tree], stop))
        shape[:n_rows] = 0
    return longest


@kernel
def tally(nodes: Array, shape: Array, stack: Array) -> int:
    """Count in `shape[p, d - 1]` the nodes at depth d that come after p adopting ones on their way.

    Returns how many rows of it that takes.
    """
    node, end = int(nodes[0]["first"]), int(nodes[0]["end"])
    depth = adopting = most_adopting = 0
    while node < end or depth > 0:
        if node == end:
            depth -= 1
            node, end, adopting = stack[depth, 0], stack[depth, 1], stack[depth, 2]
            continue
        here = nodes[unsigned(node)]
        shape[unsigned(adopting), unsigned(depth)] += 1
        most_adopting = max(most_adopting, adopting)
        adopting += here["adopts_siblings"]
        node += 1
        if here["first"] < here["end"]:
            stack[depth, 0], stack[depth, 1], stack[depth, 2] = node, end, adopting
            depth += 1
            node, end = int(here["first"]), int(here["end"])
    return most_adopting + 1


@inlined
def find_sizes(shape: Array, sizes: Array, stop: Array) -> int:
    """Make `sizes[k - 1]`, which is 0, the number of itemsets of size k. Returns the greatest k.

    A node at depth d after p adopting nodes may take any subset of them, so it adds
    x**d * (1 + x)**p to the polynomial whose coefficients are the sizes. This is Horner's rule.
    """
    longest = 0
    for adopting in range(len(shape) - 1, -1, -1):
        if is_raised(stop):
            break
        longest = min(longest + int(longest > 0), len(sizes))
        for k in range(longest - 1, 0, -1):
            sizes[k] += sizes[k - 1]
        for k in range(min(shape.shape[1], len(sizes))):
            if shape[adopting, k]:
                sizes[k] += shape[adopting, k]
                longest = max(longest, k + 1)
    return longest


@inlined
def measure_heights(nodes: Array, heights: Array) -> None:
    """For each node, the most items on a path that starts with it. Children follow parents."""
    for parent in range(len(nodes) - 1, -1, -1):
        tallest = 0
        for child in range(nodes[parent]["end"] - 1, nodes[parent]["first"] - 1, -1):
            if nodes[child]["adopts_siblings"]:
                heights[child] = tallest + 1
            tallest = max(tallest, heights[child])
        heights[parent] = tallest + 1
