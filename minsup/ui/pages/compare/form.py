"""What is filled in above the charts, as it was typed, and its way to a plan and back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from minsup.bench.plan import Plan, engine_name, sweep
from minsup.model.engines import COMPARED
from minsup.model.errors import InputError
from minsup.model.thresholds import to_count
from minsup.ui.pages.compare import typed

MOST_ENGINES = 16

_ENOUGH_SECONDS = 3.0


class Swept(NamedTuple):
    title: str
    box: str  # the label of the box for its values
    usual: str = ""  # values that suit any dataset


SWEPT = {
    "support": Swept("Support (%)", "Supports, in percent"),
    "count": Swept("Minimum count", "Minimum counts"),
    "transactions": Swept("Transactions", "Use the first … transactions"),
    "buckets": Swept("Hash buckets", "Numbers of buckets", "8, 128, 2048, 32768, 524288"),
    "parts": Swept("SON's parts", "Numbers of parts", "1, 2, 4, 8, 16"),
    "percent": Swept("Toivonen's sample", "Sample sizes, in percent", "10%, 20%, 40%, 80%"),
}
THRESHOLDS = ("support", "count")


@dataclass(frozen=True)
class Form:
    """An empty text stands for what suits the dataset."""

    engines: tuple[str, ...] = COMPARED
    sweep: str = "support"
    values: str = ""
    at: str = ""  # the threshold while something else is swept
    repeats: int = 3
    threads: int = 1
    seconds: int = 10
    megabytes: int = 1000

    def filled(self, supports: Sequence[str], n_transactions: int) -> Form:
        suited = {
            "support": supports,
            "count": [to_count(n_transactions, support, None) for support in supports],
            "transactions": [max(n_transactions // 2**halved, 1) for halved in (4, 3, 2, 1, 0)],
        }
        usual = SWEPT[self.sweep].usual or ", ".join(map(str, dict.fromkeys(suited[self.sweep])))
        return replace(
            self, values=self.values or usual, at=self.at or supports[len(supports) // 2]
        )

    def plan(self) -> Plan:
        in_percent = self.sweep in ("support", "percent")
        values = (typed.percentages if in_percent else typed.whole_numbers)(self.values)
        swept: dict[str, Any]
        if self.sweep in THRESHOLDS:
            swept = {f"min_{self.sweep}s": values}
        elif self.sweep == "transactions":
            swept = {"transactions": values, **_threshold(self.at)}
        else:
            swept = {"options": {self.sweep: values}, **_threshold(self.at)}
        return sweep(
            self.engines,
            **swept,
            repeats=self.repeats,
            threads=self.threads,
            time_limit=self.seconds,
            memory_limit=self.megabytes * 10**6,
            enough_seconds=_ENOUGH_SECONDS,
            allow_code=False,
        )

    @classmethod
    def of(cls, plan: Plan) -> Form:
        """The nearest form that this app can run: other people's code is left out."""
        first = plan.points[0]
        if plan.swept not in SWEPT:
            alike = tuple(p for p in plan.points if bool(p.min_count) == bool(first.min_count))
            plan = Plan("count" if first.min_count else "support", alike, plan.repeats)
        runnable = (replace(p, name=None) for p in plan.points if _can_run(p.engine))
        form = cls(
            engines=tuple(dict.fromkeys(map(plan.series, runnable)))[:MOST_ENGINES] or cls.engines,
            repeats=plan.repeats,
            threads=first.threads,
            seconds=round(first.time_limit or cls.seconds),
            megabytes=round(first.memory_limit / 10**6) if first.memory_limit else cls.megabytes,
        )
        values = dict.fromkeys(x for point in plan.points if (x := plan.x(point)) is not None)
        unit = "%" if plan.swept in ("support", "percent") else ""
        form = replace(form, sweep=plan.swept, values=", ".join(f"{x:.15g}{unit}" for x in values))
        if plan.swept in THRESHOLDS:
            return form
        if first.min_support:
            percent = Plan("support", (first,)).x(first)
            return replace(form, at=f"{percent:.15g}%")
        return replace(form, at=f"count {first.min_count}")


def _can_run(engine: str) -> bool:
    try:
        return bool(engine_name(engine, allow_code=False))
    except InputError:
        return False


def _threshold(at: str) -> dict[str, Any]:
    """A bare number is in percent, as in the box of supports."""
    if count := re.fullmatch(r"\s*count\s*([\d,]{1,18})\s*", at, re.IGNORECASE):
        return {"min_counts": typed.whole_numbers(count[1].replace(",", ""))}
    if re.fullmatch(r"\s*(100|\d{0,2}(\.\d+)?)\s*%?\s*", at) and at.strip(" %"):
        return {"min_supports": typed.percentages(at)}
    raise InputError(
        f"“{at}” is no threshold. Write one support in percent, such as 0.5, or a count, such as "
        "“count 500”."
    )
