"""Number the distinct strings among millions, without a Python object for each."""

from typing import NamedTuple

import numpy as np

from minsup.data.room import require_room
from minsup_engines.compiled import Array, inlined, kernel, popcount

BLANK = 0  # the code of the empty string
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_HASHED = np.uint64(1 << 63)
_LOW_BITS, _HIGH_BITS = np.uint64(0x0101010101010101), np.uint64(0x8080808080808080)
_WORD = 8
PADDING = _WORD  # spare bytes after the last string, which is read a word at a time


class Strings(NamedTuple):
    """String `code` is `pool[starts[code] : starts[code + 1] - 1]`, in UTF-8."""

    pool: bytes
    starts: Array

    def at(self, codes: Array) -> list[str]:
        if 4 * len(codes) > len(self.starts):
            return list(map(self.pool.decode().split("\0").__getitem__, codes.tolist()))
        bounds = zip(self.starts[codes].tolist(), self.starts[codes + 1].tolist(), strict=True)
        return [self.pool[start : end - 1].decode() for start, end in bounds]


def intern(text: Array, count: int) -> tuple[Array, Strings]:
    """A code for each of the `count` strings in `text`, each ended by a zero byte, then PADDING."""
    codes = np.empty(count, np.int32)
    pool = np.empty(len(text) + 1, np.uint8)
    starts = np.empty(count + 2, np.int64)
    pool[0], starts[:2] = 0, (0, 1)
    table = np.zeros((256, 2), np.uint64)
    position, done, distinct = 0, 0, 1
    while True:
        position, done, distinct = _intern(
            _words(text), position, codes, done, table, _words(pool), starts, distinct
        )
        if done == count:
            return codes, Strings(pool[: starts[distinct]].tobytes(), starts[: distinct + 1].copy())
        require_room(4 * table.nbytes, f"more than {distinct:,} different values")
        larger = np.zeros((4 * len(table), 2), np.uint64)
        _rehash(table, larger)
        table = larger


def _words(text: Array) -> Array:
    """The eight bytes from each position on."""
    return np.ndarray(len(text) - _WORD + 1, np.uint64, text.data, strides=(1,))


@inlined
def _home(key: np.uint64, table: Array) -> np.uint64:
    return (((key ^ (key >> np.uint64(29))) * _MIXER) >> np.uint64(32)) & np.uint64(len(table) - 1)


@inlined
def _next(slot: np.uint64, table: Array) -> np.uint64:
    return (slot + np.uint64(1)) & np.uint64(len(table) - 1)


@inlined
def _key(words: Array, start: int) -> tuple[np.uint64, int]:
    """The key and length of a string. One of under eight bytes is its own key."""
    digest, length = np.uint64(0), 0
    while True:
        word = words[np.uint64(start + length)]
        zeros = (word - _LOW_BITS) & ~word & _HIGH_BITS  # the lowest marks the first zero byte
        if zeros:
            break
        digest = (digest ^ (digest >> np.uint64(31)) ^ word) * _MIXER
        length += _WORD
    mask = (zeros ^ (zeros - np.uint64(1))) >> np.uint64(8)
    key = (digest ^ (word & mask)) | _HASHED if length else word & mask
    return key, length + (popcount(mask) >> 3)


@inlined
def _same(words: Array, start: int, length: int, pool: Array, stored: int) -> bool:
    """Compare a string of at least a word. The last word ends on its zero byte."""
    last = length + 1 - _WORD
    difference = words[np.uint64(start + last)] ^ pool[np.uint64(stored + last)]
    for place in range(0, last, _WORD):
        difference |= words[np.uint64(start + place)] ^ pool[np.uint64(stored + place)]
    return not difference


@kernel
def _intern(
    words: Array,
    position: int,
    codes: Array,
    done: int,
    table: Array,
    pool: Array,
    starts: Array,
    distinct: int,
) -> tuple[int, int, int]:
    """Go on until every string has a code or the table of (key, code) rows is half full."""
    while done < len(codes) and 2 * distinct < len(table):
        key, length = _key(words, position)
        slot = _home(key, table)
        while key and table[slot, 0]:
            if table[slot, 0] == key and (
                length < _WORD or _same(words, position, length, pool, starts[table[slot, 1]])
            ):
                break
            slot = _next(slot, table)
        if key and not table[slot, 0]:
            table[slot, 0], table[slot, 1] = key, distinct
            for place in range(0, length + 1, _WORD):
                pool[starts[distinct] + place] = words[position + place]
            starts[distinct + 1] = starts[distinct] + length + 1
            distinct += 1
        codes[done] = np.int32(table[slot, 1]) if key else BLANK
        position += length + 1
        done += 1
    return position, done, distinct


@kernel
def _rehash(table: Array, larger: Array) -> None:
    for row in range(len(table)):
        if table[row, 0]:
            slot = _home(table[row, 0], larger)
            while larger[slot, 0]:
                slot = _next(slot, larger)
            larger[slot, 0], larger[slot, 1] = table[row, 0], table[row, 1]
