"""The Generate tab."""

from dataclasses import replace
from itertools import batched
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from minsup.data.generators import quest, webdocs_like
from minsup.ui import work
from minsup.ui.pages.data.choosing import Shown, ask_for_shown
from minsup.ui.settings import Choice, Number, Picked

_AT = "source=generate"
_KINDS = {"quest": "Shopping baskets (Quest)", "documents": "Documents (like webdocs)"}
_ABOUT = {
    "quest": "Synthetic baskets built from overlapping patterns, after Agrawal and Srikant (1994).",
    "documents": "Synthetic documents: long transactions over a very large vocabulary.",
}
_SIZES = {"quest": 100_000, "documents": 10_000}


def _number(name: str, label: str, default: int | None, low: int, high: int) -> Number[Any]:
    return Number("data", name, label, default=default, low=low, high=high, drawn_at=_AT)


_SIZE = _number("transactions", "Transactions", None, 1, 10_000_000)
_SEED = _number("seed", "Seed", 0, 0, 2**31)
_SHAPE = (
    _number("length", "Mean length", 10, 1, 1000),
    _number("items", "Items", 1000, 1, 1_000_000),
    _number("pattern_length", "Pattern length", 4, 1, 100),
    _number("patterns", "Patterns", 2000, 1, 100_000),
)
_KIND = Choice("data", "generator", "Generator", _KINDS, drawn_at=_AT)
_MADE = Picked("data", "generated", "Whether these numbers have been used")


def generated(controls: DeltaGenerator) -> Shown | None:
    with controls:
        kind = _KIND.draw(on_change=_MADE.reset)
        numbers, options = [_SIZE, _SEED, *(_SHAPE if kind == "quest" else ())], {}
        for pair in batched(numbers, 2, strict=True):
            for column, number in zip(st.columns(2), pair, strict=True):
                with column:
                    default = _SIZES[kind] if number is _SIZE else None
                    options[number.name] = number.draw(default, on_change=_MADE.reset)
        st.button("Generate", key="data_generate", type="primary", on_click=_generate)
    if not _MADE.is_set:
        st.info(f"{_ABOUT[kind]} Set the numbers and press Generate.", icon=":material/casino:")
        return None
    recipe = quest(**options) if kind == "quest" else webdocs_like(**options)
    recipe = replace(
        recipe, name=f"{recipe.name}, {recipe.transactions:,} rows, seed {recipe.seed}"
    )
    return Shown(work.cached(recipe.load, label="Generating"), [], _ABOUT[kind])


def _generate() -> None:
    _MADE.set(("yes",))
    ask_for_shown()
