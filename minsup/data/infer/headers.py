"""Find where a table starts: title rows, then perhaps a row of column names."""

from dataclasses import replace
from functools import cached_property
from itertools import takewhile

import numpy as np

from minsup.data.infer import vocabulary
from minsup.data.infer.sample import Sample
from minsup.data.options import Options, ambiguity, shown
from minsup.data.read.grid import BLANK, Grid
from minsup.output.text import counted
from minsup_engines.runtime.compiled import Array

_MOST_TITLE_ROWS = 12


def with_header(grid: Grid, options: Options) -> tuple[Grid, list[str]]:
    """The rows that hold data, with their column names if any, and notes on what was set aside."""
    if grid.names is not None or options.header is False:
        return grid, []
    top = _Top(grid)
    row = top.row_naming(options)
    row = next(filter(top.is_header, reversed(top.candidates())), None) if row is None else row
    if row is None and options.header:
        row = top.title_rows()
    if row is None and options.layout in ("onehot", "categorical") and top.could_name_columns():
        row = 0
    titles = top.title_rows() if row is None else row
    notes = [f"Skipped {counted(titles, 'title line')}: {shown(top.rows[0])}."] * bool(titles)
    if row is None:
        if options.header is None and options.layout != "basket" and not options.names_columns:
            top.refuse_doubt(titles)
        return grid.rows(titles), notes
    if options.header is None:
        notes.append(f"Took line {grid.lines[row]} as the header: {shown(top.rows[row])}.")
    return _under_header(top, row, notes), notes


def _under_header(top: _Top, row: int, notes: list[str]) -> Grid:
    names, body = top.rows[row], top.grid.rows(row + 1)
    if len(body) and (body.lengths[:200] == len(names) + 1).all() and Sample(body).counts_up(0):
        names = names if vocabulary.names_id(names[0]) else ["", *names]  # R's row names
    first = body.rows(0, 1).text_rows()
    if first and not any(map(str.isalnum, "".join(first[0]))) and top.is_fresh(row + 1):
        notes.append(f"Skipped the line under the header: {shown(first[0])}.")
        body = body.rows(1)
    # A row of items may equal a header that was declared, but not one that holds known names.
    if any(map(_is_known_name, names)) and (copies := body.copies_of(top.grid.row(row))).any():
        notes.append(f"Skipped {counted(int(copies.sum()), 'repeat')} of the header.")
        body = body.take(~copies)
    last = body.rows(max(len(body) - 1, 0)).text_rows()
    if last and _is_footer(last[0], len(names)):
        notes.append(f"Skipped the last line, a total or a remark: {shown(last[0])}.")
        body = body.rows(0, len(body) - 1)
    return replace(body, names=names)


def _is_footer(row: list[str], width: int) -> bool:
    first, *rest = [text for text in row if text] or [""]
    is_total = vocabulary.is_total(first) and all(map(vocabulary.is_value, rest))
    return bool(is_total if rest else width > 1 and vocabulary.is_title(first))


def _is_known_name(text: str) -> bool:
    return vocabulary.role(text) in ("basket", "id", "item", "slot")


class _Top:
    """The first rows of a grid, and how often their cells occur in the whole of it."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.rows = grid.rows(0, _MOST_TITLE_ROWS + 2).text_rows()
        self.filled = [sum(map(bool, row)) for row in self.rows]

    @cached_property
    def counts(self) -> Array:
        return np.bincount(self.grid.cells(), minlength=self.grid.code_count)

    def row_naming(self, options: Options) -> int | None:
        """The first row that holds one of the columns asked for, if that is not by number."""
        wanted = {name for name in map(vocabulary.folded, options.columns) if not name.isdigit()}
        wanted, rows = wanted - {""}, self.rows[: _MOST_TITLE_ROWS + 1]
        found = [len(wanted.intersection(map(vocabulary.folded, row))) for row in rows]
        return found.index(max(found)) if any(found) else None

    def is_fresh(self, row: int) -> bool:
        """Whether the row has words, and they occur only in it and in copies of it."""
        codes = self.grid.row(row)
        words = [text != "" and not vocabulary.is_value(text) for text in self.rows[row]]
        distinct, here = np.unique(codes[words], return_counts=True)
        times = self.counts[distinct] / here
        if len(distinct) and times.min() == times.max() > 1:
            is_rare = 2 * times[0] <= len(self.grid) and any(map(_is_known_name, self.rows[row]))
            return bool(is_rare and self.grid.copies_of(codes).sum() == times[0])
        return bool(len(distinct) and times.max() == 1)

    def could_name_columns(self) -> bool:
        """Enough for a layout that hardly ever comes without a header."""
        names = self.rows[0]
        is_data = any(map(vocabulary.is_value, names)) or all(map(vocabulary.is_flag, names[1:]))
        return len(self.rows) > 1 and self.is_fresh(0) and not is_data

    def looks_like_title(self, row: int) -> bool:
        text = " ".join(self.rows[row]).strip()
        gaps = np.diff(self.grid.lines[row : row + 50]) > 1
        is_set_apart = len(gaps) > 2 and gaps[0] and not gaps[1:].any()
        is_sentence = self.filled[row] == 1 and len(text.split()) > 2
        return bool(vocabulary.is_title(text) or (is_set_apart and is_sentence))

    def title_rows(self) -> int:
        """How many leading rows are plainly no baskets, even with no header below them."""
        rows = range(len(self.rows) - 1)
        if any(vocabulary.is_title(text) for text in self.rows[-1]):
            return 0  # items such as "colour: red"
        count = len(list(takewhile(lambda r: self.is_fresh(r) and self.looks_like_title(r), rows)))
        # A plain title above a plainer one, such as "Sales" above "Exported: today".
        if not count and len(rows) > 2 and self.filled[0] == 1 and self.is_fresh(0):
            return 2 * (self.filled[1] == 1 and self.is_fresh(1) and self.looks_like_title(1))
        return count

    def candidates(self) -> list[int]:
        """The rows above which all could be titles."""
        below_fresh = takewhile(lambda row: self.is_fresh(row - 1), range(1, len(self.rows) - 1))
        widths = [0 if self.looks_like_title(at) else n for at, n in enumerate(self.filled)]
        return [0, *(row for row in below_fresh if max(widths[:row]) < self.filled[row])]

    def is_header(self, row: int) -> bool:
        names, body = self.rows[row], self.grid.rows(row + 1, row + 500)
        if not len(body):
            return len(names) > 1 and (not names[0] or vocabulary.names_id(names[0]))
        is_fresh, is_full = self.is_fresh(row), len(names) >= body.width
        if self._tops_flags(names, body):
            return True
        sample = Sample(body.take(~body.copies_of(self.grid.row(row))))
        if _is_count(names) and is_full and sample.rows:
            return not names[0] or not any(map(vocabulary.is_value, sample.texts))
        if not is_fresh or not sample.rows:
            return False
        is_series = len({*names}) > 1 == len(vocabulary.shapes(names)) and not names[0].isdigit()
        telling = names if is_series and is_full else filter(_is_known_name, names)
        if vocabulary.shapes(telling) - vocabulary.shapes(sample.texts):
            return True
        firsts = vocabulary.shapes([names[0], *sample.values[0]])
        if vocabulary.is_code(names[0]) and len(firsts) == 1:
            return False  # the first of T1, T2, T3
        if len(body) > 1 and sample.is_unique(0) and sample.counts_up(0):
            return not vocabulary.is_code(names[0]) and not self.looks_like_title(row)
        if any(_tops_values(name, sample.values.get(at, [])) for at, name in enumerate(names)):
            return is_full or (sample.is_rectangular and len(names) >= body.width - 1)
        is_table = is_full and body.width > 1 and len(body) >= 3 and sample.is_table
        return is_table and self._stands_out(row, body)

    def _tops_flags(self, names: list[str], body: Grid) -> bool:
        """Whether the rows below are one-hot and this one is not, whatever its names are."""
        if len(names) < max(body.width, 2) or all(map(vocabulary.is_flag, names[1:])):
            return False
        sample = Sample(body, range(1, body.width))
        is_matrix = sample.all_flags and len(set(names)) == len(names)
        is_binary = sample.is_rectangular and {"0", "1"} <= set(sample.texts)
        return is_matrix and (sample.repeats_within_rows or is_binary)

    def _stands_out(self, row: int, body: Grid) -> bool:
        """Whether it is all fresh words, while nearly every other row shares a value."""
        if any(map(vocabulary.is_value, self.rows[row])) or not self.is_fresh(row):
            return False
        shared = (self.counts[body.cells()] > 1) & (body.cells() != BLANK)
        rows = np.logical_or.reduceat(shared, body.offsets[:-1] - body.offsets[0])
        return bool(rows.mean() > 0.97)

    def refuse_doubt(self, row: int) -> None:
        """Raise if this first row could as well be a header as a basket."""
        names, body = self.rows[row], self.grid.rows(row + 1, row + 500)
        if len(body) < 5 or not len(names) >= body.width > 1:
            return
        sample = Sample(body)
        is_marked = any("" in cells for cells in sample.rows) and all(
            set(values) <= {names[column]} for column, values in sample.values.items()
        )
        if is_marked or (len(body) >= 10 and (self._stands_out(row, body) or _is_count(names))):
            question = f"Line {self.grid.lines[row]} ({shown(names)}) could be a header or data."
            raise ambiguity(question, {"A header": {"header": True}, "Data": {"header": False}})


def _is_count(names: list[str]) -> bool:
    """Whether these are the names that pandas gives to columns: 0, 1, 2."""
    numbers = names[not names[0] :]
    return len(numbers) > 1 and numbers == list(map(str, range(len(numbers))))


def _tops_values(name: str, values: list[str]) -> bool:
    """Whether a word stands above a column of numbers, dates, flags or codes."""
    if not values or (name and (vocabulary.is_value(name) or vocabulary.is_code(name))):
        return False
    words = [value for value in values if len(value) > 1 or len(values) > 2]
    is_flags = any(map(vocabulary.is_plain_flag, words)) and all(map(vocabulary.is_flag, values))
    is_codes = len(values) > 2 and all(map(vocabulary.is_code, values))
    return is_flags or is_codes or all(map(vocabulary.is_value, values))
