"""Questions and reasons that several subjects have in common."""

from functools import partial
from itertools import pairwise

from minsup.learn.practice.question import Asked, PracticeQuestion
from minsup.learn.readers.recording import Itemset, Recording
from minsup.learn.readers.samples import Portion
from minsup.learn.words import against, found_in, joined


def why_frequent(recording: Recording, items: Itemset) -> str:
    places = recording.holders(items)
    return f"It is in {found_in(places)}. {against(len(places), recording.min_count)}."


def frequent_itemsets(recording: Recording) -> Asked:
    prompt = "What are the frequent itemsets, of every size?"
    found = recording.result
    question = PracticeQuestion("Frequent itemsets", prompt, list(found), values=found)
    return Asked(question, partial(why_frequent, recording))


def frequent_in(recording: Recording, portion: Portion, name: str) -> Asked:
    def why(items: Itemset) -> str:
        places = [place for place in recording.holders(items) if place in portion.places]
        return f"In {name}, it is in {found_in(places)}. {against(len(places), portion.min_count)}."

    prompt, found = f"Which itemsets are frequent in {name}?", portion.frequent
    return Asked(PracticeQuestion(f"Frequent in {name}", prompt, list(found), values=found), why)


def item_order(recording: Recording, items: Itemset, prompt: str) -> Asked:
    counts = {(item,): recording.item_counts[item] for item in items}
    question = PracticeQuestion("Order", prompt, list(counts), "order", values=counts)
    rare = [(item,) for item in recording.infrequent]
    return Asked(question, partial(why_frequent, recording), rare)


def ties(recording: Recording, items: Itemset) -> str:
    """How to order items of equal count. A sheet must say, as books differ."""
    counts, place = recording.item_counts, list(recording.item_counts).index
    tied = [(a, b) for a, b in pairwise(items) if counts[a] == counts[b]]
    if all(place(a) < place(b) for a, b in tied):
        return f"Items of equal count keep the order {joined(counts)}."
    pairs = "; ".join(f"{a} before {b}" for a, b in tied)
    return f"Of items with equal counts, put {pairs}."
