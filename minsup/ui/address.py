"""The address is the view: this keeps each page's settings, as text, in step with the URL.

Pages do not call it. They declare their settings with `minsup.ui.settings`.

A URL with a query says everything: what it leaves out has its default. A URL without one, which
is where the menu leads, means "as I left this page". The app therefore always writes `data`.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from urllib.parse import urlencode

import streamlit as st

from minsup.ui import internals, visitors

Query = dict[str, list[str]]

DATA = "data"
DEFAULT_DATASET = "supermarket"
# For each page, the settings that make sense for one dataset only.
PER_DATASET: defaultdict[str, set[str]] = defaultdict(set)

_KEY = "addresses"


@dataclass
class _Tab:
    """What one browser tab shows, and showed on the other pages."""

    queries: dict[str, Query] = field(default_factory=dict)
    dataset: str = DEFAULT_DATASET
    page: str = ""
    arrivals: int = 0
    written: Query = field(default_factory=dict)
    # A browser that has not yet heard of the latest change sends one of these. It is no new link.
    known: set[str] = field(default_factory=set)


def arrive(page: str) -> None:
    """Begin a run: follow the URL if the visitor came by it, or else update it."""
    tab, url = _tab(), _in_url()
    if page != tab.page or internals.came_by_history() or _spelled(url) not in tab.known:
        tab.page, tab.written, tab.known = page, url, {_spelled(url)}
        tab.arrivals += 1
        if url:
            tab.dataset = url.get(DATA, [DEFAULT_DATASET])[-1]
            tab.queries[page] = url | {DATA: [tab.dataset]}
    publish()


def publish() -> None:
    """Write the URL. start/page.js makes one step of Back from all writes of one action."""
    tab = _tab()
    wanted = query(tab.page)
    urls = _in_url(), tab.written
    if any(not url or {DATA: [DEFAULT_DATASET]} | url != wanted for url in urls):
        tab.written = dict(wanted)
        tab.known.add(_spelled(wanted))
        st.query_params.from_dict(wanted)
    visitors.store().keep(_KEY, (dict(tab.queries), tab.dataset))


def query(page: str) -> Query:
    """A page's settings. Do not alter them."""
    tab = _tab()
    held = tab.queries.get(page, {})
    if held.get(DATA) != [tab.dataset]:
        held = {name: texts for name, texts in held.items() if name not in PER_DATASET[page]}
    return held | {DATA: [tab.dataset]}


def write(page: str, name: str, texts: list[str]) -> None:
    """Change one setting. An empty list gives it its default."""
    changed = query(page) | {name: texts}
    _tab().queries[page] = {name: texts for name, texts in changed.items() if texts}


def dataset() -> str:
    return _tab().dataset


def choose_dataset(key: str) -> None:
    _tab().dataset = key


def arrivals() -> int:
    """How often this tab has followed a URL: a link, another page, Back or Forward."""
    return _tab().arrivals


def _tab() -> _Tab:
    tab: _Tab | None = st.session_state.get(_KEY)
    if tab is None:
        queries, dataset = visitors.store().get(_KEY, ({}, DEFAULT_DATASET))
        tab = st.session_state[_KEY] = _Tab(dict(queries), dataset)
    return tab


def _in_url() -> Query:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def _spelled(query: Query) -> str:
    return urlencode(sorted(query.items()), doseq=True)
