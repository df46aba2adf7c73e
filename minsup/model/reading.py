"""The options that say how to read data. Every function and command that takes data has them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal

from minsup.model.declared import option

Layout = Literal["basket", "long", "onehot", "categorical"]


@dataclass(frozen=True, kw_only=True)
class ReadingOptions:
    layout: Layout | None = option(
        None, "basket, long, onehot or categorical. By default, inferred where it is plain."
    )
    transaction: Hashable | Sequence[Hashable] | None = option(
        None,
        "The column, or columns, in which the rows of one transaction agree. A column goes by "
        "its name in any letter case, or by its number from 1.",
        typed=list[str],
    )
    item: Hashable | Sequence[Hashable] | None = option(
        None, "The column, or columns, that hold the items. Others are left out.", typed=list[str]
    )
    quantity: Hashable | None = option(
        None,
        "The column in which a negative number marks a return, which is left out. By default, "
        "inferred for a long table. False keeps every row.",
        typed=str,
    )
    present: Hashable | None = option(
        None, 'The value that marks an item in a one-hot table, such as "sim".', typed=str
    )
    sep: str | None = option(None, 'What separates cells, such as ";" or "tab".')
    header: bool | None = option(
        None, "Whether a row of column names comes first.", flag="--header/--no-header"
    )
    encoding: str | None = option(None, 'The text encoding, such as "cp1252", if it is misjudged.')
    sheet: str | int | None = option(
        None, "The sheet of a workbook, by name or by number from 1.", typed=str
    )
    bins: int | None = option(
        None, "Cut each numeric column of a categorical table into this many ranges."
    )

    @property
    def reading(self) -> dict[str, Any]:
        """The reading options that were given, as keywords for `load`."""
        return {name: value for name in _NAMES if (value := getattr(self, name)) is not None}


_NAMES = [each.name for each in fields(ReadingOptions)]
