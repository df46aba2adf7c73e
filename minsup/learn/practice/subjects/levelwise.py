"""The engines that go level by level: each C(k) and L(k), and the hash tables on the way."""

from collections.abc import Iterator
from functools import partial

from minsup.learn.practice.question import Asked, Passage, PracticeQuestion
from minsup.learn.practice.subjects import hash_tree, hashing, shared
from minsup.learn.readers.buckets import hash_tables, tables_met
from minsup.learn.readers.levels import Candidate, CandidateLevel, levels
from minsup.learn.readers.recording import Itemset, Recording, subsets_of
from minsup.learn.words import braced, named, transaction
from minsup.output.text import counted


def task(recording: Recording) -> Iterator[Passage]:
    prunes = recording.options.get("prune") != "off"
    words = (
        f"Run {recording.title} with a minimum count of {recording.min_count}. Give each level’s "
        f"candidates, {'after' if prunes else 'with no'} pruning, and its frequent itemsets."
    )
    if recording.engine == "vertical":
        ties = shared.ties(recording, recording.ranked)
        words += f" Itemsets list the {recording.leading} item first. {ties}"
    yield Passage(paragraph=words)
    if recording.engine == "hash":
        yield from hashing.task(recording)
    if recording.has_hash_tree:
        yield from hash_tree.task(recording)


def is_instructive(recording: Recording) -> bool:
    """One triple is frequent and another is pruned, or else hashing removes a pair."""
    found = levels(recording.trace)
    if len(found) < 3 or not found[2].frequent or len(found[2].joined) > 8:
        return False
    if recording.engine == "hash":
        return hashing.is_instructive(recording, found[1])
    if recording.engine == "vertical":
        return len(found[2].frequent) < len(found[2].joined)
    return any(candidate.missing for candidate in found[2].joined)


def ask(recording: Recording) -> Iterator[Asked]:
    found = levels(recording.trace)
    for level in found:
        k = level.k
        if k > 1:
            prompt = f"What is {named('C', k)}, the candidates of size {k} that get counted?"
            question = PracticeQuestion(named("C", k), prompt, list(level.counts), k=k, letter="C")
            yield Asked(question, partial(_why_candidate, recording, found[k - 2], level))
        if k == 2 and recording.has_hash_tree:
            yield from hash_tree.ask(recording)
        if k == 1 or level.counted:
            prompt = f"What is {named('L', k)}, the frequent itemsets of size {k}?"
            question = PracticeQuestion(
                named("L", k), prompt, list(level.frequent), k=k, values=level.frequent, letter="L"
            )
            yield Asked(question, partial(shared.why_frequent, recording))
        if k == 1 and recording.engine == "hash":
            yield from hashing.ask(recording)


def _why_candidate(
    recording: Recording, before: CandidateLevel, level: CandidateLevel, items: Itemset
) -> str:
    source = named("L", before.k)
    candidate = next((each for each in level.joined if {*each.items} == {*items}), None)
    if candidate is None:
        ordered = recording.in_order(items)
        one, other = subsets_of(ordered if len(ordered) == len(items) else items)[:-3:-1]
        absent = one if one not in before.frequent else other
        return (
            f"Only joining {braced(one)} with {braced(other)} could give it, and "
            f"{braced(absent)} is not in {source}."
        )
    reason = "It joins {} with {}".format(*map(braced, candidate.parents))
    if recording.engine == "hash" and level.k == 2:
        reason = hashing.why_pair(recording, candidate.items)
    elif candidate.fate == "pruned":
        reason += (
            f", but is pruned: its subset {braced(candidate.missing or ())} is not in {source}."
        )
    elif candidate.missing:
        reason += ", and this engine does not prune."
    else:
        reason += f", and all its subsets are in {source}."
    if candidate.fate == "infrequent" and not candidate.missing:
        reason += " It will turn out infrequent, but only counting can show that."
    return reason


def solution(recording: Recording) -> Iterator[Passage]:
    for level in levels(recording.trace):
        yield Passage(heading=f"Solution, level {level.k}")
        header = ("Itemset", "Joined from", "Found in", "Count", "Outcome")
        rows = [header, *(_row(candidate, recording) for candidate in level.joined)]
        # Single items come from no join.
        yield Passage(table=[row[:1] + row[1 + (level.k == 1) :] for row in rows])
        candidates = ", ".join(map(braced, level.counts))
        frequent = ", ".join(f"{braced(items)}: {n}" for items, n in level.frequent.items())
        for letter, members in (("C", candidates), ("L", frequent)):
            ending = f" = {members}" if members else " is empty."
            yield Passage(paragraph=named(letter, level.k) + ending)
        if level.k == 1 and recording.engine == "hash":
            yield from hashing.solution(recording)
    total = counted(len(recording.frequent), "frequent itemset")
    yield Passage(paragraph=f"Nothing more can be joined. The result is {total}.")


def _row(candidate: Candidate, recording: Recording) -> tuple[str, ...]:
    start = (braced(candidate.items), " + ".join(map(braced, candidate.parents)))
    if candidate.fate == "pruned":
        return (*start, "", "", f"pruned: {braced(candidate.missing or ())} is infrequent")
    if candidate.support is None:
        table = tables_met(hash_tables(recording.trace), candidate.items)[-1]
        bit = f"bit {table.bucket_of(candidate.items)}{table.suffix(' of table')}"
        return (*start, "", "", f"removed: {bit} is 0")
    places = " ".join(map(transaction, recording.holders(candidate.items)))
    return (*start, places, str(candidate.support), candidate.fate)
