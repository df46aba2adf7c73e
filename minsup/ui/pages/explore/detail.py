"""The selected rule: in words, as a table, in baskets and by every measure."""

import math
from dataclasses import replace

import pandas as pd
import streamlit as st

from minsup.explore.evidence import ExampleBasket, evidence
from minsup.model.errors import LimitError
from minsup.output import text
from minsup.rules.measures import ALL_MEASURES, MEASURES, NOTATION
from minsup.rules.table import Rules
from minsup.rules.words import chance_sentence
from minsup.ui import work
from minsup.ui.pages.explore.controls import Scene
from minsup.ui.settings import Choice

_HEIGHT = 204
_PARTS = {"counts": "Counts", "for": "For", "against": "Against", "measures": "Measures"}

PART = Choice("explore", "card", "The rule's card", _PARTS, look="tabs", drawn_at="tab=rules")


def render(scene: Scene, rule: Rules) -> None:
    rule = replace(rule, shuffled=scene.shuffles)
    found = work.cached(evidence, scene.data, *rule.labels_of(0), label="Finding the baskets")
    (both, exceptions), _ = found.table
    with st.container(border=True, key="rule-detail"):
        sides = (text.markdown(text.itemset(side)) for side in rule.labels_of(0))
        st.markdown("**" + " → ".join(sides) + "**")
        st.text(rule.explain(0))
        chance = st.container()
        part, tab = PART.tabs()
        with tab:
            if part == "counts":
                _contingency(found.table)
            elif part == "for":
                _baskets(found.supporting, both, "with both sides")
            elif part == "against":
                which = "with the antecedent but not the consequent"
                _baskets(found.contradicting, exceptions, which)
        # Last, as the first shuffle of a dataset takes a moment.
        with chance:
            try:
                st.text(_chance(scene, rule))
            except LimitError:
                st.caption("This dataset is too large to be shuffled here.")
                rule = replace(rule, shuffled=None)
        if part == "measures":
            with tab:
                _measures(rule)


def _chance(scene: Scene, rule: Rules) -> str:
    """The latest sentence is kept, as a rule stays selected while the sliders move."""
    key, held = (scene.data.checksum, rule.labels_of(0)), st.session_state.get("chance")
    if held is None or held[0] != key:
        held = st.session_state["chance"] = key, chance_sentence(rule)
    return str(held[1])


def _contingency(table: list[list[int]]) -> None:
    rows = [[*row, sum(row)] for row in table]
    rows.append([*map(sum, zip(*rows, strict=True))])
    # As text, which start/page.css aligns: pandas' Styler would take a sixth of the redraw.
    cells = [[f"{count:,}" for count in row] for row in rows]
    names = ["Antecedent", "No antecedent", "All"], ["Consequent", "No consequent", "All"]
    st.table(pd.DataFrame(cells, *names), border="horizontal")


def _baskets(examples: list[ExampleBasket], total: int, which: str) -> None:
    if not examples:
        st.caption(f"There is no basket {which}.")
        return
    first = f"The first {len(examples)} of " if len(examples) < total else ""
    st.caption(f"{first}{text.counted(total, 'basket')} {which}.")
    with st.container(height=_HEIGHT - 40, border=False, gap="xsmall"):
        lines = []
        for number, others, n_others in examples:
            more = f" and {n_others - len(others):,} more" if n_others > len(others) else ""
            rest = f"also {text.itemset(others)}{more}" if others else "nothing else"
            lines.append(f"**Basket {number:,}**: {text.markdown(rest)}")
        st.markdown("\n\n".join(lines))


def _measures(rule: Rules) -> None:
    measures = ALL_MEASURES if rule.shuffled else MEASURES
    values = rule.measures(list(measures))
    with st.container(height=_HEIGHT, border=False):
        entries = [
            f"**{measure.title}: {_number(values[name][0])}**  \n{measure.meaning} "
            f":gray[{text.markdown(measure.formula)}; {measure.range}.]"
            for name, measure in measures.items()
        ]
        st.markdown("\n\n".join([*entries, f":gray[{NOTATION}]"]))


def _number(value: float) -> str:
    return "undefined" if math.isnan(value) else f"{value:.4g}".replace("inf", "∞")
