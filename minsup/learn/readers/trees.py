"""FP-growth's tree and its conditional trees."""

from collections import Counter
from typing import Any, NamedTuple

from minsup.learn.readers.recording import Itemset, Recording
from minsup.mining.tracing import Trace
from minsup_engines.runtime.compiled import Array


class LabelledTree(NamedTuple):
    """A node goes by its path from the root, which itself is left out."""

    header: dict[Any, int]  # each item's count, the item nearest the root first
    nodes: dict[Itemset, int]  # each node's count, depth first from left to right

    def links(self, item: Any) -> list[Itemset]:
        return [path for path in self.nodes if path[-1] == item]


class Conditional(NamedTuple):
    suffix: Itemset  # in header order, so the item added last comes first
    support: int
    source: LabelledTree
    base: dict[Itemset, int]
    tree: LabelledTree
    is_single_path: bool

    @property
    def item_counts(self) -> dict[Any, int]:
        """Of every item in the base, frequent or not."""
        counts = {
            item: sum(count for path, count in self.base.items() if item in path)
            for item in self.source.header
        }
        return {item: count for item, count in counts.items() if count}


def fp_tree(trace: Trace) -> LabelledTree:
    """The header table, and each node's count by its path from the root.

    Args:
        trace: Of the engine fpgrowth.

    >>> import minsup
    >>> tree = fp_tree(minsup.trace("han-allelectronics", min_count=2, engine="fpgrowth"))
    >>> tree.header, tree.nodes["2", "1"]
    ({'2': 7, '1': 6, '3': 6, '4': 2, '5': 2}, 4)
    """
    recording = Recording(trace, "fpgrowth")
    return _read_tree(recording, recording.event("tree")["nodes"], basket_paths(recording))


def basket_paths(recording: Recording) -> list[Itemset]:
    """The node at which each basket ends."""
    rows, tree = recording.event("prepare")["rows"], recording.event("tree")
    paths = _paths(recording, tree["nodes"])
    return recording.by_basket(rows, (paths[tip] for tip in tree["tips"]), ())


def conditionals(trace: Trace) -> list[Conditional]:
    """Every conditional base and tree, in the order in which the engine built them.

    Args:
        trace: Of the engine fpgrowth.

    >>> import minsup
    >>> first = conditionals(minsup.trace("han-allelectronics", min_count=2, engine="fpgrowth"))[0]
    >>> first.suffix, first.base
    (('5',), {('2', '1'): 1, ('2', '1', '3'): 1})
    """
    recording = Recording(trace, "fpgrowth")
    open_trees: list[tuple[Itemset, LabelledTree]] = [((), fp_tree(trace))]
    found = []
    for event in recording.events("conditional_tree"):
        del open_trees[event["depth"] + 1 :]
        (suffix, source), item = open_trees[-1], recording.ranked[event["item"]]
        base = {path[:-1]: source.nodes[path] for path in source.links(item) if len(path) > 1}
        items = set(recording.labels(event["nodes"]["item"][1:]))
        inserted = [tuple(each for each in path if each in items) for path in base]
        tree = _read_tree(recording, event["nodes"], inserted)
        count, is_path = int(event["count"]), bool(event["is_single_path"])
        found.append(Conditional((item, *suffix), count, source, base, tree, is_path))
        open_trees.append(((item, *suffix), tree))
    return found


def prefixes_of(path: Itemset) -> list[Itemset]:
    return [path[:length] for length in range(1, len(path) + 1)]


def _paths(recording: Recording, nodes: Array) -> list[Itemset]:
    paths: list[Itemset] = [()]
    for rank, _, parent, _ in nodes[1:].tolist():
        paths.append((*paths[parent], recording.ranked[rank]))
    return paths


def _read_tree(recording: Recording, nodes: Array, inserted: list[Itemset]) -> LabelledTree:
    """Siblings stand in the order in which the `inserted` paths reach them, as in the books."""
    counts = dict(zip(_paths(recording, nodes)[1:], nodes["count"][1:].tolist(), strict=True))
    reached = dict.fromkeys(node for path in inserted for node in prefixes_of(path))
    age = {node: place for place, node in enumerate(reached)}
    order = sorted(counts, key=lambda path: [age[node] for node in prefixes_of(path)])
    totals: Counter[Any] = Counter()
    for path, count in counts.items():
        totals[path[-1]] += count
    header = {item: totals[item] for item in reversed(recording.ranked) if item in totals}
    return LabelledTree(header, {path: counts[path] for path in order})
