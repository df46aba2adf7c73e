"""Counting a level of Apriori in a hash tree, a transaction at a time."""

from collections import Counter
from collections.abc import Collection, Iterator

from minsup.learn.narration import shared
from minsup.learn.narration.scene import (
    Branching,
    Chip,
    Listing,
    Row,
    Step,
    abridged,
    chips,
    tone_if,
)
from minsup.learn.readers.hash_trees import CandidateTree, Route
from minsup.learn.readers.levels import CandidateLevel
from minsup.learn.readers.recording import Baskets, Itemset
from minsup.learn.words import braced, joined, listed, named, transaction, verb
from minsup.output.text import counted

# Branches with longer lists of items go by their numbers.
_LONGEST_SIGN = 12
_LEAF_CHARACTERS = 64
_MOST_LEAVES = 14


def counting(level: CandidateLevel, tree: CandidateTree, baskets: Baskets) -> Iterator[Step]:
    chapter, n = f"Level {level.k}", len(level.counted)
    lists = [joined(tree.items_of(branch)) for branch in range(tree.fan_out)]
    signs = lists if max(map(len, lists)) <= _LONGEST_SIGN else list(map(str, range(len(lists))))
    counts: Counter[Itemset] = Counter()

    def drawn(reached: Collection[Route], hits: Collection[Itemset]) -> Branching:
        def chip(candidate: Itemset) -> Chip:
            tone = tone_if(candidate in hits, "focus")
            return Chip(f"{braced(candidate)}: {counts[candidate]}", tone)

        shown = sorted([*dict.fromkeys([*reached, *tree.leaves])][:_MOST_LEAVES])
        leaves = {r: abridged([*map(chip, tree.leaves[r])], _LEAF_CHARACTERS) for r in shown}
        title = f"Hash tree of {named('C', level.k)}"
        if len(shown) < len(tree.leaves):
            title += f": {len(shown)} of its {len(tree.leaves)} leaves"
        return Branching(title, signs, leaves, tuple(reached))

    rows = (Row((str(branch), chips(tree.items_of(branch)))) for branch in range(tree.fan_out))
    function = Listing("Hash function", ("branch", "items"), tuple(rows))
    text = (
        f"{named('C', level.k)} goes into a hash tree. The root sends a candidate down the branch "
        f"of its first item. A leaf with over {tree.capacity} candidates splits by their next item."
    )
    if not (route := max(tree.leaves, key=len)):
        text = (
            f"{named('C', level.k)} is small enough for one leaf, so its hash tree is just a root."
        )
    yield Step(chapter, "count", text, (function, drawn((), ())))
    if route:
        example = tree.leaves[route][0]
        turns = listed(f"{item} takes branch {b}" for item, b in zip(example, route, strict=False))
        text = f"To store {braced(example)}: {turns}. That leads to its leaf."
        yield Step(chapter, "count", text, (function, drawn([route], [example])))
    for place, basket in baskets.items():
        compared, reached = tree.compared_with(place), tree.reached[place]
        hits = [candidate for candidate in compared if {*candidate} <= {*basket}]
        counts.update(hits)
        text = f"{transaction(place)} reaches no leaf, so it is compared with no candidate."
        if reached:
            text = (
                f"{transaction(place)} follows the branches of its items to {len(reached)} "
                f"{verb(len(reached), 'leaf', 'leaves')}, and is compared with {len(compared)} of "
                f"{counted(n, 'candidate')}. It holds {listed(map(braced, hits), 3) or 'none'}."
            )
        panels = (shared.basket_table(baskets, places=[place]), drawn(reached, hits))
        yield Step(chapter, "count", text, panels)
    made = sum(len(tree.compared_with(place)) for place in baskets)
    text = (
        f"The pass made {counted(made, 'comparison')}. Trying each candidate on each transaction "
        f"would take {n * len(baskets)}."
    )
    yield Step(chapter, "count", text, (shared.basket_table(baskets), drawn((), ())))
