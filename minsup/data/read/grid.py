"""Rows of coded cells: what every table becomes before its layout is known."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from minsup.data.arrays import looked_up, occurring, offsets_of, pair_numbers, without_places
from minsup.data.assembly import LabelsAt, picker
from minsup.data.infer.vocabulary import folded
from minsup.data.options import shown
from minsup.data.read.room import BYTES_PER_OBJECT, require_room
from minsup.model.errors import InputError
from minsup_engines.runtime.compiled import Array

BLANK = 0  # the code of a cell that is empty, or white space
_MOST_ROWS = 200
_MOST_CELLS = 20_000


@dataclass(frozen=True)
class Grid:
    """Row `r` is `codes[offsets[r] : offsets[r + 1]]`. Cells past its end are blank."""

    offsets: Array
    codes: Array
    code_count: int
    values_at: LabelsAt
    lines: Array  # where each row stood in the source, from 1
    blank_rows: int = 0
    names: list[Any] | None = None  # of the columns, where they are known

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> Array:
        return np.diff(self.offsets)

    @cached_property
    def width(self) -> int:
        return max(int(self.lengths.max(initial=0)), len(self.names or ()))

    @property
    def is_full(self) -> bool:
        """Whether every row reaches the last column."""
        return len(self.cells()) == len(self) * self.width > 0

    def labels_at(self, codes: Array) -> list[Any]:
        """Values without outer white space, and None for a blank."""
        return [
            (value.strip() or None) if isinstance(value, str) else value
            for value in self.values_at(codes)
        ]

    def texts_at(self, codes: Array) -> list[str]:
        return ["" if label is None else str(label) for label in self.labels_at(codes)]

    def row(self, row: int) -> Array:
        return self.codes[self.offsets[row] : self.offsets[row + 1]]

    def rows(self, start: int, stop: int | None = None) -> Grid:
        stop = len(self) if stop is None else min(stop, len(self))
        return replace(self, offsets=self.offsets[start : stop + 1], lines=self.lines[start:stop])

    def take(self, rows: Array) -> Grid:
        """The rows where this mask is true."""
        codes = self.cells()[np.repeat(rows, self.lengths)]
        offsets = offsets_of(self.lengths[rows])
        return replace(self, offsets=offsets, codes=codes, lines=self.lines[rows])

    def copies_of(self, row: Array) -> Array:
        """For each row, whether it has exactly these codes."""
        place = int(np.argmax(row != BLANK))
        same = self.column(place) == row[place]
        for other in np.flatnonzero(same).tolist():
            same[other] = np.array_equal(self.row(other), row)
        return np.asarray(same)

    def name(self, column: int) -> Any:
        """The column's name, or else its number from 1."""
        name = self.names[column] if self.names and column < len(self.names) else ""
        return str(column + 1) if name == "" else name

    def option(self, column: int) -> Any:
        """How an option names the column: by its number, if another has its name."""
        is_shared = (self.names or []).count(self.name(column)) > 1
        return str(column + 1) if is_shared else self.name(column)

    def heading(self, column: int) -> str:
        """The column's name as text, which is empty if it has none."""
        return str(self.names[column]) if self.names and column < len(self.names) else ""

    @property
    def listing(self) -> str:
        names = [str(self.name(column)) for column in range(min(self.width, 21))]
        return f"Its columns are {shown(names, 20)}." if self.names else "It has no header."

    def column_named(self, wanted: Hashable) -> int:
        """By name, then by name in any case and spacing, then by number from 1."""
        names = [self.name(column) for column in range(self.width)]
        for spelling in (lambda name: name, str, folded):
            found = [at for at, name in enumerate(names) if spelling(name) == spelling(wanted)]
            if len(found) > 1:
                numbers = " or ".join(str(column + 1) for column in found)
                raise InputError(f"Several columns are named {wanted}. Give its number: {numbers}.")
            if found:
                return found[0]
        if str(wanted).isdecimal() and 1 <= int(str(wanted)) <= len(names):
            return int(str(wanted)) - 1
        numbers = "" if self.names else f" Columns go by number, from 1 to {len(names)}."
        raise InputError(f"The table has no column {wanted!r}. {self.listing}{numbers}")

    def cells(self) -> Array:
        return self.codes[self.offsets[0] : self.offsets[-1]]

    def text_rows(self) -> list[list[str]]:
        texts = self.texts_at(self.cells())
        return [texts[start:end] for start, end in pairwise(self.offsets - self.offsets[0])]

    @cached_property
    def first_rows(self) -> list[list[str]]:
        """As many as inference looks at."""
        fitting = np.searchsorted(self.offsets, self.offsets[0] + _MOST_CELLS)
        return self.rows(0, min(_MOST_ROWS, max(int(fitting), 3))).text_rows()

    def column(self, column: int) -> Array:
        if self.is_full and column < self.width:
            return self.cells()[column :: self.width].copy()
        codes = self.codes.take(self.offsets[:-1] + column, mode="clip")
        return np.asarray(codes * (self.lengths > column))

    def keys(self, columns: Sequence[int]) -> Array:
        """A number for each row's values in these columns, which is 0 if any of them is blank."""
        keys = self.column(columns[0])
        for codes in map(self.column, columns[1:]):
            keys = (pair_numbers(keys, codes)[0] + 1) * ((keys != BLANK) & (codes != BLANK))
        return keys

    def judged(self, codes: Array, judge: Callable[[str], Any], kind: type = bool) -> Array:
        """`judge` of each code's text. It is called once for each different text."""
        used = occurring(codes, self.code_count)
        require_room(len(used) * BYTES_PER_OBJECT, f"{len(used):,} different values")
        verdicts: Array = np.zeros(self.code_count, kind)
        verdicts[used] = np.array(list(map(judge, self.texts_at(used))), kind)
        return looked_up(verdicts, codes)

    def filled(self, columns: Sequence[int]) -> tuple[Array, Array, Array]:
        """The offsets, codes and columns of the cells in these columns that are not blank."""
        wanted = np.zeros(self.width, bool)
        wanted[list(columns)] = True
        offsets, codes = self.offsets - self.offsets[0], self.cells()
        places = np.arange(len(codes), dtype=np.int32)
        places -= np.repeat(offsets[:-1].astype(np.int32), self.lengths)
        kept = np.flatnonzero(looked_up(wanted, places) & (codes != BLANK))
        return np.searchsorted(kept, offsets), codes[kept], places[kept]

    def trimmed(self) -> Grid:
        """Without blank rows, and without the blanks that end a row."""
        if self.lengths.all() and self.cells().all():
            return self
        offsets, codes = self.offsets - self.offsets[0], self.cells()
        blanks = np.flatnonzero(codes == BLANK)
        ends = np.searchsorted(blanks, offsets)
        rows = np.repeat(np.arange(len(self)), np.diff(ends))
        # A blank ends its row if as many blanks as cells follow it there.
        is_last = offsets[rows + 1] - blanks == ends[rows + 1] - np.arange(len(blanks))
        offsets, codes = without_places(offsets, codes, blanks[is_last])
        kept = np.flatnonzero(np.diff(offsets))
        return replace(
            self,
            offsets=np.append(offsets[kept], len(codes)),
            codes=codes,
            lines=self.lines[kept],
            blank_rows=self.blank_rows + len(self) - len(kept),
        )


def grid_of(offsets: Array, codes: Array, labels: list[Any], names: list[Any] | None) -> Grid:
    """A grid like that of a file: no blank rows, and no blanks at the end of a row."""
    is_blank = np.array([label is None or str(label).strip() == "" for label in labels], bool)
    if is_blank[1:].any():
        codes[looked_up(is_blank, codes)] = BLANK
    lines = np.arange(1, len(offsets))
    return Grid(offsets, codes, len(labels), picker(labels), lines, 0, names).trimmed()
