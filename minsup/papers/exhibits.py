"""Tables and plots as plain values, from which the app, HTML, CSV and LaTeX are all drawn."""

from collections.abc import Mapping
from typing import NamedTuple

from minsup.bench.records import STATUS_WORDS, Measurement, Run
from minsup.papers.quantities import NAMES, SECONDS, Quantity

_AXIS_TITLES = {"support": "Support (%)", "count": "Minimum count", "buckets": "Buckets"}

Cell = str | float | None


class Table(NamedTuple):
    title: str
    columns: list[str]
    rows: list[list[Cell]]


class Dot(NamedTuple):
    x: float
    y: float | None
    status: str = "ok"
    spread: tuple[float, float] | None = None  # the lowest and highest repeat
    notes: str = ""


class Line(NamedTuple):
    name: str
    engine: str  # decides the colour and marker
    dots: list[Dot]
    look: int = 0  # tells apart the lines of one engine; 0 is solid
    is_level: bool = False  # one measurement, drawn across the plot for reference

    @property
    def drawn(self) -> list[Dot]:
        return [dot for dot in self.dots if dot.y is not None]

    @property
    def failures(self) -> list[Dot]:
        return [dot for dot in self.dots if dot.status not in ("ok", STATUS_WORDS["skipped"])]


class Limit(NamedTuple):
    y: float
    label: str


class Plot(NamedTuple):
    title: str
    subtitle: str  # the data and the limits
    x_title: str
    y_title: str
    lines: list[Line]
    log_x: bool = False
    log_y: bool = False
    limit: Limit | None = None

    @property
    def ticks(self) -> list[float]:
        return sorted({dot.x for line in self.lines for dot in line.dots})

    @property
    def heights(self) -> list[float]:
        drawn = [dot.y or 0 for line in self.lines for dot in line.drawn]
        return [*drawn, self.limit.y] if self.limit else drawn

    @property
    def is_reversed(self) -> bool:
        """Support falls from left to right, so that the harder end is on the right."""
        return self.x_title == _AXIS_TITLES["support"]

    def failure_height(self, line: Line) -> float:
        """A point that did not finish is marked above the rest, each line in a row of its own."""
        top = max(self.heights, default=0) or 1
        row = 1 + [each for each in self.lines if each.failures].index(line)
        if not self.log_y:
            return top * (1 + 0.08 * row)
        bottom = min(filter(None, self.heights), default=top)
        return float(top * max(top / bottom, 10) ** (0.08 * row))

    def to_table(self) -> Table:
        columns = ["plot", "data", "line", "x_title", "x", "y_title", "y", "lowest", "highest"]
        rows: list[list[Cell]] = []
        for line in self.lines:
            for x, y, status, spread, notes in line.dots:
                point: list[Cell] = [self.x_title, x, self.y_title, y, *(spread or (None, None))]
                rows.append([self.title, self.subtitle, line.name, *point, status, notes])
        return Table(self.title, [*columns, "status", "notes"], rows)


def cell_text(cell: Cell) -> str:
    return "" if cell is None else cell if isinstance(cell, str) else f"{cell:,}"


def tick_label(x: float) -> str:
    return f"{x:,.10g}"


def lines_of(run: Run, quantity: Quantity, engines: Mapping[str, int]) -> list[Line]:
    """A line for each of these engines, in the look that it is given."""
    places = sorted({x for point in run.plan.points if (x := run.plan.x(point)) is not None})
    lines = []
    for engine, look in engines.items():
        dots, is_level = [], False
        for measurement in run.series[engine]:
            x = run.plan.x(measurement.point)
            is_level = x is None
            dots += [_dot(at, measurement, quantity) for at in (places if x is None else [x])]
        lines.append(
            Line(NAMES[engine], engine, sorted(dots, key=lambda dot: dot.x), look, is_level)
        )
    return lines


def plot_of(
    run: Run, title: str, quantity: Quantity, engines: Mapping[str, int], *, log_y: bool = True
) -> Plot:
    subtitle = f"{run.dataset.title}, {run.dataset.transactions:,} transactions"
    if run.plan.axis == "buckets":
        subtitle += f", at {run.plan.points[0].min_support}"
    lines = lines_of(run, quantity, engines)
    # A logarithmic axis would lose a zero, and has too few ticks for a narrow range.
    heights = [dot.y or 0 for line in lines for dot in line.drawn] or [0]
    log_y = log_y and 0 < 5 * min(heights) < max(heights)
    axis, seconds = run.plan.axis, run.plan.points[0].time_limit
    # Without the line, the height of a time-out's mark could be taken for its time.
    is_marked = quantity is SECONDS and any(line.failures for line in lines)
    limit = Limit(seconds, f"Limit: {seconds:,g} s") if is_marked and seconds else None
    return Plot(
        title, subtitle, _AXIS_TITLES[axis], quantity.title, lines, axis != "count", log_y, limit
    )


def _dot(x: float, measurement: Measurement, quantity: Quantity) -> Dot:
    value, samples = quantity.of(measurement), measurement.samples
    is_time = quantity is SECONDS and value is not None
    return Dot(
        x,
        None if value is None else value / quantity.unit,
        STATUS_WORDS[measurement.status],
        (min(samples), max(samples)) if is_time else None,
        measurement.message or (", ".join(measurement.warnings) if is_time else ""),
    )
