"""Frequent itemsets and association rules: `minsup.mine(data, min_support="2%")`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from minsup.model.errors import InputError, LimitError

if TYPE_CHECKING:
    from minsup.api import Result, Transactions, count, load, mine, trace

__all__ = ["InputError", "LimitError", "Result", "Transactions", "count", "load", "mine", "trace"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `minsup --help` does not wait for Numba and pandas.
    if name in __all__:
        return getattr(import_module("minsup.api"), name)
    raise AttributeError(f"module 'minsup' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
