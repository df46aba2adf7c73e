"""The FP-tree, built an item at a time instead of a path at a time.

The tree is the same as the paper's. But a node's child for the current item can only be its newest
child, so nothing is searched, and each item's nodes lie side by side, so node links are a range.
Higher ranks lie nearer the root.
"""

from typing import NamedTuple

import numpy as np

from minsup_engines.common.occurrences import Occurrences, occurrences_of
from minsup_engines.common.prepare import Prepared
from minsup_engines.runtime.compiled import Array, inlined, is_raised, kernel, unsigned
from minsup_engines.runtime.job import Job

# `newest` is the child that was added last.
FP_NODE = np.dtype([(name, np.int32) for name in ("item", "count", "parent", "newest")], align=True)
ROOT = 0
TREE = "the FP-tree"


class PrefixTree(NamedTuple):
    """The header table: the nodes of item `i` are `range(links[i + 1], links[i])`."""

    nodes: Array
    links: Array
    n_items: int


def build_tree(prepared: Prepared, job: Job) -> PrefixTree:
    rows, n_items, budget = prepared.rows, len(prepared.codes), job.budget
    with job.phase("build"):
        occurrences = occurrences_of(rows, n_items, job)
        nodes = budget.empty(len(rows.items) + 1, FP_NODE, TREE)
        tree = PrefixTree(nodes, budget.empty(n_items + 1, np.int32, TREE), n_items)
        tips = budget.zeros(len(rows.weights), np.int32, TREE)
        size = _insert_rows(occurrences, rows.weights, tips, tree, budget.stop)
    job.record("tree", nodes=nodes[:size], tips=tips)
    return tree._replace(nodes=nodes[:size])


@kernel
def _insert_rows(
    occurrences: Occurrences, weights: Array, tips: Array, tree: PrefixTree, stop: Array
) -> int:
    """Lengthen the path of each row, whose last node is `tips[row]`, by each of its items."""
    size = start_tree(tree.nodes, tree.links, tree.n_items)
    for item in range(tree.n_items - 1, -1, -1):
        if is_raised(stop):
            break
        for row in occurrences.entries[occurrences.starts[item] : occurrences.starts[item + 1]]:
            tips[row], size = add_child(
                tree.nodes, size, tips[row], item, weights[row], tree.links[item + 1]
            )
        tree.links[item] = size
    return size


@inlined
def start_tree(nodes: Array, links: Array, n_items: int) -> int:
    root = nodes[ROOT]
    root["item"], root["count"], root["parent"], root["newest"] = -1, 0, -1, ROOT
    links[n_items] = 1
    return 1


@inlined
def add_child(
    nodes: Array, size: int, parent: int, item: int, count: int, since: int
) -> tuple[int, int]:
    """Add `count` to the parent's child for `item`, whose nodes begin at `since`.

    Returns that child and the tree's new size.
    """
    child = int(nodes[unsigned(parent)]["newest"])
    if child >= since:
        nodes[unsigned(child)]["count"] += count
        return child, size
    nodes[unsigned(parent)]["newest"] = size
    node = nodes[unsigned(size)]
    node["item"], node["count"], node["parent"], node["newest"] = item, count, parent, ROOT
    return size, size + 1


@inlined
def is_single_path(nodes: Array) -> bool:
    node = 1
    while node < len(nodes) and nodes[node]["parent"] == node - 1:
        node += 1
    return node == len(nodes)
