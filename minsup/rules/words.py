"""A rule, read out."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any

from minsup.output.text import counted
from minsup.rules.measures import log_tests
lazy from minsup.rules.table import Rules

_LEVEL = 0.05


def sentence(rule: Rules) -> str:
    """For a table of one rule, as are the others."""
    antecedent, consequent = map(_listed, rule.labels_of(0))
    both, covered, following = rule.tables()[:, 0].tolist()
    total = counted(rule.n_transactions, "basket")
    if covered == 0 or following == 0:
        return f"None of the {total} has {consequent if covered else antecedent}."
    usual = following / rule.n_transactions
    return (
        f"Of the {counted(covered, 'basket')} with {antecedent}, {both:,} "
        f"({_percent(both / covered)}) also {'has' if both == 1 else 'have'} {consequent}. "
        f"Among all {total} the share is {_percent(usual)}, so the lift is "
        f"{_figure(both / covered / usual)}."
    )


def chance_sentence(rule: Rules) -> str:
    """The verdict allows for every rule that the items could form, as the adjusted p does."""
    if rule.counts[0] == 0:
        return "No basket holds both sides, so there is nothing to set against chance."
    measures = rule.measures(["chance_lift", "lift_over_chance", "chance_z"])
    usual, ratio, z = (float(values[0]) for values in measures.values())
    fact = f"With the items shuffled among baskets of the same sizes, the lift is {_figure(usual)}."
    p = NormalDist().cdf(-z)
    if p == 0 or math.log(p / _LEVEL) + log_tests(rule.values("len"), rule.n_items)[0] <= 0:
        return f"{fact} The real lift is {_figure(ratio)} times that: more than chance would give."
    if p <= _LEVEL:
        return (
            f"{fact} The real lift is {_figure(ratio)} times that, which among so many possible "
            "rules could still be luck."
        )
    return f"{fact} So chance alone could give this rule."


def _listed(labels: Sequence[Any]) -> str:
    *first, last = (f"“{label}”" for label in labels)
    return f"{', '.join(first)} and {last}" if first else last


def _figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def _percent(share: float) -> str:
    """Never 100% for a rule that has exceptions."""
    return "over 99.9%" if 0.9995 <= share < 1 else f"{100 * share:.3g}%"
