"""The paper's database D, as `mine` sees it: the same in memory, in a file or on a cluster."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from minsup_engines.common.itemsets import RESULT, Batch
from minsup_engines.common.prepare import counts_of
from minsup_engines.common.rows import Baskets, rebased
from minsup_engines.common.streams import DataChangedError
from minsup_engines.runtime.budget import OverBudgetError
from minsup_engines.runtime.compiled import Array
from minsup_engines.runtime.job import Job, Level
from minsup_engines.vertical.blocks import split
from minsup_engines.vertical.candidates import Span
from minsup_engines.vertical.counting import Counting
from minsup_engines.vertical.found import Found
from minsup_engines.vertical.shelf import Shelf, free_disk
from minsup_engines.vertical.sites import LocalSite, Part, Site, rows_in_memory


@dataclass
class Database:
    """Transactions whose items have been counted."""

    item_counts: Array  # by code; the infrequent items need not have one
    n_seen: int  # the items that occur: the size of C1
    parts: Sequence[Part]
    site: Site
    job: Job
    folder: Path | None = None  # for what does not fit in memory; by default the temporary one
    # False if the itemsets will be filtered or sorted in memory, so that a disk is no help.
    result_may_spill: bool = True

    def sort(self, codes: Array) -> None:
        """Keep the transactions as blocks of sorted rows. `codes` has the code of each rank."""
        job, plan = self.job, self.site.plan
        if job.trace is not None:
            rows = next(self.parts[0](codes, plan, job.budget))  # a traced input is one block
            job.record("prepare", item_counts=self.item_counts, codes=codes, rows=rows)
        if len(codes) < 2 or job.max_len < 2:
            return
        job.on_progress("Sorting the transactions")
        certain_bytes, checksum = self.site.sort(self.parts, codes)
        if (checksum - int(self.item_counts[codes] @ np.arange(1, len(codes) + 1))) % 2**64:
            raise DataChangedError
        if not self.result_may_spill:
            job.budget.require(certain_bytes, RESULT)
        elif certain_bytes > max(plan.held_itemsets, free_disk(self.folder)):
            raise OverBudgetError("disk", RESULT)

    def levels_so_far(self, codes: Array) -> Found:
        """The first level, unless an earlier run has left more."""
        job, found = self.job, self.empty_result(codes)
        ranks = np.arange(len(codes), dtype=np.int32)[:, np.newaxis]
        singles = Batch(ranks, self.item_counts[codes].astype(np.int32))
        job.record("frequent", k=1, itemsets=singles.items, counts=singles.counts)
        if len(codes):
            found.shelf.add(found.compact(singles, job.budget))
        found.end_level(Level(1, self.n_seen, self.n_seen, len(codes)))
        job.details.update(counting="", passes=1, comparisons=0)
        job.details.update(super_candidate_bytes=0, plain_candidate_bytes=0)
        return found

    def empty_result(self, codes: Array) -> Found:
        held = self.site.plan.held_itemsets if self.result_may_spill else self.job.budget.memory
        return Found(codes, Shelf(Batch, held, RESULT, self.folder))

    def count(self, spans: Sequence[Span], counting: Counting) -> None:
        """One pass over the transactions, which adds their support to the spans' counts."""
        with self.job.phase("count"):
            work = self.site.count(spans, counting)
        earlier = str(self.job.details["counting"])
        methods = (name for name in ("bitmap", "scan") if work[name] or name in earlier)
        self.job.details["counting"] = "+".join(methods)
        add_detail(self.job, "passes", 1)
        add_detail(self.job, "comparisons", work["comparisons"])

    def end_level(self, found: Found, level: Level) -> None:
        found.end_level(level)


def database_of(baskets: Baskets, job: Job, site: Site | None = None) -> Database:
    """For transactions in memory."""
    site = site or LocalSite(job)
    with job.phase("prepare"):
        counts = counts_of(baskets, job.budget)
        if isinstance(site, LocalSite):
            views = split(baskets, site.plan.block_cells)
        else:  # each worker is sent only its own transactions
            cells = min(site.plan.block_cells, len(baskets.items) // site.n_readers + 1)
            views = list(map(rebased, split(baskets, cells)))
    parts = [partial(rows_in_memory, view) for view in views]
    return Database(counts, int(np.count_nonzero(counts)), parts, site, job)


def add_detail(job: Job, name: str, amount: int) -> None:
    job.details[name] = int(job.details.get(name, 0)) + amount
