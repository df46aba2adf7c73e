"""Eclat and FP-growth on arrays, against brute force: pruning by length, and search by rows."""

from itertools import combinations

import numpy as np
import pytest

from minsup_engines.common.prepare import prepare
from minsup_engines.common.rows import Baskets
from minsup_engines.eclat import by_rows, closed
from minsup_engines.eclat import engine as eclat
from minsup_engines.fpgrowth import engine as fpgrowth
from minsup_engines.runtime.budget import Budget, OverBudgetError
from minsup_engines.runtime.job import ANY_LENGTH, Job


def baskets_of(matrix):
    offsets = np.append(0, matrix.sum(axis=1).cumsum())
    return Baskets(offsets, matrix.nonzero()[1].astype(np.int32), matrix.shape[1])


def run(mine, matrix, min_count, *arguments, memory=10**9, **limits):
    found = mine(baskets_of(matrix), Job(min_count, Budget(memory), **limits), *arguments)
    listed = []
    for items, counts in found.levels():
        assert items.tolist() == sorted(map(sorted, items.tolist()))
        listed += zip(map(frozenset, found.codes[items].tolist()), counts.tolist(), strict=True)
    assert len(dict(listed)) == len(listed)
    return dict(listed)


def all_frequent(matrix, min_count):
    counts = {}
    for row in matrix:
        items = np.flatnonzero(row).tolist()
        for k in range(1, len(items) + 1):
            for itemset in map(frozenset, combinations(items, k)):
                counts[itemset] = counts.get(itemset, 0) + 1
    return {itemset: count for itemset, count in counts.items() if count >= min_count}


def intersections(matrix, min_count, maximal):
    rows = [frozenset(np.flatnonzero(row).tolist()) for row in matrix]
    common = set()
    for row in rows:
        common |= {row} | {row & other for other in common}
    counts = {each: sum(each <= row for row in rows) for each in common if each}
    counts = {each: count for each, count in counts.items() if count >= min_count}
    return {
        each: count
        for each, count in counts.items()
        if not (maximal and any(each < other for other in counts))
    }


def random_case(seed):
    """Dense or sparse, with repeated rows, and repeated items to make perfect extensions."""
    random = np.random.default_rng(seed)
    n_rows, n_items, density = [(12, 8, 0.7), (90, 9, 0.5), (300, 150, 0.02)][seed % 3]
    matrix = random.random((n_rows, n_items)) < density
    matrix = matrix[:, [*range(n_items), *random.integers(n_items, size=2)]]
    matrix = matrix[[*range(n_rows), *random.integers(n_rows, size=seed % 5)]]
    if density < 0.1:
        matrix[:, :2] = random.random((len(matrix), 1)) < 0.5
    min_len = int(random.integers(1, 7))
    max_len = ANY_LENGTH if seed % 4 else min_len + int(random.integers(3))
    return matrix, int(random.integers(1, 4)), {"min_len": min_len, "max_len": max_len}


def within(counts, min_len, max_len):
    return {each: count for each, count in counts.items() if min_len <= len(each) <= max_len}


@pytest.mark.parametrize("seed", range(36))
def test_only_the_lengths_asked_for_are_found(seed):
    matrix, min_count, lengths = random_case(seed)
    expected = within(all_frequent(matrix, min_count), **lengths)
    assert run(eclat.mine, matrix, min_count, **lengths) == expected
    for order in ("frequent", "rare"):
        assert run(fpgrowth.mine, matrix, min_count, order, **lengths) == expected


@pytest.mark.parametrize("is_by_rows", [False, True])
@pytest.mark.parametrize("maximal", [False, True])
@pytest.mark.parametrize("seed", range(24))
def test_both_closed_searches_agree_with_intersecting_rows(seed, maximal, is_by_rows, monkeypatch):
    monkeypatch.setattr(by_rows, "suits", lambda *_: is_by_rows)
    matrix, min_count, lengths = random_case(seed)
    expected = within(intersections(matrix, min_count, maximal), **lengths)
    assert run(closed.mine, matrix, min_count, maximal, **lengths) == expected


@pytest.mark.parametrize("mine", [eclat.mine, fpgrowth.mine])
def test_long_itemsets_are_found_without_their_subsets(mine):
    each_lacks_one = ~np.eye(50, dtype=bool)
    found = run(mine, each_lacks_one, 1, min_len=48, memory=50_000_000)
    assert sorted(found.values()) == [1] * 50 + [2] * (50 * 49 // 2)
    assert len(run(mine, np.ones((3, 300), bool), 2, min_len=299, memory=50_000_000)) == 301


def test_few_rows_take_memory_in_proportion_to_the_result():
    matrix = np.random.default_rng(0).random((6, 4000)) < 0.7
    found = run(closed.mine, matrix, 1, False, memory=10_000_000)
    assert len(found) == 63
    assert found == intersections(matrix, 1, False)


def test_fpgrowth_finds_pairs_among_thousands_of_items():
    matrix = np.eye(9000, dtype=bool)[:4500] | np.eye(9000, dtype=bool)[:4499:-1]
    pairs = run(fpgrowth.mine, matrix, 1, min_len=2)
    assert pairs == {frozenset([item, 8999 - item]): 1 for item in range(4500)}


@pytest.mark.parametrize("mine", [eclat.mine, fpgrowth.mine])
def test_an_error_tells_what_filled_the_memory(mine):
    with pytest.raises(OverBudgetError) as too_many:
        run(mine, np.ones((1, 30), bool), 1, memory=1_000_000)
    assert too_many.value.filled_by == "results"
    with pytest.raises(OverBudgetError) as too_large:
        run(mine, np.ones((50_000, 3), bool), 1, memory=500_000)
    assert too_large.value.filled_by == "data"


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("n_frequent", [3, 62, 63, 64])
def test_preparation_keeps_every_count(n_frequent, threads):
    """Among the baskets are empty ones, and one of more items than a block holds."""
    random = np.random.default_rng(n_frequent)
    matrix = np.zeros((600_000 // n_frequent, n_frequent), bool)
    matrix[random.random(len(matrix)) < 0.9] = True
    matrix &= random.random(matrix.shape) < 0.9
    offsets, items, *_ = baskets_of(matrix)
    long = np.arange(5000, dtype=np.int32)
    baskets = Baskets(np.append(0, offsets + 5000), np.append(long, items), 5000)
    rows, codes, *_ = prepare(baskets, Job(2, Budget(10**9), threads=threads), "label")
    assert codes.tolist() == list(range(n_frequent))
    reduced = np.zeros((len(rows.weights), n_frequent))
    reduced[np.arange(len(reduced)).repeat(np.diff(rows.offsets)), rows.items] = 1
    assert reduced.any(axis=1).all()
    assert ((reduced.T * rows.weights) @ reduced == 1 + matrix.T.astype(float) @ matrix).all()


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(("n_items", "density"), [(70, 0.06), (400, 0.01)])
@pytest.mark.parametrize("mine", [eclat.mine, fpgrowth.mine])
def test_many_batches_pieces_and_heavy_rows(mine, n_items, density, threads, monkeypatch):
    monkeypatch.setattr("minsup_engines.common.rows._ITEMS_PER_THREAD", 50)
    monkeypatch.setattr("minsup_engines.common.depth_first._FIRST_BYTES", 2000)
    monkeypatch.setattr("minsup_engines.common.listing._ITEMSETS_PER_TASK", 100)
    random = np.random.default_rng(n_items)
    distinct = random.random((2000, n_items)) < density
    matrix = random.permutation(distinct.repeat(random.choice([1, 1, 1, 1, 2, 7], 2000), axis=0))
    assert run(mine, matrix, 3, threads=threads) == all_frequent(matrix, 3)


def test_sparse_rows_that_are_longer_than_a_block():
    random = np.random.default_rng(0)
    matrix = random.random((3000, 300)) < 0.005
    matrix[::100] = random.random((30, 300)) < 0.15
    together = matrix.T.astype(float) @ matrix
    expected = {frozenset(pair): together[*pair] for pair in np.argwhere(together >= 3).tolist()}
    found = run(eclat.mine, matrix, 3)
    assert {itemset: n for itemset, n in found.items() if len(itemset) < 3} == expected
    assert all(matrix[:, list(itemset)].all(axis=1).sum() == n for itemset, n in found.items())
    assert found == run(fpgrowth.mine, matrix, 3)


@pytest.mark.parametrize("mine", [eclat.mine, fpgrowth.mine])
def test_perfect_extensions_in_itemsets_that_are_longer_than_a_block(mine):
    matrix = np.ones((4, 19), bool)
    matrix[0, :2] = matrix[1, 1:4] = False
    found = mine(baskets_of(matrix), Job(2, Budget(10**9), threads=2))
    assert sum(found.per_size) == 2**19 - 1
    for items, counts in found.levels():
        assert (np.diff(items) > 0).all()
        assert (np.lexsort(items.T[::-1]) == np.arange(len(items))).all()
        assert np.diff(items, axis=0).any(axis=1).all()
        assert (matrix[:, found.codes[items]].all(axis=2).sum(axis=0) == counts).all()


@pytest.mark.parametrize("heaviest", [2, 9, 300, 20_000])
def test_weights_of_every_size_are_counted_in_bitsets(heaviest):
    random = np.random.default_rng(heaviest)
    distinct = random.random((300, 9)) < 0.6
    weights = np.ceil(heaviest * random.random(300) ** 8).astype(int)
    subsets = (items for k in range(1, 10) for items in combinations(range(9), k))
    counts = {frozenset(each): weights[distinct[:, each].all(axis=1)].sum() for each in subsets}
    expected = {itemset: count for itemset, count in counts.items() if count}
    assert run(eclat.mine, distinct.repeat(weights, axis=0), 1) == expected


@pytest.mark.parametrize("mine", [eclat.mine, fpgrowth.mine])
def test_nothing_is_found_if_there_are_enough_items_but_no_row_is_long_enough(mine):
    assert run(mine, np.eye(5, dtype=bool), 1, min_len=3) == {}
