"""What the host allows. It is read once, and nothing that a visitor sends can change it."""

import os
from typing import NamedTuple

import streamlit as st

from minsup.model.limits import free_memory, parse_size, thread_count
from minsup.ui.launch import is_loopback


class HostLimits(NamedTuple):
    memory: int  # bytes, for one piece of work
    seconds: float  # for one piece of work
    upload_bytes: int
    shared: bool  # whether others can reach the server
    workers: int  # for pages; one more measures
    threads: int  # for one piece of work

    @property
    def disk(self) -> int:
        """Temporary files of one worker."""
        return 4 * self.memory

    @property
    def visitor_bytes(self) -> int:
        """The largest result, and the most that a visitor's cache or own datasets may hold."""
        return self.memory // (8 if self.shared else 2)


def read_limits() -> HostLimits:
    address = st.get_option("server.address")
    shared = os.environ.get("MINSUP_SHARED", "0") != "0" or not is_loopback(address)
    cores = thread_count(None)
    # At least three when shared, so that one or two runaway requests leave a worker free.
    workers = min(max(cores - 1, 3), 8) if shared else 2
    memory = min(free_memory() // (workers + 3), 10**9) if shared else free_memory() // 3
    return HostLimits(
        memory=parse_size(os.environ.get("MINSUP_MEMORY_LIMIT", max(memory // 10**8, 1) * 10**8)),
        seconds=float(os.environ.get("MINSUP_TIME_LIMIT", 20 if shared else 300)),
        upload_bytes=st.get_option("server.maxUploadSize") * 2**20,
        shared=shared,
        workers=workers,
        threads=1 if shared else cores,
    )


LIMITS = read_limits()
