"""FP-growth: the order of the items, the tree, conditional bases and conditional trees."""

from collections.abc import Iterator
from functools import partial

from minsup.learn.practice.question import Asked, Passage, PracticeQuestion
from minsup.learn.practice.subjects import shared
from minsup.learn.readers.recording import Itemset, Recording
from minsup.learn.readers.trees import Conditional, basket_paths, conditionals, fp_tree
from minsup.learn.words import braced, found_in, joined, listed

_MOST_BASES = 2


def task(recording: Recording) -> Iterator[Passage]:
    ties = shared.ties(recording, recording.ranked[::-1])
    yield Passage(
        paragraph=f"Run FP-growth with a minimum count of {recording.min_count}, the "
        f"{recording.leading} item nearest the root. {ties} Conditional trees keep the same order. "
        "Name a node by its path from the root: {A, B}: 2 is a node B with count 2, under a node A."
    )


def is_instructive(recording: Recording) -> bool:
    """One conditional tree branches, and one base has an item that drops out."""
    found = _chosen(recording)
    return (
        len(fp_tree(recording.trace).nodes) <= 3 * len(recording.item_counts) - 3
        and any(not each.is_single_path for each in found)
        and any(0 < len(each.tree.header) < len(each.item_counts) for each in found)
    )


def ask(recording: Recording) -> Iterator[Asked]:
    prompt = "List the frequent items in the order of the header table, from the root down."
    yield shared.item_order(recording, recording.ranked[::-1], prompt)
    if not recording.ranked:
        return
    nodes = fp_tree(recording.trace).nodes
    prompt = "Build the FP-tree. What are its nodes, each with its count?"
    yield Asked(_paths("FP-tree", prompt, nodes), partial(_why_node, recording))
    for each in _chosen(recording):
        item = each.suffix[0]
        prompt = f"What is the conditional base of {item}: the paths above its nodes, with counts?"
        yield Asked(_paths(f"Base of {item}", prompt, each.base), partial(_why_in_base, each))
        prompt = f"What are the nodes of the conditional tree of {item}, each with its count?"
        question = _paths(f"Conditional tree of {item}", prompt, each.tree.nodes)
        yield Asked(question, partial(_why_in_tree, each, recording.min_count))
        found = {s[::-1]: n for s, n in recording.beginning_with(each.suffix).items()}
        found = {each.suffix: each.support} | found
        prompt = f"Which frequent itemsets end in {item}, itself included?"
        question = PracticeQuestion(f"Ending in {item}", prompt, list(found), values=found)
        yield Asked(question, partial(_why_found, recording, each))


def _chosen(recording: Recording) -> list[Conditional]:
    """The first items, from the bottom of the header table, that have a base."""
    if not recording.ranked:
        return []
    found = conditionals(recording.trace)
    return [each for each in found if len(each.suffix) == 1 and each.base][:_MOST_BASES]


def _paths(name: str, prompt: str, counts: dict[Itemset, int]) -> PracticeQuestion:
    return PracticeQuestion(name, prompt, list(counts), values=counts, needs_values=True)


def _why_node(recording: Recording, items: Itemset) -> str:
    path = recording.in_order(items)[::-1]
    if rare := [item for item in items if item not in path]:
        return f"{rare[0]} is infrequent, so the tree has no node for it."
    paths = basket_paths(recording)
    places = [place for place, each in enumerate(paths) if each[: len(path)] == path]
    count = f", so its count is {len(places)}" if places else ""
    return f"Once sorted, {joined(path)} is the beginning of {found_in(places)}{count}."


def _why_in_base(conditional: Conditional, items: Itemset) -> str:
    item = conditional.suffix[0]
    if item in items:
        return f"A path of the base ends above {item}, so it does not hold {item}."
    for path, count in conditional.base.items():
        if {*path} == {*items}:
            return f"It leads to a node of {item} with count {count}, and takes that node’s count."
    return f"No node of {item} has just these items above it."


def _why_in_tree(conditional: Conditional, min_count: int, items: Itemset) -> str:
    header = conditional.tree.header
    if rare := [item for item in items if item not in header]:
        count = conditional.item_counts.get(rare[0], 0)
        return f"{rare[0]} counts {count} in the base, below {min_count}, so it is left out."
    path = [item for item in header if item in items]
    through = [
        f"{braced(each)}: {count}"
        for each, count in conditional.base.items()
        if [item for item in each if item in header][: len(path)] == path
    ]
    return (
        f"Without the infrequent items, {joined(path)} is the beginning of "
        f"{listed(through, 6) or 'no path of the base'}."
    )


def _why_found(recording: Recording, conditional: Conditional, items: Itemset) -> str:
    item, order = conditional.suffix[0], recording.in_order(items)
    if len(order) == len(items) and order[0] != item:
        return f"In the order of the header table it ends in {order[0]}, not in {item}."
    return shared.why_frequent(recording, items)
