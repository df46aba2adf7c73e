"""Delimited text: which mark separates the cells, and which one quotes them."""

import re
from collections import Counter
from itertools import dropwhile

from minsup.data.assembly import noted
from minsup.data.infer import vocabulary
from minsup.data.layouts import from_grid
from minsup.data.options import Options, ambiguity, separator_name
from minsup.data.read.cutting import cut
from minsup.data.read.formats.orange import read_orange
from minsup.data.read.text import HEAD, head_lines
from minsup.model.transactions import Transactions

WIDE_COMMA = "\N{FULLWIDTH COMMA}"
_MARKS = f",;\t|{WIDE_COMMA}\N{IDEOGRAPHIC COMMA}\N{FULLWIDTH SEMICOLON}"
_NUMBERS = re.compile(r"[\d \t]*")
_QUOTED = {
    '"': re.compile(rf'(?<![^{_MARKS}\s])"(?:[^"]|"")*+"'),
    "'": re.compile(rf"(?<![^{_MARKS}\s])'[^'\n]*+'(?![^{_MARKS}\s])"),
}
_EXCEL_HINT = re.compile(rb'"?sep=([^\n])"?[,;]*\n', re.IGNORECASE)
_TABLE_RULE = re.compile(rb"^\|?(?: *:?-{3,}:? *\|)+(?: *:?-+:?)? *$", re.MULTILINE)
_WORD = re.compile(r"\b(?!(?:NA|NaN|Inf|TRUE|FALSE)\b)[^\W\d]")


def read_delimited(text: bytes, name: str, options: Options) -> Transactions:
    separator = options.sep
    if hint := _EXCEL_HINT.match(text):
        separator, text = separator or hint[1].decode(errors="replace"), text[hint.end() - 1 :]
    if _TABLE_RULE.search(text, 0, HEAD):  # Markdown, whose outer bars separate nothing
        text = re.sub(rb"(?m)^ *\|", b"", _TABLE_RULE.sub(b"", text))
    head = "\n".join(head_lines(text))
    quote = _quote(head)
    lines = _QUOTED[quote].sub("0", head).split("\n")
    separator = separator or _naming(head, options) or _separator(lines, text, name)
    notes = []
    if separator == WIDE_COMMA:  # whoever types one width of comma also types the other
        text = text.replace(WIDE_COMMA.encode(), b",")
    mark = separator.replace(WIDE_COMMA, ",")
    if mark in ",;\t" and '"' in head and not any(map(_WORD.search, lines)) and b"NA" in text:
        text, count = _without_bare_na(text, mark.encode())
        if count:
            notes.append(f"Took each NA without quotes as missing, as R writes it: {count:,}.")
    grid = cut(text, mark, quote)
    if separator == "\t" and (data := read_orange(text, grid, name, options)) is not None:
        return data
    if not options.sep and grid.width > 1:
        notes.insert(0, f"Split lines at every {separator_name(separator)}.")
    reading = {"sep": separator} if options.sep or grid.width > 1 else {}
    return noted(from_grid(grid, options), *notes, **reading)


def _quote(head: str) -> str:
    """Single quotes count only where they enclose all words, as an apostrophe may start one."""
    rest, count = _QUOTED["'"].subn("0", head)
    lines = rest.split("\n")
    return "'" if count and sum(map(bool, map(_WORD.search, lines))) <= len(lines) / 2 else '"'


def _without_bare_na(text: bytes, mark: bytes) -> tuple[bytes, int]:
    parts = text.split(b'"')
    outside, count = re.subn(
        rb"NA(?<![^%b\n]NA)(?![^%b\n])" % (mark, mark), b"", b'"'.join(parts[::2])
    )
    parts[::2] = outside.split(b'"')
    return b'"'.join(parts), count


def _naming(head: str, options: Options) -> str | None:
    """The mark between the columns that the user has named."""
    wanted = {vocabulary.folded(name) for name in (*options.transaction, *options.item)}
    if not wanted or any(name.isdigit() or not name for name in wanted):
        return None
    for line in head.split("\n")[:20]:
        for mark in filter(line.__contains__, _MARKS):
            if wanted <= set(map(vocabulary.folded, line.split(mark))):
                return mark
    return None


def _separator(lines: list[str], text: bytes, name: str) -> str:
    counts = {mark: [line.count(mark) for line in lines] for mark in _MARKS}
    if any(counts[WIDE_COMMA]) and not (all(counts[","]) and _is_steady(counts[","])):
        counts[WIDE_COMMA] = list(map(sum, zip(counts.pop(","), counts[WIDE_COMMA], strict=True)))
    reach = {mark: sum(map(bool, counts[mark])) for mark in counts}
    widest = max(reach.values())
    marks = [mark for mark in counts if reach[mark] and 2 * reach[mark] >= widest]
    spaced = sum(" " in line.strip() for line in lines)
    if spaced and all(map(_NUMBERS.fullmatch, lines)):
        return " "
    if len(marks) > 1:
        return _best_of({mark: counts[mark] for mark in sorted(marks, key=lambda m: -reach[m])})
    is_csv = bool(re.search(r"\.[ct]sv\b", name, re.IGNORECASE))
    marks = marks or [mark for mark in ",;\t|" if text.find(mark.encode(), HEAD) > 0]
    if marks and spaced > 10 * widest and not is_csv:
        raise _doubt([marks[0], " "])
    if marks or not spaced:
        return marks[0] if marks else ","
    if not is_csv:
        return " "
    if vocabulary.parts_recur(lines, None):
        raise _doubt([" ", ","])
    return ","


def _is_steady(counts: list[int]) -> bool:
    ((usual, lines),) = Counter(counts).most_common(1)
    return usual > 0 and lines >= 0.9 * len(counts)


def _best_of(counts: dict[str, list[int]]) -> str:
    """Among marks that are all common, the one that makes a table, or that names seldom hold."""
    if "\t" in counts:
        return "\t"
    below_titles = dropwhile(lambda line: not any(line), zip(*counts.values(), strict=True))
    counts = dict(zip(counts, map(list, zip(*below_titles, strict=True)), strict=True))
    everywhere = [mark for mark in counts if all(counts[mark])]
    steady = [mark for mark in counts if _is_steady(counts[mark])]
    for chosen in ([mark for mark in everywhere if mark in steady], steady, everywhere):
        if len(chosen) == 1:
            return chosen[0]
    raise _doubt(sorted(counts, key=lambda mark: mark == ","))  # decimal commas are common


def _doubt(marks: list[str]) -> Exception:
    names = [separator_name(mark) for mark in marks]
    readings = {
        f"Split at every {name}": {"sep": name if name.isalpha() else mark}
        for name, mark in zip(names, marks, strict=True)
    }
    return ambiguity(f"Cells could be separated by {' or by '.join(names)}.", readings)
