"""A grid becomes transactions, in one of four layouts."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from minsup.data.arrays import grouped, occurring, pair_numbers, taken
from minsup.data.assembly import LabelsAt, assemble, noted, picker
from minsup.data.binning import ranges
from minsup.data.infer import vocabulary
from minsup.data.infer.headers import with_header
from minsup.data.infer.inference import inferred
from minsup.data.infer.roles import Roles, holds_lists, is_negative, quantity_column
from minsup.data.infer.sample import Sample
from minsup.data.options import Options, ambiguity, separator_name, settled, shown, spelled
from minsup.data.read.cutting import parts
from minsup.data.read.fimi import skipped_notes
from minsup.data.read.formats.cells import cell_text
from minsup.data.read.grid import BLANK, Grid
from minsup.data.read.iterables import coded_rows
from minsup.data.read.matrices import ONEHOT_NOTE
from minsup.data.read.room import BYTES_PER_OBJECT, BYTES_PER_VALUE, require_room
from minsup.model.errors import InputError
from minsup.model.reading import Layout
from minsup.model.transactions import Transactions
from minsup.output.text import counted
from minsup_engines.runtime.compiled import Array

# The items of each row: offsets, codes, the number of codes, and their labels.
Rows = tuple[Array, Array, int, LabelsAt]

_DESCRIPTIONS = {
    "basket": "Read each row as a basket.",
    "onehot": ONEHOT_NOTE,
    "categorical": "Read as a categorical table: items are column=value.",
}
_MANY_NUMBERS = 20
_MOST_LISTED = 500


def from_grid(grid: Grid, options: Options, usual: Layout | None = None) -> Transactions:
    """`usual` is the layout that the file's format implies, unless its columns say otherwise."""
    return settled(lambda chosen: _built(grid, chosen, usual), options)


def _built(whole: Grid, options: Options, usual: Layout | None) -> Transactions:
    grid, notes = with_header(whole, options) if len(whole) else (whole, [])
    if not len(grid):
        raise InputError("There are no transactions: no row holds any data.")
    options.on_columns([grid.option(column) for column in range(min(grid.width, _MOST_LISTED))])
    grid = _without_padding(grid, notes)
    roles, ids, by, quantity = _roles(grid, options, usual)
    notes += _role_notes(grid, roles, ids, options)
    left_out = {*roles.keys, *ids, *by, quantity}
    columns = roles.items or [column for column in range(grid.width) if column not in left_out]
    keys = _keys(grid, roles, by, quantity, notes)
    if roles.layout == "onehot":
        offsets, codes, code_count, labels_at = _onehot(grid, columns, options.present, notes)
    elif roles.layout == "categorical":
        offsets, codes, code_count, labels_at = _categorical(grid, columns, options.bins, notes)
    else:
        offsets, codes, code_count, labels_at = _cells(grid, columns, roles, options, keys, notes)
    if keys is not None:
        rows, starts = grouped(keys)
        if rows is not None:
            offsets, codes = taken(offsets, codes, rows)
        offsets = np.append(offsets[starts], len(codes))
        if by:
            firsts = starts if rows is None else rows[starts]
            options.on_groups([grid.labels_at(grid.column(at)[firsts]) for at in by])
    data = assemble(offsets, codes, code_count, labels_at)
    if len(data) > 1 and len(data.codes) == len(data) and np.diff(data.offsets).all():
        notes.append("Every transaction has one item. Check the separator and the columns.")
    notes += skipped_notes(Counter(lines=grid.blank_rows))
    items = [grid.option(column) for column in roles.items]
    reading = {
        "layout": roles.layout,
        "header": grid.names is not None if whole.names is None else None,
        "transaction": [*map(grid.option, roles.keys or ([] if grid.names else ids))] or None,
        "item": items[0] if len(items) == 1 else items or None,
        "quantity": options.quantity if quantity is None else grid.option(quantity),
        "present": options.present,
        "bins": options.bins,
    }
    return noted(data, *notes, **{name: each for name, each in reading.items() if each is not None})


def _roles(
    grid: Grid, options: Options, usual: Layout | None
) -> tuple[Roles, list[int], list[int], int | None]:
    """Also the id columns, those that part the groups, and the quantity column."""
    if options.is_literal:
        return Roles("basket", [], []), [], [], None
    keys, items, by = (
        list(dict.fromkeys(grid.column_named(name) for name in names))
        for names in (options.transaction, options.item, options.by)
    )
    if both := {*keys} & {*items}:
        name = grid.name(min(both))
        raise InputError(f"{name} cannot be both the transaction and the item column.")
    is_named = options.quantity is not None and options.quantity is not False
    quantity = grid.column_named(options.quantity) if is_named else None
    sample = Sample(grid, (at for at in range(grid.width) if at not in (*keys, *by, quantity)))
    if quantity is not None and not sample.mostly(quantity, vocabulary.is_measure, 0.5):
        raise InputError(f"Column {grid.name(quantity)} holds no quantities, which are numbers.")
    implied: Layout | None = "categorical" if options.bins else None
    layout = options.layout or ("onehot" if options.present is not None else implied)
    roles, ids = inferred(sample, Roles(layout, keys, items), usual)
    if options.quantity is None and roles.layout == "long" and roles.keys:
        quantity = quantity_column(sample.without(roles.keys + roles.items))
    return roles, [] if roles.items else ids, by, quantity


def _without_padding(grid: Grid, notes: list[str]) -> Grid:
    """R fills short baskets up with NA, and pandas with nan or None."""
    if not grid.is_full or grid.width < 2:
        return grid
    cells = grid.cells().reshape(len(grid), grid.width)
    lasts = cells[:200, -1]
    words = lasts[[text.lower() in vocabulary.UNKNOWN - {"?"} for text in grid.texts_at(lasts)]]
    if not len(words):
        return grid
    is_padding = cells == words[0]
    is_unnamed = bool(grid.names) and vocabulary.role(grid.heading(grid.width - 1)) == "nothing"
    is_amid_items = (is_padding[:, :-1] > is_padding[:, 1:]).any()
    if is_amid_items or not (is_unnamed or is_padding[:, -2].any()):
        return grid
    notes.append(f"Took {grid.texts_at(words[:1])[0]} at the end of a row as padding.")
    offsets = grid.offsets - grid.offsets[0]
    return replace(grid, offsets=offsets, codes=(cells * ~is_padding).ravel()).trimmed()


def _role_notes(grid: Grid, roles: Roles, ids: list[int], options: Options) -> list[str]:
    def names(columns: list[int]) -> str:
        return shown([str(grid.name(column)) for column in columns])

    notes = []
    if roles.layout == "long" and not (options.transaction and options.item):
        key = f"transactions in column {names(roles.keys)} and " if roles.keys else ""
        notes.append(f"Read as a long table, with {key}items in column {names(roles.items)}.")
    elif roles.layout != "long" and options.layout is None:
        is_bare = grid.names is None and options.header is None
        notes.append(_DESCRIPTIONS[str(roles.layout)] + " Found no header." * is_bare)
    if roles.layout != "long" and roles.keys and not options.transaction:
        notes.append(f"Joined the rows that agree in column {names(roles.keys)}.")
    if ids:
        notes.append(f"Took column {names(ids)} as an id, not as an item.")
    return notes


def _keys(
    grid: Grid, roles: Roles, by: list[int], quantity: int | None, notes: list[str]
) -> Array | None:
    """A number for each row's transaction, which is 0 if the row is left out."""
    if not roles.keys and not by and quantity is None:
        return None
    keys = grid.keys(roles.keys) if roles.keys else np.arange(1, len(grid) + 1, dtype=np.int32)

    def drop(is_dropped: Array, why: str) -> None:
        if is_dropped.any():
            rows, first = counted(int(is_dropped.sum()), "row"), grid.lines[is_dropped.argmax()]
            notes.append(f"Skipped {rows} with {why} (first on line {first:,}).")
            keys[is_dropped] = BLANK

    drop(keys == BLANK, "no transaction id")
    if by:
        groups = grid.keys(by)
        drop((groups == BLANK) & (keys != BLANK), f"no {grid.name(by[0])}")
        keys = (pair_numbers(keys, groups)[0] + 1) * (keys != BLANK)
    if roles.layout == "long" and roles.keys and len(roles.items) == 1:
        drop((grid.column(roles.items[0]) == BLANK) & (keys != BLANK), "no item")
    if quantity is not None:
        is_return = grid.judged(grid.column(quantity), is_negative) & (keys != BLANK)
        drop(is_return, f"a negative quantity in column {grid.name(quantity)}, as returns")
    if not keys.any():
        raise InputError(f"There are no transactions. {notes[-1]}")
    return keys


def _cells(
    grid: Grid,
    columns: list[int],
    roles: Roles,
    options: Options,
    keys: Array | None,
    notes: list[str],
) -> Rows:
    if len(columns) == grid.width > 1:
        return grid.offsets - grid.offsets[0], grid.cells(), grid.code_count, grid.labels_at
    if len(columns) != 1:
        return *grid.filled(columns)[:2], grid.code_count, grid.labels_at
    codes = grid.column(columns[0])
    if roles.items:
        _refuse_spilled_cells(grid)
    is_literal = (options.layout == "long" and roles.keys) or (options.sep and grid.width == 1)
    mark = None if is_literal else holds_lists(list(filter(None, grid.texts_at(codes[:200]))))
    if mark and (keys is None or np.bincount(keys)[1:].max() == 1):
        notes.append(
            f"Each cell of column {grid.name(columns[0])} holds a whole basket. "
            f"Split it at every {separator_name(mark)}."
        )
        return _split_cells(grid, codes, mark)
    return np.arange(len(codes) + 1), codes, grid.code_count, grid.labels_at


def _refuse_spilled_cells(grid: Grid) -> None:
    """A row longer than the header has its cells under the wrong names."""
    if grid.names and grid.width > len(grid.names):
        row = int(np.argmax(grid.lengths > len(grid.names)))
        raise InputError(
            f"Line {grid.lines[row]:,} has {grid.lengths[row]} cells, but the header has "
            f"{len(grid.names)}. Put quotes around a name that holds the separator or, if rows "
            f"list several items, pass {spelled(layout='basket')} and no item column."
        )


def _split_cells(grid: Grid, codes: Array, mark: str) -> Rows:
    used = occurring(codes, grid.code_count)
    require_room(len(used) * BYTES_PER_OBJECT, "the baskets")
    texts, baskets = grid.texts_at(used), {}
    require_room(sum(text.count(mark) + 1 for text in texts) * BYTES_PER_VALUE, "the baskets")
    for code, text in zip(used.tolist(), texts, strict=True):
        inner = text[1:-1] if text[:1] + text[-1:] in ("[]", "{}", "()") else text
        baskets[code] = parts(inner, mark)
    offsets, items, labels = coded_rows([baskets[code] for code in codes.tolist()])
    return offsets, items, len(labels), picker(labels)


def _onehot(grid: Grid, chosen: list[int], present: Any, notes: list[str]) -> Rows:
    offsets, codes, columns = grid.filled(chosen)
    used = occurring(codes, grid.code_count)
    require_room(len(used) * BYTES_PER_OBJECT, "the values")
    texts = [text.lower() for text in grid.texts_at(used)]
    amounts, is_unknown = np.zeros(grid.code_count), np.zeros(grid.code_count, bool)
    is_unknown[used] = [text in vocabulary.UNKNOWN for text in texts]
    amounts[used] = np.array(list(map(vocabulary.amount, texts)), float)
    if present is None and np.isnan(amounts).any():
        present = _word_for_present(grid, codes, used[~is_unknown[used]], notes)
    if present is not None:
        amounts[used] = [text == str(cell_text(present)).lower() for text in texts]
        if not amounts.any():
            raise InputError(f"No cell holds {present!r:.60}, so nothing would be present.")
    if np.isnan(amounts).any():
        place = int(np.argmax(np.isnan(amounts)[codes]))
        line = grid.lines[np.searchsorted(offsets, place, "right") - 1]
        (text,) = grid.texts_at(codes[place : place + 1])
        raise InputError(
            f"Line {line:,} has {text!r:.60} in column {grid.name(columns[place])}, where a "
            "one-hot table has 0/1, true/false, yes/no or a quantity. Mend the cell, or name the "
            "item columns."
        )
    for is_doubtful, kind in ((is_unknown, "missing value"), (amounts < 0, "negative amount")):
        if is_doubtful.any():
            notes.append(f"Took {counted(int(is_doubtful[codes].sum()), kind)} as absent.")
    labels = [None, *map(grid.name, range(grid.width))]
    columns += 1
    columns *= (amounts > 0)[codes]
    return offsets, columns, len(labels), picker(labels)


def _word_for_present(grid: Grid, codes: Array, used: Array, notes: list[str]) -> str | None:
    """In a table of at most two values, the one that marks an item."""
    counts: Counter[str] = Counter()
    for text, count in zip(grid.texts_at(used), np.bincount(codes)[used].tolist(), strict=True):
        counts[text.lower()] += count
    if len(counts) > 2:
        return None
    words = [
        word for word in sorted(counts, key=counts.__getitem__) if vocabulary.amount(word) != 0
    ]
    words = [word for word in words if vocabulary.amount(word)] or words
    if len(words) > 1:  # most items are in few baskets, so the rarer word is likelier
        readings = {f"{word} marks an item": {"present": word} for word in words}
        raise ambiguity(f"The cells hold {words[0]} or {words[1]}.", readings)
    notes.append(f"Took {words[0]} to mark an item.")
    return words[0]


def _categorical(grid: Grid, chosen: list[int], bins: int | None, notes: list[str]) -> Rows:
    offsets, cells, cell_columns = grid.filled(chosen)
    require_room(len(cells) * 48, "the table")
    codes, columns, values = pair_numbers(cell_columns, cells)
    require_room(len(values) * BYTES_PER_OBJECT, f"{len(values):,} different values")
    texts, counts = grid.texts_at(values), np.bincount(codes)
    labels: list[str | None] = []
    numeric = []
    for column, start, size in zip(*np.unique(columns, True, False, True), strict=True):
        name, own = grid.name(int(column)), texts[start : start + size]
        if sum(vocabulary.number(text) is not None for text in own) > (bins or _MANY_NUMBERS):
            numeric.append(str(name))
            own = ranges(own, counts[start : start + size], bins, name) if bins else own
        labels += [None if text in ("?", "") else f"{name}={text}" for text in own]
    if missing := int(counts[[label is None for label in labels]].sum()):
        notes.append(f"Left out {counted(missing, 'missing value')}, written as ?.")
    if numeric and bins:
        notes.append(f"Cut into up to {bins} ranges of about equal count: {shown(numeric)}.")
    elif numeric:
        notes.append(f"Each number is an item in: {shown(numeric)}. For ranges: {spelled(bins=4)}.")
    return offsets, codes, len(labels), picker(labels)
