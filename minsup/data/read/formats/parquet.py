"""Parquet tables, read as the frames that they hold."""

from typing import Any

lazy import pyarrow as pa
lazy import pyarrow.parquet as pq

from minsup.data.assembly import relabelled
from minsup.data.options import Options
from minsup.data.read.formats.cells import cell_text
from minsup.data.read.room import BYTES_PER_VALUE, require_room
from minsup.model.errors import InputError
from minsup.model.transactions import Transactions
lazy from minsup.data.read.frames import from_frame


def parquet_frame(content: bytes, name: str) -> Any:
    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        require_room(_unpacked_size(file.metadata), name)
        return file.read().to_pandas(integer_object_nulls=True)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(f"{name} is damaged or cut short ({error}).") from error


def read_parquet(content: bytes, name: str, options: Options) -> Transactions:
    return relabelled(from_frame(parquet_frame(content, name), options), cell_text)


def _unpacked_size(metadata: Any) -> int:
    """Runs of equal values pack into almost nothing, so the file's size says little."""
    size = 0
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        for column in map(group.column, range(group.num_columns)):
            each = 2 if column.physical_type == "BOOLEAN" else BYTES_PER_VALUE // 2
            size += column.total_uncompressed_size + column.num_values * each
    return size
