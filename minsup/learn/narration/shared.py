"""The tables and steps that several engines have in common."""

from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Any

from minsup.learn.narration.scene import Cell, Chip, Listing, Row, Step, Tone, chips, tone_if
from minsup.learn.readers.levels import Candidate, CandidateLevel
from minsup.learn.readers.recording import Baskets, Itemset, Recording
from minsup.learn.words import listed, named, transaction, verb
from minsup.output.text import counted


def basket_table(
    baskets: Baskets,
    holding: Itemset = (),
    places: Container[int] = (),
    out: Container[Any] = (),
    title: str = "Transactions",
) -> Listing:
    """Marks the baskets `holding` an itemset, or only those at some `places`."""
    rows = []
    for place, basket in baskets.items():
        marked = place in places if places else holding and {*holding} <= {*basket}
        cells = (transaction(place), chips(basket, holding if marked else (), out))
        rows.append(Row(cells, tone_if(marked, "match")))
    return Listing(title, ("", "items"), tuple(rows))


def itemset_table(
    title: str, itemsets: Iterable[Itemset], marked: Container[Itemset] = (), tone: Tone = "match"
) -> Listing:
    rows = (Row((chips(itemset),), tone_if(itemset in marked, tone)) for itemset in itemsets)
    return Listing(title, ("itemset",), tuple(rows))


def count_table(
    title: str, counts: Mapping[Itemset, int], marked: Container[Itemset] = ()
) -> Listing:
    rows = (Row((chips(s), str(n)), tone_if(s in marked, "match")) for s, n in counts.items())
    return Listing(title, ("itemset", "count"), tuple(rows))


def level_table(level: CandidateLevel, marked: Container[Itemset] = ()) -> Listing:
    return count_table(named("L", level.k), level.frequent, marked)


def verdict(count: int, min_count: int) -> Cell:
    return (Chip(f"{count} ✓", "good") if count >= min_count else Chip(f"{count} ✗", "bad"),)


def verdict_table(
    title: str, counts: Mapping[Itemset, int], min_count: int, current: Itemset = ()
) -> Listing:
    rows = (
        Row((chips(itemset), verdict(count, min_count)), tone_if(itemset == current, "focus"))
        for itemset, count in counts.items()
    )
    return Listing(title, ("itemset", "count"), tuple(rows))


def singles(counts: Mapping[Any, int]) -> dict[Itemset, int]:
    return {(item,): count for item, count in counts.items()}


def task(recording: Recording, chapter: str, line: str, plan: str) -> Step:
    least, n = recording.min_count, len(recording.baskets)
    text = f"Find every itemset that is in at least {least} of the {n} transactions. {plan}"
    return Step(chapter, line, text, (basket_table(recording.baskets),))


def opening(recording: Recording, chapter: str, plan: str) -> Iterator[Step]:
    """The task, and the first pass."""
    baskets, counts, least = recording.baskets, recording.item_counts, recording.min_count
    yield task(recording, chapter, "items", plan)
    rare = recording.infrequent
    outcome = f"Every item reaches the minimum count of {least}."
    if rare:
        outcome = (
            f"{listed(rare)} {verb(len(rare), 'stays', 'stay')} below {least}, so no itemset "
            f"with {verb(len(rare), 'it', 'any of them')} can be frequent."
        )
    title = "Items" if recording.engine in ("fpgrowth", "eclat") else named("C", 1)
    yield Step(
        chapter,
        "items",
        f"One pass over the transactions counts {counted(len(counts), 'item')}. {outcome}",
        (basket_table(baskets, out=rare), verdict_table(title, singles(counts), least)),
    )


def keeping(level: CandidateLevel, min_count: int) -> Step:
    """From C(k) to L(k)."""
    n, counts = len(level.frequent), level.counts
    candidates, frequent = named("C", level.k), named("L", level.k)
    text = (
        f"{n} of the {counted(len(counts), 'candidate')} in {candidates} "
        f"{verb(n, 'reaches', 'reach')} {min_count} and {verb(n, 'forms', 'form')} {frequent}."
    )
    if not n:
        text = f"No candidate in {candidates} reaches {min_count}, so {frequent} is empty."
    panels = (verdict_table(candidates, counts, min_count), level_table(level))
    return Step(f"Level {level.k}", "keep" if level.k > 1 else "items", text, panels)


def candidate_chips(candidate: Candidate) -> Cell:
    return chips(candidate.items, out=candidate.items if candidate.support is None else ())


def closing(recording: Recording) -> Step:
    by_size: dict[int, dict[Itemset, int]] = {}
    for itemset, count in recording.result.items():
        by_size.setdefault(len(itemset), {})[itemset] = count
    tables = tuple(count_table(named("L", k), found) for k, found in by_size.items())
    if not tables:
        highest = max(recording.item_counts.values(), default=0)
        text = f"Nothing is frequent: the highest count of any item is {highest}."
        return Step("Result", "return", text, (basket_table(recording.baskets),))
    sizes = listed((f"{len(by_size[k])} of size {k}" for k in by_size), 8)
    total = counted(len(recording.result), "frequent itemset")
    return Step("Result", "return", f"The result is {total}: {sizes}.", tables)
