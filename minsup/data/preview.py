"""A file as it is, beside how it was understood, for those who may want to correct the reading."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from minsup.data.loading import load_with
from minsup.data.options import AmbiguityError, Readings
from minsup.data.read.formats.cells import cell_text
from minsup.data.read.formats.parquet import parquet_frame
from minsup.data.read.formats.workbook import sheet_names, top_rows
from minsup.data.read.sources import Upload, is_parquet, is_workbook, opened, read_upload
from minsup.data.read.text import as_utf8
from minsup.model.errors import InputError
from minsup.model.transactions import Transactions
from minsup.output.text import itemset
lazy from minsup.data.catalog import CATALOG

SHOWN_ROWS = 50
_SHOWN_LETTERS = 300
_TOP_BYTES = 1 << 17


@dataclass
class Preview:
    """Either `data` or a `problem`. `readings` has the options for each plausible reading."""

    lines: list[str] = field(default_factory=list)
    columns: list[Any] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    data: Transactions | None = None
    problem: str = ""
    readings: Readings = field(default_factory=dict)


def preview(upload: Upload, options: dict[str, Any]) -> Preview:
    found = Preview()

    def on_columns(names: list[Any]) -> None:
        found.columns = found.columns or names

    try:
        content = read_upload(upload)
        if is_workbook(content):
            found.sheets = sheet_names(content, upload.name)
        with suppress(InputError):  # loading names the cause better
            found.lines = _top_lines(content, upload.name, options)
        found.data = load_with(upload, {**options, "on_columns": on_columns})
    except AmbiguityError as error:
        found.problem, found.readings = error.question, error.readings
    except InputError as error:
        found.problem = str(error)
    return found


def catalog_lines(name: str) -> list[str]:
    with opened(CATALOG[name].path(download=False)) as stream:
        return _first_lines(stream.read(_TOP_BYTES))


def basket_lines(data: Transactions) -> list[str]:
    """The first transactions, as text."""
    lines = []
    for row in range(min(len(data), SHOWN_ROWS)):
        codes = data.codes[data.offsets[row] : data.offsets[row + 1]][:_SHOWN_LETTERS]
        lines.append(
            _clipped("{" + itemset(data.items[code] for code in codes).replace("\n", " ") + "}")
        )
    return lines


def _top_lines(content: bytes, name: str, options: dict[str, Any]) -> list[str]:
    if is_workbook(content):
        rows = top_rows(content, name, options.get("sheet"), SHOWN_ROWS)
    elif is_parquet(content):
        frame = parquet_frame(content, name).head(SHOWN_ROWS)
        rows = [list(frame.columns), *frame.itertuples(index=False)]
    else:
        return _first_lines(as_utf8(content, name, options.get("encoding"))[0][:_TOP_BYTES])
    return [_clipped(" | ".join(cell_text(cell) or "" for cell in row)) for row in rows]


def _first_lines(text: bytes) -> list[str]:
    return [_clipped(line.decode(errors="ignore")) for line in text.splitlines()[:SHOWN_ROWS]]


def _clipped(line: str) -> str:
    return line if len(line) <= _SHOWN_LETTERS else line[:_SHOWN_LETTERS] + "…"
