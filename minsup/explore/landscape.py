"""How many itemsets and rules each threshold gives, so that one can be chosen before mining."""

import json
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cache, lru_cache
from math import log
from pathlib import Path
from typing import Any, NamedTuple

lazy import pandas as pd

from minsup.data.loading import load
from minsup.model.limits import memory_limit_bytes, time_limit_seconds
from minsup.model.options import Kind
from minsup.model.thresholds import to_count
from minsup.model.transactions import Transactions
lazy from minsup.explore.survey import survey

RECORDED = Path(__file__).with_name("landscapes.json")
MOST_ITEMSETS, MOST_RULES = 2_000_000, 1_000_000
CONFIDENCES = tuple(range(10, 101, 10))  # percent
OVER_LIMIT = -1

_PERCENTAGES = (
    *map(Decimal, range(100, 10, -5)),
    *(Decimal(digit).scaleb(-power) for power in range(6) for digit in (10, 8, 6, 4, 3, 2, "1.5")),
)


class Capacity(NamedTuple):
    """The most that the page holds for one visitor, and the memory that finding it may take."""

    itemsets: int
    rules: int
    memory: int

    @classmethod
    def within(cls, kept_bytes: int, memory: int) -> Capacity:
        return cls(
            min(kept_bytes // 125, MOST_ITEMSETS), min(kept_bytes // 500, MOST_RULES), memory
        )


class SupportStep(NamedTuple):
    support: str  # such as "1.5%"
    min_count: int


@dataclass(frozen=True)
class Landscape:
    """Each series runs along `steps`, and ends where it passes the limit or the time ran out."""

    steps: list[SupportStep]
    itemsets: dict[Kind, list[int]]
    rules: list[list[int]]  # by step, then by `CONFIDENCES`; may hold OVER_LIMIT
    capacity: Capacity
    shuffled: list[int] = field(default_factory=list)  # frequent itemsets, after one shuffle
    title: str = ""

    def to_frame(self) -> pd.DataFrame:
        """A row for each support: its count, the itemsets of each kind, and rules by confidence.

        A number that was not counted, or was too large to count, is missing.
        """
        series: dict[str, Any] = {"frequent": self.itemsets["all"], "shuffled": self.shuffled}
        series |= {kind: self.itemsets[kind] for kind in ("closed", "maximal")}
        for column, percent in enumerate(CONFIDENCES):
            counts = (row[column] for row in self.rules)
            series[f"rules_{percent}"] = [None if n == OVER_LIMIT else n for n in counts]
        countable = {
            name: pd.Series([n if n is None or n < 2**63 else None for n in totals], dtype="Int64")
            for name, totals in series.items()
        }
        steps = self.steps[: max(map(len, series.values()))]
        return pd.DataFrame(steps, columns=["min_support", "min_count"]).assign(**countable)

    def _repr_html_(self) -> str:
        return self.to_frame().to_html(index=False, na_rep="")

    def explain(self, support: str) -> str:
        """What chance would give at one of the steps' supports; empty if that was not counted."""
        counted = zip(self.steps, self.itemsets["all"], self.shuffled, strict=False)
        return "".join(
            f"At {support} the baskets give {real:,} frequent itemsets. With their items "
            f"shuffled, they give {chance:,}."
            for step, real, chance in counted
            if step.support == support and real > 1
        )

    @property
    def is_complete(self) -> bool:
        """Whether every series went on to its limit, and none was cut short by the clock."""
        series = [*self.itemsets.values()]
        ended = [
            len(s) == len(self.steps) or max(s, default=0) > self.capacity.itemsets for s in series
        ]
        has_rules = len(self.rules) == self.n_within_limit or [OVER_LIMIT] in (
            row[-1:] for row in self.rules
        )
        return all(ended) and has_rules and len(self.shuffled) == len(self.itemsets["all"])

    def within(self, capacity: Capacity) -> Landscape:
        """What a survey with a smaller capacity would have found."""
        itemsets = {
            kind: totals[
                : next((i + 1 for i, n in enumerate(totals) if n > capacity.itemsets), None)
            ]
            for kind, totals in self.itemsets.items()
        }
        smaller = replace(self, itemsets=itemsets, capacity=capacity)
        rows = self.rules[: smaller.n_within_limit]
        rules = [[n if n <= capacity.rules else OVER_LIMIT for n in row] for row in rows]
        return replace(smaller, rules=rules, shuffled=self.shuffled[: len(itemsets["all"])])

    @property
    def n_within_limit(self) -> int:
        """How many steps are known to give no more itemsets than the page holds."""
        return sum(total <= self.capacity.itemsets for total in self.itemsets["all"])

    @property
    def first_over_limit(self) -> SupportStep | None:
        is_known = self.n_within_limit < len(self.itemsets["all"])
        return self.steps[self.n_within_limit] if is_known else None

    @property
    def likely_over_limit(self) -> SupportStep | None:
        """If counting ended before the limit: where growth at its last rate would pass it."""
        totals = self.itemsets["all"]
        if self.first_over_limit or len(totals) < 2:
            return None
        before, last = self.steps[len(totals) - 2 : len(totals)]
        rate = log(max(totals[-1], 1) / max(totals[-2], 1)) / log(before.min_count / last.min_count)
        room = log(self.capacity.itemsets / max(totals[-1], 1))
        lower = self.steps[len(totals) :]
        return next((s for s in lower if rate * log(last.min_count / s.min_count) > room), None)

    @property
    def has_too_many_rules(self) -> bool:
        return any(OVER_LIMIT in row for row in self.rules)

    @classmethod
    def uncounted(cls, data: Transactions, capacity: Capacity) -> Landscape:
        nothing: dict[Kind, list[int]] = {"all": [], "closed": [], "maximal": []}
        return cls(support_steps(data), nothing, [], capacity, title=data.title)


def support_steps(data: Transactions) -> list[SupportStep]:
    """Round supports with distinct counts, from the highest that gives anything down to one."""
    highest, steps = max(int(data.item_counts.max(initial=0)), 1), _all_steps(len(data))
    distinct: dict[int, SupportStep] = {}
    for step in steps:
        if step.min_count <= highest:
            distinct.setdefault(step.min_count, step)
    return list(distinct.values()) or steps[-1:]


@lru_cache  # every redraw of the page asks, and exact arithmetic is slow
def _all_steps(n_transactions: int) -> list[SupportStep]:
    supports = (f"{percentage.normalize():f}%" for percentage in _PERCENTAGES)
    return [SupportStep(each, to_count(n_transactions, each, None)) for each in supports]


def recording_of(data: Transactions) -> dict[str, Any]:
    """What scripts/record_landscapes.py counted in these very baskets, if they are bundled."""
    return _recordings().get(data.checksum, {})


@cache
def _recordings() -> dict[str, dict[str, Any]]:
    return dict(json.loads(RECORDED.read_text(encoding="utf-8")))


def recorded(data: Transactions, capacity: Capacity) -> Landscape | None:
    if not (found := recording_of(data)):
        return None
    series = found["itemsets"], found["rules"], capacity, found["shuffled"]
    return Landscape(support_steps(data), *series, data.title).within(capacity)


def landscape(data: Any, time_limit: float | None = 10) -> Landscape:
    """How many itemsets and rules each threshold gives, and how many itemsets chance would.

    Supports are tried from high to low, up to 2,000,000 itemsets and 1,000,000 rules.

    >>> landscape("supermarket").to_frame().iloc[5:8, :4]
      min_support  min_count  frequent  shuffled
    5          6%       9340        45        38
    6          4%       6227        98        81
    7          3%       4670       191       154

    Args:
        data: Anything that `load` takes.
        time_limit: About how many seconds to count for. The lowest supports are left out.
    """
    data, capacity = load(data), Capacity(MOST_ITEMSETS, MOST_RULES, memory_limit_bytes(None))
    return recorded(data, capacity) or survey(data, capacity, time_limit_seconds(time_limit))
