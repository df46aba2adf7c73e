"""Memory, time and thread limits as users give them."""

import math
import os
import re
from functools import lru_cache
from pathlib import Path
from time import monotonic

import psutil

from minsup.model.errors import InputError
from minsup.model.thresholds import positive_integer

Size = int | str

_PREFIXES = ("", "k", "m", "g", "t")
_SIZE = re.compile(r"(\d{1,20}(?:\.\d+)?) *(?:([kmgt])(i)?)?b?", re.IGNORECASE)
_RECENT_SECONDS = 0.1
_CGROUP = Path("/sys/fs/cgroup")
_CGROUP_FILES = (
    ("memory.max", "memory.stat", "anon"),
    ("memory/memory.limit_in_bytes", "memory/memory.stat", "total_rss"),
)


def parse_size(value: Size) -> int:
    """Bytes from a number or from text such as "256MB" (10^6 each) or "2GiB" (2^30 each)."""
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
    """What this process could still take, also inside a container."""
    free = psutil.virtual_memory().available
    for limit_file, usage_file, key in _CGROUP_FILES:
        try:
            limit = int((_CGROUP / limit_file).read_text())
            usage = dict(line.split() for line in (_CGROUP / usage_file).read_text().splitlines())
            return min(free, limit - int(usage[key]))
        except (OSError, ValueError, KeyError):  # no such group, or no limit on it
            continue
    return free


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
    return cores if threads is None else min(positive_integer(threads, "threads"), 4 * cores)
