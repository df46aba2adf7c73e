"""What is read off a measurement, and the names that engines go by in the findings."""

from collections.abc import Callable
from typing import NamedTuple

from minsup.bench.records import Measurement
from minsup.bench.table import format_seconds
from minsup.model.limits import format_size
from minsup.papers import sweeps

NAMES = {
    sweeps.APRIORI: "Apriori",
    sweeps.FPGROWTH: "FP-growth",
    "eclat": "Eclat",
    sweeps.PAPER_HASH: "Hash, 8 buckets, ASCII",
    sweeps.SIZED_HASH: "Hash, table sized to the data",
    **dict(
        zip(
            sweeps.HASH_FUNCTIONS,
            ("Hash, mixed", "Hash, ASCII (the paper's)", "Hash, 10x + y", "Hash, x * y"),
            strict=True,
        )
    ),
    sweeps.SCAN: "Vertical, scan (the paper's)",
    sweeps.BITMAP: "Vertical, bitmap (ours)",
    sweeps.PRUNED: "Rarest first, pruned",
    sweeps.FREQUENT_FIRST: "Commonest first",
    sweeps.FREQUENT_FIRST_PRUNED: "Commonest first, pruned",
}


class Quantity(NamedTuple):
    title: str  # of an axis
    read: Callable[[Measurement], float | None]
    spell: Callable[[float], str] = "{:,.0f}".format
    unit: float = 1  # of the axis

    def of(self, measurement: Measurement) -> float | None:
        return self.read(measurement) if measurement.status == "ok" else None


def _size(title: str, detail: str) -> Quantity:
    return Quantity(f"{title} (MB)", lambda point: int(point.details[detail]), format_size, 1e6)


SECONDS = Quantity("Time (s)", lambda point: point.seconds, format_seconds)
COUNTING = Quantity("Counting (s)", lambda point: point.phases.get("count"), format_seconds)
MEMORY = Quantity("Peak memory (MB)", lambda point: point.peak_bytes, format_size, 1e6)
C2 = Quantity("Candidate pairs (C2)", lambda point: point.c2)
ITEMSETS = Quantity("Frequent itemsets", lambda point: point.itemsets)
PASSES = Quantity("Passes", lambda point: sum(bool(level.candidates) for level in point.levels))
# Smaller ones are the same under any order, and pruning cannot remove them.
CANDIDATES = Quantity(
    "Candidates of 3 or more items",
    lambda point: sum(level.candidates or 0 for level in point.levels if level.k > 2),
)
REDUCED_BYTES = _size("Data without infrequent items", "reduced_bytes")
SUPER_BYTES = _size("Size of the candidates", "super_candidate_bytes")
PLAIN_BYTES = _size("Size of the candidates", "plain_candidate_bytes")
