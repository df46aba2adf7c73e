"""What fits on a projector. The input is checked before it is traced."""

from collections.abc import Collection
from typing import Any, NoReturn

from minsup.model.errors import LimitError

MOST_BASKETS = 30
MOST_ITEMS = 20
# Also bounds the work of a trace: no basket has over 1,023 subsets.
LONGEST_BASKET = 10
LONGEST_LABEL = 20
MOST_ITEMSETS = 150
MOST_STEPS = 800

ADVICE = "Raise the minimum count, or use fewer or shorter baskets."


def require_small(baskets: Collection[Collection[Any]]) -> None:
    require_at_most(len(baskets), MOST_BASKETS, "baskets")
    require_at_most(max(map(len, baskets), default=0), LONGEST_BASKET, "items in one basket")
    labels = {label for basket in baskets for label in basket}
    require_at_most(len(labels), MOST_ITEMS, "different items")
    longest = max((len(str(label)) for label in labels), default=0)
    require_at_most(longest, LONGEST_LABEL, "characters in an item’s name")


def require_few_itemsets(number: int) -> None:
    require_at_most(number, MOST_ITEMSETS, "frequent itemsets", ADVICE)


def require_at_most(number: int, most: int, things: str, advice: str = "") -> None:
    if number > most:
        too_large(f"{number:,} {things}, where there is room for {most:,}", advice)


def too_large(reason: str, advice: str = "") -> NoReturn:
    raise LimitError(f"This is too large to draw: {reason}. {advice}".strip())
