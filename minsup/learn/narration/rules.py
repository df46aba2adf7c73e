"""Rules: each split of an itemset, its confidence, and pruning by the consequent."""

from collections import Counter
from collections.abc import Iterator

from minsup.learn.narration import shared
from minsup.learn.narration.scene import Chip, Listing, Row, Step, chips, tone_if
from minsup.learn.readers.recording import Itemset, Recording
from minsup.learn.readers.splits import Split, splits
from minsup.learn.words import arrowed, braced, listed, percent, verb
from minsup.output.text import counted

LINES = ("itemset", "consequent", "confidence", "keep", "prune", "return")


def narrate(recording: Recording) -> Iterator[Step]:
    found, least = splits(recording.trace, recording.min_confidence), recording.least_confidence
    text = (
        "A rule A → C says that baskets with its antecedent A tend to hold its consequent C. Its "
        f"confidence is the share of them that do. From {least} on, the rule is strong."
    )
    yield Step("Start", "confidence", text, (shared.basket_table(recording.baskets),))
    text = (
        f"Rules come from splitting a frequent itemset in two. At count {recording.min_count}, "
        f"{len(found) or 'none'} of the {counted(len(recording.result), 'frequent itemset')} can "
        "be split. All counts are known, so the transactions are not read again."
    )
    yield Step("Start", "itemset", text, (_counts(recording, *found),))
    for itemset, ways in found.items():
        chapter = f"Size {len(itemset)}"
        if len(itemset) > 2:
            text = (
                f"{braced(itemset)} can be split in {len(ways)} ways. Small consequents come "
                "first: moving an item to the right can only lower the confidence."
            )
            panels = (_counts(recording, itemset), _split_table(itemset, ways, -1))
            yield Step(chapter, "consequent", text, panels)
        for place, split in enumerate(ways):
            line = {"strong": "keep", "weak": "confidence", "pruned": "prune"}[split.fate]
            used = () if split.fate == "pruned" else (itemset, split.antecedent)
            panels = (_counts(recording, *used), _split_table(itemset, ways, place))
            yield Step(chapter, line, f"{spelled(split)}. {reason(split, least)}", panels)
    yield _closing([split for ways in found.values() for split in ways], least)


def spelled(split: Split) -> str:
    return arrowed(split.antecedent, split.consequent)


def reason(split: Split, least: str) -> str:
    if split.fate == "pruned":
        return (
            f"The consequent {braced(split.failed)} has failed, and a larger one can only do "
            "worse, so this rule is pruned untested."
        )
    return (
        f"Of the {counted(split.antecedent_count, 'transaction')} with "
        f"{braced(split.antecedent)}, {split.support} {verb(split.support, 'holds', 'hold')} "
        f"{braced(split.consequent)}. The confidence is {_fraction(split)}, which "
        f"{'reaches' if split.fate == 'strong' else 'is below'} {least}."
    )


def _fraction(split: Split) -> str:
    return f"{split.support}/{split.antecedent_count} = {percent(split.confidence)}"


def _counts(recording: Recording, *marked: Itemset) -> Listing:
    return shared.count_table("Frequent itemsets", recording.result, marked)


def _sides(split: Split) -> tuple[Chip, ...]:
    out = (*split.antecedent, *split.consequent) if split.fate == "pruned" else ()
    return (*chips(split.antecedent, out=out), Chip("→", "bare"), *chips(split.consequent, out=out))


def _verdict(split: Split) -> Chip:
    if split.fate == "pruned":
        return Chip("pruned", "bare")
    is_strong = split.fate == "strong"
    return Chip(f"{_fraction(split)} {'✓' if is_strong else '✗'}", "good" if is_strong else "bad")


def _split_table(itemset: Itemset, ways: list[Split], current: int) -> Listing:
    failed = ways[current].failed if current >= 0 else ()
    final = tuple(
        Row(
            (_sides(split), (_verdict(split),)),
            "focus" if place == current else tone_if(split.consequent == failed, "match"),
        )
        for place, split in enumerate(ways)
    )
    waiting = (Row((_sides(split._replace(fate="weak")), "")) for split in ways[current + 1 :])
    rows = (*final[: current + 1], *waiting)
    return Listing(f"Splits of {braced(itemset)}", ("rule", "confidence"), rows, final)


def _closing(every: list[Split], least: str) -> Step:
    fates = Counter(split.fate for split in every)
    rows = (
        Row((_sides(split), percent(split.confidence), f"{split.lift:.2f}"))
        for split in every
        if split.fate == "strong"
    )
    others = listed([f"{fates['weak']} failed the test", f"{fates['pruned']} needed none"])
    text = (
        f"The result is {counted(fates['strong'], 'strong rule')} at {least}. Of the other splits, "
        f"{others}. Lift is the confidence over the consequent’s share of all baskets."
    )
    table = Listing("Strong rules", ("rule", "confidence", "lift"), tuple(rows))
    return Step("Result", "return", text, (table,))
