"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any
lazy from xml.etree.ElementTree import fromstring

lazy from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from minsup.data.assembly import noted
from minsup.data.layouts import from_grid
from minsup.data.options import AmbiguityError, Options, ambiguity, shown
from minsup.data.read.formats.cells import cell_text
from minsup.data.read.objects import rows_grid
from minsup.data.read.room import BYTES_PER_VALUE, require_room
from minsup.model.errors import InputError
from minsup.model.transactions import Transactions
from minsup.output.text import counted

_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,9})"')


def sheet_names(content: bytes, name: str) -> list[str]:
    return list(_opened(content, name).sheet_names)


def top_rows(content: bytes, name: str, wanted: str | None, count: int) -> list[list[Any]]:
    """The first rows of the sheet, or of the first sheet if several could be meant."""
    book = _opened(content, name)
    try:
        sheet = _sheet(book, name, wanted)
    except AmbiguityError:
        sheet = _sheet(book, name, 1)
    return list(sheet.to_python(nrows=count))


def read_workbook(content: bytes, name: str, options: Options) -> Transactions:
    book, is_ods = _opened(content, name), _is_ods(content)
    sheet = _sheet(book, name, options.sheet, with_merges=not is_ods)
    require_room(sheet.height * sheet.width * BYTES_PER_VALUE, f"the sheet {sheet.name}")
    rows = [list(map(cell_text, row)) for row in sheet.to_python()]
    is_guess = options.sheet is None and len(book.sheet_names) > 1
    notes = [f"Read the sheet {sheet.name}."] * is_guess
    top, left = sheet.start or (0, 0)
    spans = _merges_in_ods(content, sheet.name) if is_ods else _merges_in_excel(sheet)
    merges = [
        (row - top, column - left, height)
        for row, column, height in spans
        if height > 1 and 0 <= row - top < len(rows) and 0 <= column - left < sheet.width
    ]
    for row, column, height in merges:
        for below in rows[row + 1 : row + height]:
            below[column] = rows[row][column]
    notes += [f"Filled {counted(len(merges), 'merged cell')} down."] * bool(merges)
    grid = rows_grid(rows)
    data = from_grid(replace(grid, lines=grid.lines + top), options)
    return noted(data, *notes, sheet=sheet.name)


def _is_ods(content: bytes) -> bool:
    stream = io.BytesIO(content)
    return zipfile.is_zipfile(stream) and "content.xml" in zipfile.ZipFile(stream).namelist()


def _merges_in_excel(sheet: Any) -> Iterator[tuple[int, int, int]]:
    for (row, column), (bottom, _) in sheet.merged_cell_ranges:
        yield row, column, bottom - row + 1


def _merges_in_ods(content: bytes, sheet: str) -> Iterator[tuple[int, int, int]]:
    """The row, column and height of each cell, which Calamine reports only for Excel."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        xml = archive.read("content.xml")
    if b"number-rows-spanned" not in xml:
        return
    require_room(12 * len(xml), "the merged cells")
    tables = fromstring(xml).iter(_ODS + "table")
    table, top = next(each for each in tables if each.get(_ODS + "name") == sheet), 0
    for row in table.iter(_ODS + "table-row"):
        left = 0
        for cell in row:
            yield top, left, int(cell.get(_ODS + "number-rows-spanned", 1))
            left += int(cell.get(_ODS + "number-columns-repeated", 1))
        top += int(row.get(_ODS + "number-rows-repeated", 1))


def _sheet(book: Any, name: str, wanted: str | int | None, with_merges: bool = False) -> Any:
    named = partial(book.get_sheet_by_name, load_merged_cells=with_merges)
    try:
        if wanted is not None:
            return named(_sheet_named(book.sheet_names, wanted))
        listed = [each for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        return _only_table([named(each.name) for each in listed], name)
    except CalamineError as error:
        raise _unreadable(name, error) from error


def _opened(content: bytes, name: str) -> Any:
    try:
        if zipfile.is_zipfile(io.BytesIO(content)):
            require_room(_declared_cells(content) * BYTES_PER_VALUE, name)
        return CalamineWorkbook.from_filelike(io.BytesIO(content))
    except (CalamineError, zipfile.BadZipFile) as error:
        raise _unreadable(name, error) from error


def _declared_cells(content: bytes) -> int:
    """Calamine holds the whole rectangle of a sheet, so one stray cell can cost gigabytes."""
    cells = 0
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for member in archive.namelist():
            if "worksheets/" in member and (
                last := _LAST_CELL.search(archive.open(member).read(4096))
            ):
                columns = sum((letter - 64) * 26**at for at, letter in enumerate(last[1][::-1]))
                cells += columns * int(last[2])
    return cells


def _unreadable(name: str, error: Exception) -> InputError:
    return InputError(f"{name} is damaged, protected by a password or no workbook ({error}).")


def _sheet_named(names: list[str], wanted: str | int) -> str:
    for name in names:
        if name.strip().casefold() == str(wanted).strip().casefold():
            return name
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise InputError(f"There is no sheet {wanted!r}. The sheets are: {shown(names, 20)}.")


def _only_table(sheets: list[Any], name: str) -> Any:
    """The one sheet with data. A few lines of notes in one column do not count beside a table."""
    filled = [sheet for sheet in sheets if sheet.height]
    tables = [sheet for sheet in filled if sheet.width > 1 or sheet.height > 5] or filled
    if not tables:
        raise InputError(f"There are no transactions: {name} is empty.")
    if len(tables) > 1:
        readings = {f"The sheet {sheet.name}": {"sheet": sheet.name} for sheet in tables}
        raise ambiguity(f"{name} has data on several sheets.", readings)
    return tables[0]
