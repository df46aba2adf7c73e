"""Apriori: join, prune, count and keep, a level at a time."""

from collections.abc import Iterator
from itertools import pairwise

from minsup.learn.narration import hash_tree, shared
from minsup.learn.narration.scene import Chip, Listing, Row, Step, chips
from minsup.learn.readers.hash_trees import hash_trees
from minsup.learn.readers.levels import Candidate, CandidateLevel, levels
from minsup.learn.readers.recording import Baskets, Recording, subsets_of
from minsup.learn.words import against, braced, found_in, listed, named, verb
from minsup.output.text import counted

LINES = ("items", "loop", "join", "prune", "count", "keep", "return")


def narrate(recording: Recording) -> Iterator[Step]:
    found, baskets = levels(recording.trace), recording.baskets
    trees = hash_trees(recording.trace) if recording.has_hash_tree else {}
    plan = "Apriori grows them one item at a time."
    plan += " A hash tree will spare it comparisons." * recording.has_hash_tree
    yield from shared.opening(recording, "Level 1", plan)
    yield shared.keeping(found[0], recording.min_count)
    for before, level in pairwise(found):
        yield from joining(before, level)
        if level.k in trees:
            yield from hash_tree.counting(level, trees[level.k], baskets)
            yield shared.keeping(level, recording.min_count)
        else:
            yield from counting(level, baskets, recording.min_count)
    yield from stopping(found[-1])


def joining(before: CandidateLevel, level: CandidateLevel) -> Iterator[Step]:
    chapter, source = f"Level {level.k}", named("L", before.k)
    if level.k == 2:
        pairs = shared.itemset_table(named("C", 2), (c.items for c in level.joined))
        text = (
            f"Each two of the {len(before.frequent)} frequent items join into a pair, which gives "
            f"{counted(len(level.joined), 'candidate')}. A pair’s subsets are those two items, so "
            "nothing is pruned."
        )
        yield Step(chapter, "join", text, (shared.level_table(before), pairs))
        return
    rows = tuple(Row((shared.candidate_chips(c), (subset_check(c),))) for c in level.joined)
    table = Listing(f"Joined for {named('C', level.k)}", ("itemset", "subsets"), rows)
    for done, candidate in enumerate(level.joined):
        one, other = candidate.parents
        text = (
            f"{braced(one)} and {braced(other)} differ only in their last item, so they join "
            f"into {braced(candidate.items)}."
        )
        unchecked = table.showing([*rows[:done], Row((chips(candidate.items), ""), "focus")])
        yield Step(chapter, "join", text, (shared.level_table(before, (one, other)), unchecked))
        rest = subsets_of(candidate.items)[:-2]
        panels = (shared.level_table(before, rest), table.up_to(done))
        yield Step(chapter, "prune", _pruning(candidate, source), panels)
    text = (
        f"The join gave {counted(len(level.joined), 'itemset')}, and pruning removed "
        f"{len(level.joined) - len(level.counted) or 'none'}. {named('C', level.k)} "
        + (f"has {counted(len(level.counted), 'candidate')}." if level.counted else "is empty.")
    )
    yield Step(chapter, "prune", text, (shared.level_table(before), table))


def _pruning(candidate: Candidate, source: str) -> str:
    if candidate.missing:
        return (
            f"Its subset {braced(candidate.missing)} is not in {source}, so "
            f"{braced(candidate.items)} cannot be frequent. It is pruned without being counted."
        )
    rest = subsets_of(candidate.items)[:-2]
    return (
        f"Its other {verb(len(rest), 'subset', 'subsets')}, {listed(map(braced, rest), 3)}, "
        f"{verb(len(rest), 'is', 'are')} in {source} too, so {braced(candidate.items)} stays."
    )


def subset_check(candidate: Candidate) -> Chip:
    if candidate.missing:
        return Chip(f"✗ no {braced(candidate.missing)}", "bad")
    return Chip("✓ all frequent", "good")


def counting(level: CandidateLevel, baskets: Baskets, min_count: int) -> Iterator[Step]:
    table = shared.verdict_table(named("C", level.k), level.counts, min_count)
    for done, (itemset, count) in enumerate(level.counts.items()):
        places = [place for place, basket in baskets.items() if {*itemset} <= {*basket}]
        text = f"{braced(itemset)} is in {found_in(places)}. {against(count, min_count)}."
        panels = (shared.basket_table(baskets, itemset), table.up_to(done, lists_rest=True))
        yield Step(f"Level {level.k}", "count", text, panels)
    if level.counted:
        yield shared.keeping(level, min_count)


def stopping(last: CandidateLevel) -> Iterator[Step]:
    if last.frequent:
        reason = f"No two itemsets of {named('L', last.k)} differ only in their last item"
        if len(last.frequent) == 1:
            reason = f"{named('L', last.k)} has only one itemset"
        text = f"{reason}, so there is nothing to join. The search ends."
        yield Step(f"Level {last.k}", "loop", text, (shared.level_table(last),))
