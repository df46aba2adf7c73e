"""Split delimited UTF-8 text into cells. Rows may differ in length, unlike Arrow's."""

import numpy as np

from minsup.data.grid import Grid
from minsup.data.interning import PADDING, intern
from minsup.data.room import require_room, require_room_for_cells
from minsup.model.errors import InputError
from minsup_engines.compiled import Array, inlined, kernel

_TAB, _NEWLINE, _RETURN, _SPACE, _QUOTE = b'\t\n\r "'
_HARD_SPACE_LEAD, _HARD_SPACE = "\N{NO-BREAK SPACE}".encode()
_BLOCK = 1 << 18


def split(content: bytes, separator: str, first_line: int = 1) -> Grid:
    """The cells, trimmed and unquoted. A space as separator stands for any run of white space."""
    if len(separator.encode()) > 1:
        content, separator = content.replace(separator.encode(), b"\x1f"), "\x1f"
    text = np.frombuffer(content, np.uint8)
    line_ends = occurrences(content, b"\n\r") + 1
    most_cells = occurrences(content, b" \t" if separator == " " else separator.encode())
    require_room(2 * len(text), "the text")
    require_room_for_cells(most_cells + line_ends, line_ends)
    cells = np.empty(len(text) + 2 + PADDING, np.uint8)
    offsets, lines = np.zeros(line_ends + 1, np.int64), np.empty(line_ends, np.int64)
    rows, size, blank_rows, unclosed = _split(text, ord(separator), cells, offsets, lines)
    if unclosed:
        raise InputError(
            f"The quote that opens a cell on line {unclosed + first_line - 1:,} is not closed at "
            'the end of a cell. Write a quote inside a cell as "", and quote the whole cell.'
        )
    codes, strings = intern(cells[: size + PADDING], int(offsets[rows]))
    lines = lines[:rows]
    if first_line > 1:
        lines += first_line - 1
    return Grid(offsets[: rows + 1], codes, len(strings.starts) - 1, strings.at, lines, blank_rows)


def occurrences(content: bytes, characters: bytes) -> int:
    text = np.frombuffer(content, np.uint8)
    return sum(
        int(np.count_nonzero(text[start : start + _BLOCK] == character))
        for character in characters
        if character in content
        for start in range(0, len(text), _BLOCK)
    )


@inlined
def _at(text: Array, position: int) -> int:
    """The byte at a position. The text ends as if with a line break."""
    return text[np.uint64(position)] if position < len(text) else _NEWLINE


@inlined
def _ends_cell(byte: int, separator: int) -> bool:
    ends_line = (byte == _NEWLINE) | (byte == _RETURN)
    return ends_line | (byte == separator) | ((separator == _SPACE) & (byte == _TAB))


@inlined
def _skip_padding(text: Array, position: int, separator: int) -> int:
    while True:
        byte = _at(text, position)
        if byte == _SPACE or (byte == _TAB and separator != _TAB):
            position += 1
        elif byte == _HARD_SPACE_LEAD and _at(text, position + 1) == _HARD_SPACE:
            position += 2
        else:
            return position


@inlined
def _trimmed(cells: Array, start: int, size: int) -> int:
    while size > start:
        byte = cells[np.uint64(size - 1)]
        if byte <= _SPACE:
            size -= 1
        elif byte == _HARD_SPACE and cells[size - 2] == _HARD_SPACE_LEAD:
            size -= 2
        else:
            break
    return size


@inlined
def _copy_quoted(text: Array, position: int, cells: Array, size: int) -> tuple[int, int, int]:
    """Copy up to the closing quote. Returns the position after it, the size and lines crossed."""
    crossed = 0
    while position < len(text):
        byte = _at(text, position)
        position += 1
        if byte == _QUOTE:
            if _at(text, position) != _QUOTE:
                return position, size, crossed
            position += 1
        elif byte == _RETURN and _at(text, position) == _NEWLINE:
            continue
        crossed += byte == _NEWLINE
        cells[size] = byte
        size += 1
    return -1, size, crossed


@kernel
def _split(
    text: Array, separator: int, cells: Array, offsets: Array, lines: Array
) -> tuple[int, int, int, int]:
    """Write each cell and a zero byte to `cells`, leaving out the blanks that end a row.

    Returns the rows, the bytes written, the blank rows, and the line of an unclosed quote or 0.
    """
    position = rows = size = blank_rows = count = 0
    line = 1
    while position < len(text):
        lines[rows] = line
        filled_size, filled_count = size, count
        while True:
            position = _skip_padding(text, position, separator)
            start = size
            if _at(text, position) == _QUOTE:
                after, size, crossed = _copy_quoted(
                    text, _skip_padding(text, position + 1, 0), cells, size
                )
                if after < 0:
                    return rows, size, blank_rows, line
                following = after if separator == _SPACE else _skip_padding(text, after, separator)
                if _ends_cell(_at(text, following), separator):
                    position, line = following, line + crossed
                elif crossed:
                    return rows, size, blank_rows, line
                else:  # such as `"Best" tea`: the quotes are part of the name
                    size = start
            byte = _at(text, position)
            while not _ends_cell(byte, separator):
                cells[np.uint64(size)] = byte
                size += 1
                position += 1
                byte = _at(text, position)
            size = _trimmed(cells, start, size)
            cells[np.uint64(size)] = 0
            size, count, position = size + 1, count + 1, position + 1
            if size > start + 1:
                filled_size, filled_count = size, count
            if byte == _NEWLINE or byte == _RETURN:  # noqa: SIM109 (a tuple is slower)
                break
        position += byte == _RETURN and _at(text, position) == _NEWLINE
        size, count, line = filled_size, filled_count, line + 1
        if count > offsets[rows]:
            rows += 1
            offsets[rows] = count
        else:
            blank_rows += 1
    return rows, size, blank_rows, 0
