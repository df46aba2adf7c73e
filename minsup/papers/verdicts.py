"""A claim becomes checks on the measurements. It holds if all pass, and in part if some do."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from minsup.bench.records import STATUS_WORDS, Measurement, Run, Status
from minsup.papers.exhibits import Cell, Table
from minsup.papers.experiments import Paper
from minsup.papers.quantities import Quantity
from minsup.papers.study import Study

Outcome = Literal["holds", "holds in part", "does not hold", "not measured"]

_RESULTS = {True: "passes", False: "fails", None: "undecided"}


class Check(NamedTuple):
    case: str
    numbers: str
    passed: bool | None  # None if a run that did not finish leaves the case open
    ratio: float | None = None


class Claim(NamedTuple):
    paper: Paper
    statement: str
    rule: str
    sweeps: tuple[str, ...]
    checks: Callable[[Study], Iterable[Check]]
    ratio_of: str = ""  # what the checks' ratios compare
    # The same checks for bitmap counting, which is not the paper's and decides nothing.
    bitmap_checks: Callable[[Study], Iterable[Check]] = lambda study: ()
    says_always: bool = False  # then one failing case refutes it


class Verdict(NamedTuple):
    claim: Claim
    checks: list[Check]
    bitmap_checks: list[Check]

    @property
    def outcome(self) -> Outcome:
        passed = [check.passed for check in self.checks if check.passed is not None]
        if not passed:
            return "not measured"
        if all(passed):
            return "holds"
        return "holds in part" if any(passed) and not self.claim.says_always else "does not hold"

    @property
    def summary(self) -> str:
        tally = self._tally(self.checks)
        summary = f"{tally[0].upper()}{tally[1:]}."
        if self.bitmap_checks:
            summary += f" With our bitmap counting: {self._tally(self.bitmap_checks)}."
        return summary

    def to_table(self) -> Table:
        rows: list[list[Cell]] = [
            [check.case, check.numbers, _RESULTS[check.passed]] for check in self.checks
        ]
        return Table(f"Rule: {self.claim.rule}", ["Case", "Numbers", "Result"], rows)

    def _tally(self, checks: list[Check]) -> str:
        passed = [check.passed for check in checks if check.passed is not None]
        if not passed:
            return "no case could be compared"
        tally = f"{sum(passed)} of {len(passed)} cases pass"
        if undecided := len(checks) - len(passed):
            tally += f" ({undecided} more undecided)"
        ratios = sorted(check.ratio for check in checks if check.ratio is not None)
        if not ratios:
            return tally
        ends = dict.fromkeys(_spell_ratio(ratio) for ratio in (ratios[0], ratios[-1]))
        return f"{tally}, at {' to '.join(ends)} times {self.claim.ratio_of}"


def checks_table(verdicts: Iterable[Verdict]) -> Table:
    rows: list[list[Cell]] = [
        [each.claim.paper.name, each.claim.statement, each.outcome, each.claim.rule, *row]
        for each in verdicts
        for row in each.to_table().rows or [[None] * 3]
    ]
    return Table(
        "Verdicts", ["paper", "claim", "verdict", "rule", "case", "numbers", "result"], rows
    )


def _spell_ratio(ratio: float) -> str:
    return f"{ratio:.2f}" if 0.1 <= ratio < 10 else f"{float(f'{ratio:.2g}'):,g}"


def judge(claim: Claim, study: Study) -> Verdict | None:
    """None unless every sweep that the claim rests on has run to its end."""
    if not all(key in study and study[key].complete for key in claim.sweeps):
        return None
    return Verdict(claim, list(claim.checks(study)), list(claim.bitmap_checks(study)))


def points_of(run: Run, engine: str) -> list[Measurement]:
    return [point for point in run.measurements if point.point.engine == engine]


def fate(run: Run, measurement: Measurement) -> Status:
    """Its status. A skipped point would have met the limit that its engine met earlier."""
    if measurement.status != "skipped":
        return measurement.status
    tried = [p for p in points_of(run, measurement.point.engine) if p.status != "skipped"]
    return tried[-1].status


def spell(run: Run, measurement: Measurement, quantity: Quantity) -> str:
    value = quantity.of(measurement)
    if value is not None:
        return quantity.spell(value)
    return STATUS_WORDS[fate(run, measurement)] + " earlier" * (measurement.status == "skipped")


def case_of(run: Run, measurement: Measurement) -> str:
    return f"{run.dataset.title} at {measurement.point.setting}"


def at_most(case: str, ours: float, theirs: float, factor: float, quantity: Quantity) -> Check:
    numbers = f"{quantity.spell(ours)} against {quantity.spell(theirs)}"
    return Check(case, numbers, ours <= factor * theirs, ours / theirs)


def compare(
    run: Run, ours: str, theirs: str, quantity: Quantity, factor: float, limit: Status | None = None
) -> Iterator[Check]:
    """At each threshold, whether our engine needs at most `factor` times what theirs does.

    An engine that met `limit` needs more than one that finished. No other failure says anything.
    """
    for mine, other in zip(points_of(run, ours), points_of(run, theirs), strict=True):
        value, rival = quantity.of(mine), quantity.of(other)
        if value is not None and rival:
            yield at_most(case_of(run, mine), value, rival, factor, quantity)
        else:
            is_decided = {fate(run, mine), fate(run, other)} == {"ok", limit}
            numbers = f"{spell(run, mine, quantity)} against {spell(run, other, quantity)}"
            yield Check(case_of(run, mine), numbers, mine.status == "ok" if is_decided else None)
