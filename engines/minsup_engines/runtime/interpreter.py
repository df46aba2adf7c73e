"""Running kernels as plain Python, for as long as that is quicker than getting them compiled.

Nothing tells beforehand whether a small input is also little work. So a kernel gets an allowance
of steps, which are lines of Python. If it runs out, its arrays are put back as they were and the
call is made again in machine code, as is every later call in the process.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

import numpy as np

from minsup_engines.runtime import compile_clock

KernelCall = tuple[Callable[..., Any], tuple[Any, ...]]  # a kernel and its arguments

DECLINED = object()
KERNEL_CODE: set[int] = set()  # the ids of the code objects whose lines are counted
# About as long as it takes to import Numba and load kernels that were compiled before.
STEPS = 1_000_000
# Someone who tries one small example after another never runs out, but a busy loop does.
_REFILL_SECONDS = 10
# An input goes through several kernels, so one with more cells than this allows is not begun.
_STEPS_PER_CELL = 25
_STEPS_PER_CALL, _COPIED_BYTES_PER_STEP = 150, 2000
_MOST_COPIED_BYTES = 32_000_000
_IS_JIT_DISABLED = os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")


@dataclass
class _Allowance:
    steps: int
    is_open: bool = True
    spent: float = 0
    last_used: float = field(default_factory=monotonic)


class _OutOfStepsError(Exception):
    pass


_of_process = _Allowance(STEPS)
_allowance = ContextVar("allowance", default=_of_process)
_is_inside_kernel = ContextVar("is_inside_kernel", default=_IS_JIT_DISABLED)
_recordings: list[list[KernelCall]] = []
# Threads share arrays, so none may run a kernel while another's call could still be undone.
_turn = threading.RLock()


def _renew_turn() -> None:
    global _turn
    _turn = threading.RLock()


if sys.platform != "win32":
    # The thread that had its turn does not exist in a forked child.
    os.register_at_fork(after_in_child=_renew_turn)


def always_compile() -> None:
    """From now on use machine code, however small the input. For anything that is timed."""
    with _turn:
        _of_process.is_open = False


def is_open() -> bool:
    """Whether the next kernel is to go through `attempt`, one at a time."""
    return _allowance.get().is_open or bool(_recordings) or _IS_JIT_DISABLED


@contextmanager
def own_allowance(steps: int) -> Iterator[None]:
    """Try Python in this block even if the process has turned to machine code.

    It is for kernels that are unlikely to be compiled yet.
    """
    token = _allowance.set(_Allowance(steps))
    try:
        yield
    finally:
        _allowance.reset(token)


@contextmanager
def recorded_calls() -> Iterator[list[KernelCall]]:
    """A list that gets each call from Python to a kernel, on any thread."""
    _recordings.append([])
    try:
        yield _recordings[-1]
    finally:
        _recordings.pop()


def attempt(
    kernel: Callable[..., Any],
    function: Callable[..., Any],
    arguments: tuple[Any, ...],
    named: dict[str, Any],
) -> Any:
    """What the kernel's Python `function` returns, or `DECLINED` with nothing changed."""
    if _is_inside_kernel.get():
        return function(*arguments, **named)
    allowance, values = _allowance.get(), (*arguments, *named.values())
    with _turn, compile_clock.excused():
        for calls in _recordings:
            calls.append((kernel, values))
        if allowance.is_open and _is_small(values, allowance.steps):
            saved = [(array, array.copy()) for array in _arrays(values) if array.flags.writeable]
            n_bytes = sum(array.nbytes for array, _ in saved)
            allowance.spent += _STEPS_PER_CALL + n_bytes // _COPIED_BYTES_PER_STEP
            try:
                return _plain(_count_steps(lambda: function(*arguments, **named), allowance))
            except _OutOfStepsError, ArithmeticError:
                for array, before in saved:
                    array[...] = before
        allowance.is_open = _of_process.is_open = False
        return DECLINED


def _count_steps(run: Callable[[], Any], allowance: _Allowance) -> Any:
    refill = allowance.steps * (monotonic() - allowance.last_used) / _REFILL_SECONDS
    left = int(allowance.steps - max(allowance.spent - refill, 0))

    def step(_frame: Any, _event: str, _argument: Any) -> Any:
        nonlocal left
        left -= 1
        if left < 0:
            raise _OutOfStepsError
        return step

    def enter(frame: Any, _event: str, _argument: Any) -> Any:
        # Other code that runs meanwhile, such as a finalizer, would swallow the error.
        nonlocal left
        left -= 2
        return step if id(frame.f_code) in KERNEL_CODE else None

    debugger, token = sys.gettrace(), _is_inside_kernel.set(True)
    try:
        # NumPy adds narrow integers in their own width, and Numba in 64 bits. So the two agree
        # unless NumPy overflows, and then only Numba is right.
        with np.errstate(all="ignore", over="raise"):
            sys.settrace(enter)
            return run()
    finally:
        sys.settrace(debugger)
        _is_inside_kernel.reset(token)
        allowance.spent, allowance.last_used = allowance.steps - left, monotonic()


def _is_small(values: tuple[Any, ...], steps: int) -> bool:
    """Only arrays and numbers can be put back: a random generator, for one, cannot."""
    return (
        all(
            leaf is None or isinstance(leaf, np.ndarray) or np.isscalar(leaf)
            for leaf in _leaves(values)
        )
        and sum(array.nbytes for array in _arrays(values)) <= _MOST_COPIED_BYTES
        and all(array.size * _STEPS_PER_CELL <= steps for array in _arrays(values[:1]))
    )


def _leaves(value: Any) -> list[Any]:
    return (
        [leaf for part in value for leaf in _leaves(part)] if isinstance(value, tuple) else [value]
    )


def _arrays(values: tuple[Any, ...]) -> list[Any]:
    return [leaf for leaf in _leaves(values) if isinstance(leaf, np.ndarray)]


def _plain(result: Any) -> Any:
    """Python's numbers in place of NumPy's, as machine code returns them."""
    if type(result) is tuple:
        return tuple(map(_plain, result))
    return result.item() if isinstance(result, np.number | np.bool_) else result
