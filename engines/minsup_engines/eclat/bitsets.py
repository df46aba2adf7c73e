"""A projection's items as bitsets over its rows.

Merged rows have weights, but a bit counts as one. So each word has a shift, and its bits count
as 2**shift: a row of weight 5 gets one bit among the words of shift 0 and one among shift 2.

All bitsets of a search have the same width and live in one array. The shifts come first, and
bitset number `n` starts at word `(n + 1) * width`.
"""

from minsup_engines.common.rows import Rows
from minsup_engines.common.transposition import transpose
from minsup_engines.eclat.workbench import N_ITEMS, N_ROWS, Projection
from minsup_engines.runtime.compiled import (
    Array,
    bit_of,
    inlined,
    int64,
    kernel,
    popcount,
    trailing_zeros,
    unsigned,
)


@kernel
def bitsets_from_rows(projection: Projection, words: Array, next_bit: Array) -> int:
    """Make bitset `i` that of item `i`. Returns the width, or -1 if `words` is too short."""
    weights, n_items = projection.rows.weights[: projection.size[N_ROWS]], projection.size[N_ITEMS]
    width = lay_out(weights, words, next_bit)
    if not has_room(words, width, n_items):
        return -1
    set_bits(projection.rows, len(weights), n_items, words, width, next_bit, weights[:0])
    return width


@kernel
def set_bits(
    rows: Rows, n_rows: int, n_items: int, words: Array, width: int, next_bit: Array, owners: Array
) -> None:
    """Set each row's bits in the bitsets of its items. `owners`, if any, gets each bit's row."""
    for index in range(width, (n_items + 1) * width):
        words[unsigned(index)] = 0
    for row in range(n_rows):
        weight = int64(rows.weights[row])
        while weight:
            place, weight = _take_bit(weight, next_bit)
            word, bit = width + (place >> 6), bit_of(place)
            if len(owners):
                owners[unsigned(place)] = row
            for cell in range(rows.offsets[row], rows.offsets[row + 1]):
                words[unsigned(rows.items[unsigned(cell)] * width + word)] |= bit


@kernel
def bitsets_from_masks(projection: Projection, words: Array, next_bit: Array) -> int:
    """Like `bitsets_from_rows`, for dense data.

    Lay one word of each row's mask where its bit belongs, and transpose: 64 items at a time.
    """
    weights, n_items = projection.rows.weights[: projection.size[N_ROWS]], projection.size[N_ITEMS]
    width, item = lay_out(weights, words, next_bit), 0
    if not has_room(words, width, n_items + 128):
        return -1
    square = words[(n_items + 1) * width : (n_items + 65) * width]
    owners = words[(n_items + 65) * width : (n_items + 129) * width]
    for index in range(len(owners)):
        owners[index] = projection.masks.shape[1] - 1  # an empty row
    for row in range(len(weights)):
        weight = int64(weights[row])
        while weight:
            place, weight = _take_bit(weight, next_bit)
            owners[unsigned((place & 63) * width + (place >> 6))] = projection.origins[row]
    while item < n_items:
        mask_word = projection.ranks[item] >> 6
        for index in range(len(owners)):
            square[index] = projection.masks[unsigned(mask_word), owners[index]]
        transpose(square.reshape((64, width)))
        while item < n_items and projection.ranks[item] >> 6 == mask_word:
            bitset, line = (item + 1) * width, (projection.ranks[item] & 63) * width
            for index in range(width):
                words[unsigned(bitset + index)] = square[unsigned(line + index)]
            item += 1
    return width


@inlined
def _take_bit(weight: int, next_bit: Array) -> tuple[int, int]:
    """The place of a bit for the weight's lowest binary digit, and the rest of the weight."""
    shift = unsigned(trailing_zeros(weight))
    next_bit[shift] += 1
    return next_bit[shift] - 1, weight & (weight - 1)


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
        both = words[unsigned(left + index)] & words[unsigned(right + index)]
        words[unsigned(target + index)] = both
        total += popcount(both) << (int64(words[index]) & 63)
    return total


@inlined
def overlap(words: Array, width: int, left: int, right: int) -> int:
    """The weight of the intersection of two bitsets."""
    left, right = (left + 1) * width, (right + 1) * width
    total = 0
    for index in range(width):
        both = words[unsigned(left + index)] & words[unsigned(right + index)]
        total += popcount(both) << (int64(words[index]) & 63)
    return total


@inlined
def is_subset(words: Array, width: int, part: int, whole: int) -> bool:
    part, whole = (part + 1) * width, (whole + 1) * width
    index = 0
    while index < width and not words[unsigned(part + index)] & ~words[unsigned(whole + index)]:
        index += 1
    return index == width
