"""Thresholds at which a first sweep over unknown data is interesting and quick."""

from minsup import api
from minsup.model.errors import LimitError
from minsup.model.thresholds import format_support, to_count
from minsup.model.transactions import Transactions

_PERCENTS = (100, 90, 80, 70, 60, 50, 40, 30, 20, 10, 5, 2, 1, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01)
_STEPS = 5
_MOST_ITEMSETS = 30_000
_MOST_ITEMS = 1500  # Apriori counts every pair of them
_SECONDS = 0.5


def suggest_supports(data: Transactions) -> tuple[str, ...]:
    """Up to five, from high to low, ending before the number of itemsets explodes."""
    highest = int(data.item_counts.max(initial=1))
    usable: dict[int, str] = {}
    for percent in _PERCENTS:
        count = to_count(len(data), f"{percent}%", None)
        if count <= highest and count not in usable:
            if usable and (count < 2 or not _is_quick(data, count)):
                break
            usable[count] = f"{percent}%"
    return tuple(usable.values())[-_STEPS:] or (format_support(highest, len(data)),)


def _is_quick(data: Transactions, count: int) -> bool:
    if (data.item_counts >= count).sum() > _MOST_ITEMS:
        return False
    try:
        counts = api.count(data, min_count=count, time_limit=_SECONDS, threads=1)
    except LimitError:
        return False
    return counts.complete and counts.total <= _MOST_ITEMSETS
