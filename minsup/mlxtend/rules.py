"""mlxtend's `association_rules`, from a frame of supports and itemsets."""

import math
from collections.abc import Sequence
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from minsup.mlxtend.onehot import Gaps, cells_of
from minsup.model.engines import DEFAULT_ENGINE
from minsup.model.errors import InputError
from minsup.model.item_lists import collector_paused
from minsup.model.result import FrequentItemsets
from minsup.model.transactions import Transactions
from minsup.rules.finding import MissingSubsetsError, find_rules
from minsup.rules.table import Rules
from minsup_engines.common.itemsets import Itemsets
from minsup_engines.runtime.compiled import Array

# mlxtend's metrics and the measures behind them. Without null values, representativity is 1.
_MEASURE_OF = {
    "antecedent support": "coverage",
    "consequent support": "consequent_support",
    "support": "support",
    "confidence": "confidence",
    "lift": "lift",
    "representativity": None,
    "leverage": "leverage",
    "conviction": "conviction",
    "zhangs_metric": "zhang",
    "jaccard": "jaccard",
    "certainty": "certainty",
    "kulczynski": "kulczynski",
}
# A float tells apart all fractions whose denominators are at most this.
_MAX_DENOMINATOR = 2**26
_FINEST_TOTAL = 2**31


class _ArgumentError(InputError, TypeError):
    """mlxtend raises a TypeError here."""


class _NoSupportError(InputError, KeyError):
    """mlxtend raises a KeyError here."""

    __str__ = InputError.__str__  # a KeyError would put the message in quotes


def association_rules(
    df: pd.DataFrame,
    num_itemsets: int | None = 1,
    df_orig: pd.DataFrame | None = None,
    null_values: bool = False,
    metric: str = "confidence",
    min_threshold: float = 0.8,
    support_only: bool = False,
    return_metrics: Sequence[str] = tuple(_MEASURE_OF),
) -> pd.DataFrame:
    """The rules whose `metric` reaches `min_threshold`.

    >>> itemsets = [{"milk"}, {"tea"}, {"milk", "tea"}]
    >>> found = pd.DataFrame({"support": [1, 0.5, 0.5], "itemsets": itemsets})
    >>> association_rules(found, return_metrics=["confidence"]).iloc[0].tolist()[:2]
    [frozenset({'tea'}), frozenset({'milk'})]

    Args:
        df: The columns support and itemsets, as the miners give them.
        num_itemsets, df_orig: With `null_values`, the number of rows and the one-hot frame.
        null_values: Allow for the missing cells of `df_orig`.
        metric: The name of one of the returned columns.
        min_threshold: The least value of that metric.
        support_only: Compute only the support, which needs no subsets, as after `fpmax`.
        return_metrics: The columns to return.
    """
    cells = _checked_original(num_itemsets, df_orig, null_values)
    metric = "support" if support_only else metric
    for name in (metric, *return_metrics):
        if name not in _MEASURE_OF:
            raise InputError(f"There is no metric {name!r}. Choose from {', '.join(_MEASURE_OF)}.")
    if not isinstance(min_threshold, Real):
        raise _ArgumentError(f"min_threshold must be a number, not {min_threshold!r}.")
    has_gaps = null_values and not support_only
    prunes = metric == "confidence" and 0 <= min_threshold <= 1 and not has_gaps
    try:
        rules = find_rules(_itemsets_of(df, support_only), min_threshold if prunes else 0)
    except MissingSubsetsError:
        raise _NoSupportError(
            "The frame lacks the support of some antecedents or consequents, as after fpmax. "
            "Use support_only=True, or minsup.mine(...).rules(), which counts them in the data."
        ) from None
    if has_gaps:
        assert df_orig is not None and num_itemsets is not None  # noqa: PT018
        frame = _with_gaps(rules, df, Gaps(cells), df_orig.columns.tolist(), num_itemsets)
        kept = frame[frame[metric] >= min_threshold].reset_index(drop=True)
        return kept[["antecedents", "consequents", *return_metrics]]
    if not prunes:
        rules = rules.take(_metric(rules, metric) >= min_threshold)
    if support_only:
        metrics: dict[str, Any] = dict.fromkeys(return_metrics, np.nan)
        metrics["support"] = rules.values("support")
    else:
        metrics = {name: _metric(rules, name) for name in return_metrics}
    return pd.DataFrame({**_sides(rules), **metrics})


def _checked_original(num_itemsets: Any, df_orig: Any, null_values: bool) -> Any:
    """The cells of `df_orig`. Older versions of mlxtend had the metric in these places."""
    if not isinstance(num_itemsets, Real | None) or not isinstance(df_orig, pd.DataFrame | None):
        raise _ArgumentError(
            "The second and third arguments are num_itemsets, a number, and df_orig, a frame. "
            'Name the others, as in metric="lift", min_threshold=1.2.'
        )
    if null_values and (df_orig is None or num_itemsets in (1, None)):
        raise _ArgumentError("null_values=True needs df_orig, and num_itemsets=len(df_orig).")
    return None if df_orig is None else cells_of(df_orig, "df_orig", null_values)


def _with_gaps(
    rules: Rules, df: pd.DataFrame, gaps: Gaps, names: list[Any], total: int
) -> pd.DataFrame:
    """As in mlxtend, a confidence leaves out the rows in which the consequent is missing."""
    support_of = dict(zip(map(frozenset, df["itemsets"]), df["support"], strict=True))
    has_names = not all(isinstance(label, int) for label in rules.labels)
    column_of = {name if has_names else place: place for place, name in enumerate(names)}
    if unknown := [label for label in rules.labels if label not in column_of]:
        raise _NoSupportError(f"df_orig has no column {unknown[0]!r}.")

    def figures(left: frozenset[Any], right: frozenset[Any]) -> list[float]:
        ours, theirs = ([column_of[label] for label in side] for side in (left, right))
        unsure = (gaps.holding(ours) & gaps.missing(theirs)).bit_count()
        held = support_of[left] * (total - gaps.missing(ours).bit_count()) - unsure
        known = total - gaps.missing(ours + theirs).bit_count()
        return [support_of[left], held, support_of[left | right], known]

    sides = _sides(rules)
    pairs = list(zip(*sides.values(), strict=True))
    a, held_a, both, known = np.reshape([figures(x, y) for x, y in pairs], (-1, 4)).T
    c, held_c, _, _ = np.reshape([figures(y, x) for x, y in pairs], (-1, 4)).T
    with np.errstate(divide="ignore", invalid="ignore"):
        confidence = both * known / held_a
        larger = np.maximum(both * (1 - a), a * (c - both))
        metrics = {
            "antecedent support": a,
            "consequent support": c,
            "support": both,
            "confidence": confidence,
            "lift": confidence / c,
            "representativity": known / total,
            "leverage": both - a * c,
            "conviction": np.where(confidence < 1, (1 - c) / (1 - confidence), np.inf),
            "zhangs_metric": np.where(larger == 0, 0, (both - a * c) / larger),
            "jaccard": both / (a + c - both),
            "certainty": np.where(c == 1, 0, (confidence - c) / (1 - c)),
            "kulczynski": (confidence + both * known / held_c) / 2,
        }
    return pd.DataFrame(sides | metrics)


def _itemsets_of(df: pd.DataFrame, support_only: bool) -> FrequentItemsets:
    if not isinstance(df, pd.DataFrame) or not {"support", "itemsets"} <= set(df.columns):
        raise InputError("df must be a DataFrame with the columns support and itemsets.")
    if df.empty:
        raise InputError("df has no itemsets, so there are no rules. Mine at a lower support.")
    supports = pd.to_numeric(df["support"], errors="coerce").to_numpy(float, na_value=np.nan)
    if not np.all((supports > 0) & (supports <= 1)):
        raise InputError("Every support must be a number above 0 and at most 1.")
    if not all(isinstance(each, (frozenset, set, list, tuple)) and each for each in df["itemsets"]):
        raise InputError("Every cell of itemsets must be a set, list or tuple of items.")
    total = _common_denominator(supports)
    counts = dict(zip(map(frozenset, df["itemsets"]), np.rint(supports * total), strict=True))
    itemsets = sorted(counts, key=len)
    labels = list(dict.fromkeys(label for itemset in itemsets for label in itemset))
    rank_of = {label: rank for rank, label in enumerate(labels)}
    ranks = [rank for itemset in itemsets for rank in sorted(map(rank_of.__getitem__, itemset))]
    store = Itemsets(
        np.array(ranks, np.int32),
        np.array([counts[itemset] for itemset in itemsets], np.int64),
        np.bincount(np.fromiter(map(len, itemsets), int))[1:].tolist(),
        np.arange(len(labels)),
    )
    # Counted in no baskets, a missing subset gets count 0, which the support does not depend on.
    data = Transactions(np.zeros(1, np.int64), np.zeros(0, np.int32), []) if support_only else None
    labels = [label.item() if isinstance(label, np.generic) else label for label in labels]
    return FrequentItemsets(store, labels, total, 1, DEFAULT_ENGINE, "all", False, data)


def _common_denominator(supports: Array) -> int:
    """A number of transactions that makes every support a whole count.

    The frame does not say how many there were, and none of mlxtend's metrics depends on it.
    """
    total = 1
    while len(uneven := supports[np.rint(supports * total) / total != supports]):
        share = Fraction(uneven[0]).limit_denominator(_MAX_DENOMINATOR)
        finer = math.lcm(total, share.denominator)
        if finer == total or finer > _FINEST_TOTAL:
            return _FINEST_TOTAL
        total = finer
    return total


def _metric(rules: Rules, name: str) -> Array:
    measure = _MEASURE_OF[name]
    return rules.values(measure) if measure else np.ones(len(rules))


def _sides(rules: Rules) -> dict[str, Array]:
    """Columns of frozensets. Rules that have a side in common share one object."""
    numbers = np.concatenate([rules.antecedents, rules.consequents])
    places, distinct = pd.factorize(numbers)
    sets = (frozenset(rules.side_labels(number)) for number in distinct.tolist())
    with collector_paused():
        column = np.fromiter(sets, object, len(distinct))[places]
    return {"antecedents": column[: len(rules)], "consequents": column[len(rules) :]}
