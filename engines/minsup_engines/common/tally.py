"""The first pass over a file: item counts for ids that may be many, sparse and large."""

import threading
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from minsup_engines.common.hash_table import EMPTY, slot_of_key
from minsup_engines.common.rows import ITEM_COUNTS
from minsup_engines.common.streams import Stream
from minsup_engines.runtime.budget import Budget
from minsup_engines.runtime.compiled import Array, kernel, prefetch, scramble, unsigned

_MAX_DIRECT_IDS = 1 << 24
_FIRST_ENTRIES = 32
_ENTRY_BYTES = 20  # an id, its count and two slots
_AHEAD = 48
_STEP = 1 << 16


class Sieve(NamedTuple):
    """Splits the ids by their hash into `n_parts` even parts, and lets one of them through.

    Where there are too many ids to count at once, the file is read once for each part.
    """

    part: int = 0
    n_parts: int = 1

    def halves(self) -> list[Sieve]:
        return [Sieve(2 * self.part + half, 2 * self.n_parts) for half in (0, 1)]


class _Hashed(NamedTuple):
    """The large ids and their counts, in the order in which they came."""

    slots: Array
    ids: Array  # int64
    counts: Array  # int32


class Tally:
    """Counts small ids in an array and the others in a hash table, each of at most `size` bytes.

    Any thread may add to it. If it has `overflowed`, its counts are incomplete: count again, once
    with each half of `sieve`.
    """

    def __init__(self, sieve: Sieve, size: int, budget: Budget) -> None:
        self.sieve = sieve
        self.overflowed = False
        self._size = size
        self._budget = budget
        self._lock = threading.Lock()
        self._direct = np.zeros(0, np.int32)
        self._hashed = self._new_table(_FIRST_ENTRIES)
        self._n_hashed = self._highest = 0

    def read(self, stream: Stream, chunk_bytes: int) -> Counter[str]:
        """Count a stream's items. Returns its number of "transactions", and what it skipped."""
        totals: Counter[str] = Counter()
        for offsets, ids in stream(chunk_bytes, totals):
            self._budget.check()
            self.add(ids)
            totals["transactions"] += len(offsets) - 1
            if self.overflowed:
                break
        return totals

    def add(self, ids: Array, counts: Array | None = None) -> None:
        """Count each id once, or as often as `counts` says."""
        highest = int(ids.max(initial=0))
        counts = np.zeros(0, np.int32) if counts is None else counts
        with self._lock:
            self._highest = max(self._highest, highest)
            self._widen_array(highest)
            done = 0
            while not self.overflowed:
                tables = self._direct, self._hashed, self._n_hashed
                done, self._n_hashed = map(int, _add(ids, counts, done, self.sieve, *tables))
                if done == len(ids):
                    break
                self._widen_table()

    def entries(self) -> Iterator[tuple[Array, Array]]:
        """The ids that occur and their counts, a few at a time and in no particular order."""
        step = min(_STEP, self._size // 64 + 1)
        direct = self._direct[: self._highest + 1]
        for start in range(0, len(direct), step):
            ids = start + np.flatnonzero(direct[start : start + step] != 0)
            yield ids, direct[ids]
        for start in range(0, self._n_hashed, step):
            entries = slice(start, min(start + step, self._n_hashed))
            yield self._hashed.ids[entries], self._hashed.counts[entries]

    def _widen_array(self, highest: int) -> None:
        most = min(self._size // 4, _MAX_DIRECT_IDS)
        if len(self._direct) < min(highest + 1, most):
            wider = self._budget.zeros(min(2 * highest + 1, most), np.int32, ITEM_COUNTS)
            wider[: len(self._direct)] = self._direct
            self._direct = wider

    def _widen_table(self) -> None:
        old = self._hashed
        self.overflowed = 2 * len(old.ids) * _ENTRY_BYTES > self._size
        if not self.overflowed:
            self._hashed = self._new_table(2 * len(old.ids))
            _add(old.ids, old.counts, 0, Sieve(), self._direct, self._hashed, 0)

    def _new_table(self, n_entries: int) -> _Hashed:
        slots = self._budget.empty(2 * n_entries, np.int32, ITEM_COUNTS)
        slots[:] = EMPTY
        ids = self._budget.empty(n_entries, np.int64, ITEM_COUNTS)
        return _Hashed(slots, ids, self._budget.zeros(n_entries, np.int32, ITEM_COUNTS))


@kernel
def _add(
    ids: Array, counts: Array, done: int, sieve: Sieve, direct: Array, table: _Hashed, n_hashed: int
) -> tuple[int, int]:
    """Returns how many ids were done before the hash table was full, and how many it holds."""
    for place in range(done, len(ids)):
        item = ids[unsigned(place)]
        prefetch(direct, min(ids[unsigned(min(place + _AHEAD, len(ids) - 1))], len(direct) - 1))
        if sieve.n_parts > 1 and scramble(item) * sieve.n_parts >> 32 != sieve.part:
            continue
        count = counts[place] if len(counts) else 1
        if item < len(direct):
            direct[unsigned(item)] += count
            continue
        slot = slot_of_key(table.slots, table.ids, item)
        if table.slots[slot] == EMPTY:
            if n_hashed == len(table.ids):
                return place, n_hashed
            table.slots[slot], table.ids[n_hashed] = n_hashed, item
            n_hashed += 1
        table.counts[unsigned(table.slots[slot])] += count
    return len(ids), n_hashed
