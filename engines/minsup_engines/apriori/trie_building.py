"""Putting candidates into a trie, whose items are numbered and ordered as in the rows."""

from collections.abc import Sequence
from math import comb
from typing import NamedTuple

import numpy as np

from minsup_engines.apriori.candidates import Candidates
from minsup_engines.common.hash_table import EMPTY, slot_of_key, slots_for
from minsup_engines.runtime.budget import Budget
from minsup_engines.runtime.compiled import Array, inlined, int64, is_raised, kernel, unsigned

TRIE = "the candidate trie"
ROOT = 0
OWN_BIT, ALL_BITS = 1 << 62, -1
_LAST_BIT = 61


class Nodes(NamedTuple):
    """By node. The root has the item after the last."""

    items: Array
    parents: Array


class Trie(NamedTuple):
    """The nodes are numbered: the root, the other inner nodes, then a leaf for each candidate.

    All but the root are listed as *entries*, in *groups* with the same item and parent's item.
    """

    groups_of: Array  # item `i` has the groups from `groups_of[i]` up to `groups_of[i + 1]`
    entries_of: Array  # likewise the entries of each group
    parent_items: Array  # by group
    nodes: Array  # by entry
    parents: Array  # by entry
    inner: Nodes
    # For trimming, by inner node: `bit_of` each item on its path and `OWN_BIT` for its leaves'
    # items, or 0 if it has no leaves.
    item_bits: Array
    shortest: int  # the size of the smallest candidate


class Keys(NamedTuple):
    """A hash table of pairs of numbers, each as `first << 32 | second`."""

    keys: Array
    slots: Array

    @classmethod
    def with_room(cls, n_keys: int, budget: Budget) -> Keys:
        slots = budget.empty(slots_for(n_keys), np.int32, TRIE)
        slots[:] = EMPTY
        return cls(budget.empty(n_keys, np.int64, TRIE), slots)


def build_trie(levels: Sequence[Candidates], ranks: Array, budget: Budget) -> Trie:
    """`ranks` is that of the `SortedDatabase`."""
    nodes, n_inner = _make_nodes(levels, np.argsort(ranks).astype(np.int32), budget)
    n_entries, n_items = len(nodes.items) - 1, len(ranks)
    groups = Keys.with_room(min(n_entries, comb(n_items + 1, 2), n_inner * n_items), budget)
    sizes = budget.zeros(len(groups.keys), np.int32, TRIE)
    n_groups = _find_groups(nodes, groups, sizes)
    budget.require(40 * n_groups, TRIE)
    order = np.argsort(groups.keys[:n_groups])
    keys = groups.keys[order]
    trie = Trie(
        keys.searchsorted(np.arange(n_items + 1) << 32),
        np.append(0, sizes[order]).cumsum().astype(np.int32),
        (keys & 0xFFFFFFFF).astype(np.int32),
        budget.empty(n_entries, np.int32, TRIE),
        budget.empty(n_entries, np.int32, TRIE),
        Nodes(*budget.empty((2, n_inner), np.int32, TRIE)),
        budget.empty(n_inner, np.int64, TRIE),
        min(level.k for level in levels),
    )
    next_entries = np.empty(n_groups, np.int32)
    next_entries[order] = trie.entries_of[:-1]
    _fill(nodes, groups, next_entries, trie)
    return trie


@inlined
def bit_of(item: int) -> int:
    """The rarer items share one bit, so a test of the bits may say yes too often, but never no."""
    return 1 << min(int64(item), _LAST_BIT)


def _make_nodes(
    levels: Sequence[Candidates], item_of_rank: Array, budget: Budget
) -> tuple[Nodes, int]:
    """All the nodes, and how many of them are inner ones."""
    n_leaves = sum(len(level.last) for level in levels)
    # How many inner nodes there are shows only while they are made. This is nearly always room.
    room = 2 * sum(min(len(level.prefixes), level.k * len(level.last)) for level in levels) + 64
    while True:
        both = budget.empty((2, room + n_leaves), np.int32, TRIE)
        nodes, edges, stop = Nodes(*both), Keys.with_room(room, budget), budget.stop
        nodes.items[ROOT], nodes.parents[ROOT] = len(item_of_rank), ROOT
        n_inner, leaf = 1, room
        for level in levels:
            scratch = np.empty((3, level.k), np.int32)
            n_inner = _insert(level, item_of_rank, nodes, leaf, edges, n_inner, scratch, stop)
            leaf += len(level.last)
        budget.check()
        if n_inner < room:
            # Move the inner nodes up to the leaves.
            both[:, room - n_inner : room] = both[:, :n_inner].copy()
            return Nodes(*both[:, room - n_inner :]), n_inner
        room *= 4


@kernel
def _insert(
    level: Candidates,
    item_of_rank: Array,
    nodes: Nodes,
    first_leaf: int,
    edges: Keys,
    n_inner: int,
    scratch: Array,
    stop: Array,
) -> int:
    """Returns the number of inner nodes, or the room for them if that ran out."""
    prefix, items, path = scratch[0], scratch[1], scratch[2]
    size = len(prefix) - 1
    for row in range(len(level.prefixes)):
        if level.starts[row] == level.starts[row + 1] or is_raised(stop):
            continue
        for place in range(size):
            _insert_in_order(prefix, place, item_of_rank[unsigned(level.prefixes[row, place])])
        # The nodes of the prefix's first items serve all its candidates: `path[:known]`.
        path[0], known = ROOT, 1
        for candidate in range(level.starts[row], level.starts[row + 1]):
            for place in range(size):
                items[place] = prefix[place]
            added = _insert_in_order(items, size, item_of_rank[unsigned(level.last[candidate])])
            first = min(known - 1, added)
            node = int64(path[first])
            for place in range(first, size):
                if n_inner == len(edges.keys):
                    return n_inner
                parent, node = node, _number_of(edges, node, items[place], n_inner)
                if node == n_inner:
                    nodes.items[node], nodes.parents[node] = items[place], parent
                    n_inner += 1
                if place < added:
                    path[place + 1], known = node, place + 2
            leaf = unsigned(first_leaf + candidate)
            nodes.items[leaf], nodes.parents[leaf] = items[size], node
    return n_inner


@inlined
def _number_of(table: Keys, first: int, second: int, next_number: int) -> int:
    """A pair's number in the table. A new pair gets the next."""
    key = int64(first) << 32 | int64(second)
    slot = slot_of_key(table.slots, table.keys, key)
    if table.slots[slot] == EMPTY:
        table.slots[slot], table.keys[next_number] = next_number, key
    return int64(table.slots[slot])


@inlined
def _insert_in_order(items: Array, length: int, item: int) -> int:
    """Add to the rising `items[:length]`. Returns the item's place."""
    place = length
    while place > 0 and items[unsigned(place - 1)] > item:
        items[unsigned(place)] = items[unsigned(place - 1)]
        place -= 1
    items[unsigned(place)] = item
    return place


@inlined
def _group_of(nodes: Nodes, node: int, groups: Keys, next_group: int) -> int:
    parent_item = nodes.items[unsigned(nodes.parents[unsigned(node)])]
    return _number_of(groups, nodes.items[unsigned(node)], parent_item, next_group)


@kernel
def _find_groups(nodes: Nodes, groups: Keys, sizes: Array) -> int:
    n_groups = 0
    for node in range(1, len(nodes.items)):
        group = _group_of(nodes, node, groups, n_groups)
        sizes[unsigned(group)] += 1
        n_groups = max(n_groups, group + 1)
    return n_groups


@kernel
def _fill(nodes: Nodes, groups: Keys, next_entries: Array, trie: Trie) -> None:
    for node in range(1, len(nodes.items)):
        group = unsigned(_group_of(nodes, node, groups, len(next_entries)))
        entry = unsigned(next_entries[group])
        trie.nodes[entry], trie.parents[entry] = node, nodes.parents[node]
        next_entries[group] += 1
    for inner in range(len(trie.item_bits)):
        trie.inner.items[inner], trie.inner.parents[inner] = (
            nodes.items[inner],
            nodes.parents[inner],
        )
        bits, depth, node = OWN_BIT, 0, inner
        while node != ROOT:
            bits, depth, node = bits | bit_of(nodes.items[node]), depth + 1, nodes.parents[node]
        trie.item_bits[inner] = bits * int(depth == trie.shortest - 1)
