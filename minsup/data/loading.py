"""`load`: one reader for every source."""

import difflib
import os
from dataclasses import replace
from typing import Any

from minsup.data.options import Options
from minsup.data.read.files import from_content
from minsup.data.read.room import ADVICE
from minsup.data.read.sources import Upload, read_path, read_stream, read_upload
from minsup.model.declared import takes
from minsup.model.errors import InputError, LimitError
from minsup.model.reading import ReadingOptions
from minsup.model.transactions import Transactions
lazy from minsup.data.catalog import CATALOG, entry_named
lazy from minsup.data.read.objects import from_object


@takes(ReadingOptions)
def load(source: Any, options: ReadingOptions) -> Transactions:
    """Read transactions. The result's `notes` say what was inferred, skipped or merged.

    Args:
        source: A path, "-" for standard input, an open file, text of several lines, the name of a
            dataset, an iterable of baskets, a DataFrame, or a NumPy or SciPy matrix.
        {options}

    Raises:
        InputError: The data cannot be read, or can be read in more than one way. Then its
            `readings` has the options for each way, the likeliest first.
        LimitError: The data would not fit in memory.

    >>> list(load("T1: bread, milk\\nT2: milk"))
    [['bread', 'milk'], ['milk']]
    >>> sales = "Bon;Ware;Menge\\n7;Tee;2\\n7;Brot;1\\n8;Tee;-1\\n9;Brot;1"
    >>> list(load(sales, transaction="Bon", item="Ware"))
    [['Tee', 'Brot'], ['Brot']]
    """
    return source if isinstance(source, Transactions) else load_with(source, options.reading)


def load_with(source: Any, given: dict[str, Any]) -> Transactions:
    """`given` holds fields of `Options`."""
    try:
        data = _read(source, given)
    except MemoryError as error:
        raise LimitError(f"The data does not fit in memory. {ADVICE}") from error
    if not len(data):
        raise InputError(f"There are no transactions: {data.name} is empty.")
    return data


def _read(source: Any, given: dict[str, Any]) -> Transactions:
    options = Options.checked(**given)
    if isinstance(source, str) and ("\n" in source or "\r" in source):
        source = Upload("pasted text", source.encode(errors="replace"))
    elif isinstance(source, bytes):
        source = Upload("data", source)
    if isinstance(source, Upload):
        name, content = source.name, read_upload(source)
    elif isinstance(source, str | os.PathLike):
        path = os.fsdecode(source)
        is_name = isinstance(source, str) and path != "-" and not os.path.isfile(path)
        if is_name and (data := _from_catalog(path, given)) is not None:
            return data
        name = "standard input" if path == "-" else os.path.basename(path)
        content = read_path(path, name)
    elif hasattr(source, "read") and not hasattr(source, "columns"):
        label = getattr(source, "name", None)
        name = os.path.basename(label) if isinstance(label, str) else "data"
        content = read_stream(source, name)
    else:
        return from_object(source, options)
    return from_content(content, name, options)


def _from_catalog(name: str, given: dict[str, Any]) -> Transactions | None:
    if entry := entry_named(name):
        data = _read(entry.path(), {"encoding": "utf-8", **entry.options, **given})
        return replace(data, name=entry.name, synthetic=entry.synthetic)
    if not os.path.exists(name) and name.replace("-", "").isalnum():
        close = difflib.get_close_matches(name, CATALOG, 1)
        hint = f"Did you mean {close[0]}?" if close else "`minsup datasets` lists the names."
        raise InputError(f"There is no file or dataset named {name}. {hint}")
    return None
