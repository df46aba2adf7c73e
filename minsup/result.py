"""What `mine` returns: itemsets that loop, slice, show and write themselves."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from operator import call
from typing import Any, overload

import numpy as np
lazy import pandas as pd

from minsup.model.declared import takes
from minsup.model.errors import InputError
from minsup.model.item_lists import ItemLists, collector_paused
from minsup.model.limits import memory_limit_bytes
from minsup.model.result import BATCH_ITEMS, Entry, FrequentItemsets
from minsup.model.rule_options import RuleOptions
from minsup.output import frames
from minsup.output.files import format_for, opened_file
from minsup.output.itemsets import write_itemsets
from minsup.output.text import counted
from minsup_engines.common.itemsets import RESULT, Batch, Itemsets
from minsup_engines.runtime.budget import Budget
from minsup_engines.runtime.compiled import Array
from minsup_engines.runtime.job import Job
lazy from minsup.rules import find_rules
lazy from minsup.rules.table import Rules


class Result(FrequentItemsets):
    """Frequent itemsets with their counts: shorter ones first, and rarer items first.

    Loop over it for each itemset and its count, or slice it for a smaller result.

    >>> import minsup
    >>> result = minsup.mine([["milk", "tea"], ["milk"]], min_count=1)
    >>> len(result), result[0], len(result[:2])
    (3, (frozenset({'tea'}), 1), 2)

    Attributes:
        min_count, n_transactions: The threshold used, and the size of the data.
        levels: A frame of the candidates and frequent itemsets of each size.
        phases: The seconds that each stage took.
        details: The engine's own figures, such as its passes over the data.
        notes: Why the result is empty, or that ties were cut.
    """

    @classmethod
    def of(cls, found: FrequentItemsets) -> Result:
        """The same itemsets, with the methods of this class."""
        return cls(**vars(found))

    @overload
    def __getitem__(self, places: int) -> Entry: ...
    @overload
    def __getitem__(self, places: slice) -> Result: ...
    def __getitem__(self, places: int | slice) -> Entry | Result:
        chosen = range(len(self))[places]
        if isinstance(chosen, int):
            return next(iter(self[chosen : chosen + 1]))
        if chosen.step < 0:
            raise InputError("A result keeps its order. To reverse it, use to_frame()[::-1].")
        ends = np.cumsum([0, *self.store.per_size]).tolist()
        before = [len(range(chosen.start, min(end, chosen.stop), chosen.step)) for end in ends]
        budget = Budget(memory_limit_bytes(None))
        per_size = np.diff(before).tolist()
        store = Itemsets.gather(self._batches_at(chosen), per_size, self.store.codes, budget)
        has_all_subsets = self.has_all_subsets and (chosen.start, chosen.step) == (0, 1)
        return replace(self, store=store, has_all_subsets=has_all_subsets)

    def _batches_at(self, chosen: range) -> Iterator[Batch]:
        start = 0
        for items, counts in self.store.batches(BATCH_ITEMS):
            if not chosen:
                return
            rows = slice(chosen.start - start, chosen.stop - start, chosen.step)
            yield Batch(items[rows], counts[rows])
            start, chosen = start + len(counts), chosen[len(counts[rows]) :]

    @property
    def _summary(self) -> str:
        kind = "frequent" if self.kind == "all" else self.kind
        itemsets = counted(len(self), f"{kind} itemset")
        return f"{itemsets} at count {self.min_count:,} of {self.n_transactions:,}"

    def __repr__(self) -> str:
        return " ".join([f"<{self._summary}>", *self.notes])

    def _repr_html_(self) -> str:
        head = self[: frames.PREVIEW_ROWS].to_frame(items="text")
        return frames.preview_html(head, len(self), self._summary, self.notes)

    def to_frame(self, items: frames.ItemForm = "lists") -> pd.DataFrame:
        """A frame with the columns itemset, count and support.

        >>> import minsup
        >>> minsup.mine([["milk", "tea"], ["milk"]], min_count=1).to_frame(items="text")
             itemset  count  support
        0        tea      1      0.5
        1       milk      2      1.0
        2  tea, milk      1      0.5

        Args:
            items: "lists" are Arrow lists of labels, which cost no copy. "text" can be grouped,
                merged, sorted and saved like any column. "sets" are frozensets.
        """
        self.require_room(*frames.FORM_BYTES[frames.checked_form(items)])
        budget = Budget(memory_limit_bytes(None))
        itemsets = self.store.load(budget)
        n_rows, is_small = len(itemsets.counts), len(itemsets.items) < 2**31
        supports, counts = (budget.empty(n_rows, kind, RESULT) for kind in (float, np.int64))
        offsets = budget.empty(n_rows + 1, np.int32 if is_small else np.int64, RESULT)
        steps: list[Callable[[], object]] = [
            partial(np.divide, itemsets.counts, self.n_transactions, out=supports),
            partial(_fill_offsets, itemsets, offsets),
            partial(np.copyto, counts, itemsets.counts),  # so that editing the frame is safe
        ]
        Job(0, budget, threads=self.threads).in_parallel(call, steps, cells=n_rows)
        column = frames.item_column(ItemLists(offsets, itemsets.items), self.labels, items)
        return frames.frame_of({"itemset": column, "count": counts, "support": supports})

    def to_dict(self) -> dict[frozenset[Any], int]:
        """The count of each itemset.

        >>> import minsup
        >>> minsup.mine([["milk", "tea"], ["milk"]], min_count=2).to_dict()
        {frozenset({'milk'}): 2}
        """
        self.require_room(*frames.FORM_BYTES["sets"])
        with collector_paused():
            return dict(iter(self))

    def write(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write the itemsets to a file, whole or not at all.

        >>> import minsup, pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     path = pathlib.Path(folder, "itemsets.dat")
        ...     minsup.mine([["milk", "tea"], ["milk"]], min_count=2).write(path)
        ...     path.read_text()
        'milk (2)\\n'

        Args:
            path: A name that ends in .gz, .bz2 or .xz is compressed.
            format: table, csv, jsonl, fimi or parquet. By default what the name suggests, or csv.
        """
        with opened_file(path) as stream:
            write_itemsets(self, stream, format or format_for(path))

    @takes(RuleOptions)
    def rules(self, options: RuleOptions) -> "Rules":  # noqa: UP037
        """The association rules A → C whose two sides together form one of these itemsets.

        >>> import minsup
        >>> result = minsup.mine([["milk", "tea"], ["milk", "tea"], ["milk"]], min_count=2)
        >>> list(result.rules(min_confidence="70%", min_lift=1))
        [(frozenset({'tea'}), frozenset({'milk'}), 2)]

        Args:
            {options}

        Raises:
            InputError: An option cannot be used.
            LimitError: The rules would pass a limit.
        """
        return find_rules(self, **vars(options))


def _fill_offsets(itemsets: Itemsets, offsets: Array) -> None:
    row = cell = 0
    for k, n in enumerate(itemsets.per_size, 1):
        offsets[row : row + n] = np.arange(cell, cell + k * n, k, dtype=offsets.dtype)
        row += n
        cell += k * n
    offsets[row] = cell
