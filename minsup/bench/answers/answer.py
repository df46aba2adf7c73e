"""Any miner's itemsets, as arrays."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from minsup.bench.outsiders.peers import Found
from minsup.model.result import FrequentItemsets
from minsup_engines.runtime.compiled import Array

NO_COUNT = np.iinfo(np.int64).min


@dataclass(frozen=True, eq=False)
class Answer:
    """Itemset `i` holds the next `sizes[i]` of `codes`, which are places in `labels`.

    Items are compared as text. Nothing is assumed: an itemset may be empty, or be listed twice.
    """

    labels: list[str]
    sizes: Array
    codes: Array
    counts: Array  # NO_COUNT where the miner gave none

    @classmethod
    def of(cls, found: Found) -> Answer:
        code_of: dict[str, int] = defaultdict(count().__next__)
        codes: list[int] = []
        ends, counts = [0], []
        for labels, number in found:
            codes += map(code_of.__getitem__, map(str, labels))
            ends.append(len(codes))
            counts.append(NO_COUNT if number is None else min(max(number, -(2**62)), 2**62))
        columns = np.diff(ends), np.array(codes, np.int32), np.array(counts, np.int64)
        return cls(list(code_of), *columns)

    @classmethod
    def of_result(cls, result: FrequentItemsets) -> Answer:
        itemsets = result.in_memory()
        sizes = np.repeat(np.arange(1, len(itemsets.per_size) + 1), itemsets.per_size)
        counts = itemsets.counts.astype(np.int64)
        return cls(list(map(str, result.labels)), sizes, itemsets.items, counts)

    @property
    def per_size(self) -> list[int]:
        """The numbers of itemsets of 1 item, 2 items and so on."""
        return list(np.bincount(self.sizes)[1:].tolist())

    @property
    def has_counts(self) -> bool:
        return not (self.counts[self.sizes > 0] == NO_COUNT).any()

    def renamed(self, name: Callable[[str], str]) -> Answer:
        return replace(self, labels=list(map(name, self.labels)))
