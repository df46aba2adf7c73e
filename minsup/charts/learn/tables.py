"""A table of a step. A long one wraps into columns, and a very long one has pages."""

from functools import lru_cache
from itertools import accumulate
from math import ceil

from minsup.charts.learn import svg
from minsup.learn.narration.scene import Cell, Listing, Row

ROW_HEIGHT = 29
TOP = svg.TITLE_HEIGHT + 26

_CHIP_HEIGHT = 23
_CHIP_PADDING = 9
_CHIP_GAP = 3
_CELL_GAP = 12
_MARGIN = 6
_COLUMN_GAP = 14


class TableLayout:
    def __init__(self, table: Listing, height: float) -> None:
        self.table = table
        self.n_rows = max(len(table.rows), len(table.final), 1)
        self.capacity = max(int((height - TOP) // ROW_HEIGHT), 3)
        self.n_columns = ceil(self.n_rows / self.capacity)
        self.fits = self.n_columns == 1
        widths = [svg.text_width(name, svg.SMALL_SIZE) for name in table.header]
        for row in (*table.rows, *table.final):
            widths = list(map(max, widths, map(cell_width, row.cells), strict=True))
        *starts, end = accumulate((width + _CELL_GAP for width in widths), initial=_MARGIN)
        self.starts, self.column_width = tuple(starts), end - _CELL_GAP + _MARGIN

    @property
    def is_whole(self) -> bool:
        return self.n_rows <= self.n_columns * self.capacity

    @property
    def width(self) -> float:
        columns = self.n_columns * (self.column_width + _COLUMN_GAP) - _COLUMN_GAP
        note = 0 if self.is_whole else svg.text_width("rows 100–100 of 100", svg.SMALL_SIZE)
        return max(columns, svg.title_width(self.table.title), note)

    @property
    def per_column(self) -> int:
        return ceil(self.n_rows / self.n_columns) if self.is_whole else self.capacity - 1

    @property
    def n_pages(self) -> int:
        return max(ceil(len(self.table.rows) / (self.per_column * self.n_columns)), 1)

    def draw(self, page: int) -> svg.Sketch:
        """Page 0 is the one with the current row."""
        per_column = self.per_column
        rows, room = self.table.rows, per_column * self.n_columns
        first = (self._current() // room + page) % self.n_pages * room
        n_used = min(self.n_columns, ceil((self.n_rows - first) / per_column))
        parts = [svg.title(self.table.title)]
        header = [
            svg.label(x, TOP - 15, name, "small quiet")
            for x, name in zip(self.starts, self.table.header, strict=True)
            if name
        ]
        header.append(svg.line([(0, TOP - 3), (self.column_width, TOP - 3)]))
        pitch = self.column_width + _COLUMN_GAP
        parts += [svg.moved("".join(header), n * pitch, 0) for n in range(n_used)]
        for place, row in enumerate(rows[first : first + room]):
            column, depth = divmod(place, per_column)
            shapes = row_shapes(row, self.starts, self.column_width)
            parts.append(
                svg.moved(shapes, column * pitch, TOP + depth * ROW_HEIGHT + ROW_HEIGHT // 2)
            )
        if not rows and not self.table.final:
            parts.append(svg.label(_MARGIN, TOP + ROW_HEIGHT / 2, "empty", "quiet"))
        if not self.is_whole:
            note = f"rows {first + 1}–{min(first + room, self.n_rows)} of {self.n_rows}"
            parts.append(svg.label(0, TOP + (per_column + 0.5) * ROW_HEIGHT, note, "small quiet"))
        return svg.Sketch(self.width, TOP + (per_column + (not self.is_whole)) * ROW_HEIGHT, parts)

    def _current(self) -> int:
        tones = [row.tone for row in self.table.rows]
        return next((tones.index(tone) for tone in ("focus", "match") if tone in tones), 0)


@lru_cache(4096)
def cell_width(cell: Cell) -> float:
    if isinstance(cell, str):
        return svg.text_width(cell)
    return sum(svg.text_width(chip.text) + _CHIP_PADDING + _CHIP_GAP for chip in cell) - _CHIP_GAP


@lru_cache(4096)
def row_shapes(row: Row, starts: tuple[float, ...], width: float) -> str:
    shapes = (
        [] if row.tone == "plain" else [svg.box(0, 0, width, ROW_HEIGHT - 1, f"{row.tone} band")]
    )
    for x, cell in zip(starts, row.cells, strict=True):
        if isinstance(cell, str):
            shapes += [svg.label(x, 0, cell)] if cell else []
            continue
        for chip in cell:
            chip_width = svg.text_width(chip.text) + _CHIP_PADDING
            shapes.append(svg.box(x, 0, chip_width, _CHIP_HEIGHT, chip.tone))
            shapes.append(svg.label(x + chip_width / 2, 0, chip.text, f"middle {chip.tone}"))
            x += chip_width + _CHIP_GAP
    return "".join(shapes)
