"""The Rules tab's filter menu. It gives options for `find_rules`."""

from typing import Any

import numpy as np
import streamlit as st

from minsup.model.transactions import Transactions
from minsup.rules.measures import MEASURES

_ITEM_CHOICES = 2000
_SIZES = {
    "len": "Items in the rule",
    "antecedent_len": "Items in the antecedent",
    "consequent_len": "Items in the consequent",
}
_BOUNDED = _SIZES | {name: measure.title for name, measure in MEASURES.items()}
_ON_SLIDERS = ("min_support", "min_confidence")
_VERBS = {"require": "has", "exclude": "lacks"}


def render(data: Transactions) -> dict[str, Any]:
    n_active = len(st.session_state.get("explore_filters", ()))
    title = f"Filters ({n_active})" if n_active else "Filters"
    with st.popover(title, icon=":material/filter_list:", key="explore_filter_menu"):
        options = _items(data) | _bounds()
        options["top"] = st.number_input(
            "Keep only the best", 1, value=None, placeholder="all", **_kept("top")
        )
        options["drop_redundant"] = st.toggle(
            "Drop redundant rules",
            help="Drop a rule if it is no more confident than one with fewer antecedent items.",
            **_kept("redundant"),
        )
    options = {name: value for name, value in options.items() if value is not None}
    options = {name: value for name, value in options.items() if value is not False and value != []}
    st.session_state["explore_filters"] = options
    if len(options) != n_active:
        st.rerun()  # the count in the menu's title is drawn before its widgets are read
    return options


def _kept(name: str) -> dict[str, Any]:
    return {"key": f"explore_filter_{name}", "persist_state": "page"}


def _items(data: Transactions) -> dict[str, Any]:
    codes = np.argsort(-data.item_counts, kind="stable")[:_ITEM_CHOICES].tolist()
    options = {}
    for side in ("antecedent", "consequent"):
        for column, (verb, word) in zip(st.columns(2), _VERBS.items(), strict=True):
            chosen = column.multiselect(
                f"{side.title()} {word}",
                codes,
                format_func=lambda code: str(data.items[code]),
                placeholder="Choose items",
                select_all=False,
                width=260,
                **_kept(f"{verb}_{side}_{data.checksum[:12]}"),
            )
            options[f"{verb}_{side}"] = [data.items[code] for code in chosen]
    if len(data.items) > _ITEM_CHOICES:
        st.caption(
            f"The lists hold the {_ITEM_CHOICES:,} most common of {len(data.items):,} items."
        )
    return options


def _bounds() -> dict[str, Any]:
    names = st.multiselect(
        "Bounds",
        list(_BOUNDED),
        format_func=_BOUNDED.__getitem__,
        placeholder="Choose measures or lengths",
        select_all=False,
        **_kept("bounds"),
    )
    options = {}
    for name in names:
        form: dict[str, Any] = {"min_value": 1} if name in _SIZES else {"format": "%g", "step": 0.1}
        meaning = MEASURES.get(name)
        for column, (end, words) in zip(
            st.columns(2), (("min", "least"), ("max", "most")), strict=True
        ):
            options[f"{end}_{name}"] = column.number_input(
                f"{_BOUNDED[name]}, at {words}",
                value=None,
                disabled=f"{end}_{name}" in _ON_SLIDERS,
                help=f"{meaning.meaning} Range: {meaning.range}." if meaning else None,
                **form,
                **_kept(f"{end}_{name}"),
            )
    return options
