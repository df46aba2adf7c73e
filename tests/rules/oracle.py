"""Rules and their measures by brute force, in exact fractions. Nothing here uses minsup."""

from fractions import Fraction
from itertools import combinations

import numpy as np

from tests import oracle


def shop(seed=0, n_baskets=150):
    chances = np.linspace(0.25, 0.75, 8)
    rows = np.random.default_rng(seed).random((n_baskets, 8)) < chances
    return [[item for item, held in zip("abcdefgh", row, strict=True) if held] for row in rows]


def count(baskets, items):
    return sum(items <= set(basket) for basket in baskets)


def rules(baskets, min_count, min_confidence, kind="all"):
    """{(antecedent, consequent): (both, antecedent's count, consequent's count)}"""
    found = {}
    for itemset, both in oracle.mine(baskets, min_count, kind).items():
        for size in range(1, len(itemset)):
            for left in map(frozenset, combinations(itemset, size)):
                if Fraction(both, count(baskets, left)) >= Fraction(min_confidence):
                    right = itemset - left
                    found[left, right] = both, count(baskets, left), count(baskets, right)
    return found


def without_redundant(found):
    confidence = {rule: Fraction(both, left) for rule, (both, left, _) in found.items()}
    return {
        (left, right): counts
        for (left, right), counts in found.items()
        if not any(
            other[1] == right and other[0] < left and confidence[other] >= confidence[left, right]
            for other in found
        )
    }


def as_found(minsup_rules):
    """minsup's rules in the form above, read from the public frame."""
    frame, total = minsup_rules.to_frame(), minsup_rules.n_transactions
    found = {
        (frozenset(row.antecedent), frozenset(row.consequent)): (
            row[3],
            round(row.coverage * total),
            round(row.consequent_support * total),
        )
        for row in frame.itertuples()
    }
    assert len(found) == len(frame)
    return found
