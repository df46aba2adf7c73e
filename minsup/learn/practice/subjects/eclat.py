"""Eclat: lists of transactions, their intersections, and the itemsets under one item."""

from collections.abc import Iterator
from functools import partial

from minsup.learn.practice.question import Asked, Passage, PracticeQuestion
from minsup.learn.practice.subjects import shared
from minsup.learn.readers.intersections import extensions
from minsup.learn.readers.recording import Itemset, Recording
from minsup.learn.words import braced, found_in, transaction

_MOST_FIRST_ITEMS = 2


def task(recording: Recording) -> Iterator[Passage]:
    yield Passage(
        paragraph=f"Run Eclat with a minimum count of {recording.min_count}, rarest item first. "
        f"{shared.ties(recording, recording.ranked)} An itemset’s list has the transactions that "
        "hold it. An itemset grows only by later items, by intersecting two lists."
    )


def is_instructive(recording: Recording) -> bool:
    """One intersection is frequent and another is not."""
    tried = (each for visit in extensions(recording.trace) for each in visit.tried)
    outcomes = {t.support >= recording.min_count for t in tried if t.method == "intersected"}
    return len(outcomes) == 2


def ask(recording: Recording) -> Iterator[Asked]:
    yield shared.item_order(recording, recording.ranked, "List the frequent items, rarest first.")
    if not recording.ranked:
        return
    visits = extensions(recording.trace)
    # The items under which the search goes deepest have the most to ask about.
    depth = dict.fromkeys(recording.ranked, 0)
    for visit in visits:
        depth[visit.items[0]] = max(depth[visit.items[0]], len(visit.items) + bool(visit.tried))
    chosen = sorted(depth, key=lambda item: -depth[item])[:_MOST_FIRST_ITEMS]
    for item in recording.in_order(chosen):
        yield _list_of(recording, (item,), f"What is the list of {item}?")
        deeper = [v for v in visits if v.items[0] == item and len(v.items) == 2 and v.tried]
        for visit in deeper[:1]:
            sibling = (item, visit.tried[0].item)
            for pair in (visit.items, sibling):
                prompt = f"Intersect the lists of {pair[0]} and {pair[1]}. What is left?"
                yield _list_of(recording, pair, prompt)
            prompt = f"Intersect the lists of {braced(visit.items)} and {braced(sibling)}."
            yield _list_of(recording, (*visit.items, sibling[1]), f"{prompt} What is left?")
        found = {(item,): recording.item_counts[item]} | recording.beginning_with((item,))
        prompt = f"Which frequent itemsets begin with {item}, itself included?"
        question = PracticeQuestion(f"Beginning with {item}", prompt, list(found), values=found)
        yield Asked(question, partial(_why_found, recording, item))


def _list_of(recording: Recording, items: Itemset, prompt: str) -> Asked:
    names = list(map(transaction, recording.baskets))

    def why(entry: Itemset) -> str:
        basket = recording.baskets[names.index(entry[0])]
        if lacking := [item for item in items if item not in basket]:
            places = recording.holders(lacking[:1])
            return f"{entry[0]} lacks {lacking[0]}, whose list is {found_in(places)}."
        return f"{entry[0]} is {braced(basket)}, which holds {braced(items)}."

    answer = [(names[place],) for place in recording.holders(items)]
    name = f"List of {braced(items)}"
    return Asked(PracticeQuestion(name, prompt, answer, "members", labels=names), why)


def _why_found(recording: Recording, item: object, items: Itemset) -> str:
    order = recording.in_order(items)
    if len(order) == len(items) and order[0] != item:
        return f"With the rarest item first it begins with {order[0]}, not with {item}."
    return shared.why_frequent(recording, items)
