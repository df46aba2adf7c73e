"""The content of a file decides which reader takes it."""

import re
import unicodedata
from dataclasses import replace
from functools import partial

from minsup.data.assembly import noted
from minsup.data.options import Options, settled
from minsup.data.read.formats.numbers import read_ibm, read_numbers
from minsup.data.read.sources import is_parquet, is_workbook
from minsup.data.read.text import HEAD, as_utf8
from minsup.model.errors import InputError
from minsup.model.transactions import Transactions
from minsup.output.text import counted
lazy from minsup.data.read.delimited import read_delimited
lazy from minsup.data.read.formats.arff import is_arff, read_arff
lazy from minsup.data.read.formats.books import read_listed
lazy from minsup.data.read.formats.json import read_json, refuse_json
lazy from minsup.data.read.formats.orange import read_basket
lazy from minsup.data.read.formats.parquet import read_parquet
lazy from minsup.data.read.formats.workbook import read_workbook
lazy from minsup.data.writing import read_written

_DIGITS = re.compile(rb"[0-9 \t\r\n]+")
_R_DATA = re.compile(rb"RD[ABX]\d\n|[BX]\n\0\0\0|A\n[23]\n\d{6}\n")


def from_content(content: bytes, name: str, options: Options) -> Transactions:
    data = _from_bytes(content, name, options)
    return replace(data, name=name, notes=(*data.notes, *_look_alike_notes(data.items)))


def _look_alike_notes(labels: list[str]) -> list[str]:
    """Labels stay as written, so "Milk" beside "milk" deserves a word."""
    joined = "\0".join(labels)
    if not joined.encode().translate(None, b"0123456789\0"):
        return []
    folded = unicodedata.normalize("NFKC", joined).casefold() + "\0"
    keys = folded.replace(".\0", "\0").split("\0")
    last_of = dict(zip(keys, labels, strict=False))
    if not (extra := len(labels) - len(last_of)):
        return []
    pairs = zip(labels, map(last_of.get, keys), strict=False)
    one, other = next(pair for pair in pairs if pair[0] != pair[1])
    return [
        f"Kept {counted(extra, 'item')} apart that only case, width or a full stop tell from "
        f"another, such as {one!r:.60} and {other!r:.60}."
    ]


def _from_bytes(content: bytes, name: str, options: Options) -> Transactions:
    if is_workbook(content):
        return settled(partial(read_workbook, content, name), options)
    if options.sheet is not None:
        raise InputError(f"{name} is no workbook, so it has no sheets.")
    if is_parquet(content):
        return read_parquet(content, name, options)
    if _R_DATA.match(content):
        raise InputError(
            f"{name} is an R data file (.rda, .RData or .rds), which only R reads. There, save a "
            'table with write.csv, or transactions with write(x, "baskets.csv", sep = ",").'
        )
    # FIMI's parser takes bytes, and such files are the largest.
    is_fimi = _DIGITS.fullmatch(content, 0, HEAD) and not any(map(content.__contains__, b"#%@"))
    if is_fimi and not options.encoding and (data := read_numbers(content, name, options)):
        return data
    text, notes = as_utf8(content, name, options.encoding)
    reading = {"encoding": options.encoding} if options.encoding else {}
    return noted(settled(partial(_from_text, text, name), options), *notes, **reading)


def _from_text(text: bytes, name: str, options: Options) -> Transactions:
    if not text or text.isspace():
        raise InputError(f"There are no transactions: {name} is empty.")
    if is_arff(text):
        return read_arff(text, name, options)
    if text[:200].lstrip().lower().startswith((b"<!doctype", b"<html", b"<?xml", b"%pdf-")):
        raise InputError(f"{name} is a web page or a document, not a table. Save the data as CSV.")
    for read in (read_written, read_json, read_numbers, read_ibm, read_basket, read_listed):
        if (data := read(text, name, options)) is not None:
            return data
    refuse_json(text, name)
    return read_delimited(text, name, options)
