"""Thresholds, top-k, conditions and counting."""

import pickle
from decimal import Decimal
from fractions import Fraction
from math import comb

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import minsup
from minsup.model.thresholds import format_support, to_count
from tests import oracle
from tests.support import baskets

small_baskets = st.lists(st.lists(st.integers(0, 6), max_size=7), min_size=1, max_size=14)
kinds = st.sampled_from(["all", "closed", "maximal"])
engines = st.sampled_from(["apriori", "hash", "vertical", "fpgrowth", "eclat"])


@pytest.mark.parametrize(
    "support",
    [0.07, "0.07", "7%", " 7 % ", "7e-2", Decimal("0.07"), Fraction(7, 100), np.float32(0.07)],
)
def test_a_support_is_the_decimal_that_was_typed(support):
    assert to_count(100, support, None) == 7
    assert to_count(101, support, None) == 8


@pytest.mark.parametrize(
    "support", [0, -1, 2, "150%", float("nan"), "inf", "two", "", True, "1e-99999999"]
)
def test_bad_supports_are_refused(support):
    with pytest.raises(minsup.InputError, match="min_support"):
        minsup.mine(baskets("p"), support)


def test_a_support_of_two_points_to_both_likely_meanings():
    with pytest.raises(minsup.InputError, match=r'"2%".*min_count=2'):
        minsup.mine(baskets("p"), 2)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({}, "exactly one threshold"),
        ({"min_support": 0.5, "min_count": 1}, "exactly one threshold"),
        ({"min_count": 0}, "min_count"),
        ({"min_count": 1.5}, "min_count"),
        ({"min_count": 1, "max_len": 0}, "max_len"),
        ({"min_count": 1, "min_len": 3, "max_len": 2}, "above max_len"),
        ({"min_count": 1, "kind": "open"}, "kind"),
        ({"min_count": 1, "threads": 0}, "threads"),
        ({"min_count": 1, "memory_limit": "lots"}, "256MB"),
        ({"min_count": 1, "time_limit": -1}, "time_limit"),
        ({"min_count": 1, "engine": "fast"}, "Choose from apriori"),
        ({"min_count": 1, "engine": "hash:size=8"}, "buckets, function"),
        ({"min_count": 1, "engine": "hash:buckets=0"}, "whole number"),
        ({"min_count": 1, "require": ["z"]}, "no item 'z'"),
        ({"min_count": 1, "require": ["P"]}, "Did you mean 'p'"),
        ({"min_count": 1, "require": "p", "exclude": "p"}, "both required and excluded"),
    ],
)
def test_bad_options_are_refused_by_name(options, complaint):
    with pytest.raises(minsup.InputError, match=complaint):
        minsup.mine(baskets("p q"), **options)


@given(st.integers(1, 10**7), st.integers(1, 10**7))
def test_a_shown_support_typed_back_keeps_the_itemset(one, other):
    count, total = sorted((one, other))
    assert 0.98 * count <= to_count(total, format_support(count, total), None) <= count


@pytest.mark.parametrize("threshold", [{"min_support": 0.9}, {"min_count": 10**30}])
def test_an_empty_result_names_the_highest_support(threshold):
    result = minsup.mine(baskets("p / q"), **threshold)
    assert len(result) == 0
    assert list(result.to_frame().columns) == ["itemset", "count", "support"]
    assert "highest support is 50%" in repr(result)


def test_the_frame_is_arrow_backed_and_its_own():
    result = minsup.mine(baskets("p q / p q / p /"), min_count=2)
    frame = result.to_frame()
    assert isinstance(frame["itemset"].dtype, pd.ArrowDtype)
    assert {name: column.tolist() for name, column in frame.items()} == {
        "itemset": [["q"], ["p"], ["q", "p"]],
        "count": [2, 3, 2],
        "support": [0.5, 0.75, 0.5],
    }
    frame.loc[0, "count"] = 99
    assert pickle.loads(pickle.dumps(result)).to_dict()[frozenset("q")] == 2


def test_the_frame_works_with_everyday_pandas(tmp_path):
    frame = minsup.mine(baskets("p q / p q / p"), min_count=2).to_frame()
    assert frame["itemset"].list.len().tolist() == [1, 1, 2]
    assert frame.explode("itemset")["itemset"].tolist() == ["q", "p", "q", "p"]
    assert frame.sort_values("count")["itemset"].map(frozenset).iloc[-1] == {"p"}
    frame.to_parquet(tmp_path / "frame.parquet")
    assert pq.read_table(tmp_path / "frame.parquet")["itemset"][2].as_py() == ["q", "p"]


def test_labels_in_memory_keep_their_type():
    labels = [1, "1", (2, 3)]
    assert frozenset(labels) in minsup.mine([labels], min_count=1).to_dict()
    assert minsup.mine([[7]], min_count=1).to_frame()["itemset"][0] == [7]


@given(
    small_baskets,
    st.integers(1, 4),
    kinds,
    engines,
    st.integers(1, 3),
    st.integers(3, 7),
    st.data(),
)
def test_conditions_match_the_oracle(data, min_count, kind, engine, min_len, max_len, draw):
    data = [*data, [0, 1, 2]]
    required = draw.draw(st.sets(st.sampled_from([0, 1])))
    excluded = draw.draw(st.sets(st.sampled_from([2])))
    everything = oracle.mine([set(basket) - excluded for basket in data], min_count, kind)
    expected = {
        s: n for s, n in everything.items() if required <= s and min_len <= len(s) <= max_len
    }
    options = {"min_len": min_len, "max_len": max_len, "require": required, "exclude": excluded}
    result = minsup.mine(data, min_count=min_count, kind=kind, engine=engine, **options)
    assert result.to_dict() == expected
    assert result.to_frame()["count"].tolist() == [count for _, count in result]


@given(
    small_baskets,
    st.integers(1, 40),
    st.sampled_from(["all", "closed"]),
    engines,
    st.integers(1, 3),
)
def test_top_k_has_the_highest_counts(data, k, kind, engine, min_len):
    everything = {s: n for s, n in oracle.mine(data, 1, kind).items() if len(s) >= min_len}
    found = minsup.mine(data, top_k=k, kind=kind, engine=engine, min_len=min_len).to_dict()
    assert found.items() <= everything.items()
    assert sorted(found.values(), reverse=True) == sorted(everything.values(), reverse=True)[:k]


@given(small_baskets, st.integers(1, 5), st.integers(1, 3))
def test_top_k_maximal_is_taken_at_the_threshold_given(data, k, min_count):
    everything = oracle.mine(data, min_count, "maximal")
    found = minsup.mine(data, top_k=k, kind="maximal", min_count=min_count).to_dict()
    assert found.items() <= everything.items()
    assert sorted(found.values(), reverse=True) == sorted(everything.values(), reverse=True)[:k]


def test_top_k_survives_an_explosion_of_ties_and_reports_it():
    result = minsup.mine([range(60), [0, 1]], top_k=100)
    assert sorted(result.to_dict().values()) == [1] * 97 + [2] * 3
    assert max(map(len, result.to_dict())) == 2
    assert "More itemsets have the count 1" in result.notes[0]


@given(small_baskets, st.integers(1, 4), st.none() | st.integers(1, 4))
def test_counting_matches_the_oracle(data, min_count, max_len):
    sizes = [len(s) for s in oracle.frequent(data, min_count) if len(s) <= (max_len or 99)]
    expected = [sizes.count(k) for k in range(1, max(sizes, default=0) + 1)]
    counts = minsup.count(data, min_count=min_count, max_len=max_len, time_limit=None)
    assert counts == (expected, len(sizes), True)


def test_counting_is_exact_where_listing_is_impossible():
    counts = minsup.count([range(100)], min_count=1, time_limit=None)
    assert counts == ([comb(100, k) for k in range(1, 101)], 2**100 - 1, True)


def test_counting_out_of_time_gives_lower_bounds():
    all_but_one = [set(range(38)) - {missing} for missing in range(38)]
    counts = minsup.count(all_but_one, min_count=2, time_limit=0.2)
    assert not counts.complete
    assert all(n <= comb(38, k) for k, n in enumerate(counts.by_size, 1))
