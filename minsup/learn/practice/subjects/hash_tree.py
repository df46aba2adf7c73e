"""The hash tree of C2, in an exercise on Apriori."""

from collections.abc import Iterator

from minsup.learn.practice.question import Asked, Passage, PracticeQuestion
from minsup.learn.readers.hash_trees import hash_trees
from minsup.learn.readers.recording import Itemset, Recording
from minsup.learn.words import braced, joined, transaction


def task(recording: Recording) -> Iterator[Passage]:
    if (tree := hash_trees(recording.trace).get(2)) is None:
        return
    used = sorted({*tree.branches.values()})
    branches = "; ".join(f"{branch} for {joined(tree.items_of(branch))}" for branch in used)
    yield Passage(
        paragraph=f"C₂ is kept in a hash tree. The branches are {branches}. A node with over "
        f"{tree.capacity} candidates splits them: the root by their first item, and a child of the "
        "root by their second. A transaction drops its infrequent items, and goes to the leaf "
        "that each of its pairs would be stored in."
    )


def ask(recording: Recording) -> Iterator[Asked]:
    if (tree := hash_trees(recording.trace).get(2)) is None:
        return
    candidates = [candidate for held in tree.leaves.values() for candidate in held]

    def route(items: Itemset) -> str:
        turns = tree.route_to(items)
        return "branch " + ", then ".join(map(str, turns)) if turns else "the root"

    def why_in_leaf(items: Itemset) -> str:
        return f"Its leaf is at {route(items)}." if items in candidates else "It is not in C₂."

    held = max(tree.leaves.values(), key=lambda held: (len(tree.route_to(held[0])), len(held)))
    prompt = f"Which candidates are in the same leaf as {braced(held[0])}, itself included?"
    yield Asked(PracticeQuestion(f"Leaf of {braced(held[0])}", prompt, held, k=2), why_in_leaf)

    def in_vain(place: int) -> tuple[bool, int]:
        compared, basket = tree.compared_with(place), {*recording.baskets[place]}
        return len(compared) < len(candidates), sum(not {*c} <= basket for c in compared)

    place = max(recording.baskets, key=in_vain)
    name, compared = transaction(place), tree.compared_with(place)

    def why_compared(items: Itemset) -> str:
        ending = f" {'A' if items in compared else 'No'} pair of {name} leads there."
        return why_in_leaf(items) + ending * (items in candidates)

    prompt = f"Which candidates of C₂ is {name} compared with?"
    yield Asked(PracticeQuestion(f"Compared with {name}", prompt, compared, k=2), why_compared)
