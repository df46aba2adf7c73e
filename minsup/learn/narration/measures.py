"""When a strong rule misleads: lift and chi-squared against the null-invariant measures."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from minsup.learn.narration.scene import Chip, Listing, Row, Step, Tone, tone_if
from minsup.learn.words import percent, threshold
from minsup.model.errors import InputError
from minsup.model.thresholds import Share, least_share
from minsup.rules.measures import MEASURES, Counts

OUTLINE = """\
1 of N baskets, a hold A, c hold C and b hold both
2 confidence = b / a
3 lift = confidence / (c / N)
4 χ² = Σ (observed − expected)² / expected
5 null-invariant measures use only a, b and c
6 add baskets with neither: N grows, and a, b and c stay
"""
LINES = ("table", "confidence", "lift", "chi_squared", "invariant", "empty")

_NULL_INVARIANT = ("all_confidence", "cosine", "kulczynski", "jaccard", "imbalance_ratio")
_SIGNIFICANT = 3.841  # at 5%, with one degree of freedom
_LEAST_EXPECTED = 5  # in each cell, for that bound to be trusted


class Contingency(NamedTuple):
    """How many baskets hold both sides of a rule, only one side, or neither.

    >>> round(Contingency(4000, 2000, 3500, 500, "games", "videos").measure("lift"), 2)
    0.89
    """

    both: int
    only_antecedent: int
    only_consequent: int
    neither: int
    antecedent: str = "A"
    consequent: str = "C"

    @property
    def margins(self) -> tuple[int, int, int]:
        """The baskets with the antecedent, those with the consequent, and all."""
        return self.both + self.only_antecedent, self.both + self.only_consequent, sum(self[:4])

    def measure(self, name: str) -> float:
        """One of `minsup.rules.MEASURES`, as the library computes it."""
        a, c, n = self.margins
        b, with_a, with_c = (np.array([count], float) for count in (self.both, a, c))
        return float(MEASURES[name].of(Counts(b=b, a=with_a, c=with_c, n=float(n)))[0])


def measure_steps(table: Contingency, min_confidence: Share = "60%") -> list[Step]:
    """The steps that judge one rule by several measures, and then add empty baskets.

    Args:
        table: The rule's four counts.
        min_confidence: From this on the rule is strong.

    >>> measure_steps(Contingency(150, 50, 650, 150, "tea", "coffee"))[2].text[:58]
    'Of all baskets, 80% hold coffee. So the lift is 75% / 80% '
    """
    a, c, _ = table.margins
    if min(table[:4]) < 0 or not a or not c:
        raise InputError(
            f"No count can be negative, and the rule needs a basket with {table.antecedent} and "
            f"one with {table.consequent}."
        )
    is_strong = Fraction(table.both, a) >= least_share(
        min_confidence, "min_confidence", allow_zero=True
    )
    return [*_judging(table, is_strong, threshold(min_confidence)), *_padding(table)]


def _judging(table: Contingency, is_strong: bool, least: str) -> Iterator[Step]:
    (a, c, n), left, right = table.margins, table.antecedent, table.consequent
    confidence, chi_squared = percent(table.measure("confidence")), table.measure("chi_squared")
    names = ["support", "confidence", "lift", "chi_squared", *_NULL_INVARIANT]
    final = tuple(Row((MEASURES[name].title, _number(table.measure(name)))) for name in names)

    def step(line: str, text: str, known: int, *marked: tuple[int, int]) -> Step:
        shown = zip(names[:known], final, strict=False)
        rows = (row._replace(tone=tone_if(name == line, "focus")) for name, row in shown)
        measures = Listing(f"{left} → {right}", ("measure", "value"), tuple(rows), final)
        return Step("The rule", line, text, (_observed(table, *marked), measures))

    text = (
        f"A contingency table sorts all {n:,} baskets by whether they hold {left} and whether "
        f"they hold {right}. {percent(table.measure('support'))} hold both: that is the support."
    )
    yield step("table", text, 1, (0, 0))
    text = (
        f"Of the {a:,} baskets with {left}, {table.both:,} hold {right}. The confidence is "
        f"{confidence}, so at a minimum of {least} the rule is {'' if is_strong else 'not '}strong."
    )
    yield step("confidence", text, 2, (0, 0), (0, 2))
    effect = {-1: "less likely", 0: "no more and no less likely", 1: "more likely"}[_sign(table)]
    share = percent(table.measure("consequent_support"))
    text = (
        f"Of all baskets, {share} hold {right}. So the lift is {confidence} / {share} = "
        f"{_lift(table)}: {left} in a basket makes {right} {effect}."
    )
    text += " The strong rule misleads." * (is_strong and _sign(table) <= 0)
    yield step("lift", text, 3, (2, 0), (2, 2))
    expected = [[row * column / n for column in (c, n - c)] for row in (a, n - a)]
    verdict = f"{'over' if chi_squared > _SIGNIFICANT else 'not over'} the 3.84 that chance "
    verdict = f"That is {verdict}passes once in 20 times."
    if min(map(min, expected)) < _LEAST_EXPECTED:
        verdict = f"With an expected count below {_LEAST_EXPECTED}, it proves nothing."
    text = (
        f"If the two were independent, {_amount(expected[0][0])} baskets would hold both. "
        f"Chi-squared sums up how far all four cells are off: {_number(chi_squared)}. {verdict}"
    )
    panels = (_observed(table, (0, 0)), _grid("Expected if independent", table, expected, (0, 0)))
    yield Step("The rule", "chi_squared", text, panels)
    text = (
        "Lift and chi-squared depend on the baskets with neither item, of which a shop has many. "
        "The last five measures do not: they are null-invariant."
    )
    yield step("invariant", text, len(names), (1, 1))


def _padding(table: Contingency) -> Iterator[Step]:
    unit = 10 ** (len(str(table.margins[2] - 1)))
    added = [0, *(unit * factor for factor in (1, 10, 100)), -table.neither]
    tables = [table._replace(neither=table.neither + more) for more in dict.fromkeys(added)]
    titles = tuple(MEASURES[name].title for name in _NULL_INVARIANT)
    header = ("neither", "lift", "chi-squared")
    listings = (
        Listing("Moved by empty baskets", header, tuple(map(_moved, tables))),
        Listing("Null-invariant", titles, tuple(map(_invariant, tables))),
    )
    for place, padded in enumerate(tables[1:], 1):
        more = padded.neither - table.neither
        change = f"Add {more:,}" if more > 0 else "Or take away all the"
        text = (
            f"{change} baskets with neither item. Lift goes from {_lift(table)} to {_lift(padded)} "
            f"and chi-squared from {_number(table.measure('chi_squared'))} to "
            f"{_number(padded.measure('chi_squared'))}. The null-invariant measures stay."
        )
        yield Step("Empty baskets", "empty", text, tuple(each.up_to(place) for each in listings))
    text = (
        f"Nobody changed what they buy with {table.antecedent} or {table.consequent}. So where "
        "most baskets hold neither, judge by Kulczynski, for which 0.5 is neutral, and by the "
        "imbalance ratio."
    )
    yield Step("Empty baskets", "invariant", text, listings)


def _moved(table: Contingency) -> Row:
    sign = _sign(table)
    tones: dict[int, Tone] = {-1: "bad", 0: "plain", 1: "good"}
    lift = Chip(f"{_lift(table)} {'<=>'[sign + 1]} 1", tones[sign])
    return Row((f"{table.neither:,}", (lift,), _number(table.measure("chi_squared"))))


def _invariant(table: Contingency) -> Row:
    return Row(tuple(_number(table.measure(name)) for name in _NULL_INVARIANT))


def _sign(table: Contingency) -> int:
    """Whether the sides meet more often than by chance, less often, or just as often."""
    a, c, n = table.margins
    return (table.both * n > a * c) - (table.both * n < a * c)


def _lift(table: Contingency) -> str:
    """With the digits that it takes to tell it from 1."""
    lift = table.measure("lift")
    spellings = (f"{lift:,.{digits}f}" for digits in range(2, 17))
    return next((each for each in spellings if each.rstrip("0") != "1."), "1.00")


def _number(value: float) -> str:
    return f"{value:,.{2 if value < 100 else 1 if value < 1000 else 0}f}"


def _amount(count: float) -> str:
    return f"{count:,.1f}".removesuffix(".0")


def _observed(table: Contingency, *marked: tuple[int, int]) -> Listing:
    return _grid("Baskets", table, [[*table[:2]], [*table[2:4]]], *marked)


def _grid(
    title: str, table: Contingency, cells: list[list[float]], *marked: tuple[int, int]
) -> Listing:
    totals = [upper + lower for upper, lower in zip(*cells, strict=True)]
    cells = [[*row, sum(row)] for row in [*cells, totals]]
    names = (table.antecedent, f"no {table.antecedent}", "all")
    rows = []
    for y, (name, counts) in enumerate(zip(names, cells, strict=True)):
        tones: list[Tone] = [
            "focus" if (y, x) in marked else "bare" if 2 in (x, y) else "plain" for x in range(3)
        ]
        rows.append(
            Row((name, *((chip,) for chip in map(Chip, map(_amount, counts), tones, strict=True))))
        )
    return Listing(title, ("", table.consequent, f"no {table.consequent}", "all"), tuple(rows))
