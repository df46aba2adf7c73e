"""Reading a FIMI file again once its items are counted: the second pass, and any after it."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, cast

import numpy as np

from minsup.data.loading import load
from minsup.data.read.fimi import CHUNK_BYTES
from minsup.data.read.streams import FimiFile
from minsup.mining.constraints import narrowed
from minsup.mining.large.first_pass import FirstPass, ids_among, vocabulary
from minsup.mining.request import Request
from minsup.model.limits import memory_limit_bytes
from minsup.model.source import LoadedSource
from minsup.model.transactions import Transactions
from minsup_engines.apriori.original import Original
from minsup_engines.common.prepare import count_items
from minsup_engines.common.rows import ITEM_COUNTS, Baskets
from minsup_engines.common.streams import BASKET_CELLS, REDUCED, Codebook, Stream, recoded
from minsup_engines.runtime.budget import Budget
from minsup_engines.runtime.compiled import Array
from minsup_engines.runtime.job import Job
from minsup_engines.vertical.memory_plan import MemoryPlan

_MOST_CELLS = 1 << 20


def cells_of(first: FirstPass) -> int:
    """The size of the reduced transactions as one block."""
    return int(first.survey.counts.sum()) + BASKET_CELLS * first.survey.n_transactions + 1


def read_reduced(file: FimiFile, first: FirstPass, plan: MemoryPlan, job: Job) -> Transactions:
    """All transactions in order, with only the items that the first pass kept."""
    budget, n_cells = job.budget, int(first.survey.counts.sum())
    codebook = Codebook.of(first.ids, plan.direct_ids, budget)
    offsets = budget.zeros(first.survey.n_transactions + 1, np.int64, REDUCED)
    codes = budget.empty(n_cells, np.int32, REDUCED)
    cells = min(cells_of(first), plan.block_cells // 8 + 1, _MOST_CELLS)

    def copied(array: Array) -> Array:
        copy = budget.empty(len(array), np.int32, REDUCED)
        copy[:] = array
        return copy

    def read(stream: Stream) -> list[tuple[Array, Array]]:
        blocks = recoded(stream, codebook, plan.chunk_bytes, cells, budget)
        return [(copied(block.offsets[1:]), copied(block.items)) for block in blocks]

    job.on_progress("Dropping the infrequent items")
    # A thread cannot know where its baskets belong until those before it have read theirs.
    blocks = [block for own in job.in_parallel(read, file.streams(plan.readers)) for block in own]
    file.check_unchanged()
    row, cell = len(offsets), n_cells
    if [sum(map(len, arrays)) for arrays in zip(*blocks, strict=True)] != [row - 1, cell]:
        raise file.changed()
    while blocks:  # each is freed as it is copied, so that the data is in memory only once
        ends, items = blocks.pop()
        row, cell = row - len(ends), cell - len(items)
        offsets[row : row + len(ends)] = ends + np.int64(cell)
        codes[cell : cell + len(items)] = items
    data = Transactions(offsets, codes, first.labels, file.title)
    if not np.array_equal(data.item_counts, first.survey.counts):
        raise file.changed()
    return data


def read_blocks(file: FimiFile, ids: Array, plan: MemoryPlan, budget: Budget) -> Iterator[Baskets]:
    """All transactions in order, with only these items: `ids[code]` gets that code."""
    file.check_unchanged()
    codebook = Codebook.of(ids, min(plan.tally_bytes // 4, 4 * len(ids) + _MOST_CELLS), budget)
    cells = min(plan.block_cells, _MOST_CELLS)
    for stream in file.streams(1):
        yield from recoded(stream, codebook, plan.chunk_bytes, cells, budget)
    file.check_unchanged()


def original_of(
    file: FimiFile, first: FirstPass, parts: list[Array], request: Request, job: Job
) -> Original:
    """The file with its infrequent items, under the request's conditions. `parts` has its ids."""
    ids = job.budget.empty(sum(map(len, parts)), np.int64, ITEM_COUNTS)
    np.concatenate(parts, out=ids).sort()
    parts.clear()
    required, excluded = (
        ids.searchsorted(sorted(set(ids_among(labels)))).tolist()
        for labels in (request.require, request.exclude)
    )

    def chunks() -> Iterator[Baskets]:
        plan = MemoryPlan.within(job.budget.free, 1)
        for block in read_blocks(file, ids, plan, job.budget):
            data = Transactions(block.offsets, block.items, cast(list[Any], ids))
            data = narrowed(data, required, excluded)
            yield Baskets(data.offsets, data.codes, len(ids))

    @cache
    def n_pairs() -> int:
        lengths = (np.diff(chunk.offsets) for chunk in chunks())
        return sum(int(each @ (each - 1)) // 2 for each in lengths)

    codes = ids.searchsorted(first.ids).astype(np.int32)
    n_removed = first.survey.n_items - len(codes)
    if required:  # only the items of the transactions that hold them count
        is_removed = np.zeros(len(ids), bool)
        for chunk in chunks():
            is_removed[chunk.items] = True
        is_removed[codes] = False
        n_removed = int(np.count_nonzero(is_removed))
    return Original(ids, codes, chunks, n_pairs, n_removed)


@dataclass(frozen=True)
class FileSource:
    """The `DataSource` of a streamed result. It reads the file again for what it was not given."""

    file: FimiFile
    first: FirstPass
    reduced: Transactions | None = None

    @property
    def title(self) -> str:
        return self.file.title

    @property
    def notes(self) -> tuple[str, ...]:
        return self.file.notes

    def check_items(self, labels: Iterable[Hashable]) -> None:
        labels = list(labels)
        named = set(ids_among(labels))
        missing = named.difference(self.first.ids.tolist())
        if missing:
            self.file.check_unchanged()
            for _, ids in self.file.streams(1)[0](CHUNK_BYTES, Counter()):
                missing.difference_update(ids[np.isin(ids, list(missing))].tolist())
                if not missing:
                    break
        vocabulary(named - missing).codes_of(labels)

    def blocks(self, labels: Sequence[Hashable]) -> Iterator[Baskets]:
        if self.reduced is not None:
            yield from LoadedSource(self.reduced).blocks(labels)
            return
        ids, counts = np.array(ids_among(labels), np.int64), np.zeros(len(labels), np.int64)
        budget = Budget(memory_limit_bytes(None))
        for block in read_blocks(self.file, ids, MemoryPlan.within(budget.free, 1), budget):
            count_items(block.items, counts)
            yield block
        if not np.array_equal(counts, self.first.survey.counts[self.first.ids.searchsorted(ids)]):
            raise self.file.changed()

    def load(self) -> Transactions:
        data = load(self.file.path, layout="basket")
        self.file.check_unchanged()
        return data
