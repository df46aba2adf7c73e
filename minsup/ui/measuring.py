"""Measured runs. They take turns on one worker, so that they do not spoil each other's timings."""

import contextlib
import functools
import logging
import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import Any

import streamlit as st

from minsup.bench import runner
from minsup.bench.plan import Plan, Point, names_code
from minsup.bench.records import Run
from minsup.mining.compiling import compile_all
from minsup.model.engines import COMPARED, label_of
from minsup.model.errors import InputError, LimitError
from minsup.model.limits import thread_count
from minsup.model.transactions import Transactions
from minsup.output import text
from minsup.ui import visitors
from minsup.ui.host import LIMITS
from minsup.workers.line import WaitingLine
from minsup.workers.task import Task
from minsup.workers.worker import CancelledError, Limits, Worker, WorkerError

# After this long, a sweep finishes its point and goes to the back of the line.
_TURN_SECONDS = 3.0
# Long enough for a browser to reload the page, or to reconnect after a hiccup.
_ABSENCE_SECONDS = 10.0
_TICK_SECONDS = 0.5
_REDRAW_SECONDS = 2.5
_MOST_COMPILERS = 3

_FAILED = "Something went wrong on the server, and its log has the details."

_HOST = Limits(LIMITS.seconds, LIMITS.memory, LIMITS.disk)

_log = logging.getLogger("minsup")
_worker = Worker()
_line = WaitingLine([_worker])
_warming: list[str] = []


class Background(Task[None]):
    """`job(measure)` on a thread of its own. It outlives reruns, but not its visitor.

    `measure` is like `minsup.bench.run`, but waits its turn and keeps to the host's limits.
    """

    def __init__(self, job: Callable[[Callable[..., Run]], Any]) -> None:
        self.latest: Run | None = None  # the run in hand
        self.value: Any = None  # what the job returned
        self.problem = ""  # why it ended early, if not by `cancel`
        self.done = threading.Event()
        self._visitor, self._seen = visitors.current(), monotonic()
        super().__init__(_line, lambda _: self._work(job))

    def cancel(self) -> None:
        super().cancel()
        self.done.wait(1)

    @property
    def share(self) -> float:
        run = self.latest
        return len(run.measurements) / len(run.plan.points) if run else 0.0

    @property
    def activity(self) -> str:
        """What it is doing, in a sentence."""
        if left := list(_warming):
            number = f"{len(COMPARED) - len(left) + 1} of {len(COMPARED)}"
            return (
                f"Compiling {label_of(left[0])} ({number}). "
                "The first start takes up to a minute; later ones take seconds."
            )
        if self.place:
            return f"Waiting for the machine: you are number {self.place} in line."
        if (run := self.latest) is None or run.complete:
            return "Working."
        done, points = len(run.measurements), run.plan.points
        verb = {"compiling": "Compiling", "starting": "Starting"}.get(_worker.state, "Measuring")
        return f"{verb} {points[done].title} ({done + 1} of {len(points)})"

    def _work(self, job: Callable[[Callable[..., Run]], Any]) -> None:
        try:
            self.value = job(self._measure)
        except CancelledError:
            pass
        except (InputError, LimitError) as error:
            self.problem = str(error)
        except Exception:
            _log.exception("Measuring failed")
            self.problem = _FAILED
        finally:
            self.done.set()

    def _measure(
        self,
        data: Transactions | Path,
        plan: Plan,
        *,
        stream: bool = False,
        on_point: Callable[[Run], object] = lambda run: None,
    ) -> Run:
        source = runner.source_of(data, stream)
        self.latest = run = runner.begin(source, _allowed(plan))
        while not run.complete:
            with self.turn() as worker:
                self.watch()
                end = monotonic() + _TURN_SECONDS
                while not run.complete and monotonic() < end:
                    run = runner.advance(run, source, worker, self.watch, _HOST)
                    self.watch()
                    self.latest = run = _without_internals(run)
                    on_point(run)
        return run

    def is_wanted(self) -> bool:
        if visitors.is_present(self._visitor):
            self._seen = monotonic()
        elif monotonic() - self._seen > _ABSENCE_SECONDS:
            self.problem = "The connection was lost."
        return not self.problem


class LiveRun(Background):
    """One plan, measured in the background."""

    def __init__(self, data: Transactions, plan: Plan) -> None:
        self._empty = runner.begin(data, _allowed(plan))
        super().__init__(lambda measure: measure(data, plan))

    @property
    def run(self) -> Run:
        return self.latest or self._empty


def _without_internals(run: Run) -> Run:
    """An error's own words may name paths on the server, so they go to the log alone."""
    *earlier, last = run.measurements
    if last.status != "failed":
        return run
    _log.error("%s failed at %s: %s", last.point.engine, last.point.setting, last.message)
    return replace(run, measurements=(*earlier, replace(last, message=_FAILED)))


def _allowed(plan: Plan) -> Plan:
    """The plan within the host's limits. Whatever a page passes, the app runs no named code."""

    def within(point: Point) -> Point:
        if names_code(point.engine):
            raise InputError("The app cannot run functions. Use `minsup bench` for them.")
        return replace(
            point,
            time_limit=min(point.time_limit or LIMITS.seconds, LIMITS.seconds),
            memory_limit=min(point.memory_limit or LIMITS.memory, LIMITS.memory),
            threads=min(point.threads, LIMITS.threads),
        )

    return replace(plan, points=tuple(map(within, plan.points)))


@functools.cache
def start_warm_up() -> None:
    """Get the engines ready in the background, once for the server's life."""

    def watch() -> None:
        if _worker.has_missed_cache:
            _compile_the_rest()

    def warm_up(task: Task[None]) -> None:
        with task.turn() as worker:
            while _warming:
                # The sweep that needs the engine will report the failure.
                with contextlib.suppress(WorkerError):
                    worker.call(functools.partial(runner.warm_up, _warming[0]), watch=watch)
                del _warming[0]

    _warming[:] = COMPARED
    Task(_line, warm_up)


@functools.cache
def _compile_the_rest() -> None:
    """On a first start, the cores that do not measure compile what every page will need."""

    def compile_quietly() -> None:
        # Whatever needs a kernel that failed will report it.
        with contextlib.suppress(InputError):
            compile_all(first, processes=spare)

    # From the other end than the measuring worker, so that they meet in the middle.
    first = [engine.partition(":")[0] for engine in reversed(COMPARED)]
    spare = min(max(thread_count(None) - 1, 1), _MOST_COMPILERS)
    threading.Thread(target=compile_quietly, daemon=True).start()


def show_progress(sweep: Background, drawn: Run | None = None, redraw: bool = True) -> None:
    """A live bar and a Cancel button. The page is rerun when the sweep ends.

    With `redraw`, it is also rerun as points arrive after those `drawn`.
    """
    shown, since = drawn or sweep.latest, monotonic()

    @st.fragment(run_every=_TICK_SECONDS)
    def progress() -> None:
        # Drawing charts takes processor time from the measurement, so not on every tick.
        is_due = redraw and sweep.latest is not shown and monotonic() > since + _REDRAW_SECONDS
        if sweep.done.is_set() or is_due:
            st.rerun()
        with st.container(horizontal=True, vertical_alignment="center"):
            st.progress(sweep.share, text.markdown(sweep.activity))
            st.button("Cancel", key="cancel", icon=":material/stop:", on_click=sweep.cancel)

    progress()
