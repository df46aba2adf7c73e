"""Results as pandas frames, and frames as files and as tables in a notebook."""

from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from typing import Any, BinaryIO, Literal, get_args

import numpy as np
lazy import pandas as pd
lazy import pyarrow as pa

from minsup.model.errors import InputError
from minsup.model.item_lists import (
    ItemLists,
    collector_paused,
    frozensets,
    label_array,
    label_lists,
    label_objects,
)
from minsup.model.result import ARRAY_BYTES
from minsup.output import text
from minsup.output.records import LabelWords

ItemForm = Literal["lists", "text", "sets"]

PREVIEW_ROWS = 10
# Generous sizes of one list and of each of its items, in each form.
FORM_BYTES = {"lists": ARRAY_BYTES, "text": (80, 40), "sets": (320, 70)}


def checked_form(items: ItemForm) -> ItemForm:
    if items not in get_args(ItemForm):
        raise InputError(f'items must be "lists", "text" or "sets", not {items!r}.')
    return items


def frame_of(columns: dict[str, Any]) -> pd.DataFrame:
    """A frame of these very arrays."""
    # For a small result, making an index of the names takes as long as all the rest.
    arrays = dict(enumerate(columns.values()))
    frame = pd.DataFrame(arrays, pd.RangeIndex.from_range(range(len(arrays[0]))), copy=False)
    frame.columns = _index_of(tuple(columns)).view()
    return frame


@cache
def _index_of(names: tuple[str, ...]) -> pd.Index:
    return pd.Index(names)


def item_column(lists: ItemLists, labels: Sequence[Any], items: ItemForm) -> Any:
    """A column for a frame: Arrow lists of labels, text such as "milk, tea", or frozensets."""
    if checked_form(items) == "lists":
        return pd.arrays.ArrowExtensionArray(label_lists(*lists, label_array(labels)))
    if items == "text":
        return _text_array(lists, labels).to_pandas().array
    objects, sizes = label_objects(labels), np.diff(lists.offsets)
    sets = np.empty(len(sizes), object)
    with collector_paused():
        for size in np.flatnonzero(np.bincount(sizes)):
            rows = np.flatnonzero(sizes == size)
            ranks = lists.ranks[lists.offsets[rows, np.newaxis] + np.arange(size)]
            sets[rows] = np.fromiter(frozensets(ranks, objects), object, len(rows))
    return sets


def _text_array(lists: ItemLists, labels: Iterable[Any]) -> pa.Array:
    words = LabelWords(map(text.quoted, labels), ", ").joined(lists)
    offsets = np.append(words.starts, words.lengths.sum())
    buffers = pa.py_buffer(offsets), pa.py_buffer(words.text)
    return pa.LargeStringArray.from_buffers(len(words.lengths), *buffers)


def write_frame(frame: pd.DataFrame, stream: BinaryIO, format: str) -> None:
    """Write a frame of plain values, without its index. Items must be text already."""
    if format == "parquet":
        frame.to_parquet(stream, index=False)
    elif format == "jsonl":
        lines = frame.to_json(orient="records", lines=True, force_ascii=False, double_precision=15)
        stream.write(lines.encode() if len(frame) else b"")
    elif format == "csv":
        stream.write(csv_bytes(frame))
    elif format == "table":
        shown = _with_text(frame, text.terminal)
        table = shown.to_string(index=False, na_rep="", float_format="{:.4g}".format)
        stream.write((table if len(frame) else "  ".join(shown.columns)).encode() + b"\n")
    else:
        raise InputError(f"This can be written as table, csv, jsonl, parquet, not as {format}.")


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """No cell or column name is one that a spreadsheet would run as a formula."""
    return _with_text(frame, text.spreadsheet).to_csv(index=False, lineterminator="\n").encode()


def _with_text(frame: pd.DataFrame, spell: Any) -> pd.DataFrame:
    spelled = frame.copy()
    for place, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            cells = [spell(c) if isinstance(c, str) else c for c in frame.iloc[:, place]]
            spelled.isetitem(place, label_objects(cells))
    return spelled.rename(columns=spell)


def preview_html(head: pd.DataFrame, n_rows: int, summary: str, notes: Iterable[str] = ()) -> str:
    """For `_repr_html_`: a summary over the first rows of `n_rows`."""
    lines = [f"<b>{escape(summary)}</b>", *map(escape, notes)]
    table = head.to_html(na_rep="", float_format="{:.4g}".format, border=0) if len(head) else ""
    more = f"<p>and {n_rows - len(head):,} more</p>" if n_rows > len(head) else ""
    # The classes keep MathJax from reading a label such as $a_b$ as a formula.
    opening = '<div class="tex2jax_ignore mathjax_ignore">'
    return f"{opening}<p>{'<br>'.join(lines)}</p>{table}{more}</div>"
