"""The Itemsets and Item pairs tabs."""

from functools import partial

import numpy as np
import streamlit as st

from minsup.charts.explore.patterns import extent, pair_heat_map
from minsup.explore import rescue
from minsup.explore.export import itemset_file, python_lines
from minsup.explore.summaries import item_pairs
from minsup.ui import widgets, work
from minsup.ui.pages.explore import common, table
from minsup.ui.pages.explore.controls import CAPACITY, Scene
from minsup.ui.pages.explore.table import TableColumn
from minsup.ui.settings import Choice

_ORDERS = {
    "frequent": "Most frequent first",
    "-frequent": "Least frequent first",
    "long": "Longest first",
    "-long": "Shortest first",
}
ORDER = Choice("explore", "itemset_order", "Order", _ORDERS, drawn_at="tab=itemsets")


def render(scene: Scene) -> None:
    inquiry, data = scene.inquiry, scene.data
    view = scene.explorer.itemsets(inquiry, common.mining)
    if len(view) == 0:
        common.explain_empty(scene, rescue.for_itemsets(data, inquiry))
        return
    with st.container(horizontal=True):
        search = common.search_box()
        order = ORDER.draw(label_visibility="collapsed", width=190)
        write = partial(itemset_file, view, CAPACITY.memory)
        python = partial(python_lines, inquiry=inquiry, last="result.to_frame()", with_rules=False)
        common.export_menu(scene, "itemset", len(view), write, python)
    found = view.matching(search, order)
    shown, sides = found[: table.MOST_ROWS], view.mined.sides
    counts = sides.counts[shown]
    columns = [
        TableColumn("Items", table.cells_of(sides.lengths(shown), str), order="long"),
        TableColumn("Count", table.cells_of(counts, "{:,}".format), order="frequent"),
        table.measure_column("support", counts / len(data), order="frequent")._replace(help=""),
    ]
    table.draw(
        "explore_itemset_table",
        "Itemset",
        [view.labels_of(shown)],
        columns,
        order=order.removeprefix("-"),
        is_rising=order.startswith("-"),
        on_order=lambda asked: ORDER.set(f"-{asked}" if asked == order else asked),
    )
    kind = "frequent" if inquiry.kind == "all" else inquiry.kind
    noun = "matching itemset" if search.strip() else f"{kind} itemset"
    which = f"The {{n}} {_ORDERS[order].lower().removesuffix(' first')}"
    held = extent(len(shown), len(found), noun, which)
    st.caption(f"{held}, in at least {view.min_count:,} of {len(data):,} baskets.")


def render_pairs(scene: Scene) -> None:
    min_count = scene.explorer.min_count(scene.inquiry)
    pairs = work.cached(item_pairs, scene.data, label="Counting pairs")
    if np.triu(pairs.counts, 1).max(initial=0) < min_count:
        common.explain_empty(scene, rescue.for_pairs(pairs, scene.inquiry))
        return
    st.caption(
        "A lift above 1 means that two items meet more often than if they were independent. "
        "Blank pairs are below the support."
    )
    widgets.chart(pair_heat_map(pairs, min_count), "item-pairs", about=scene.data.title)
