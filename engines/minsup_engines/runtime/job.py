"""What an engine is asked to do, and what it reports while doing it."""

import math
import os
import weakref
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from minsup_engines.runtime import interpreter
from minsup_engines.runtime.budget import Budget

ANY_LENGTH = 2**31 - 1
_MOST_THREADS = 4096
# Fewer take less time than waking a thread does.
_CELLS_WORTH_A_THREAD = 250_000


class Level(NamedTuple):
    """Statistics for the itemsets of size `k`."""

    k: int
    generated: int | None  # what the join produced
    candidates: int | None  # what was counted, after pruning or hashing
    frequent: int


class Event(NamedTuple):
    """One entry of a trace: a step's name and the engine's own arrays at that moment."""

    step: str
    values: dict[str, Any]


@dataclass
class Job:
    min_count: int
    budget: Budget
    max_len: int = ANY_LENGTH
    threads: int = 1
    on_progress: Callable[[str], None] = lambda message: None
    trace: list[Event] | None = None
    # Shorter itemsets are not wanted. An engine may leave them out, or leave that to its caller.
    min_len: int = 1

    levels: list[Level] = field(default_factory=list)
    phases: dict[str, float] = field(default_factory=dict)
    # Further figures by name, such as the table size that an engine chose.
    details: dict[str, int | str] = field(default_factory=dict)

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        """Add the time of a block to a phase: prepare, generate, count, build, search, collect."""
        start = perf_counter()
        yield
        self.phases[name] = self.phases.get(name, 0.0) + perf_counter() - start
        self.budget.check()

    def record(self, step: str, **values: Any) -> None:
        """Add to the trace, if one was asked for. Arrays are copied, as engines reuse them."""
        if self.trace is not None:
            self.trace.append(Event(step, {name: _copy(value) for name, value in values.items()}))

    def in_parallel[Task, Value](
        self, work: Callable[[Task], Value], tasks: Sequence[Task], cells: float = math.inf
    ) -> list[Value]:
        """`work(task)` for each task, in order. The first failure stops the others.

        Give the number of `cells` that the tasks go through, if it is known.
        """
        is_alone = self.threads == 1 or cells < _CELLS_WORTH_A_THREAD
        results: list[Value] = []
        # Threads gain nothing while kernels run as Python.
        while len(results) < len(tasks) and (
            is_alone or len(results) + 1 == len(tasks) or interpreter.is_open()
        ):
            results.append(work(tasks[len(results)]))
            self.budget.check()
        if len(results) < len(tasks):
            results += self._with_helpers(work, tasks[len(results) :])
        self.budget.check()
        return results

    def _with_helpers[Task, Value](
        self, work: Callable[[Task], Value], tasks: Sequence[Task]
    ) -> list[Value]:
        """This thread takes tasks too, so that brief work is over before the pool has woken."""
        results: list[Any] = [None] * len(tasks)
        failures: list[BaseException] = []
        numbers = iter(range(len(tasks)))

        def take_tasks() -> None:
            try:
                for number in numbers:
                    self.budget.check()
                    results[number] = work(tasks[number])
            except BaseException as error:
                # The cause goes on the list before the others can notice it and stop.
                failures.append(error)
                self.budget.halt()

        pool = _pool(os.getpid())
        # The pool holds on to what it was given a little longer, and must keep no array alive.
        weak = weakref.proxy(take_tasks)
        helpers = [pool.submit(weak) for _ in range(min(self.threads, len(tasks)) - 1)]
        take_tasks()
        for helper in helpers:
            if not helper.cancel():
                helper.result()
        if failures:
            # An error left on the list would keep its frames, and so their arrays, alive.
            del failures[1:]
            raise failures.pop()
        return results


@cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """One for each process, as threads do not survive a fork. It starts them only when needed."""
    return ThreadPoolExecutor(_MOST_THREADS, "minsup-helper")


def _copy(value: Any) -> Any:
    if isinstance(value, tuple) and hasattr(value, "_make"):
        return value._make(map(_copy, value))
    return value.copy() if isinstance(value, np.ndarray) else value
