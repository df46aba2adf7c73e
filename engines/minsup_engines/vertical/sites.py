"""A *site* is where the transactions are read, kept and counted: this process, or a cluster."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from minsup_engines.common.prepare import certain_items
from minsup_engines.common.rows import Baskets, Rows, ranks_by_code, reduce
from minsup_engines.common.streams import Codebook, Stream, recoded
from minsup_engines.common.tally import Tally
from minsup_engines.runtime.budget import Budget
from minsup_engines.runtime.compiled import Array
from minsup_engines.runtime.job import Job
from minsup_engines.vertical.blocks import TRANSACTIONS, Block, checksum, make_block
from minsup_engines.vertical.candidates import Span
from minsup_engines.vertical.counting import Counting, count_spans
from minsup_engines.vertical.memory_plan import MemoryPlan
from minsup_engines.vertical.shelf import Shelf

# Some of the transactions. Given the code of each rank, it yields their rows a block at a time.
Part = Callable[[Array, MemoryPlan, Budget], Iterator[Rows]]

# Small enough that the counts of a pass stay in the processor's cache.
_CACHED_PASS_BYTES = 1 << 23


def rows_in_memory(baskets: Baskets, codes: Array, _: MemoryPlan, budget: Budget) -> Iterator[Rows]:
    """The `Part` for one of the views that `blocks.split` makes."""
    rank_of = ranks_by_code(codes, baskets.n_items, budget)
    yield reduce(baskets, rank_of, len(codes), budget)


def rows_of_stream(
    stream: Stream, ids: Array, most_cells: int, codes: Array, plan: MemoryPlan, budget: Budget
) -> Iterator[Rows]:
    """The `Part` for a stream whose frequent items are `ids[code]`, and fill `most_cells`."""
    ranks = Codebook.of(ids[codes], plan.direct_ids, budget)
    unchanged = np.arange(len(codes), dtype=np.int32)
    cells = min(most_cells, plan.block_cells)
    for baskets in recoded(stream, ranks, plan.chunk_bytes, cells, budget):
        yield reduce(baskets, unchanged, len(codes), budget)


class Sorted(NamedTuple):
    """What sorting some of the transactions has shown."""

    certain_items: int  # a lower bound on the total length of all frequent itemsets
    checksum: int  # the sum of rank + 1 over all their items

    @classmethod
    def together(cls, parts: Iterable[Sorted]) -> Sorted:
        bounds, checksums = zip(cls(0, 0), *parts, strict=True)
        return cls(max(bounds), sum(checksums))


class Site(Protocol):
    plan: MemoryPlan

    @property
    def n_readers(self) -> int:
        """Into how many parts the data is best divided."""

    @property
    def pass_bytes(self) -> int:
        """The size of the super-candidates and counts to give to `count` at once."""

    def tally(self, streams: Sequence[Stream], tally: Tally) -> Counter[str]:
        """`tally.read`, added up over the streams."""

    def sort(self, parts: Sequence[Part], codes: Array) -> Sorted:
        """Make the parts into blocks, and keep those for `count`."""

    def count(self, spans: Sequence[Span], counting: Counting) -> Counter[str]:
        """`count_spans` on all blocks."""


class LocalSite:
    """This process and its threads."""

    def __init__(self, job: Job, folder: Path | None = None) -> None:
        self.job = job
        self.plan = MemoryPlan.within(job.budget.free, job.threads)
        self.blocks = Shelf(Block, self.plan.held_blocks, TRANSACTIONS, folder)

    @property
    def n_readers(self) -> int:
        return self.plan.readers

    @property
    def pass_bytes(self) -> int:
        # Over a little data in memory, passes cost nothing. Otherwise each should do all it can.
        if self.blocks.in_memory:
            return min(self.plan.pass_bytes, max(self.blocks.size, _CACHED_PASS_BYTES))
        return self.plan.pass_bytes

    def tally(self, streams: Sequence[Stream], tally: Tally) -> Counter[str]:
        totals = self.job.in_parallel(lambda one: tally.read(one, self.plan.chunk_bytes), streams)
        return sum(totals, Counter())

    def sort(self, parts: Sequence[Part], codes: Array) -> Sorted:
        job, readers = self.job, min(self.plan.readers, len(parts))

        def add(rows: Rows) -> Sorted:
            if len(rows.weights):
                self.blocks.add(make_block(rows, len(codes), job.budget))
            return Sorted(certain_items(rows, job), int(checksum(rows)))

        def add_all(own: Sequence[Part]) -> Sorted:
            blocks = (part(codes, self.plan, job.budget) for part in own)
            return Sorted.together(Sorted.together(map(add, rows)) for rows in blocks)

        shares = [parts[reader::readers] for reader in range(readers)]
        return Sorted.together(job.in_parallel(add_all, shares))

    def count(self, spans: Sequence[Span], counting: Counting) -> Counter[str]:
        return count_spans(self.blocks, spans, counting, self.plan, self.job)
