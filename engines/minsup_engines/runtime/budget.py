"""The memory and time that one run may use, and the way to stop it."""

import math
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import copy_context
from time import monotonic
from typing import Literal

import numpy as np
from numpy.typing import DTypeLike

from minsup_engines.runtime import compile_clock
from minsup_engines.runtime.compiled import Array

Shape = int | tuple[int, ...]
Content = Literal["data", "candidates", "results"]

# A purpose says in plain words what memory is for, and `content_of` sorts purposes into three.
RESULT = "the itemsets found"
SEARCH = "the search"

_POLL_SECONDS = 0.1
_GRACE_SECONDS = 0.5
# Keeping track of a small array takes longer than making it. Small is this share of the limit.
_NEGLIGIBLE_SHARE, _NEGLIGIBLE_BYTES = 2**-16, (2**10, 2**16)
_HUGE_PAGE = 2**21


def content_of(purpose: str) -> Content:
    if purpose == RESULT:
        return "results"
    return "candidates" if purpose == SEARCH or "candidate" in purpose else "data"


class OverBudgetError(Exception):
    """The run needs more of a resource than it may have, for `purpose`.

    That may be just the last straw, so `filled_by` tells what most of the memory was wanted for.
    """

    def __init__(
        self,
        resource: Literal["memory", "time", "disk"],
        purpose: str,
        filled_by: Content | None = None,
    ) -> None:
        super().__init__(resource, purpose, filled_by)
        self.resource = resource
        self.purpose = purpose
        self.filled_by = filled_by or (content_of(purpose) if resource == "memory" else None)


class StoppedError(Exception):
    """Unwinds an engine after `Budget.stop` was raised."""


class Budget:
    """Hands out arrays until the memory limit is reached, and takes them back when they die.

    Long loops in kernels poll `is_raised(budget.stop)` and return early; `check` then raises.
    """

    def __init__(self, memory: int, seconds: float = math.inf) -> None:
        self.memory = memory
        self.seconds = seconds
        self._flag = np.zeros(1, np.int64)
        # Read-only, so that undoing a kernel's call cannot lower it again.
        self.stop = self._flag.view()
        self.stop.flags.writeable = False
        least, most = _NEGLIGIBLE_BYTES
        self._negligible = min(max(memory * _NEGLIGIBLE_SHARE, least), most)
        self._used = 0
        self._held: dict[Content, int] = {"data": 0, "candidates": 0, "results": 0}
        self._portion: Budget | None = None
        self._lock = threading.RLock()

    @property
    def free(self) -> int:
        return self.memory - self._used

    def can_round_up(self, size: int) -> bool:
        """Whether the rest of a huge page is little beside this size, and the limit is far off."""
        return size >= 4 * _HUGE_PAGE and self.free > 8 * (self._used + size)

    def portion(self, memory: int) -> Budget:
        """A smaller budget for an attempt that may fail. It stops when this one does."""
        self._portion = Budget(min(memory, self.free))
        self.check()
        return self._portion

    def halt(self) -> None:
        self._flag[0] = 1
        if self._portion is not None:
            self._portion.halt()

    def require(self, size: int, purpose: str) -> None:
        """Raise unless `size` more bytes fit. For the temporaries of a NumPy call."""
        if size > self.free:
            raise self.refusal(size, purpose)

    def refusal(self, size: int, purpose: str) -> OverBudgetError:
        """The error to raise when `size` more bytes do not fit."""
        wanted = self._held.copy()
        wanted[content_of(purpose)] += size
        return OverBudgetError("memory", purpose, max(wanted, key=wanted.__getitem__))

    def empty(self, shape: Shape, dtype: DTypeLike, purpose: str) -> Array:
        return self._allocate(np.empty, shape, dtype, purpose)

    def zeros(self, shape: Shape, dtype: DTypeLike, purpose: str) -> Array:
        return self._allocate(np.zeros, shape, dtype, purpose)

    def _allocate(
        self, make: Callable[..., Array], shape: Shape, dtype: DTypeLike, purpose: str
    ) -> Array:
        cells = math.prod(map(int, shape)) if isinstance(shape, tuple) else int(shape)
        size = cells * np.dtype(dtype).itemsize
        if size < self._negligible <= self.memory - self._used:
            return make(shape, dtype)
        with self._lock:
            self.require(size, purpose)
            if purpose == RESULT and self.can_round_up(size):
                # Fresh memory comes six times as fast in huge pages, if it lies on their borders.
                whole = make(size - size % -_HUGE_PAGE + _HUGE_PAGE, np.uint8)
                array = np.ndarray(shape, dtype, whole, -whole.ctypes.data % _HUGE_PAGE)
            else:
                whole = array = make(shape, dtype)
            self._hold(size, purpose)
        weakref.finalize(whole, self._hold, -size, purpose)
        return array

    def _hold(self, size: int, purpose: str) -> None:
        with self._lock:
            self._used += size
            self._held[content_of(purpose)] += size

    def check(self) -> None:
        """Call after each kernel that polls `stop`: its output is incomplete if it stopped."""
        if self.stop[0]:
            raise StoppedError

    def supervise[Value](self, work: Callable[[], Value]) -> Value:
        """Run `work` on another thread, so that this one can see Ctrl-C and the clock."""
        outcome: Future[Value] = Future()

        def run() -> None:
            try:
                outcome.set_result(work())
            except BaseException as error:
                outcome.set_exception(error)

        deadline = monotonic() - compile_clock.seconds() + self.seconds
        threading.Thread(target=copy_context().run, args=[run], name="minsup", daemon=True).start()
        try:
            while not wait([outcome], min(_POLL_SECONDS, self.seconds)).done:
                # The limit is on mining. A first run also compiles, which must not count.
                if monotonic() - compile_clock.seconds() >= deadline:
                    raise OverBudgetError("time", "mining")
        except BaseException:
            self.halt()
            wait([outcome], _GRACE_SECONDS)
            raise
        return outcome.result()
