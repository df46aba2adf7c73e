"""Transactions as a file that `load` reads back, and as a short table in a notebook."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import starmap

import numpy as np
lazy import pandas as pd
lazy import pyarrow as pa
lazy import pyarrow.parquet as pq

from minsup.data.assembly import relabelled
from minsup.data.options import Options
from minsup.data.read.delimited import read_delimited
from minsup.model.errors import InputError
from minsup.model.transactions import Transactions
from minsup.output import text
from minsup.output.files import format_for, opened_file
from minsup_engines.common.rows import longest_of
lazy from minsup.output.frames import PREVIEW_ROWS, preview_html

_BATCH_ROWS = 10_000
_SHOWN_ITEMS = 20
_CSV_START = b"transaction,item 1,item 2"
_FIMI_LABEL = re.compile(r"0|[1-9][0-9]{0,17}")


def write(data: Transactions, path: str | os.PathLike[str], format: str | None) -> None:
    chunks = spelled_as(data, format or format_for(path).replace("table", "csv"))
    with opened_file(path) as stream:
        stream.writelines(chunks)


def spelled_as(data: Transactions, format: str) -> Iterator[bytes]:
    """The bytes of the file, a part at a time."""
    labels = list(map(str, data.items))
    if format == "parquet":
        return iter([_parquet(data, labels)])
    if format == "jsonl":
        # As a record, no basket can be taken for the row of a table.
        return _lines(data, list(map(text.json_label, labels)), '{{"items": [{1}]}}\n', ", ")
    if format == "csv":
        longest = longest_of(data.offsets)
        header = _CSV_START + b"".join(b",item %d" % n for n in range(3, longest + 1)) + b"\n"
        cells = [text.quoted("'" * _needs_guard(label) + label) for label in labels]
        return _lines(data, cells, "{0},{1}\n", ",", header)
    if format != "fimi":
        raise InputError(f"format must be csv, jsonl, parquet or fimi, not {format!r}.")
    if not np.diff(data.offsets).all() or not all(map(_FIMI_LABEL.fullmatch, labels)):
        raise InputError("A FIMI file holds only numbers and no empty basket. Write a .csv file.")
    return _lines(data, labels, "{1}\n", " ")


def read_written(content: bytes, name: str, options: Options) -> Transactions | None:
    """None unless this is CSV as `write` makes it, to be read as it was written."""
    is_told = options.layout or options.sep or options.header is not None
    if not content.startswith(_CSV_START) or is_told or not options.allows_plain_baskets:
        return None
    chosen = replace(options, layout="basket", sep=",", header=True, transaction=("transaction",))
    data = replace(read_delimited(content, name, chosen), reading={})
    return relabelled(data, lambda cell: cell[cell[0] == "'" and _needs_guard(cell) :])


def _needs_guard(label: str) -> bool:
    """A spreadsheet would run it. One that only looks guarded gets a guard too, so all come off."""
    bare = label.lstrip("'")
    return text.spreadsheet(bare) != bare


def _lines(
    data: Transactions, labels: list[str], line: str, mark: str, header: bytes = b""
) -> Iterator[bytes]:
    yield header
    spelled = replace(data, items=labels)
    for start in range(0, len(data), _BATCH_ROWS):
        baskets = map(mark.join, spelled[start : start + _BATCH_ROWS])
        yield "".join(starmap(line.format, enumerate(baskets, start + 1))).encode()


def _parquet(data: Transactions, labels: list[str]) -> bytes:
    items = pa.array(labels, pa.large_string()).take(data.codes)
    stream = pa.BufferOutputStream()
    pq.write_table(pa.table({"items": pa.LargeListArray.from_arrays(data.offsets, items)}), stream)
    return bytes(stream.getvalue())


def as_html(data: Transactions) -> str:
    baskets = list(data[:PREVIEW_ROWS])
    shown = [
        text.itemset(basket[:_SHOWN_ITEMS]) + ", …" * (len(basket) > _SHOWN_ITEMS)
        for basket in baskets
    ]
    head = pd.DataFrame({"items": shown, "length": list(map(len, baskets))})
    return preview_html(head, len(data), repr(data)[1:-1], data.notes)
