"""The one writer of itemsets and rules. Both are records: lists of items, then figures.

Records come a batch at a time, so that any number of them can be written.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import chain
from operator import add
from typing import Any, BinaryIO, NamedTuple

import numpy as np
lazy import pyarrow as pa
lazy import pyarrow.parquet as pq

from minsup.model.errors import InputError
from minsup.model.item_lists import ItemLists, label_array, label_lists
from minsup.model.limits import thread_count
from minsup.output import text
from minsup.output.files import FORMATS
from minsup.output.words import Words, pooled, side_by_side, without_spare
from minsup_engines.runtime.compiled import Array

_TABLE_FORMS = {"count": "d", "support": ".3%", "confidence": ".1%"}
# More would hold more batches in memory, and only wait for the disk.
_MOST_THREADS = 4


class RecordBatch(NamedTuple):
    lists: Sequence[ItemLists]  # one for each side
    figures: Sequence[Array]
    # Itemsets of one size share their figures by count. This is each one's row of them.
    figure_rows: Array | None = None


class Records(NamedTuple):
    labels: Sequence[Any]  # of each rank
    sides: Sequence[str]  # itemset, or antecedent and consequent
    figures: dict[str, int]  # count first; each name with its width in a table
    # Given about how many items a batch may have, a function that makes each batch.
    batches: Callable[[int], Iterable[Callable[[], RecordBatch]]]


class _Syntax(NamedTuple):
    """A line is each side and each figure after its own text `before` it, and then `end`."""

    header: str
    label: Callable[[Any], str]
    before_sides: Sequence[str]
    before_figures: Sequence[str]
    end: str
    separator: str = ", "
    figures: Callable[[Sequence[str], Sequence[Array]], Words] = partial(
        Words.of_numbers, ["nan", "inf", "-inf"]
    )
    figures_lead: bool = False
    guards_formulas: bool = False


def write_records(
    records: Records, stream: BinaryIO, format: str, threads: int | None = None
) -> None:
    allowed = [name for name in FORMATS if name != "fimi" or len(records.sides) == 1]
    if format not in allowed:
        raise InputError(f"This can be written as {', '.join(allowed)}, not as {format}.")
    if format == "parquet":
        _write_parquet(records, stream)
        return
    syntax = _syntax(records, format)
    speller = _Speller(records, syntax)
    stream.write(syntax.header.encode())
    # Long labels make batches shorter, so that a batch is always a few megabytes.
    batch_items = max(2**22 // (8 + speller.longest), len(records.labels))
    tasks = (partial(speller.lines, make) for make in records.batches(batch_items))
    for lines in _in_order(tasks, min(thread_count(threads), _MOST_THREADS)):
        stream.write(lines.data)


def _syntax(records: Records, format: str) -> _Syntax:
    sides, widths, names = records.sides, records.figures, list(records.figures)
    if format == "fimi":
        return _Syntax("", partial(text.quoted, separator=" "), [""], [" ("], ")\n", " ")
    if format == "csv":
        return _Syntax(
            ",".join([*sides, *names]) + "\n",
            lambda label: text.quoted(label).replace('"', '""'),
            ['"', *['","'] * (len(sides) - 1)],
            ['",', *[","] * (len(names) - 1)],
            "\n",
            guards_formulas=True,
        )
    if format == "jsonl":
        first, *others = ["items"] if len(sides) == 1 else sides
        lists = [f'{{"{first}": [', *(f'], "{side}": [' for side in others)]
        figures = ['], "count": ', *(f', "{name}": ' for name in names[1:])]
        numbers = partial(Words.of_numbers, ["null"] * 3)
        return _Syntax("", text.json_label, lists, figures, "}\n", figures=numbers)

    def padded(before: Sequence[str], columns: Sequence[Array]) -> Words:
        forms = (f"{{:{width}{_TABLE_FORMS.get(name, '.4g')}}}" for name, width in widths.items())
        form = "".join(map(add, before, forms, strict=True))
        return Words.of(map(form.format, *(column.tolist() for column in columns), strict=True))

    header = [f"{name:>{width}}" for name, width in widths.items()]
    return _Syntax(
        "  ".join([*header, "itemset\n" if len(sides) == 1 else "rule\n"]),
        lambda label: text.terminal(text.quoted(label)),
        ["  ", *[" -> "] * (len(sides) - 1)],
        ["", *["  "] * (len(names) - 1)],
        "\n",
        figures=padded,
        figures_lead=True,
    )


class _Speller:
    def __init__(self, records: Records, syntax: _Syntax) -> None:
        self.syntax = syntax
        self.labels = LabelWords(
            map(syntax.label, records.labels), syntax.separator, syntax.guards_formulas
        )
        self.longest = int(self.labels.words.lengths.max(initial=0))
        self._latest: tuple[Sequence[Array], Words, list[int]] | None = None

    def lines(self, make: Callable[[], RecordBatch]) -> Array:
        lists, figures, rows = make()
        if rows is None:
            line = self._line([self.labels.joined(side) for side in lists], figures)
            return without_spare(side_by_side(line, len(figures[0])).text)
        # A line is then its row's head, a word for each item, and its row's tail.
        words, (_, heads, tails) = self._pool(figures)
        items = lists[0].ranks.reshape(len(rows), -1)
        numbers = np.empty((len(rows), items.shape[1] + 2), np.int32)
        numbers[:, 1:-1], numbers[:, 0], numbers[:, -1] = items, heads + rows, tails + rows
        numbers[:, 1] += self.labels.shift(items.shape[1])
        longest = items.shape[1] * self.longest + 2 * int(words.lengths[heads:].max())
        return without_spare(words.spelled(numbers, len(rows) * longest))

    def _line(self, sides: Sequence[Words], figures: Sequence[Array]) -> list[Words | str]:
        syntax = self.syntax
        lists: Iterable[Words | str] = chain(*zip(syntax.before_sides, sides, strict=True))
        cells = syntax.figures(syntax.before_figures, figures)
        return [cells, *lists, syntax.end] if syntax.figures_lead else [*lists, cells, syntax.end]

    def _pool(self, figures: Sequence[Array]) -> tuple[Words, list[int]]:
        """The labels, heads and tails. Batches that share their figures share this too."""
        if (latest := self._latest) is None or latest[0] is not figures:
            line = self._line([self.labels.words], figures)
            place = [part is self.labels.words for part in line].index(True)
            ends = (side_by_side(end, len(figures[0])) for end in (line[:place], line[place + 1 :]))
            latest = self._latest = figures, *pooled([self.labels.words, *ends])
        return latest[1:]


class LabelWords:
    """Each label in three spellings: after another label, at the start of a list, and alone."""

    def __init__(self, labels: Iterable[str], separator: str, guards_formulas: bool = False):
        alone = first = spelled = list(labels)
        if guards_formulas:
            alone = list(map(text.spreadsheet, spelled))
            first = [text.spreadsheet(label + ",")[:-1] for label in spelled]
        self.words = Words.of([*(separator + label for label in spelled), *first, *alone])
        self._n_labels = len(spelled)

    def shift(self, size: Any) -> Any:
        """From a rank to its word, for the first item of a list of this size."""
        return self._n_labels * (1 + (size == 1))

    def joined(self, lists: ItemLists) -> Words:
        """A word for each list."""
        numbers = lists.ranks.astype(np.int32)
        numbers[lists.offsets[:-1]] += self.shift(np.diff(lists.offsets))
        return self.words.joined(numbers, lists.offsets)


def _in_order(tasks: Iterable[Callable[[], Array]], threads: int) -> Iterator[Array]:
    """Each task's result, with the next few worked out meanwhile on the other cores."""
    if threads == 1:
        yield from (task() for task in tasks)
        return
    with ThreadPoolExecutor(threads) as pool:
        waiting: deque[Future[Array]] = deque()
        for task in tasks:
            waiting.append(pool.submit(task))
            if len(waiting) > 2 * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def _write_parquet(records: Records, stream: BinaryIO) -> None:
    labels = label_array(records.labels)
    types = dict.fromkeys(records.sides, pa.list_(labels.type))
    types |= dict.fromkeys(records.figures, pa.float64()) | {"count": pa.int64()}
    schema = pa.schema(types)
    with pq.ParquetWriter(stream, schema) as writer:
        for make in records.batches(1 << 19):
            lists, figures, rows = make()
            columns = [label_lists(*side, labels) for side in lists]
            columns += [values if rows is None else values[rows] for values in figures]
            writer.write_table(pa.table(columns, names=schema.names).cast(schema))
