"""Rules as records for the writer."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import BinaryIO

from minsup.output.records import RecordBatch, Records, write_records
from minsup.rules.measures import BRIEF_MEASURES, MEASURES
lazy from minsup.rules.table import Rules

_SIDES = ("antecedent", "consequent")
_NARROWEST_COLUMN = 9
_ITEMS_IN_A_RULE = 32  # a guess that leaves room for the figures


def write_rules(
    rules: Rules,
    stream: BinaryIO,
    format: str,
    measures: Iterable[str] | None = None,
    threads: int | None = None,
) -> None:
    """Write rules to an open binary stream as a table, csv, jsonl or parquet.

    `Rules.write` explains the parameters. `threads` is how many may spell the rules at once.

    >>> import io, minsup
    >>> rules, stream = minsup.mine([["milk", "tea"], ["milk"]], min_count=1).rules(), io.BytesIO()
    >>> write_rules(rules, stream, "csv", measures=[])
    >>> stream.getvalue().splitlines()
    [b'antecedent,consequent,count', b'"tea","milk",1']
    """
    names = rules.measure_names(measures, BRIEF_MEASURES if format == "table" else MEASURES)
    # Batches are spelled on several threads, each of which would otherwise shuffle the data.
    rules.take(slice(0)).measures(names)

    def batch(part: Rules) -> RecordBatch:
        lists = [part.lists(side) for side in _SIDES]
        return RecordBatch(lists, [part.counts, *part.measures(names).values()])

    def batches(most_items: int) -> Iterator[Callable[[], RecordBatch]]:
        parts = rules.batches(max(most_items // _ITEMS_IN_A_RULE, 1))
        return (partial(batch, part) for part in parts if len(part))

    widths = {name: max(len(name), _NARROWEST_COLUMN) for name in ("count", *names)}
    write_records(Records(rules.labels, _SIDES, widths, batches), stream, format, threads)
