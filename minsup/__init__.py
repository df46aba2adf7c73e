"""Frequent itemsets and association rules.

>>> import minsup
>>> len(minsup.mine([["milk", "tea"], ["milk"]], min_support="50%"))
3
"""

# Imported on first use, so that `minsup --help` does not wait for NumPy and pandas.
lazy from minsup.api import count, mine, trace
lazy from minsup.charts.explore.landscape import plot_landscape
lazy from minsup.charts.explore.patterns import plot_pairs
lazy from minsup.data.groups import load_groups
lazy from minsup.data.loading import load
lazy from minsup.explore.landscape import landscape
lazy from minsup.model.errors import InputError, LimitError
lazy from minsup.model.transactions import Transactions
lazy from minsup.result import Result
lazy from minsup.rules.groups import compare
lazy from minsup.rules.table import Rules

__all__ = [
    "InputError",
    "LimitError",
    "Result",
    "Rules",
    "Transactions",
    "compare",
    "count",
    "landscape",
    "load",
    "load_groups",
    "mine",
    "plot_landscape",
    "plot_pairs",
    "trace",
]
