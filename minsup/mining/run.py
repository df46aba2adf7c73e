"""One mining run, from transactions and a request to labelled itemsets."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from minsup.mining.constraints import Constrained
from minsup.mining.jobs import empty_result_hint, mining_advice, new_budget, new_job, within_limits
from minsup.mining.request import Request
from minsup.mining.top_k import highest, least_wanted_count, mine_top_k
from minsup.model.errors import InputError
from minsup.model.result import FrequentItemsets
from minsup.model.source import DataSource
from minsup.model.transactions import Transactions
from minsup_engines.common.itemsets import ItemsetStore
from minsup_engines.runtime.compiled import Array
from minsup_engines.runtime.job import Job

_FEW_BASKETS, _FEW_SUBSETS = 200, 20_000
_FEW_CELLS, _FEW_ITEMS, _FEW_BITS = 2_000_000, 20, 2**34
_ITEM_BYTES = 4


class Survey(NamedTuple):
    """What counting the items has shown. Excluded items play no part in it."""

    n_transactions: int
    n_items: int  # that occur
    highest_count: int
    counts: Array  # by code; the infrequent items need not have one

    @classmethod
    def of(cls, data: Transactions, excluded: Sequence[int] = ()) -> Survey:
        counts = data.item_counts.copy()
        counts[list(excluded)] = 0
        return cls(len(data), int(np.count_nonzero(counts)), int(counts.max(initial=0)), counts)


def mine_transactions(data: Transactions, request: Request) -> FrequentItemsets:
    if len(data) == 0:
        raise InputError("The data has no transactions.")
    constrained = Constrained(data, request)
    survey = Survey.of(data, constrained.excluded)
    job = new_job(
        request, least_wanted_count(survey.counts, len(data), request), new_budget(request)
    )
    is_brief = request.time_limit is None and (
        _has_few_subsets(data) or _has_few_intersections(data, survey, job, request)
    )
    store, notes = within_limits(
        lambda: search(constrained, job), job.budget, mining_advice(request), is_brief=is_brief
    )
    return labelled(store, data.items, survey, job, request, notes, data=data)


def search(constrained: Constrained, job: Job) -> tuple[ItemsetStore, list[str]]:
    """The itemsets asked for, and any notes on them."""
    request = constrained.request
    if request.top_k is None:
        return constrained.mine(job), []
    if request.kind == "maximal":
        # Which itemsets are maximal depends on the threshold, so it cannot be searched for.
        best, tied = highest(constrained.mine(job).load(job.budget), request.top_k, job.budget)
    else:
        best, tied = mine_top_k(constrained, job, request.top_k)
    if not tied:
        return best, []
    return best, [
        f"More itemsets have the count {best.counts.min():,}, and the shortest were kept. "
        "Mine without top_k to see them all."
    ]


def _has_few_subsets(data: Transactions) -> bool:
    if len(data) > _FEW_BASKETS:
        return False
    return sum(1 << (end - start) for start, end in pairwise(data.offsets.tolist())) <= _FEW_SUBSETS


def _has_few_intersections(data: Transactions, survey: Survey, job: Job, request: Request) -> bool:
    """Whether Eclat takes a tenth of a second at most, even if all itemsets are frequent."""
    if request.engine.name != "eclat" or request.top_k is not None or len(data.codes) > _FEW_CELLS:
        return False
    n_frequent = int(np.count_nonzero(survey.counts >= job.min_count))
    return n_frequent <= _FEW_ITEMS and len(data) << n_frequent <= _FEW_BITS


def has_all_subsets(request: Request) -> bool:
    return request.kind == "all" and request.min_len == 1 and not request.require


def labelled(
    store: ItemsetStore,
    items: Sequence[Any],
    survey: Survey,
    job: Job,
    request: Request,
    notes: Sequence[str] = (),
    *,
    data: Transactions | None = None,
    file: DataSource | None = None,
) -> FrequentItemsets:
    """`items[code]` is the label of each item code."""
    if not any(store.per_size):
        hint = empty_result_hint(survey.highest_count, job.min_count, survey.n_transactions)
        notes = [*notes, hint]
    n_cells = int(survey.counts.sum(where=survey.counts >= job.min_count))
    return FrequentItemsets(
        store=store,
        labels=[items[code] for code in store.codes.tolist()],
        n_transactions=survey.n_transactions,
        n_items=survey.n_items,
        min_count=job.min_count,
        engine=str(request.engine),
        kind=request.kind,
        has_all_subsets=has_all_subsets(request),
        data=data,
        file=file,
        level_stats=job.levels,
        phases=job.phases,
        details=job.details | {"reduced_bytes": n_cells * _ITEM_BYTES},
        notes=tuple(notes),
        threads=job.threads,
    )
