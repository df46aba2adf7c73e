"""Our addition to the paper: counting on bitmaps, 64 transactions at a time.

An item's bitmap has one bit for each transaction that holds the candidates' first item. That item
is the rarest, so the bitmaps are as short as they can be.
"""

from typing import NamedTuple

import numpy as np

from minsup_engines.common.transposition import transpose
from minsup_engines.runtime.compiled import (
    Array,
    count_common,
    inlined,
    int64,
    is_raised,
    kernel,
    unsigned,
)
from minsup_engines.vertical.blocks import Block, first_packed, holders_of
from minsup_engines.vertical.candidates import Group, Span, counts_of, leads_of, supers_between

TILE_WORDS = 240
UNUSED = 0  # the bitmap that collects the items which no candidate asks about


class BitmapSpace(NamedTuple):
    """One thread's working arrays."""

    slot: Array  # int32: the number of each item's bitmap
    words: Array  # uint64: room for the bitmaps
    partial: Array  # uint64, one row for each prefix length: the AND of that many items
    rows: Array  # int32: room for a tile's rows


class Tile(NamedTuple):
    """The few thousand transactions whose bitmaps are built at once, and stay in the cache."""

    rows: Array  # one for each bit; a row that stands for several transactions is repeated
    unit: int  # the transactions that one bit stands for
    n_bitmaps: int


@kernel
def count_on_bitmaps(
    block: Block, span: Span, group: Group, space: BitmapSpace, stop: Array
) -> None:
    first, start, end = group
    numbers = supers_between(span.supers, start, end)
    prefix_items = span.supers.prefixes[numbers.start : numbers.stop]
    suffix_items = span.supers.suffixes[start : span.supers.starts[numbers.stop]]
    n_bitmaps = _assign_slots(block, prefix_items, suffix_items, space.slot)
    rows = space.rows[: 64 * (len(space.words) // n_bitmaps)]
    holders = holders_of(block, first)
    base, heaviest = _base_for(block.weights, holders)
    unit = int64(1)
    while unit <= heaviest:
        size = 0
        for row in holders:
            weight = block.weights[unsigned(row)]
            for _ in range(weight if base > heaviest else weight // unit % base):
                if size == len(rows):
                    _count_tile(block, span, group, Tile(rows, unit, n_bitmaps), space, stop)
                    size = 0
                rows[unsigned(size)] = row
                size += 1
        if size:
            _count_tile(block, span, group, Tile(rows[:size], unit, n_bitmaps), space, stop)
        unit *= base
    space.slot[first_packed(block) :] = UNUSED
    for column in range(prefix_items.shape[1]):
        for item in prefix_items[:, column]:
            space.slot[unsigned(item)] = UNUSED
    for item in suffix_items:
        space.slot[unsigned(item)] = UNUSED


@inlined
def _base_for(weights: Array, holders: Array) -> tuple[int, int]:
    """The base in which to write the rows' weights, and the greatest weight.

    A row of weight 100 takes 100 bits, or in base 8 (144) it takes 1 + 4 + 4, in tiles whose bits
    stand for 64, 8 and 1. More tiles pay only where many transactions were equal.
    """
    total = heaviest = 0
    for row in holders:
        total += weights[unsigned(row)]
        heaviest = max(heaviest, weights[unsigned(row)])
    return 8 if total > 3 * len(holders) + 64 * 64 else heaviest + 1, heaviest


@kernel
def _assign_slots(block: Block, prefixes: Array, suffixes: Array, slot: Array) -> int:
    """Give a bitmap to each item of these candidates. Returns how many there are."""
    n_bitmaps = UNUSED + 1
    for number in range(len(prefixes)):
        for item in prefixes[number]:
            if slot[unsigned(item)] == UNUSED:
                n_bitmaps = _assign_slot(block, item, slot, n_bitmaps)
    for item in suffixes:
        if slot[unsigned(item)] == UNUSED:
            n_bitmaps = _assign_slot(block, item, slot, n_bitmaps)
    return n_bitmaps


@inlined
def _assign_slot(block: Block, item: int, slot: Array, n_bitmaps: int) -> int:
    if item < first_packed(block):
        slot[item] = n_bitmaps
        return n_bitmaps + 1
    # The 64 items of a packed word get their bitmaps together.
    neighbours = slot[item - (item - first_packed(block)) % 64 :][:64]
    for bit in range(len(neighbours)):
        neighbours[bit] = n_bitmaps + bit
    return n_bitmaps + 64


@kernel
def _count_tile(
    block: Block,
    span: Span,
    group: Group,
    tile: Tile,
    space: BitmapSpace,
    stop: Array,
) -> None:
    first, start, end = group
    if is_raised(stop):
        return
    width = (len(tile.rows) + 63) // 64
    bitmaps = space.words[: tile.n_bitmaps * width].reshape((tile.n_bitmaps, width))
    _build_bitmaps(block, first, tile.rows, space.slot, bitmaps)
    supers, slot, partial = span.supers, space.slot, space.partial
    depth = supers.prefixes.shape[1]
    partial[0, :width] = ~np.uint64(0)
    numbers = supers_between(supers, start, end)
    for number in numbers:
        # Sorted neighbours begin alike, so most of the last prefix's ANDs still hold.
        prefix = supers.prefixes[number]
        known = _shared(prefix, supers.prefixes[number - 1]) if number > numbers.start else 0
        for column in range(known, depth):
            _intersect(partial[column], bitmaps[slot[prefix[column]]], partial[column + 1])
        for lead in leads_of(supers, number, start, end):
            if is_raised(stop):
                return
            with_lead = partial[depth + 1]
            _intersect(partial[depth], bitmaps[slot[supers.suffixes[lead]]], with_lead)
            counts, later = counts_of(span, lead), supers.suffixes[lead + 1 :]
            for place in range(len(counts)):
                if counts[place] >= 0:
                    bitmap = bitmaps[unsigned(slot[unsigned(later[place])])]
                    counts[place] += tile.unit * count_common(with_lead, bitmap)


@inlined
def _shared(one: Array, other: Array) -> int:
    length = 0
    while length < len(one) and one[length] == other[length]:
        length += 1
    return length


@inlined
def _intersect(one: Array, other: Array, result: Array) -> None:
    for word in range(len(other)):
        result[word] = one[word] & other[word]


@kernel
def _build_bitmaps(block: Block, first: int, rows: Array, slot: Array, bitmaps: Array) -> None:
    """Transaction `rows[bit * width + word]` becomes that bit of that word, in every bitmap."""
    bitmaps[:] = 0
    width = bitmaps.shape[1]
    if first < first_packed(block):
        for bit in range(64):
            mask = np.uint64(1) << np.uint64(bit)
            for word, row in enumerate(rows[bit * width : (bit + 1) * width]):
                place = block.packed_starts[unsigned(row)]
                item = -1
                while item != first:
                    place -= 1
                    item = block.items[unsigned(place)]
                    bitmaps[unsigned(slot[unsigned(item)]), word] |= mask
    for number in range(len(block.packed)):
        first_slot = slot[first_packed(block) + 64 * number]
        if first_slot != UNUSED:
            square = bitmaps[first_slot : first_slot + 64]
            _gather(block.packed[number], rows, square.reshape(-1))
            transpose(square)


@inlined
def _gather(packed: Array, rows: Array, words: Array) -> None:
    for place in range(len(rows)):
        words[place] = packed[unsigned(rows[place])]
