"""The hash engine's tables of pairs, and the transactions that it trimmed."""

from collections import Counter
from itertools import combinations, compress, pairwise
from typing import Any, NamedTuple

import numpy as np

from minsup.learn.readers.recording import Baskets, Itemset, Recording
from minsup.mining.tracing import Trace
from minsup_engines.hashing.formulas import Linear

_NUMBERS = {
    "ascii": "the sums of the names’ character codes",
    "mix": "keys scrambled from the items’ places",
}
_SUM = Linear(1, 1, 0)


class BucketTable(NamedTuple):
    function: str
    counts: list[int]
    bits: list[bool]
    numbers: dict[Any, int]  # what stands for each item in the function
    factors: Linear | None  # None for the product
    drops: list[tuple[int, Itemset]]  # each basket's position with each pair that it adds
    number: int = 1  # among the engine's tables,
    n_tables: int = 1
    is_later_pass: bool = False  # and whether it gets only what the earlier ones let through

    @property
    def expression(self) -> str:
        return f"({self._spelled('x', 'y', '')}) mod {len(self.counts)}"

    @property
    def formula(self) -> str:
        numbers = _NUMBERS.get(self.function, "the items’ places in order")
        return f"{self.expression}, where x and y are {numbers}"

    def suffix(self, before: str, after: str = "") -> str:
        """Words with the table's number, which a lone table does without."""
        return f"{before} {self.number}{after}" if self.n_tables > 1 else ""

    def bucket_of(self, pair: Itemset) -> int:
        return self._value(pair) % len(self.counts)

    def passes(self, pair: Itemset) -> bool:
        return self.bits[self.bucket_of(pair)]

    def contents(self) -> dict[int, Counter[Itemset]]:
        """The pairs in each bucket that has any."""
        found: dict[int, Counter[Itemset]] = {}
        for _, pair in self.drops:
            found.setdefault(self.bucket_of(pair), Counter())[pair] += 1
        return dict(sorted(found.items()))

    def arithmetic(self, pair: Itemset) -> str:
        x, y = (str(self.numbers[item]) for item in pair)
        return (
            f"({self._spelled(x, y, ' × ')}) mod {len(self.counts)} "
            f"= {self._value(pair)} mod {len(self.counts)} = {self.bucket_of(pair)}"
        )

    def _value(self, pair: Itemset) -> int:
        x, y = (self.numbers[item] for item in pair)
        if self.factors is None:
            return x * y
        return self.factors.a * x + self.factors.b * y + self.factors.c

    def _spelled(self, x: str, y: str, times: str) -> str:
        if self.factors is None:
            return f"{x} × {y}"
        terms = ""
        for factor, name in zip(self.factors, (x, y, ""), strict=True):
            size = "" if name and abs(factor) == 1 else f"{abs(factor)}{times * bool(name)}"
            terms += f" {'−' if factor < 0 else '+'} {size}{name}" if factor else ""
        return terms.removeprefix(" + ").strip() or "0"


class Trimmed(NamedTuple):
    """One basket after trimming. It is dropped if too few items are `kept`."""

    before: Itemset
    kept: Itemset
    dropped: bool


def hash_tables(trace: Trace) -> list[BucketTable]:
    """Each table's counts and bits, and each pair's bucket and arithmetic.

    Args:
        trace: Of the engine hash. Multistage and multihash have several tables.

    >>> import minsup
    >>> engine = "hash:scheme=multistage,buckets=11/9,function=product/x+y"
    >>> hash_tables(minsup.trace("mmds-pcy", min_count=4, engine=engine))[1].counts
    [0, 3, 2, 2, 0, 2, 4, 4, 5]
    """
    recording = Recording(trace, "hash")
    events = recording.events("buckets")
    drops = [(n, pair) for n, items in recording.baskets.items() for pair in combinations(items, 2)]
    tables: list[BucketTable] = []
    for number, event in enumerate(events, 1):
        is_later_pass = number > 1 and recording.options["scheme"] == "multistage"
        if is_later_pass:
            frequent = {*recording.ranked}
            drops = [(n, p) for n, p in drops if {*p} <= frequent and tables[-1].passes(p)]
        counts, function = event["counts"].tolist(), event["function"]
        bits = np.unpackbits(event["bits"], count=len(counts), bitorder="little").astype(bool)
        numbers = event["first"] if function in _NUMBERS else np.arange(len(trace.data.items)) + 1
        if function == "mix":  # whose keys have ten digits
            numbers = numbers % len(counts)
        number_of = dict(zip(trace.data.items, numbers.tolist(), strict=True))
        factors = _SUM if function in _NUMBERS else event["formula"]
        place = (number, len(events), is_later_pass)
        tables.append(
            BucketTable(function, counts, bits.tolist(), number_of, factors, drops, *place)
        )
    return tables


def hash_table(trace: Trace) -> BucketTable:
    """The only, or the first, of `hash_tables`.

    Args:
        trace: Of the engine hash.

    >>> import minsup
    >>> table = hash_table(minsup.trace("dhp", min_count=2, engine="hash:buckets=7,function=order"))
    >>> table.counts, table.arithmetic(("2", "5"))
    ([3, 1, 2, 0, 3, 1, 3], '(10 × 2 + 5) mod 7 = 25 mod 7 = 4')
    """
    return hash_tables(trace)[0]


def tables_met(tables: list[BucketTable], pair: Itemset) -> list[BucketTable]:
    """Those that the pair is looked up in: all, or as far as the one that rules it out."""
    return tables[: next((table.number for table in tables if not table.passes(pair)), None)]


def trimmings(recording: Recording) -> dict[int, dict[int, Trimmed]]:
    """By level, then by the position of each basket that was still there."""
    left = recording.sorted_baskets
    by_level = {}
    for event in recording.events("trim"):
        # The engine merged equal baskets, so a basket's row is found by its items.
        kept: dict[Itemset, Itemset] = {}
        for start, end in pairwise(event["rows"].offsets.tolist()):
            row = recording.labels(event["rows"].items[start:end])
            useful = compress(row, event["useful"][start:end])
            kept[recording.in_order(row)] = recording.in_order(useful)
        by_level[event["k"]] = trimmed = {
            place: Trimmed(row, kept.get(row, ()), len(kept.get(row, ())) < event["shortest"])
            for place, row in left.items()
        }
        left = remaining(trimmed)
    return by_level


def remaining(trimmed: dict[int, Trimmed]) -> Baskets:
    return {place: basket.kept for place, basket in trimmed.items() if not basket.dropped}
