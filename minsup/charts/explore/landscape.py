"""What each threshold gives: curves of itemsets, and a heat map of rules."""

import math

import numpy as np
import plotly.graph_objects as go

from minsup.charts import style
from minsup.charts.explore.common import HEIGHT, UNDIMMED, named_ticks
from minsup.explore.landscape import CONFIDENCES, OVER_LIMIT, Landscape
from minsup.model.result import Kind

_SERIES: dict[Kind, tuple[str, str, str, int]] = {
    "all": ("Frequent", style.BLUE, "circle", 10),
    "closed": ("Closed", style.ORANGE, "diamond", 7),
    "maximal": ("Maximal", style.GREEN, "square", 6),
}
_OVER_COLOUR = "rgba(213, 94, 0, 0.14)"
_MOST_TICKS = 9


def itemset_curves(landscape: Landscape, support: str) -> go.Figure:
    """A point's `customdata` is its support."""
    figure = style.base_figure(
        "Itemsets by support", "Minimum support", "Itemsets", log_x=True, log_y=True, height=HEIGHT
    )
    supports = [step.support for step in landscape.steps]
    over = landscape.first_over_limit or landscape.likely_over_limit
    n_drawn = max(map(len, landscape.itemsets.values()))
    supports = supports[: max(n_drawn, landscape.steps.index(over) + 1 if over else 0)]
    for kind, (name, colour, symbol, size) in _SERIES.items():
        totals = landscape.itemsets[kind]
        figure.add_scatter(
            x=[_percent(each) for each in supports[: len(totals)]],
            y=totals,
            customdata=[[each] for each in supports[: len(totals)]],
            name=name,
            mode="lines+markers",
            line={"color": colour, "width": 2},
            marker={"symbol": symbol, "size": size},
            hovertemplate=f"%{{y:,}} {name.lower()} at %{{customdata[0]}}<extra></extra>",
            **UNDIMMED,
        )
    places = [math.log10(_percent(each)) for each in (*supports, support)]
    margin = 0.04 * (max(places) - min(places)) + 0.005
    left = min(places) - margin * (3 if over else 1)
    ticks = supports[:: math.ceil(len(supports) / _MOST_TICKS) or 1]
    figure.update_xaxes(
        range=[left, max(places) + margin], tickvals=list(map(_percent, ticks)), ticktext=ticks
    )
    figure.update_yaxes(dtick=1)
    figure.add_vline(_percent(support), line={"color": style.GREY, "dash": "dash", "width": 1.5})
    _note(figure, f"chosen: {support}", places[-1], y=1.05, anchor="center")
    if over:
        edge = _percent(over.support) * 10 ** (margin / 2)
        figure.add_vrect(10**left, edge, fillcolor=_OVER_COLOUR, line_width=0, layer="below")
        words = "too many" if landscape.first_over_limit else "likely<br>too many"
        _note(figure, words, left, y=0.02, anchor="left")
    return figure


def rule_heat_map(landscape: Landscape, support: str, confidence: int) -> go.Figure:
    """A cell's `customdata` is its support and its confidence in percent."""
    figure = style.base_figure(
        "Rules by support and confidence", "Minimum confidence", "Minimum support", height=HEIGHT
    )
    counts = np.array(landscape.rules, int).reshape(-1, len(CONFIDENCES))
    # One row without rules is enough to show where they begin.
    first = max(int(np.count_nonzero(~counts.any(axis=1))) - 1, 0)
    counts = counts[first:]
    supports = [step.support for step in landscape.steps[first : len(landscape.rules)]]
    is_over = counts == OVER_LIMIT
    cells = {"x": CONFIDENCES, "showscale": False, "hoverinfo": "skip", "xgap": 1, "ygap": 1}
    shades = [[0, "rgba(86, 180, 233, 0.08)"], [1, "rgba(86, 180, 233, 0.6)"]]
    depths = np.log1p(np.where(is_over, np.nan, counts))
    deepest = np.log1p(counts.max(initial=1))
    figure.add_heatmap(z=depths, zmin=0, zmax=deepest, colorscale=shades, **cells)
    over_shades = [[0, _OVER_COLOUR], [1, _OVER_COLOUR]]
    figure.add_heatmap(z=np.where(is_over, 1, np.nan), colorscale=over_shades, **cells)
    places = list(np.ndindex(counts.shape))
    most = f"Over {landscape.capacity.rules:,}"
    # A heat map's cells cannot be selected, so each has an unseen marker on it.
    figure.add_scatter(
        x=[CONFIDENCES[column] for _, column in places],
        y=[row for row, _ in places],
        customdata=[[supports[row], CONFIDENCES[column]] for row, column in places],
        text=["over" if is_over[place] else _short(int(counts[place])) for place in places],
        hovertext=[most if is_over[place] else f"{counts[place]:,}" for place in places],
        hovertemplate="%{hovertext} rules at support %{customdata[0]}, confidence %{x}"
        "<extra></extra>",
        mode="markers+text",
        marker={"color": "rgba(0, 0, 0, 0)", "size": 16},
        textfont={"size": 11},
        showlegend=False,
    )
    if support in supports and confidence in CONFIDENCES:
        row = supports.index(support)
        outline = {"color": style.RED, "width": 2}
        corners = {"x0": confidence - 5, "x1": confidence + 5, "y0": row - 0.5, "y1": row + 0.5}
        figure.add_shape(type="rect", line=outline, **corners)
    still = {"showgrid": False, "fixedrange": True}
    figure.update_xaxes(tickvals=CONFIDENCES, ticksuffix="%", range=[5, 105], **still)
    figure.update_yaxes(named_ticks(supports, range=[len(supports) - 0.5, -0.5], **still))
    return figure.update_layout(hoverdistance=40)


def _note(figure: go.Figure, words: str, x: float, y: float, anchor: str) -> None:
    figure.add_annotation(
        text=words, x=x, y=y, yref="paper", xanchor=anchor, align="left", showarrow=False
    )


def _percent(support: str) -> float:
    return float(support.removesuffix("%"))


def _short(number: int) -> str:
    if number < 1000:
        return str(number)
    return f"{number / 1000:.1f}k" if number < 9950 else f"{number / 1000:.0f}k"
