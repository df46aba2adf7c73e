"""How an answer differs from the right one."""

import heapq
from collections.abc import Callable

import numpy as np

from minsup.bench.answers.answer import NO_COUNT, Answer
from minsup.bench.answers.digest import keys
from minsup.bench.records import Faults
from minsup.model.transactions import label_order
from minsup.output import text
from minsup_engines.runtime.compiled import Array

_EXAMPLES = 20
_MOST_SORTED = 20_000


def find_faults(given: Answer, right: Answer) -> dict[str, Faults]:
    """Itemsets that are missed, extra, miscounted or repeated. Counts not given are not judged.

    >>> right = Answer.of([("p", 3), ("q", 2), ("pq", 2)])
    >>> find_faults(Answer.of([("p", 4), ("q", 2)]), right)["miscounted"]
    Faults(number=1, examples=('{p} (4 for 3)',))
    """
    # Some miners list the empty set. It is frequent, but nobody else reports it.
    listed = np.flatnonzero(given.sizes)
    given_keys, first, times = np.unique(keys(given)[listed], return_index=True, return_counts=True)
    first = listed[first]
    _, places, found = np.intersect1d(given_keys, keys(right), True, return_indices=True)
    expected = np.full(len(given.sizes), NO_COUNT)
    expected[first[places]] = right.counts[found]
    miscounted = (expected != NO_COUNT) & (given.counts != NO_COUNT) & (given.counts != expected)

    def faults(
        answer: Answer, rows: Array, remark: Callable[[int], str] = lambda row: ""
    ) -> Faults:
        shortest = _shortest(answer, rows)
        spelled = (f"{{{text.itemset(items)[:300]}}}{remark(row)}" for items, row in shortest)
        return Faults(len(rows), tuple(spelled))

    missed = np.delete(np.arange(len(right.sizes)), found)
    kinds = {
        "missed": faults(right, missed, lambda row: f" (count {right.counts[row]:,})"),
        "extra": faults(given, np.delete(first, places)),
        "miscounted": faults(
            given,
            np.flatnonzero(miscounted),
            lambda row: f" ({given.counts[row]:,} for {expected[row]:,})",
        ),
        "repeated": faults(given, first[times > 1]),
    }
    return {kind: fault for kind, fault in kinds.items() if fault.number}


def _shortest(answer: Answer, rows: Array) -> list[tuple[list[str], int]]:
    """The shortest make the best examples: a longer one often just follows from them."""
    if not len(rows):
        return []
    rows = rows[np.argsort(answer.sizes[rows], kind="stable")[:_MOST_SORTED]]
    rows = rows[answer.sizes[rows] <= answer.sizes[rows[:_EXAMPLES]].max()]
    ends = np.cumsum(answer.sizes)

    def items(row: int) -> list[str]:
        codes = answer.codes[ends[row] - answer.sizes[row] : ends[row]][:200]
        return sorted((answer.labels[code] for code in codes), key=label_order)

    spelled = ((items(row), row) for row in rows.tolist())
    return heapq.nsmallest(_EXAMPLES, spelled, lambda e: (len(e[0]), list(map(label_order, e[0]))))
