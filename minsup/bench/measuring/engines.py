"""Measuring one of minsup's own engines, in the warm worker."""

import io
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from statistics import median, median_low
from typing import Any

from minsup import api
from minsup.bench.answers import Answer, digest
from minsup.bench.measuring.case import Findings, case_of, tiny_data, write_fimi
from minsup.bench.measuring.measurer import Measurer
from minsup.bench.plan import Point
from minsup.bench.records import LevelCounts, Measurement
from minsup.data.read.sources import opened
from minsup.model.engines import EngineSpec
from minsup.model.errors import LimitError
from minsup.model.limits import memory_limit_bytes
from minsup.model.transactions import Transactions
from minsup.output.itemsets import write_itemsets
from minsup.workers import gauges
from minsup.workers.timing import TimedCall, timed
from minsup.workers.worker import Limits, WorkerError
from minsup_engines.runtime.compiled import always_compile

_MOST_RETRIES = 3
# The beginning of a large file is mined for this long before the clock starts.
_HEAD_BYTES, _HEAD_SECONDS = 10**7, 2.0
# An engine keeps its arrays within the limit by itself. This is room for all else, before the kill.
_SLACK_BYTES = 32 * 10**6


@dataclass
class EngineMeasurer(Measurer):
    _phases: list[dict[str, float]] = field(default_factory=list)
    _is_clean: bool = True  # whether the worker can start each run as if it were its first

    def measure(self) -> Measurement:
        measurement = super().measure()
        if measurement.status != "ok" or not self._is_clean:
            self.worker.close()
        return measurement

    def set_up(self) -> None:
        self.aside(partial(_set_up, self.point))

    def run(self) -> TimedCall:
        """It is done again if it met a kernel that had to be compiled."""
        memory = memory_limit_bytes(self.point.memory_limit) + _SLACK_BYTES
        limits = Limits(self.point.time_limit, memory, self.host.disk if self.host else None)
        for _ in range(1 + _MOST_RETRIES):
            levels = self._is_clean or not self.runs
            self._is_clean = self.aside(partial(_get_ready, levels))
            sample, outcome = self.on_the_clock(self.worker, _run, limits, self.watch)
            if not sample.compiled:
                break
        else:
            raise WorkerError("Every run had to compile, so none could be timed.")
        if isinstance(outcome, LimitError):
            self.reached(sample.seconds, sample.peak, outcome.filled_by)
            raise outcome
        self._phases.append(outcome)
        return sample

    def finish(self, timed: int) -> None:
        peaks, phases = [run.peak for run in self.runs], self._phases[-timed:]
        self.known = self.aside(partial(_describe, self.point, self.plan.judges_engines)) | {
            "peak_bytes": median_low(peaks) if self._is_clean else peaks[0],
            "phases": {name: median(each.get(name, 0) for each in phases) for name in phases[0]},
        }


# The rest runs in the worker.


class _State:
    call: Callable[[], api.Result]
    result: api.Result | LimitError | None = None


_state = _State()


def warm_up(engine: str) -> None:
    """Import, compile and touch the engine's code."""
    _try_out(Point(engine, min_count=2), tiny_data())


def _try_out(point: Point, source: Transactions | Path, share: str | None = None) -> None:
    always_compile()
    spec = EngineSpec.parse(point.engine)
    # A table of the size asked for could be huge, and the code is the same for any size.
    given = [(key, value) for key, value in spec.given if not spec.engine.options[key].is_number]
    result = api.mine(
        source,
        share or "25%",
        engine=replace(spec, given=tuple(given)),
        kind=point.kind,
        threads=point.threads,
        # With a limit a file of any size is streamed, as the real one is if it is large.
        memory_limit=point.memory_limit and max(point.memory_limit, _HEAD_BYTES * 10),
        time_limit=_HEAD_SECONDS if share else None,
    )
    if point.to_file:
        write_itemsets(result, io.BytesIO(), "fimi")


def _warm_up_for(point: Point, source: Transactions | Path, is_fimi: bool) -> None:
    """Large data takes paths that tiny data does not, and doing a long run again is costly."""
    if not isinstance(source, Path):
        _try_out(point, tiny_data())
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "warm-up.dat")
        with path.open("wb") as stream:
            write_fimi(tiny_data(), stream)
        _try_out(point, path)
        if is_fimi and point.min_support and source.stat().st_size > 10 * _HEAD_BYTES:
            with opened(source) as whole:
                path.write_bytes(whole.read(_HEAD_BYTES) + whole.readline())
            with suppress(LimitError):
                _try_out(point, path, point.min_support)


def _set_up(point: Point) -> None:
    case = case_of(point)
    source = case.fimi_file() if point.to_file else case.source
    _warm_up_for(point, source, point.to_file or case.is_fimi)
    # The file that commands get has no empty transactions, so a share of it could be another count.
    share = None if point.to_file else point.min_support
    count = None if share else point.min_count or point.count_for(case.size)

    def mine() -> api.Result:
        result = api.mine(
            as_loaded(source),
            share,
            min_count=count,
            engine=point.engine,
            kind=point.kind,
            max_len=point.max_len,
            threads=point.threads,
            memory_limit=point.memory_limit,
        )
        if point.to_file:
            with tempfile.TemporaryFile() as stream:
                write_itemsets(result, stream, "fimi")
        return result

    _state.call = mine


def as_loaded(source: Any) -> Any:
    """Without the items' counts that an earlier run has left: a peer has to count them too."""
    return replace(source) if isinstance(source, Transactions) else source


def _get_ready(levels: bool) -> bool:
    """Whether the next run starts clean without ballast."""
    _state.result = None
    gauges.drop_ballast()
    return levels and gauges.level()


def _run() -> tuple[TimedCall, dict[str, float] | LimitError]:
    """With the seconds of each phase, or the engine's refusal."""

    def attempt() -> api.Result | LimitError:
        try:
            return _state.call()
        except LimitError as error:
            return error

    sample, result = _, _state.result = timed(attempt)
    return sample, result if isinstance(result, LimitError) else dict(result.phases)


def _describe(point: Point, judges: bool) -> Findings:
    """What the last run's answer tells."""
    result, _state.result, case = _state.result, None, case_of(point)
    assert isinstance(result, api.Result)
    if point.to_file:
        result = replace(result, labels=[case.label_of(str(label)) for label in result.labels])
    levels = ([None if n is None else int(n) for n in level] for level in result.level_stats)
    findings: Findings = {
        "transactions": case.size if point.to_file else int(result.n_transactions),
        "min_count": int(result.min_count),
        "itemsets": len(result),
        "digest": digest(result),
        "levels": tuple(LevelCounts(*level) for level in levels),  # type: ignore[arg-type]
        "details": {k: v if isinstance(v, str) else int(v) for k, v in result.details.items()},
    }
    if judges and findings["digest"] != case.right(point)[1]:
        findings["faults"] = case.judge(point, Answer.of_result(result))["faults"]
    return findings
