"""The number of frequent itemsets of each size, without listing them."""

from math import comb

import numpy as np

from minsup_engines.common.depth_first import Piece, search_ranges
from minsup_engines.common.itemset_tree import find_sizes, tally, tools_to_tally
from minsup_engines.common.prepare import certain_length, prepare
from minsup_engines.common.rows import Baskets
from minsup_engines.eclat.search import new_search
from minsup_engines.runtime.compiled import Array
from minsup_engines.runtime.job import Job


class Census:
    """Keeps what `take` has seen so far, so that a stopped run still gives lower bounds."""

    def __init__(self) -> None:
        self._shapes: list[Array] = []
        self._n_items = self._longest = self._certain_length = 0

    def take(self, baskets: Baskets, job: Job) -> None:
        prepared = prepare(baskets, job, "rare")
        self._n_items, self._longest = len(prepared.codes), prepared.longest
        self._certain_length = certain_length(prepared.rows, job.min_count)

        def keep(piece: Piece) -> None:
            shape, stack = tools_to_tally(prepared, job)
            n_rows = max(tally(piece.output[start:], shape, stack) for start in piece.starts[:-1])
            self._shapes.append(shape[:n_rows].copy())

        search_ranges(new_search(prepared, job), prepared, job, keep)

    def by_size(self, max_len: int) -> list[int]:
        sizes = range(1, min(self._longest, max_len) + 1)
        certain = [comb(self._certain_length, k) if k > 1 else self._n_items for k in sizes]
        seen = np.zeros(len(sizes), object)  # Python's integers are exact at any size
        if shapes := self._shapes.copy():
            total = np.zeros((max(map(len, shapes)), shapes[0].shape[1]), object)
            for shape in shapes:
                total[: len(shape)] += shape
            find_sizes(total, seen, stop=np.zeros(1))
        return [n for pair in zip(certain, seen, strict=True) if (n := int(max(pair)))]
