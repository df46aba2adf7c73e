"""Data that is already in memory: which reader takes which kind of object."""

import sys
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
lazy import pandas as pd

from minsup.data.infer import vocabulary
from minsup.data.layouts import from_grid
from minsup.data.options import Options, spelled
from minsup.data.read.grid import Grid, grid_of
from minsup.data.read.iterables import coded_rows, from_baskets, listed, plain
from minsup.data.read.matrices import from_dense, from_sparse, is_binary, wants_onehot
from minsup.data.read.room import require_room_for_cells
from minsup.model.errors import InputError
from minsup.model.transactions import Transactions
lazy from minsup.data.read.frames import from_frame


def from_object(source: Any, options: Options) -> Transactions:
    if not isinstance(source, list):
        if (data := _from_table(source, options)) is not None:
            return data
        if isinstance(source, Mapping):
            source = _mapped_rows(source, options)
        elif not isinstance(source, Iterable):
            raise InputError(
                f"Cannot read {type(source).__name__}. Give a path, the name of a dataset, "
                "a list of baskets, a DataFrame or a matrix."
            )
        source = list(source)
    if source and isinstance(source[0], Mapping):
        return _from_records(source, options)
    if options.sep:
        mark = None if options.sep == " " else options.sep
        source = [
            [part.strip() for part in row.split(mark)] if isinstance(row, str) else row
            for row in source
        ]
    rows = listed(source)
    if not options.allows_plain_baskets:
        return from_grid(rows_grid(rows), options)
    data = from_baskets(rows)
    if options.layout is None:
        _refuse_table(rows, data)
    return data


def rows_grid(rows: list[Any], names: list[Any] | None = None) -> Grid:
    offsets, codes, values = coded_rows(rows)
    return grid_of(offsets, codes, list(map(plain, values)), names)


def _is_instance(source: Any, module: str, name: str) -> bool:
    """Without importing the module: whoever holds such an object has imported it."""
    return isinstance(source, getattr(sys.modules.get(module), name, ()))


def _from_table(source: Any, options: Options) -> Transactions | None:
    if any(_is_instance(source, "scipy.sparse", name) for name in ("sparray", "spmatrix")):
        if not wants_onehot(options):
            raise InputError("A sparse matrix is always one-hot, and takes no other layout.")
        return from_sparse(source)
    if isinstance(source, np.ndarray) and source.ndim != 1:
        return _from_array(np.asarray(source), options)
    if _is_instance(source, "pandas", "Series"):
        source = source.to_frame("items" if source.name is None else source.name)
    elif hasattr(source, "to_pandas") and hasattr(source, "columns"):  # Arrow and Polars
        source = source.to_pandas()
    if _is_instance(source, "pandas", "DataFrame"):
        return from_frame(source, options)
    return None


def _from_array(matrix: Any, options: Options) -> Transactions:
    if matrix.ndim != 2:
        raise InputError(f"An array must have two dimensions, not {matrix.ndim}.")
    is_amounts = options.layout == "onehot" and matrix.dtype.kind in "biuf"
    if wants_onehot(options) and (is_amounts or is_binary(matrix)):
        return from_dense(matrix, list(range(matrix.shape[1])))
    require_room_for_cells(3 * matrix.size, len(matrix))
    names = None if options.header else [""] * matrix.shape[1]
    return from_grid(rows_grid(matrix.tolist(), names), options)


def _mapped_rows(source: Mapping[Any, Any], options: Options) -> Iterable[Any]:
    """The baskets of {id: basket}, or the records of {column: values}."""
    names = [name for name in source if isinstance(name, str)]
    is_long = "item" in map(vocabulary.role, names) and any(map(vocabulary.names_id, names))
    if not is_long and options.allows_plain_baskets:
        return source.values()
    columns = listed(source.values())
    if len(set(map(len, columns))) > 1:
        raise InputError("The columns of a table must have the same length.")
    return (dict(zip(source, row, strict=True)) for row in zip(*columns, strict=True))


def _from_records(records: list[Any], options: Options) -> Transactions:
    if not all(isinstance(record, Mapping) for record in records):
        raise InputError("Some rows are mappings and some are not. Use one form for all.")
    require_room_for_cells(len(records) * len(set().union(*records)), len(records))
    return from_frame(pd.DataFrame(list(map(dict, records)), dtype=object), options)


def _refuse_table(rows: list[Any], data: Transactions) -> None:
    """Raise if these rows of equal length are plainly the rows of a table."""
    top = rows[:200]
    if len(top) < 2 or len(set(map(len, top))) > 1 or isinstance(top[0], set | frozenset):
        return
    width = len(top[0])
    if data.items == [0, 1] and (width > 2 or isinstance(data.items[0], bool)):
        reading = f"a one-hot matrix: {spelled(layout='onehot')}"
    elif width > 1 and len(top) > 2 and _is_long(top):
        reading = 'a long table: pass layout="long" or, by number, transaction=1 and item=2'
    else:
        return
    raise InputError(f'These rows look like {reading}. If they are baskets, pass layout="basket".')


def _is_long(rows: list[Any]) -> bool:
    firsts, seconds = zip(*(tuple(map(str, row))[:2] for row in rows), strict=True)
    if vocabulary.names_id(firsts[0]) and vocabulary.role(seconds[0]) == "item":
        return True
    pairs = set(zip(firsts, seconds, strict=True))
    is_keyed = all(map(vocabulary.is_code, firsts)) and 1 < len(set(firsts)) < len(pairs)
    return is_keyed and not vocabulary.shapes(firsts) & vocabulary.shapes(seconds)
