"""Lines of numbers: FIMI, SPMF with its comments and `@ITEM=1=apple` names, and IBM's generator."""

import io
import re
from dataclasses import replace
from itertools import pairwise

import numpy as np

from minsup.data.assembly import assemble, noted, relabelled
from minsup.data.options import Options
from minsup.data.read.fimi import NotFimiError, read_fimi
from minsup.data.read.text import head_lines
from minsup.model.errors import InputError
from minsup.model.transactions import Transactions
from minsup.output.text import counted
lazy from minsup.data.layouts import from_grid
lazy from minsup.data.read.cutting import cut

_REMARK = re.compile(rb"\n[ \t]*[@#%][^\n]*")
_HASHTAGS = re.compile(rb"\s*(?:[@#]\w+[\s,;]*)+")
_NAME = re.compile(rb"\n[ \t]*@ITEM=(\d+)=([^\n]*)", re.IGNORECASE)
_SPMF = re.compile(rb"\n[ \t]*@(?:ITEM=|CONVERTED_FROM)", re.IGNORECASE)
_NUMBERS = re.compile(r"[0-9 \t]+")
_OTHER_SPMF = {
    "sequences": re.compile(r"(?=.* -1 )[-\d <>\[\]()., ]+ -2(?: +SUtility:\S+)?"),
    "items with utilities": re.compile(r"[\d ]+:-?[\d.]+:[-\d. ]+(?::[\d. ]+)?"),
    "uncertain items, with probabilities": re.compile(r"(?:\s*\d+ ?\([\d.eE-]+\))+"),
    "itemsets that were already mined": re.compile(r"[-\d =>]+#SUP:.*"),
}
_TELLING_LINES = 8


def read_numbers(text: bytes, name: str, options: Options) -> Transactions | None:
    """None if the text is neither FIMI nor SPMF, or could be a table of numbers."""
    if not options.allows_plain_baskets or options.sep not in (None, " "):
        return None
    whole, text = text, _without_remarks(text)
    has_remarks = len(text) < len(whole)
    is_spmf = has_remarks and bool(_SPMF.search(b"\n" + whole))
    lines = head_lines(text)
    if not lines:
        return None
    for kind, pattern in _OTHER_SPMF.items():
        is_spaced = any(" " in line for line in lines)
        if not options.is_literal and is_spaced and all(map(pattern.fullmatch, lines)):
            raise InputError(f"{name} is an SPMF file of {kind}, not of plain transactions.")
    if not is_spmf:
        if not all(map(_NUMBERS.fullmatch, lines)) or (not options.is_literal and _ids(lines)):
            return None
        is_named = has_remarks or bool(re.search(r"\.(dat|fimi)\b", name))
        if not options.layout and _could_be_table(lines, is_named):
            return None
    try:
        data = read_fimi(io.BytesIO(text), name)
    except NotFimiError as error:
        if is_spmf:
            raise InputError(f"{name} is not SPMF text. {error}") from error
        if not has_remarks:
            return None
        data = from_grid(cut(text, " "), replace(options, layout="basket", header=False))
    note = f"Read as {'SPMF' if has_remarks else 'FIMI'} text: one basket of numbers on each line."
    data = _named(data, whole) if is_spmf else data
    return noted(data, *[note] * (options.layout is None), layout="basket", header=False)


def read_ibm(text: bytes, name: str, options: Options) -> Transactions | None:
    """None unless the lines start with ids, as IBM's generator writes them."""
    if not options.allows_plain_baskets or options.is_literal or options.sep not in (None, " "):
        return None
    lines = head_lines(text)
    if not all(map(_NUMBERS.fullmatch, lines)) or not (form := _ids(lines)):
        return None
    grid, note = cut(text, " "), f"Read as IBM's generator writes: {' '.join(form)} on each line."
    if "length" not in form:
        chosen = replace(options, layout="long", transaction=("1", "2"), item=("3",), header=False)
        return noted(from_grid(grid, chosen), note)
    first = form.index("length") + 1
    lengths = grid.judged(grid.column(first - 1), lambda n: int(n) if n.isdecimal() else -1, float)
    if (is_wrong := lengths != grid.lengths - first).any():
        line = grid.lines[np.argmax(is_wrong)]
        raise InputError(f"Line {line:,} of {name} does not hold as many items as it says.")
    offsets, codes, _ = grid.filled(range(first, grid.width))
    return noted(assemble(offsets, codes, grid.code_count, grid.labels_at), note)


def _ids(lines: list[str]) -> list[str]:
    """What each line holds, if it is more than items."""
    rows = [[int(word[:18]) for word in line.split()] for line in lines]
    for ids, least in ((["customer", "transaction"], 2), (["transaction"], 4), ([], 8)):
        at = len(ids)
        if len(rows) >= least and all(row[at : at + 1] == [len(row) - at - 1] for row in rows):
            is_rising = all(one[:at] < other[:at] for one, other in pairwise(rows))
            if is_rising if ids else len(set(map(len, rows))) > 2:
                return [*ids, "length", "items"]
    # A line of FIMI never holds a number twice, and the ids rise.
    if len(rows) > 2 and all(len(row) == 3 and row[0] == row[1] for row in rows):
        is_rising = all(one[0] <= other[0] for one, other in pairwise(rows))
        return ["customer", "transaction", "item"] * (is_rising and rows[-1][0] > rows[0][0])
    return []


def _without_remarks(text: bytes) -> bytes:
    """Unless the lines that start with #, % or @ are mostly the data, as hashtags are."""
    if not any(mark in text for mark in (b"#", b"%", b"@")):
        return text
    remarks = _REMARK.findall(b"\n" + text)
    rest = _REMARK.sub(b"", b"\n" + text)[1:]
    is_data = len(remarks) > max(rest.count(b"\n"), 1) and all(map(_HASHTAGS.fullmatch, remarks))
    return text if is_data else rest


def _could_be_table(lines: list[str], is_named: bool) -> bool:
    """A file whose name says FIMI is doubted only if it is sorted as a long table is."""
    rows = [line.split() for line in lines]
    is_even = len(rows) > 1 and len(set(map(len, rows))) == 1
    is_narrow = is_even and len(rows[0]) in (2, 3)
    if is_named or len(rows) < _TELLING_LINES:
        firsts = [int(row[0][:18]) for row in rows]
        is_sorted = firsts == sorted(firsts) and 2 < len(set(firsts)) < 0.7 * len(rows)
        if is_narrow and is_sorted and len(set(lines)) == len(lines):
            return True
    if is_named:
        return False
    if any("\t" in line for line in lines) and not any(" " in line for line in lines):
        return True
    is_matrix = is_even and len(rows[0]) > 2 and all({"0", "1"}.issuperset(row) for row in rows)
    return is_matrix or (is_narrow and len(rows) >= _TELLING_LINES)


def _named(data: Transactions, text: bytes) -> Transactions:
    found = _NAME.findall(b"\n" + text)
    names = {number.decode(): label.decode().strip() for number, label in found}
    if not names:
        return data
    if unnamed := sum(not names.get(item) for item in data.items):
        data = noted(data, f"Kept the number of {counted(unnamed, 'item')} without a name.")
    return relabelled(data, lambda item: names.get(item) or item)
