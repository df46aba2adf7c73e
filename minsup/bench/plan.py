"""What to measure."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from pydantic import Field

from minsup.bench.outsiders.peers import PEERS
from minsup.model.engines import ENGINES, EngineSpec, label_of
from minsup.model.errors import InputError
from minsup.model.limits import Size, parse_size, time_limit_seconds
from minsup.model.options import Kind
from minsup.model.thresholds import Share, parse_share, positive_integer, share_text, to_count

# "option" is any numeric option of an engine but `buckets`, which saved runs know by its name.
Axis = Literal["support", "count", "transactions", "threads", "buckets", "option"]
# The bounds are checked when a saved run is opened.
Text = Annotated[str, Field(max_length=2000)]
Count = Annotated[int, Field(ge=0, lt=2**63)]
Positive = Annotated[int, Field(ge=1, lt=2**63)]
Amount = Annotated[float, Field(ge=0, le=1e18)]

MOST_POINTS = 2000
MOST_REPEATS = 1000
DEFAULT_SECONDS = 60.0

COMMAND = "command"  # the engine of a point that runs a program

_FUNCTION = re.compile(r"(?:[^\W\d][\w.]*|.+\.py):[^\W\d][\w.]*")
_AXIS_FIELDS = {
    "support": "min_support",
    "count": "min_count",
    "transactions": "transactions",
    "threads": "threads",
}
_AXIS_TITLES = {
    "support": "Minimum support",
    "count": "Minimum count",
    "buckets": "Hash buckets",
    "percent": "Sample size (%)",
}


@dataclass(frozen=True)
class Point:
    """One miner at one threshold. The limits hold for each run of it.

    Args:
        engine: An engine's spelling, a peer, `module:function`, `file.py:function` or "command".
        min_support, min_count: The threshold, as one or the other.
        transactions: Use only the first so many.
        threads: For a miner that can use them.
        time_limit: In seconds.
        memory_limit: In bytes. By default, half of the free memory.
        max_len, kind: As in `minsup.mine`.
        name: What a study calls the miner.
        command: The program and its arguments, if `engine` is "command".
        parameters: A function's further arguments, as a JSON object.
        to_file: Whether an engine is timed as a command is: from a FIMI file to a file of itemsets.

    >>> Point("vertical:counting=bitmap", "2%").title
    'Vertically sorted Apriori (bitmap counting) at 2%'
    """

    engine: Text
    min_support: Text | None = None
    min_count: Positive | None = None
    transactions: Positive | None = None
    threads: Positive = 1
    time_limit: Amount | None = DEFAULT_SECONDS
    memory_limit: Positive | None = None
    max_len: Positive | None = None
    kind: Kind = "all"
    name: Text | None = None
    command: Annotated[tuple[Text, ...], Field(max_length=200)] = ()
    parameters: Text = "{}"
    to_file: bool = False

    def __post_init__(self) -> None:
        self.count_for(n_transactions=1)
        if self.max_len and is_outsider(self.engine):
            raise InputError(f"max_len needs one of minsup's own engines, not {self.engine}.")
        if (peer := PEERS.get(self.engine)) and self.kind not in peer.kinds:
            raise InputError(f"{self.engine} cannot find {self.kind} itemsets.")

    def count_for(self, n_transactions: int) -> int:
        return to_count(n_transactions, self.min_support, self.min_count)

    def timed(self, streamed: bool = False) -> str:
        """What its time and memory cover."""
        if self.to_file or self.engine == COMMAND:
            return "file to file"
        return "reading and mining" if streamed else "mining only"

    @property
    def label(self) -> str:
        return self.name or miner_label(self.engine)

    @property
    def threshold(self) -> str:
        return self.min_support or f"count {self.min_count:,}"

    @property
    def setting(self) -> str:
        first = f" of the first {self.transactions:,}" if self.transactions else ""
        return self.threshold + first + f" on {self.threads} threads" * (self.threads > 1)

    @property
    def title(self) -> str:
        return f"{self.label} at {self.setting}"


@dataclass(frozen=True)
class Plan:
    """Points in the order in which they are measured. `sweep` makes one.

    Args:
        axis: What is swept.
        points: The points.
        repeats: Timed runs of each point.
        curve: Whether one more run, untimed, records memory over time.
        skip_harder: Whether a miner that passed a limit is spared lower thresholds and more data.
        enough_seconds: Stop repeating a point once it has taken this long.
        option: The name of the swept option, if the axis is "option".
        judges_engines: Whether minsup's own answers are marked, as an outside miner's always are.

    >>> plan = Plan("count", (Point("eclat", min_count=9), Point("eclat", min_count=3)))
    >>> plan.axis_title, [plan.x(point) for point in plan.points]
    ('Minimum count', [9, 3])
    """

    axis: Axis
    points: Annotated[tuple[Point, ...], Field(min_length=1, max_length=MOST_POINTS)]
    repeats: Positive = 3
    curve: bool = True
    skip_harder: bool = True
    enough_seconds: Amount | None = None
    option: Annotated[str, Field(pattern=r"^\w{0,50}$")] = ""
    judges_engines: bool = False

    def __post_init__(self) -> None:
        if (name := _AXIS_FIELDS.get(self.axis)) and not all(getattr(p, name) for p in self.points):
            raise InputError(f"Every point of a sweep over {self.axis} needs {name}.")

    def over(self, option: str) -> Plan:
        """The same points, along the axis of an engine's option."""
        if option == "buckets":
            return replace(self, axis="buckets")
        return replace(self, axis="option", option=option)

    @property
    def swept(self) -> str:
        """The axis, or the name of the option that it stands for."""
        return self.option or self.axis

    @property
    def axis_title(self) -> str:
        return _AXIS_TITLES.get(self.swept, self.swept.capitalize())

    def x(self, point: Point) -> float | None:
        """Where the point lies on the axis: support is in percent. None if it lacks the option."""
        if self.axis == "support":
            percent = float(100 * parse_share(str(point.min_support), "min_support"))
            return max(percent, sys.float_info.min)  # never 0, which a log axis cannot show
        if name := _AXIS_FIELDS.get(self.axis):
            return int(getattr(point, name))
        if match := self._swept_setting.search(point.engine):
            return float(match[1]) if "." in match[1] else int(match[1])
        return None

    def series(self, point: Point) -> str:
        """The key of the point's line: its name, or its engine without the option that is swept."""
        if self.axis in _AXIS_FIELDS:
            return point.name or point.engine
        return point.name or self._swept_setting.sub("", point.engine).rstrip(":,")

    def labels(self, marked: bool = False) -> dict[str, str]:
        """What to call each line, by its key. With `marked`, an addition is called one."""
        labels = {}
        for point in self.points:
            swept = "" if self.x(point) is None else self.swept
            label = point.name or miner_label(self.series(point), marked=marked, without=swept)
            labels[self.series(point)] = label
        times = Counter(labels.values())
        return {key: f"{name} [{key}]" if times[name] > 1 else name for key, name in labels.items()}

    def is_harder(self, point: Point, than: Point) -> bool:
        """Whether the two differ only in that `point` has a lower threshold or more data."""
        if self.axis not in ("support", "count", "transactions"):
            return False
        x, other = self.x(point) or 0, self.x(than) or 0
        if not (x > other if self.axis == "transactions" else x < other):
            return False
        swept = _AXIS_FIELDS[self.axis]
        return vars(point) | {swept: getattr(than, swept)} == vars(than)

    @property
    def _swept_setting(self) -> re.Pattern[str]:
        return re.compile(rf"(?<=[:,]){self.swept}=([0-9]{{1,18}}(?:\.[0-9]+)?)(?:,|$)")


def miner_label(engine: str, details: Mapping[str, object] | None = None, **options: Any) -> str:
    """Like `minsup.model.engines.label_of`, which has the options, but it knows the peers too."""
    return PEERS[engine].title if engine in PEERS else label_of(engine, details, **options)


def names_code(engine: str) -> bool:
    """Whether measuring it would run a user's function or program."""
    is_function = _FUNCTION.fullmatch(engine) and engine.partition(":")[0].lower() not in ENGINES
    return bool(is_function) or engine == COMMAND


def is_outsider(engine: str) -> bool:
    """Whether it is a peer, or a user's function or program."""
    return engine in PEERS or names_code(engine)


def numeric_options() -> dict[str, list[str]]:
    """The options that can be swept, each with the engines that have it."""
    found: dict[str, list[str]] = {}
    for name, engine in ENGINES.items():
        for key, option in engine.options.items():
            if option.is_number:
                found.setdefault(key, []).append(name)
    return found


def engine_name(engine: str | Callable[..., Any], *, allow_code: bool = True) -> str:
    """The one spelling of an engine, a peer or a user's function. Nothing is imported."""
    name = _name_of(engine) if callable(engine) else str(engine).strip()
    if peer := PEERS.get(name.lower()):
        if not peer.installed:
            raise InputError(f"{name} is not installed. Run: pip install {peer.package}")
        return name.lower()
    if allow_code and names_code(name) and name != COMMAND:
        return name
    return str(EngineSpec.parse(name))


def _name_of(function: Callable[..., Any]) -> str:
    """The name by which a worker process can import the function."""
    name = f"{getattr(function, '__module__', '')}:{getattr(function, '__qualname__', '')}"
    if not names_code(name) or name.startswith("__main__:"):
        raise InputError(
            f"A worker process must be able to import {function!r}. Define it at the top level "
            "of a module of its own, not named like an engine."
        )
    return name


def sweep(
    engines: Iterable[str | Callable[..., Any]],
    min_supports: Sequence[Share] = (),
    *,
    min_counts: Sequence[int] = (),
    transactions: Sequence[int] = (),
    buckets: Sequence[int] = (),
    options: Mapping[str, Sequence[float | str]] | None = None,
    kind: Kind = "all",
    max_len: int | None = None,
    threads: int | Sequence[int] = 1,
    time_limit: float | None = DEFAULT_SECONDS,
    memory_limit: Size | None = None,
    repeats: int = 3,
    curve: bool = True,
    skip_harder: bool = True,
    enough_seconds: float | None = None,
    allow_code: bool = True,
) -> Plan:
    """Every engine at every threshold, easiest first. Or something else, at one threshold.

    Args:
        engines: Each is `name:option=value,...`, a peer's name, `module:function`,
            `file.py:function` or a function.
        min_supports, min_counts: The thresholds, as one or the other.
        transactions: Sweep over the first so many transactions.
        buckets: Sweep over the size of the hash table.
        options: Sweep over one numeric option, as in `{"parts": [2, 4, 8]}`. Engines without it
            are measured once.
        kind, max_len: As in `minsup.mine`.
        threads: A number, or a list to sweep over.
        time_limit, memory_limit: For each run.
        repeats, curve, skip_harder, enough_seconds: See `Plan`.
        allow_code: Whether an engine may be a function.

    >>> [point.title for point in sweep(["apriori", "eclat"], ["1%", "2%"]).points]
    ['Apriori at 2%', 'Eclat at 2%', 'Apriori at 1%', 'Eclat at 1%']
    """
    names = list(dict.fromkeys(engine_name(e, allow_code=allow_code) for e in _several(engines)))
    if not names:
        raise InputError("Choose at least one engine.")
    thresholds = _thresholds(_several(min_supports), _several(min_counts))
    counts = _rising(_several(threads), "threads") or [1]
    lists = {"transactions": transactions, "buckets": buckets, **(options or {})}
    swept = {name: listed for name, values in lists.items() if (listed := _several(values))}
    if len(swept) + (len(thresholds) > 1) + (len(counts) > 1) > 1:
        raise InputError(
            "Sweep over one of thresholds, transactions, threads and an engine's option at a time."
        )
    seconds = time_limit_seconds(time_limit)
    common: dict[str, Any] = {
        "kind": kind,
        "max_len": None if max_len is None else _bounded(max_len, "max_len"),
        "threads": counts[0],
        "time_limit": float(seconds) if seconds <= 1e9 else None,
        "memory_limit": None if memory_limit is None else min(parse_size(memory_limit), 2**62),
    }
    axis: Axis = "support" if "min_support" in thresholds[0] else "count"
    steps, option = thresholds, ""
    if len(counts) > 1:
        axis, steps = "threads", [thresholds[0] | {"threads": n} for n in counts]
    elif "transactions" in swept:
        axis = "transactions"
        steps = [thresholds[0] | {"transactions": n} for n in _rising(swept[axis], axis)]
    elif swept:
        ((option, values),) = swept.items()
        names = with_option(names, option, values)
    if len(steps) * len(names) > MOST_POINTS:
        raise InputError(f"A sweep may have at most {MOST_POINTS:,} points.")
    points = tuple(Point(name, **common | step) for step in steps for name in names)
    repeats = _bounded(repeats, "repeats", MOST_REPEATS)
    plan = Plan(axis, points, repeats, curve, skip_harder, enough_seconds)
    return plan.over(option) if option else plan


def _several(values: Any) -> list[Any]:
    return (
        list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    )


def _bounded(value: object, name: str, most: int = 2**62) -> int:
    if (number := positive_integer(value, name)) > most:
        raise InputError(f"{name} must be at most {most:,}, not {value}.")
    return number


def _rising(values: Iterable[object], name: str) -> list[int]:
    return sorted({_bounded(value, name) for value in values})


def _thresholds(supports: list[Share], counts: list[int]) -> list[dict[str, Any]]:
    if bool(supports) == bool(counts):
        raise InputError(
            'Give thresholds either as supports (--min-support), such as "2%", '
            "or as counts (--min-count)."
        )
    if counts:
        return [{"min_count": count} for count in reversed(_rising(counts, "min_count"))]
    spelled = {parse_share(support, "min_support"): share_text(support) for support in supports}
    return [{"min_support": spelled[share]} for share in sorted(spelled, reverse=True)]


def with_option(engines: list[str], option: str, values: list[Any]) -> list[str]:
    """The other engines once, as a reference, then those with the option at each of its values."""
    if not (owners := numeric_options().get(option)):
        known = ", ".join(numeric_options())
        raise InputError(f"No engine has a numeric option {option!r}. Choose from {known}.")
    if not (specs := [EngineSpec.parse(e) for e in engines if e.partition(":")[0] in owners]):
        raise InputError(f"A sweep over {option} needs the engine {' or '.join(owners)}.")
    varied = {}
    for value in values:
        for spec in (spec.with_options(**{option: value}) for spec in specs):
            if not (number := spec.options[option]).replace(".", "").isdecimal():
                raise InputError(f"A sweep over {option} takes numbers, not {number!r}.")
            varied[str(spec)] = float(number)
    others = [engine for engine in engines if engine.partition(":")[0] not in owners]
    return others + sorted(varied, key=varied.__getitem__)
