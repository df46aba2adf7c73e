"""What measuring a point is for every kind of miner: repeats, limits, and the record of them."""

import contextlib
import textwrap
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import psutil
lazy from memory_profiler import memory_usage

from minsup.bench.measuring import case
from minsup.bench.plan import Plan, Point
from minsup.bench.records import Measurement, Status
from minsup.model.errors import InputError, LimitError
from minsup.model.limits import memory_limit_bytes
from minsup.model.transactions import Transactions
from minsup.workers import gauges
from minsup.workers.timing import TimedCall
from minsup.workers.worker import POLL_SECONDS, Limits, Worker, WorkerError

Curve = tuple[tuple[float, int], ...]

_CURVE_POLL_SECONDS = 0.002
_CURVE_POINTS = 120


@dataclass
class Measurer(ABC):
    """Measures one point. `watch` is called every few milliseconds, and may raise to cancel."""

    worker: Worker  # the warm one, which holds the data
    data: Transactions | Path
    checksum: str
    plan: Plan
    point: Point
    watch: Callable[[], object]
    host: Limits | None  # the app's own limits
    home: Path  # where a function or command runs
    runs: list[TimedCall] = field(default_factory=list)
    known: dict[str, Any] = field(default_factory=dict)  # the measurement's fields so far
    _readings: list[tuple[float, int]] | None = None  # a list during the run for the curve

    @abstractmethod
    def set_up(self) -> None: ...

    @abstractmethod
    def run(self) -> TimedCall:
        """One run, through `on_the_clock`."""

    @abstractmethod
    def finish(self, timed: int) -> None:
        """Fill in `known` after all runs, of which the last `timed` count for the time."""

    def measure(self) -> Measurement:
        try:
            return self._measure()
        except LimitError as error:
            return self._unfinished(error.resource, error)
        except (WorkerError, InputError) as error:
            return self._unfinished("failed", error)

    def _measure(self) -> Measurement:
        if not self.aside(partial(case.holds, self.checksum)):
            self.aside(partial(case.keep, self.checksum, self.data))
        self.set_up()
        curve = self._record_curve() if self.plan.curve else ()
        timed = [self._run()]
        while len(timed) < self.plan.repeats and not self._is_enough(timed):
            timed.append(self._run())
        self.finish(len(timed))
        samples = tuple(run.seconds for run in timed)
        busy = gauges.was_busy(sum(run.others for run in timed), sum(samples), self.point.threads)
        return Measurement(self.point, "ok", samples=samples, curve=curve, busy=busy, **self.known)

    def _is_enough(self, timed: list[TimedCall]) -> bool:
        enough = self.plan.enough_seconds
        is_long = enough is not None and sum(run.seconds for run in timed) >= enough
        return is_long or bool(self.known.get("faults"))

    def _run(self) -> TimedCall:
        run, seconds = self.run(), self.point.time_limit
        # The worker is watched at intervals, and a short run can pass a limit between two looks.
        if seconds is not None and run.seconds > seconds:
            self.reached(run.seconds, run.peak)
            raise LimitError(f"Passed the time limit of {seconds:g} s.", "time")
        self.runs.append(run)
        return run

    def on_the_clock[Value](
        self, worker: Worker, step: Callable[[], Value], limits: Limits, watch: Callable[[], object]
    ) -> Value:
        """The call that is measured. If a limit ends it, how far it had come is kept."""
        poll = POLL_SECONDS
        if self._readings is not None:
            watch, poll = partial(_sample, worker, watch, self._readings), _CURVE_POLL_SECONDS
        try:
            return worker.call(step, limits, watch, poll)
        except LimitError:
            self.reached(worker.meter.seconds, worker.meter.peak)
            raise

    def reached(self, seconds: float, size: int, filled_by: str | None = None) -> None:
        self.known.update(reached_seconds=seconds, reached_bytes=size, filled_by=filled_by)

    def aside[Value](self, step: Callable[[], Value]) -> Value:
        """Converting the data or checking the answer, to which the point's limits do not apply."""
        try:
            return self.worker.call(step, self.aside_limits, self.watch)
        except LimitError as error:
            message = f"While converting the data or checking the answer: {error}"
            raise LimitError(message, error.resource) from None

    @property
    def aside_limits(self) -> Limits:
        return self.host or Limits(memory=memory_limit_bytes(None))

    def _record_curve(self) -> Curve:
        readings = self._readings = []
        run = self._run()
        self._readings = None
        # The highest reading in each slice of the run, so that thinning loses no peak.
        slices = {-1: (0.0, 0)}
        for moment, size in readings:
            if 0 <= (since := moment - run.began) < run.seconds:
                index = int(since / run.seconds * _CURVE_POINTS)
                if index not in slices or size - run.baseline > slices[index][1]:
                    slices[index] = round(since, 6), max(size - run.baseline, 0)
        return tuple(slices.values())

    def _unfinished(self, status: Status, error: Exception) -> Measurement:
        names = ("reached_seconds", "reached_bytes", "filled_by", "printed")
        kept = {name: self.known[name] for name in names if name in self.known}
        message = textwrap.shorten(str(error)[:5000], 500)
        return unmeasured(self.point, self.data, status, message, **kept)


def _sample(worker: Worker, watch: Callable[[], object], readings: list[tuple[float, int]]) -> None:
    watch()
    if pid := worker.pid:
        with contextlib.suppress(psutil.Error, TypeError):  # it has just died
            own = int(memory_usage(pid, interval=0)[0] * 2**20)
            readings.append((time.time(), own + worker.meter.descendants))


def unmeasured(
    point: Point, data: Transactions | Path, status: Status, message: str, **known: Any
) -> Measurement:
    if isinstance(data, Path):
        return Measurement(point, status, message, min_count=point.min_count, **known)
    n = point.transactions or len(data)
    return Measurement(point, status, message, n, point.count_for(n), **known)
