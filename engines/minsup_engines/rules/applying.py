"""Rules put to other baskets: how often each one holds, and what each basket is offered."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from minsup_engines.common.rows import Baskets
from minsup_engines.rules.bitsets import block_bitsets, intersect
from minsup_engines.rules.pool import Sides, items_of
from minsup_engines.runtime.budget import Budget
from minsup_engines.runtime.compiled import (
    Array,
    count_common,
    is_raised,
    kernel,
    popcount,
    unsigned,
)

_OFFERS = "the recommendations"


class NumberedRules(NamedTuple):
    """Rule `r` leads from itemset `antecedents[r]` of `sides` to itemset `consequents[r]`."""

    antecedents: Array
    consequents: Array
    sides: Sides


def count_rules(rules: NumberedRules, parts: Iterable[Baskets], budget: Budget) -> Array:
    """Three rows: the baskets with both sides, with the antecedent and with the consequent."""
    counts = budget.zeros((3, len(rules.antecedents)), np.int64, "the rules' counts")
    for _, bitsets in block_bitsets(parts, budget):
        scratch = np.empty((2, bitsets.shape[1]), np.uint64)
        _count(rules, bitsets, scratch, counts, budget.stop)
    return counts


@kernel
def _count(
    rules: NumberedRules, bitsets: Array, scratch: Array, counts: Array, stop: Array
) -> None:
    covered, following = scratch[0], scratch[1]
    for rule in range(len(rules.antecedents)):
        if is_raised(stop):
            return
        intersect(bitsets, items_of(rules.sides, rules.antecedents[rule]), covered)
        intersect(bitsets, items_of(rules.sides, rules.consequents[rule]), following)
        counts[0, rule] += count_common(covered, following)
        counts[1, rule] += count_common(covered, covered)
        counts[2, rule] += count_common(following, following)


def find_offers(rules: NumberedRules, parts: Iterable[Baskets], top: int, budget: Budget) -> Array:
    """Three rows: a basket, an item that it lacks, and the first rule that offers the item.

    A rule offers its consequent's items to the baskets that hold its antecedent. Baskets come in
    order, each with its first `top` offers.
    """
    found, first = [], 0
    for n_baskets, bitsets in block_bitsets(parts, budget):
        scratch = np.empty((2, bitsets.shape[1]), np.uint64)
        starts = np.zeros(n_baskets + 1, np.int64)
        # The first pass has no room for offers and only counts them, to make room for the second.
        for is_first in (True, False):
            offers = budget.empty((3, starts[-1]), np.int32, _OFFERS)
            taken, made = bitsets.copy(), np.zeros(n_baskets, np.int64)
            _offer(rules, bitsets, taken, top, made, starts, offers, scratch, budget.stop)
            budget.check()
            if is_first:
                np.cumsum(made, out=starts[1:])
        offers[0] += first
        first += n_baskets
        found.append(offers)
    joined = budget.empty((3, sum(each.shape[1] for each in found)), np.int32, _OFFERS)
    return np.concatenate(found, axis=1, out=joined)


@kernel
def _offer(
    rules: NumberedRules,
    bitsets: Array,
    taken: Array,
    top: int,
    made: Array,
    starts: Array,
    offers: Array,
    scratch: Array,
    stop: Array,
) -> None:
    """`taken[item]` marks the baskets that hold the item or have been offered it."""
    covered, full = scratch[0], scratch[1]
    full[:] = 0
    for rule in range(len(rules.antecedents)):
        if is_raised(stop):
            return
        intersect(bitsets, items_of(rules.sides, rules.antecedents[rule]), covered)
        for item in items_of(rules.sides, rules.consequents[rule]):
            closed = taken[unsigned(item)]
            for word in range(len(covered)):
                new = covered[word] & ~(closed[word] | full[word])
                closed[word] |= new
                while new:
                    rest = new & (new - np.uint64(1))
                    lowest = new ^ rest
                    basket = 64 * word + popcount(lowest - np.uint64(1))
                    if offers.size:
                        place = starts[basket] + made[basket]
                        offers[0, place], offers[1, place], offers[2, place] = basket, item, rule
                    made[basket] += 1
                    if made[basket] == top:
                        full[word] |= lowest
                    new = rest
