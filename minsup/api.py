"""`mine`, `count` and `trace`."""

from typing import Any

from minsup.data.loading import load
from minsup.mining.counting import ItemsetCounts, count_itemsets
from minsup.mining.request import Request
from minsup.mining.source import mine_source
from minsup.mining.tracing import Trace, record_trace
from minsup.model.declared import takes
from minsup.model.options import CountingOptions, MiningOptions, TracingOptions, labels_in
from minsup.result import Result
lazy from minsup.mining.large.work_dir import clear_work_dir

__all__ = ["Result", "count", "load", "mine", "trace"]


@takes(MiningOptions)
def mine(data: Any, options: MiningOptions) -> Result:
    """Find the frequent itemsets: the sets of items that enough transactions hold together.

    >>> baskets = [["milk", "tea"], ["milk", "tea", "jam"], ["milk"]]
    >>> [(sorted(itemset), count) for itemset, count in mine(baskets, min_support="50%")]
    [(['tea'], 2), (['milk'], 3), (['milk', 'tea'], 2)]

    Args:
        data: Anything that `load` takes: a path, a dataset's name, a frame or a list of baskets.
        {options}

    Raises:
        InputError: The data or an option cannot be used.
        LimitError: The run would pass a limit. Nothing is cut short in silence.
    """
    request = Request.checked(**vars(options))
    found = mine_source(data, request)
    if request.work_dir is not None and not request.keep_work_dir:
        clear_work_dir(request.work_dir)
    return Result.of(found)


@takes(CountingOptions)
def count(data: Any, options: CountingOptions) -> ItemsetCounts:
    """The number of frequent itemsets of each size, without listing them.

    If the time is not enough, the numbers are lower bounds and `complete` is false.

    >>> count([["milk", "tea", "jam"]], min_count=1)
    ItemsetCounts(by_size=[3, 3, 1], total=7, complete=True)

    Args:
        data: Anything that `load` takes.
        {options}
    """
    request = Request.checked(**vars(options), engine="eclat")
    return count_itemsets(load(data, **request.reading), request)


@takes(TracingOptions)
def trace(data: Any, options: TracingOptions) -> Trace:
    """Mine a small input and keep what the engine recorded at each step.

    >>> trace([["milk", "tea"], ["milk", "tea"]], min_count=2).events[0].step
    'prepare'

    Args:
        data: Anything that `load` takes.
        {options}
    """
    given = vars(options).copy()
    ties = labels_in(given.pop("ties"))
    request = Request.checked(**given, threads=1)
    recorded = record_trace(load(data, **request.reading), request, ties)
    return recorded._replace(result=Result.of(recorded.result))
