"""The two rows of controls. Each widget shows one field of the visitor's `Lesson`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from minsup.learn import limits
from minsup.learn.examples import PRESETS
from minsup.learn.lesson import CHOICES, RANGES, Lesson
from minsup.ui import session, widgets

_LESSON = "learn_lesson"
_WRITTEN = "learn_address"
_OWN = "own"
_ENGINES = {
    "apriori": "Apriori",
    "hash": "Hash",
    "vertical": "Vertical",
    "fpgrowth": "FP-growth",
    "eclat": "Eclat",
}
_ORDERS = {"frequent": "Most frequent", "rare": "Rarest"}
_FUNCTIONS = {
    "order": "10x + y",
    "product": "x × y",
    "ascii": "ASCII sum",
    "mix": "Scrambled",
}


def _current() -> Lesson:
    lesson: Lesson = st.session_state[_LESSON]
    return lesson


def _follow_address() -> None:
    """Take the settings from the address, unless this page wrote it or it has none."""
    st.session_state.setdefault(_LESSON, Lesson.of())
    if (query := _address()) and query != st.session_state.get(_WRITTEN):
        with widgets.alerts():
            st.session_state[_LESSON] = Lesson.from_query(query)
    session.set_query(**_current().to_query())
    st.session_state[_WRITTEN] = _address()


def _address() -> dict[str, str]:
    return {name: st.query_params[name] for name in vars(_current()) if name in st.query_params}


def _change(name: str) -> None:
    lesson, value = _current(), st.session_state[f"learn_{name}"]
    if name == "baskets":
        lesson = lesson.with_baskets(value)
    elif name == "example":
        lesson = lesson if value == _OWN else lesson.with_example(value)
    elif value is not None:
        lesson = replace(lesson, **{name: value})
    st.session_state[_LESSON] = lesson


def _bound(name: str, shown: Any = None) -> dict[str, Any]:
    """Widget arguments that tie it to a field. Streamlit forgets a hidden widget's value."""
    st.session_state[f"learn_{name}"] = getattr(_current(), name) if shown is None else shown
    return {"key": f"learn_{name}", "on_change": _change, "args": (name,)}


def _switch(label: str, name: str, titles: Mapping[str, str], shown: str | None = None) -> None:
    st.segmented_control(
        label,
        list(titles),
        format_func=titles.__getitem__,
        required=True,
        label_visibility="collapsed",
        **_bound(name, shown),
    )


def _menu(
    label: str, name: str, titles: Mapping[str, str], width: int, shown: str | None = None
) -> None:
    st.selectbox(
        label, list(titles), format_func=titles.__getitem__, width=width, **_bound(name, shown)
    )


def _number(label: str, name: str, width: int) -> None:
    st.number_input(label, RANGES[name][0], RANGES[name][-1], width=width, **_bound(name))


def show() -> Lesson:
    _follow_address()
    lesson = _current()
    is_practice = lesson.view == "practice"
    with st.container(horizontal=True, vertical_alignment="center", key="learn_top"):
        st.header("Learn", anchor=False, width="content")
        _switch("View", "view", {view: view.title() for view in CHOICES["view"]})
        if is_practice and lesson.source == "seeded":
            _number("Exercise number", "seed", 260)
            _number("Items", "size", 185)
        else:
            _baskets(lesson)
    with st.container(horizontal=True, vertical_alignment="center", key="learn_engines"):
        engines = [lesson.practised if is_practice else lesson.engine]
        offered = (
            {name: _ENGINES[name] for name in ("apriori", "hash")} if is_practice else _ENGINES
        )
        _switch("Engine", "engine", offered, engines[0])
        if is_practice:
            _switch(
                "Baskets",
                "source",
                {"seeded": "Made-up exercise", "baskets": "Example or own baskets"},
            )
        if lesson.view == "lattice":
            _menu("Beside", "versus", {"none": "Nothing"} | _ENGINES, 175)
            engines.append(lesson.versus)
        _options(engines, in_full=lesson.view == "steps")
    return lesson


def _baskets(lesson: Lesson) -> None:
    titles = {name: preset.title for name, preset in PRESETS.items()}
    own = {_OWN: "Your own baskets"} if lesson.is_edited else {}
    _menu("Example", "example", own | titles, 385, _OWN if own else None)
    with st.popover("Edit baskets", icon=":material/edit:"):
        st.text_area(
            "One basket a line, with commas or spaces between items",
            height=300,
            width=400,
            **_bound("baskets"),
        )
        st.button("Apply", type="primary", key="learn_apply")
        st.caption(
            f"Up to {limits.MOST_BASKETS} baskets of {limits.LONGEST_BASKET} items, and "
            f"{limits.MOST_ITEMS} different items."
        )
    _number("Minimum count", "count", 245)


def _options(engines: list[str], in_full: bool) -> None:
    if "hash" in engines:
        _number("Buckets", "buckets", 195)
        _menu("Function", "function", _FUNCTIONS, 195)
    if "vertical" in engines:
        _menu("Pruning", "prune", {"off": "Off", "on": "On"}, 145)
        if in_full:
            _menu("First", "order", _ORDERS, 185)
    if "fpgrowth" in engines:
        _menu("At the root", "root", _ORDERS, 225)
        if in_full:
            st.text_input(
                "Order of ties", placeholder="such as f, c, a", width=300, **_bound("ties")
            )
