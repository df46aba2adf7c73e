"""Measuring a peer, a function or a command: a new process for each run, and each answer marked.

The warm worker converts the data beforehand and marks the answer afterwards.
"""

import hashlib
import os
import pickle
import shutil
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from minsup import api
from minsup.bench.answers import Answer
from minsup.bench.measuring.case import Findings, case_of
from minsup.bench.measuring.measurer import Measurer
from minsup.bench.outsiders import commands, process
from minsup.bench.outsiders.peers import PEERS
from minsup.bench.outsiders.process import MinerCall
from minsup.bench.plan import COMMAND, Point
from minsup.model.errors import InputError, LimitError
from minsup.model.limits import format_size, memory_limit_bytes
from minsup.workers.timing import TimedCall
from minsup.workers.worker import Limits, Worker, WorkerError

MOST_PRINTED_BYTES = 20 * 10**6
_KEPT_PRINTED_BYTES = 1500
# Importing is not timed, but a module that never finishes loading must end too.
_LEAST_IMPORT_SECONDS = 10.0


@dataclass
class OutsiderMeasurer(Measurer):
    _most_answer_bytes: int | None = None
    _marked: bytes = b""  # the hash of the answer that was marked last

    def set_up(self) -> None:
        if self.point.engine == COMMAND:
            self._most_answer_bytes = self.aside(partial(_most_answer_bytes, self.point))

    def run(self) -> TimedCall:
        given = self.aside(partial(_call_for, self.point))
        # Inside the warm worker's folder, which is removed even if this process is killed.
        scratch = Path(tempfile.mkdtemp(dir=self.worker.folder))
        answer, log = scratch / "answer.txt", scratch / "printed.txt"
        try:
            with closing(Worker(log)) as own:
                sample = self._run_in(own, given, answer, log)
            self._mark(answer)
        except (InputError, LimitError, WorkerError) as error:
            printed = _tail(log) + "".join(getattr(error, "__notes__", []))
            self.known["printed"] = printed.strip()[-_KEPT_PRINTED_BYTES:]
            raise
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
        return sample

    def finish(self, timed: int) -> None:
        # A program may be over before its memory can be read.
        peak = max(run.peak for run in self.runs)
        self.known["peak_bytes"] = peak or (None if self.point.engine == COMMAND else 0)

    def _run_in(self, own: Worker, given: MinerCall, answer: Path, log: Path) -> TimedCall:
        point, memory = self.point, memory_limit_bytes(self.point.memory_limit)
        disk = self.host.disk if self.host else shutil.disk_usage(log.parent).free // 2

        def watch() -> None:
            self.watch()
            self._refuse_floods(answer, log, disk)

        self._set_up_in(own, given, answer, watch)
        try:
            run = self.on_the_clock(own, process.run, Limits(point.time_limit, memory, disk), watch)
        except LimitError as error:
            has_only_data = point.engine in PEERS and PEERS[point.engine].holds_only_data
            if error.resource == "memory" and (has_only_data or own.note == process.READING):
                self.known["filled_by"] = "data"
            raise
        watch()
        peak = max(run.peak, run.child_peak, own.meter.peak * own.meter.had_descendants)
        if peak > memory:
            self.reached(run.seconds, peak)
            raise LimitError(f"Passed the memory limit of {format_size(memory)}.")
        if point.engine != COMMAND:
            own.call(partial(process.save, answer), self._loading_limits(10), watch)
        return run._replace(peak=peak)

    def _set_up_in(
        self, own: Worker, given: MinerCall, answer: Path, watch: Callable[[], None]
    ) -> None:
        if self.point.engine == COMMAND:
            program = self._program(given, answer, own.folder)
            step = partial(process.set_up_command, self.home, program)
        else:
            step = partial(process.set_up, self.home, given)
        try:
            own.call(step, self._loading_limits(1), watch)
        except LimitError as error:
            raise LimitError(f"While it was being imported: {error}", error.resource) from None

    def _loading_limits(self, factor: int) -> Limits:
        """For importing a user's code, and for saving what it returned."""
        seconds, limits = self.point.time_limit, self.aside_limits
        if seconds is None or self.point.engine in PEERS or isinstance(self.data, Path):
            return limits
        return limits._replace(seconds=factor * max(seconds, _LEAST_IMPORT_SECONDS))

    def _program(self, given: MinerCall, answer: Path, temporary: Path) -> commands.Program:
        point = self.point
        values = {
            "input": given.source,
            "output": answer,
            "count": given.min_count,
            "support": commands.share_for(given.min_count, max(given.transactions, 1)),
            "percent": commands.share_for(given.min_count, max(given.transactions, 1), whole=100),
            "kind": point.kind,
            "threads": point.threads,
            "python": sys.executable,
        }
        # The user's own, since a worker's settings for its allocator would slow other programs.
        environment = os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temporary))
        environment |= dict.fromkeys(("OMP_NUM_THREADS", "RAYON_NUM_THREADS"), str(point.threads))
        stdout = None if any("{output}" in part for part in point.command) else answer
        return commands.Program(commands.filled(point.command, values), environment, stdout)

    def _refuse_floods(self, answer: Path, log: Path, disk: int | None) -> None:
        if _size(log) > MOST_PRINTED_BYTES:
            size = format_size(MOST_PRINTED_BYTES)
            raise InputError(f"It flooded its output: it printed more than {size}.")
        most = self._most_answer_bytes
        if most is not None and _size(answer) > most + MOST_PRINTED_BYTES:
            size = format_size(most + MOST_PRINTED_BYTES)
            raise InputError(f"It flooded its output: over {size}, far more than the right answer.")
        if disk is not None and _size(answer) > disk:
            raise LimitError(f"Stopped when its output passed {format_size(disk)}.", "disk")

    def _mark(self, answer: Path) -> None:
        """The same bytes need no second marking, and the first faults are the ones reported."""
        content = b""
        if answer.is_file():
            with answer.open("rb") as stream:
                content = hashlib.file_digest(stream, "sha256").digest()
        if not self.known.get("faults") and (not content or content != self._marked):
            self._marked, gave = content, self.known.get("gave")
            self.known |= self.aside(partial(_judge, self.point, answer))
            if gave == "itemsets":
                self.known["gave"] = gave
            if self.known.get("faults") and self.runs:
                self.known["wrong_run"] = len(self.runs) + 1


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def _tail(log: Path) -> str:
    with suppress(OSError), log.open("rb") as stream:
        stream.seek(max(_size(log) - _KEPT_PRINTED_BYTES, 0))
        return stream.read(_KEPT_PRINTED_BYTES).decode(errors="replace")
    return ""


# The rest runs in the warm worker.


def _call_for(point: Point) -> MinerCall:
    case = case_of(point)
    if point.engine == COMMAND:
        source, reading, size = case.fimi_file(), "", case.lines
    elif not isinstance(case.source, Path):
        source, reading, size = case.converted_file(point.engine), "pickle", case.size
    else:
        only_counts = point.engine in PEERS and PEERS[point.engine].itemsets is None
        source, size = case.source, case.size
        reading = "lines" if only_counts and case.is_fimi else "load"
    count = point.count_for(case.size)
    return MinerCall(
        point.engine, point.parameters, point.kind, count, size, point.threads, source, reading
    )


def _most_answer_bytes(point: Point) -> int | None:
    """Several times what the right answer needs. None if that cannot be told at once."""
    case = case_of(point)
    counts = api.count(case.data, min_count=point.count_for(case.size), threads=1)
    if not counts.complete:
        return None
    return sum(int(n) * (100 + 30 * k) for k, n in enumerate(counts.by_size, 1))


def _judge(point: Point, answer: Path) -> Findings:
    case = case_of(point)
    if point.engine == COMMAND:
        return case.judge_file(point, answer)
    output = pickle.loads(answer.read_bytes())
    return case.judge(point, Answer.of([])) if output is None else case.judge_output(point, output)
