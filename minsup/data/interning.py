"""Number the distinct strings among millions, without a Python object for each."""

from typing import NamedTuple

import numpy as np

from minsup.data.room import require_room
from minsup_engines.compiled import Array, inlined, kernel

BLANK = 0  # the code of the empty string
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_HASHED = np.uint64(1 << 63)
_EXACT_LENGTH = 7  # a string up to this long is its own key


class Strings(NamedTuple):
    """String `code` is `pool[starts[code] : starts[code + 1] - 1]`, in UTF-8."""

    pool: bytes
    starts: Array

    def at(self, codes: Array) -> list[str]:
        bounds = zip(self.starts[codes].tolist(), self.starts[codes + 1].tolist(), strict=True)
        return [self.pool[start : end - 1].decode() for start, end in bounds]


def intern(text: Array, count: int) -> tuple[Array, Strings]:
    """A code for each of the `count` strings in `text`, each of which ends with a zero byte."""
    codes = np.empty(count, np.int32)
    pool = np.empty(len(text) + 1, np.uint8)
    starts = np.empty(count + 2, np.int64)
    pool[0], starts[:2] = 0, (0, 1)
    table = np.zeros((256, 2), np.uint64)
    position, done, distinct = 0, 0, 1
    while True:
        position, done, distinct = _intern(
            text, position, codes, done, table, pool, starts, distinct
        )
        if done == count:
            return codes, Strings(pool[: starts[distinct]].tobytes(), starts[: distinct + 1].copy())
        require_room(4 * table.nbytes, f"more than {distinct:,} different values")
        larger = np.zeros((4 * len(table), 2), np.uint64)
        _rehash(table, larger)
        table = larger


@inlined
def _home(key: np.uint64, table: Array) -> np.uint64:
    return (((key ^ (key >> np.uint64(29))) * _MIXER) >> np.uint64(32)) & np.uint64(len(table) - 1)


@inlined
def _next(slot: np.uint64, table: Array) -> np.uint64:
    return (slot + np.uint64(1)) & np.uint64(len(table) - 1)


@inlined
def _same(text: Array, start: int, end: int, pool: Array, stored: int) -> bool:
    for place in range(end - start + 1):
        if text[np.uint64(start + place)] != pool[np.uint64(stored + place)]:
            return False
    return True


@kernel
def _intern(
    text: Array,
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
        start, key, digest = position, np.uint64(0), np.uint64(0)
        while text[np.uint64(position)]:
            byte = np.uint64(text[np.uint64(position)])
            key = (key << np.uint64(8)) | byte
            digest = digest * np.uint64(33) + byte
            position += 1
        is_exact = position - start <= _EXACT_LENGTH
        if not is_exact:
            key = (digest * _MIXER + key) | _HASHED
        slot = _home(key, table)
        while key and table[slot, 0]:
            if table[slot, 0] == key and (
                is_exact or _same(text, start, position, pool, starts[table[slot, 1]])
            ):
                break
            slot = _next(slot, table)
        position += 1
        if key and not table[slot, 0]:
            table[slot, 0], table[slot, 1] = key, distinct
            for place in range(position - start):
                pool[starts[distinct] + place] = text[start + place]
            starts[distinct + 1] = starts[distinct] + position - start
            distinct += 1
        codes[done] = np.int32(table[slot, 1]) if key else BLANK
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
