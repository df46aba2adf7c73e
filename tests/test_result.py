import gc
import gzip

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import minsup
from tests import oracle
from tests.support import baskets

places = st.none() | st.integers(-20, 20)


@pytest.fixture(scope="module")
def result():
    return minsup.mine(baskets("p q r s / p q / q r / q"), min_count=1)


@given(places, places, st.none() | st.integers(1, 7))
def test_a_result_slices_like_a_list(result, start, stop, step):
    assert list(result[start:stop:step]) == list(result)[start:stop:step]


def test_one_place_gives_one_itemset(result):
    assert result[-1] == (frozenset("pqrs"), 1)
    with pytest.raises(IndexError):
        result[15]
    with pytest.raises(minsup.InputError, match="keeps its order"):
        result[::-1]


def test_a_slice_still_gives_true_rules(result):
    whole = set(result.rules(0))
    assert set(result[4:10].rules(0)) == {rule for rule in whole if len(rule[0] | rule[1]) == 2}


def test_text_items_work_as_any_pandas_column(result, tmp_path):
    frame = result.to_frame(items="text")
    assert frame.groupby("itemset")["count"].sum()["p, q"] == 2
    assert len(frame.merge(frame, on="itemset").drop_duplicates("itemset")) == 15
    assert frame.sort_values("itemset")["itemset"].iloc[0] == "p"
    frame.to_parquet(tmp_path / "itemsets.parquet")
    assert pd.read_parquet(tmp_path / "itemsets.parquet").equals(frame)


@pytest.mark.parametrize("min_count", [1, 99])
def test_the_three_forms_hold_the_same_items(min_count):
    result = minsup.mine([["a,b", 'c"', "d"], ["d"]], min_count=min_count)
    lists, sets, text = (result.to_frame(form)["itemset"] for form in ("lists", "sets", "text"))
    assert list(map(frozenset, lists)) == sets.tolist() == [itemset for itemset, _ in result]
    assert text.tolist()[-1:] == ['"a,b", "c""", d'] * (min_count == 1)
    with pytest.raises(minsup.InputError, match='"text"'):
        result.to_frame(items="words")


def test_a_result_writes_itself_in_the_format_that_the_name_suggests(result, tmp_path):
    result[:1].write(tmp_path / "out.dat.gz")
    assert gzip.decompress((tmp_path / "out.dat.gz").read_bytes()) == b"s (1)\n"
    result[:1].write(tmp_path / "out", format="jsonl")
    with pytest.raises(minsup.InputError, match="not as xml"):
        result.write(tmp_path / "out", format="xml")
    assert (tmp_path / "out").read_text() == '{"items": ["s"], "count": 1}\n'


def test_a_notebook_shows_a_short_table_of_text():
    html = minsup.mine([["<b>x</b>", *"pqrs"]], min_count=1)._repr_html_()
    assert ("&lt;b&gt;x&lt;/b&gt;" in html, "<b>x" in html) == (True, False)
    assert (html.count("<tr>"), "and 21 more" in html) == (10, True)


def test_the_collector_is_left_as_it_was(result):
    for _ in result:
        assert gc.isenabled()
    result.to_dict()
    assert gc.isenabled()


def test_many_long_itemsets_become_the_same_sets_as_a_few():
    rows = [[f"i{item}" for item in range(15) if item != gap] for gap in range(3)]
    large, expected = minsup.mine(rows, min_count=1), oracle.frequent(rows, 1)
    assert large.to_dict() == expected
    assert large.to_frame(items="sets")["itemset"].tolist() == [itemset for itemset, _ in large]
