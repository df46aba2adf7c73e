"""The Thresholds tab: the landscape, where a click chooses."""

from functools import partial

import streamlit as st

from minsup.charts.explore.landscape import itemset_curves, rule_heat_map
from minsup.explore.landscape import Landscape
from minsup.ui import widgets
from minsup.ui.pages.explore.common import clicked
from minsup.ui.pages.explore.controls import Scene, choose, extend_landscape


def render(scene: Scene) -> None:
    landscape, question = scene.landscape, scene.question
    support, confidence = landscape.suggestion()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"Click a point or a cell to choose it. {_extent(landscape)}")
        st.button(
            f"Suggested: support {support}, confidence {confidence}%",
            type="tertiary",
            icon=":material/lightbulb:",
            on_click=choose,
            args=(support, confidence),
        )
    figures = {
        "itemset-counts": itemset_curves(landscape, question.support),
        "rule-counts": rule_heat_map(landscape, question.support, question.confidence),
    }
    for column, (key, figure) in zip(st.columns(2, gap="large"), figures.items(), strict=True):
        with column:
            widgets.chart(figure, key, on_select=partial(_follow, key), selection_mode="points")
    extend_landscape(scene)


def _follow(key: str) -> None:
    if thresholds := clicked(st.session_state[key]):
        choose(*thresholds)


def _extent(landscape: Landscape) -> str:
    itemsets, rules, _ = landscape.capacity
    notes = []
    if landscape.first_over_limit or landscape.likely_over_limit or landscape.has_too_many_rules:
        notes.append(f"Red is past this page's {itemsets:,} itemsets or {rules:,} rules.")
    if any(len(series) < len(landscape.steps) for series in landscape.itemsets.values()):
        notes.append("Counting stops where it gets slow.")
    return " ".join(notes)
