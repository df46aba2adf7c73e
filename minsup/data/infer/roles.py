"""The roles of a table's columns: transaction, item, quantity, or an id that numbers the rows.

Names count where they are known. Values count in any language.
"""

import math
from typing import NamedTuple

from minsup.data.infer import vocabulary
from minsup.data.infer.sample import Sample
from minsup.data.options import ambiguity
from minsup.model.reading import Layout

_PLAINLY_UNIQUE = 20  # this many rows without a repeat make a column an id, whatever it holds
_MOST_COLUMNS = 60
_MOST_ROWS = 20_000
# What a column's kind and the role in its name say for it as the transaction, and as the item.
_AS_KEY = {"code": 1, "count": 0.5, "time": -0.5, "measure": -3, "blank": -9}
_AS_KEY |= {"basket": 4, "id": 1, "item": -4, "quantity": -4}
_AS_ITEM = {"item": 5, "basket": -4, "id": -0.5, "quantity": -4}
_AS_ITEM |= {"text": 2, "code": 1, "count": -1, "measure": -4, "time": -6, "blank": -9}
STRONG_KEY = 3


class Roles(NamedTuple):
    layout: Layout | None
    keys: list[int]  # rows that agree in these columns form one transaction
    items: list[int]  # none stands for all columns that have no other role


def long_readings(sample: Sample, keys: list[int], items: list[int]) -> list[Roles]:
    """The likeliest choices of the transaction and item columns that were not given."""
    if keys and items:
        return [Roles("long", keys, items)]
    rest = sample.without(items)
    named = [at for at in rest.named("basket") if not rest.is_unique(at)]
    searched = [] if keys or named else items or sample.columns[:_MOST_COLUMNS]
    lists = [at for at in searched if _holds_baskets(sample, at, is_item=bool(items))]
    readings = [Roles("long", [], [at]) for at in lists or items[len(rest.columns) :]]
    if not rest.columns or (items and lists):
        return readings
    choices = [keys] if keys else _key_choices(rest, knows_item=bool(items))
    for place, key in enumerate(choices[:1] if named == choices[0] else choices):
        found = items or _item_choices(sample, key)[: 2 if place else None]
        if len(known := sample.named("item")) == 1 and (keys or named) and not items:
            found = known
        readings += [Roles("long", key, [at]) for at in found if at not in (*lists, *key)]
    return readings


def key_score(sample: Sample, column: int) -> float:
    """A transaction's id is a code that repeats in adjacent rows, more finely than a date does."""
    different, filled, runs = sample.distinct(column)
    score = _AS_KEY.get(sample.kind(column), 0) + _AS_KEY.get(sample.role(column), 0)
    score += 0.9 / (1 + sample.columns.index(column)) ** 2 - 3 * (different < 2 + (filled > 8))
    if different == filled:
        return score - 1.5
    beyond_chance = max((filled - runs) / (filled - different) - 1 / different, 0)
    return score + 2 * beyond_chance + math.sqrt(different / filled)


def _key_choices(sample: Sample, knows_item: bool) -> list[list[int]]:
    """A second column, such as a date, may part the rows of the likeliest one."""
    scores = {at: key_score(sample, at) for at in sample.columns[:_MOST_COLUMNS]}
    best, *others = sorted(scores, key=lambda at: -scores[at])
    is_pair = len(others) == 1 and sample.role(best) == "id" and not sample.role(others[0])
    is_strong = scores[best] > STRONG_KEY
    least = STRONG_KEY if is_pair or (knows_item and is_strong) else 1.5 if is_strong else -0.5
    choices = [[best]] + [[at] for at in others[:2] if scores[at] > least]
    for other in others:
        is_time = sample.kind(other) == "time"
        if is_time or (other == best + 1 and sample.kind(other) in ("count", "code")):
            different, filled, runs = sample.distinct(best, other)
            is_finer = 1.1 * sample.distinct(best)[0] < different < 0.9 * filled
            if is_finer and (is_time or runs == different) and len(others) > (not knows_item):
                is_sure = is_time or filled > 30 or sample.distinct(other)[::2] == (runs, runs)
                is_first = is_sure and sample.role(best) != "basket"
                return [[best, other], *choices] if is_first else [*choices, [best, other]]
    return choices


def _item_choices(sample: Sample, keys: list[int]) -> list[int]:
    """Items are words or codes that differ within a transaction, and recur in others."""
    top, scores = Sample(sample.grid.rows(0, _MOST_ROWS)), {}
    groups, filled, _ = top.distinct(*keys)
    for at in (at for at in sample.columns[:_MOST_COLUMNS] if at not in keys):
        varies = (top.distinct(*keys, at)[0] - groups) / (filled - groups) if filled > groups else 1
        different, rows, _ = top.distinct(at)
        scores[at] = _AS_ITEM[sample.kind(at)] + _AS_ITEM.get(sample.role(at), 0) + 2 * varies
        scores[at] += min(different, 50) / 200 - 2 * (different > 0.9 * rows > 30)
        scores[at] -= 4 * (varies < 0.05 or different < 2)
    # A date, a price or a quantity is offered only where nothing better is.
    best = sorted(scores, key=lambda at: -min(scores[at], 7))[:6]
    return [at for at in best if scores[at] > min(2.3, scores[best[0]] - 2.3)]


def quantity_column(sample: Sample) -> int | None:
    """A column of small whole numbers, seldom zero, in which the few returns are negative."""
    grid, named = sample.grid, sample.named("quantity")
    counts = (at for at in sample.named("", "nothing") if sample.kind(at) == "count")
    columns = named or [at for at in counts if sample.mostly(at, vocabulary.measure, 0.7)]
    signed = [at for at in columns if grid.judged(grid.column(at), is_negative).any()]
    is_odd = signed and not named and sample.mostly(signed[0], is_negative, 0.45)
    if is_odd or (signed and len(named or signed) > 1):
        readings = {f"Leave out returns in {n}": {"quantity": n} for n in map(grid.name, signed)}
        question = "Some rows have a negative number, which could mark a return."
        raise ambiguity(question, {**readings, "Keep every row": {"quantity": False}})
    return signed[0] if signed else None


def is_negative(text: str) -> bool:
    return (vocabulary.measure(text) or 0) < 0


def _holds_baskets(sample: Sample, column: int, is_item: bool) -> bool:
    values = sample.values[column]
    mark = holds_lists(values) if is_item or sample.kind(column) == "text" else None
    return mark not in (None, " ") and (is_item or vocabulary.parts_recur(values, mark))


def holds_lists(values: list[str]) -> str | None:
    """The separator within these cells, if each seems to hold a whole basket."""
    for mark in ",;|\t\n\N{FULLWIDTH COMMA}\N{IDEOGRAPHIC COMMA}":
        lists = [text for text in values if mark in text]
        if lists and (len(lists) >= 0.3 * len(values) or vocabulary.parts_recur(values, mark)):
            return mark
    if values and all(text[0] + text[-1] in ("[]", "{}") for text in values):
        return ","
    words = " ".join(values).split()
    is_coded = all(vocabulary.is_code(word) or len(word) == 1 for word in words)
    is_spaced = len(words) > len(values) and (is_coded or vocabulary.parts_recur(values, None))
    return " " if is_spaced else None


def id_columns(sample: Sample) -> list[int]:
    """Columns with a different value in every row, where name or values say that they are ids."""
    grid, ids = sample.grid, list[int]()
    has_names, sizes = any(grid.names or ()), [str(len(row) - 1) for row in sample.baskets]
    if 0 in sample.columns and sample.values[0] == sizes and len({*sizes}) > 2:
        return [0]  # the number of items
    for column in sample.columns[:_MOST_COLUMNS] + sample.columns[_MOST_COLUMNS:][-3:]:
        if len(ids) + 1 == len(sample.columns) or not sample.is_unique(column):
            continue
        name, is_first = grid.heading(column), column == len(ids)
        if vocabulary.names_id(name):
            is_id = not (len(grid) <= 2 and sample.all_flags)
        elif has_names and not name:
            is_id = is_first or sample.counts_up(column)
        else:
            is_id = (column == 0 or has_names) and _looks_like_ids(sample, column)
        ids += [column] * is_id
    return ids


def _looks_like_ids(sample: Sample, column: int) -> bool:
    """Whether a column is unlike the items, going by its values."""
    values, kind = sample.values[column], sample.kind(column)
    if len(values) < 2 or sample.role(column) in ("item", "slot"):
        return False
    if column:  # further on, only a time or a code beside flags
        flags = sum(sample.mostly(at, vocabulary.is_flag, 1) for at in sample.columns)
        return kind in ("time", "code") and flags > max(1, len(sample.columns) / 2)
    rest, shapes = sample.without([0]), vocabulary.shapes(values)
    if rest.all_amounts and sample.grid.names:
        is_text = not any(vocabulary.amount(text) is not None for text in values)
        is_serial = len(values) > (2 if rest.all_flags else 5) and sample.counts_up(0)
        return is_text or is_serial or (kind == "code" and rest.all_flags)
    is_coded, is_many = sample.mostly(0, vocabulary.is_code), len(values) >= _PLAINLY_UNIQUE
    if len(shapes) == 1 and is_coded and rest.texts and not shapes & vocabulary.shapes(rest.texts):
        return True
    recurs = len(rest.texts) < 0.8 * rest.texts.total() and not set(values) & set(rest.texts)
    return is_many and (sample.counts_up(0) or (recurs and (is_coded or not sample.grid.names)))
