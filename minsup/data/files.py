"""The content of a file decides which reader takes it."""

from minsup.data.assembly import noted
from minsup.data.delimited import Table, as_utf8, delimited_table
from minsup.data.formats.arff import is_arff, read_arff
from minsup.data.formats.json import read_json
from minsup.data.formats.numbers import read_numbers
from minsup.data.formats.parquet import read_parquet
from minsup.data.formats.workbook import workbook_table
from minsup.data.layouts import from_grid
from minsup.data.options import Options
from minsup.data.sources import is_parquet, is_workbook
from minsup.model.errors import InputError
from minsup.model.transactions import Transactions


def from_content(content: bytes, name: str, options: Options) -> Transactions:
    if is_workbook(content):
        return _from_table(workbook_table(content, name, options), options)
    if options.sheet is not None:
        raise InputError(f"{name} is no workbook, so it has no sheets.")
    if is_parquet(content):
        return read_parquet(content, name, options)
    text, notes = as_utf8(content, name, options.encoding)
    reading = {"encoding": options.encoding} if options.encoding else {}
    return noted(_from_text(text, name, options), *notes, **reading)


def _from_text(text: bytes, name: str, options: Options) -> Transactions:
    if is_arff(text):
        return read_arff(text, name, options)
    if text[:200].lstrip().lower().startswith((b"<!doctype", b"<html", b"<?xml", b"%pdf-")):
        raise InputError(f"{name} is a web page or a document, not a table. Save the data as CSV.")
    for read in (read_json, read_numbers):
        if (data := read(text, name, options)) is not None:
            return data
    return _from_table(delimited_table(text, name, options), options)


def _from_table(table: Table, options: Options) -> Transactions:
    return noted(from_grid(table.grid, options), *table.notes, **table.reading)
