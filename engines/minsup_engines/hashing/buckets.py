"""Hashing pairs into buckets, the bit vectors of the frequent buckets, and the pairs that pass.

Records `buckets` for each table: its `counts` and `bits` (eight to a byte, lowest first), and of
its `HashFunction` the `function`'s name, `first`, `second`, `constant` and `formula`.
"""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from math import comb
from typing import NamedTuple

import numpy as np

from minsup_engines.apriori.candidates import CANDIDATES, Candidates
from minsup_engines.apriori.database import SortedDatabase
from minsup_engines.apriori.original import Original
from minsup_engines.common.rows import Baskets, longest_of
from minsup_engines.hashing.functions import TABLE, HashFunction, bucket_of
from minsup_engines.runtime.compiled import (
    BLOCK_CELLS,
    Array,
    inlined,
    int64,
    is_raised,
    kernel,
    prefetch,
    unsigned,
)
from minsup_engines.runtime.job import Job

# A bucket stops counting here, which is above any threshold that an itemset can reach.
_FULL = 2**31 - 1
_PAIRS_PER_THREAD = 200_000
_BATCH, _AHEAD = 2048, 32


class HashTables(NamedTuple):
    """What later passes know of the tables. Each array has one entry for each table."""

    keys: Array  # two rows, by the rank of a frequent item
    multiplies: Array
    n_buckets: Array
    bits: Array


class BitVectors:
    """One bit for each bucket: whether it is frequent. `codes` are the frequent items'."""

    def __init__(self, functions: Sequence[HashFunction], codes: Array, job: Job) -> None:
        self._functions, self._job = functions, job
        sizes = np.array([function.n_buckets for function in functions])
        self.tables = HashTables(
            job.budget.empty((len(functions), 2, len(codes)), np.int32, TABLE),
            np.array([function.multiplies for function in functions]),
            sizes,
            job.budget.zeros((len(functions), int(sizes.max()) // 8 + 1), np.uint8, TABLE),
        )
        self.n_set = 0  # the tables whose bits are known
        for function, keys in zip(functions, self.tables.keys, strict=True):
            function.write_keys(keys, codes)
        job.details.update(buckets=int(sizes.sum()), frequent_buckets=0)

    def set(self, tables: Sequence[Array]) -> None:
        """Set the bits of the next tables from their buckets' counts."""
        job = self._job
        for counts in tables:
            with job.phase("hash"):
                job.budget.require(2 * len(counts), TABLE)
                bits = np.packbits(counts >= min(job.min_count, _FULL), bitorder="little")
                self.tables.bits[self.n_set, : len(bits)] = bits
            function = self._functions[self.n_set]
            keys = {"first": function.first, "second": function.second}
            words = {"function": function.name, "formula": function.formula}
            job.record(
                "buckets", counts=counts, bits=bits, constant=function.constant, **keys, **words
            )
            self.n_set += 1
            n_frequent = int(np.bitwise_count(self.tables.bits).sum())
            job.details["frequent_buckets"] = n_frequent


def hash_pairs(original: Original, functions: Sequence[HashFunction], job: Job) -> list[Array]:
    """The first pass: for each function, how many pairs of the baskets go to each bucket.

    Figure 6.5 of Han, Kamber and Pei:

    >>> from minsup_engines.apriori.examples import example
    >>> baskets, job = example("125 24 23 124 13 23 13 1235 123")
    >>> places = np.arange(1, 6)
    >>> hash_pairs(Original.of(baskets), [HashFunction("order", 10 * places, places, 7)], job)
    [array([2, 2, 4, 2, 2, 4, 4], dtype=uint32)]
    """
    budget, sizes = job.budget, [function.n_buckets for function in functions]
    job.on_progress("Hashing the pairs")

    def fill(parts: list[Baskets], thread: int) -> None:
        longest = longest_of(parts[thread].offsets)
        scratch = np.zeros((4, 2 * longest + _BATCH + _AHEAD), np.int32)
        for function, own_keys, counts in zip(functions, keys, tables[thread], strict=True):
            _hash_pairs(parts[thread], own_keys, function.multiplies, scratch, counts, budget.stop)

    with job.phase("hash"):
        keys = budget.empty((len(functions), 2, len(original.labels)), np.int32, TABLE)
        for function, own_keys in zip(functions, keys, strict=True):
            function.write_keys(own_keys)
        most_threads = _affordable_threads(sum(sizes), job)
        tables = [[budget.zeros(size, np.uint32, TABLE) for size in sizes]]
        for chunk in original.chunks():
            edges = _equal_work(chunk.offsets, most_threads)
            parts = [chunk.between(chunk.offsets[a : b + 1]) for a, b in pairwise(edges)]
            while len(tables) < len(parts):
                tables.append([budget.zeros(size, np.uint32, TABLE) for size in sizes])
            job.in_parallel(partial(fill, parts), range(len(parts)))
        return [_added(of_threads) for of_threads in zip(*tables, strict=True)]


def hash_again(database: SortedDatabase, bits: BitVectors, job: Job) -> Array:
    """A further pass of multistage: hash the pairs of frequent items that have passed so far."""
    size, n_rows = int(bits.tables.n_buckets[bits.n_set]), len(database.order)
    n_threads = len(_equal_work(database.rows.offsets, _affordable_threads(size, job))) - 1

    def fill(thread: int) -> Array:
        counts = job.budget.zeros(size, np.uint32, TABLE)
        rows = range(thread, n_rows, n_threads)
        _hash_again(database, rows.start, rows.step, bits.tables, bits.n_set, counts, stop)
        return counts

    stop = job.budget.stop
    job.details["passes"] = int(job.details["passes"]) + 1
    with job.phase("hash"):
        return _added(job.in_parallel(fill, range(n_threads)))


def filter_pairs(singles: Array, bits: BitVectors, job: Job) -> Candidates:
    """C₂: the pairs of frequent items whose bucket is frequent in every table."""
    budget = job.budget
    with job.phase("generate"):
        # Once to count them and once to list them, so that no room is taken for the others.
        starts = budget.zeros(len(singles) + 1, np.int64, CANDIDATES)
        partners = budget.empty(len(singles), np.int32, CANDIDATES)
        _filter_pairs(bits.tables, partners, starts, np.empty(0, np.int32), budget.stop)
        budget.check()
        last = budget.empty(starts[-1], np.int32, CANDIDATES)
        _filter_pairs(bits.tables, partners, starts, last, budget.stop)
    return Candidates(singles, starts, last, comb(len(singles), 2))


def _affordable_threads(n_buckets: int, job: Job) -> int:
    """Each thread needs tables of its own. Together they may take half of what is free."""
    return max(min(job.threads, job.budget.free // (8 * n_buckets)), 1)


def _equal_work(offsets: Array, most_parts: int) -> list[int]:
    """Where to cut the baskets into parts with about as many pairs each."""
    lengths = np.diff(offsets)
    pairs = np.cumsum(lengths * (lengths - 1) // 2)
    total = int(pairs.max(initial=0))
    n_parts = max(min(most_parts, total // _PAIRS_PER_THREAD), 1)
    cuts = pairs.searchsorted([total * part // n_parts for part in range(1, n_parts)])
    return [0, *cuts.tolist(), len(lengths)]


def _added(tables: Sequence[Array]) -> Array:
    total, *others = tables
    for counts in others:
        total += counts
        np.minimum(total, _FULL, out=total)
    return total


@kernel
def _hash_pairs(
    baskets: Baskets, keys: Array, multiplies: bool, scratch: Array, counts: Array, stop: Array
) -> None:
    """Lay each basket's items in a ring, and pair each with the one so many steps on.

    All those loops have the same length, which the processor can guess and work on in blocks.
    """
    ring, as_first, as_second, buckets = scratch[0], scratch[1], scratch[2], scratch[3]
    n_waiting = 0
    for basket in range(len(baskets.offsets) - 1):
        items = baskets.items[baskets.offsets[basket] : baskets.offsets[basket + 1]]
        size = len(items)
        for place, item in enumerate(items):
            again = unsigned(place + size)
            ring[place] = ring[again] = item
            as_first[place] = as_first[again] = keys[0, unsigned(item)]
            as_second[place] = as_second[again] = keys[1, unsigned(item)]
        for step in range(1, size // 2 + 1):
            for one in range((size + BLOCK_CELLS - 1) & -BLOCK_CELLS):
                other = unsigned(one + step)
                forward = bucket_of(as_first[one], as_second[other], multiplies, len(counts))
                backward = bucket_of(as_first[other], as_second[one], multiplies, len(counts))
                buckets[unsigned(n_waiting + one)] = (
                    forward if ring[one] < ring[other] else backward
                )
            # Halfway round the ring, each pair has been met from both sides.
            n_waiting += step if 2 * step == size else size
            if n_waiting >= _BATCH:
                n_waiting = _count_buckets(buckets, n_waiting, counts)
                if is_raised(stop):
                    return
    _count_buckets(buckets, n_waiting, counts)


@inlined
def _count_buckets(buckets: Array, n_waiting: int, counts: Array) -> int:
    for place in range(n_waiting):
        prefetch(counts, buckets[unsigned(place + _AHEAD)])
        bucket = unsigned(buckets[place])
        counts[bucket] = min(counts[bucket] + 1, _FULL)
    return 0


@kernel
def _hash_again(
    database: SortedDatabase,
    first_row: int,
    step: int,
    tables: HashTables,
    table: int,
    counts: Array,
    stop: Array,
) -> None:
    rows, ranks = database.rows, database.ranks
    for row in range(first_row, len(rows.weights), step):
        items = rows.items[rows.offsets[row] : rows.offsets[row + 1]]
        for place, item in enumerate(items):
            if is_raised(stop):
                return
            for other in items[:place]:
                one, two = ranks[unsigned(item)], ranks[unsigned(other)]
                x, y = min(one, two), max(one, two)
                if _passes(tables, table, x, y):
                    bucket = unsigned(_bucket_in(tables, table, x, y))
                    counts[bucket] = min(int64(counts[bucket]) + rows.weights[row], _FULL)


@kernel
def _filter_pairs(
    tables: HashTables, partners: Array, starts: Array, last: Array, stop: Array
) -> None:
    n_items, kept = len(starts) - 1, 0
    for x in range(n_items):
        if is_raised(stop):
            return
        n_left = n_items - x - 1
        for index in range(n_left):
            partners[index] = x + 1 + index
        for table in range(len(tables.bits)):
            n_partners, n_left = n_left, 0
            for y in partners[:n_partners]:
                # Writing first and stepping on only if it passes avoids an unpredictable branch.
                partners[unsigned(n_left)] = y
                n_left += _is_set(tables, table, x, y)
        for index in range(n_left if len(last) else 0):
            last[unsigned(kept + index)] = partners[index]
        kept = starts[x + 1] = kept + n_left


@inlined
def _passes(tables: HashTables, n_tables: int, x: int, y: int) -> int:
    """1 if the pair's bit is set in each of the first tables, or else 0."""
    passes = 1
    for table in range(n_tables):
        passes &= _is_set(tables, table, x, y)
    return passes


@inlined
def _is_set(tables: HashTables, table: int, x: int, y: int) -> int:
    bucket = _bucket_in(tables, table, x, y)
    return int64(tables.bits[unsigned(table), unsigned(bucket >> 3)]) >> (bucket & 7) & 1


@inlined
def _bucket_in(tables: HashTables, table: int, x: int, y: int) -> int:
    row = unsigned(table)
    first, second = tables.keys[row, 0, unsigned(x)], tables.keys[row, 1, unsigned(y)]
    return bucket_of(first, second, tables.multiplies[row], tables.n_buckets[row])
