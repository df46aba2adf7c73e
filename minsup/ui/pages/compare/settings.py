"""The page's settings as the text that was typed, and their way to a plan, a URL and back."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from minsup.bench.plan import Axis, Plan, engine_name, sweep
from minsup.model.engines import ENGINES
from minsup.model.errors import InputError
from minsup.model.thresholds import to_count

AXES: dict[Axis, str] = {
    "support": "Support (%)",
    "count": "Minimum count",
    "transactions": "Transactions",
    "buckets": "Hash buckets",
}
MOST_ENGINES = 16
MOST_VALUES = 20
MOST_CHARACTERS = 200

_ENOUGH_SECONDS = 3.0
_GROUPED = re.compile(r"(?<![\d.,])\d{1,3}(,\d{3})+(?![\d.]|,\d)")


@dataclass(frozen=True)
class Settings:
    """An empty text stands for what suits the dataset."""

    engines: tuple[str, ...] = tuple(ENGINES)
    sweep: Axis = "support"
    support: str = ""
    count: str = ""
    transactions: str = ""
    buckets: str = ""
    at: str = ""  # the threshold while something else is swept
    repeats: int = 3
    threads: int = 1
    seconds: int = 10
    megabytes: int = 1000

    def for_other_data(self) -> "Settings":
        return replace(self, support="", count="", transactions="", at="")

    def filled(self, supports: Sequence[str], n_transactions: int) -> "Settings":
        counts = dict.fromkeys(to_count(n_transactions, support, None) for support in supports)
        sizes = dict.fromkeys(max(n_transactions // 2**halved, 1) for halved in (4, 3, 2, 1, 0))
        suited: dict[str, Any] = {
            "support": ", ".join(supports),
            "count": ", ".join(map(str, counts)),
            "transactions": ", ".join(map(str, sizes)),
            "buckets": "8, 128, 2048, 32768, 524288",
            "at": supports[len(supports) // 2],
        }
        return replace(self, **{k: v for k, v in suited.items() if not getattr(self, k).strip()})

    def plan(self) -> Plan:
        values = _split(getattr(self, self.sweep), self.sweep)
        if self.sweep == "support":
            swept: dict[str, Any] = {"min_supports": [v.removesuffix("%") + "%" for v in values]}
        elif self.sweep == "count":
            swept = {"min_counts": list(map(_whole, values))}
        else:
            swept = {self.sweep: list(map(_whole, values)), **_threshold(self.at.strip())}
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

    def within(self, most: Mapping[str, int]) -> "Settings":
        bounded: dict[str, Any] = {k: max(min(getattr(self, k), v), 1) for k, v in most.items()}
        return replace(self, **bounded)

    def to_query(self, default: "Settings") -> dict[str, str | list[str] | None]:
        """What differs from the default."""
        query: dict[str, str | list[str] | None] = {}
        for field in fields(self):
            value = getattr(self, field.name)
            spelled = list(value) if field.name == "engines" else str(value)
            query[field.name] = None if value == getattr(default, field.name) else spelled
        return query

    @classmethod
    def from_query(cls, query: Mapping[str, list[str]]) -> "Settings":
        given: dict[str, Any] = {}
        for field in fields(cls):
            if not (texts := query.get(field.name)):
                continue
            if len(texts) > MOST_ENGINES or max(map(len, texts)) > MOST_CHARACTERS:
                raise InputError(f"The link's setting {field.name} is too long.")
            if field.name == "engines":
                given["engines"] = tuple(dict.fromkeys(texts))
            elif field.name == "sweep" and texts[-1] not in AXES:
                raise InputError(f"The link's sweep must be one of {', '.join(AXES)}.")
            else:
                given[field.name] = _whole(texts[-1]) if field.type is int else texts[-1]
        return cls(**given)

    @classmethod
    def from_plan(cls, plan: Plan) -> "Settings":
        """The nearest settings that this app can run: other people's functions are left out."""
        first, engines = plan.points[0], dict.fromkeys(map(plan.series, plan.points))
        values = dict.fromkeys(x for point in plan.points if (x := plan.x(point)) is not None)
        spelled = [f"{x:.15g}{'%' if plan.axis == 'support' else ''}" for x in values]
        swept: dict[str, Any] = {plan.axis: ", ".join(spelled)}
        if plan.axis in ("transactions", "buckets"):
            swept["at"] = first.min_support or str(first.min_count)
        return cls(
            engines=tuple(filter(_can_run, engines))[:MOST_ENGINES] or cls.engines,
            sweep=plan.axis,
            repeats=plan.repeats,
            threads=first.threads,
            seconds=round(first.time_limit or cls.seconds),
            megabytes=round(first.memory_limit / 10**6) if first.memory_limit else cls.megabytes,
            **swept,
        )


def _can_run(engine: str) -> bool:
    try:
        return bool(engine_name(engine, allow_code=False))
    except InputError:
        return False


def _split(typed: str, axis: Axis) -> list[str]:
    if axis == "support":
        if re.search(r"(?<![\d.])0,\d", typed):
            raise InputError("Write decimals with a point, such as 0.5%.")
    elif re.search(r"\s|,0", typed.strip()):  # "100,200" is two values; "1,000" is one
        typed = _GROUPED.sub(lambda number: number[0].replace(",", ""), typed)
    values = re.findall(r"[^\s,;]+", re.sub(r"\s+%", "%", typed))
    if not 0 < len(values) <= MOST_VALUES:
        raise InputError(f"Give from 1 to {MOST_VALUES} values, with commas between them.")
    return values


def _whole(typed: str) -> int:
    if not typed.isdecimal() or len(typed) > 18:
        raise InputError(f"{typed!r} is not a whole number.")
    return int(typed)


def _threshold(typed: str) -> dict[str, Any]:
    return {"min_counts": [_whole(typed)]} if typed.isdecimal() else {"min_supports": [typed]}
