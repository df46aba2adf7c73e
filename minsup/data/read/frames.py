"""pandas frames. Imported only by those who already have one, as pandas is slow to import."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
lazy from scipy.sparse import csc_array

from minsup.data.assembly import noted
from minsup.data.infer import vocabulary
from minsup.data.layouts import from_grid
from minsup.data.options import Options, ambiguity, settled
from minsup.data.read.grid import Grid, grid_of
from minsup.data.read.iterables import coded, from_baskets, listed, plain
from minsup.data.read.matrices import from_dense, from_sparse, is_binary, wants_onehot
from minsup.data.read.room import require_room, require_room_for_cells
from minsup.model.errors import InputError
from minsup.model.transactions import Transactions
from minsup_engines.runtime.compiled import Array

_BASKET_TYPES = (list, set, frozenset, tuple, np.ndarray)


def from_frame(frame: pd.DataFrame, options: Options) -> Transactions:
    return settled(partial(_read, frame), options)


def _read(frame: pd.DataFrame, options: Options) -> Transactions:
    if frame.empty:
        raise InputError("There are no transactions: the table has no rows or no columns.")
    frame = _with_index(frame, options)
    options.on_columns(_names(frame))
    if wants_onehot(options) and (data := _as_matrix(frame)) is not None:
        return data
    searched = [column for column, dtype in enumerate(frame.dtypes) if dtype.kind == "O"]
    top = grid_of(np.zeros(1, np.int64), np.zeros(0, np.int32), [None], _names(frame))
    wanted = {name: top.column_named(name) for name in options.columns}
    searched = [wanted[name] for name in options.item] or searched
    lists = [column for column in searched if _holds_baskets(frame.iloc[:, column])]
    if len(lists) > 1:
        readings = {f"Column {name}": {"item": name} for name in frame.columns[lists]}
        raise ambiguity("Several columns hold lists that could be baskets.", readings)
    if lists and not options.transaction:
        data = from_baskets(listed(frame.iloc[:, lists[0]]))
        options.on_groups([[*map(plain, frame.iloc[:, wanted[name]])] for name in options.by])
        return noted(data, f"Read each list in column {frame.columns[lists[0]]} as a basket.")
    if lists:
        options = replace(options, layout="long", item=(_names(frame)[lists[0]],))
        frame = frame.explode(frame.columns[lists[0]])
    if options.transaction and options.item and not any(str(n).isdecimal() for n in wanted):
        kept = [at in wanted.values() or _could_be_quantity(frame, at) for at in range(top.width)]
        frame = frame.iloc[:, kept]
    return from_grid(frame_grid(frame), options)


def _could_be_quantity(frame: pd.DataFrame, place: int) -> bool:
    """Whether it could mark a return. Coding any other column would be wasted work."""
    column = frame.iloc[:, place]
    if vocabulary.role(str(column.name)) == "quantity":
        return True
    if column.dtype.kind in "iuf":
        return bool((column < 0).any())
    return vocabulary.is_measure(str(next(iter(column.iloc[:200].dropna()), 0)))


def _names(frame: pd.DataFrame) -> list[Any]:
    names = map(plain, frame.columns.tolist())
    return [
        "" if name is None else name.strip() if isinstance(name, str) else name for name in names
    ]


def _with_index(frame: pd.DataFrame, options: Options) -> pd.DataFrame:
    """The index as columns, where it is asked for or could be the transaction."""
    levels = {vocabulary.folded(name) for name in frame.index.names if name is not None}
    levels -= set(map(vocabulary.folded, frame.columns)) if levels else set()
    asked = set(map(vocabulary.folded, options.columns))
    is_key = levels and (frame.index.nlevels > 1 or frame.index.has_duplicates)
    if levels & asked or (is_key and not options.layout and frame.shape[1] <= 2):
        return frame.reset_index(allow_duplicates=True)
    return frame


def _as_matrix(frame: pd.DataFrame) -> Transactions | None:
    """A frame of flags needs no grid, which would take a code for every absent item."""
    dtypes = set(frame.dtypes)
    if any(dtype.kind not in "biuf" for dtype in dtypes):
        return None
    if any(isinstance(dtype, pd.SparseDtype) for dtype in dtypes):
        first = frame.iloc[:, :1].to_numpy(float, na_value=0)
        if vocabulary.names_id(str(frame.columns[0])) and not is_binary(first):
            return None
        return from_sparse(_sparse(frame), _names(frame))
    if len(dtypes) == 1 and isinstance(next(iter(dtypes)), np.dtype):
        matrix = frame.to_numpy()
    else:
        require_room(4 * frame.size, "the table")
        matrix = frame.to_numpy(np.float32, na_value=0)
    return from_dense(matrix, _names(frame)) if is_binary(matrix) else None


def _sparse(frame: pd.DataFrame) -> Any:
    rows, amounts = [], []
    for _, column in frame.items():
        values: Any = column.array
        if isinstance(values, pd.arrays.SparseArray) and not plain(values.fill_value):
            rows.append(values.sp_index.indices)
            amounts.append(values.sp_values)
        else:
            dense = column.to_numpy(float, na_value=0)
            rows.append(np.flatnonzero(dense))
            amounts.append(dense[rows[-1]])
    starts = np.cumsum([0, *map(len, rows)])
    return csc_array((np.concatenate(amounts), np.concatenate(rows), starts), shape=frame.shape)


def _holds_baskets(column: pd.Series[Any]) -> bool:
    values = column.iloc[:200].dropna() if column.iloc[:200].notna().any() else column.dropna()
    return len(values) > 0 and isinstance(values.iloc[0], _BASKET_TYPES)


def frame_grid(frame: pd.DataFrame) -> Grid:
    rows, width = frame.shape
    require_room_for_cells(rows * width, rows)
    columns = [_factorized(column) for _, column in frame.items()]
    values = [values for _, values in columns]
    shared, labels = coded(chain.from_iterable(values), sum(map(len, values)))
    codes, start = np.empty((rows, width), np.int32), 0
    for place, (own, distinct) in enumerate(columns):
        codes[:, place] = np.append(shared[start : start + len(distinct)], 0)[own]
        start += len(distinct)
    return grid_of(np.arange(rows + 1) * width, codes.ravel(), labels, _names(frame))


def _factorized(column: pd.Series[Any]) -> tuple[Array, list[Any]]:
    """A code for each cell, which is -1 if it is missing, and the value of each code."""
    try:
        codes, distinct = pd.factorize(column)
    except (TypeError, NotImplementedError) as error:
        raise InputError(f"Column {column.name} holds values that cannot be items.") from error
    values = distinct.tolist()
    if column.dtype.kind == "f" and (codes < 0).any():
        # pandas turns whole numbers into floats to make room for NaN.
        with suppress(OverflowError):
            values = whole if (whole := list(map(int, values))) == values else values
    if column.dtype.kind in "bO":
        # As text, True cannot be taken for the 1 of another column.
        values = [str(value) if isinstance(value, bool) else value for value in values]
        values = [value.strip() if isinstance(value, str) else plain(value) for value in values]
    return codes, values
