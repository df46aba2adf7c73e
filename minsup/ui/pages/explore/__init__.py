"""Explore: choose thresholds with their cost in view, then browse the itemsets and rules."""

import streamlit as st

from minsup.ui import widgets
from minsup.ui.pages.explore import controls, itemsets, rules, thresholds


def render() -> None:
    widgets.heading("Explore", "See what each threshold gives, then browse itemsets and rules.")
    scene = controls.render()
    views = {
        "Thresholds": thresholds.render,
        "Itemsets": itemsets.render,
        "Item pairs": itemsets.render_pairs,
        "Rules": rules.render,
    }
    # Only the open tab is computed, so that too many rules never keep anyone from the itemsets.
    tabs = st.tabs(list(views), key="explore_tab", on_change="rerun")
    for tab, view in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab, widgets.alerts():
                view(scene)
