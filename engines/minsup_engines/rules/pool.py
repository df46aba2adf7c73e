"""A numbered pool of itemsets with their counts, so that a rule is three numbers.

The pool starts as the mined itemsets. A subset that is missing from it, as after closed or
maximal mining, is counted on the data's bitsets when it is first asked for, and then kept.
"""

from typing import NamedTuple

import numpy as np

from minsup_engines.common.hash_table import EMPTY, key_of_item, slot_of_list, slots_for
from minsup_engines.common.itemsets import Itemsets
from minsup_engines.rules.bitsets import intersect
from minsup_engines.runtime.budget import Budget
from minsup_engines.runtime.compiled import Array, count_common, inlined, kernel, unsigned, view

FULL = -1
_PURPOSE = "the subsets that the rules need"


class Sides(NamedTuple):
    """Itemset `i` has the rising ranks `items[offsets[i] : offsets[i + 1]]`."""

    offsets: Array  # int64
    items: Array  # int32
    counts: Array  # int64

    def lengths(self, numbers: Array) -> Array:
        return np.asarray(self.offsets[1:].take(numbers) - self.offsets.take(numbers))

    def lists(self, numbers: Array) -> tuple[Array, Array]:
        """The offsets and ranks of these itemsets, laid end to end."""
        offsets = np.zeros(len(numbers) + 1, np.int64)
        np.cumsum(self.lengths(numbers), out=offsets[1:])
        items = np.empty(offsets[-1], np.int32)
        _copy_items(np.ascontiguousarray(numbers, np.int32), self, items)
        return offsets, items

    def count_marked(self, numbers: Array, marked: Array) -> Array:
        """How many items of each of these itemsets have `marked[rank]` set."""
        totals = np.zeros(len(numbers), np.int32)
        _count_marked(np.ascontiguousarray(numbers, np.int32), self, marked, totals)
        return totals


class Pool(NamedTuple):
    sides: Sides  # with room to spare
    size: Array  # one int64: how many itemsets are in use
    slots: Array  # int32: a hash table of itemset numbers

    def used(self) -> Sides:
        size = int(self.size[0])
        offsets, items, counts = self.sides
        return Sides(offsets[: size + 1], items[: offsets[size]], counts[:size])


def as_sides(itemsets: Itemsets, budget: Budget) -> Sides:
    offsets = budget.zeros(len(itemsets.counts) + 1, np.int64, _PURPOSE)
    sizes = np.arange(1, len(itemsets.per_size) + 1, dtype=np.int32)
    np.cumsum(np.repeat(sizes, np.array(itemsets.per_size, np.int64)), out=offsets[1:])
    items = budget.empty(len(itemsets.items), np.int32, _PURPOSE)
    items[:] = itemsets.items
    counts = budget.empty(len(itemsets.counts), np.int64, _PURPOSE)
    counts[:] = itemsets.counts
    return Sides(offsets, items, counts)


def indexed(sides: Sides, size: int, budget: Budget) -> Pool:
    """A pool of the first `size` itemsets of `sides`. The rest of the arrays is spare room."""
    if len(sides.counts) >= 2**31:
        budget.require(budget.memory + 1, _PURPOSE)
    slots = budget.empty(slots_for(len(sides.counts)), np.int32, _PURPOSE)
    pool = Pool(sides, np.array([size], np.int64), slots)
    _fill_slots(pool)
    return pool


def grown(pool: Pool, budget: Budget) -> Pool:
    """The same itemsets, with room for as many again."""
    used = pool.used()
    larger = Sides(*(budget.empty(2 * len(old) + 4096, old.dtype, _PURPOSE) for old in used))
    for new, old in zip(larger, used, strict=True):
        new[: len(old)] = old
    return indexed(larger, len(used.counts), budget)


@view
def items_of(sides: Sides, number: int) -> Array:
    return sides.items[sides.offsets[number] : sides.offsets[number + 1]]


@inlined
def _slot_of(pool: Pool, items: Array) -> int:
    key = 0
    for item in items:
        key += key_of_item(item)
    return slot_of_list(pool.slots, pool.sides.offsets, pool.sides.items, items, key)


@kernel
def _fill_slots(pool: Pool) -> None:
    pool.slots[:] = EMPTY
    for number in range(pool.size[0]):
        pool.slots[_slot_of(pool, items_of(pool.sides, number))] = number


@inlined
def number_of(pool: Pool, items: Array, bitsets: Array) -> int:
    """The number of this itemset, which is added if it is new. `FULL` if there is no room."""
    slot = _slot_of(pool, items)
    if pool.slots[slot] == EMPTY:
        return _add(pool, items, bitsets, slot)
    return int(pool.slots[slot])


@kernel
def _add(pool: Pool, items: Array, bitsets: Array, slot: int) -> int:
    sides, number = pool.sides, int(pool.size[0])
    start = sides.offsets[number]
    if number == len(sides.counts) or start + len(items) > len(sides.items):
        return FULL
    for index, item in enumerate(items):
        sides.items[start + index] = item
    sides.offsets[number + 1] = start + len(items)
    intersect(bitsets, items, bitsets[-1])
    sides.counts[number] = count_common(bitsets[-1], bitsets[-1])
    pool.slots[slot] = number
    pool.size[0] += 1
    return number


@kernel
def _copy_items(numbers: Array, sides: Sides, items: Array) -> None:
    end = 0
    for number in numbers:
        for item in items_of(sides, number):
            items[unsigned(end)] = item
            end += 1


@kernel
def _count_marked(numbers: Array, sides: Sides, marked: Array, totals: Array) -> None:
    for index, number in enumerate(numbers):
        for item in items_of(sides, number):
            totals[index] += marked[item]
