"""Pieces that several pages show."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from minsup.model.errors import InputError, LimitError
from minsup.output import text
from minsup.ui import address

# start/page.js makes these work in the browser, so that the server needs no Chrome.
_SAVE_BUTTONS = (
    '<div class="minsup-save" data-name="{name}">'
    '<button data-format="svg" title="Download this chart as SVG">SVG</button>'
    '<button data-format="png" title="Download this chart as PNG">PNG</button></div>'
)
_CONFIG = {
    "displaylogo": False,
    "modeBarButtons": [["zoom2d", "pan2d", "resetScale2d"]],
}


def chart(
    figure: go.Figure,
    key: str,
    on_click: Callable[[list[Any]], object] | None = None,
    about: str = "",
) -> None:
    """Draw a figure with SVG and PNG downloads, whose names begin with `about`, the dataset.

    `on_click` gets the `customdata` of the point that was clicked.
    """

    def clicked() -> None:
        points = st.session_state[widget]["selection"]["points"]
        if on_click and (found := [p["customdata"] for p in points if "customdata" in p]):
            on_click(list(found[0]))

    widget, options = key, dict[str, Any]()
    if on_click:
        # After Back it must forget its click, or the same point could not be chosen again.
        widget = f"{key}--{address.arrivals()}"
        options = {"on_select": clicked, "selection_mode": "points"}
    with st.container(key=f"chart-{file_name(key)}", gap=None):
        st.plotly_chart(figure, key=widget, config=_CONFIG, **options)
        st.html(_SAVE_BUTTONS.format(name=file_name(about, key)))


def file_name(*parts: str) -> str:
    """A name for a download, without its suffix.

    >>> file_name("Sales (2014).csv", "rules")
    'Sales-2014-csv-rules'
    """
    return "-".join(re.findall(r"\w+", " ".join(part[:60] for part in parts)))


def heading(title: str, purpose: str) -> None:
    """A page's title, with one sentence beside it."""
    with st.container(horizontal=True, vertical_alignment="bottom", key="heading"):
        st.header(title, anchor=False, width="content")
        st.caption(purpose)


@contextmanager
def alerts() -> Iterator[None]:
    """Show an InputError or LimitError from the block as a plain alert, and carry on after it."""
    try:
        yield
    except InputError as error:
        st.error(text.markdown(error), icon=":material/error:")
    except LimitError as error:
        st.warning(text.markdown(error), icon=":material/hourglass_disabled:")
