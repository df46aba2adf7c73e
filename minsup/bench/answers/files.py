"""Reading a file of itemsets: any that `minsup mine` writes, FIMI's, SPMF's, or `count:a;b`."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
lazy import pyarrow.parquet as pq

from minsup.bench.answers.answer import NO_COUNT, Answer
from minsup.bench.outsiders.peers import Found
from minsup.data.read.sources import opened
from minsup.model.errors import InputError
from minsup.output import text

_NUMBER = r"(?P<count>[-+]?[0-9][0-9.eE+-]*%?)"
_CSV_HEADER = re.compile(r'"?itemset"?,"?count"?(,|\s|$)')
_TABLE_HEADER = re.compile(r"\s*count +support +itemset\s*$", re.MULTILINE)
_TABLE_ROW = re.compile(rf" *{_NUMBER} +\S+%  (?P<items>.*)")
_SAMPLE_LINES = 200


class _Notation(NamedTuple):
    """One itemset a line."""

    pattern: str  # for Python's `re` and for Arrow's RE2 alike
    separator: str


_NOTATIONS = (
    _Notation(rf"^(?P<items>.*)\(\s*{_NUMBER}\s*\)$", " "),
    _Notation(rf"^(?P<items>.*)#SUP:\s*{_NUMBER}(?:\s+#.*)?$", " "),
    _Notation(rf"^{_NUMBER}\s*:(?P<items>.*)$", ";"),
)


def read_answer_file(path: str, labels: Collection[str]) -> Answer:
    """From a file, which may be compressed, or from standard input if `path` is "-"."""
    with opened(path) as stream:
        return read_answer(stream.read(), labels)


def read_answer(content: bytes, labels: Collection[str]) -> Answer:
    """The itemsets in a file's unpacked `content`. The data's `labels` settle what is ambiguous.

    >>> read_answer(b"1 2 #SUP: 40\\n3 #SUP: 50", {"1", "2", "3"}).per_size
    [1, 1]
    """
    try:
        if content.startswith(b"PAR1") and content.endswith(b"PAR1"):
            return Answer.of(_parquet(content))
        is_utf16 = content.startswith((b"\xff\xfe", b"\xfe\xff"))  # as PowerShell's > writes
        whole = content.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")
        if _CSV_HEADER.match(whole):
            return Answer.of(_csv(whole, labels))
        if header := _TABLE_HEADER.match(whole):
            shown = {text.terminal(label): label for label in labels}
            return Answer.of(_table(whole[header.end() :])).renamed(lambda s: shown.get(s, s))
        if re.match(r'\s*\{\s*"(items|count)"\s*:', whole):
            return Answer.of(_json_lines(whole))
        return _lines(whole, labels)
    except InputError:
        raise
    except (csv.Error, pa.ArrowException, ValueError, KeyError, TypeError, IndexError) as error:
        reason = f"{type(error).__name__}: {str(error)[:200]}"
        raise InputError(f"The answer is damaged or cut short. {reason}") from None


def _count(value: Any) -> int | None:
    if value is None or value == "":
        return None
    number = re.fullmatch(r"[-+]?[0-9]{1,18}(\.0*)?|[0-9.]{1,18}[eE]\+?0?[0-9]", str(value))
    if not number or float(value) % 1:
        raise InputError(
            f"The answer has {str(value)[:40]} for a count. Give the number of transactions, not "
            "a share."
        )
    return int(float(value))


def _split(itemset: str, separator: str) -> list[str]:
    """Items with `separator` between them, in CSV's quotes where they hold it."""
    quoted = r'"((?:[^"]|"")*)"'
    parts = re.findall(rf"\s*{quoted}(?:{separator}|$)|(.+?)(?:{separator}|$)", itemset, re.DOTALL)
    return [bare or inner.replace('""', '"') for inner, bare in parts]


def _parquet(content: bytes) -> Found:
    table = pq.read_table(pa.BufferReader(content), columns=["itemset", "count"])
    return zip(table["itemset"].to_pylist(), map(_count, table["count"].to_pylist()), strict=True)


def _csv(whole: str, labels: Collection[str]) -> Found:
    rows = filter(None, csv.reader(io.StringIO(whole, newline=""), strict=True))
    next(rows)
    for row in rows:
        items = _split(row[0], ", ?")
        # The apostrophe that keeps a spreadsheet from running the cell is no part of the item.
        if items and items[0] not in labels and text.spreadsheet(row[0][1:]) == row[0]:
            items = _split(row[0][1:], ", ?")
        yield items, _count(row[1])


def _table(rows: str) -> Found:
    for line in filter(str.strip, rows.replace("\r", "").split("\n")):
        if not (row := _TABLE_ROW.match(line)):
            raise InputError(f"The answer has a line that is no row of its table: {line[:80]!r}")
        yield _split(row["items"], ", "), _count(row["count"])


def _json_lines(whole: str) -> Found:
    rows = map(json.loads, filter(str.strip, whole.split("\n")))
    return ((row["items"], _count(row.get("count"))) for row in rows)


def _lines(whole: str, labels: Collection[str]) -> Answer:
    """A line that does not follow the file's notation is taken as items without a count."""
    # Quotes are special only where some item needs them, so that a stray one spoils one line.
    is_quoted = '"' in whole and any(text.quoted(label, " ") != label for label in labels)
    if is_quoted and any("\n" in label or "\r" in label for label in labels):
        lines = pa.array(re.findall(r'(?:"[^"]*"|[^\r\n])+', whole), pa.large_string())
    else:
        unix = whole.replace("\r", "\n")
        lines = pc.split_pattern(pa.array([unix], pa.large_string()), "\n").flatten()
    lines = pc.ascii_trim(lines, " ")
    lines = lines.filter(pc.not_equal(lines, ""))
    notation = _notation_of(lines[:_SAMPLE_LINES].to_pylist(), labels)
    parts = pc.extract_regex(lines, f"(?s){notation.pattern[:-1]}\\s*$")
    itemsets = pc.coalesce(pc.struct_field(parts, "items"), lines)
    numbers = pc.fill_null(pc.struct_field(parts, "count"), "").dictionary_encode()
    values = (_count(number) for number in numbers.dictionary.to_pylist())
    counts = np.array([NO_COUNT if n is None else n for n in values], np.int64)
    if is_quoted or notation.separator != " " or any(re.search(r"\s", label) for label in labels):
        listed = (list(_items(each, notation, labels)) for each in itemsets.to_pylist())
        lists = pa.array(listed, pa.list_(pa.string()))
        items, rows = lists.flatten(), pc.list_parent_indices(lists)
    else:
        lists = pc.ascii_split_whitespace(itemsets)
        is_item = pc.not_equal(lists.flatten(), "")
        items, rows = lists.flatten().filter(is_item), pc.list_parent_indices(lists).filter(is_item)
    coded = items.dictionary_encode()
    return Answer(
        coded.dictionary.to_pylist(),
        np.bincount(rows.to_numpy(), minlength=len(lines)),
        coded.indices.to_numpy(),
        counts[numbers.indices.to_numpy()],
    )


def _items(itemset: str, notation: _Notation, labels: Collection[str]) -> Iterator[str]:
    for item in _split(itemset.strip(" "), " +" if notation.separator == " " else ";"):
        if item in labels:
            yield item
        elif item.strip():
            yield item.strip()


def _notation_of(lines: Iterable[str], labels: Collection[str]) -> _Notation:
    """The one that most lines follow, and then the one that gives most items of the data."""

    def merit(notation: _Notation) -> tuple[int, int]:
        matches = filter(None, (re.match(notation.pattern, s.strip(), re.DOTALL) for s in lines))
        itemsets = [list(_items(match["items"][:2000], notation, labels)) for match in matches]
        return len(itemsets), sum(item in labels for items in itemsets for item in items)

    return max(_NOTATIONS, key=merit)
