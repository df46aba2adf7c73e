"""From a study file to the plans that it stands for. All is checked before anything runs."""

import os
from collections import Counter
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

from minsup.bench.plan import (
    COMMAND,
    MOST_POINTS,
    Plan,
    Point,
    is_outsider,
    numeric_options,
    sweep,
    with_option,
)
from minsup.bench.study.inputs import StudyData, pitfalls, sources_of
from minsup.bench.study.keys import READING_KEYS, DatasetKeys, SharedKeys, StudyFile
from minsup.bench.study.miners import Miner, read_miners
from minsup.bench.study.names import file_names
from minsup.model.errors import InputError
from minsup.model.limits import parse_size


@dataclass(frozen=True, eq=False)
class Part:
    """One dataset with one thing swept. It becomes one saved run and one row of charts."""

    key: str  # in file names
    title: str
    data: StudyData
    plan: Plan
    miner_of: dict[Point, Miner]

    def case(self, point: Point) -> str:
        return f"{self.data.name} at {point.setting}"


@dataclass(frozen=True)
class DeclaredStudy:
    path: Path
    title: str
    miners: list[Miner]
    parts: list[Part]

    @property
    def datasets(self) -> list[StudyData]:
        return list({(p.data.name, p.data.checksum): p.data for p in self.parts}.values())

    @property
    def points(self) -> int:
        return sum(len(part.plan.points) for part in self.parts)


def read_study(path: str | os.PathLike[str], output: Path | None = None) -> DeclaredStudy:
    """Read and check a study file and its data. None of its miners is imported or run.

    Raises:
        InputError: Each problem, with its line and key.
    """
    file = StudyFile(Path(path))
    miners = read_miners(file, output)
    parts: list[Part] = []
    with file.at("memory_limit"):
        _check_size(file.keys)
    for index, own in enumerate(file.keys.dataset):
        shared = SharedKeys.model_fields.keys() - own.model_fields_set
        keys = own.model_copy(update={name: getattr(file.keys, name) for name in shared})
        for data in _datasets(file, index, keys):
            parts += _parts(file, index, keys, data, miners)
    file.refuse_if_faulty()
    parts = _told_apart(parts)
    return DeclaredStudy(file.path, file.keys.title or file.path.stem, miners, parts)


def _check_size(keys: SharedKeys) -> None:
    if keys.memory_limit is not None:
        parse_size(keys.memory_limit)


def _datasets(file: StudyFile, index: int, keys: DatasetKeys) -> list[StudyData]:
    reading = {name: getattr(keys, name) for name in READING_KEYS if name in keys.model_fields_set}
    with file.at("dataset", index, "data"):
        sources = sources_of(keys.data, file.path.resolve().parent)
        name = keys.name if len(sources) == 1 else None
        return [StudyData.read(source, name, reading) for source in sources]
    return []


def _parts(
    file: StudyFile, index: int, keys: DatasetKeys, data: StudyData, miners: list[Miner]
) -> list[Part]:
    """The last of the lists is swept, once for each combination of the others' values."""
    counts = keys.min_count
    if data.source in pitfalls() and not (keys.min_support or counts):
        counts = [pitfalls()[str(data.source)]["min_count"]]
    if bool(counts) == bool(keys.min_support):
        file.complain(("dataset", index), "A dataset needs either min_support or min_count.")
    if (most := max(keys.transactions, default=0)) > data.transactions:
        message = f"{data.name} has {data.transactions:,} transactions, not {most:,}."
        file.complain(("dataset", index, "transactions"), message)
    with file.at("dataset", index, "memory_limit"):
        _check_size(file.keys.dataset[index])
    threshold = "min_count" if counts else "min_support"
    lists: dict[str, list[Any]] = {
        f"{threshold}s": counts or keys.min_support,
        "transactions": keys.transactions,
        "threads": keys.threads,
    }
    long = [name for name, values in lists.items() if len(values) > 1]
    fixed = long if keys.sweep else long[:-1]
    parts = []
    for values in product(*(dict.fromkeys(map(_hashable, lists[name])) for name in fixed)):
        given = lists | {name: [value] for name, value in zip(fixed, values, strict=True)}
        steps = None
        with file.at("dataset", index, threshold):
            steps = _steps(keys, given) if lists[f"{threshold}s"] else None
        with file.at("dataset", index, *(["sweep"] if keys.sweep else [])):
            if steps and miners:
                parts.append(_part(data, steps, keys, miners))
    return parts


def _hashable(value: Any) -> Any:
    return str(value) if isinstance(value, list | dict) else value


def _steps(keys: DatasetKeys, lists: dict[str, list[Any]]) -> Plan:
    """The plan for one stand-in miner."""
    sizes = lists["transactions"]
    swept: dict[str, Any] = lists | {"transactions": sizes if len(sizes) > 1 else []}
    plan = sweep(
        ["eclat"],
        **swept,
        kind=keys.kind,
        max_len=keys.max_len,
        time_limit=keys.time_limit,
        repeats=keys.repeats,
        curve=keys.curve,
        skip_harder=keys.skip_harder,
    )
    size = {"transactions": sizes[0]} if len(sizes) == 1 else {}
    points = tuple(replace(point, **size) for point in plan.points)
    return replace(plan, points=points, judges_engines=True)


def _part(data: StudyData, steps: Plan, keys: DatasetKeys, miners: list[Miner]) -> Part:
    engines = {miner: [miner.engine] for miner in miners}
    for option, values in keys.sweep.items():
        with_option([miner.engine for miner in miners], option, values)  # is there any to sweep?
        for miner in miners:
            if miner.engine.partition(":")[0] in numeric_options()[option]:
                engines[miner] = with_option([miner.engine], option, values)
        steps = steps.over(option)
    has_command = any(miner.engine == COMMAND for miner in miners)
    miner_of = {
        replace(
            step,
            engine=engine,
            name=miner.name if miner.is_named else None,
            command=miner.command,
            parameters=miner.parameters,
            to_file=has_command and not is_outsider(engine),
            memory_limit=_bytes(keys.memory_limit),
        ): miner
        for step in steps.points
        for miner in miners
        for engine in engines[miner]
    }
    if len(miner_of) > MOST_POINTS:
        raise InputError(f"One sweep may have {MOST_POINTS:,} points. Split its values in two.")
    plan = replace(steps, points=tuple(miner_of))
    return Part("", data.name, data, plan, miner_of)


def _bytes(size: Any) -> int | None:
    try:
        return None if size is None else min(parse_size(size), 2**62)
    except InputError:  # reported against its own key
        return None


def _told_apart(parts: list[Part]) -> list[Part]:
    """Give different data different names, and each part a title and a key of its own."""
    names = Counter(name for name, _ in {(p.data.name, p.data.checksum) for p in parts})
    numbers: dict[tuple[str, str], int] = {}
    told = []
    for part in parts:
        data = part.data
        if names[data.name] > 1:
            earlier = sum(name == data.name for name, _ in numbers)
            number = numbers.setdefault((data.name, data.checksum), earlier + 1)
            data = replace(data, name=f"{data.name} ({number})")
        told.append(replace(part, data=data, title=_title(data, part.plan)))
    keys = file_names(part.data.name for part in told)
    return [replace(part, key=key) for part, key in zip(told, keys, strict=True)]


def _title(data: StudyData, plan: Plan) -> str:
    """The dataset, with what stays fixed along the axis."""
    point = plan.points[0]
    details = [
        plan.axis not in ("support", "count") and f"at {point.threshold}",
        plan.axis != "transactions" and point.transactions and f"first {point.transactions:,}",
        plan.axis != "threads" and point.threads > 1 and f"{point.threads} threads",
        point.kind != "all" and f"{point.kind} itemsets",
    ]
    return ", ".join([data.name, *(detail for detail in details if isinstance(detail, str))])
