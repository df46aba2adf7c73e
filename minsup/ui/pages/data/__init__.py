"""The Data page: bring a dataset, check how it was read, and see what it looks like."""

import streamlit as st

from minsup.ui import widgets
from minsup.ui.pages.data import overview, sources


def render() -> None:
    widgets.heading("Data", "Bring a dataset and check how it is read. Every page then uses it.")
    controls, view = st.columns([3, 7], gap="large")
    with controls:
        source = sources.source_switch()
    with view, widgets.alerts():
        shown = sources.SOURCES[source](controls)
        if shown is not None:
            overview.show(shown, controls)
