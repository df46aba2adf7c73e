"""Running the engine `vertical`: survey the items, prepare blocks, then go level by level."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Protocol, cast

import numpy as np

from minsup.mining.request import Request
from minsup.mining.vertical_sites import Local, Site
from minsup.mining.vertical_work import WorkDirectory, claimed
from minsup.model.errors import InputError
from minsup.model.files import write_failure
from minsup.model.transactions import Transactions
from minsup_engines.budget import OverBudgetError
from minsup_engines.compiled import Array
from minsup_engines.itemsets import RESULT, Batch, ItemsetStore, in_canonical_order
from minsup_engines.job import Job, Level
from minsup_engines.prepare import Order, count_items, order_items
from minsup_engines.vertical.blocks import rebased, split
from minsup_engines.vertical.found import Found
from minsup_engines.vertical.levels import Search
from minsup_engines.vertical.shelf import Shelf, free_disk
from minsup_engines.vertical.stream import Part, rows_in_memory
from minsup_engines.vertical.tally import ITEM_COUNTS

MAX_TRANSACTIONS = 2**31 - 1  # counts are int32


class Survey(NamedTuple):
    """What the first pass found."""

    n_transactions: int
    min_count: int
    n_seen: int  # items that occur
    highest_count: int
    ids: Array  # of the frequent items, in label order
    counts: Array
    notes: Sequence[str] = ()


class Source(Protocol):
    def settings(self) -> dict[str, Any]:
        """The data and threshold, by name. A work directory serves only runs that agree on them."""

    def survey(self, site: Site) -> Survey: ...

    def parts(self, site: Site) -> list[Part]: ...


def mine_vertical(data: Transactions, job: Job, request: Request) -> ItemsetStore:
    return mine_source(_Loaded(data, job), job, request)[0]


def mine_source(source: Source, job: Job, request: Request) -> tuple[ItemsetStore, Survey]:
    with _resources(source, job, request) as (site, work):
        options = request.engine.options
        with job.phase("prepare"):
            survey = _survey(source, site, work)
            job.min_count = survey.min_count
            order = order_items(survey.counts, 1, cast(Order, options["order"]))
            ids, counts = survey.ids[order], survey.counts[order]
            if len(ids) > 1 and job.max_len > 1:
                _prepare(source, ids, site, work, request)
        if job.trace is not None and isinstance(source, _Loaded):
            source.record(ids, site)
        found = Found(ids, Shelf(Batch, site.plan.held_itemsets, RESULT, request.work_dir))
        count = partial(site.count, method=options["counting"])
        prunes = options["prune"] == "on"
        search = Search(job, site.plan, found, count, site.pass_bytes, prunes, request.work_dir)
        job.details.update(
            reduced_bytes=int(counts.sum()) * np.int32().itemsize,
            super_candidate_bytes=0,
            plain_candidate_bytes=0,
            counting="",
        )
        if work is None or not _resume(work, found, job):
            search.first_level(counts, survey.n_seen)
        while search.next_level():
            if work is not None:
                work.save(levels=found.levels, starts=found.level_starts, details=job.details)
    job.levels.extend(found.levels)
    del search, count, site, work  # frees the blocks
    with job.phase("collect"):
        if options["order"] != "rare":
            return in_canonical_order(found.load(job.budget), counts, job.budget), survey
        return found.load(job.budget) if found.shelf.in_memory else found, survey


@contextmanager
def _resources(
    source: Source, job: Job, request: Request
) -> Iterator[tuple[Site, WorkDirectory | None]]:
    try:
        with ExitStack() as stack:
            work = None
            if request.work_dir is not None:
                stack.enter_context(claimed(request.work_dir))
                settings = {"engine options": request.engine.options, "max_len": job.max_len}
                work = WorkDirectory(request.work_dir, source.settings() | settings)
            if request.client is None:
                yield Local(job, request.work_dir), work
            else:
                from minsup.mining.cluster import Cluster

                yield stack.enter_context(Cluster(job, request)), work
    except OSError as error:
        folder = request.work_dir or tempfile.gettempdir()
        raise write_failure(f"the work files in {folder}", error) from error


def _survey(source: Source, site: Site, work: WorkDirectory | None) -> Survey:
    if work is not None and "survey" in work.state:
        saved = Survey(*work.state["survey"])
        return saved._replace(ids=np.array(saved.ids, int), counts=np.array(saved.counts, int))
    survey = source.survey(site)
    if survey.n_transactions > MAX_TRANSACTIONS:
        raise InputError(f"The engine vertical takes at most {MAX_TRANSACTIONS:,} transactions.")
    if work is not None:
        work.save(survey=survey._replace(ids=survey.ids.tolist(), counts=survey.counts.tolist()))
    return survey


def _prepare(
    source: Source, ids: Array, site: Site, work: WorkDirectory | None, request: Request
) -> None:
    """Make the blocks, unless the work directory has them in a size that fits this run."""
    keeps_blocks = work is not None and isinstance(site, Local)
    if work is not None and isinstance(site, Local):
        fits = work.state.get("block_cells", np.inf) <= site.plan.block_cells * site.plan.threads
        work.state.pop("block_cells", None) if not fits else None
        work.keep("blocks", site.blocks, afresh=not fits)
        if fits:
            return
    request.on_progress("Sorting the transactions")
    certain_bytes = site.prepare(source.parts(site), ids)
    if certain_bytes > site.plan.held_itemsets and certain_bytes > free_disk(request.work_dir):
        raise OverBudgetError("disk", RESULT)
    if work is not None and keeps_blocks:
        work.save(block_cells=site.plan.block_cells)


def _resume(work: WorkDirectory, found: Found, job: Job) -> bool:
    """Take over the finished levels, if there are any."""
    work.keep("itemsets", found.shelf)
    if "levels" not in work.state:
        return False
    found.levels = [Level(*level) for level in work.state["levels"]]
    found.level_starts = work.state["starts"]
    job.details.update(work.state["details"], resumed_after_level=len(found.levels))
    job.on_progress(f"Resuming after level {len(found.levels)}")
    return True


@dataclass
class _Loaded:
    """The `Source` for transactions in memory, whose ids are their codes."""

    data: Transactions
    job: Job

    def settings(self) -> dict[str, Any]:
        return {"data": self.data.checksum, "threshold": self.job.min_count}

    def survey(self, site: Site) -> Survey:
        counts = self.job.budget.zeros(len(self.data.items), np.int64, ITEM_COUNTS)
        count_items(self.data.codes, counts)
        codes = order_items(counts, self.job.min_count, "label")
        n_seen, highest = int(np.count_nonzero(counts)), int(counts.max(initial=0))
        return Survey(len(self.data), self.job.min_count, n_seen, highest, codes, counts[codes])

    def parts(self, site: Site) -> list[Part]:
        baskets, cells = self.data.baskets, site.plan.block_cells
        if isinstance(site, Local):
            return [partial(rows_in_memory, part) for part in split(baskets, cells)]
        # Each worker is sent only its own transactions.
        cells = min(cells, len(baskets.items) // site.n_readers + 1)
        return [partial(rows_in_memory, rebased(part)) for part in split(baskets, cells)]

    def record(self, codes: Array, site: Site) -> None:
        rows = next(rows_in_memory(self.data.baskets, codes, site.plan, self.job.budget))
        self.job.record("prepare", item_counts=self.data.item_counts, codes=codes, rows=rows)
