"""Every measure of a rule A → C, defined once for the library, the page and the docs.

Where it can be, a measure is one division of two whole numbers. Its float is then the one nearest
the true value, so a lift of exactly 6/5 meets a bound of 1.2.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from minsup.model.errors import InputError
from minsup_engines.rules.fisher import log_one_sided
from minsup_engines.runtime.compiled import Array

NOTATION = (
    "Of N transactions, a hold the antecedent, c hold the consequent and b hold both. "
    "m is the number of tests that the rule's p must allow for. "
    "N', a', b' and c' are the same counts in shuffled baskets."
)


@dataclass(frozen=True)
class Counts:
    """Whole numbers in the letters of `NOTATION`, as floats so that no product overflows."""

    b: Array
    a: Array
    c: Array
    n: float
    log_m: Array | float = 0.0
    shuffled: Counts | None = None

    @classmethod
    def of(cls, tables: Array, n: int, **more: Any) -> Counts:
        """From the three rows b, a and c."""
        b, a, c = tables.astype(float)
        return cls(b, a, c, float(n), **more)

    @cached_property
    def excess(self) -> Array:
        """N times the number of baskets by which b exceeds what independence predicts."""
        return np.asarray(self.n * self.b - self.a * self.c)

    @cached_property
    def margins(self) -> Array:
        return np.asarray(self.a * self.c * (self.n - self.a) * (self.n - self.c))

    @cached_property
    def log_p(self) -> Array:
        b, a, c = self.b, self.a, self.c
        return log_one_sided(b, a - b, c - b, self.n - a - c + b)

    @cached_property
    def chance_lift(self) -> Array:
        """One basket is added to both terms, so a rule that is never seen there gets about 1."""
        assert self.shuffled is not None
        there = self.shuffled
        return np.asarray((there.b + 1) / (there.a * there.c / there.n + 1))

    @cached_property
    def lift_over_chance(self) -> Array:
        return np.asarray(self.n * self.b / (self.a * self.c) / self.chance_lift)

    @cached_property
    def chance_z(self) -> Array:
        """A log lift has the variance (1 − a/N)(1 − c/N) / b, here and in the shuffled baskets."""
        assert self.shuffled is not None
        room = (1 - self.a / self.n) * (1 - self.c / self.n)
        error = np.sqrt(room * (1 / self.b + 1 / (self.shuffled.b + 1)))
        return _ratio(np.log(self.lift_over_chance), error)


class Measure(NamedTuple):
    title: str
    formula: str
    range: str
    meaning: str
    compute: Callable[[Counts], Array]
    lower_is_better: bool = False
    is_ratio: bool = True  # of whole numbers, so that `compute` also takes exact fractions
    logarithm: Callable[[Counts], Array] | None = None  # for values too small for a float

    @property
    def in_sentence(self) -> str:
        is_name = self.title.startswith(("Jaccard", "Kulczynski", "Zhang", "Fisher"))
        return self.title if is_name else self.title.lower()

    def of(self, counts: Counts) -> Array:
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.compute(counts)

    def rank_key(self, counts: Counts) -> Array:
        """Lowest for the best rule."""
        values = self.of(counts) if self.logarithm is None else self.logarithm(counts)
        return values if self.lower_is_better else -values


def _ratio(numerator: Array, denominator: Array, otherwise: Array | float = 0.0) -> Array:
    is_zero = denominator == 0
    return np.where(is_zero, otherwise, numerator / (denominator + is_zero))


MEASURES = {
    "support": Measure(
        "Support",
        "b / N",
        "0 to 1",
        "The share of all baskets that hold both sides.",
        lambda t: t.b / t.n,
    ),
    "confidence": Measure(
        "Confidence",
        "b / a",
        "0 to 1",
        "Of the baskets with the antecedent, the share that also hold the consequent.",
        lambda t: t.b / t.a,
    ),
    "lift": Measure(
        "Lift",
        "N·b / (a·c)",
        "0 to ∞",
        "How many times as often the sides meet as they would by chance. 1 is independence.",
        lambda t: t.n * t.b / (t.a * t.c),
    ),
    "conviction": Measure(
        "Conviction",
        "a·(N − c) / (N·(a − b))",
        "0 to ∞",
        "How many times as often the rule would fail by chance. Infinite if it never fails.",
        lambda t: _ratio(t.a * (t.n - t.c), t.n * (t.a - t.b), np.where(t.a > 0, np.inf, np.nan)),
    ),
    "coverage": Measure(
        "Coverage",
        "a / N",
        "0 to 1",
        "The share of all baskets that the rule applies to.",
        lambda t: t.a / t.n,
    ),
    "consequent_support": Measure(
        "Consequent support",
        "c / N",
        "0 to 1",
        "The share of all baskets that hold the consequent: the confidence of a blind guess.",
        lambda t: t.c / t.n,
    ),
    "leverage": Measure(
        "Leverage",
        "(N·b − a·c) / N²",
        "−0.25 to 0.25",
        "The support beyond what chance would give. 0 is independence.",
        lambda t: t.excess / t.n**2,
    ),
    "jaccard": Measure(
        "Jaccard",
        "b / (a + c − b)",
        "0 to 1",
        "Of the baskets with either side, the share that hold both.",
        lambda t: t.b / (t.a + t.c - t.b),
    ),
    "cosine": Measure(
        "Cosine",
        "b / √(a·c)",
        "0 to 1",
        "The geometric mean of the confidences of the rule and of its reverse.",
        lambda t: t.b / np.sqrt(t.a * t.c),
        is_ratio=False,
    ),
    "all_confidence": Measure(
        "All-confidence",
        "b / max(a, c)",
        "0 to 1",
        "The lower of the confidences of the rule and of its reverse.",
        lambda t: t.b / np.maximum(t.a, t.c),
    ),
    "kulczynski": Measure(
        "Kulczynski",
        "(b / a + b / c) / 2",
        "0 to 1",
        "The mean of the confidences of the rule and of its reverse.",
        lambda t: t.b * (t.a + t.c) / (2 * t.a * t.c),
    ),
    "imbalance_ratio": Measure(
        "Imbalance ratio",
        "abs(a − c) / (a + c − b)",
        "0 to 1",
        "How much more common one side is than the other. 0 is equally common.",
        lambda t: np.abs(t.a - t.c) / (t.a + t.c - t.b),
        lower_is_better=True,
    ),
    "certainty": Measure(
        "Certainty",
        "(N·b − a·c) / (a·(N − c))",
        "−∞ to 1",
        "The share of the doubt about the consequent that the antecedent removes.",
        lambda t: _ratio(t.excess, t.a * (t.n - t.c)),
    ),
    "zhang": Measure(
        "Zhang's",
        "(N·b − a·c) / max(b·(N − a), a·(c − b))",
        "−1 to 1",
        "Whether the consequent is likelier with the antecedent (above 0) or without it (below).",
        lambda t: _ratio(t.excess, np.maximum(t.b * (t.n - t.a), t.a * (t.c - t.b))),
    ),
    "phi": Measure(
        "Phi",
        "(N·b − a·c) / √(a·c·(N − a)·(N − c))",
        "−1 to 1",
        "The correlation between holding one side and holding the other.",
        lambda t: _ratio(t.excess, np.sqrt(t.margins)),
        is_ratio=False,
    ),
    "odds_ratio": Measure(
        "Odds ratio",
        "b·(N − a − c + b) / ((a − b)·(c − b))",
        "0 to ∞",
        "The odds of the consequent with the antecedent, over its odds without. 1 is independence.",
        lambda t: t.b * (t.n - t.a - t.c + t.b) / ((t.a - t.b) * (t.c - t.b)),
    ),
    "chi_squared": Measure(
        "Chi-squared",
        "N·(N·b − a·c)² / (a·c·(N − a)·(N − c))",
        "0 to N",
        "Pearson's statistic against independence. For one test, 3.84 is significant at 5%.",
        lambda t: _ratio(t.n * t.excess**2, t.margins),
    ),
    "fisher_p": Measure(
        "Fisher's p",
        "P(X ≥ b), X hypergeometric(N, a, c)",
        "0 to 1",
        "The chance that independent sides would meet this often or more.",
        lambda t: np.exp(t.log_p),
        lower_is_better=True,
        is_ratio=False,
        logarithm=lambda t: t.log_p,
    ),
    "fisher_p_adjusted": Measure(
        "Adjusted p",
        "min(1, m·p)",
        "0 to 1",
        "Fisher's p, corrected for every rule that the data's items could form.",
        lambda t: np.exp(np.minimum(t.log_p + t.log_m, 0)),
        lower_is_better=True,
        is_ratio=False,
        logarithm=lambda t: t.log_p + t.log_m,
    ),
}
# These take a shuffle of the data, so they are computed only for those who name them.
CHANCE_MEASURES = {
    "chance_lift": Measure(
        "Chance lift",
        "(b' + 1) / (a'·c' / N' + 1)",
        "0 to ∞",
        "The rule's lift in shuffled baskets: what the sizes of the baskets alone would give.",
        lambda t: t.chance_lift,
        lower_is_better=True,
        is_ratio=False,
    ),
    "lift_over_chance": Measure(
        "Lift over chance",
        "lift / chance lift",
        "0 to ∞",
        "How many times as high the lift is as in shuffled baskets. 1 is no more than chance.",
        lambda t: t.lift_over_chance,
        is_ratio=False,
    ),
    "chance_z": Measure(
        "Z over chance",
        "ln(lift over chance) / √((1 − a/N)·(1 − c/N)·(1/b + 1/(b' + 1)))",
        "−∞ to ∞",
        "By how many standard errors the lift exceeds that in shuffled baskets.",
        lambda t: t.chance_z,
        is_ratio=False,
    ),
}
ALL_MEASURES = {
    **MEASURES,
    "log10_p": Measure(
        "Log p",
        "log₁₀ p",
        "−∞ to 0",
        "Fisher's p as a power of ten. It still tells rules apart where p itself shows as 0.",
        lambda t: t.log_p / math.log(10),
        lower_is_better=True,
        is_ratio=False,
    ),
    **CHANCE_MEASURES,
}
BRIEF_MEASURES = ("support", "confidence", "lift")


def measure_names(names: Iterable[str] | None) -> list[str]:
    """These names, checked and without repeats. `None` means those of `MEASURES`."""
    chosen = list(MEASURES if names is None else [names] if isinstance(names, str) else names)
    for name in chosen:
        if name not in ALL_MEASURES:
            known = ", ".join(ALL_MEASURES)
            raise InputError(f"There is no measure {name!r}. Choose from {known}.")
    return list(dict.fromkeys(chosen))


def log_tests(sizes: Array, n_items: int) -> Array:
    """The logarithm of m, for rules of these sizes in data with `n_items` distinct items.

    Rare rules count too: the search looked at them when it left them out (Webb, 2007). Rules of
    k items form a layer of C(n_items, k)·(2^k − 2) tests, which gets 1 / 2^(k − 1) of the
    allowed error, so that the many long rules do not drown the short ones (after Webb, 2008).

    >>> np.exp(log_tests(np.array([2, 3]), n_items=10)).round()
    array([ 180., 2880.])
    """
    k = np.arange(1, sizes.max(initial=1) + 1)
    log_itemsets = np.cumsum(np.log(np.maximum(n_items - k + 1, 1) / k))
    log_splits = k * math.log(2) + np.log1p(-(0.5 ** np.maximum(k - 1, 1)))
    return np.asarray((np.maximum(log_itemsets, 0) + log_splits + (k - 1) * math.log(2))[sizes - 1])
