"""The same rules in several groups of baskets, side by side."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
lazy import pandas as pd

from minsup.mining.request import Request
from minsup.mining.run import mine_transactions
from minsup.model.declared import takes
from minsup.model.errors import LimitError
from minsup.model.rule_options import ComparingOptions, RuleOptions
from minsup.model.thresholds import to_count
from minsup.model.transactions import Transactions, label_order
from minsup.rules.applying import loaded_groups
from minsup.rules.conditions import Conditions
from minsup.rules.finding import rules_of
from minsup.rules.table import Rules
from minsup_engines.rules.pool import Sides


@takes(ComparingOptions)
def compare(groups: Mapping[Any, Any], options: ComparingOptions) -> "pd.DataFrame":  # noqa: UP037
    """Find the rules of each group, count every one in all groups, and test the differences.

    A row is a rule that meets the options in at least one group. The clearest difference is first.

    >>> north = [["tea", "milk"]] * 30 + [["tea"]] * 10
    >>> south = [["tea", "milk"]] * 10 + [["tea"]] * 30
    >>> frame = compare({"N": north, "S": south}, min_support="10%", min_confidence=0.5)
    >>> frame[["antecedent", "consequent", "confidence_N", "confidence_S", "p_adjusted"]].round(4)
      antecedent consequent  confidence_N  confidence_S  p_adjusted
    0    ['tea']   ['milk']          0.75          0.25      0.0001
    1   ['milk']    ['tea']          1.00          1.00      1.0000

    Args:
        groups: Two or more names, each with its data: anything that `load` takes.
        {options}

    Returns:
        Columns antecedent and consequent; count_G, support_G, confidence_G and lift_G for each
        group G; p, from Fisher's two-sided test of equal confidence; and p_adjusted, which allows
        for every rule that the items could form. With more than two groups, each is tested
        against the rest, and stands_out names the one that differs most clearly.
    """
    loaded = loaded_groups(groups)
    return rules_of_any(loaded, options).compare(loaded, items=options.items)


def rules_of_any(groups: Mapping[Any, Transactions], options: RuleOptions) -> Rules:
    """The rules that meet the options in some group. They are yet to be counted."""
    wanted = Conditions.parse(options)
    items = list(dict.fromkeys(label for data in groups.values() for label in data.items))
    Transactions(np.zeros(1, np.int64), np.zeros(0, np.int32), items).codes_of(wanted.named_items)
    sizes: dict[Any, Any] = {(bound.name, bound.is_minimum): bound.value for bound in wanted.bounds}
    floor, found = sizes.get(("count", True)), []
    for name, data in groups.items():
        # A share with a count beside it keeps a tiny group from making every itemset frequent.
        has_share = options.min_support is not None
        least = to_count(len(data), options.min_support, None if has_share else floor)
        request = Request.checked(
            min_count=max(least, floor or 1),
            max_len=sizes.get(("len", False)),
            memory_limit=options.memory_limit,
            time_limit=options.time_limit,
        )
        try:
            found.append(rules_of(mine_transactions(data, request), options, wanted).compact())
        except LimitError as error:
            where = f"In the group {name}, at count {request.min_count:,} of {len(data):,}"
            advice = "min_count sets a floor for small groups."
            raise LimitError(f"{where}: {error} {advice}", error.resource) from None
    present = {d.items[code] for d in groups.values() for code in np.flatnonzero(d.item_counts)}
    return replace(_united(found), n_items=len(present))


def _united(tables: list[Rules]) -> Rules:
    labels = sorted({label for rules in tables for label in rules.labels}, key=label_order)
    rank_of: dict[Hashable, int] = {label: rank for rank, label in enumerate(labels)}
    numbers: dict[tuple[int, ...], int] = {}
    pairs = []
    for rules in tables:
        sides = map(rules.side_labels, range(len(rules.sides.counts)))
        keys = (tuple(sorted(map(rank_of.__getitem__, side))) for side in sides)
        new = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)
        pairs.append(new[rules.antecedents] << 32 | new[rules.consequents])
    antecedents, consequents = np.array(np.divmod(np.unique(np.hstack(pairs)), 2**32), np.int32)
    united = Sides(
        np.cumsum([0, *map(len, numbers)], dtype=np.int64),
        np.array([rank for key in numbers for rank in key], np.int32),
        np.zeros(len(numbers), np.int64),
    )
    return Rules(united, antecedents, consequents, np.zeros(len(antecedents), np.int64), labels, 0)
