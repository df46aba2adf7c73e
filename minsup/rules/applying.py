"""Rules put to other baskets. Items are matched by their labels."""

import math
import os
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
lazy import pandas as pd

from minsup.data.loading import load
from minsup.mining.jobs import within_limits
from minsup.model.errors import InputError
from minsup.model.item_lists import label_objects
from minsup.model.limits import memory_limit_bytes
from minsup.model.options import labels_in
from minsup.model.source import LoadedSource
from minsup.model.transactions import Transactions
from minsup.output import text
from minsup.rules.chance import LazyShuffles
from minsup.rules.measures import BRIEF_MEASURES, MEASURES, Counts, log_tests
from minsup_engines.rules.applying import NumberedRules, count_rules, find_offers
from minsup_engines.rules.fisher import log_two_sided
from minsup_engines.runtime.budget import Budget
from minsup_engines.runtime.compiled import Array
lazy from minsup.rules.table import Rules

_NAMED_ITEMS = 5


def tables_in(rules: Rules, data: Transactions) -> Array:
    """What `rules.tables()` would be in `data`."""
    rules, budget = rules.compact(), Budget(memory_limit_bytes(None))
    parts = LoadedSource(data).blocks(rules.labels)
    work = partial(count_rules, _numbered(rules), parts, budget)
    return within_limits(work, budget, "Try fewer rules.")


def evaluate(rules: Rules, data: Transactions) -> Rules:
    both, covered, following = tables_in(rules, data)
    counts = np.zeros(len(rules.sides.counts), np.int64)
    counts[rules.antecedents], counts[rules.consequents] = covered, following
    return replace(
        rules,
        sides=rules.sides._replace(counts=counts),
        counts=both,
        n_transactions=len(data),
        data_title=data.title,
        sorted_by=None,
        shuffled=LazyShuffles(LoadedSource(data).load),
        notes=missing_items(rules.compact().labels, data),
    )


def missing_items(labels: list[Any], data: Transactions) -> tuple[str, ...]:
    present = {data.items[code] for code in np.flatnonzero(data.item_counts).tolist()}
    if not (missing := [label for label in labels if label not in present]):
        return ()
    more = f" and {len(missing) - _NAMED_ITEMS:,} more" if len(missing) > _NAMED_ITEMS else ""
    note = (
        f"{data.title} lacks {text.counted(len(missing), 'item')} of the rules, whose count is "
        f"then 0: {text.itemset(missing[:_NAMED_ITEMS])}{more}."
    )
    if {*map(str, missing)} & {*map(str, present)}:
        note += " It has some of them as another type: labels read from a file are strings."
    return (note,)


def loaded_groups(groups: Mapping[Any, Any]) -> dict[Any, Transactions]:
    if not isinstance(groups, Mapping) or len({*map(str, groups)}) < max(len(groups), 2):
        raise InputError(
            "A comparison needs two or more groups, each with a name of its own, as in "
            '{"2014": a, "2015": b}.'
        )
    return {name: load(data) for name, data in groups.items()}


def side_by_side(
    rules: Rules, groups: Mapping[Any, Transactions]
) -> tuple[Rules, dict[str, Array]]:
    """The rules with the clearest difference first, and the figures of `compare` for them."""
    tables = np.array([tables_in(rules, data) for data in groups.values()])
    figures = {}
    for (name, data), table in zip(groups.items(), tables, strict=True):
        counts = Counts.of(table, len(data))
        figures[f"count_{name}"] = table[0]
        figures |= {f"{m}_{name}": MEASURES[m].of(counts) for m in BRIEF_MEASURES}
    hits, misses = tables[:, 0].astype(float), (tables[:, 1] - tables[:, 0]).astype(float)
    # One group against the other is one test, whichever of the two is named.
    n_tests = len(groups) if len(groups) > 2 else 1
    cells = hits, misses, hits.sum(axis=0) - hits, misses.sum(axis=0) - misses
    logs = np.array([log_two_sided(*(cell[group] for cell in cells)) for group in range(n_tests)])
    if n_tests > 1:
        figures["stands_out"] = np.array([*map(str, groups)], object)[logs.argmin(axis=0)]
    log_p = logs.min(axis=0) + math.log(n_tests)
    # The thresholds favour rules that are high in one group by luck, so their number is too few.
    log_adjusted = log_p + log_tests(rules.values("len"), rules.n_items)
    figures["p"], figures["p_adjusted"] = np.exp(np.minimum([log_p, log_adjusted], 0))
    order = np.lexsort((log_p, np.minimum(log_adjusted, 0)))
    return rules.take(order), {name: values[order] for name, values in figures.items()}


def as_baskets(given: Any, labels: list[Any]) -> tuple[Transactions, bool]:
    """The baskets, and whether a single one was given."""
    if isinstance(given, Transactions | os.PathLike) or getattr(given, "ndim", 1) == 2:
        return load(given), False
    members, known = labels_in(given), set(labels)

    def is_item(member: Any) -> bool:
        is_plain = isinstance(member, (str, bytes)) or not isinstance(member, Iterable)
        return is_plain or (isinstance(member, Hashable) and member in known)

    if not all(map(is_item, members)):
        return load(list(members)), False
    held = list(dict.fromkeys(members))
    return Transactions(np.array([0, len(held)]), np.arange(len(held), dtype=np.int32), held), True


def offers(rules: Rules, data: Transactions, top: int) -> tuple[Rules, dict[str, Any]]:
    """The rule behind each offer, and the offers' columns: basket, item, confidence and lift."""
    spelled = {str(label): label for label in rules.labels}
    # An unknown item is passed over, so 7 for "7" would give no offer and no reason.
    for item in set(data.items).difference(rules.labels):
        if str(item) in spelled:
            raise InputError(f"The rules know the item {item!r} as {spelled[str(item)]!r}.")
    rules = rules.take(rules.counts > 0)
    rules = rules.take(np.lexsort((-rules.values("lift"), -rules.values("confidence")))).compact()
    budget = Budget(memory_limit_bytes(None))
    parts = LoadedSource(data).blocks(rules.labels)
    work = partial(find_offers, _numbered(rules), parts, top, budget)
    baskets, items, best = within_limits(work, budget, "Try a smaller top, or fewer baskets.")
    labels = pd.Series(label_objects(rules.labels)).infer_objects().array
    figures = {name: rules.values(name)[best] for name in ("confidence", "lift")}
    return rules.take(best), {
        "basket": baskets.astype(np.int64),
        "item": labels.take(items),
        **figures,
    }


def _numbered(rules: Rules) -> NumberedRules:
    return NumberedRules(rules.antecedents, rules.consequents, rules.sides)
