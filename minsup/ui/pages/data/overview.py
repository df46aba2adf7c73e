"""The dataset as understood: its size, its first rows, its charts, and items to leave out."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from minsup.charts.data import basket_lengths, commonest, item_frequencies
from minsup.data.preview import basket_lines
from minsup.model.transactions import Transactions
from minsup.output import text
from minsup.ui import dataset, shell, widgets, work
from minsup.ui.pages.data.choosing import SOURCE, Shown, ask_for_shown
from minsup.ui.settings import Choices
from minsup_engines.common.rows import longest_of

_LEFT_OUT = Choices(
    "data",
    "leave_out",
    "Leave out items",
    help="Makes a copy without them. Transactions that become empty still count.",
    per_dataset=True,
)
_HEIGHT = 250
_MOST_OFFERED = 5000


def show(shown: Shown, is_chosen: bool, controls: DeltaGenerator) -> None:
    data = shown.data
    if data is None:
        if shown.lines:
            _raw_rows(shown.lines)
        return
    _title(data, is_chosen)
    _figures(data)
    if described := " ".join((shown.about, *data.notes)).strip():
        st.caption(text.markdown(described))
    *left, right = st.columns(2 if shown.lines else 1)
    for column in left:
        with column:
            _raw_rows(shown.lines)
    with right:
        _baskets(data)
    left_chart, right_chart = st.columns(2)
    with left_chart:
        widgets.chart(item_frequencies(data), "item-frequencies", about=data.title)
    with right_chart:
        widgets.chart(basket_lengths(data), "transaction-lengths", about=data.title)
    if is_chosen:
        with controls:
            _leave_out(data)


def _title(data: Transactions, is_chosen: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(text.markdown(data.title), anchor=False)
        if is_chosen:
            st.page_link(shell.page("compare"), label="Compare engines")
            st.page_link(shell.page("explore"), label="Explore")
            return
        st.button("Use this dataset", key="data_use", type="primary", on_click=ask_for_shown)
    if other := dataset.titles().get(dataset.chosen_key()):
        st.caption(f"The other pages now use {text.markdown(other)}.")


def _figures(data: Transactions) -> None:
    density = len(data.codes) / max(len(data) * len(data.items), 1)
    figures = (
        ("Transactions", f"{len(data):,}", None),
        ("Items", f"{len(data.items):,}", None),
        ("Mean length", f"{len(data.codes) / len(data):,.1f}", None),
        ("Longest", f"{longest_of(data.offsets):,}", None),
        ("Density", f"{100 * density:.3g}%", "The share of all items in an average transaction."),
    )
    with st.container(horizontal=True, gap="medium"):
        for label, value, meaning in figures:
            st.metric(label, value, help=meaning, width="content")


def _raw_rows(lines: list[str]) -> None:
    st.markdown("**The first rows, as they are**")
    st.code("\n".join(lines), language=None, height=_HEIGHT)


def _baskets(data: Transactions) -> None:
    st.markdown("**The first transactions, as understood**")
    st.code("\n".join(basket_lines(data)), language=None, line_numbers=True, height=_HEIGHT)


def _leave_out(data: Transactions) -> None:
    codes = commonest(data, _MOST_OFFERED)
    labels = _LEFT_OUT.draw(
        [str(data.items[code]) for code in codes],
        placeholder="Such as a placeholder or a bag",
        accept_new_options=len(codes) < len(data.items),
    )
    if labels and st.button(
        f"Leave out {text.counted(len(labels), 'item')}", key="data_leave", type="primary"
    ):
        rest = work.run(Transactions.without, data, labels, label="Leaving out items")
        listed = text.itemset(labels)
        name = f"{data.name} without {listed if len(listed) < 30 else f'{len(labels)} items'}"
        dataset.choose(replace(rest, name=name, notes=(*rest.notes, f"Left out {listed}.")))
        SOURCE.set("choose")
        st.rerun()
