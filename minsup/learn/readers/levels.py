"""The candidates of the level-wise engines, and what became of each."""

from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import Any, Literal, NamedTuple

from minsup.learn.readers.recording import Itemset, Recording, subsets_of
from minsup.mining.tracing import Trace

Fate = Literal["frequent", "infrequent", "pruned", "hashed out"]


class Candidate(NamedTuple):
    items: Itemset
    fate: Fate
    support: int | None  # None if it was not counted
    missing: Itemset | None = None  # an infrequent subset that pruned it, or would have

    @property
    def parents(self) -> tuple[Itemset, Itemset]:
        """The two itemsets that were joined."""
        return self.items[:-1], self.items[:-2] + self.items[-1:]


class SuperCandidate(NamedTuple):
    """Stands for `prefix` plus any two `suffixes`, which begin at `offset` in the level's file."""

    prefix: Itemset
    suffixes: Itemset
    offset: int


class CandidateLevel(NamedTuple):
    k: int
    joined: list[Candidate]
    # For the vertical engine. The index gives each first item's offset and length.
    supers: tuple[SuperCandidate, ...] = ()
    first_item_index: tuple[tuple[Any, int, int], ...] = ()

    @property
    def counted(self) -> list[Candidate]:
        """C(k)."""
        return [candidate for candidate in self.joined if candidate.support is not None]

    @property
    def counts(self) -> dict[Itemset, int]:
        """C(k), with counts."""
        return {c.items: c.support for c in self.joined if c.support is not None}

    @property
    def frequent(self) -> dict[Itemset, int]:
        """L(k), with counts."""
        return {c.items: c.support or 0 for c in self.joined if c.fate == "frequent"}


def levels(trace: Trace) -> list[CandidateLevel]:
    """Each level's candidates, with their parents, fate, count and missing subset.

    Args:
        trace: Of apriori, hash or vertical, whose levels also have its super-candidates.

    >>> import minsup
    >>> third = levels(minsup.trace("han-allelectronics", min_count=2))[2]
    >>> len(third.joined), len(third.counted), third.frequent
    (6, 2, {('1', '2', '3'): 2, ('1', '2', '5'): 2})
    """
    recording = Recording(trace, "apriori", "hash", "vertical")
    # The frequent items come in the engine's order, as the next level joins them.
    items = recording.item_counts
    if recording.engine == "vertical":
        items = {item: items[item] for item in recording.ranked} | items
    found = [
        CandidateLevel(1, [_counted((item,), count, recording) for item, count in items.items()])
    ]
    for event in recording.events("count"):
        counts = zip(event["candidates"].tolist(), event["counts"].tolist(), strict=True)
        count_of = {recording.labels(ranks): count for ranks, count in counts}
        if recording.engine == "vertical":
            found.append(_vertical_level(recording, event, count_of, found[-1]))
        else:
            found.append(CandidateLevel(event["k"], list(_joined(recording, event["k"], count_of))))
    return found


def _counted(items: Itemset, count: int, recording: Recording) -> Candidate:
    return Candidate(items, "frequent" if count >= recording.min_count else "infrequent", count)


def _joined(recording: Recording, k: int, count_of: dict[Itemset, int]) -> Iterator[Candidate]:
    if recording.engine == "hash" and k == 2:
        for pair in combinations(recording.ranked, 2):
            if pair in count_of:
                yield _counted(pair, count_of[pair], recording)
            else:
                yield Candidate(pair, "hashed out", None)
        return
    join = next(event for event in recording.events("join") if event["frequent"].shape[1] == k - 1)
    rows = join["frequent"].tolist()
    left_out = {(row, last): place for row, last, place in join["pruned"].tolist()}
    for row, end in enumerate(join["run_ends"].tolist()):
        for *_, last in rows[row + 1 : end]:
            items = recording.labels([*rows[row], last])
            if (row, last) in left_out:
                yield Candidate(items, "pruned", None, subsets_of(items)[left_out[row, last]])
            else:
                yield _counted(items, count_of[items], recording)


def _vertical_level(
    recording: Recording,
    event: dict[str, Any],
    count_of: dict[Itemset, int],
    before: CandidateLevel,
) -> CandidateLevel:
    frequent, joined = before.frequent, []
    for (items, count), prunable in zip(count_of.items(), event["prunable"], strict=True):
        missing = next(s for s in subsets_of(items) if s not in frequent) if prunable else None
        made = _counted(items, count, recording) if count >= 0 else Candidate(items, "pruned", None)
        joined.append(made._replace(missing=missing))
    supers = next(e["supers"] for e in recording.events("generate") if e["k"] == event["k"])
    runs = zip(supers.prefixes.tolist(), pairwise(supers.starts.tolist()), strict=True)
    entries = zip(supers.first_items.tolist(), pairwise(supers.first_leads.tolist()), strict=True)
    return CandidateLevel(
        event["k"],
        joined,
        tuple(
            SuperCandidate(
                recording.labels(prefix), recording.labels(supers.suffixes[start:end]), start
            )
            for prefix, (start, end) in runs
        ),
        tuple((recording.ranked[first], start, end - start) for first, (start, end) in entries),
    )
