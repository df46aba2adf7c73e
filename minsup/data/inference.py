"""Decide a table's layout and the role of its columns, or say which readings are plausible."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from minsup.data import vocabulary
from minsup.data.grid import Grid
from minsup.data.headers import shown
from minsup.data.options import Layout, Options, spelled
from minsup.data.sample import Sample
from minsup.model.errors import InputError

_PLAINLY_UNIQUE = 20  # this many rows without a repeat make a column an id, whatever it holds
_READINGS = {
    "basket": "one basket in each row",
    "onehot": "a one-hot table with a column for each item",
    "categorical": "a categorical table, whose items are column=value",
}


class Plan(NamedTuple):
    layout: Layout
    keys: list[int]  # rows that agree in these columns form one transaction
    ids: list[int]  # columns that only number the rows
    item: int | None = None


def planned(grid: Grid, options: Options, usual: Layout | None = None) -> Plan:
    """`usual` is the layout that the file's format implies, unless its columns say otherwise."""
    keys = [column_named(grid, name) for name in options.transaction]
    item = None if options.item is None else column_named(grid, options.item)
    if item in keys:
        raise InputError(f"{grid.name(item)} cannot be both the transaction and the item column.")
    if item is not None and keys:
        return Plan("long", keys, [], item)
    layout = options.layout or ("categorical" if options.bins else None)
    if layout == "basket" and grid.names is None and options.header is False and not keys:
        return Plan("basket", [], [])
    sample = Sample(grid, keys)
    if item is not None or layout == "long":
        return _long_plan(sample, keys, item)
    if layout is None and (plan := _plainly_long(sample, keys)):
        return plan
    ids = _id_columns(sample)
    if ids:
        sample = Sample(grid, keys + ids)
    if not keys and (layout == "basket" or _has_item_slots(sample)):
        named = [column for column in sample.columns if vocabulary.names_id(grid.heading(column))]
        if len(named) == 1 and not sample.all_flags:
            return Plan("basket", named, ids)
    if layout is None:
        layout = (
            _named_layout(sample, keys, ids, usual) if grid.names else _bare_layout(sample, keys)
        )
    return Plan(layout, keys, ids)


def column_named(grid: Grid, wanted: Hashable) -> int:
    """By name, then by name in any case and spacing, then by number from 1."""
    names = [grid.name(column) for column in range(grid.width)]
    for spelling in (lambda name: name, str, vocabulary.folded):
        found = [at for at, name in enumerate(names) if spelling(name) == spelling(wanted)]
        if len(found) > 1:
            numbers = " or ".join(str(column + 1) for column in found)
            raise InputError(f"Several columns are named {wanted}. Give its number: {numbers}.")
        if found:
            return found[0]
    if str(wanted).isdecimal() and 1 <= int(str(wanted)) <= len(names):
        return int(str(wanted)) - 1
    listing = shown(list(map(str, names)), 20)
    hint = "" if grid.names else " No header was found, so they go by number."
    raise InputError(f"There is no column {wanted!r}. The columns are: {listing}.{hint}")


def _headed(sample: Sample, test: Callable[[str], bool]) -> list[int]:
    return [column for column in sample.columns if test(sample.grid.heading(column))]


def _without_index(sample: Sample) -> list[int]:
    """The columns, but for a first one without a name that counts the rows."""
    first, *rest = sample.columns or [0]
    is_unnamed = vocabulary.folded(sample.grid.heading(first)) in ("", "unnamed0", "index")
    return rest if len(rest) > 1 and is_unnamed and sample.is_unique(first) else sample.columns


def _plainly_long(sample: Sample, keys: list[int]) -> Plan | None:
    """A long table whose names leave one choice of transaction and item."""
    grid, columns = sample.grid, _without_index(sample)
    if sample.all_flags or _has_item_slots(sample):
        return None
    items = _headed(sample, vocabulary.names_item)
    if not keys:
        is_pair = len(columns) == 2
        named = _headed(sample, vocabulary.names_id if is_pair else vocabulary.names_basket)
        keys = [column for column in named if column in columns]
        if len(keys) != 1 or sample.is_unique(keys[0]):
            return None
    rest = [column for column in columns if column not in keys]
    items = rest if len(rest) == 1 else items
    is_ragged = grid.names is not None and grid.width > len(grid.names)
    return Plan("long", keys, [], items[0]) if len(items) == 1 and not is_ragged else None


def _long_plan(sample: Sample, keys: list[int], item: int | None) -> Plan:
    """A table that is said to be long, with a column still to be found."""
    columns = _without_index(sample)
    if item is None:
        named = _headed(sample, vocabulary.names_item)
        unnamed = [at for at in columns if at not in _headed(sample, vocabulary.names_id)]
        is_plain = len(columns) + len(keys) == len(keys or [0]) + 1
        choices = named or ((unnamed or columns)[-1:] if is_plain else [])
        item = choices[0] if len(choices) == 1 else None
    if not keys:
        rest = [column for column in columns if column != item]
        named = [at for at in _headed(sample, vocabulary.names_basket) if at != item]
        keys = rest if len(rest) == 1 else named if len(named) == 1 else []
    if item is not None and (keys or len(columns) == 1 or holds_lists(sample.values[item])):
        return Plan("long", keys, [], item)
    raise InputError(f"Name the columns of this long table. {_long_advice(sample, keys, item)}")


def holds_lists(values: list[str]) -> str | None:
    """The separator within these cells, if each seems to hold a whole basket."""
    for mark in ",;|\t\n":
        with_mark = [text for text in values if mark in text and not vocabulary.is_value(text)]
        if mark == "," and not with_mark:
            with_mark = [text for text in values if mark in text]
        if with_mark and len(with_mark) >= 0.3 * len(values):
            return mark
    if values and all(text[0] + text[-1] in ("[]", "{}") for text in values):
        return ","
    words = [word for text in values for word in text.split()]
    is_coded = all(vocabulary.is_code(word) or len(word) == 1 for word in words)
    return " " if is_coded and len(words) > len(values) else None


def _id_columns(sample: Sample) -> list[int]:
    """Columns with a different value in every row, where name or values say that they are ids."""
    grid, ids = sample.grid, []
    for column in sample.columns:
        name, is_first = grid.heading(column), column == len(ids)
        if len(ids) + 1 == len(sample.columns) or not (is_first or name):
            continue
        if vocabulary.names_id(name) or (grid.names and not name):
            is_id = not (len(grid) <= 2 and sample.all_flags) or not name
        else:
            is_id = column == 0 and _looks_like_ids(sample)
        if is_id and sample.is_unique(column):
            ids.append(column)
    return ids


def _looks_like_ids(sample: Sample) -> bool:
    """Whether the first column is unlike the items, going by its values."""
    values, name = sample.values[0], sample.grid.heading(0)
    if len(values) < 2 or len(set(values)) < len(values):
        return False
    if vocabulary.names_item(name) or vocabulary.names_item_slot(name):
        return False
    rest = Sample(sample.grid, [0])
    shapes = vocabulary.shapes(values)
    if rest.all_amounts and sample.grid.names:
        is_text = not any(vocabulary.amount(text) is not None for text in values)
        is_large = all((vocabulary.amount(text) or 0) >= 100 for text in values) and rest.all_flags
        return is_text or is_large or (len(values) > 5 and sample.counts_up(0))
    is_apart = not shapes & vocabulary.shapes(rest.texts)
    if len(shapes) == 1 and is_apart and sample.holds_codes(0) and rest.texts:
        return True
    if len(values) >= _PLAINLY_UNIQUE and sample.counts_up(0):
        return True
    recurs = len(rest.texts) < 0.8 * rest.texts.total()
    return len(values) >= _PLAINLY_UNIQUE and recurs and not set(values) & set(rest.texts) and (
        not sample.grid.names or sample.holds_codes(0)
    )  # fmt: skip


def _has_item_slots(sample: Sample) -> bool:
    """Whether the items lie under "Item 1", "Item 2" and so on, or run on past "Items"."""
    grid = sample.grid
    names = [grid.heading(column) for column in sample.columns]
    names = [name for name in names if not vocabulary.names_id(name)]
    if not grid.names or len(names) < 2:
        return False
    first, *rest = names
    is_slot = vocabulary.names_item(first) or vocabulary.names_item_slot(first)
    return is_slot and all(
        vocabulary.names_item_slot(name) or vocabulary.names_nothing(name) for name in rest
    )


def _named_layout(sample: Sample, keys: list[int], ids: list[int], usual: Layout | None) -> Layout:
    names = [sample.grid.heading(column) for column in sample.columns]
    if sample.all_flags and (sample.zero_share or len(sample.texts) == 1):
        return "onehot"
    is_unnamed = all(map(vocabulary.names_nothing, names))
    has_roles = _headed(sample, vocabulary.names_item) + _headed(sample, vocabulary.names_id)
    if len(names) == 1:
        return usual or "basket"
    if sample.all_amounts and not has_roles:
        zeros = sum(n for text, n in sample.texts.items() if vocabulary.amount(text) == 0)
        if is_unnamed or _has_item_slots(sample):
            if zeros > len(sample.rows) or (zeros and sample.repeats_within_rows):
                raise _doubt(sample, "onehot", "basket")
        elif sample.zero_share >= 0.25:
            return "onehot"
        elif not usual:
            raise _doubt(sample, "onehot", "categorical", is_long=not keys and not ids)
    if _has_item_slots(sample):
        return "basket"
    if is_unnamed:
        return _bare_layout(sample, keys)
    if _headed(sample, vocabulary.names_item) and (keys or ids or _could_be_long(sample)):
        raise _doubt(sample, "categorical", is_long=True)
    if not keys and (has_roles or not usual) and _could_be_long(sample, by_name=bool(ids)):
        raise _doubt(sample, "categorical", is_long=True)
    if usual or sample.is_table:
        return "categorical"
    if sum(name in sample.texts for name in names) > len(names) / 2:
        if sample.grid.lines[0] == 1 and not any("" in row for row in sample.rows):
            raise InputError(
                "The column names also occur as items, so the first basket may have become the "
                f"header. Read the frame with header=None, or pass {spelled(layout='basket')}."
            )
        return "basket"
    if sample.is_rectangular or any("" in row for row in sample.rows):
        raise _doubt(sample, "basket", "categorical")
    return "basket"


def _bare_layout(sample: Sample, keys: list[int]) -> Layout:
    """The layout of a table whose columns have no telling names."""
    if len(sample.columns) < 2 or not sample.is_rectangular:
        return "basket"
    if sample.all_flags and sample.repeats_within_rows and sample.zero_share:
        return "onehot"
    if not keys and _could_be_long(sample):
        first = sample.columns[0]
        different, _, runs = sample.distinct(first)
        is_numeric = sample.all_amounts and (len(sample.columns) == 2 or runs == different)
        if sample.is_table or is_numeric:
            raise _doubt(sample, "basket", "categorical", is_long=True)
    if sample.repeats_within_rows and len(sample.rows) >= 5:
        raise _doubt(sample, "onehot" if sample.all_amounts else "categorical", "basket")
    return "basket"


def _could_be_long(sample: Sample, by_name: bool = False) -> bool:
    return any(_could_be_key(sample, column, by_name) for column in sample.columns[:30])


def _could_be_key(sample: Sample, column: int, by_name: bool) -> bool:
    """Whether rows that share this column's value could be the items of one transaction."""
    different, filled, runs = sample.distinct(column)
    if different == filled:
        return False
    if vocabulary.names_id(sample.grid.heading(column)):
        return True
    if by_name or different < 2 or len(set(map(tuple, sample.rows))) <= different < 30:
        return False
    width, is_first = len(sample.columns), column == sample.columns[0]
    is_in_runs = runs == different
    if sample.holds_codes(column) and not all(map(vocabulary.is_flag, sample.values[column])):
        is_leading = is_first and (is_in_runs or width <= 3) and (width <= 8 or different > 3)
        return is_leading or width == 2 or different > 12
    return different > 30 or (
        is_first and filled > 3 and (width == 2 or (is_in_runs and width < 5))
    )


def _long_advice(sample: Sample, keys: list[int], item: int | None) -> str:
    grid = sample.grid
    columns = _without_index(sample) or [0]
    keys = keys or _headed(sample, vocabulary.names_basket)[:1]
    if not keys:
        keys = _headed(sample, vocabulary.names_id)[:1] or columns[:1]
        keys += _headed(sample, lambda name: "date" in name.lower())[:1]
    if item is None:
        rest = [column for column in columns if column not in keys] or columns
        item = (_headed(sample, vocabulary.names_item) or rest)[0]
    names = [grid.name(column) for column in dict.fromkeys(keys)]
    example = spelled(transaction=names if len(names) > 1 else names[0], item=grid.name(item))
    listing = shown([str(grid.name(column)) for column in range(grid.width)], 20)
    return f"For example: {example}. The columns are: {listing}."


def _doubt(sample: Sample, *layouts: str, is_long: bool = False) -> InputError:
    readings = [f"{_READINGS[layout]}: {spelled(layout=layout)}." for layout in layouts]
    if is_long:
        keys = [at for at in range(sample.grid.width) if at not in sample.columns]
        keys = [at for at in keys if not sample.is_unique(at)]
        advice = _long_advice(sample, keys, None)
        readings.insert(0, f"a long table with one item in each row: name its columns. {advice}")
    return InputError(
        "This table can be read in more than one way. Say which."
        + "".join(f"\n- As {reading}" for reading in readings)
    )
