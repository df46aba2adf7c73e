"""Working through a plan, a point at a time."""

import hashlib
import os
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from minsup.bench import store
from minsup.bench.measuring.engines import EngineMeasurer, warm_up
from minsup.bench.measuring.measurer import unmeasured
from minsup.bench.measuring.outsiders import OutsiderMeasurer
from minsup.bench.outsiders import process
from minsup.bench.outsiders.peers import PEERS
from minsup.bench.plan import (
    COMMAND,
    DEFAULT_SECONDS,
    Plan,
    Point,
    engine_name,
    is_outsider,
    names_code,
)
from minsup.bench.records import STATUS_WORDS, Dataset, Measurement, Run
from minsup.data.catalog import CATALOG
from minsup.data.loading import load
from minsup.model.engines import ENGINES
from minsup.model.errors import InputError
from minsup.model.transactions import Transactions
from minsup.workers import gauges
from minsup.workers.worker import Limits, Worker, WorkerError

__all__ = ["advance", "begin", "run", "source_of", "warm_up"]


def run(
    data: Any,
    plan: Plan,
    *,
    stream: bool = False,
    resume: str | os.PathLike[str] | None = None,
    on_point: Callable[[Run], object] = lambda run: None,
    watch: Callable[[], object] = lambda: None,
) -> Run:
    """Measure every point of a plan.

    Args:
        data: Anything that `minsup.load` takes.
        plan: From `sweep`.
        stream: Hand each run the path of the file `data`, so that reading is part of every
            miner's time and memory.
        resume: A file in which the run is saved after each point. Points that it already holds
            for the same data, repeats, machine and versions are not measured again.
        on_point: Gets the run so far after each point.
        watch: Called many times a second. It may raise to stop at once.

    >>> from minsup import bench
    >>> plan = bench.sweep(["apriori", "eclat"], min_counts=[2], repeats=1)
    >>> bench.run("han-allelectronics", plan).verdict
    'All engines that finished found the same itemsets (1 check by digest).'
    """
    source = source_of(data, stream)
    current = begin(source, plan)
    known = _reusable(store.load(resume), current) if resume and os.path.exists(resume) else {}
    for engine in dict.fromkeys(point.engine for point in plan.points):
        if engine != COMMAND and names_code(engine_name(engine)):
            _check_import(engine, watch)
    with closing(Worker()) as worker:
        while not current.complete:
            is_new = current.plan.points[len(current.measurements)] not in known
            current = advance(current, source, worker, watch, known=known)
            if resume and (is_new or current.complete):
                store.save(current, resume)
            on_point(current)
    return current


def _reusable(earlier: Run, run: Run) -> dict[Point, Measurement]:
    def conditions(run: Run) -> tuple[object, ...]:
        plan, dataset = run.plan, run.dataset
        return dataset.checksum, run.machine, plan.repeats, plan.curve, plan.enough_seconds

    shared = earlier.versions.keys() & run.versions.keys()
    if conditions(earlier) != conditions(run) or any(
        earlier.versions[name] != run.versions[name] for name in shared
    ):
        return {}
    # A user's code may have been edited since, and only a study keeps track of that.
    rows = (row for row in earlier.measurements if not names_code(row.point.engine))
    return {row.point: row for row in rows if row.status not in ("skipped", "failed")}


def source_of(data: Any, stream: bool) -> Transactions | Path:
    return _file(data) if stream else load(data)


def begin(source: Transactions | Path, plan: Plan) -> Run:
    """A run with no measurements yet."""
    dataset = _describe(source)
    most = max(point.transactions or 0 for point in plan.points)
    if most and dataset.streamed:
        raise InputError("A streamed file is read whole, so transactions cannot be swept.")
    if most > (dataset.transactions or 0):
        raise InputError(f"{dataset.name} has {dataset.transactions:,} transactions, not {most:,}.")
    packages = [PEERS[point.engine].package for point in plan.points if point.engine in PEERS]
    started = datetime.now(UTC).isoformat(timespec="seconds")
    return Run(dataset, plan, started, gauges.versions(sorted(set(packages))), gauges.machine())


def advance(
    run: Run,
    source: Transactions | Path,
    worker: Worker,
    watch: Callable[[], object],
    host: Limits | None = None,
    *,
    known: Mapping[Point, Measurement] | None = None,
    home: Path = Path(),
) -> Run:
    """The run with its next point measured, or taken from `known`. A user's code runs in `home`."""
    point = run.plan.points[len(run.measurements)]
    if known and point in known:
        measurement = known[point]
    elif easier := _easier_failure(run, point):
        why = f"Not tried: at {easier.point.setting} it was already {STATUS_WORDS[easier.status]}."
        measurement = unmeasured(point, source, "skipped", why)
    else:
        measurer = OutsiderMeasurer if is_outsider(point.engine) else EngineMeasurer
        measurement = measurer(
            worker, source, run.dataset.checksum, run.plan, point, watch, host, home.resolve()
        ).measure()
    return replace(run, measurements=(*run.measurements, measurement))


def _easier_failure(run: Run, point: Point) -> Measurement | None:
    if not run.plan.skip_harder:
        return None
    stopped = (row for row in run.measurements if row.status in ("time", "memory", "disk"))
    return next((row for row in stopped if run.plan.is_harder(point, row.point)), None)


def _check_import(engine: str, watch: Callable[[], object]) -> None:
    try:
        with closing(Worker()) as worker:
            worker.call(partial(process.check_import, engine), Limits(DEFAULT_SECONDS), watch)
    except InputError as error:
        raise InputError(f"{error} Nor is it an engine ({', '.join(ENGINES)}).") from None
    except WorkerError as error:
        raise InputError(f"Importing {engine} failed. {error}") from error


def _file(data: Any) -> Path:
    if isinstance(data, str | os.PathLike):
        if os.path.isfile(data):
            return Path(data).resolve()
        if data in CATALOG:
            return CATALOG[str(data)].path()
        raise InputError(f"{os.fspath(data)} is not a file, so it cannot be streamed.")
    raise InputError("Only a file can be streamed.")


def _describe(source: Transactions | Path) -> Dataset:
    if isinstance(source, Transactions):
        sizes = len(source), len(source.items)
        return Dataset(source.name[:1000], source.checksum, *sizes, source.synthetic)
    try:
        with source.open("rb") as stream:
            checksum = hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror}.") from error
    return Dataset(source.name, checksum, streamed=True)
