"""Frequent itemsets with their labels."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

lazy import pandas as pd

from minsup.model.errors import LimitError
from minsup.model.item_lists import frozensets, label_objects
from minsup.model.limits import format_size, memory_limit_bytes
from minsup.model.options import Kind
from minsup.model.source import DataSource, LoadedSource
from minsup.model.transactions import Transactions
from minsup_engines.common.itemsets import Batch, Itemsets, ItemsetStore
from minsup_engines.runtime.budget import Budget
from minsup_engines.runtime.job import Level

Entry = tuple[frozenset[Any], int]

BATCH_ITEMS = 1 << 18
# Generous sizes of one itemset and of each of its items.
ARRAY_BYTES: tuple[int, int] = (24, 4)


@dataclass(frozen=True, eq=False, repr=False)
class FrequentItemsets:
    store: ItemsetStore
    labels: list[Any]  # the label of each rank in `store`
    n_transactions: int
    min_count: int
    engine: str
    kind: Kind = "all"
    # Whether every subset of every itemset is here too. Rules count from `data` otherwise.
    has_all_subsets: bool = True
    data: Transactions | None = None  # None if the file was streamed
    level_stats: list[Level] = field(default_factory=list)
    phases: dict[str, float] = field(default_factory=dict)  # seconds
    details: dict[str, int | str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    file: DataSource | None = None  # in place of `data`, if the file was streamed
    n_items: int = 0  # the distinct items of the data, frequent or not, less the excluded ones
    threads: int = 1  # that mining could use, and so may the work on its result

    def __len__(self) -> int:
        return sum(self.store.per_size)

    def __iter__(self) -> Iterator[Entry]:
        objects = label_objects(self.labels)

        def entries(batch: Batch) -> Iterator[Entry]:
            return zip(frozensets(batch.items, objects), batch.counts.tolist(), strict=True)

        return chain.from_iterable(map(entries, self.store.batches(BATCH_ITEMS)))

    @property
    def source(self) -> DataSource | None:
        """What was mined, whether it is in memory or in a file."""
        return self.file if self.data is None else LoadedSource(self.data)

    @property
    def levels(self) -> pd.DataFrame:
        """By itemset size: k, generated, candidates, frequent."""
        frame = pd.DataFrame(self.level_stats, columns=list(Level._fields), dtype="Int64")
        return frame.astype({"k": "int64", "frequent": "int64"})

    def in_memory(self) -> Itemsets:
        self.require_room(*ARRAY_BYTES)
        return self.store.load(Budget(memory_limit_bytes(None)))

    def require_room(self, per_itemset: int, per_item: int) -> None:
        sizes = enumerate(self.store.per_size, 1)
        needed = sum(n * (per_itemset + k * per_item) for k, n in sizes)
        if needed > BATCH_ITEMS and needed > memory_limit_bytes(None):
            raise LimitError(
                f"{len(self):,} itemsets would take about {format_size(needed)} in this form, "
                "over half of the free memory. Loop over the result, or write it to a file."
            )
