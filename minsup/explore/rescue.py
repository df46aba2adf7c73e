"""Why a result is empty, and the nearest thresholds that give something."""

from time import monotonic
from typing import Any, NamedTuple

import numpy as np

from minsup.api import mine
from minsup.explore.landscape import Capacity, support_steps
from minsup.explore.live import Question
from minsup.explore.summaries import Pairs
from minsup.mining.jobs import empty_result_hint
from minsup.model.errors import LimitError
from minsup.model.thresholds import format_support, to_count
from minsup.model.transactions import Transactions

_SECONDS = 5


class Rescue(NamedTuple):
    reason: str
    offer: Question | None


def for_itemsets(data: Transactions, question: Question) -> Rescue:
    highest = int(data.item_counts.max(initial=0))
    min_count = to_count(len(data), question.support, None)
    reason = empty_result_hint(highest, min_count, len(data))
    if highest >= min_count:
        return Rescue(reason, question._replace(max_len=None))
    support = format_support(highest, len(data)) if highest else None
    return Rescue(reason, question._replace(support=support) if support else None)


def for_pairs(pairs: Pairs, question: Question) -> Rescue:
    highest = int(np.triu(pairs.counts, 1).max(initial=0))
    if highest == 0:
        return Rescue("No basket holds two of the most common items.", None)
    support = format_support(highest, pairs.n_transactions)
    reason = f"No pair of the most common items is that frequent: the highest support is {support}."
    return Rescue(reason, question._replace(support=support))


def for_rules(data: Transactions, question: Question, capacity: Capacity) -> Rescue:
    """Lower the confidence if that is enough, and otherwise the support, a step at a time."""
    options = {name: value for name, value in question.rule_options if name != "drop_redundant"}
    has_filters = bool(options.keys() - {"sort_by", "top"})
    options |= {"sort_by": "confidence", "top": 1}
    min_count = to_count(len(data), question.support, None)
    lower = [step for step in support_steps(data) if step.min_count < min_count]
    if question.max_len == 1:
        return Rescue("A rule needs two items or more.", question._replace(max_len=None))
    reason = (
        f"No rule passes the filters at a support of {question.support}."
        if has_filters
        else f"No two items meet often enough for a support of {question.support}."
    )
    deadline = monotonic() + _SECONDS
    for support, count in [(question.support, min_count), *lower]:
        limits: dict[str, Any] = {"memory_limit": capacity.memory}
        if count < min_count:
            limits["time_limit"] = max(deadline - monotonic(), 0.001)
        try:
            result = mine(
                data, min_count=count, kind=question.kind, max_len=question.max_len, **limits
            )
            if len(result) > capacity.itemsets:
                break
            best = result.rules(0, **options, **{"time_limit": _SECONDS, **limits})
        except LimitError:
            reason = reason if count < min_count else "No rule meets these thresholds."
            break
        if len(best):
            percent = int(100 * best.counts[0] // best.sides.counts[best.antecedents[0]])
            if count == min_count:
                reason = f"No rule is that confident: the highest confidence here is {percent}%."
            confidence = min(percent, question.confidence)
            return Rescue(reason, question._replace(support=support, confidence=confidence))
    return Rescue(reason, None)
