"""A dataset in memory: a sparse matrix of transactions by items, with labels."""

import hashlib
import numbers
import os
import re
import unicodedata
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, overload

import numpy as np

from minsup.model.errors import InputError
from minsup_engines.common.prepare import count_items
from minsup_engines.common.rows import Baskets
from minsup_engines.runtime.compiled import Array
lazy from minsup.data.writing import as_html, write
lazy from minsup.model.swapping import swapped

_DIGITS = re.compile(r"[0-9]+")


def label_order(label: Hashable) -> tuple[int, Any, str]:
    """Sort key: numbers by value, then text with its digits by value ("I2" before "I10")."""
    if not isinstance(label, str) and isinstance(label, numbers.Real):
        return 0, label, ""
    text = str(label)
    return 1, _DIGITS.sub(lambda digits: digits[0].rjust(20, "0"), text), text


@dataclass(frozen=True, eq=False, repr=False)
class Transactions:
    """Transaction `t` holds `items[code]` for each code in `codes[offsets[t] : offsets[t + 1]]`.

    `items` is sorted by `label_order`, and no transaction holds a code twice. `minsup.load` makes
    these. They iterate, index and slice like a list of baskets.

    >>> import minsup
    >>> data = minsup.load([["tea", "milk"], ["milk"], ["jam"]])
    >>> data.items, data[0], list(data[1:])
    (['jam', 'milk', 'tea'], ['tea', 'milk'], [['milk'], ['jam']])
    """

    offsets: Array  # int64
    codes: Array  # int32
    items: list[Any]
    name: str = "data"
    notes: tuple[str, ...] = ()  # what was inferred, skipped or merged while reading
    synthetic: bool = False
    reading: dict[str, Any] = field(default_factory=dict)  # the `load` options that read it so

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[list[Any]]:
        for start, end in pairwise(self.offsets.tolist()):
            yield [self.items[code] for code in self.codes[start:end].tolist()]

    @overload
    def __getitem__(self, rows: int) -> list[Any]: ...
    @overload
    def __getitem__(self, rows: slice) -> Transactions: ...
    def __getitem__(self, rows: int | slice) -> list[Any] | Transactions:
        chosen = range(len(self))[rows]
        if isinstance(chosen, int):
            return next(iter(self.take(np.array([chosen]))))
        return self.take(np.arange(chosen.start, chosen.stop, chosen.step))

    def _repr_html_(self) -> str:
        return as_html(self)

    def write(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write a file, whole or not at all, from which `load` reads the same transactions.

        As from any file, the labels come back as text.

        Args:
            path: A name that ends in .gz, .bz2 or .xz is compressed.
            format: csv, jsonl, parquet or fimi. By default what the name suggests, or csv.

        >>> import minsup, pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     minsup.load([["tea", "milk"], []]).write(path := pathlib.Path(folder, "few.csv"))
        ...     list(minsup.load(path))
        [['tea', 'milk'], []]
        """
        write(self, path, format)

    def __repr__(self) -> str:
        return f"<{self.title}: {len(self):,} transactions, {len(self.items):,} items>"

    @property
    def title(self) -> str:
        return f"{self.name} (synthetic)" if self.synthetic else self.name

    @property
    def baskets(self) -> Baskets:
        return Baskets(self.offsets, self.codes, len(self.items), self.item_counts)

    @cached_property
    def item_counts(self) -> Array:
        counts = np.zeros(len(self.items), np.int64)
        count_items(self.codes, counts)
        return counts

    @cached_property
    def checksum(self) -> str:
        digest = hashlib.sha256(repr(self.items).encode())
        digest.update(self.offsets.data)
        digest.update(self.codes.data)
        return digest.hexdigest()

    def codes_of(self, labels: Iterable[Hashable]) -> list[int]:
        """The distinct codes of these labels. One string is one label, not its letters."""
        wanted = [labels] if isinstance(labels, str | numbers.Number) else list(labels)
        code_of = {label: code for code, label in enumerate(self.items)} if wanted else {}
        for label in wanted:
            if label not in code_of and (same := self._spelled_otherwise(label)) is not None:
                code_of[label] = same
            if label not in code_of:
                raise InputError(f"The data has no item {label!r}.{self._hint_for(label)}")
        return sorted({code_of[label] for label in wanted})

    def _spelled_otherwise(self, label: Hashable) -> int | None:
        """The code of the same text with its accents stored in another way."""
        forms = {unicodedata.normalize(form, str(label)) for form in ("NFC", "NFD")} - {str(label)}
        return next((code for code, item in enumerate(self.items) if item in forms), None)

    def _hint_for(self, label: Hashable) -> str:
        if str(label) in self.items:
            return " Labels read from a file are strings."
        alike = (item for item in self.items if str(item).casefold() == str(label).casefold())
        return next((f" Did you mean {item!r}?" for item in alike), "")

    def shuffled(self, seed: int = 0) -> Transactions:
        """The items dealt out by chance, keeping each transaction's size and each item's count.

        This is swap randomisation (Gionis et al. 2007). A pattern that is as strong in the
        shuffled data follows from those two margins alone.

        Args:
            seed: The same seed gives the same transactions.

        >>> import minsup
        >>> data = minsup.load([["milk", "tea"], ["milk"], ["jam", "rye", "tea"]])
        >>> mixed = data.shuffled(seed=1)
        >>> [len(basket) for basket in mixed], mixed.item_counts.tolist()
        ([2, 1, 3], [1, 2, 1, 2])
        """
        if not isinstance(seed, numbers.Integral) or seed < 0:
            raise InputError(f"seed must be a whole number from 0, not {seed!r}.")
        return replace(
            self,
            codes=swapped(self.offsets, self.codes, len(self.items), seed),
            name=f"{self.name}, shuffled",
            notes=(f"Shuffled with seed {seed}, keeping basket sizes and item counts.",),
            reading={},
        )

    def holding(self, codes: Sequence[int]) -> Array:
        """For each transaction, whether it holds all of these distinct codes."""
        places = np.flatnonzero(np.isin(self.codes, codes))
        return np.asarray(np.diff(np.searchsorted(places, self.offsets)) == len(codes))

    def take(self, rows: Array) -> Transactions:
        """The transactions at these positions. All labels stay, even if they no longer occur."""
        lengths = self.offsets[1:][rows] - self.offsets[:-1][rows]
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        places = np.repeat(self.offsets[:-1][rows] - offsets[:-1], lengths) + np.arange(offsets[-1])
        return replace(self, offsets=offsets, codes=self.codes[places])

    def blanked(self, codes: Sequence[int]) -> Transactions:
        """The same transactions and labels, but these codes no longer occur."""
        dropped = np.isin(self.codes, codes)
        offsets = self.offsets - np.searchsorted(np.flatnonzero(dropped), self.offsets)
        return replace(self, offsets=offsets, codes=self.codes[~dropped])

    def without(self, labels: Iterable[Hashable]) -> Transactions:
        """The same transactions with these items left out. Emptied transactions still count.

        Args:
            labels: The items, or one item.

        >>> import minsup
        >>> list(minsup.load([["bag", "tea"], ["bag"]]).without("bag"))
        [['tea'], []]
        """
        codes = self.codes_of(labels)
        keep = np.ones(len(self.items), bool)
        keep[codes] = False
        blanked = self.blanked(codes)
        return replace(
            blanked,
            codes=(np.cumsum(keep, dtype=np.int32) - 1)[blanked.codes],
            items=[label for label, stays in zip(self.items, keep, strict=True) if stays],
        )
