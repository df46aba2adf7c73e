"""A report as plain values, from which a page, HTML, CSV and LaTeX are all drawn."""

from collections.abc import Sequence
from typing import NamedTuple

from minsup.charts.plot import Plot, number_text

Cell = str | float | None

_POINT_COLUMNS = ["plot", "data", "line", "x_title", "x", "y_title", "y", "lowest", "highest"]


class Table(NamedTuple):
    title: str
    columns: list[str]
    rows: list[list[Cell]]

    @classmethod
    def of_points(cls, plots: Sequence[Plot]) -> Table:
        rows: list[list[Cell]] = [
            [
                *(plot.title, plot.subtitle, line.name, plot.x.title + _unit(plot), dot.x),
                *(plot.y_title, dot.y, *(dot.spread or (None, None))),
                *(dot.status, dot.notes, dot.at_least),
            ]
            for plot in plots
            for line in plot.lines
            for dot in line.dots
        ]
        return cls("Points", [*_POINT_COLUMNS, "status", "notes", "at_least"], rows)

    @property
    def cells(self) -> list[list[str]]:
        """The rows as they are shown."""
        return [list(map(_cell_text, row)) for row in self.rows]


class Finding(NamedTuple):
    """A claim with its verdict."""

    statement: str
    source: str  # where it is made
    outcome: str
    sentence: str
    tally: str
    cases: Table  # its title is the rule


class Section(NamedTuple):
    heading: str
    paragraphs: Sequence[str] = ()
    exhibits: Sequence[Table | Plot] = ()
    name: str = ""  # with a name, it also gets the files NAME.csv and NAME.tex
    note: str = ""  # in small print under the exhibits
    findings: Sequence[Finding] = ()
    is_part: bool = False  # of the section before it
    data: Table | None = None  # for NAME.csv, in place of the exhibits' own values

    @property
    def values(self) -> Table:
        plots = [each for each in self.exhibits if isinstance(each, Plot)]
        tables = [each for each in self.exhibits if isinstance(each, Table)]
        return self.data or (tables[0] if tables and not plots else Table.of_points(plots))


class Document(NamedTuple):
    title: str
    paragraphs: Sequence[str]
    sections: Sequence[Section]


def _unit(plot: Plot) -> str:
    return f" ({plot.x.suffix})" if plot.x.suffix else ""


def _cell_text(cell: Cell) -> str:
    return "" if cell is None else cell if isinstance(cell, str) else number_text(cell)
