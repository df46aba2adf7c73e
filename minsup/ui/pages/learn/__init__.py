"""Learn: a chapter on frequent itemsets and rules, step by step, on a few baskets."""

import hashlib
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from minsup.charts.learn import deck
from minsup.learn.lesson import Lesson
from minsup.learn.topics import TOPICS
from minsup.model.errors import LimitError
from minsup.output import text
from minsup.ui import dataset, shell, widgets, work
from minsup.ui.pages.learn import controls, practice
from minsup.ui.pages.learn.declared import STEP, VIEW


def render() -> None:
    st.html(Path(__file__).with_name("page.css"))
    with st.container(key="learn"):
        top, below = controls.row("top"), controls.row("below")
        with top:
            topic = controls.topic()
        if TOPICS[topic].focus is None:
            table, least = controls.contingency(top, below)
            with widgets.alerts():
                told = work.cached(deck.measure_deck, table, least, label="Measuring")
                _save_button(top, told, topic)
                _play(told, topic, (table, least))
            return
        lesson = controls.lesson(top, below)
        with widgets.alerts():
            try:
                _show(lesson, top)
            except LimitError as error:
                _refuse(error, lesson)


def _show(lesson: Lesson, top: Any) -> None:
    if VIEW.get() == "practice":
        practice.show(lesson)
    elif VIEW.get() == "lattice":
        topics = controls.lattice_topics(lesson)
        _play(work.cached(deck.lattice_deck, lesson, topics, label="Tracing"), "lattice", lesson)
    else:
        told = work.cached(deck.step_deck, lesson, label="Tracing")
        _save_button(top, told, lesson.topic)
        _play(told, f"{lesson.topic} {lesson.text}", lesson)


def _save_button(row: Any, told: str, topic: str) -> None:
    row.space("stretch")
    row.download_button(
        "Save",
        partial(deck.saved_page, told, TOPICS[topic].title),
        f"lesson-{topic}.html",
        "text/html",
        help="Save this lesson as one HTML file, which plays with no server and no network.",
        icon=":material/download:",
        on_click="ignore",
    )


def _play(told: str, subject: str, settings: object) -> None:
    """The player keeps its place for as long as the `subject` stays."""
    sources: dict[str, Any] = deck.player_sources()
    player = st.components.v2.component("minsup_player", **sources)
    # A change of any setting rewrites the address, and the player must put its step back.
    data = {"deck": told, "topic": _digest(subject), "settings": _digest(repr(settings))}
    player(key="learn_player", data=data | {"step": "".join(STEP.get()[-1:])})


def _digest(words: str) -> str:
    return hashlib.sha256(words.encode()).hexdigest()


def _refuse(error: LimitError, lesson: Lesson) -> None:
    st.warning(text.markdown(error), icon=":material/zoom_out_map:")
    compare = shell.page("compare")
    st.page_link(compare, label="Compare runs the engines on data of any size")
    if lesson.baskets and st.button("Take these baskets to Compare", icon=":material/speed:"):
        dataset.choose(work.run(lesson.data, label="Reading"))
        st.switch_page(compare)
