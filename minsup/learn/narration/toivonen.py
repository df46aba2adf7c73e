"""Toivonen: mine a sample, and let its negative border tell whether it missed anything."""

from collections.abc import Iterator

from minsup.learn.limits import require_few_candidates
from minsup.learn.narration import shared
from minsup.learn.narration.scene import Listing, Step
from minsup.learn.readers.recording import Itemset, Recording, subsets_of
from minsup.learn.readers.samples import SampleRound, rounds
from minsup.learn.words import braced, listed, verb
from minsup.output.text import counted

LINES = ("sample", "mine", "border", "count", "repeat", "return")


def narrate(recording: Recording) -> Iterator[Step]:
    plan = "Toivonen’s algorithm guesses them from a sample, and checks the guess in one pass."
    yield shared.task(recording, "Round 1", "sample", plan)
    for number, each in enumerate(rounds(recording.trace), 1):
        require_few_candidates(len(each.counts))
        yield from _round(recording, each, f"Round {number}")


def _round(recording: Recording, each: SampleRound, chapter: str) -> Iterator[Step]:
    baskets, least, sample = recording.baskets, recording.min_count, each.sample
    size, is_all = len(sample.places), len(sample.places) == len(baskets)
    whole = shared.basket_table(baskets, places=sample.places)
    drawn = shared.basket_table({place: baskets[place] for place in sample.places}, title="Sample")
    share = f"{least * size / len(baskets):.2f}".rstrip("0").rstrip(".")
    text = (
        f"A random sample has {size} of the {len(baskets)} transactions, so its share of {least} "
        f"is {share}. To miss less, that is lowered and rounded up: its threshold is "
        f"{sample.min_count}."
    )
    if is_all:
        text = f"This sample has all the transactions, so it keeps the threshold of {least}."
    yield Step(chapter, "sample", text, (whole, drawn))
    text = (
        f"Any engine can mine the sample in memory. At count {sample.min_count} it has "
        f"{counted(len(sample.frequent), 'frequent itemset')}. Call them S."
    )
    yield Step(chapter, "mine", text, (drawn, shared.count_table("S", sample.frequent)))
    text = (
        "The negative border is the itemsets just outside S: they are not in it, but all their "
        f"subsets are. It has {counted(len(each.border), 'itemset')}."
    )
    yield Step(chapter, "border", text, _with_border(each, ()))
    for itemset in {len(itemset): itemset for itemset in reversed(each.border)}.values():
        text = f"Why is {braced(itemset)} in the border? {why_in_border(recording, each, itemset)}"
        yield Step(chapter, "border", text, _with_border(each, itemset))
    kept = {itemset: each.counts[itemset] for itemset in sample.frequent}
    panels = (
        shared.verdict_table("S, in all transactions", kept, least),
        shared.verdict_table("Negative border", {s: each.counts[s] for s in each.border}, least),
    )
    text = (
        f"One pass counts both lists in all the transactions. Of S, "
        f"{sum(n >= least for n in kept.values())} of {len(kept)} reach {least}."
    )
    yield Step(chapter, "count", text, panels)
    text = (
        "Nothing in the border is frequent. Every other itemset outside S has a subset in the "
        "border, so it cannot be frequent either: the sample missed nothing."
    )
    if n := len(each.misses):
        text = (
            f"{listed(map(braced, each.misses), 3)} in the border {verb(n, 'is', 'are')} frequent. "
            f"{verb(n, 'Its', 'Their')} supersets were never counted and could be frequent too, so "
            "the round is repeated with a new sample."
        )
    yield Step(chapter, "repeat", text, panels)


def why_in_border(recording: Recording, each: SampleRound, itemset: Itemset) -> str:
    """Or why it is not."""
    sample = each.sample
    if itemset in sample.frequent:
        return "It is frequent in the sample, so it is in S itself."
    subsets = [subset for subset in reversed(subsets_of(itemset)) if subset]
    if absent := [subset for subset in subsets if subset not in sample.frequent]:
        return f"Its subset {braced(absent[0])} is not frequent in the sample."
    count = len({*recording.holders(itemset)} & {*sample.places})
    reason = f"its subsets {listed(map(braced, subsets), 4)} are in S"
    reason = reason if subsets else "a single item has no subset to check"
    return f"The sample has it {counted(count, 'time')}, below {sample.min_count}, and {reason}."


def _with_border(each: SampleRound, current: Itemset) -> tuple[Listing, Listing]:
    return (
        shared.count_table("S", each.sample.frequent, subsets_of(current)),
        shared.itemset_table("Negative border", each.border, [current], "focus"),
    )
