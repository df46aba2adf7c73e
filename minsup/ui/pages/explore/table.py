"""A table of itemsets or rules, whose items wrap onto as many lines as they need.

Streamlit's own table cuts long cells off, and cannot know how wide the window is.
"""

import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import streamlit as st

from minsup.explore.live import spelled
from minsup.rules.measures import ALL_MEASURES
from minsup.rules.table import Rules
from minsup_engines.runtime.compiled import Array

MOST_ROWS = 1000
# The measures that the page shows, and reads, in percent.
SHARES = ("support", "confidence", "coverage", "consequent_support")

_SOURCES: dict[str, Any] = {
    kind: Path(__file__).with_suffix(f".{kind}").read_text(encoding="utf-8")
    for kind in ("css", "js")
}


class TableColumn(NamedTuple):
    title: str
    cells: list[str]
    help: str = ""
    order: str = ""  # what a click on its header asks for


def cells_of(values: Array, spell: Callable[[Any], str]) -> list[str]:
    """Many rows share a value, so each is spelled once."""
    distinct, places = np.unique(values, return_inverse=True)
    texts = [spell(value) for value in distinct.tolist()]
    return [texts[place] for place in places.tolist()]


def measure_column(name: str, values: Array, title: str = "", order: str = "") -> TableColumn:
    """All cells have the same decimals, enough to give the smallest three digits."""
    measure, is_share = ALL_MEASURES[name], name in SHARES
    scaled = 100 * values if is_share else values
    smallest = np.abs(scaled[np.isfinite(scaled) & (scaled != 0)]).min(initial=100)
    decimals = min(max(2 - math.floor(math.log10(smallest)), 1 if is_share else 2), 6)
    form = ".2g" if measure.logarithm else f",.{decimals}f"

    def cell(value: float) -> str:
        if math.isnan(value):
            return "–"
        if measure.logarithm and value < 1e-300:
            return "< 1e-300"
        return f"{value:{form}}{'%' * is_share}".replace("inf", "∞")

    return TableColumn(title or measure.title, cells_of(scaled, cell), measure.meaning, order)


def sides_of(rules: Rules) -> list[list[list[str]]]:
    return [spelled(rules.lists(side), rules.labels) for side in ("antecedent", "consequent")]


def draw(
    key: str,
    title: str,
    sides: list[list[list[str]]],
    columns: list[TableColumn],
    *,
    order: str = "",
    is_rising: bool = False,
    on_order: Callable[[str], None] | None = None,
    selected: int | None = None,
    on_pick: Callable[[list[str], list[str]], None] | None = None,
) -> None:
    """`sides` are columns of lists of labels: one of itemsets, or the two of rules."""

    def ordered() -> None:
        if on_order and (asked := st.session_state[key].get("order")):
            on_order(str(asked))

    def picked() -> None:
        if on_pick and (items := st.session_state[key].get("pick")):
            on_pick(*([*map(str, side)] for side in items))

    data = {
        "title": title,
        "sides": sides,
        "columns": [column._asdict() for column in columns],
        "order": order,
        "is_rising": is_rising,
        "selected": selected,
        "can_pick": on_pick is not None,
    }
    table = st.components.v2.component("minsup_table", html='<div class="frame"></div>', **_SOURCES)
    # As bytes, or Streamlit would encode all the rows twice.
    sent = json.dumps(data, separators=(",", ":"), check_circular=False).encode()
    table(key=key, data=sent, on_order_change=ordered, on_pick_change=picked)
