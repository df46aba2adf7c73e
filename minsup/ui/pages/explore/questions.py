"""The Elsewhere and Recommend tabs, which put the Rules tab's rules to other baskets."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from minsup.charts.explore.patterns import extent
from minsup.explore.export import frame_file, python_lines
from minsup.explore.live import RuleView
from minsup.model.errors import InputError
from minsup.output import text
from minsup.rules.applying import missing_items, side_by_side
from minsup.rules.table import Rules
from minsup.ui import dataset, work
from minsup.ui.pages.explore import common, rules, table
from minsup.ui.pages.explore.controls import Scene
from minsup.ui.settings import Choice, Choices

_HALVES = "halves"
_LEVEL = 0.05
_P_HELP = "Fisher's test of equal confidence, corrected for every rule that the items could form."

AGAINST = Choice(
    "explore",
    "against",
    "Compare",
    default=_HALVES,
    per_dataset=True,
    drawn_at="tab=elsewhere",
    help="Add another period or shop on the Data page, and it appears here.",
)
BASKET = Choices("explore", "basket", "The basket", per_dataset=True, drawn_at="tab=recommend")


def render_elsewhere(scene: Scene) -> None:
    key, titles = AGAINST.get(), dataset.titles()
    others = {
        k: f"This data with {title}" for k, title in titles.items() if k != dataset.chosen_key()
    }
    choices = {_HALVES: "The first half of the baskets with the second", **others}
    toolbar = st.container(horizontal=True, vertical_alignment="bottom")
    with toolbar:
        AGAINST.draw(
            choices if key in choices else choices | {key: "Data that is not here"}, width=420
        )
    other = None if key == _HALVES else dataset.named(key)
    if key != _HALVES and other is None:
        raise InputError("This link compares with data that you lack. Add it on the Data page.")
    inquiry, view = rules.current(scene)
    if len(view) == 0:
        return
    data, middle = scene.data, len(scene.data) // 2
    if other is not None:
        groups = {"here": data, "there": other}
        given = f"{{'here': data, 'there': minsup.load({common.source_of(key, other)!r})}}"
    elif middle:
        groups = {"first": data[:middle], "second": data[middle:]}
        given = f"{{'first': data[:{middle}], 'second': data[{middle}:]}}"
    else:
        raise InputError("One basket has no halves. Choose other data to compare with.")
    found, figures = work.cached(side_by_side, _portable(view), groups, label="Counting the rules")
    with toolbar:
        python = partial(python_lines, inquiry=inquiry, last=f"rules.compare({given})")
        write = partial(frame_file, partial(found.frame_of, figures, "text"))
        common.export_menu(
            scene, "compared rule", len(found), write, python, {key: other} if other else {}
        )
    lowest = np.min([figures[f"confidence_{group}"] for group in groups], axis=0)
    n_holding = int((lowest >= inquiry.confidence / 100).sum())
    n_different = int((figures["p_adjusted"] <= _LEVEL).sum())
    where = "both halves" if other is None else other.title
    verdict = (
        f"Of {text.counted(len(found), 'rule')}, {n_holding:,} reach{'es' * (n_holding == 1)} a "
        f"confidence of {inquiry.confidence}% in {where}. The confidence differs by more than "
        f"chance would give for {f'{n_different:,}' if n_different else 'none'} of them."
    )
    notes = () if other is None else missing_items(found.labels, other)
    st.markdown(text.markdown(" ".join([verdict, *notes])))
    rows = slice(table.MOST_ROWS)
    columns = [
        table.measure_column(name, figures[f"{name}_{group}"][rows], f"{name.title()}, {group}")
        for name in ("confidence", "lift")
        for group in groups
    ]
    p = table.measure_column("fisher_p_adjusted", figures["p_adjusted"][rows])._replace(
        help=_P_HELP
    )
    table.draw("explore_compared_table", "Rule", table.sides_of(found[rows]), [*columns, p])
    held = extent(len(p.cells), len(found), "rule", "The first {n}")
    both = " They were found in both halves together." if other is None else ""
    st.caption(f"{held} of the Rules tab, the clearest difference first.{both}")


def render_recommend(scene: Scene) -> None:
    toolbar = st.container(horizontal=True, vertical_alignment="bottom")
    with toolbar:
        names = BASKET.draw(common.item_choices(scene.data), placeholder="Choose its items")
    basket = common.labels_named(scene.data, names)
    inquiry, view = rules.current(scene)
    if len(view) == 0:
        return
    among = f"the {text.counted(len(view), 'rule')} of the Rules tab"
    if not basket:
        st.caption(f"Fill a basket, to see what {among} would offer it.")
        example = tuple(map(str, view.first(1).labels_of(0)[0]))
        st.button(
            text.markdown(f"Try {text.itemset(example)}"), on_click=BASKET.set, args=(example,)
        )
        return
    recommend = partial(work.cached, Rules.recommend, _portable(view), basket, label="Recommending")
    offers = recommend(items="sets")
    if len(offers) == 0:
        st.info(f"None of {among} adds to this basket. Lower thresholds give more rules.")
        return
    with toolbar:
        python = partial(python_lines, inquiry=inquiry, last=f"rules.recommend({basket!r})")
        write = partial(frame_file, recommend(items="text").copy)
        common.export_menu(scene, "recommendation", len(offers), write, python)
    shown = offers.head(table.MOST_ROWS)
    reasons = [[str(label) for label in basket if label in held] for held in shown["antecedent"]]
    sides = [reasons, [[str(item)] for item in shown["item"]]]
    columns = [
        table.measure_column(name, shown[name].to_numpy()) for name in ("confidence", "lift")
    ]
    table.draw("explore_offer_table", "Because it has → offer", sides, columns)
    held = extent(len(shown), len(offers), "offer", "The first {n}")
    st.caption(f"{held}. Each is shown with its most confident rule, among {among}.")


def _portable(view: RuleView) -> Rules:
    """As little as a worker needs."""
    return replace(view.first().compact(), shuffled=None)
