"""Work on a thread of its own that takes turns on shared workers, and ends when nobody wants it."""

import math
import pickle
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from time import monotonic
from typing import Any

from minsup.model.errors import LimitError
from minsup.workers.line import WaitingLine
from minsup.workers.worker import CancelledError, Limits, Worker

# A call that nobody waits for any more may still finish within this time, which is cheaper than
# starting another worker.
_GRACE_SECONDS = 1.0
# A worker that holds more than this between turns is replaced.
_IDLE_BYTES = 700 * 10**6


class Task[Value]:
    """Runs `job(task)`, which gets a worker from `task.turn()` and hands it `task.watch`."""

    def __init__(self, line: WaitingLine[Worker], job: Callable[[Any], Value]) -> None:
        self.outcome: Future[Value] = Future()  # CancelledError if it was cancelled or unwanted
        self.place = 0  # in line; 0 once it has a worker
        self.worker: Worker | None = None
        self._line, self._cancelled = line, False
        threading.Thread(target=self._run, args=[job], daemon=True).start()

    def cancel(self) -> None:
        self._cancelled = True

    def is_wanted(self) -> bool:
        """Asked many times a second. A subclass says when its work has lost its point."""
        return True

    def watch(self, place: int = 0) -> None:
        self.place = place
        # The main thread ends when the server does.
        if self._cancelled or not self.is_wanted() or not threading.main_thread().is_alive():
            raise CancelledError

    @contextmanager
    def turn(self) -> Iterator[Worker]:
        with self._line.turn(self.watch) as worker:
            self.place, self.worker = 0, worker
            try:
                yield worker
            finally:
                self.worker = None
                if worker.memory > _IDLE_BYTES:
                    worker.close()

    def _run(self, job: Callable[[Any], Value]) -> None:
        try:
            self.outcome.set_result(job(self))
        except Exception as error:
            self.outcome.set_exception(error)


class Call(Task[tuple[Any, int]]):
    """One function in a worker. The outcome is its value, and that value's size in bytes."""

    def __init__(
        self, line: WaitingLine[Worker], function: Callable[[], Any], limits: Limits
    ) -> None:
        self._abandoned = math.inf
        self._waiters: list[None] = []  # a list, as its append and pop need no lock
        super().__init__(line, lambda _: self._call(function, limits))

    @contextmanager
    def wanted(self) -> Iterator[None]:
        """The call is cancelled once every such block has ended."""
        self._waiters.append(None)
        try:
            yield
        finally:
            self._abandoned = monotonic()
            self._waiters.pop()

    def is_wanted(self) -> bool:
        if self.worker is None:
            grace = 0.0
        else:  # killing a worker that is still getting ready would make the next one start over
            grace = _GRACE_SECONDS if self.worker.state == "running" else math.inf
        return bool(self._waiters) or monotonic() < self._abandoned + grace

    def _call(self, function: Callable[[], Any], limits: Limits) -> tuple[Any, int]:
        with self.turn() as worker:
            try:
                answer = worker.call_pickled(function, limits, self.watch)
            except LimitError as error:
                if worker.pid is not None:  # the function's own refusal has its own advice
                    raise
                advice = "Try a higher support or less data."
                raise LimitError(f"{error} {advice}", error.resource) from None
        return pickle.loads(answer), len(answer)
