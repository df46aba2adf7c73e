"""Hash-based Apriori: buckets filter the pairs, and each level trims the transactions."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from minsup.learn.narration import apriori, shared
from minsup.learn.narration.scene import Cell, Chip, Listing, Row, Step, abridged, chips, tone_if
from minsup.learn.readers.buckets import (
    BucketTable,
    Trimmed,
    hash_tables,
    remaining,
    tables_met,
    trimmings,
)
from minsup.learn.readers.levels import Candidate, CandidateLevel, levels
from minsup.learn.readers.recording import Baskets, Itemset, Recording
from minsup.learn.words import braced, listed, named, transaction, verb
from minsup.output.text import counted

LINES = (
    *("items", "hash", "bits", "again", "filter", "loop"),
    *("join", "prune", "count", "keep", "trim", "return"),
)
_PLANS = {
    "single": "Hashing rules out pairs before they are counted.",
    "multistage": "Multistage rules out pairs with one hash table after another, a pass for each.",
    "multihash": "Multihash rules out pairs with several hash tables, all filled in one pass.",
}

Contents = dict[int, Counter[Itemset]]

# A larger table shows only the buckets that some pair falls into.
_MOST_EMPTY_SHOWN = 16
_PAIR_CHARACTERS = 44


def narrate(recording: Recording) -> Iterator[Step]:
    found, tables = levels(recording.trace), list(map(_Buckets, hash_tables(recording.trace)))
    baskets, least = recording.baskets, recording.min_count
    yield from shared.opening(recording, "Level 1", _PLANS[recording.options["scheme"]])
    yield shared.keeping(found[0], least)
    for buckets in tables:
        yield from _filling(buckets, baskets)
        yield _setting_bits(buckets, baskets, least)
    trimmed, trims_once = trimmings(recording), recording.options["trim"] == "pairs"
    for before, level in pairwise(found):
        yield from _filtering(level, tables) if level.k == 2 else apriori.joining(before, level)
        trimming = trimmed.get(level.k) if level.counted else None
        if trimming and trims_once:
            yield _trimming(level.k, trimming, trims_once)
            baskets = remaining(trimming)
        yield from apriori.counting(level, baskets, least)
        if level.k == 2:
            yield from _false_positives(level, tables[-1])
        if trimming and not trims_once:
            yield _trimming(level.k, trimming, trims_once)
            baskets = remaining(trimming)
    yield from apriori.stopping(found[-1])


class _Buckets:
    """A recorded table with the pairs in each bucket."""

    def __init__(self, table: BucketTable) -> None:
        self.table, used = table, table.contents()
        shown = range(len(table.counts)) if len(table.counts) <= _MOST_EMPTY_SHOWN else used
        self.contents: Contents = {bucket: used.get(bucket, Counter()) for bucket in shown}
        self.chapter = table.suffix("Table") or "Buckets"
        title = f"Hash table{table.suffix('')}"
        title += ": the buckets in use" * (len(shown) < len(table.counts))
        rows = tuple(self._complete_row(bucket, ()) for bucket in shown)
        self.complete = Listing(title, ("bucket", "pairs", "count", "bit"), rows)

    def marking(self, pair: Itemset) -> Listing:
        """With the pair's bucket in focus."""
        current = self.table.bucket_of(pair)
        return self.complete.showing(
            self._complete_row(bucket, pair) if bucket == current else row
            for bucket, row in zip(self.contents, self.complete.rows, strict=True)
        )

    def _complete_row(self, bucket: int, focus: Itemset) -> Row:
        row = _row(bucket, self.contents[bucket], focus)
        recorded = (str(self.table.counts[bucket]), _bit(self.table.bits[bucket]))
        return row._replace(cells=(*row.cells[:2], *recorded))


def _row(bucket: int, pairs: Counter[Itemset], focus: Itemset = ()) -> Row:
    cells = (str(bucket), _pair_chips(pairs, focus), str(pairs.total()), "")
    return Row(cells, tone_if(focus, "focus"))


def _pair_chips(pairs: Counter[Itemset], focus: Itemset) -> Cell:
    made = [
        Chip(braced(pair) + (f" ×{n}" if n > 1 else ""), tone_if(pair == focus, "focus"))
        for pair, n in pairs.items()
    ]
    return abridged(made, _PAIR_CHARACTERS)


def _bit(is_set: bool) -> Cell:
    return (Chip("1", "good") if is_set else Chip("0", "bad"),)


def _filling(buckets: _Buckets, baskets: Baskets) -> Iterator[Step]:
    table = buckets.table
    so_far: Contents = {bucket: Counter() for bucket in buckets.contents}
    rows = {bucket: _row(bucket, pairs) for bucket, pairs in so_far.items()}
    line = "again" if table.is_later_pass else "hash"
    said = f"The same pass drops every pair of each transaction into bucket {table.formula}."
    if table.is_later_pass:
        said = (
            f"Pass {table.number} takes only pairs of frequent items whose bits so far are 1. "
            f"They go to bucket {table.formula}."
        )
    elif table.number > 1:
        said = (
            f"In that pass each pair also goes to table {table.number}, at bucket {table.formula}."
        )
    beside = shared.basket_table(baskets)
    if table.function in ("ascii", "mix"):
        keys = (Row((chips([item]), str(number))) for item, number in table.numbers.items())
        beside = Listing("Keys", ("item", "key"), tuple(keys))
    yield Step(buckets.chapter, line, said, (beside, buckets.complete.showing(rows.values())))
    for place, pair in table.drops:
        bucket = table.bucket_of(pair)
        so_far[bucket][pair] += 1
        said = (
            f"{braced(pair)} from {transaction(place)}: {table.arithmetic(pair)}. "
            f"Bucket {bucket} now counts {so_far[bucket].total()}."
        )
        rows[bucket] = _row(bucket, so_far[bucket], pair)
        beside = shared.basket_table(baskets, pair, [place])
        yield Step(buckets.chapter, line, said, (beside, buckets.complete.showing(rows.values())))
        rows[bucket] = _row(bucket, so_far[bucket])


def _setting_bits(buckets: _Buckets, baskets: Baskets, min_count: int) -> Step:
    table = buckets.table
    n_set = sum(table.bits)
    said = f"{n_set} of {counted(len(table.bits), 'bucket')} "
    said += f"{verb(n_set, 'reaches', 'reach')} {min_count}"
    if len(table.bits) <= 2 * _MOST_EMPTY_SHOWN:
        said += f", so the bit vector is {''.join(str(int(bit)) for bit in table.bits)}"
    if all(table.bits):
        said += ". With every bit set, the table can rule nothing out."
    else:
        said += ". No pair’s count exceeds its bucket’s, so a 0 rules out all its pairs."
    return Step(buckets.chapter, "bits", said, (shared.basket_table(baskets), buckets.complete))


def _filtering(level: CandidateLevel, drawn: list[_Buckets]) -> Iterator[Step]:
    def row(candidate: Candidate) -> Row:
        cells: list[Cell] = []
        for table in tables_met(tables, candidate.items):
            cells += [str(table.bucket_of(candidate.items)), _bit(table.passes(candidate.items))]
        return Row((shared.candidate_chips(candidate), *cells, *[""] * (len(header) - len(cells))))

    def pairs(current: Candidate | None) -> Listing:
        marked = (row._replace(tone=tone_if(c == current, "focus")) for c, row in rows.items())
        return Listing("Pairs of frequent items", ("pair", *header), tuple(marked))

    tables = [buckets.table for buckets in drawn]
    header = [name for table in tables for name in (table.suffix("table") or "bucket", "bit")]
    rows = {candidate: row(candidate) for candidate in level.joined}
    removals = Counter[int]()
    for candidate in (each for each in level.joined if each.support is None):
        table = tables_met(tables, candidate.items)[-1]
        buckets, bucket = drawn[table.number - 1], table.bucket_of(candidate.items)
        removals[table.number] += 1
        state = f"counts only {table.counts[bucket]}" if table.counts[bucket] else "is empty"
        said = (
            f"{braced(candidate.items)}{table.suffix(' in table')}: "
            f"{table.arithmetic(candidate.items)}. Bucket {bucket} {state}, so the pair is removed "
            "without being counted."
        )
        yield Step("Level 2", "filter", said, (buckets.marking(candidate.items), pairs(candidate)))
    removed = f"The bit vector removes {removals[1] or 'none'}"
    if len(tables) > 1:
        more = (f"table {n} {removals[n] or 'no'} more" for n in range(2, len(tables) + 1))
        removed = listed([f"Table 1 removes {removals[1] or 'none'}", *more], 8)
    said = (
        f"Apriori would count {counted(len(level.joined), 'pair')}. {removed}, which leaves "
        f"{len(level.counted)} in {named('C', 2)}."
    )
    yield Step("Level 2", "filter", said, (drawn[-1].complete, pairs(None)))


def _false_positives(level: CandidateLevel, buckets: _Buckets) -> Iterator[Step]:
    table = buckets.table
    wrong = [candidate for candidate in level.joined if candidate.fate == "infrequent"]
    for current in wrong:
        bucket = table.bucket_of(current.items)
        others = [braced(pair) for pair in buckets.contents[bucket] if pair != current.items]
        said = (
            f"{braced(current.items)} was a false positive: its own count is {current.support}, "
            f"but it collided with {listed(others, 3)} in bucket {bucket}"
            f"{table.suffix(' of table')}, which counts {table.counts[bucket]}."
        )
        rows = (
            Row((chips(c.items), str(c.support)), tone_if(c == current, "focus")) for c in wrong
        )
        listing = Listing("False positives", ("pair", "count"), tuple(rows))
        yield Step("Level 2", "keep", said, (buckets.marking(current.items), listing))


def _trimming(k: int, trimmed: dict[int, Trimmed], is_only_time: bool) -> Step:
    left = remaining(trimmed)
    rows = (
        Row((transaction(place), chips(before, out={*before} - {*kept}), "dropped" * dropped))
        for place, (before, kept, dropped) in trimmed.items()
    )
    said = (
        f"An item can be in a frequent {k + 1}-itemset only if it is in {k} of its transaction’s "
        f"candidates from {named('C', k)}. Without the others, {len(left)} of "
        f"{counted(len(trimmed), 'transaction')} still {verb(len(left), 'has', 'have')} "
        f"{k + 1} items or more."
    )
    if is_only_time:
        said = (
            "An item is of use in a transaction only if it forms a candidate pair there. Without "
            f"the others, {len(left)} of {counted(len(trimmed), 'transaction')} "
            f"{verb(len(left), 'is', 'are')} left for all later passes."
        )
    table = Listing("Transactions, frequent items only", ("", "items", ""), tuple(rows))
    return Step(f"Level {k}", "trim", said, (table, shared.basket_table(left, title="Trimmed")))
