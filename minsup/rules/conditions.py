"""What a rule must meet: its confidence, bounds on measures and sizes, and items."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, fields
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import Any, Literal, NamedTuple

import numpy as np

from minsup.model.errors import InputError
from minsup.model.options import labels_in
from minsup.model.rule_options import BoundOptions, ItemOptions, RuleOptions
from minsup.model.thresholds import greatest_share, least_share, positive_integer
from minsup.rules.measures import ALL_MEASURES, Counts, measure_names
from minsup.rules.table import SIZES, Rules
from minsup_engines.rules.pool import Sides
from minsup_engines.runtime.compiled import Array
from minsup_engines.runtime.job import ANY_LENGTH

# Exact arithmetic on a longer exponent would take minutes.
_LONGEST_EXPONENT = 10**5


class Bound(NamedTuple):
    name: str  # a measure, or one of SIZES
    is_minimum: bool
    value: float
    exact: Fraction | None = None  # if `value` is only the nearest float to what was typed

    def passes(self, values: Array, edge: Any = None) -> Array:
        edge = self.value if edge is None else edge
        return np.asarray(values >= edge if self.is_minimum else values <= edge)

    def holds(self, rules: Rules) -> Array:
        measure = ALL_MEASURES.get(self.name)
        if measure and measure.logarithm and self.value == 0:
            numerator, denominator = (self.exact or 0).as_integer_ratio()
            edge = math.log(numerator) - math.log(denominator) if numerator else -math.inf
            return self.passes(rules.rank_keys(self.name), edge)
        values = rules.values(self.name)
        passes = self.passes(values)
        # Rounding keeps the order of numbers, so only a tie of the floats is in doubt.
        tied = np.flatnonzero(values == self.value)
        if measure and measure.is_ratio and self.exact is not None and len(tied):
            places: dict[tuple[int, ...], int] = {}
            tables = zip(*rules.take(tied).tables().tolist(), strict=True)
            which = [places.setdefault(table, len(places)) for table in tables]
            b, a, c = np.array([[*map(Fraction, table)] for table in places]).T
            exact = measure.of(Counts(b, a, c, rules.n_transactions))
            passes[tied] = self.passes(exact, self.exact)[which]
        return passes


class ItemCondition(NamedTuple):
    side: str  # antecedent, consequent, or empty for the whole rule
    wanted: Literal["all", "any", "none"]
    labels: frozenset[Hashable]

    def marked(self, labels: list[Any]) -> Array:
        return np.fromiter((label in self.labels for label in labels), bool, len(labels))

    def passes(self, n_held: Array) -> Array:
        least = {"all": len(self.labels), "any": 1}.get(self.wanted)
        return np.asarray(n_held == 0 if least is None else n_held >= least)


@dataclass(frozen=True)
class Conditions:
    """`RuleOptions`, checked. That needs no data, so a mistake is found before any mining."""

    confidence: Fraction
    bounds: list[Bound]
    items: list[ItemCondition]
    ranking: str | None
    top: int | None
    rule_limit: int | None

    @classmethod
    def parse(cls, options: RuleOptions) -> Conditions:
        def given(declared: Any) -> list[tuple[str, Any]]:
            values = ((each.name, getattr(options, each.name)) for each in fields(declared))
            return [(name, value) for name, value in values if value is not None]

        def optional_count(name: str) -> int | None:
            value = getattr(options, name)
            return None if value is None else positive_integer(value, name)

        top, ranking = optional_count("top"), options.sort_by
        items = [_items(*option) for option in given(ItemOptions)]
        return cls(
            least_share(options.min_confidence, "min_confidence", allow_zero=True),
            [_bound(*option) for option in given(BoundOptions)],
            [each for each in items if each.labels],
            measure_names([ranking or "lift"])[0] if ranking or top else None,
            top,
            optional_count("rule_limit"),
        )

    @property
    def named_items(self) -> set[Hashable]:
        return {label for each in self.items for label in each.labels}

    def apply(self, rules: Rules) -> Rules:
        for condition in self.items:
            marked, held = condition.marked(rules.labels), np.zeros(len(rules), np.int32)
            if condition.side != "consequent":
                held += rules.sides.count_marked(rules.antecedents, marked)
            if condition.side != "antecedent":
                held += rules.sides.count_marked(rules.consequents, marked)
            rules = rules.take(condition.passes(held))
        for bound in self.bounds:
            rules = rules.take(bound.holds(rules))
        return rules

    # The methods below only spare the search from making rules that `apply` would drop.

    def promising_itemsets(self, itemsets: Sides, labels: list[Any]) -> Array:
        numbers = np.arange(len(itemsets.counts), dtype=np.int32)
        numbers = numbers[itemsets.lengths(numbers) > 1]
        for bound in self.bounds:
            if bound.name == "len":
                numbers = numbers[bound.passes(itemsets.lengths(numbers))]
            elif bound.name == "count":
                numbers = numbers[bound.passes(itemsets.counts[numbers])]
        for condition in self.items:
            if condition.wanted != "none" or not condition.side:
                held = itemsets.count_marked(numbers, condition.marked(labels))
                numbers = numbers[condition.passes(held)]
        return numbers

    def max_consequent(self) -> int:
        limits = (b.value for b in self.bounds if b.name == "consequent_len" and not b.is_minimum)
        return int(min([ANY_LENGTH, *limits]))

    def movable(self, labels: list[Any]) -> Array:
        """Whether each rank may stand in a consequent."""
        movable = np.ones(len(labels), bool)
        for condition in self.items:
            if condition[:2] in (("antecedent", "all"), ("consequent", "none")):
                movable &= ~condition.marked(labels)
        return movable


def _bound(option: str, value: Any) -> Bound:
    """Read an option such as `min_lift=1.2` or `max_fisher_p="1%"`."""
    end, _, name = option.partition("_")
    is_minimum, number = end == "min", parse_number(value, option)
    if name in SIZES:
        return Bound(name, is_minimum, positive_integer(number, option))
    measure, exact = ALL_MEASURES[name], _exact(value)
    is_below_floats = number == 0 and exact is not None and exact > 0
    if measure.range == "0 to 1" and not is_below_floats:
        least = least_share(value, option, allow_zero=True)
        exact = least if is_minimum else greatest_share(value, option)
    if isinstance(value, float) or exact is None or math.isinf(number):
        return Bound(name, is_minimum, number)
    return Bound(name, is_minimum, float(exact), None if float(exact) == exact else exact)


def _exact(value: Any) -> Fraction | None:
    text = str(value).strip()
    try:
        if "/" in text:
            return Fraction(text)
        number = Decimal(text[:-1] + "e-2" if text.endswith("%") else text)
    except InvalidOperation, ValueError, ZeroDivisionError:
        return None
    is_usable = number.is_finite() and abs(number.adjusted()) < _LONGEST_EXPONENT
    return Fraction(number) if is_usable else None


def parse_number(value: Any, option: str) -> float:
    exact = _exact(value) if isinstance(value, str) else None
    try:
        number = float(value if exact is None else exact)
    except OverflowError, TypeError, ValueError:
        number = math.nan
    if math.isnan(number):
        raise InputError(f"{option} must be a number, not {value!r}.")
    return number


def _items(option: str, labels: Any) -> ItemCondition:
    words = option.split("_")
    side = words[-1] if words[-1] in ("antecedent", "consequent") else ""
    if "exclude" in words:
        return ItemCondition(side, "none", frozenset(labels_in(labels)))
    return ItemCondition(side, "any" if "any" in words else "all", frozenset(labels_in(labels)))
