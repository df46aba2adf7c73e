"""What the papers claim, in our words, and the rule by which each claim is judged."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise

from minsup.bench.records import Status
from minsup.papers.experiments import HASH_PAPER, VERTICAL_PAPER
from minsup.papers.hash_exhibits import mean_c2
from minsup.papers.quantities import (
    C2,
    CANDIDATES,
    COUNTING,
    MEMORY,
    NAMES,
    PASSES,
    PLAIN_BYTES,
    SECONDS,
    SUPER_BYTES,
    Quantity,
)
from minsup.papers.study import Study
from minsup.papers.sweeps import (
    ABLATIONS,
    APRIORI,
    BITMAP,
    BUCKETS,
    FPGROWTH,
    FREQUENT_FIRST,
    PAPER_HASH,
    PRUNED,
    RACES,
    SAMPLES,
    SCAN,
    SIZED_HASH,
)
from minsup.papers.verdicts import (
    Check,
    Claim,
    Verdict,
    at_most,
    case_of,
    compare,
    fate,
    judge,
    points_of,
    spell,
)

# Differences of under a tenth count as none.
LESS, SAME = 0.9, 1.1
_ALL_RACES = ("documents", *RACES)
_RIVALS = (APRIORI, FPGROWTH)
_BOTH_TABLES = "on two datasets, with the paper's table and with one sized to the data"


def _fewer_pairs(study: Study) -> Iterator[Check]:
    hashed, plain = mean_c2(study, PAPER_HASH), mean_c2(study, APRIORI)
    for count, size in hashed.items():
        if plain.get(count):
            yield at_most(f"Count {count}", size, plain[count], LESS, C2)


def _exponential_growth(study: Study) -> Iterator[Check]:
    for (count, size), (above, next_size) in pairwise(mean_c2(study, APRIORI).items()):
        if next_size:
            check = at_most(f"Count {count} against {above}", size, next_size, SAME, C2)
            yield check._replace(passed=not check.passed)


def _hashing(
    quantity: Quantity, factor: float, limit: Status | None, study: Study
) -> Iterator[Check]:
    for key in BUCKETS:
        for engine in (PAPER_HASH, SIZED_HASH):
            for check in compare(study[key], engine, APRIORI, quantity, factor, limit):
                yield check._replace(case=f"{check.case}: {NAMES[engine]}")


def _magnitude(study: Study) -> Iterator[Check]:
    for key in BUCKETS:
        run = study[key]
        hashing = [p for p in run.measurements if p.point.engine != APRIORI and p.c2 is not None]
        best = [min(hashing, key=lambda point: point.c2 or 0).point.engine] if hashing else []
        for engine in (PAPER_HASH, *best):
            for check in compare(run, engine, APRIORI, C2, 0.01):
                yield check._replace(case=f"{check.case}: {engine}")


def _one_pass(study: Study) -> Iterator[Check]:
    for key in BUCKETS:
        for point in points_of(study[key], PAPER_HASH):
            if passes := PASSES.of(point):
                yield Check(case_of(study[key], point), f"passes: {passes}", passes == 1)


def _same_itemsets(study: Study) -> Iterator[Check]:
    for key in _ALL_RACES:
        for group in study[key].rivals:
            engines = {point.point.engine for point in group}
            if SCAN in engines and engines - {SCAN, BITMAP}:
                digests = {(point.digest, point.itemsets) for point in group}
                found = " or ".join(f"{n:,}" for _, n in sorted(digests))
                numbers = f"{len(group)} engines found {found} itemsets"
                yield Check(case_of(study[key], group[0]), numbers, len(digests) == 1)


def _race(rival: str, factor: float, engine: str, study: Study) -> Iterator[Check]:
    for key in _ALL_RACES:
        yield from compare(study[key], engine, rival, SECONDS, factor, "time")


def _flat_memory(engine: str, study: Study) -> Iterator[Check]:
    run = study["documents"]
    first, *others = points_of(run, engine)
    for point in others:
        peak, first_peak = MEMORY.of(point), MEMORY.of(first)
        if peak is not None and first_peak:
            yield at_most(case_of(run, point), peak, first_peak, 2, MEMORY)
        else:
            passed = False if fate(run, point) == "memory" else None
            yield Check(case_of(run, point), spell(run, point, MEMORY), passed)


def _less_memory(engine: str, study: Study) -> Iterator[Check]:
    for rival in _RIVALS:
        for check in compare(study["documents"], engine, rival, MEMORY, LESS, "memory"):
            yield check._replace(case=f"{check.case}: against {NAMES[rival]}")


def _lower_supports(engine: str, study: Study) -> Iterator[Check]:
    run = study["documents"]
    for rival in _RIVALS:
        pairs = zip(points_of(run, engine), points_of(run, rival), strict=True)
        ours = next((ours for ours, theirs in pairs if theirs.status == "memory"), None)
        if ours is None:
            yield Check(NAMES[rival], "it never ran out of memory", passed=False)
        else:
            numbers = f"out of memory at {ours.point.setting}; vertical: {spell(run, ours, MEMORY)}"
            yield Check(NAMES[rival], numbers, {"ok": True, "memory": False}.get(fate(run, ours)))


def _candidates(rival: str, factor: float, study: Study) -> Iterator[Check]:
    for key in ABLATIONS:
        yield from compare(study[key], SCAN, rival, CANDIDATES, factor)


def _compression(study: Study) -> Iterator[Check]:
    for key in ABLATIONS:
        for point in points_of(study[key], SCAN):
            if (packed := SUPER_BYTES.of(point)) and (plain := PLAIN_BYTES.of(point)):
                yield at_most(case_of(study[key], point), packed, plain, 0.5, SUPER_BYTES)


def _of_counting(
    statement: str,
    rule: str,
    sweeps: tuple[str, ...],
    checks: Callable[[str, Study], Iterable[Check]],
    ratio_of: str = "",
) -> Claim:
    scan, bitmap = partial(checks, SCAN), partial(checks, BITMAP)
    return Claim(VERTICAL_PAPER, statement, rule, sweeps, scan, ratio_of, bitmap)


CLAIMS = {
    "fewer-pairs": Claim(
        HASH_PAPER,
        "Eight buckets shrink C2 on 25 supermarket baskets",
        "At each count from 1 to 7, the real samples' mean C2 is at most 0.9 times Apriori's.",
        SAMPLES,
        _fewer_pairs,
        "Apriori's C2",
    ),
    "exponential": Claim(
        HASH_PAPER,
        "C2 grows exponentially as the minimum count falls",
        "Each step down in count multiplies the real samples' mean C2 by more than 1.1.",
        SAMPLES,
        _exponential_growth,
        "the C2 of the count above",
    ),
    "magnitude": Claim(
        HASH_PAPER,
        "Hashing makes C2 smaller by orders of magnitude",
        "C2 is at most a hundredth of Apriori's, on two datasets, with the paper's table and with "
        "the best one tried.",
        BUCKETS,
        _magnitude,
        "Apriori's C2",
    ),
    "one-pass": Claim(
        HASH_PAPER,
        "It scans the data once",
        "Only one level has candidates to count, on two datasets.",
        BUCKETS,
        _one_pass,
    ),
    "trimming": Claim(
        HASH_PAPER,
        "Fewer candidates and trimmed baskets make the later passes cheaper",
        f"Counting takes at most 0.9 times as long as Apriori's, {_BOTH_TABLES}.",
        BUCKETS,
        partial(_hashing, COUNTING, LESS, None),
        "Apriori's counting time",
    ),
    "hash-memory": Claim(
        HASH_PAPER,
        "It needs less memory than Apriori",
        f"Peak memory is at most 0.9 times Apriori's, {_BOTH_TABLES}.",
        BUCKETS,
        partial(_hashing, MEMORY, LESS, "memory"),
        "Apriori's memory",
    ),
    "hash-time": Claim(
        HASH_PAPER,
        "It is always faster than Apriori",
        f"It takes at most 0.9 times as long as Apriori, {_BOTH_TABLES}.",
        BUCKETS,
        partial(_hashing, SECONDS, LESS, "time"),
        "Apriori's time",
        says_always=True,
    ),
    "same-itemsets": Claim(
        VERTICAL_PAPER,
        "It finds the same itemsets as other miners",
        "Wherever it and another engine finish, the digests of all itemsets and counts are equal.",
        _ALL_RACES,
        _same_itemsets,
    ),
    "apriori-time": _of_counting(
        "It is no slower than Apriori with a trie",
        "At each support on three datasets, it takes at most 1.1 times as long.",
        _ALL_RACES,
        partial(_race, APRIORI, SAME),
        "Apriori's time",
    ),
    "fpgrowth-time": _of_counting(
        "It is faster than FP-growth",
        "At each support on three datasets, it takes at most 0.9 times as long.",
        _ALL_RACES,
        partial(_race, FPGROWTH, LESS),
        "FP-growth's time",
    ),
    "flat-memory": _of_counting(
        "Its memory stays nearly constant as support falls",
        "At each lower support on the documents, peak memory is at most twice that at 21%.",
        ("documents",),
        _flat_memory,
        "its memory at 21%",
    ),
    "less-memory": _of_counting(
        "It needs less memory than other miners at every support",
        "On the documents, peak memory is at most 0.9 times Apriori's and FP-growth's.",
        ("documents",),
        _less_memory,
        "their memory",
    )._replace(says_always=True),
    "lower-supports": _of_counting(
        "It reaches supports at which other miners run out of memory",
        "It finishes the support at which Apriori, and FP-growth, first run out of memory.",
        ("documents",),
        _lower_supports,
    ),
    "no-pruning": Claim(
        VERTICAL_PAPER,
        "Without pruning, the candidates are nearly the same",
        "It counts at most 1.1 times as many candidates of 3 or more items as with pruning.",
        ABLATIONS,
        partial(_candidates, PRUNED, SAME),
        "as many",
    ),
    "order": Claim(
        VERTICAL_PAPER,
        "Putting the rarest items first is what keeps the candidates few",
        "It counts at most 0.9 times as many candidates of 3 or more items as in reverse order.",
        ABLATIONS,
        partial(_candidates, FREQUENT_FIRST, LESS),
        "as many",
    ),
    "compression": Claim(
        VERTICAL_PAPER,
        "Super-candidates take much less space than plain candidates",
        "They take at most half as many bytes.",
        ABLATIONS,
        _compression,
        "the size",
    ),
}


def verdicts(study: Study) -> list[Verdict]:
    """On every claim that the study has the runs for."""
    return [verdict for claim in CLAIMS.values() if (verdict := judge(claim, study))]
