"""Every view on awkward data, without a browser."""

import pytest
from streamlit.testing.v1 import AppTest

import minsup

VIEWS = [
    ("Thresholds", "Table"),
    ("Itemsets", "Table"),
    ("Item pairs", "Table"),
    *(("Rules", view) for view in ("Table", "Scatter", "Network", "Matrix")),
]


def script():
    from minsup.ui.pages import explore

    explore.render()


def visit(rows, **state):
    """The page, drawn with each view open in turn."""
    page = AppTest.from_function(script, default_timeout=300)
    page.session_state["own_datasets"] = {"own:data": minsup.load(rows)}
    page.session_state["dataset"] = "own:data"
    for tab, view in VIEWS:
        for name, value in {"tab": tab, "view": view, **state}.items():
            page.session_state[f"explore_{name}"] = value
        assert not page.run().exception
        yield tab, page


@pytest.mark.parametrize("rows", [[["p"]], [["p"], ["q"], []], [[n] for n in range(500)]])
def test_data_without_pairs_says_so(rows):
    for tab, page in visit(rows):
        assert len(page.info) == (tab in ("Item pairs", "Rules"))


def test_labels_stay_text():
    for tab, page in visit([["![x](y)", 7, "$a_b$"]] * 2 + [["<b>x</b>"]]):
        shown = " ".join(each.value for each in page.markdown)
        assert (r"\!\[x\]\(y\)" in shown) == (tab == "Rules")
        assert "![x]" not in shown


def test_a_basket_of_60_items_is_refused_until_closed_itemsets_are_chosen():
    for tab, page in visit([range(60)]):
        assert len(page.warning) == (tab in ("Itemsets", "Rules"))
    short = {"filter_bounds": ["consequent_len"], "filter_max_consequent_len": 1}
    for _, page in visit([range(60)], kind="closed", **short):
        assert not page.warning
    assert any("All 60 rules" in caption.value for caption in page.caption)
