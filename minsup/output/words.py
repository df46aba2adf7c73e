"""Text in bulk. Each distinct word is spelled once, and lines are copied together from them."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import isfinite
from typing import NamedTuple

import numpy as np
lazy import orjson  # four times as fast at this as Arrow, and ten times as fast as Python

from minsup_engines.runtime.compiled import (
    BLOCK_BYTES,
    Array,
    bytes_between,
    copy_in_blocks,
    inlined,
    kernel,
    trailing_zeros,
    unsigned,
)

# Text is read and copied in blocks, so every text ends in spare bytes.
_SPARE = bytes(BLOCK_BYTES)
_COMMA, _POINT, _ZERO = b",.0"
_LONGEST_NUMBER = len("-1.2345678901234567e-100")


class Words(NamedTuple):
    """Word `i` is the `lengths[i]` bytes of UTF-8 from `text[starts[i]]` on."""

    text: Array
    starts: Array
    lengths: Array

    @classmethod
    def of(cls, strings: Iterable[str]) -> Words:
        encoded = [string.encode(errors="backslashreplace") for string in strings]
        lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
        return cls.packed(np.frombuffer(bytearray().join([*encoded, _SPARE]), np.uint8), lengths)

    @classmethod
    def of_numbers(
        cls, non_finite: Sequence[str], before: Sequence[str], columns: Sequence[Array]
    ) -> Words:
        """A word for each row: its number of each column, after that column's text `before`.

        A number is the shortest text that reads back as it. `non_finite` spells nan, inf, -inf.
        """
        # The text of the zeros after the table is what a block may read past its end.
        cells = np.zeros(len(columns) * len(columns[0]) + BLOCK_BYTES)
        table = np.stack(columns, axis=1, out=cells[:-BLOCK_BYTES].reshape(-1, len(columns)))
        numbers = np.frombuffer(orjson.dumps(cells, option=orjson.OPT_SERIALIZE_NUMPY), np.uint8)
        fixed, lengths = cls.of([*before, *non_finite]), np.empty(len(table), np.int64)
        text = np.empty(len(numbers) + len(table) * int(fixed.lengths.sum()), np.uint8)
        end = _copy_numbers(table, numbers, fixed, text, lengths)
        return cls.packed(text[: end + len(_SPARE)], lengths)

    @classmethod
    def packed(cls, text: Array, lengths: Array) -> Words:
        """Words that lie end to end."""
        return cls(text, np.cumsum(lengths) - lengths, lengths)

    def spelled(self, numbers: Array, most_bytes: int) -> Array:
        """These words, one after another. They take at most `most_bytes`."""
        text = np.empty(most_bytes + len(_SPARE), np.uint8)
        numbers = numbers.astype(np.int32, copy=False).reshape(-1)
        end = _copy_words(numbers, self, text)
        return text[: end + len(_SPARE)]

    def joined(self, numbers: Array, offsets: Array) -> Words:
        """A longer word for each run `numbers[offsets[i] : offsets[i + 1]]`."""
        if len(offsets) == 1:
            return Words.of([])
        lengths = np.add.reduceat(self.lengths.take(numbers.reshape(-1)), offsets[:-1])
        return self.packed(self.spelled(numbers, int(lengths.sum())), lengths)


def without_spare(text: Array) -> Array:
    return text[: -len(_SPARE)]


def pooled(parts: Sequence[Words]) -> tuple[Words, list[int]]:
    """All the words in one numbering, and the number of each part's first word."""
    shifts = accumulate((len(part.text) for part in parts), initial=0)
    pool = Words(
        np.concatenate([part.text for part in parts]),
        np.concatenate([part.starts + shift for part, shift in zip(parts, shifts, strict=False)]),
        np.concatenate([part.lengths for part in parts]),
    )
    return pool, list(accumulate((len(part.lengths) for part in parts[:-1]), initial=0))


def side_by_side(columns: Sequence[Words | str], n_rows: int) -> Words:
    """For each row, its word of each column in turn. A string is the same in every row."""
    words = [Words.of([column]) if isinstance(column, str) else column for column in columns]
    lengths = np.zeros(n_rows, np.int64)
    for column in words:
        lengths += column.lengths
    rows = Words.packed(np.empty(lengths.sum() + len(_SPARE), np.uint8), lengths)
    cursors = rows.starts.copy()
    for column in words:
        _copy_column(column, cursors, rows.text)
    return rows


@inlined
def _append(words: Words, number: int, target: Array, end: int) -> int:
    """A block may run past its word's end. The next word then overwrites the excess."""
    length = words.lengths[unsigned(number)]
    copy_in_blocks(words.text, words.starts[unsigned(number)], length, target, end)
    return int(end + length)


@kernel
def _copy_words(numbers: Array, words: Words, target: Array) -> int:
    end = 0
    for number in numbers:
        end = _append(words, number, target, end)
    return end


@kernel
def _copy_column(column: Words, cursors: Array, target: Array) -> None:
    """Add to each row its word, or the only one. Not in blocks, as the next row has begun."""
    for row in range(len(cursors)):
        number = min(row, len(column.starts) - 1)
        start, length, end = column.starts[number], column.lengths[number], cursors[row]
        for place in range(length):
            target[unsigned(end + place)] = column.text[unsigned(start + place)]
        cursors[row] = end + length


@kernel
def _copy_numbers(table: Array, numbers: Array, fixed: Words, target: Array, lengths: Array) -> int:
    """`numbers` is the table's cells as a JSON list, with more after them."""
    n_columns, place, end = table.shape[1], 1, 0
    for row in range(len(table)):
        start = end
        for column in range(n_columns):
            end, value = _append(fixed, column, target, end), table[row, column]
            comma = place + trailing_zeros(bytes_between(numbers, place, _COMMA, _COMMA))
            if isfinite(value):
                copy_in_blocks(numbers, place, _LONGEST_NUMBER, target, end)
                is_whole = (numbers[comma - 2] == _POINT) & (numbers[comma - 1] == _ZERO)
                end += comma - place - 2 * int(is_whole)
            else:
                end = _append(fixed, n_columns + int(value > 0) + 2 * int(value < 0), target, end)
            place = comma + 1
        lengths[row] = end - start
    return end
