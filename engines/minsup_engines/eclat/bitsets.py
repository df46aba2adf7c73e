"""A table's items as bitsets over its rows.

Merged rows have weights, but a bit counts as one. So each word has a shift, and its bits count
as 2**shift: a row of weight 5 gets one bit among the words of shift 0 and one among shift 2.

All bitsets of a search have the same width and live in one array. The shifts come first, and
bitset number `n` starts at word `(n + 1) * width`.
"""

import numpy as np

from minsup_engines.compiled import Array, inlined, int64, kernel, popcount
from minsup_engines.prepare import Rows

SHIFTS = 32


@kernel
def fill_bitsets(rows: Rows, size: Array, words: Array, next_bit: Array, row_bits: Array) -> int:
    """Make bitset `i` that of item `i`. Returns the width, or -1 if `words` is too short.

    `row_bits`, unless it is empty, gets the position of one bit of each row.
    """
    n_rows, n_items = size[0], size[1]
    width = lay_out(rows.weights[:n_rows], words, next_bit)
    if not has_room(words, width, n_items):
        return -1
    words[width : (n_items + 1) * width] = 0
    for row in range(n_rows):
        weight, shift = rows.weights[row], 0
        while weight:
            if weight & 1:
                word, bit = next_bit[shift] >> 6, np.uint64(1) << np.uint64(next_bit[shift] & 63)
                if len(row_bits):
                    row_bits[row] = next_bit[shift]
                next_bit[shift] += 1
                for item in rows.items[rows.offsets[row] : rows.offsets[row + 1]]:
                    words[np.uint64((item + 1) * width + word)] |= bit
            weight >>= 1
            shift += 1
    return width


@kernel
def lay_out(weights: Array, words: Array, next_bit: Array) -> int:
    """Give each shift whole words, and note its first bit. Returns the width."""
    heaviest = width = shift = 0
    for weight in weights:
        heaviest = max(heaviest, weight)
    while heaviest >> shift:
        n_bits = 0
        for weight in weights:
            n_bits += (weight >> shift) & 1
        n_words = (n_bits + 63) >> 6
        next_bit[shift] = 64 * width
        words[width : width + n_words] = shift
        width += n_words
        shift += 1
    return width


@inlined
def has_room(words: Array, width: int, n_bitsets: int) -> bool:
    return (n_bitsets + 1) * width <= len(words)


@inlined
def intersect(words: Array, width: int, left: int, right: int, target: int) -> int:
    """Write the intersection of two bitsets to a third, and return its weight."""
    left, right, target = (left + 1) * width, (right + 1) * width, (target + 1) * width
    total = 0
    for index in range(width):
        both = words[np.uint64(left + index)] & words[np.uint64(right + index)]
        words[np.uint64(target + index)] = both
        total += popcount(both) << (int64(words[index]) & 63)
    return total


@inlined
def overlap(words: Array, width: int, left: int, right: int) -> int:
    """The weight of the intersection of two bitsets."""
    left, right = (left + 1) * width, (right + 1) * width
    total = 0
    for index in range(width):
        both = words[np.uint64(left + index)] & words[np.uint64(right + index)]
        total += popcount(both) << (int64(words[index]) & 63)
    return total


@inlined
def is_subset(words: Array, width: int, part: int, whole: int) -> bool:
    part, whole = (part + 1) * width, (whole + 1) * width
    index = 0
    while index < width and not words[np.uint64(part + index)] & ~words[np.uint64(whole + index)]:
        index += 1
    return index == width
