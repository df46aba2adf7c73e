"""A projection's items as bitsets over its rows.

Merged rows have weights, but a bit counts as one. So each word has a shift, and its bits count
as 2**shift: a row of weight 5 gets one bit among the words of shift 0 and one among shift 2.
Few rows are heavy, so the highest shift takes all that is left of a weight, in as many bits as that
needs: if it were 1, that row would get two bits there.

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

_UNUSED = 2**62
_WORDS_AT_ONCE = 4  # the processor takes longer over fewer, if they are left over


@kernel
def bitsets_from_rows(projection: Projection, words: Array, next_bit: Array) -> int:
    """Make bitset `i` that of item `i`. Returns the width, or -1 if `words` is too short."""
    weights, n_items = projection.rows.weights[: projection.size[N_ROWS]], projection.size[N_ITEMS]
    width = lay_out(weights, next_bit)
    if not has_room(words, width, n_items):
        return -1
    set_bits(projection.rows, len(weights), n_items, words, width, next_bit, weights[:0])
    return width


@kernel
def set_bits(
    rows: Rows, n_rows: int, n_items: int, words: Array, width: int, next_bit: Array, owners: Array
) -> None:
    """Set each row's bits in the bitsets of its items. `owners`, if any, gets each bit's row."""
    top = _write_shifts(next_bit, words, width)
    for index in range(width, (n_items + 1) * width):
        words[unsigned(index)] = 0
    for row in range(n_rows):
        weight = int64(rows.weights[row])
        while weight:
            place, weight = _take_bit(weight, top, next_bit)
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
    width, item = lay_out(weights, next_bit), 0
    if not has_room(words, width, n_items + 128):
        return -1
    top = _write_shifts(next_bit, words, width)
    square = words[(n_items + 1) * width : (n_items + 65) * width]
    owners = words[(n_items + 65) * width : (n_items + 129) * width]
    for index in range(len(owners)):
        owners[index] = projection.masks.shape[1] - 1  # an empty row
    for row in range(len(weights)):
        weight = int64(weights[row])
        while weight:
            place, weight = _take_bit(weight, top, next_bit)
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
def _take_bit(weight: int, top: int, next_bit: Array) -> tuple[int, int]:
    """The place of a bit for the weight's lowest binary digit, and the rest of the weight."""
    shift = min(trailing_zeros(weight), top)
    place = next_bit[unsigned(shift)]
    next_bit[unsigned(shift)] = place + 1
    return place, weight - (1 << shift)


@kernel
def lay_out(weights: Array, next_bit: Array) -> int:
    """Give each shift whole words, and note its first bit, or `_UNUSED`. Returns the width."""
    next_bit[:] = _UNUSED
    left, width = _sum_shifted(weights, 0), 0
    for shift in range(len(next_bit)):
        next_bit[shift] = 64 * width
        above = _sum_shifted(weights, shift + 1) if left > 64 else 0
        n_digits = left - 2 * above
        if _words_for(left) <= _words_for(n_digits) + _words_for(above):
            break
        left, width = above, width + _words_for(n_digits)
    width += _words_for(left)
    return width if width < _WORDS_AT_ONCE else width + -width % _WORDS_AT_ONCE


@inlined
def _words_for(n_bits: int) -> int:
    return (n_bits + 63) >> 6


@inlined
def _sum_shifted(weights: Array, shift: int) -> int:
    total = 0
    for row in range(len(weights)):
        total += int64(weights[row]) >> shift
    return total


@inlined
def _write_shifts(next_bit: Array, words: Array, width: int) -> int:
    """Returns the highest."""
    shift = 0
    for word in range(width):
        while next_bit[shift + 1] <= 64 * word:
            shift += 1
        words[word] = shift
    return shift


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
