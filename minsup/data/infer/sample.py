"""The evidence about a grid that inference weighs: its first rows, and whole columns."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from itertools import pairwise

import numpy as np

from minsup.data.arrays import occurring, run_starts
from minsup.data.infer import vocabulary
from minsup.data.read.grid import BLANK, Grid


class Sample:
    def __init__(self, grid: Grid, columns: Iterable[int] | None = None) -> None:
        self.grid = grid
        self.columns = list(range(grid.width) if columns is None else columns)
        self.rows = grid.first_rows
        self.values: dict[int, list[str]] = {column: [] for column in range(grid.width)}
        self.baskets, wanted = [], set(self.columns)
        for row in self.rows:
            filled = [(column, text) for column, text in enumerate(row) if text]
            for column, text in filled:
                self.values[column].append(text)
            self.baskets.append([text for column, text in filled if column in wanted])
        self.texts = Counter(text for basket in self.baskets for text in basket)
        self.role = cache(lambda column: vocabulary.role(grid.heading(column)))
        self.kind, self.distinct = cache(self._kind), cache(self._distinct)

    def without(self, columns: list[int]) -> Sample:
        return Sample(self.grid, sorted({*self.columns} - {*columns})) if columns else self

    def named(self, *roles: str) -> list[int]:
        return [column for column in self.columns if self.role(column) in roles]

    @cached_property
    def is_rectangular(self) -> bool:
        """Whether most rows reach the last column, as those of a table do."""
        last = max((column for column in self.columns if self.values[column]), default=None)
        if last is None:
            return False
        filled, shortest = self.texts.total() / len(self.rows), min(map(len, self.rows))
        has_optional_end = self.has_own_vocabularies and shortest >= 2 and filled >= 0.6 * last
        return len(self.values[last]) >= 0.8 * len(self.rows) or has_optional_end

    @cached_property
    def has_own_vocabularies(self) -> bool:
        """Whether values keep to one column. The items of baskets turn up in any."""
        homes = Counter(text for column in self.columns for text in set(self.values[column]))
        words = {text: n for text, n in self.texts.items() if not vocabulary.is_value(text)}
        counts = words or self.texts
        return sum(n for text, n in counts.items() if homes[text] > 1) <= 0.1 * sum(counts.values())

    @cached_property
    def repeats_within_rows(self) -> bool:
        return sum(len(set(basket)) < len(basket) for basket in self.baskets) > 0.2 * len(self.rows)

    @property
    def is_table(self) -> bool:
        return self.is_rectangular and (self.has_own_vocabularies or self.repeats_within_rows)

    @cached_property
    def all_flags(self) -> bool:
        return bool(self.texts) and all(map(vocabulary.is_flag, self.texts))

    @cached_property
    def all_amounts(self) -> bool:
        return bool(self.texts) and None not in map(vocabulary.amount, self.texts)

    @property
    def zero_share(self) -> float:
        """Of the cells, those that are blank or say "none"."""
        held = sum(n for text, n in self.texts.items() if vocabulary.amount(text))
        return 1 - held / max(len(self.rows) * len(self.columns), 1)

    def mostly(self, column: int, test: Callable[[str], object], share: float = 0.85) -> bool:
        counts = Counter(self.values[column])
        return sum(n for text, n in counts.items() if test(text)) >= share * counts.total() > 0

    def _kind(self, column: int) -> str:
        """blank, time, count (small whole numbers), measure (other amounts), code or text."""
        if not self.values[column] or self.mostly(column, vocabulary.is_time):
            return "time" if self.values[column] else "blank"
        is_code = self.mostly(column, vocabulary.is_code)
        is_grouped = self.mostly(column, vocabulary.is_grouped)
        if is_grouped or not self.mostly(column, vocabulary.is_measure):
            return "code" if is_code or is_grouped else "text"
        sizes = np.abs([vocabulary.measure(text) or 0 for text in self.values[column]]).clip(0, 1e9)
        if np.mean(sizes == np.floor(sizes)) < 0.7:
            return "measure"
        return "count" if np.quantile(sizes, 0.4) <= 6 else "code" if is_code else "measure"

    def counts_up(self, column: int) -> bool:
        values = self.values[column]
        is_whole = all(text.isascii() and text.isdigit() and len(text) < 19 for text in values)
        return is_whole and all(int(b) == int(a) + 1 for a, b in pairwise(values))

    def _distinct(self, *columns: int) -> tuple[int, int, int]:
        """In these whole columns: different values, filled rows, and runs of equal values."""
        keys = self.grid.keys(columns)
        heads = (keys := keys if keys.all() else keys[keys != BLANK])[run_starts(keys)]
        return len(occurring(heads, int(heads.max(initial=0)) + 1)), len(keys), len(heads)

    def is_unique(self, column: int) -> bool:
        values = self.values[column]
        is_fresh = len(set(values)) == len(values) >= 0.9 * len(self.rows)
        return is_fresh and self.distinct(column)[0] == self.distinct(column)[1]
