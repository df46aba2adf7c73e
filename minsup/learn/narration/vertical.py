"""Vertically sorted Apriori: two sorts, super-candidates, and counting through their index."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import Any

from minsup.learn.narration import apriori, shared
from minsup.learn.narration.scene import Listing, Row, Step, chips, tone_if
from minsup.learn.readers.levels import CandidateLevel, levels
from minsup.learn.readers.recording import Baskets, Itemset, Recording
from minsup.learn.words import braced, listed, named, transaction, verb
from minsup.output.text import counted

LINES = ("items", "horizontal", "loop", "vertical", "fold", "index", "count", "keep", "return")


def narrate(recording: Recording) -> Iterator[Step]:
    found, baskets = levels(recording.trace), recording.sorted_baskets
    yield from shared.opening(recording, "Level 1", "Sorting will make candidates cheap to store.")
    if not recording.ranked:
        return
    text = (
        f"Each transaction keeps its frequent items and lists them {recording.leading} first, "
        f"here in the order {listed(recording.ranked, 8)}. This is called the horizontal sort."
    )
    panels = (
        shared.basket_table(recording.baskets, out=recording.infrequent),
        shared.level_table(found[0]),
        shared.basket_table(baskets, title="Sorted"),
    )
    yield Step("Level 1", "horizontal", text, panels)
    for before, level in pairwise(found):
        yield from _folding(before, level)
        yield from _indexing(level)
        if recording.options["prune"] == "on":
            yield from _pruning(before, level)
        if level.counted:
            yield from _counting(level, baskets)
            yield shared.keeping(level, recording.min_count)
        if recording.options["prune"] == "off":
            yield from _pruning(before, level)
    yield from apriori.stopping(found[-1])


def _super_table(level: CandidateLevel) -> Listing:
    rows = (Row((chips(each.prefix) or "none", chips(each.suffixes))) for each in level.supers)
    return Listing("Super-candidates", ("prefix", "suffixes"), tuple(rows))


def _folding(before: CandidateLevel, level: CandidateLevel) -> Iterator[Step]:
    chapter, source = f"Level {level.k}", named("L", before.k)
    if level.k == 2:
        yield from _first_folding(before, level)
        return
    if level.k == 3:
        text = (
            f"{source} is sorted by first item, then by second, like words in a dictionary. That "
            "is the vertical sort. It costs nothing, as the candidates were made in this order."
        )
        yield Step(chapter, "vertical", text, (shared.level_table(before),))
    text = (
        f"In {source}, itemsets that differ only in their last item are neighbours. Each such "
        "group is called a run. Only itemsets of one run can be joined."
    )
    in_runs = {(*folded.prefix, last) for folded in level.supers for last in folded.suffixes}
    table = _super_table(level)
    yield Step(chapter, "vertical", text, (shared.level_table(before, in_runs), table.showing([])))
    for done, folded in enumerate(level.supers):
        run = [(*folded.prefix, last) for last in folded.suffixes]
        candidates = (folded.prefix + pair for pair in combinations(folded.suffixes, 2))
        text = (
            f"The run of {len(run)} that begins with {braced(folded.prefix)} folds into one "
            f"super-candidate. It stands for that prefix plus any two suffixes: "
            f"{listed(map(braced, candidates), 3)}."
        )
        yield Step(chapter, "fold", text, (shared.level_table(before, run), table.up_to(done)))


def _first_folding(before: CandidateLevel, level: CandidateLevel) -> Iterator[Step]:
    n = len(before.frequent)
    pairs = shared.itemset_table(named("C", 2), (candidate.items for candidate in level.joined))
    text = (
        f"Any two of the {n} frequent items make a candidate. Apriori would write out "
        f"{counted(len(level.joined), 'pair')}, and so repeat each item."
    )
    yield Step("Level 2", "loop", text, (shared.level_table(before), pairs))
    text = (
        "A super-candidate stands for them all: a prefix that every candidate begins with, empty "
        f"here, plus any two items from a list of suffixes. It stores only the {n} items."
    )
    yield Step("Level 2", "fold", text, (pairs, _super_table(level).up_to(0)))


def _index_table(level: CandidateLevel, current: Itemset = ()) -> Listing:
    rows = (
        Row((chips([item]), str(offset), str(length)), tone_if(item in current, "focus"))
        for item, offset, length in level.first_item_index
    )
    return Listing("Index", ("first item", "offset", "length"), tuple(rows))


def _indexing(level: CandidateLevel) -> Iterator[Step]:
    # An entry after the first shows that offsets go on from one another.
    chapter, (item, offset, length) = f"Level {level.k}", level.first_item_index[:2][-1]
    if level.k == 2:
        text = (
            "All suffixes are stored in one list. A position in it, counted from 0, is an offset. "
            "An index gives each item the offset at which the candidates that begin with it start."
        )
        yield Step(chapter, "index", text, (_index_table(level), _suffix_table(level)))
    stored = sum(len(folded.prefix) + len(folded.suffixes) for folded in level.supers)
    text = (
        f"The candidates that begin with {item} start in the marked stretch: offset {offset}, "
        f"length {length}. "
        f"Folded, {counted(len(level.joined), 'candidate')} "
        f"{verb(len(level.joined), 'takes', 'take')} {stored} items of storage, against "
        f"{level.k * len(level.joined)} written out."
    )
    marked = range(offset, offset + length)
    yield Step(chapter, "index", text, (_index_table(level, (item,)), _suffix_table(level, marked)))


def _suffix_table(level: CandidateLevel, marked: range = range(0), held: Itemset = ()) -> Listing:
    """What the offsets point into. From the `marked` stretch on, `held` items stand out."""
    rows = []
    for folded in level.supers:
        for offset, suffix in enumerate(folded.suffixes, folded.offset):
            focus = held if marked and marked[0] <= offset and folded.offset <= marked[-1] else ()
            prefix = chips(folded.prefix, focus) or "none" if offset == folded.offset else ""
            cells = (str(offset), prefix, chips([suffix], focus))
            rows.append(Row(cells, tone_if(offset in marked, "match")))
    return Listing("List of suffixes", ("offset", "prefix", "suffix"), tuple(rows))


def _counting(level: CandidateLevel, baskets: Baskets) -> Iterator[Step]:
    def held_by(place: int) -> list[Itemset]:
        return [c.items for c in level.counted if {*c.items} <= {*baskets[place]}]

    # The transaction with the most candidates in it has the most to show.
    place = max(baskets, key=lambda place: (len(held_by(place)), len(baskets[place])))
    basket, chapter, title = baskets[place], f"Level {level.k}", named("C", level.k)
    counts = Counter(dict.fromkeys(level.counts, 0))
    for item in basket[: max(len(basket) - level.k + 1, 0)]:
        hits = [itemset for itemset in held_by(place) if itemset[0] == item]
        counts.update(hits)
        yield Step(
            chapter,
            "count",
            f"Follow {transaction(place)} = {braced(basket)}. {_look_up(level, item, hits)}",
            (
                _index_table(level, (item,)),
                _suffix_table(level, _stretch(level, item), basket[basket.index(item) :]),
                shared.count_table(title, counts, hits),
            ),
        )
    text = (
        f"Every transaction goes through the index as {transaction(place)} does, and meets only "
        "the candidates that begin with one of its own items. These are the totals."
    )
    panels = (shared.basket_table(baskets, places=[place]), shared.count_table(title, level.counts))
    yield Step(chapter, "count", text, panels)


def _stretch(level: CandidateLevel, item: Any) -> range:
    entries = (
        range(at, at + length) for first, at, length in level.first_item_index if first == item
    )
    return next(entries, range(0))


def _look_up(level: CandidateLevel, item: Any, hits: list[Itemset]) -> str:
    if not (stretch := _stretch(level, item)):
        return f"The index has no entry for {item}, so no candidate begins with it."
    found = f"it holds {listed(map(braced, hits), 3)}" if hits else "it holds no candidate"
    return f"For {item} the index points to offset {stretch.start}. Read on from there, {found}."


def _pruning(before: CandidateLevel, level: CandidateLevel) -> Iterator[Step]:
    if level.k == 2:
        return
    prunable = [candidate for candidate in level.joined if candidate.missing]
    source = named("L", before.k)
    is_on, n = len(level.counted) < len(level.joined), len(prunable)
    text = (
        f"Apriori’s prune step would have removed {n} of these {len(level.joined)}, for a subset "
        f"not in {source}. The paper counts {verb(n, 'it', 'them')} anyway, which "
        "saves looking up every subset."
    )
    if is_on:
        text = (
            f"With pruning on, {n} of these {len(level.joined)} {verb(n, 'is', 'are')} removed "
            f"before counting, for a subset not in {source}."
        )
    elif not n:
        text = f"Apriori’s prune step would remove nothing: every subset is in {source}."
    rows = (
        Row((shared.candidate_chips(c), (apriori.subset_check(c),) if c.missing else ""))
        for c in level.joined
    )
    table = Listing(f"Candidates of size {level.k}", ("itemset", "subsets"), tuple(rows))
    line = "fold" if is_on else "keep"
    yield Step(f"Level {level.k}", line, text, (shared.level_table(before), table))
