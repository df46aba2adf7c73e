"""Heavy work for pages: in a worker process, under the host's limits, with a spinner."""

from collections.abc import Callable
from concurrent.futures import wait
from functools import partial
from typing import Any, TypeVar, cast

import streamlit as st

from minsup.bench.line import Line
from minsup.bench.worker import Limits, Worker
from minsup.model import text
from minsup.model.errors import InputError, LimitError
from minsup.ui import visitors
from minsup.ui.cache import Cache, key_of
from minsup.ui.host import LIMITS
from minsup.ui.pool import Task

__all__ = ["LIMITS", "cached", "cached_for_all", "run"]

Value = TypeVar("Value")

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

_line = Line([Worker() for _ in range(LIMITS.workers)])
_cache = Cache(LIMITS.visitor_bytes, total_bytes=LIMITS.memory)


def run(
    function: Callable[..., Value], /, *args: Any, label: str = "Working", **kwargs: Any
) -> Value:
    """`function(*args, **kwargs)` in a worker. It must be at module level and free of Streamlit.

    Its InputError or LimitError is raised here. The work ends if the visitor moves on or leaves.
    """
    return cast(Value, _perform(partial(function, *args, **kwargs), label)[0])


def cached(
    function: Callable[..., Value], /, *args: Any, label: str = "Working", **kwargs: Any
) -> Value:
    """Like `run`, but this visitor's recent values and refusals are kept. Do not alter a value."""
    return cast(Value, _remembered(visitors.current(), partial(function, *args, **kwargs), label))


def cached_for_all(
    function: Callable[..., Value], /, *args: Any, label: str = "Working", **kwargs: Any
) -> Value:
    """Like `cached`, with one copy for all visitors. Only for what holds no visitor's data."""
    return cast(Value, _remembered(_EVERYONE, partial(function, *args, **kwargs), label))


def _remembered(owner: str, call: "partial[Any]", label: str) -> Any:
    key = key_of((call.func, call.args, sorted(call.keywords.items())))
    try:
        value = _cache.get(owner, key)
    except KeyError:
        try:
            value, size = _perform(call, label)
        except (InputError, LimitError) as error:
            if owner == _EVERYONE:
                raise
            # Otherwise every click on the page would run into the same limit again.
            value, size = _copy(error), 0
        _cache.keep_owners(visitors.is_present)
        _cache.put(owner, key, value, size)
    if isinstance(value, InputError | LimitError):
        raise _copy(value)
    return value


def _copy(error: InputError | LimitError) -> Exception:
    """Without the traceback, which would keep the data alive."""
    if isinstance(error, LimitError):
        return LimitError(str(error), error.resource)
    return InputError(str(error))


def _perform(call: Callable[[], Any], label: str) -> tuple[Any, int]:
    task = Task(_line, call, _HARD_LIMITS)
    try:
        if not wait([task.outcome], _QUIET_SECONDS).done:
            _wait_in_view(task, label)
        return task.outcome.result()
    finally:
        task.abandon()


def _wait_in_view(task: Task, label: str) -> None:
    slot = st.empty()
    with slot.container(), st.spinner(text.markdown(label), show_time=True):
        note, shown = st.empty(), ""
        while not wait([task.outcome], _POLL_SECONDS).done:
            # Streamlit interrupts a script only when it touches the page or the session.
            st.session_state.get("waiting")
            state = _STATES.get(task.worker.state, "") if task.worker else ""
            if task.place:
                state = f"All workers are busy. You are number {task.place} in line."
            if state != shown:
                note.caption(shown := state)
    slot.empty()
