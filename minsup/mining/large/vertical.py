"""Running the engine `vertical`: here or on a cluster, and with a work directory or without."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, cast

import numpy as np

from minsup.data.read.streams import FimiFile
from minsup.mining.large.first_pass import FirstPass, count_items, refuse_too_many
from minsup.mining.large.reduced import cells_of
from minsup.mining.large.work_dir import WorkDirectory, claimed, write_errors_explained
from minsup.mining.request import Request
from minsup.mining.run import Survey
from minsup.model.errors import InputError
from minsup.model.transactions import Transactions
from minsup_engines.common.itemsets import ItemsetStore
from minsup_engines.common.streams import DataChangedError
from minsup_engines.runtime.compiled import Array
from minsup_engines.runtime.job import Job, Level
from minsup_engines.vertical import engine
from minsup_engines.vertical.database import Database, database_of
from minsup_engines.vertical.found import Found
from minsup_engines.vertical.sites import LocalSite, Site, rows_of_stream
lazy from minsup.mining.large.cluster import Cluster


def mine_vertical(data: Transactions, job: Job, request: Request) -> ItemsetStore:
    if request.top_k is not None and request.work_dir is not None:
        raise InputError("top_k tries several thresholds, so it cannot use a work directory.")
    refuse_too_many(len(data))

    def settings() -> dict[str, Any]:
        return {"data": data.checksum, "threshold": job.min_count, "loading": True}

    with _opened(job, request, settings) as (site, work):
        return _mine(database_of(data.baskets, job, site), work, request)


def mine_in_blocks(file: FimiFile, job: Job, request: Request) -> tuple[ItemsetStore, FirstPass]:
    """The second pass makes the engine's blocks, which move to disk if they do not fit."""

    def settings() -> dict[str, Any]:
        return {"data": file.checksum(), "excluded items": sorted(set(map(repr, request.exclude)))}

    with _opened(job, request, settings) as (site, work):
        with job.phase("prepare"):
            first = _first_pass(file, site, work, request, job)
        job.min_count = first.min_count
        streams = file.streams(site.n_readers, apart=not isinstance(site, LocalSite))
        parts = [partial(rows_of_stream, each, first.ids, cells_of(first)) for each in streams]
        database = Database(first.survey.counts, first.survey.n_items, parts, site, job)
        try:
            return _mine(database, work, request), first
        except DataChangedError:
            raise file.changed() from None


@contextmanager
def _opened(
    job: Job, request: Request, settings: Callable[[], dict[str, Any]]
) -> Iterator[tuple[Site, WorkDirectory | None]]:
    """A work directory serves only runs that agree on the `settings`."""
    with write_errors_explained(request.work_dir), ExitStack() as stack:
        work = None
        if request.work_dir is not None:
            stack.enter_context(claimed(request.work_dir))
            shared = {"engine options": request.engine.options, "max_len": job.max_len}
            work = WorkDirectory(request.work_dir, settings() | shared)
        if request.client is None:
            yield LocalSite(job, request.work_dir), work
        else:
            yield stack.enter_context(Cluster(job, request)), work


def _mine(database: Database, work: WorkDirectory | None, request: Request) -> ItemsetStore:
    options = cast(dict[str, Any], request.engine.options)
    is_filtered = request.kind != "all" or request.top_k is not None or bool(request.require)
    database.result_may_spill = not is_filtered and options["order"] == "rare"
    database.folder = request.work_dir
    if work is None:
        return engine.mine(database, database.job, **options)
    store = None
    try:
        store = engine.mine(_Resumable(**vars(database), work=work), database.job, **options)
        return store
    finally:
        work.close(but=store.shelf if isinstance(store, Found) else None)


def _first_pass(
    file: FimiFile, site: Site, work: WorkDirectory | None, request: Request, job: Job
) -> FirstPass:
    if work is None:
        return count_items(file, site, request, job.budget)
    if "survey" not in work.state:
        (n, n_items, highest, counts), min_count, ids, notes = count_items(
            file, site, request, job.budget
        )
        work.save(survey=(n, min_count, n_items, highest, ids.tolist(), counts.tolist(), notes))
    n, min_count, n_items, highest, ids, counts, notes = work.state["survey"]
    if min_count != request.count_for(n):
        raise work.mismatch(["threshold"])
    survey = Survey(n, n_items, highest, np.array(counts, np.int64))
    return FirstPass(survey, min_count, np.array(ids, np.int64), tuple(notes))


@dataclass
class _Resumable(Database):
    """Saves the blocks and each level, and takes over those that an earlier run has saved."""

    work: WorkDirectory = field(kw_only=True)

    def sort(self, codes: Array) -> None:
        if not isinstance(self.site, LocalSite):  # a cluster's workers keep nothing for later
            super().sort(codes)
            return
        saved_cells, cells = self.work.state.get("block_cells"), self.site.plan.block_cells
        fits = saved_cells and saved_cells <= 2 * cells
        if not fits:
            self.work.discard("blocks", block_cells=None)
        self.work.keep("blocks", self.site.blocks)
        if not fits:
            super().sort(codes)
            self.work.save(block_cells=cells)

    def empty_result(self, codes: Array) -> Found:
        found = super().empty_result(codes)
        self.work.keep("itemsets", found.shelf)
        return found

    def levels_so_far(self, codes: Array) -> Found:
        state = self.work.state
        if "levels" not in state:
            return super().levels_so_far(codes)
        found = self.empty_result(codes)
        found.levels = [Level(*level) for level in state["levels"]]
        found.level_starts = state["starts"]
        self.job.details.update(state["details"], resumed_after_level=len(found.levels))
        self.job.on_progress(f"Resuming after level {len(found.levels)}")
        return found

    def end_level(self, found: Found, level: Level) -> None:
        super().end_level(found, level)
        self.work.save(levels=found.levels, starts=found.level_starts, details=self.job.details)
