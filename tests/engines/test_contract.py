"""One contract for every engine and option."""

import os
import random
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import minsup
from tests import oracle
from tests.support import ROOT, TEXTBOOK, baskets, public_file

ENGINES = ["apriori", "hash", "vertical", "fpgrowth", "eclat"]
# A part or a sample can have far more frequent itemsets than the whole, so these get fewer tests.
LIMITED_PASS = ["son", "toivonen"]
VARIANTS = [
    *ENGINES,
    *LIMITED_PASS,
    "apriori:counting=hashtree",
    "son:parts=3",
    "toivonen:percent=60,seed=7",
    "hash:trim=pairs",
    "hash:buckets=13,function=y-2x+1,trim=off",
    "hash:scheme=multistage,buckets=11/9/40,function=product/x+y/mix",
    "hash:scheme=multihash",
    "vertical:index=2",
    "hash:buckets=1",
    "hash:buckets=8,function=ascii",
    "hash:buckets=7,function=order",
    "hash:buckets=11,function=product",
    "vertical:counting=scan",
    "vertical:counting=bitmap",
    "vertical:counting=scan,order=frequent,prune=on",
    "vertical:counting=bitmap,order=frequent",
    "vertical:counting=bitmap,prune=on",
    "fpgrowth:order=rare",
]
KINDS = ["all", "closed", "maximal"]

repeated_baskets = st.lists(
    st.tuples(st.lists(st.integers(0, 7), max_size=8), st.integers(1, 3)), min_size=1, max_size=12
).map(lambda pairs: [basket for basket, times in pairs for _ in range(times)])


def random_baskets(seed, n_baskets, n_items, longest):
    """Skewed, with repeats: wide enough for several words of bits and for sparse projections."""
    generator = random.Random(seed)
    weights = [1 / (rank + 3) for rank in range(n_items)]
    return [
        generator.choices(range(n_items), weights, k=generator.randint(0, longest))
        for _ in range(n_baskets)
    ]


def rows_of(result):
    frame = result.to_frame()
    return list(zip(frame["itemset"].tolist(), frame["count"].tolist(), strict=True))


@pytest.mark.parametrize("engine", VARIANTS)
@given(repeated_baskets, st.integers(1, 6), st.sampled_from(KINDS), st.none() | st.integers(1, 4))
def test_small_inputs_match_the_oracle(engine, data, min_count, kind, max_len):
    expected = oracle.mine(data, min_count, kind)
    expected = {items: n for items, n in expected.items() if len(items) <= (max_len or 99)}
    result = minsup.mine(data, min_count=min_count, engine=engine, kind=kind, max_len=max_len)
    assert result.to_dict() == expected
    assert len(result) == len(expected)


@pytest.mark.parametrize("engine", VARIANTS)
@pytest.mark.parametrize(("n_items", "longest", "min_count"), [(12, 10, 9), (120, 9, 2)])
def test_wider_inputs_match_the_oracle_in_one_order(engine, n_items, longest, min_count):
    data = random_baskets(n_items, 400, n_items, longest)
    reference = minsup.mine(data, min_count=min_count, threads=1)
    assert reference.to_dict() == oracle.frequent(data, min_count)
    result = minsup.mine(data, min_count=min_count, engine=engine, threads=3)
    assert rows_of(result) == rows_of(reference)


@pytest.mark.parametrize("kind", ["closed", "maximal"])
@pytest.mark.parametrize(
    ("n_items", "longest", "min_count"), [(11, 12, 5), (90, 8, 2), (300, 6, 1)]
)
def test_wider_inputs_condense_as_the_oracle_does(kind, n_items, longest, min_count):
    data = random_baskets(n_items, 300, n_items, longest)
    direct = minsup.mine(data, min_count=min_count, kind=kind)
    assert direct.to_dict() == oracle.mine(data, min_count, kind)
    filtered = minsup.mine(data, min_count=min_count, kind=kind, engine="fpgrowth")
    assert rows_of(filtered) == rows_of(direct)


@pytest.mark.parametrize("n_items", [200, 1500], ids=["masks", "lists"])
def test_long_repeated_baskets_match_the_oracle(n_items):
    """Rows of several words or of many cells, with weights of several binary digits."""
    generator = random.Random(n_items)
    data = [generator.sample(range(n_items), generator.randint(1, 36)) for _ in range(60)]
    data = [basket for basket in data for _ in range(generator.choice([1, 1, 1, 1, 2, 5]))]
    found = minsup.mine(data, min_count=1, max_len=2)
    assert found.to_dict() == oracle.frequent(data, 1, max_len=2)
    found = minsup.mine(data, min_count=3, max_len=3)
    assert found.to_dict() == oracle.frequent(data, 3, max_len=3)


def test_the_highest_rank_of_one_byte_is_sorted_as_the_oracle_counts():
    data = [[0, item] for item in range(1, 128)]
    result = minsup.mine(data, min_count=1, engine="apriori")
    assert result.to_dict() == oracle.frequent(data, 1)
    assert rows_of(result) == rows_of(minsup.mine(data, min_count=1))


@pytest.mark.parametrize("engine", ["apriori", "hash", "fpgrowth", "eclat"])
def test_data_prepared_by_several_threads_matches_the_oracle(engine, monkeypatch):
    monkeypatch.setattr("minsup_engines.common.rows._ITEMS_PER_THREAD", 50)
    for n_items in (10, 80):
        data = [[], *random_baskets(n_items, 400, n_items, 8), []]
        found = minsup.mine(data, min_count=4, engine=engine, threads=3)
        assert found.to_dict() == oracle.frequent(data, 4)


@pytest.mark.parametrize("engine", VARIANTS)
@pytest.mark.parametrize("name", TEXTBOOK)
def test_textbook_answers(engine, name):
    case = TEXTBOOK[name]
    options = {"min_count": case["min_count"], "engine": engine}
    expected = {frozenset(items): count for items, count in case["frequent"]}
    assert minsup.mine(case["transactions"], **options).to_dict() == expected
    for kind in ("closed", "maximal"):
        found = minsup.mine(case["transactions"], kind=kind, **options).to_dict()
        assert set(found) == set(map(frozenset, case[kind]))


@pytest.mark.parametrize("name", TEXTBOOK)
def test_apriori_joins_and_prunes_as_the_textbooks_do(name):
    case = TEXTBOOK[name]
    levels = minsup.mine(case["transactions"], min_count=case["min_count"], engine="apriori").levels
    assert list(levels.columns) == ["k", "generated", "candidates", "frequent"]
    assert levels.iloc[:, 1:].to_numpy().tolist() == case["levels_joined_pruned_frequent"]


@pytest.mark.parametrize("engine", ["fpgrowth", "eclat"])
def test_engines_without_candidates_leave_those_columns_empty(engine):
    levels = minsup.mine(baskets("p q / p q / p"), min_count=2, engine=engine).levels
    assert levels["frequent"].tolist() == [2, 1]
    assert levels[["generated", "candidates"]].isna().all(axis=None)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("data", "threshold", "expected"),
    [
        ("p q /" * 7 + "r /" * 92 + "r", {"min_support": 0.07}, {"p": 7, "q": 7, "pq": 7, "r": 93}),
        ("p q /" * 7 + "r /" * 92 + "r", {"min_support": "7%"}, {"p": 7, "q": 7, "pq": 7, "r": 93}),
        ("p p q / p q q", {"min_count": 2}, {"p": 2, "q": 2, "pq": 2}),
        ("p q / p q", {"min_count": 2}, {"p": 2, "q": 2, "pq": 2}),
        ("p / / / p q", {"min_support": 0.5}, {"p": 2}),
        ("p / q", {"min_support": 0.9}, {}),
    ],
    ids=["float", "percent", "repeats", "in-every-basket", "empty-baskets", "nothing"],
)
def test_inputs_that_other_miners_get_wrong(engine, data, threshold, expected):
    found = minsup.mine(baskets(data), engine=engine, **threshold).to_dict()
    assert found == {frozenset(items): count for items, count in expected.items()}


@pytest.mark.parametrize("engine", ENGINES)
def test_length_has_no_hidden_cap(engine):
    assert len(minsup.mine([range(12), range(12)], min_count=2, engine=engine)) == 4095


@pytest.mark.parametrize("engine", ENGINES)
def test_rare_items_cost_little_memory(engine):
    data = [["p", f"own{number}"] for number in range(100_000)]
    result = minsup.mine(data, 0.5, engine=engine, memory_limit="16MB")
    assert result.to_dict() == {frozenset("p"): 100_000}


@pytest.mark.parametrize(
    ("name", "min_count", "expected", "engines"),
    [
        ("chess", 2557, 8_227, ENGINES),
        ("chess", 1918, 254_944, ENGINES),
        ("mushroom", 813, 574_431, ENGINES),
        ("retail", 45, 19_242, ENGINES),
        ("T10I4D100K", 50, 53_385, ENGINES),
        ("connect", 54046, 533_975, ENGINES),
        ("chess", 1279, 6_439_702, ENGINES[2:]),
        ("retail", 5, 1_506_775, ENGINES[1:]),
        ("T10I4D100K", 5, 1_923_259, ENGINES[1:]),
    ],
)
def test_public_benchmark_counts(name, min_count, expected, engines):
    data = minsup.load(public_file(f"fimi/{name}.dat.gz"))
    first, *others = (minsup.mine(data, min_count=min_count, engine=e).in_memory() for e in engines)
    assert len(first.counts) == expected
    for other in others:
        assert (other.counts == first.counts).all()
        assert (other.items == first.items).all()


@pytest.mark.parametrize(("kind", "expected"), [("closed", 98_392), ("maximal", 3_323)])
@pytest.mark.parametrize("engine", ["eclat", "fpgrowth"])
def test_public_closed_and_maximal_counts(engine, kind, expected):
    data = minsup.load(public_file("fimi/chess.dat.gz"))
    assert len(minsup.mine(data, min_count=1918, kind=kind, engine=engine)) == expected


@pytest.mark.skipif("NUMBA_DISABLE_JIT" in os.environ, reason="this is that run")
def test_the_contract_also_holds_uncompiled():
    """Plain Python checks every index, which compiled code does not."""
    chosen = "(oracle or textbook) and not public"
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-qx",
        "-p",
        "no:cacheprovider",
        __file__,
        "-k",
        chosen,
    ]
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    run = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-4000:]
