"""The one way that minsup times a call and reads its peak memory, in the process that makes it."""

import time
from collections.abc import Callable
from typing import NamedTuple

from minsup.workers import gauges
from minsup_engines.runtime import compile_clock

_LONG_SECONDS, _MOST_LOADING_SECONDS = 10.0, 0.3


class TimedCall(NamedTuple):
    seconds: float
    began: float  # by the wall clock, which a watching process shares
    baseline: int  # resident bytes before the call
    peak: int  # bytes above the baseline; too low unless `gauges.level` came just before
    child_peak: int  # of the largest process that it started and waited for; 0 if unknown
    others: float  # processor seconds of other processes
    compiled: bool  # whether kernels were compiled, loaded or run as Python: then it is void


def timed[Value](call: Callable[[], Value]) -> tuple[TimedCall, Value]:
    """Call once.

    >>> sample, value = timed(lambda: time.sleep(0.01) or "done")
    >>> value, sample.seconds > 0.009
    ('done', True)
    """
    unready, baseline, earlier_child = compile_clock.seconds(), gauges.resident(), gauges.child()
    others, began, start = gauges.others_seconds(), time.time(), time.perf_counter()
    value = call()
    seconds = time.perf_counter() - start
    others, peak, child = gauges.others_seconds() - others, gauges.high_water(), gauges.child()
    # A child's mark starts at its parent's, so only a higher one is known to be its own.
    child = child if child > max(peak * 1.05, earlier_child) else 0
    unready = compile_clock.seconds() - unready
    # A long run that only had to load a kernel from the cache is not worth doing again.
    compiled = unready > 0 and (seconds < _LONG_SECONDS or unready > _MOST_LOADING_SECONDS)
    seconds -= 0 if compiled else unready
    return TimedCall(
        seconds, began, baseline, max(peak - baseline, 0), child, others, compiled
    ), value
