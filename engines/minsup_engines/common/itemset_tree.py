"""The prefix tree in which the depth-first engines write their itemsets.

A node stands for the itemset on the path to it, whose count is the least count on that path.
Siblings lie side by side in rank order, so a walk meets itemsets in canonical order.

A node that *adopts its siblings* has those after it as its children. That describes both a
perfect extension (an item in every transaction of its prefix) and a single-path FP-tree, and it
lets n nodes stand for 2**n - 1 itemsets that nobody had to count.

Trace: `search_tree` (nodes).
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from minsup_engines.common.depth_first import (
    OUTPUT_FULL,
    Cutoffs,
    Piece,
    Searcher,
    deepest,
    search_ranges,
)
from minsup_engines.common.itemsets import RESULT, Itemsets
from minsup_engines.common.prepare import Prepared
from minsup_engines.runtime.budget import OverBudgetError
from minsup_engines.runtime.compiled import Array, inlined, is_raised, kernel, unsigned
from minsup_engines.runtime.job import Job, Level

# Node 0 is the empty itemset. A node's children are `nodes[first:end]`.
NODE = np.dtype(
    [*((name, np.int32) for name in ("item", "count", "first", "end")), ("adopts_siblings", bool)],
    align=True,
)


_ITEMSETS_PER_TASK = 40_000


class Target(NamedTuple):
    """The result's arrays, and where in each the itemsets of each range and size begin."""

    items: Array
    counts: Array
    cells: Array
    rows: Array


class Walk(NamedTuple):
    """The way from the root to the node in hand."""

    path: Array  # its items
    stack: Array
    heights: Array  # by node; empty if no itemset is too short
    cells: Array  # by size: where the next itemset goes
    rows: Array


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


def find_itemsets[Tools](search: Searcher[Tools], prepared: Prepared, job: Job) -> Itemsets:
    """Run a search that writes a tree for each range, and list what the trees stand for."""
    max_len = min(prepared.longest, job.max_len)

    def measure(piece: Piece) -> tuple[Piece, Array]:
        # Floats cannot wrap around, and are exact for any number that fits in memory.
        sizes = np.zeros((len(piece.numbers), max_len))
        longest = _measure(piece, sizes, *tools_to_tally(prepared, job), job.budget.stop)
        return piece, sizes[:, :longest].copy()

    measured = search_ranges(search, prepared, job, measure)
    job.record("search_tree", nodes=measured[0][0].output)
    with job.phase("collect"):
        n_trees = sum(len(own) for _, own in measured)
        sizes = np.zeros((n_trees, max(own.shape[1] for _, own in measured)))
        for piece, own in measured:
            sizes[piece.numbers, job.min_len - 1 : own.shape[1]] = own[:, job.min_len - 1 :]
        if not sizes.sum() <= job.budget.free:
            raise OverBudgetError("memory", RESULT)
        pieces = [piece for piece, _ in measured]
        itemsets = _list_all(pieces, sizes.astype(np.int64), prepared.codes, job)
    job.levels += [Level(k, None, None, n) for k, n in enumerate(itemsets.per_size, 1) if n]
    return itemsets


def _list_all(pieces: list[Piece], sizes: Array, codes: Array, job: Job) -> Itemsets:
    """`sizes[r, k - 1]` itemsets of size k are in the tree of range r."""
    per_size = sizes.sum(axis=0).tolist()
    while per_size and not per_size[-1]:
        per_size.pop()
    itemsets, depth = Itemsets.allocate(per_size, codes, job.budget), len(per_size)
    # Each tree writes its itemsets of each size after those of the trees before it.
    cells = _starts(sizes * np.arange(1, sizes.shape[1] + 1))
    target = Target(itemsets.items, itemsets.counts, cells, _starts(sizes))

    def write(piece: Piece) -> None:
        walk = Walk(
            np.empty(depth, itemsets.items.dtype),
            np.empty((depth + 1, 3), np.int64),
            job.budget.empty(len(piece.output) if job.min_len > 1 else 0, np.int32, RESULT),
            *np.empty((2, depth), np.int64),
        )
        _list_trees(piece, Cutoffs.of(job), target, walk)

    job.in_parallel(write, _even_parts(pieces, sizes, job) if depth else [], len(itemsets.items))
    return itemsets


def _even_parts(pieces: list[Piece], sizes: Array, job: Job) -> list[Piece]:
    """A few for each thread, the largest first."""
    n_itemsets, parts = sizes.sum(axis=1), []
    if (total := n_itemsets.sum()) < _ITEMSETS_PER_TASK:
        return pieces
    wanted = max(total // (4 * job.threads), _ITEMSETS_PER_TASK)
    for numbers, starts, output in pieces:
        part_of = n_itemsets[numbers].cumsum() // wanted
        cuts = 1 + np.flatnonzero(part_of[1:] != part_of[:-1])
        edges = pairwise([0, *cuts.tolist(), len(numbers)])
        parts += [Piece(numbers[a:b], starts[a : b + 1], output) for a, b in edges]
    return sorted(parts, key=lambda part: -n_itemsets[part.numbers].sum())


def _starts(amounts: Array) -> Array:
    """Where each amount begins if they are laid out column by column."""
    flat = amounts.T.ravel()
    return np.ascontiguousarray((flat.cumsum() - flat).reshape(amounts.T.shape).T)


def tools_to_tally(prepared: Prepared, job: Job) -> tuple[Array, Array]:
    """An empty `shape` and a `stack` for `tally`."""
    depth = deepest(prepared, job) + 2
    return np.zeros((prepared.longest + 1, depth), np.int64), np.empty((depth + 1, 3), np.int64)


@kernel
def _measure(piece: Piece, sizes: Array, shape: Array, stack: Array, stop: Array) -> int:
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


@kernel
def _list_trees(piece: Piece, cutoffs: Cutoffs, target: Target, walk: Walk) -> None:
    for tree, number in enumerate(piece.numbers):
        nodes = piece.output[piece.starts[tree] : piece.starts[tree + 1]]
        if len(walk.heights):
            _measure_heights(nodes, walk.heights)
        for depth in range(len(walk.rows)):
            walk.cells[depth] = target.cells[number, depth]
            walk.rows[depth] = target.rows[number, depth]
        _list(nodes, cutoffs, target, walk)


@inlined
def _measure_heights(nodes: Array, heights: Array) -> None:
    """For each node, the most items on a path that starts with it. Children follow parents."""
    for parent in range(len(nodes) - 1, -1, -1):
        tallest = 0
        for child in range(nodes[parent]["end"] - 1, nodes[parent]["first"] - 1, -1):
            if nodes[child]["adopts_siblings"]:
                heights[child] = tallest + 1
            tallest = max(tallest, heights[child])
        heights[parent] = tallest + 1


@inlined
def _list(nodes: Array, cutoffs: Cutoffs, target: Target, walk: Walk) -> None:
    """Walk the tree as deep as there are sizes, and write out every itemset that is long enough."""
    path, stack, heights, cells, rows = walk
    node, end, ceiling = int(nodes[0]["first"]), int(nodes[0]["end"]), int(nodes[0]["count"])
    depth = 0
    while node < end or (depth > 0 and not is_raised(cutoffs.stop)):
        if node == end:
            depth -= 1
            node, end, ceiling = stack[depth, 0], stack[depth, 1], stack[depth, 2]
            continue
        here = nodes[unsigned(node)]
        node += 1
        count = min(ceiling, int(here["count"]))
        path[depth] = here["item"]
        if depth + 1 >= cutoffs.min_len:
            cell, row = cells[depth], rows[depth]
            for index in range(depth + 1):
                target.items[unsigned(cell + index)] = path[index]
            target.counts[unsigned(row)] = count
            cells[depth], rows[depth] = cell + depth + 1, row + 1
        elif depth + heights[node - 1] < cutoffs.min_len:
            continue

        first, last = int(here["first"]), int(here["end"])
        if here["adopts_siblings"]:
            first, last = node, end
        if first < last and depth + 1 < len(rows):
            stack[depth, 0], stack[depth, 1], stack[depth, 2] = node, end, ceiling
            depth += 1
            node, end, ceiling = first, last, count
