"""Memory, time and thread limits as users give them."""

import math
import os
import re
import sys
from functools import lru_cache
from pathlib import Path
from time import monotonic

import psutil
lazy import proclimits

from minsup.model.errors import InputError
from minsup.model.thresholds import positive_integer

Size = int | str

_PREFIXES = ("", "k", "m", "g", "t")
_SIZE = re.compile(r"(\d{1,20}(?:\.\d+)?) *(?:([kmgt])(i)?)?b?", re.IGNORECASE)
_RECENT_SECONDS = 0.1


def parse_size(value: Size) -> int:
    """Bytes from a number or from text such as "256MB" (10^6 each) or "2GiB" (2^30 each)."""
    # pydantic's ByteSize would do, but importing it adds 0.1 s to every small run.
    match = _SIZE.fullmatch(str(value).strip())
    if match:
        number, prefix, binary = match.groups()
        power = _PREFIXES.index((prefix or "").lower())
        if size := int(float(number) * (1024 if binary else 1000) ** power):
            return size
    raise InputError(f'A size must be positive, such as "256MB" or "2GB", not {value!r}.')


def format_size(size: float) -> str:
    power = min(int(math.log10(max(size * 1.0005, 1))) // 3, len(_PREFIXES) - 1)
    return f"{size / 1000**power:.3g} {_PREFIXES[power].upper()}B"


def free_memory() -> int:
    """What this process could still take, also in a container or a batch job."""
    return min(psutil.virtual_memory().available, _free_in_control_groups())


def _free_in_control_groups() -> int:
    if sys.platform != "linux":
        return sys.maxsize
    if (group := proclimits.get_memory_budget()) is None:
        return sys.maxsize
    # proclimits counts files read lately as used, though the system drops them when it must.
    # A second pass over a large file would then seem to leave no memory at all.
    usage = Path(str(proclimits.describe().memory_limit_level), "memory.stat")
    text = usage.read_text() if usage.exists() else ""
    cached = max(map(int, re.findall(r"^(?:total_)?active_file (\d+)", text, re.M)), default=0)
    return min(group.limit, group.available + cached)


@lru_cache(maxsize=1)
def _recent_free_memory(_moment: int) -> int:
    """Asking the system takes longer than mining a small input, so a loop shares one answer."""
    return free_memory()


def memory_limit_bytes(memory_limit: Size | None) -> int:
    """The limit asked for. The default, half of the free memory, leaves room to use the result."""
    if memory_limit is None:
        return _recent_free_memory(int(monotonic() / _RECENT_SECONDS)) // 2
    return min(parse_size(memory_limit), free_memory() * 9 // 10)


def time_limit_seconds(time_limit: float | None) -> float:
    if time_limit is None:
        return math.inf
    if not isinstance(time_limit, int | float) or not time_limit > 0:
        raise InputError(f"time_limit must be a positive number of seconds, not {time_limit!r}.")
    return time_limit


def thread_count(threads: int | None) -> int:
    """By default, one thread for each core that this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    if threads is None:
        return min(cores, math.ceil(_cpu_quota() or cores))
    return min(positive_integer(threads, "threads"), 4 * cores)


@lru_cache(maxsize=1)
def _cpu_quota() -> float | None:
    if sys.platform != "linux":
        return None
    return proclimits.get_cpu_limit()
