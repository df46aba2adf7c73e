"""How many itemsets a threshold would give, for previews and warnings."""

from typing import NamedTuple

from minsup.mining.jobs import new_budget, new_job, within_limits
from minsup.mining.request import Request
from minsup.model.errors import LimitError
from minsup.model.transactions import Transactions
from minsup_engines.eclat.counting import Census

# There are over 10**77 itemsets before one is this long, and the sums grow slow.
_LONGEST_COUNTED = 256


class ItemsetCounts(NamedTuple):
    """`by_size[k - 1]` frequent itemsets have k items. Unless `complete`, at least that many."""

    by_size: list[int]
    total: int
    complete: bool


def count_itemsets(data: Transactions, request: Request) -> ItemsetCounts:
    budget = new_budget(request)
    job = new_job(request, request.count_for(len(data)), budget)
    census = Census()
    try:
        within_limits(lambda: census.take(data.baskets, job), budget, advice="")
        complete = True
    except LimitError:
        complete = False
    by_size = census.by_size(min(request.max_len, _LONGEST_COUNTED))
    complete &= len(by_size) < _LONGEST_COUNTED or request.max_len == _LONGEST_COUNTED
    return ItemsetCounts(by_size, sum(by_size), complete)
