"""Mine once at the lowest thresholds asked for, and answer higher ones by filtering.

Itemsets are kept with an index by falling count, so a higher support is a shorter prefix of it.
Rules are kept best first, so the first rows that pass a higher threshold are the best ones.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from minsup.api import count, mine
from minsup.explore.landscape import Capacity, recorded
from minsup.model.errors import LimitError
from minsup.model.item_lists import ItemLists
from minsup.model.options import Kind
from minsup.model.result import FrequentItemsets
from minsup.model.rule_options import RuleOptions
from minsup.model.source import LoadedSource
from minsup.model.thresholds import to_count
from minsup.model.transactions import Transactions
from minsup.output.text import counted
from minsup.rules.conditions import Conditions
from minsup.rules.finding import rules_of
from minsup.rules.measures import CHANCE_MEASURES
from minsup.rules.table import Rules
from minsup_engines.rules.pool import Sides, as_sides
from minsup_engines.runtime.budget import Budget
from minsup_engines.runtime.compiled import Array

# Calls `function(*arguments)`, in this process or in another.
Runner = Callable[..., Any]

# Whatever the page can hold is found well within this time, plus a second for so many items.
_SECONDS, _ITEMS_A_SECOND = 12, 500_000


class Inquiry(NamedTuple):
    """Everything that decides the page's results."""

    support: str
    confidence: int  # percent
    kind: Kind = "all"
    max_len: int | None = None
    rule_options: tuple[tuple[str, Any], ...] = ()  # for `Result.rules`

    @property
    def needs_shuffles(self) -> bool:
        names = (value if name == "sort_by" else name[4:] for name, value in self.rule_options)
        return any(name in CHANCE_MEASURES for name in names)


@dataclass(frozen=True)
class MinedItemsets:
    result: FrequentItemsets
    order: Array  # itemset numbers, by falling count
    rising_counts: Array
    sides: Sides


@dataclass(frozen=True)
class MinedRules:
    rules: Rules
    confidences: Array
    min_count: int
    confidence: int


@dataclass(frozen=True)
class ItemsetView:
    """The mined itemsets that reach `min_count`."""

    mined: MinedItemsets
    min_count: int

    def __len__(self) -> int:
        counts = self.mined.rising_counts
        return len(counts) - int(np.searchsorted(counts, self.min_count))

    def matching(self, search: str, order: str = "frequent") -> Array:
        """The numbers of the itemsets that `search` finds: the most frequent or long first.

        A minus before the order reverses it.
        """
        numbers, sides = self.mined.order[: len(self)], self.mined.sides
        for marked in _search_terms(search, self.mined.result.labels):
            numbers = numbers[sides.count_marked(numbers, marked) > 0]
        direction = -1 if order.startswith("-") else 1
        if order.endswith("long"):
            return numbers[np.argsort(-direction * sides.lengths(numbers), kind="stable")]
        return numbers[::direction]

    def labels_of(self, numbers: Array) -> list[list[str]]:
        return spelled(ItemLists(*self.mined.sides.lists(numbers)), self.mined.result.labels)

    def result(self, memory: int) -> FrequentItemsets:
        """What mining at `min_count` would have given."""
        mined = self.mined.result
        if self.min_count == mined.min_count:
            return mined
        itemsets = mined.in_memory()
        store = itemsets.select(itemsets.counts >= self.min_count, Budget(memory))
        return replace(mined, store=store, min_count=self.min_count)


@dataclass(frozen=True)
class RuleView:
    """The rules at positions `rows` of `mined`, best first."""

    mined: Rules
    rows: Array

    def __len__(self) -> int:
        return len(self.rows)

    def first(self, limit: int | None = None) -> Rules:
        return self.mined.take(self.rows[:limit])

    def position_of(self, antecedent: Collection[str], consequent: Collection[str]) -> int | None:
        """Where the rule with these items stands, if it is among these."""
        rules, places = self.mined, np.arange(len(self))
        for numbers, names in ((rules.antecedents, antecedent), (rules.consequents, consequent)):
            marked = np.array([str(label) in names for label in rules.labels], bool)
            places = places[rules.sides.lengths(numbers[self.rows[places]]) == len(names)]
            held = rules.sides.count_marked(numbers[self.rows[places]], marked)
            places = places[held == len(names)]
        return int(places[0]) if len(places) else None

    def matching(self, search: str) -> RuleView:
        rows, rules = self.rows, self.mined
        for marked in _search_terms(search, rules.labels):
            held = rules.sides.count_marked(rules.antecedents[rows], marked)
            rows = rows[held + rules.sides.count_marked(rules.consequents[rows], marked) > 0]
        return RuleView(rules, rows)


class Explorer:
    """One visitor's results on one dataset. It holds one set of itemsets and one of rules."""

    def __init__(self, data: Transactions, capacity: Capacity) -> None:
        self.data = data
        self.capacity = capacity
        self._itemsets: tuple[object, MinedItemsets] | None = None
        self._rules: tuple[object, MinedRules] | None = None

    def min_count(self, inquiry: Inquiry) -> int:
        return to_count(len(self.data), inquiry.support, None)

    def itemsets(self, inquiry: Inquiry, run: Runner) -> ItemsetView:
        min_count, key = self.min_count(inquiry), self._itemset_key(inquiry)
        held = self._itemsets
        if held is None or held[0] != key or min_count < held[1].result.min_count:
            mined = run(mine_itemsets, self.data, min_count, inquiry, self.capacity)
            held = self._itemsets = key, mined
        return ItemsetView(held[1], min_count)

    def rules(
        self, inquiry: Inquiry, run: Runner, shuffled: Transactions | None = None
    ) -> RuleView:
        """An inquiry that `needs_shuffles` is quicker with the data's `shuffles` at hand."""
        itemsets = self.itemsets(inquiry, run)
        options = dict(inquiry.rule_options)
        # The best few at a higher threshold may be any of those at a lower one.
        top = options.pop("top", None)
        inquiry = inquiry._replace(rule_options=tuple(options.items()))
        key = self._itemset_key(inquiry), inquiry.rule_options
        held = self._rules
        if (
            held is None
            or held[0] != key
            or itemsets.min_count < held[1].min_count
            or inquiry.confidence < held[1].confidence
        ):
            result = replace(itemsets.result(self.capacity.memory), data=self.data)
            mined = run(mine_rules, result, inquiry, self.capacity, shuffled)
            held = self._rules = key, mined
        rules, confidences = held[1].rules, held[1].confidences
        passes = (rules.counts >= itemsets.min_count) & (confidences >= inquiry.confidence / 100)
        return RuleView(rules, np.flatnonzero(passes)[:top])

    def _itemset_key(self, inquiry: Inquiry) -> object:
        # A higher support makes other itemsets maximal, so these cannot be had by filtering.
        is_tied = inquiry.kind == "maximal"
        return inquiry.kind, inquiry.max_len, is_tied and self.min_count(inquiry)


def mine_itemsets(
    data: Transactions, min_count: int, inquiry: Inquiry, capacity: Capacity
) -> MinedItemsets:
    options: dict[str, Any] = {
        "min_count": min_count,
        "max_len": inquiry.max_len,
        "memory_limit": capacity.memory,
    }
    # A lower support gives no fewer frequent or closed itemsets, so a recording may settle it.
    if inquiry.kind != "maximal" and not inquiry.max_len and (known := recorded(data, capacity)):
        for step, total in zip(known.steps, known.itemsets[inquiry.kind], strict=False):
            if step.min_count >= min_count:
                _check_size(total, step.min_count == min_count, inquiry, capacity)
    if inquiry.kind == "all":
        expected = count(data, **options)
        _check_size(expected.total, expected.complete, inquiry, capacity)
    try:
        result = mine(data, kind=inquiry.kind, time_limit=_seconds_for(data), **options)
    except LimitError:
        # The library's advice names options that the page does not have.
        raise LimitError(
            f"A support of {inquiry.support} gives more itemsets than this page can find."
        ) from None
    _check_size(len(result), True, inquiry, capacity)
    itemsets = result.in_memory()
    order = np.argsort(-itemsets.counts, kind="stable").astype(np.int32)
    sides = as_sides(itemsets, Budget(capacity.memory))
    # The caller has the data already, and would otherwise be sent a second copy.
    result = replace(result, store=itemsets, data=None)
    return MinedItemsets(result, order, itemsets.counts[order[::-1]], sides)


def _check_size(total: int, is_exact: bool, inquiry: Inquiry, capacity: Capacity) -> None:
    if total > capacity.itemsets:
        raise LimitError(
            f"A support of {inquiry.support} gives {'' if is_exact else 'at least '}"
            f"{counted(total, 'itemset')}, and this page holds {capacity.itemsets:,}."
        )


def _seconds_for(data: Transactions) -> float:
    return _SECONDS + len(data.codes) / _ITEMS_A_SECOND


def mine_rules(
    result: FrequentItemsets, inquiry: Inquiry, capacity: Capacity, shuffled: Transactions | None
) -> MinedRules:
    assert result.data is not None
    options = RuleOptions(
        f"{inquiry.confidence}%",
        rule_limit=capacity.rules,
        memory_limit=capacity.memory,
        time_limit=2 * _seconds_for(result.data),
        **dict(inquiry.rule_options),
    )
    at_hand = None if shuffled is None else LoadedSource(shuffled).load
    try:
        rules = rules_of(result, options, Conditions.parse(options), at_hand)
    except LimitError:
        raise LimitError(
            f"A support of {inquiry.support} and a confidence of {inquiry.confidence}% give more "
            f"rules than this page can find or hold. It holds {capacity.rules:,}."
        ) from None
    # Without the data, which the caller has already.
    rules = replace(rules, shuffled=None)
    return MinedRules(rules, rules.values("confidence"), result.min_count, inquiry.confidence)


def spelled(lists: ItemLists, labels: list[Any]) -> list[list[str]]:
    """The labels of each list, as text."""
    flat = [str(labels[rank]) for rank in lists.ranks.tolist()]
    return [flat[start:end] for start, end in pairwise(lists.offsets.tolist())]


def _search_terms(search: str, labels: list[Any]) -> list[Array]:
    """For each comma-separated term, which labels contain it."""
    terms = dict.fromkeys(filter(None, map(str.strip, search.casefold().split(","))))
    folded = [str(label).casefold() for label in labels] if terms else []
    return [np.array([term in label for label in folded], bool) for term in terms]
