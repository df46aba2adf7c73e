"""What a measurement proves: a range in which the true value lies.

The range allows for noise, for runs that gave out, and for results that one engine holds in memory
and another on disk. A case is decided only if it comes out the same anywhere in the ranges.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from minsup.bench.outsiders.peers import PEERS
from minsup.bench.records import MEMORY_RESOLUTION, Measurement, Run
from minsup.charts.quantities import COUNTING, MEMORY, SECONDS, Quantity

# Differences of under a tenth count as none.
LESS, SAME = 0.9, 1.1
# A time is uncertain by its repeats' spread, and at the least by these.
NOISE_SECONDS, NOISE_SHARE, UNREPEATED_SHARE = 0.005, 0.03, 0.05
# An itemset takes this much, and as much again while it is copied into the result.
_ITEM_BYTES, _COUNT_BYTES, _COPIES = 4, 8, 2


class Evidence(NamedTuple):
    words: str
    low: float = 0
    high: float = math.inf
    value: float | None = None  # if the run finished


class Check(NamedTuple):
    where: str  # the data, and anything else that a group of cases shares
    setting: str
    numbers: str
    passed: bool | None  # None if the evidence leaves it open
    ratio: float | None = None


def exact(value: float, quantity: Quantity) -> Evidence:
    return Evidence(quantity.spell(value), value, value, value)


def evidence(run: Run, row: Measurement, quantity: Quantity) -> Evidence:
    value = quantity.of(row)
    found = (
        _lower_bound(run, row, quantity) if value is None else _around(value, run, row, quantity)
    )
    if quantity is SECONDS and _only_counts(row):
        # Python feeds a peer its lines, which is no fault of its algorithm. That took at most as
        # long as its easiest point.
        feeding = rows_of(run, row.point.engine)[0].seconds or math.inf
        return found._replace(low=max(found.low - feeding, 0))
    return found


def _only_counts(row: Measurement) -> bool:
    return row.point.engine in PEERS and PEERS[row.point.engine].itemsets is None


def _around(value: float, run: Run, row: Measurement, quantity: Quantity) -> Evidence:
    low = high = value
    if quantity is MEMORY:
        low -= _result_bytes(run, row) + MEMORY_RESOLUTION
        high += MEMORY_RESOLUTION
    elif quantity in (SECONDS, COUNTING):
        share = UNREPEATED_SHARE if row.spread is None else NOISE_SHARE
        noise, whole = max(NOISE_SECONDS, share * value), row.seconds or 0
        low -= max(noise, whole - min(row.samples))
        high += max(noise, max(row.samples) - whole)
    return Evidence(quantity.spell(value), max(low, 0), high, value)


def _lower_bound(run: Run, row: Measurement, quantity: Quantity) -> Evidence:
    """A skipped point needs at least what the easier one had reached when it gave out."""
    tried = last_tried(run, row)
    words = tried.outcome + " earlier" * (tried is not row)
    reached = quantity.reached(tried)
    if not reached or tried.status not in ("time", "memory"):
        return Evidence(words)
    words = f"over {quantity.spell(reached)} ({words})"
    if quantity is MEMORY:
        reached -= math.inf if tried.filled_by == "results" else _result_bytes(run, tried)
    return Evidence(words, max(reached, 0))


def _result_bytes(run: Run, row: Measurement) -> float:
    """The most memory that holding the itemsets could have cost this miner."""
    if _only_counts(row):
        return 0
    for other in run.measurements:
        if other.levels and other.status == "ok" and other.point.setting == row.point.setting:
            sizes = (n.frequent * (n.k * _ITEM_BYTES + _COUNT_BYTES) for n in other.levels)
            return _COPIES * sum(sizes)
    return math.inf


def rows_of(run: Run, engine: str) -> list[Measurement]:
    return [row for row in run.measurements if row.point.engine == engine]


def last_tried(run: Run, row: Measurement) -> Measurement:
    if row.status != "skipped":
        return row
    return [each for each in rows_of(run, row.point.engine) if each.status != "skipped"][-1]


def at_most(where: str, setting: str, ours: Evidence, theirs: Evidence, factor: float) -> Check:
    passed = None
    if ours.high <= factor * theirs.low:
        passed = True
    elif ours.low > factor * theirs.high:
        passed = False
    ratio = ours.value / theirs.value if ours.value is not None and theirs.value else None
    return Check(where, setting, f"{ours.words} against {theirs.words}", passed, ratio)


def compare(
    run: Run, ours: str, theirs: str, quantity: Quantity, factor: float, where: str
) -> Iterator[Check]:
    """At each threshold, whether our engine needs at most `factor` times what theirs does."""
    for mine, other in zip(rows_of(run, ours), rows_of(run, theirs), strict=False):
        sides = evidence(run, mine, quantity), evidence(run, other, quantity)
        yield at_most(where, mine.point.setting, *sides, factor)
