"""Cut delimited UTF-8 text into cells: a little with `csv`, much with PyArrow."""

import csv
import io
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from minsup.data.arrays import looked_up, without_places
from minsup.data.assembly import picker
from minsup.data.read.grid import BLANK, Grid
from minsup.data.read.iterables import coded, coded_rows
from minsup.data.read.room import require_room_for_text
from minsup.model.errors import InputError
from minsup.model.limits import thread_count
from minsup_engines.runtime.compiled import Array

# Below this, `csv` is done before PyArrow is imported, and no cell passes its limit of 128 KiB.
_LITTLE = 100_000
_BLOCK_BYTES = 1 << 19  # with the arrays made from it, this stays in the cache
_LINE_END = ord("\n")
_STAND_IN = "\x1f"  # for a separator of several bytes


class _Share(NamedTuple):
    """The lines that one thread has coded, block by block."""

    texts: Any  # of its codes, in Arrow
    codes: list[Array]
    row_ends: list[Array]


def cut(text: bytes, separator: str, quote: str = '"') -> Grid:
    """The cells, trimmed and unquoted, of text whose lines end in LF.

    A space as separator stands for any run of white space.
    """
    mark = separator if len(separator.encode()) == 1 else _STAND_IN
    if mark in (" ", _STAND_IN):
        text = text.replace(b"\t" if mark == " " else separator.encode(), mark.encode())
    text += b"" if text.endswith(b"\n") else b"\n"
    grid = (_by_csv if len(text) < _LITTLE else _by_arrow)(text, mark, quote, separator)
    if separator == " ":
        blanks = np.flatnonzero(grid.codes == BLANK)
        offsets, codes = without_places(grid.offsets, grid.codes, blanks)
        grid = replace(grid, offsets=offsets, codes=codes)
    return grid.trimmed()


def parts(text: str, mark: str) -> list[str]:
    """The items of a list in one piece of text. Each may stand in either kind of quotes."""
    end = re.escape(mark)
    quoted = """'([^']*+)'|"([^"]*+)"|\u2018([^\u2019]*+)\u2019|“([^”]*+)”"""
    part = rf"(?s)\s*+(?:(?:{quoted}) *?|((?:(?!{end}).)*+))(?:{end}|\Z)"
    return [item for found in re.findall(part, text) if (item := "".join(found).strip())]


def _by_csv(text: bytes, mark: str, quote: str, separator: str) -> Grid:
    text = _requoted(text, mark, quote) if quote.encode() in text else text
    reader = csv.reader(io.StringIO(text.decode()), delimiter=mark, quotechar=quote)
    rows, lines = [], [1]
    for row in reader:
        rows.append(row)
        lines.append(reader.line_num + 1)
    offsets, codes, cells = coded_rows(rows)
    trimmed = (cell and cell.replace(mark, separator).strip() for cell in cells)
    recode, values = coded((cell or None for cell in trimmed), len(cells))
    return Grid(offsets, recode[codes], len(values), picker(values), np.array(lines[:-1]))


def _by_arrow(text: bytes, mark: str, quote: str, separator: str) -> Grid:
    """Arrow's kernels code the cells where they lie, so all further work is on the few that differ.

    Its CSV reader takes no ragged rows or titles, and copies every cell first.
    """
    require_room_for_text(text, mark.encode())
    shares = _shares(text, mark, quote)
    blank = _arrow(pa.large_string(), 1, np.zeros(2, np.int64), b"")
    cells = pa.concat_arrays([blank, *(share.texts for share in shares)])
    cells = cells if mark == separator else pc.replace_substring(cells, mark, separator)
    encoded = cells.dictionary_encode()
    recode, values = _numpy(encoded.indices, np.int32), encoded.dictionary

    codes = np.empty(sum(len(each) for share in shares for each in share.codes), np.int32)
    offsets = np.zeros(1 + sum(len(each) for share in shares for each in share.row_ends), np.int64)
    place, row, first = 0, 1, 1
    for share in shares:
        for own, row_ends in zip(share.codes, share.row_ends, strict=True):
            looked_up(recode[first:], own, codes[place : place + len(own)])
            np.add(row_ends, np.int64(place + 1), out=offsets[row : row + len(row_ends)])
            place, row = place + len(own), row + len(row_ends)
        first += len(share.texts)
    lines = np.arange(1, len(offsets), dtype=np.int32)
    if b"\n" in values.buffers()[2].to_pybytes():
        breaks = _numpy(pc.count_substring(values, "\n"), np.int64)
        lines[1:] += np.cumsum(breaks[codes])[offsets[1:-1] - 1]

    def values_at(wanted: Array) -> list[Any]:
        places = _arrow(pa.int64(), len(wanted), wanted.astype(np.int64))
        return list(values.take(places).to_pylist())

    return Grid(offsets, codes, len(values), values_at, lines)


def _shares(text: bytes, mark: str, quote: str) -> list[_Share]:
    octets = np.frombuffer(text, np.uint8)
    cuts = {text.find(b"\n", start) + 1 for start in range(_BLOCK_BYTES, len(text), _BLOCK_BYTES)}
    blocks = [octets[start:end] for start, end in pairwise(sorted({0, *cuts, len(text)}))]
    size = -(-len(blocks) // thread_count(None))
    dealt = [blocks[start : start + size] for start in range(0, len(blocks), size)]
    with ThreadPoolExecutor(len(dealt)) as pool:
        shares = list(pool.map(partial(_coded, mark=mark, quote=quote), dealt))
    if not all(shares):  # quotes as people type them, or a cut within a quoted cell
        shares = [_coded([np.frombuffer(_requoted(text, mark, quote), np.uint8)], mark, quote)]
    return list(filter(None, shares))


def _coded(blocks: list[Array], mark: str, quote: str) -> _Share | None:
    is_small = sum(map(len, blocks)) < 2**31
    kind, width = (pa.string(), np.int32) if is_small else (pa.large_string(), np.int64)
    cells, row_ends = [], []
    for block in blocks:
        if (places := _cell_ends(block, ord(mark), ord(quote))) is None:
            return None
        ends = np.zeros(len(places) + 1, width)
        np.add(places, 1, out=ends[1:], casting="unsafe")
        cells.append(_arrow(kind, len(places), ends, block))
        row_ends.append(np.flatnonzero(block.take(places) == _LINE_END).astype(width))
    chunks = pa.chunked_array(cells).dictionary_encode().chunks
    texts = chunks[-1].dictionary.cast(pa.large_string())
    texts = pc.utf8_slice_codeunits(texts, 0, -1)  # each came with the mark that ends it
    if pc.any(is_quoted := pc.starts_with(texts, quote)).as_py():
        inner = pc.replace_substring(pc.utf8_slice_codeunits(texts, 1, -1), 2 * quote, quote)
        texts = pc.if_else(is_quoted, inner, texts)
    codes = [_numpy(chunk.indices, np.int32) for chunk in chunks]
    return _Share(pc.utf8_trim_whitespace(texts), codes, row_ends)


def _cell_ends(block: Array, mark: int, quote: int) -> Array | None:
    """None unless quotes only open and close whole cells, or are doubled within them."""
    is_quote = block == quote
    is_special = (block == mark) | (block == _LINE_END) | is_quote
    places = np.flatnonzero(is_special)
    if not is_quote.any():
        return places
    quotes = places.compress(is_quote := is_quote.take(places))
    is_tidy = is_special.take(quotes[::2] - 1).all() and is_special.take(quotes[1::2] + 1).all()
    if len(quotes) % 2 or not is_tidy:
        return None
    return places.compress(~(np.logical_xor.accumulate(is_quote) | is_quote))


def _arrow(kind: Any, length: int, *buffers: Any) -> Any:
    """`pa.array` and `to_numpy` would import pandas."""
    return pa.Array.from_buffers(kind, length, [None, *map(pa.py_buffer, buffers)])


def _numpy(array: Any, kind: type) -> Array:
    return np.frombuffer(array.buffers()[1], kind, array.offset + len(array))[array.offset :]


def _requoted(text: bytes, mark: str, quote: str) -> bytes:
    """Standard quoting for what people type: `a, "b, c"`, `"Best" tea` and `12" pie`.

    `csv` would cut the first and drop the quotes of the second. At a quote that is never closed
    it would take the rest of the file as one cell.
    """
    typed, end = text.decode(), re.escape(mark) + "\n"
    space = rf"[^\S{end}]*+"
    cell = re.compile(
        rf"(?<![^{end}]){space}(?:({quote}(?:[^{quote}]++|{quote * 2})*+{quote}){space}(?![^{end}])"
        rf"|({quote}[^{quote}\n]*+{quote}[^{end}]*+)|([^{end}{quote}]*+{quote}[^{end}]*+))"
    )

    def standard(found: re.Match[str]) -> str:
        if found[3] and found[3][0] == quote == '"':
            start = typed.rfind("\n", 0, found.start()) + 1
            if typed.count(quote, start, found.end()) % 2:
                line = typed.count("\n", 0, start) + 1
                raise InputError(
                    f"The quote that opens a cell on line {line:,} is not closed at the end of a "
                    'cell. Write a quote inside a cell as "", and quote the whole cell.'
                )
        return found[1] or quote + (found[2] or found[3]).replace(quote, 2 * quote) + quote

    return cell.sub(standard, typed).encode()
