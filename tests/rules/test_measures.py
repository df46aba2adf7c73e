import math

import numpy as np
import pytest
from scipy import stats

import minsup
from minsup.rules.measures import MEASURES, Counts
from tests.support import ROOT, baskets


def measured(both, only_antecedent, only_consequent, neither):
    cells = [[both], [both + only_antecedent], [both + only_consequent]]
    total = both + only_antecedent + only_consequent + neither
    counts = Counts(*np.array(cells, float), float(total), 10.0)
    return {name: measure.of(counts)[0] for name, measure in MEASURES.items()}


def test_a_table_worked_by_hand():
    values = measured(20, 5, 20, 55)
    del values["fisher_p"], values["fisher_p_adjusted"]
    assert values == pytest.approx(
        {
            "support": 0.2,
            "confidence": 0.8,
            "lift": 2,
            "conviction": 3,
            "coverage": 0.25,
            "consequent_support": 0.4,
            "leverage": 0.1,
            "jaccard": 4 / 9,
            "cosine": math.sqrt(0.4),
            "all_confidence": 0.5,
            "kulczynski": 0.65,
            "imbalance_ratio": 1 / 3,
            "certainty": 2 / 3,
            "zhang": 2 / 3,
            "phi": math.sqrt(2) / 3,
            "odds_ratio": 11,
            "chi_squared": 200 / 9,
        }
    )


@pytest.mark.parametrize("largest", [4, 50, 3000, 1_000_000])
def test_the_tests_agree_with_scipy(largest):
    random = np.random.default_rng(largest)
    for _ in range(40):
        cells = random.integers(0, largest, 4) + np.array([1, 0, 0, 0])
        if largest > 50:  # near independence, where p is neither 0 nor 1
            cells[3] = cells[1] * cells[2] // cells[0] % (10 * largest) + random.integers(40)
        values, table = measured(*cells.tolist()), cells.reshape(2, 2)
        exact = stats.fisher_exact(table, alternative="greater")
        assert values["fisher_p"] == pytest.approx(exact.pvalue, rel=1e-6, abs=1e-300)
        assert values["fisher_p_adjusted"] == pytest.approx(min(10 * exact.pvalue, 1), rel=1e-6)
        assert values["odds_ratio"] == pytest.approx(exact.statistic, nan_ok=True)
        if table.sum(0).all() and table.sum(1).all():
            pearson = stats.chi2_contingency(table, correction=False)
            assert values["chi_squared"] == pytest.approx(pearson.statistic, abs=1e-9)


def test_the_correction_counts_every_split_whatever_the_filters():
    result = minsup.mine([list("pqr")] * 10 + [["s"]] * 10, min_count=2)
    frame = result.rules(0.9, top=1).to_frame()
    assert frame["fisher_p_adjusted"][0] == pytest.approx(12 / math.comb(20, 10))


def test_a_rule_that_never_fails_has_infinite_conviction():
    rules = minsup.mine(baskets("p q / p q / q / r"), min_count=2).rules(1)
    assert rules.to_frame()["conviction"].tolist() == [math.inf]


def test_a_side_in_every_basket_shows_no_association():
    values = measured(3, 0, 2, 0)
    assert [values[name] for name in ("certainty", "zhang", "phi", "chi_squared")] == [0] * 4
    assert values["fisher_p"] == 1


def test_the_docs_give_each_definition():
    page = (ROOT / "docs/rules.md").read_text(encoding="utf-8")
    for name, measure in MEASURES.items():
        assert f"| `{name}` | {measure.formula} | {measure.range} | {measure.meaning} |" in page
