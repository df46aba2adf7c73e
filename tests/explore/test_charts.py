import json

import numpy as np
import pytest

import minsup
from minsup.charts.explore import patterns
from minsup.charts.explore.landscape import itemset_curves, rule_heat_map
from minsup.explore.landscape import Capacity, Landscape, Step
from minsup.explore.summaries import grouped_matrix, item_pairs, network
from tests.rules.oracle import count, shop
from tests.support import baskets


def figures(data):
    rules = minsup.mine(data, min_count=2, max_len=2).rules(0.5)
    return [
        patterns.pair_heat_map(item_pairs(data, 10), 2),
        patterns.rule_scatter(rules),
        patterns.rule_network(network(rules)),
        patterns.grouped_bubbles(grouped_matrix(rules, 3, 10)),
    ]


def test_a_rule_of_infinite_conviction_is_drawn():
    _, scatter, *_ = figures(minsup.load(baskets("p q / p q / q / r")))
    points = zip(scatter.data[0].x, scatter.data[0].y, strict=True)
    assert set(points) == {(0.5, 1), (0.5, 2 / 3)}


def test_labels_stay_text():
    for figure in figures(minsup.load([["<b>x</b>", "$a_b$", "%{x}"]] * 2)):
        drawn = json.dumps(json.loads(figure.to_json()))
        assert "&lt;b&gt;x" in drawn
        assert not any(raw in drawn for raw in ("<b>x", "$a_b$", "%{x}"))


def test_a_landscape_that_was_not_counted_is_drawn():
    landscape = Landscape.uncounted(minsup.load(shop()), Capacity(10, 10, 10**9))
    support, confidence = landscape.suggestion()
    assert [len(trace.x) for trace in itemset_curves(landscape, support).data] == [0, 0, 0]
    assert len(rule_heat_map(landscape, support, confidence).data[-1].x) == 0


def test_an_unreached_limit_is_estimated():
    steps = [Step(f"{count}%", count) for count in (64, 32, 16, 8, 4)]
    landscape = Landscape(
        steps, {"all": [10, 100], "closed": [], "maximal": []}, [], Capacity(5000, 1, 1)
    )
    assert landscape.likely_over_limit == steps[3]
    assert itemset_curves(landscape, "64%").layout.annotations[-1].text.startswith("likely")


def test_pairs_are_counted():
    pairs = item_pairs(minsup.load(shop()), 5)
    expected = [[count(shop(), {x, y}) for y in pairs.labels] for x in pairs.labels]
    assert pairs.counts.tolist() == expected
    assert set(pairs.labels) == set("defgh")


def test_the_network_leads_from_antecedent_to_consequent():
    rules = minsup.mine(baskets("p q r / p r / q r / r"), min_count=1, min_len=3).rules(1)
    graph = network(rules)
    names = ["rule", *graph.items]
    edges = {(names[start], names[end]) for start, end in graph.edges}
    assert edges == {("p", "rule"), ("q", "rule"), ("rule", "r")}
    assert np.isfinite(graph.positions).all()


@pytest.mark.parametrize("n_consequents", [3, 1000])
def test_the_matrix_holds_each_rule_of_its_consequents_once(n_consequents):
    rules = minsup.mine(shop(), min_count=12).rules(0.5, sort_by="lift")
    matrix = grouped_matrix(rules, 5, n_consequents)
    drawn = list(map(frozenset, matrix.consequents))
    assert len(matrix.groups) == 5
    assert sum(cell.n_rules for cell in matrix.cells) == sum(rule[1] in drawn for rule in rules)
    for cell in matrix.cells:
        assert rules.labels_of(cell.first_rule)[1] == matrix.consequents[cell.consequent]
