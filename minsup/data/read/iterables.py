"""Baskets that are Python objects. Lists of ints or strs take no Python step for each item."""

import array
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from itertools import chain, count
from typing import Any

import numpy as np

from minsup.data.arrays import occurring, offsets_of
from minsup.data.assembly import assemble, noted, picker, recoded
from minsup.data.read.room import require_room_for_cells
from minsup.model.errors import InputError
from minsup.model.transactions import Transactions
from minsup.output.text import counted
from minsup_engines.runtime.compiled import Array

_PLAIN = {list, tuple, set, frozenset}
_FEW = 500  # below this many items, a dictionary is quicker than setting up arrays


def listed(baskets: Iterable[Any]) -> list[Any]:
    """The baskets as containers that can be measured and walked twice."""
    rows = baskets if isinstance(baskets, list) else list(baskets)
    if set(map(type, rows)) <= _PLAIN:
        return rows
    return [_as_basket(row, number) for number, row in enumerate(rows, 1)]


def _as_basket(row: Any, number: int) -> Any:
    if is_missing(row):
        return []
    if isinstance(row, Mapping):
        raise InputError(f"Basket {number} is a mapping, while others are not. Use lists for all.")
    if isinstance(row, (str, bytes)) or not isinstance(row, Iterable):
        raise InputError(
            f"Basket {number} is {row!r:.60}, not a list of items. Write baskets as "
            '[["milk", "tea"], ["milk"]], or pass sep="," to split strings.'
        )
    return row.tolist() if hasattr(row, "tolist") else list(row)


def is_missing(value: Any) -> bool:
    """None, NaN, and pandas' NA and NaT."""
    return value is None or type(value).__name__ == "NAType" or (value != value) is True


def plain(value: Any) -> Any:
    """The label for a value in memory: a Python scalar, or None if it is missing or empty."""
    if isinstance(value, (np.number, np.bool_, np.str_)):
        value = value.item()
    return None if is_missing(value) or (isinstance(value, str) and not value) else value


def _row_offsets(rows: list[Any]) -> Array:
    offsets = offsets_of(np.fromiter(map(len, rows), np.int64, len(rows)))
    require_room_for_cells(int(offsets[-1]), len(rows))
    return offsets


def coded(values: Iterable[Any], size: int) -> tuple[Array, list[Any]]:
    """A code for each value, and the value of each code. None is code 0."""
    code_of: dict[Any, int] = defaultdict(count(1).__next__, {None: 0})
    try:
        return np.fromiter(map(code_of.__getitem__, values), np.int32, size), list(code_of)
    except TypeError as error:
        raise InputError(f"An item must be text, a number or a tuple: {error}.") from error


def coded_rows(rows: list[Any]) -> tuple[Array, Array, list[Any]]:
    """The offsets and codes of these rows, and the value of each code."""
    offsets = _row_offsets(rows)
    return offsets, *coded(chain.from_iterable(rows), offsets[-1])


def from_baskets(rows: list[Any]) -> Transactions:
    """Each of the `listed` rows is a transaction, even an empty one."""
    offsets = _row_offsets(rows)
    is_numbered = offsets[-1] > _FEW and type(next(chain.from_iterable(rows))) is int
    if is_numbered and (data := _from_integers(rows, offsets)) is not None:
        return data
    codes, values = coded(chain.from_iterable(rows), offsets[-1])
    labels = list(map(plain, values))
    missing = 0
    if None in labels[1:] or not codes.all():
        missing = int(np.array([label is None for label in labels])[codes].sum())
    data = assemble(offsets, codes, len(labels), picker(labels))
    return noted(data, f"Left out {counted(missing, 'missing value')}.") if missing else data


def _from_integers(rows: list[Any], offsets: Array) -> Transactions | None:
    """None unless all items are whole numbers, small enough to index an array."""
    collected = array.array("I")
    try:
        try:
            deque(map(collected.fromlist, rows), 0)
        except TypeError:  # the baskets may be tuples or sets
            collected = array.array("I", chain.from_iterable(rows))
    except TypeError, OverflowError:
        return None
    ids = np.frombuffer(collected, np.uint32)
    if (span := int(ids.max()) + 1) > min(8 * len(ids) + 100_000, 2**31):
        return None
    used = occurring(ids.view(np.int32), span)
    recode = np.empty(span, np.int32)
    recode[used] = np.arange(len(used))
    return recoded(offsets, ids.view(np.int32), recode, used.tolist())
