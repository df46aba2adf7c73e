"""Heavy work for pages: in a worker process, under the host's limits, with a spinner."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from copy import copy
from functools import partial
from typing import Any, cast

import streamlit as st

from minsup.model.errors import InputError, LimitError
from minsup.output import text
from minsup.ui import visitors
from minsup.ui.cache import Cache, key_of
from minsup.ui.host import LIMITS
from minsup.workers.line import WaitingLine
from minsup.workers.task import Call
from minsup.workers.worker import CancelledError, Limits, Worker

_EVERYONE = ""
_POLL_SECONDS = 0.1
_QUIET_SECONDS = 0.4  # quicker work shows no spinner, so that the page does not jump
_STATES = {
    "starting": "Starting a worker.",
    "compiling": "Compiling. This takes long only the first time.",
}
# A little wider than LIMITS, so that a function that keeps to those explains itself first.
_HARD_LIMITS = Limits(
    LIMITS.seconds + 1, LIMITS.memory * 5 // 4, LIMITS.disk, answer=LIMITS.visitor_bytes
)

_line = WaitingLine([Worker() for _ in range(LIMITS.workers)])
_cache = Cache(LIMITS.visitor_bytes, total_bytes=LIMITS.memory)
_under_way: dict[tuple[str, str], Call] = {}
_lock = threading.RLock()


def run[Value](
    function: Callable[..., Value], /, *args: Any, label: str = "Working", **kwargs: Any
) -> Value:
    """`function(*args, **kwargs)` in a worker. It must be at module level and free of Streamlit.

    Its InputError or LimitError is raised here. The work ends if the visitor moves on or leaves.
    """
    task = Call(_line, partial(function, *args, **kwargs), _HARD_LIMITS)
    return cast(Value, _outcome(task, label))


def later[Value](function: Callable[..., Value], /, *args: Any) -> Callable[[], Value]:
    """Like `run`, for the `data` of a download button: it runs on a click, and draws nothing."""

    def call() -> Value:
        task = Call(_line, partial(function, *args), _HARD_LIMITS)
        with task.wanted():
            return cast(Value, task.outcome.result()[0])

    return call


def cached[Value](
    function: Callable[..., Value], /, *args: Any, label: str = "Working", **kwargs: Any
) -> Value:
    """Like `run`, but this visitor's recent values and refusals are kept. Do not alter a value."""
    return cast(Value, _remembered(visitors.current(), partial(function, *args, **kwargs), label))


def cached_for_all[Value](
    function: Callable[..., Value], /, *args: Any, label: str = "Working", **kwargs: Any
) -> Value:
    """Like `cached`, with one copy for all visitors. Only for what holds no visitor's data."""
    return cast(Value, _remembered(_EVERYONE, partial(function, *args, **kwargs), label))


def _remembered(owner: str, call: partial[Any], label: str) -> Any:
    key = key_of((call.func, call.args, sorted(call.keywords.items())))
    while True:
        try:
            value = _cache.get(owner, key)
        except KeyError:
            # A task can be cancelled for want of a waiter just as another one joins it.
            with suppress(CancelledError):
                return _outcome(_task_for(owner, key, call), label)
        else:
            if isinstance(value, InputError | LimitError):
                raise copy(value)
            return value


def _task_for(owner: str, key: str, call: Callable[[], Any]) -> Call:
    """The task that is already doing this, if any: a class asks for the same things at once."""
    with _lock:
        if (task := _under_way.get((owner, key))) is None or task.outcome.done():
            task = _under_way[owner, key] = Call(_line, call, _HARD_LIMITS)
            task.outcome.add_done_callback(partial(_keep, owner, key))
        return task


def _keep(owner: str, key: str, outcome: Future[tuple[Any, int]]) -> None:
    _cache.keep_owners(visitors.is_present)
    if (error := outcome.exception()) is None:
        _cache.put(owner, key, *outcome.result())
    elif isinstance(error, InputError | LimitError) and owner != _EVERYONE:
        # Otherwise every click on the page would run into the same limit again.
        # A copy has no traceback, which would keep the data alive.
        _cache.put(owner, key, copy(error), 0)
    with _lock:
        if (task := _under_way.get((owner, key))) and task.outcome is outcome:
            del _under_way[owner, key]


def _outcome(task: Call, label: str) -> Any:
    with task.wanted():
        if not wait([task.outcome], _QUIET_SECONDS).done:
            _wait_in_view(task, label)
        return task.outcome.result()[0]


def _wait_in_view(task: Call, label: str) -> None:
    slot = st.empty()
    with slot.container(), st.spinner(text.markdown(label), show_time=True):
        note, shown = st.empty(), ""
        while not wait([task.outcome], _POLL_SECONDS).done:
            # Streamlit interrupts a script only when it touches the page or the session.
            st.session_state.get("waiting")
            state = _STATES.get(worker.state, "") if (worker := task.worker) else ""
            if task.place:
                state = f"All workers are busy. You are number {task.place} in line."
            if state != shown:
                note.caption(shown := state)
    slot.empty()
