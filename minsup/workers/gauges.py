"""What the operating system knows: peak memory, the load of other processes, the machine."""

import contextlib
import ctypes
import gc
import os
import platform
import re
import sys
from pathlib import Path
from time import process_time
lazy import resource
lazy from importlib import metadata  # slow to import, and a miner's own process has no use for it

import psutil

from minsup.model.limits import format_size, thread_count

_STATUS = Path("/proc/self/status")
_CLEAR_REFS = Path("/proc/self/clear_refs")
# The system counts processor time in ticks of 10 ms, so less than this is no evidence.
_LEAST_BUSY_SECONDS = 0.04
_LIBRARIES = ("minsup", "numba", "numpy")
# Allocators keep freed blocks by size, so each size is asked for.
_BALLAST_BLOCKS = (1 << 23, 1 << 20, 1 << 16, 1 << 12)
_BALLAST_STEP = 1 << 18

_ballast: list[bytes] = []


def level() -> bool:
    """Make the high-water mark equal what is resident, with no freed memory left to be reused.

    Then the mark rises by just what the next piece of work takes. False if this took ballast,
    which stays until `drop_ballast`: each levelling then needs as much as the last peak.
    """
    gc.collect()
    gc.freeze()  # so that the next collection need not walk through the libraries again
    try:
        ctypes.CDLL(None).malloc_trim(0)
        _CLEAR_REFS.write_text("5")
    except OSError, AttributeError, TypeError:
        _take_ballast()
        return False
    return True


def _take_ballast() -> None:
    """Where freed memory cannot be handed back nor the mark reset: use up both instead."""
    process, mark = psutil.Process(), high_water()
    for size in _BALLAST_BLOCKS:
        # A block that leaves the resident size as it was came from freed memory.
        target = process.memory_info().rss + max(size // 2, _BALLAST_STEP)
        for _ in range(mark // size + 2):
            _ballast.append(b"x" * size)
            if process.memory_info().rss >= target:
                break
    for _ in range(mark // _BALLAST_STEP):
        if process.memory_info().rss >= mark:
            break
        _ballast.append(b"x" * _BALLAST_STEP)


def drop_ballast() -> None:
    _ballast.clear()


def resident() -> int:
    return int(psutil.Process().memory_info().rss)


def high_water() -> int:
    if sys.platform == "win32":
        return int(psutil.Process().memory_info().peak_wset)
    # On Linux, ru_maxrss would start at the size of the parent.
    with contextlib.suppress(OSError):
        if match := re.search(r"VmHWM:\s*(\d+) kB", _STATUS.read_text()):
            return int(match[1]) * 1024
    return _most_resident("RUSAGE_SELF")


def child() -> int:
    """The highest mark among the descendants that have ended. Windows keeps none."""
    return 0 if sys.platform == "win32" else _most_resident("RUSAGE_CHILDREN")


def _most_resident(who: str) -> int:
    peak = resource.getrusage(getattr(resource, who)).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024


def others_seconds() -> float:
    """The processor time used so far by all but this process and its descendants that ended."""
    times, own = psutil.cpu_times(), os.times()
    idle = ("idle", "iowait", "guest", "guest_nice")  # the last two are part of `user` too
    busy = sum(value for name, value in times._asdict().items() if name not in idle)
    return float(busy) - process_time() - own.children_user - own.children_system


def was_busy(others: float, seconds: float, threads: int) -> bool:
    """Whether others used so much processor time that they left too few cores free."""
    spare = max((os.cpu_count() or 1) - threads, 0)
    return others > max(seconds * (0.75 * spare + 0.3), _LEAST_BUSY_SECONDS)


def versions(packages: list[str]) -> dict[str, str]:
    found = {name: metadata.version(name) for name in (*_LIBRARIES, *packages)}
    return {"python": platform.python_version(), **found}


def machine() -> dict[str, str]:
    """Nothing here names the machine or its user, since runs get passed around."""
    processor = platform.machine()
    with contextlib.suppress(OSError):
        facts = Path("/proc/cpuinfo").read_text() if sys.platform == "linux" else ""
        if match := re.search(r"model name\s*: (.+)", facts):
            processor = match[1]
    return {
        "processor": processor,
        "cores": str(thread_count(None)),
        "memory": format_size(psutil.virtual_memory().total),
        "system": platform.system(),
    }
