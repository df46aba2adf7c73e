"""Association rules with their labels, and what can be asked of them."""

import operator
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, overload

import numpy as np
lazy import pandas as pd
lazy import plotly.graph_objects as go

from minsup.data.loading import load
from minsup.model.errors import InputError, LimitError
from minsup.model.item_lists import ItemLists
from minsup.model.limits import format_size, memory_limit_bytes
from minsup.model.thresholds import positive_integer
from minsup.model.transactions import Transactions
from minsup.output import frames
from minsup.output.files import format_for, opened_file
from minsup.output.frames import ItemForm
from minsup.output.text import counted
from minsup.rules import applying, words
from minsup.rules.export import write_rules
from minsup.rules.measures import (
    ALL_MEASURES,
    BRIEF_MEASURES,
    CHANCE_MEASURES,
    MEASURES,
    Counts,
    log_tests,
    measure_names,
)
from minsup_engines.rules.pool import Sides
from minsup_engines.runtime.compiled import Array
lazy from minsup.charts.explore.patterns import draw_rules

Rule = tuple[frozenset[Any], frozenset[Any], int]

SIZES = ("count", "len", "antecedent_len", "consequent_len")
# The temporaries of this many rules stay in the processor's cache.
BATCH_RULES = 1 << 13


@dataclass(frozen=True, eq=False, repr=False)
class Rules:
    """Rules A → C: where a basket holds the antecedent A, it tends to hold the consequent C.

    `Result.rules` makes them. They have a length, can be sliced, and give each rule's antecedent,
    consequent and count in a loop. Measures are computed when they are asked for.

    >>> import minsup
    >>> rules = minsup.mine([["milk", "tea"], ["milk", "tea"], ["milk"]], min_count=2).rules(0.5)
    >>> rules[:1], rules[0]
    (<1 rule>, (frozenset({'tea'}), frozenset({'milk'}), 2))
    """

    sides: Sides
    antecedents: Array  # int32: each rule's antecedent, as the number of an itemset of `sides`
    consequents: Array  # int32
    counts: Array  # int64: the transactions that hold both sides
    labels: list[Any]  # the label of each rank
    n_transactions: int
    n_items: int = 0  # in the data that was searched, for the correction of p
    data_title: str = ""
    shuffled: Callable[[], Transactions] | None = None  # gives the baskets of the chance measures
    sorted_by: str | None = None
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.counts)

    def __iter__(self) -> Iterator[Rule]:
        return map(self._rule, range(len(self)))

    @overload
    def __getitem__(self, rows: int) -> Rule: ...
    @overload
    def __getitem__(self, rows: slice | Iterable[Any]) -> Rules: ...
    def __getitem__(self, rows: Any) -> Any:
        """A slice, a list of positions or a mask gives `Rules`; one position gives that rule."""
        if not isinstance(rows, slice | Iterable):
            return self._rule(self._position(rows))
        if not isinstance(rows, slice):
            rows = np.asarray(rows)
            rows = rows if rows.size else rows.astype(int)
        is_in_order = bool(np.all(np.diff(np.arange(len(self))[rows]) >= 0))
        return replace(self.take(rows), sorted_by=self.sorted_by if is_in_order else None)

    def __repr__(self) -> str:
        return " ".join([f"<{counted(len(self), 'rule')}>", *self.notes])

    def _repr_html_(self) -> str:
        names = self.measure_names(None, BRIEF_MEASURES)
        head = self[: frames.PREVIEW_ROWS].to_frame(names, items="text")
        summary = f"{counted(len(self), 'rule')} in {self.data_title or 'the data'}"
        return frames.preview_html(head, len(self), summary, self.notes)

    def to_frame(
        self, measures: Iterable[str] | None = None, *, items: ItemForm = "lists"
    ) -> pd.DataFrame:
        """A row for each rule: antecedent, consequent, count and the measures.

        >>> import minsup
        >>> rules = minsup.mine([["milk", "tea"], ["milk"]], min_count=1).rules()
        >>> rules.to_frame(["confidence"], items="text")
          antecedent consequent  count  confidence
        0        tea       milk      1         1.0

        Args:
            measures: Their names. By default the usual ones, and the one that sorted the rules.
            items: "lists" of labels; "text", which pandas can group, merge and sort; or "sets".
        """
        names = self.measure_names(measures)
        self._require(len(names), items)
        # The counts are copied, so that editing a frame leaves the rules as they are.
        return self.frame_of({"count": self.counts.copy(), **self.measures(names)}, items)

    def write(
        self,
        path: str | os.PathLike[str],
        format: str | None = None,
        measures: Iterable[str] | None = None,
    ) -> None:
        """Write the rules to a file, whole or not at all.

        >>> import minsup, pathlib, tempfile
        >>> rules = minsup.mine([["milk", "tea"], ["milk"]], min_count=1).rules()
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     rules.write(path := pathlib.Path(folder, "rules.csv"), measures=[])
        ...     path.read_text().splitlines()
        ['antecedent,consequent,count', '"tea","milk",1']

        Args:
            path: A name that ends in .gz, .bz2 or .xz is compressed.
            format: table, csv, jsonl or parquet. By default what the name suggests, or csv.
            measures: As in `to_frame`. A table has only support, confidence and lift by default.
        """
        with opened_file(path) as stream:
            write_rules(self, stream, format or format_for(path), measures)

    def explain(self, position: int, *, chance: bool = False) -> str:
        """The sentences that read a rule out.

        >>> import minsup
        >>> rules = minsup.mine([["milk", "tea"], ["milk", "tea"], ["jam"]], min_count=2).rules()
        >>> print(rules.explain(0))  # doctest: +NORMALIZE_WHITESPACE
        Of the 2 baskets with “milk”, 2 (100%) also have “tea”.
        Among all 3 baskets the share is 66.7%, so the lift is 1.5.

        Args:
            position: Which rule, counted from 0.
            chance: Also say whether shuffled baskets would give the rule.
        """
        rule = self.take(np.array([self._position(position)]))
        return " ".join([words.sentence(rule), *([words.chance_sentence(rule)] if chance else [])])

    def plot(self, kind: Literal["scatter", "network", "matrix"] = "scatter") -> go.Figure:
        """A Plotly figure. If there are too many rules for it, its title says which it shows.

        >>> import minsup
        >>> figure = minsup.mine("tan-market", min_support="40%").rules(0.7).plot("network")
        >>> figure.write_html("rules.html")  # doctest: +SKIP

        Args:
            kind: "scatter" sets confidence against support; "network" links the best rules through
                their items; "matrix" sets groups of antecedents against consequents.
        """
        return draw_rules(self, kind).figure

    def evaluate(self, data: Any) -> Rules:
        """The same rules in the same order, counted in other data.

        A rule with an item that is missing there has the count 0, and `notes` names the item.
        If no basket holds an antecedent, its rules' confidence is NaN.

        >>> import minsup
        >>> rules = minsup.mine([["milk", "tea"], ["milk"]], min_count=1).rules()
        >>> rules.evaluate([["milk", "tea"], ["tea"], ["jam"]]).values("confidence")
        array([0.5])

        Args:
            data: Anything that `load` takes.
        """
        return applying.evaluate(self, load(data))

    def compare(self, groups: Mapping[Any, Any], *, items: ItemForm = "lists") -> pd.DataFrame:
        """These rules, counted in each group. `minsup.compare` explains the columns.

        >>> import minsup
        >>> rules = minsup.mine([["milk", "tea"], ["milk"]], min_count=1).rules()
        >>> frame = rules.compare({"a": [["milk", "tea"]], "b": [["milk", "tea"], ["tea"]]})
        >>> frame[["confidence_a", "confidence_b", "p"]]
           confidence_a  confidence_b    p
        0           1.0           0.5  1.0

        Args:
            groups: Two or more names, each with its data: anything that `load` takes.
            items: The form of the two sides, as in `to_frame`.
        """
        rules, figures = applying.side_by_side(self, applying.loaded_groups(groups))
        return rules.frame_of(figures, items)

    def recommend(
        self, baskets: Any, top: int | None = None, *, items: ItemForm = "lists"
    ) -> pd.DataFrame:
        """The items to offer a basket: those that it lacks, each with its best rule.

        A rule applies if the basket holds its antecedent. The best has the highest confidence,
        and then the highest lift. Items that no rule knows are passed over.

        >>> import minsup
        >>> rules = minsup.mine("tan-market", min_support="40%").rules(0.7)
        >>> rules.recommend(["Beer", "Milk"], top=2, items="text")
              item antecedent  confidence    lift
        0  Diapers       Beer        1.00  1.2500
        1    Bread       Milk        0.75  0.9375

        Args:
            baskets: One basket, as a list of items; or many, as a list of lists or loaded data.
                With many, the first column, basket, holds each one's position from 0.
            top: At most this many items for each basket. By default, all.
            items: The form of the antecedents, as in `to_frame`.
        """
        most = len(self.labels) if top is None else positive_integer(top, "top")
        data, is_one = applying.as_baskets(baskets, self.labels)
        best, figures = applying.offers(self, data, most)
        frame = best.frame_of(figures, items, sides=["antecedent"])
        return frame[["basket", "item", "antecedent", "confidence", "lift"][is_one:]]

    def values(self, name: str) -> Array:
        """One measure of every rule, as an array.

        >>> import minsup
        >>> minsup.mine([["milk", "tea"], ["milk"]], min_count=1).rules(0.5).values("confidence")
        array([1. , 0.5])

        Args:
            name: A measure, count, len, antecedent_len or consequent_len.
        """
        if name == "count":
            return self.counts
        if name == "len":
            return np.asarray(self.values("antecedent_len") + self.values("consequent_len"))
        if name in SIZES:
            is_antecedent = name == "antecedent_len"
            return self.sides.lengths(self.antecedents if is_antecedent else self.consequents)
        return self.measures(measure_names(name))[name]

    # The rest serves the package's own code.

    def side_labels(self, number: int) -> list[Any]:
        """The items of one itemset of `sides`."""
        start, end = self.sides.offsets[number : number + 2]
        return [self.labels[rank] for rank in self.sides.items[start:end].tolist()]

    def labels_of(self, row: int) -> tuple[list[Any], list[Any]]:
        """The items of one rule's antecedent and consequent."""
        return self.side_labels(self.antecedents[row]), self.side_labels(self.consequents[row])

    def take(self, rows: Array | slice) -> Rules:
        """The rules at these positions, or where this mask is true."""
        return replace(
            self,
            antecedents=self.antecedents[rows],
            consequents=self.consequents[rows],
            counts=self.counts[rows],
        )

    def best(self, measure: str, top: int | None = None) -> Rules:
        """Best first. Ties keep their order, and undefined values come last."""
        order = np.argsort(self.rank_keys(measure), kind="stable")[:top]
        return replace(self.take(order), sorted_by=measure)

    def compact(self) -> Rules:
        """The same rules, without the itemsets and labels that none of them uses."""
        used, numbers = _renumbered(np.stack([self.antecedents, self.consequents]))
        offsets, ranks = self.sides.lists(used)
        used_ranks, ranks = _renumbered(ranks)
        return replace(
            self,
            sides=Sides(offsets, ranks, self.sides.counts[used]),
            antecedents=numbers[0],
            consequents=numbers[1],
            labels=[self.labels[rank] for rank in used_ranks.tolist()],
        )

    def batches(self, size: int = BATCH_RULES) -> Iterator[Rules]:
        """The rules in order. There is at least one batch."""
        for start in range(0, max(len(self), 1), size):
            yield self.take(slice(start, start + size))

    def tables(self) -> Array:
        """Three rows: the baskets with both sides, with the antecedent and with the consequent."""
        sides = self.sides.counts
        return np.stack([self.counts, sides.take(self.antecedents), sides.take(self.consequents)])

    def measure_names(
        self, given: Iterable[str] | None, usual: Iterable[str] = MEASURES
    ) -> list[str]:
        """Those `given`, or else the `usual` ones and that which the rules are sorted by."""
        return measure_names([*usual, *filter(None, [self.sorted_by])] if given is None else given)

    def measures(self, names: list[str]) -> dict[str, Array]:
        """These measures of every rule."""
        columns = dict(zip(names, np.empty((len(names), len(self))), strict=True))
        for rows, counts in self._counted(names):
            for name, column in columns.items():
                column[rows] = ALL_MEASURES[name].of(counts)
        return columns

    def rank_keys(self, name: str) -> Array:
        """Lowest for the best rule by this measure. For p, it is the logarithm."""
        return np.hstack([ALL_MEASURES[name].rank_key(each) for _, each in self._counted([name])])

    def lists(self, side: str) -> ItemLists:
        """The items of each antecedent, or of each consequent."""
        return ItemLists(*self.sides.lists(getattr(self, f"{side}s")))

    def frame_of(
        self,
        figures: Mapping[str, Any],
        items: ItemForm,
        sides: Iterable[str] = ("antecedent", "consequent"),
    ) -> pd.DataFrame:
        """The rules' sides, beside these columns."""
        columns = {side: frames.item_column(self.lists(side), self.labels, items) for side in sides}
        return pd.DataFrame({**columns, **figures}, copy=False)

    def _rule(self, row: int) -> Rule:
        antecedent, consequent = self.labels_of(row)
        return frozenset(antecedent), frozenset(consequent), int(self.counts[row])

    def _position(self, position: int) -> int:
        if not -len(self) <= operator.index(position) < len(self):
            raise IndexError(f"There is no rule {position} among {counted(len(self), 'rule')}.")
        return position

    def _counted(self, names: list[str]) -> Iterator[tuple[slice, Counts]]:
        """A batch at a time, with whatever these measures need."""
        shuffled = None
        if CHANCE_MEASURES.keys() & names:
            if self.shuffled is None:
                raise InputError("These rules have no data that could be shuffled.")
            shuffled = self.shuffled()
            there = applying.tables_in(self, shuffled)
        for start in range(0, max(len(self), 1), BATCH_RULES):
            rows = slice(start, start + BATCH_RULES)
            batch, more = self.take(rows), dict[str, Any]()
            if "fisher_p_adjusted" in names:
                more["log_m"] = log_tests(batch.values("len"), self.n_items)
            if shuffled is not None:
                more["shuffled"] = Counts.of(there[:, rows], len(shuffled))
            yield rows, Counts.of(batch.tables(), self.n_transactions, **more)

    def _require(self, n_measures: int, items: ItemForm) -> None:
        if len(self) <= BATCH_RULES:
            return
        n_items = sum(int(batch.values("len").sum()) for batch in self.batches())
        per_list, per_item = frames.FORM_BYTES[frames.checked_form(items)]
        needed = len(self) * (2 * per_list + 8 * n_measures) + per_item * n_items
        if needed > memory_limit_bytes(None):
            raise LimitError(
                f"{len(self):,} rules would take about {format_size(needed)} in this form, over "
                "half of the free memory. Ask for fewer measures, or write the rules to a file."
            )


def _renumbered(numbers: Array) -> tuple[Array, Array]:
    """The distinct numbers, rising, and each number's place among them. It needs no sort."""
    is_used = np.zeros(numbers.max(initial=0) + 1, bool)
    is_used[numbers] = True
    return np.flatnonzero(is_used), (np.cumsum(is_used, dtype=np.int32) - 1)[numbers]
