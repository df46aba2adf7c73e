"""One rule against the data: its contingency table and example baskets."""

from typing import Any, NamedTuple

import numpy as np

from minsup.model.transactions import Transactions
from minsup_engines.runtime.compiled import Array

EXAMPLES = 20
_ITEMS_SHOWN = 12


class ExampleBasket(NamedTuple):
    number: int  # the basket's position in the data, from 1
    others: list[Any]  # its first items outside the rule
    n_others: int


class RuleEvidence(NamedTuple):
    table: list[list[int]]  # [with the antecedent, without][with the consequent, without]
    supporting: list[ExampleBasket]
    contradicting: list[ExampleBasket]


def evidence(data: Transactions, antecedent: list[Any], consequent: list[Any]) -> RuleEvidence:
    left, right = data.codes_of(antecedent), data.codes_of(consequent)
    covered, follows = data.holding(left), data.holding(right)
    cells = [[row & column for column in (follows, ~follows)] for row in (covered, ~covered)]
    return RuleEvidence(
        [[int(np.count_nonzero(cell)) for cell in row] for row in cells],
        _examples(data, cells[0][0], {*antecedent, *consequent}),
        _examples(data, cells[0][1], set(antecedent)),
    )


def _examples(data: Transactions, chosen: Array, known: set[Any]) -> list[ExampleBasket]:
    rows = np.flatnonzero(chosen)[:EXAMPLES]
    others = ([label for label in basket if label not in known] for basket in data.take(rows))
    return [
        ExampleBasket(row + 1, labels[:_ITEMS_SHOWN], len(labels))
        for row, labels in zip(rows.tolist(), others, strict=True)
    ]
