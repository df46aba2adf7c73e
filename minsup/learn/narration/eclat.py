"""Eclat: project on a first item, then intersect bitsets, depth first."""

from collections.abc import Iterator

from minsup.learn.narration import shared
from minsup.learn.narration.scene import Chip, Listing, Row, Step, chips, tone_if
from minsup.learn.readers.intersections import Extension, Visit, extensions
from minsup.learn.readers.recording import Itemset, Recording
from minsup.learn.words import against, braced, found_in, listed, transaction, verb
from minsup.output.text import counted

LINES = (
    *("items", "list", "first", "project", "bitsets", "start"),
    *("extend", "intersect", "perfect", "recurse", "return"),
)


def narrate(recording: Recording) -> Iterator[Step]:
    yield from shared.opening(recording, "Items", "Eclat works from each item’s transactions.")
    if not recording.ranked:
        return
    text = (
        "The data is turned on its side: each frequent item, rarest first, has a 1 for each "
        "transaction that holds it. Itemsets grow only by later items."
    )
    everywhere = tuple(recording.baskets)
    items = [(item,) for item in recording.ranked]
    yield Step("Items", "list", text, (_bit_table("Items", items, everywhere, recording),))
    found: dict[Itemset, int] = {}
    for visit in extensions(recording.trace):
        if len(visit.items) == 1:
            found = {visit.items: visit.support}
        if visit.is_perfect:
            yield from _perfect(visit, recording, found)
            continue
        kept = [tried for tried in visit.tried if tried.support >= recording.min_count]
        if len(visit.items) == 1:
            found |= {(*visit.items, tried.item): tried.support for tried in kept}
            yield from _projection(visit, kept, recording)
            continue
        for tried in visit.tried:
            if tried in kept:
                found[*visit.items, tried.item] = tried.support
            yield _extension(visit, tried, recording, found)


def _bit_table(
    title: str,
    itemsets: list[Itemset],
    places: tuple[int, ...],
    recording: Recording,
    focus: Itemset = (),
) -> Listing:
    def row(itemset: Itemset) -> Row:
        holders = recording.holders(itemset)
        bits = [
            (Chip("1", "match") if place in holders else Chip("0", "bare"),) for place in places
        ]
        cells = (chips(itemset), *bits, shared.verdict(len(holders), recording.min_count))
        return Row(cells, tone_if(itemset == focus, "focus"))

    # Many columns leave no room for a T before each number.
    names = [transaction(place)[len(places) > 12 :] for place in places]
    return Listing(title, ("itemset", *names, "count"), tuple(map(row, itemsets)))


def _found_table(found: dict[Itemset, int], marked: list[Itemset]) -> Listing:
    return shared.count_table(f"Found from {next(iter(found))[0]}", found, marked)


def _projection(visit: Visit, kept: list[Extension], recording: Recording) -> Iterator[Step]:
    (item,), places = visit.items, recording.holders(visit.items)
    later = recording.ranked[recording.ranked.index(item) + 1 :]
    rows = {p: tuple(i for i in later if i in recording.baskets[p]) for p in places}
    text = f"{item} is in {found_in(places)}. "
    if kept:
        text += (
            f"Of the later items there, {listed(tried.item for tried in kept)} "
            f"{verb(len(kept), 'reaches', 'reach')} {recording.min_count}, which gives "
            f"{counted(len(kept), 'frequent pair')}."
        )
    elif visit.tried:
        text += f"No later item reaches {recording.min_count} there, so it grows no further."
    else:
        text += "No later item occurs there, so it grows no further."
    pairs = {(item, tried.item): tried.support for tried in visit.tried}
    panels = (
        shared.basket_table(recording.sorted_baskets, visit.items),
        shared.basket_table(rows, title=f"After {item}"),
        shared.verdict_table("Pairs", pairs, recording.min_count),
    )
    yield Step(str(item), "project", text, panels)
    if len(kept) > 1:
        text = (
            f"Each frequent pair gets a bitset. Only the {counted(len(places), 'transaction')} "
            f"with {item} can matter from here on, so the others need no bit."
        )
        table = _bit_table("Bitsets", [(item, tried.item) for tried in kept], places, recording)
        yield Step(str(item), "bitsets", text, (panels[1], table))


def _extension(
    visit: Visit, tried: Extension, recording: Recording, found: dict[Itemset, int]
) -> Step:
    sibling, union = (*visit.items[:-1], tried.item), (*visit.items, tried.item)
    line, title = "intersect", "Intersection"
    text = (
        f"{braced(visit.items)} AND {braced(sibling)} gives {braced(union)}, in "
        f"{found_in(recording.holders(union))}. {against(tried.support, recording.min_count)}."
    )
    if tried.method == "inherited":
        line, title = "perfect", "No intersection needed"
        text = (
            f"{tried.item} is in every transaction with {braced(visit.items[:-1])}, so "
            f"{braced(union)} has the same count as {braced(visit.items)}, {tried.support}."
        )
    places = recording.holders(union[:1])
    table = _bit_table(title, [visit.items, sibling, union], places, recording, union)
    return Step(str(union[0]), line, text, (table, _found_table(found, [union])))


def _perfect(visit: Visit, recording: Recording, found: dict[Itemset, int]) -> Iterator[Step]:
    if not (free := recording.beginning_with(visit.items)):
        return
    found |= free
    prefix, item = visit.items[:-1], visit.items[-1]
    text = (
        f"{item} is in every transaction with {braced(prefix)}, so it can join any later "
        f"extension of {braced(prefix)} at the same count. That gives "
        f"{listed(map(braced, free), 2)} without counting."
    )
    places = recording.holders(prefix[:1])
    table = _bit_table("Equal bitsets", [prefix, visit.items], places, recording, visit.items)
    yield Step(str(prefix[0]), "perfect", text, (table, _found_table(found, list(free))))
