"""The hash trees in which Apriori kept its candidates, and the leaves that each basket reached."""

from typing import Any, NamedTuple

from minsup.learn.readers.recording import Itemset, Recording
from minsup.mining.tracing import Trace
from minsup.model.errors import InputError

Route = tuple[int, ...]  # the branches from the root to a node


class CandidateTree(NamedTuple):
    fan_out: int
    capacity: int
    branches: dict[Any, int]  # of each frequent item
    leaves: dict[Route, list[Itemset]]  # those that hold a candidate, from left to right
    reached: list[list[Route]]  # by each basket, among those

    def route_to(self, candidate: Itemset) -> Route:
        return next(route for route, held in self.leaves.items() if candidate in held)

    def compared_with(self, place: int) -> list[Itemset]:
        return [candidate for route in self.reached[place] for candidate in self.leaves[route]]

    def items_of(self, branch: int) -> list[Any]:
        return [item for item, own in self.branches.items() if own == branch]


def hash_trees(trace: Trace) -> dict[int, CandidateTree]:
    """The tree of each level, by the size of its candidates.

    Args:
        trace: Of `apriori:counting=hashtree`.

    >>> import minsup
    >>> trace = minsup.trace("dhp", min_count=2, engine="apriori:counting=hashtree")
    >>> hash_trees(trace)[2].leaves[0,]
    [('1', '2'), ('1', '3'), ('1', '5')]
    """
    recording = Recording(trace, "apriori")
    if not recording.has_hash_tree:
        raise InputError("This needs a trace of apriori:counting=hashtree.")
    return {event["k"]: _read(recording, event) for event in recording.events("hashtree")}


def _read(recording: Recording, event: dict[str, Any]) -> CandidateTree:
    routes: dict[int, Route] = {0: ()}
    for node, first in enumerate(event["first_child"].tolist()):
        for branch in range(event["fan_out"] if first else 0):
            routes[first + branch] = (*routes[node], branch)
    leaves: dict[Route, list[Itemset]] = {}
    for ranks, leaf in zip(event["candidates"].tolist(), event["leaf_of"].tolist(), strict=True):
        leaves.setdefault(routes[leaf], []).append(recording.labels(ranks))
    reached = (sorted(leaves.keys() & {routes[leaf] for leaf in row}) for row in event["reached"])
    return CandidateTree(
        event["fan_out"],
        event["capacity"],
        dict(zip(recording.ranked, event["branches"].tolist(), strict=True)),
        dict(sorted(leaves.items())),
        recording.by_basket(event["rows"], reached, []),
    )
