"""What every reader of a trace needs: its events by name, and labels for ranks."""

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, get_args

from minsup.learn.words import threshold
from minsup.mining.tracing import Trace
from minsup.model.engines import EngineSpec
from minsup.model.errors import InputError
from minsup.model.thresholds import Share
from minsup.model.transactions import label_order
from minsup_engines.common.rows import Rows

Itemset = tuple[Any, ...]
Baskets = dict[int, Itemset]  # by their positions in the data
# What a lesson on a trace is about: the engine's work, or something that follows from its result.
Focus = Literal["engine", "closed", "rules"]

_TITLES = {"closed": "Closed and maximal itemsets", "rules": "Association rules"}


class Recording:
    def __init__(
        self, trace: Trace, *engines: str, focus: Focus = "engine", min_confidence: Share = "70%"
    ) -> None:
        """Refuses the trace unless it is of one of the `engines`, if any are named."""
        self.trace, self.focus, self.min_confidence = trace, focus, min_confidence
        self.spec = spec = EngineSpec.parse(trace.result.engine)
        if engines and spec.name not in engines:
            raise InputError(f"This needs a trace of {' or '.join(engines)}, not of {spec.name}.")
        if focus not in get_args(Focus):
            raise InputError(f"The focus is one of {', '.join(get_args(Focus))}, not {focus!r}.")
        self.engine, self.options = spec.name, spec.options
        self.subject = spec.name if focus == "engine" else focus
        self.has_hash_tree = self.options.get("counting") == "hashtree"
        self.min_count = trace.result.min_count
        self.baskets: Baskets = dict(enumerate(map(in_label_order, trace.data)))
        counts = zip(trace.data.items, trace.data.item_counts.tolist(), strict=True)
        self.item_counts: dict[Any, int] = {label: count for label, count in counts if count}
        # The frequent items, in the engine's order if it has one.
        self.ranked = tuple(item for item, n in self.item_counts.items() if n >= self.min_count)
        for prepared in self.events("prepare")[:1]:
            self.ranked = tuple(trace.data.items[code] for code in prepared["codes"].tolist())
        self._rank_of = {label: rank for rank, label in enumerate(self.ranked)}
        self.infrequent = [item for item in self.item_counts if item not in self._rank_of]

    @property
    def title(self) -> str:
        """Without the sizes and formulas that a lesson states in full."""
        stated = ("buckets", "function", "order", "seed")
        given = tuple(option for option in self.spec.given if option[0] not in stated)
        return _TITLES.get(self.focus) or EngineSpec(self.engine, given).label

    @property
    def least_confidence(self) -> str:
        return threshold(self.min_confidence)

    @property
    def leading(self) -> str:
        """Which items the engine's option `order` puts first."""
        return "rarest" if self.options["order"] == "rare" else "most frequent"

    def events(self, step: str) -> list[dict[str, Any]]:
        return [event.values for event in self.trace.events if event.step == step]

    def event(self, step: str) -> dict[str, Any]:
        return self.events(step)[0]

    def labels(self, ranks: Iterable[int]) -> Itemset:
        return tuple(self.ranked[rank] for rank in ranks)

    def in_order(self, labels: Iterable[Any]) -> Itemset:
        """The frequent ones among these items, in the engine's order."""
        return self.labels(sorted(self._rank_of[item] for item in labels if item in self._rank_of))

    def holders(self, itemset: Iterable[Any]) -> tuple[int, ...]:
        """The positions of the baskets that hold the itemset."""
        wanted = set(itemset)
        return tuple(place for place, basket in self.baskets.items() if wanted.issubset(basket))

    @cached_property
    def sorted_baskets(self) -> Baskets:
        return {place: self.in_order(basket) for place, basket in self.baskets.items()}

    def by_basket[T](self, rows: Rows, values: Iterable[T], default: T) -> list[T]:
        """The engine merged equal baskets into `rows`. Each basket gets the value of its row."""
        items = (self.labels(rows.items[start:end]) for start, end in pairwise(rows.offsets))
        value_of = dict(zip(map(self.in_order, items), values, strict=True))
        return [value_of.get(basket, default) for basket in self.sorted_baskets.values()]

    @cached_property
    def frequent(self) -> dict[Itemset, int]:
        """The engine's result, each itemset in the engine's order."""
        return {self.in_order(itemset): count for itemset, count in self.trace.result}

    @cached_property
    def result(self) -> dict[Itemset, int]:
        """The same whatever the engine: by size, and then in label order."""
        return by_size({in_label_order(itemset): count for itemset, count in self.trace.result})

    def beginning_with(self, prefix: Itemset) -> dict[Itemset, int]:
        """The frequent itemsets that extend `prefix` by later items."""
        return {
            itemset: count
            for itemset, count in self.frequent.items()
            if len(itemset) > len(prefix) and itemset[: len(prefix)] == prefix
        }


def in_label_order(labels: Iterable[Any]) -> Itemset:
    return tuple(sorted(labels, key=label_order))


def by_size(counts: dict[Itemset, int]) -> dict[Itemset, int]:
    order = sorted(counts, key=lambda itemset: (len(itemset), [*map(label_order, itemset)]))
    return {itemset: counts[itemset] for itemset in order}


def subsets_of(itemset: Itemset) -> list[Itemset]:
    """Those that are one item shorter, by the place of the item left out."""
    return [itemset[:place] + itemset[place + 1 :] for place in range(len(itemset))]
