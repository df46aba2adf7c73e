"""A line plot as plain values. `figure` draws it with Plotly, and `pgfplots` for LaTeX."""

import math
from itertools import cycle, pairwise
from typing import NamedTuple

from minsup.charts.style import LOG_RATIO, PALETTE, Look

_MOST_TICKS = 12
# Neighbours closer than this share of an even step could not be told apart.
_CRAMPED = 0.25


class Dot(NamedTuple):
    x: float
    y: float | None
    status: str = "ok"  # or why there is no y
    spread: tuple[float, float] | None = None  # the lowest and highest repeat
    at_least: float | None = None  # what a run had reached when it gave out
    notes: str = ""
    is_doubtful: bool = False  # noisy, or measured on a busy machine


class Line(NamedTuple):
    name: str
    look: Look
    dots: list[Dot]
    is_level: bool = False  # one measurement, drawn across the plot for reference

    @property
    def drawn(self) -> list[Dot]:
        return [dot for dot in self.dots if dot.y is not None]

    @property
    def bounds(self) -> list[Dot]:
        return [dot for dot in self.dots if dot.at_least]

    @property
    def unfinished(self) -> list[Dot]:
        return [dot for dot in self.dots if dot.status != "ok"]


class XAxis(NamedTuple):
    title: str
    values: list[float]  # all that are swept, also those not yet measured
    is_log: bool = True
    is_reversed: bool = False  # so that the harder end is on the right
    suffix: str = ""

    @property
    def is_stepped(self) -> bool:
        """Whether the values stand at even steps, because on a true scale some would crowd."""
        places = self.scaled(sorted(self.values))
        gaps = [high - low for low, high in pairwise(places)]
        return bool(gaps) and min(gaps) < _CRAMPED * sum(gaps) / len(gaps)

    @property
    def caption(self) -> str:
        return f"{self.title} (not to scale)" if self.is_stepped else self.title

    @property
    def in_order(self) -> list[float]:
        """From left to right."""
        return sorted(self.values, reverse=self.is_reversed)

    @property
    def ticks(self) -> list[float]:
        return self.in_order[:: math.ceil(len(self.values) / _MOST_TICKS) or 1]

    def scaled(self, values: list[float]) -> list[float]:
        return [math.log10(x) if self.is_log else x for x in values]

    def label(self, x: float) -> str:
        return f"{x:,.10g}{self.suffix}"


class Limit(NamedTuple):
    y: float
    label: str


class Plot(NamedTuple):
    title: str
    subtitle: str  # the data, and the limits
    x: XAxis
    y_title: str
    lines: list[Line]
    may_be_log: bool = True
    limit: Limit | None = None
    least_top: float = 0  # an axis fitted to smaller values would magnify noise

    @property
    def heights(self) -> list[float]:
        dots = (dot for line in self.lines for dot in line.dots)
        heights = [y for dot in dots for y in (dot.y, dot.at_least) if y is not None]
        return [*heights, self.limit.y] if self.limit else heights

    @property
    def is_log(self) -> bool:
        """A logarithmic axis would lose a zero, and has too few ticks for a narrow range."""
        low, high = min(self.heights, default=0), max(self.heights, default=0)
        return self.may_be_log and low > 0 and high >= max(LOG_RATIO * low, self.least_top)

    @property
    def y_caption(self) -> str:
        return f"{self.y_title}, log scale" if self.is_log else self.y_title

    def recoloured(self) -> Plot:
        """For many variants of one engine, which dashes alone do not tell apart."""
        first, *others = self.lines
        taken = {first.look.colour, *(line.look.colour for line in others[:1])}
        colours = cycle(colour for colour in PALETTE if colour not in taken)
        others = [line._replace(look=line.look._replace(colour=next(colours))) for line in others]
        return self._replace(lines=[first, *others])


def number_text(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
