"""One look for every chart, and one colour and marker for each engine."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import plotly.graph_objects as go

from minsup.bench.outsiders.peers import PEERS
from minsup.model.engines import ENGINES

# Okabe and Ito's palette: distinct with any colour vision, on light and on dark backgrounds.
ORANGE, SKY, GREEN, PINK = "#E69F00", "#56B4E9", "#009E73", "#CC79A7"
BLUE, RED, GREY = "#0072B2", "#D55E00", "#8A8F98"
PALETTE = (BLUE, ORANGE, GREEN, PINK, SKY, RED, GREY)
GRID = "rgba(138, 143, 152, 0.22)"

LOG_RATIO = 10  # values must span this factor for a logarithmic axis
_DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")


class Look(NamedTuple):
    colour: str
    marker: str  # Plotly's name for it, or none
    dash: str = "solid"
    width: float = 2


ENGINE_STYLES = {
    **{name: Look(engine.colour, engine.marker) for name, engine in ENGINES.items()},
    "pyfim-apriori": Look(GREY, "circle-open", "dash"),
    "pyfim-fpgrowth": Look("#8C6D31", "triangle-up-open", "dot"),
    "pyfim-eclat": Look(GREY, "star-open", "dashdot"),
    "rusket-fpgrowth": Look(RED, "triangle-up-open", "dot"),
    "rusket-eclat": Look(RED, "star-open", "dashdot"),
    "mlxtend-apriori": Look("#999933", "circle-open", "dash"),
    "mlxtend-fpgrowth": Look("#999933", "triangle-up-open", "dot"),
    "efficient-apriori": Look("#9A7FD1", "circle-open", "dash"),
}
_OTHER_COLOURS = (RED, "#9A7FD1", "#999933", "#44AA99", "#AA4499", GREY)
_OTHER_MARKERS = ("pentagon", "hexagram", "hourglass", "bowtie", "cross")


def engine_style(engine: str, among: Iterable[str] = ()) -> Look:
    """The look of `name:options`. Variants of one engine `among` those drawn differ in dash."""
    name = _family(engine)
    drawn = list(dict.fromkeys((*among, engine)))
    if name not in ENGINE_STYLES:
        place = [each for each in drawn if _family(each) not in ENGINE_STYLES].index(engine)
        colour = _OTHER_COLOURS[place % len(_OTHER_COLOURS)]
        return Look(colour, _OTHER_MARKERS[place % len(_OTHER_MARKERS)])
    place = [each for each in drawn if _family(each) == name].index(engine)
    look = ENGINE_STYLES[name]
    return look._replace(dash=_DASHES[place % len(_DASHES)]) if place else look


def _family(engine: str) -> str:
    name = engine.partition(":")[0]
    return (PEERS[name].counts_for if name in PEERS else None) or name


def paler(colour: str) -> str:
    return "#" + bytes((part + 255) // 2 for part in bytes.fromhex(colour[1:])).hex()


def scatter_style(look: Look) -> dict[str, Any]:
    """Keyword arguments for a `go.Scatter` with this look."""
    line = {"color": look.colour, "dash": look.dash, "width": look.width}
    if not look.marker:
        return {"mode": "lines", "line": line}
    marker = {"color": look.colour, "symbol": look.marker, "size": 6 + 1.3 * look.width}
    return {"mode": "lines+markers", "line": line, "marker": marker}


def base_figure(
    title: str = "",
    x_title: str = "",
    y_title: str = "",
    *,
    log_x: bool = False,
    log_y: bool = False,
    height: int = 360,
) -> go.Figure:
    """An empty figure with the common layout. Escape users' text with `minsup.output.text`."""
    axis = {"gridcolor": GRID, "zeroline": False, "automargin": True}
    # Set here because Streamlit replaces Plotly's default template with one only it can draw.
    template = {"layout": {"colorway": PALETTE, "xaxis": axis, "yaxis": axis}}
    return go.Figure(
        layout={
            "template": template,
            "title": {"text": title, "x": 0, "xref": "container", "font": {"size": 16}},
            "height": height,
            "margin": {"l": 10, "r": 10, "t": 44 if title else 16, "b": 10},
            "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"},
            "hoverlabel": {"namelength": -1},
            "xaxis": _axis(x_title, log_x),
            "yaxis": _axis(y_title, log_y),
        }
    )


def _axis(title: str, log: bool) -> dict[str, Any]:
    scale = {"type": "log", "tickformat": ",~r"} if log else {}
    return {"title": {"text": title, "standoff": 12}, **scale}


def use_log_y(figure: go.Figure) -> None:
    """Make the y axis logarithmic if the values span a wide range and none would be lost."""
    values = [y for trace in figure.data for y in trace.y if y is not None]
    if not values or min(values) <= 0 or max(values) < LOG_RATIO * min(values):
        figure.update_layout(yaxis={"rangemode": "tozero", "showticklabels": bool(values)})
        return
    title = {"title": {"text": f"{figure.layout.yaxis.title.text}, log scale"}}
    figure.update_layout(yaxis=title | log_ticks(values))


def log_ticks(values: list[float]) -> dict[str, Any]:
    """A log axis with ticks at 1, 2 and 5 times a power of ten, or at the powers alone."""
    step = "D2" if max(values) < 300 * min(values) else 1
    return {"type": "log", "dtick": step, "tickformat": ",~r"}
