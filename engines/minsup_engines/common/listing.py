"""From the trees of a depth-first search to the itemsets that they stand for."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from minsup_engines.common.depth_first import Cutoffs, Piece, Searcher, search_ranges
from minsup_engines.common.itemset_tree import measure_heights, measure_sizes, tools_to_tally
from minsup_engines.common.itemsets import RESULT, Itemsets
from minsup_engines.common.prepare import Prepared
from minsup_engines.runtime.budget import OverBudgetError
from minsup_engines.runtime.compiled import (
    BLOCK_CELLS,
    Array,
    copy_block,
    copy_block_with,
    copy_in_blocks,
    inlined,
    int64,
    is_raised,
    kernel,
    unsigned,
)
from minsup_engines.runtime.job import Job, Level

_ITEMSETS_PER_TASK = 40_000


class Target(NamedTuple):
    """The result's arrays. The ranges before `r` have `before[r, k - 1]` itemsets of size k."""

    items: Array
    counts: Array
    before: Array


class Walk(NamedTuple):
    """The way from the root to the node in hand. An itemset of size k lies at depth k - 1."""

    path: Array  # its items
    stack: Array
    heights: Array  # by node; empty if no itemset is too short
    rows: Array  # by depth: the number in the result of the next itemset
    origins: Array  # by depth: the items of that row begin at `origin + size * row`
    ends: Array  # by depth: where the items of the next range begin
    marks: Array  # for each depth, all of `rows` as they were just after a perfect extension


def find_itemsets[Tools](search: Searcher[Tools], prepared: Prepared, job: Job) -> Itemsets:
    """Run a search that writes a tree for each range, and list what the trees stand for."""
    max_len = min(prepared.longest, job.max_len)

    def measure(piece: Piece) -> tuple[Piece, Array]:
        # Floats cannot wrap around, and are exact for any number that fits in memory.
        sizes = np.zeros((len(piece.numbers), max_len))
        longest = measure_sizes(piece, sizes, *tools_to_tally(prepared, job), job.budget.stop)
        return piece, sizes[:, :longest].copy()

    measured = search_ranges(search, prepared, job, measure)
    job.record("search_tree", nodes=measured[0][0].output)
    with job.phase("collect"):
        n_trees = sum(len(own) for _, own in measured)
        sizes = np.zeros((1 + n_trees, max(own.shape[1] for _, own in measured)))
        for piece, own in measured:
            sizes[1 + piece.numbers, job.min_len - 1 : own.shape[1]] = own[:, job.min_len - 1 :]
        before = sizes.cumsum(axis=0)
        if not sum(before[-1].tolist()) <= job.budget.free:
            raise OverBudgetError("memory", RESULT)
        pieces = [piece for piece, _ in measured]
        itemsets = _list_all(pieces, before.astype(np.int64), prepared.codes, job)
    job.levels += [Level(k, None, None, n) for k, n in enumerate(itemsets.per_size, 1) if n]
    return itemsets


def _list_all(pieces: list[Piece], before: Array, codes: Array, job: Job) -> Itemsets:
    per_size = before[-1].tolist()
    while per_size and not per_size[-1]:
        per_size.pop()
    itemsets, longest = Itemsets.allocate(per_size, codes, job.budget), len(per_size)
    target = Target(itemsets.items, itemsets.counts, before)

    def write(piece: Piece) -> None:
        padded = longest + BLOCK_CELLS
        rows, origins, ends = np.empty((3, padded), np.int64)
        walk = Walk(
            np.empty(padded, itemsets.items.dtype),
            np.empty((longest + 1, 4), np.int64),
            job.budget.empty(len(piece.output) if job.min_len > 1 else 0, np.int32, RESULT),
            rows,
            origins,
            ends,
            np.empty(longest * padded if job.min_len == 1 else 0, np.int64),
        )
        _list_trees(piece, Cutoffs.of(job), target, walk)

    is_large = len(itemsets.counts) >= _ITEMSETS_PER_TASK
    parts = _even_parts(pieces, before, job) if is_large else pieces
    job.in_parallel(write, parts if longest else [], len(itemsets.items))
    return itemsets


def _even_parts(pieces: list[Piece], before: Array, job: Job) -> list[Piece]:
    """A few for each thread, the largest first."""
    n_itemsets, parts = np.diff(before.sum(axis=1)), []
    wanted = max(n_itemsets.sum() // (4 * job.threads), _ITEMSETS_PER_TASK)
    for numbers, starts, output in pieces:
        part_of = n_itemsets[numbers].cumsum() // wanted
        cuts = 1 + np.flatnonzero(part_of[1:] != part_of[:-1])
        edges = pairwise([0, *cuts.tolist(), len(numbers)])
        parts += [Piece(numbers[a:b], starts[a : b + 1], output) for a, b in edges]
    return sorted(parts, key=lambda part: -n_itemsets[part.numbers].sum())


@kernel
def _list_trees(piece: Piece, cutoffs: Cutoffs, target: Target, walk: Walk) -> None:
    for tree, number in enumerate(piece.numbers):
        nodes = piece.output[piece.starts[tree] : piece.starts[tree + 1]]
        if len(walk.heights):
            measure_heights(nodes, walk.heights)
        cell = row = 0
        for depth in range(len(walk.stack) - 1):
            size, total = depth + 1, target.before[-1, depth]
            walk.rows[depth] = row + target.before[number, depth]
            walk.origins[depth] = cell - size * row
            walk.ends[depth] = cell + size * target.before[number + 1, depth]
            cell, row = cell + size * total, row + total
        _list(nodes, cutoffs, target, walk)


@inlined
def _list(nodes: Array, cutoffs: Cutoffs, target: Target, walk: Walk) -> None:
    """Walk the tree as deep as there are sizes, and write out every itemset that is long enough."""
    node, end, ceiling = int64(nodes[0]["first"]), int64(nodes[0]["end"]), int64(nodes[0]["count"])
    depth, longest = 0, len(walk.stack) - 1
    has_all_sizes = cutoffs.min_len == 1 and longest < cutoffs.max_len
    while node < end or (depth > 0 and not is_raised(cutoffs.stop)):
        if node == end:
            depth -= 1
            frame = walk.stack[unsigned(depth)]
            node, end, ceiling, was_perfect = frame[0], frame[1], frame[2], frame[3]
            if was_perfect:
                _repeat_without(depth, target, walk)
                node = end
            continue
        here = nodes[unsigned(node)]
        node += 1
        count = min(ceiling, int64(here["count"]))
        if depth + 1 >= cutoffs.min_len:
            _write(depth, here["item"], count, target, walk)
        elif depth + walk.heights[node - 1] < cutoffs.min_len:
            continue

        first, last = int64(here["first"]), int64(here["end"])
        if here["adopts_siblings"]:
            first, last = node, end
        if first < last and depth + 1 < longest:
            is_perfect = has_all_sizes and here["adopts_siblings"] and count == ceiling
            if is_perfect:
                copy_in_blocks(walk.rows, 0, longest, walk.marks, depth * len(walk.rows))
            if depth < BLOCK_CELLS:
                copy_block_with(walk.path, depth, here["item"], walk.path, 0)
            else:
                walk.path[depth] = here["item"]
            frame = walk.stack[unsigned(depth)]
            frame[0], frame[1], frame[2], frame[3] = node, end, ceiling, is_perfect
            depth += 1
            node, end, ceiling = first, last, count


@inlined
def _write(depth: int, item: int, count: int, target: Target, walk: Walk) -> None:
    """Add the path and one more item. A block may run on, but not into another thread's part."""
    row = walk.rows[unsigned(depth)]
    cell = walk.origins[unsigned(depth)] + (depth + 1) * row
    if depth < BLOCK_CELLS and cell + BLOCK_CELLS <= walk.ends[unsigned(depth)]:
        copy_block_with(walk.path, depth, item, target.items, cell)
    else:
        for index in range(depth):
            target.items[cell + index] = walk.path[index]
        target.items[cell + depth] = item
    target.counts[unsigned(row)], walk.rows[unsigned(depth)] = count, row + 1


@inlined
def _repeat_without(column: int, target: Target, walk: Walk) -> None:
    """List the siblings after a perfect extension: they give what lay under it, less its item."""
    items, counts, _ = target
    for depth in range(column + 1, len(walk.stack) - 1):
        first, row = walk.marks[column * len(walk.rows) + depth], walk.rows[depth - 1]
        n_rows = walk.rows[depth] - first
        if n_rows == 0:
            break
        walk.rows[depth - 1] = row + n_rows
        source = walk.origins[depth] + (depth + 1) * first
        cell = walk.origins[depth - 1] + depth * row
        end = cell + depth * n_rows
        # Two blocks must neither reach the next range's items nor be read from past the result.
        limit = min(walk.ends[depth - 1], len(items) - source + cell - n_rows) - 2 * BLOCK_CELLS
        limit = limit if max(column, depth - column) <= BLOCK_CELLS else 0
        while cell < end:
            if cell < limit:
                copy_block(items, source, items, cell)
                copy_block(items, source + column + 1, items, cell + column)
            else:
                for index in range(depth):
                    items[cell + index] = items[source + index + int(index >= column)]
            counts[unsigned(row)] = counts[unsigned(first)]
            source, cell, first, row = source + depth + 1, cell + depth, first + 1, row + 1
