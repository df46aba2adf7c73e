"""The hash table: an array of *slots*, each `EMPTY` or the number of an entry.

The entries lie in the caller's own arrays, in the order in which they came. A search returns the
slot that holds the key's entry, or else the empty one where it belongs (linear probing).

>>> import numpy as np
>>> keys, slots = np.array([70, 12]), np.full(slots_for(2), EMPTY)
>>> for entry, key in enumerate(keys):
...     slots[slot_of_key(slots, keys, key)] = entry
>>> [int(slots[slot_of_key(slots, keys, key)]) for key in (12, 5)]
[1, -1]
"""

from minsup_engines.runtime.compiled import Array, inlined, int64, scramble, unsigned

EMPTY = -1


@inlined
def slots_for(n_entries: int) -> int:
    """A power of two that keeps a table of so many entries at most half full."""
    size = 2
    while size < 2 * n_entries:
        size *= 2
    return size


@inlined
def first_slot(key: int, n_slots: int) -> int:
    return unsigned(scramble(key) & (n_slots - 1))


@inlined
def next_slot(slot: int, n_slots: int) -> int:
    return unsigned((int64(slot) + 1) & (n_slots - 1))


@inlined
def slot_of_key(slots: Array, keys: Array, key: int) -> int:
    """Search for an integer. Entry `e` is `keys[e]`."""
    slot = first_slot(key, len(slots))
    while slots[slot] != EMPTY and keys[unsigned(slots[slot])] != key:
        slot = next_slot(slot, len(slots))
    return slot


@inlined
def key_of_item(item: int) -> int:
    """The key of a list is the sum of these. Squares make the sums of different lists differ."""
    mixed = ((int64(item) + 1) * 0x61C88647) & 0x7FFFFFFF
    return (mixed * mixed) >> 32


@inlined
def slot_of_list(slots: Array, offsets: Array, items: Array, wanted: Array, key: int) -> int:
    """Search for a list of items. Entry `e` is `items[offsets[e] : offsets[e + 1]]`."""
    slot = first_slot(key, len(slots))
    while slots[slot] != EMPTY:
        start, end = offsets[unsigned(slots[slot])], offsets[unsigned(slots[slot] + 1)]
        if end - start == len(wanted):
            same = 0
            while same < len(wanted) and items[unsigned(start + same)] == wanted[unsigned(same)]:
                same += 1
            if same == len(wanted):
                break
        slot = next_slot(slot, len(slots))
    return slot
