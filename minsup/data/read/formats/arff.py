"""Weka's ARFF, cut into words as Weka cuts it: commas are white space, and % starts a comment.

liac-arff and SciPy both refuse files that Weka reads, such as its own `supermarket.arff`.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import starmap
from typing import NamedTuple

import numpy as np

from minsup.data.assembly import noted
from minsup.data.infer import vocabulary
from minsup.data.layouts import from_grid
from minsup.data.options import Options
from minsup.data.read.formats.cells import cell_text
from minsup.data.read.iterables import from_baskets
from minsup.data.read.matrices import ONEHOT_NOTE, wants_onehot
from minsup.data.read.objects import rows_grid
from minsup.data.read.room import BYTES_PER_VALUE, occurrences, require_room
from minsup.model.errors import InputError
from minsup.model.transactions import Transactions

_START = re.compile(rb"(?:\s|%[^\n]*+)*+@relation[\s'\"]", re.IGNORECASE)
_WORD = re.compile(r"""%.*|[{}]|'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[^ \t,{}%]+""")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_NUMERIC = ("numeric", "real", "integer")


class _Attribute(NamedTuple):
    name: str
    kind: str
    labels: dict[str, str]  # of each way in which a value has been written
    unsaid: str  # the value where a sparse row gives none

    def label(self, word: str) -> str:
        if word not in self.labels:
            value = _unquoted(word)
            if self.kind == "{" and value not in self.labels:
                raise ValueError(f"{value!r:.60} is not declared for {self.name}")
            self.labels[word] = cell_text(float(value) if self.kind in _NUMERIC else value) or "?"
        return self.labels[word]

    @property
    def is_flag(self) -> bool:
        """Whether a sparse row leaves out what is absent. Files with `{t}` mean that too."""
        return self.kind in (*_NUMERIC, "{") and vocabulary.amount(self.unsaid) == 0


def is_arff(text: bytes) -> bool:
    return bool(_START.match(text))


def read_arff(text: bytes, name: str, options: Options) -> Transactions:
    require_room(occurrences(text, b", \t\n") * BYTES_PER_VALUE, name)
    attributes: list[_Attribute] = []
    rows: list[dict[int, str] | list[str]] = []
    numbers, number, is_header = [], 0, True
    try:
        for number, words in _lines(text.decode()):
            keyword = words[0].lower()
            if not is_header:
                rows.append(_row(words, attributes))
                numbers.append(number)
            elif keyword == "@attribute":
                attributes.append(_attribute(words[1:]))
            elif keyword not in ("@relation", "@data"):
                raise ValueError(f"{words[0]!r:.60} is not @attribute or @data")
            is_header = is_header and keyword != "@data"
    except ValueError as error:
        raise InputError(f"{name} is not valid ARFF. Line {number:,}: {error}.") from error
    names = [attribute.name for attribute in attributes]
    is_sparse = any(isinstance(row, dict) for row in rows)
    if is_sparse and wants_onehot(options) and all(each.is_flag for each in attributes):
        values = {label for each in attributes for label in each.labels.values()}
        held = {
            value for value in values if (amount := vocabulary.amount(value)) is None or amount > 0
        }
        cells = (row.items() if isinstance(row, dict) else enumerate(row) for row in rows)
        baskets = [[names[at] for at, value in row if value in held] for row in cells]
        return noted(from_baskets(baskets), ONEHOT_NOTE, layout="onehot")
    require_room(len(rows) * len(names) * BYTES_PER_VALUE // 2, name)
    unsaid = [attribute.unsaid for attribute in attributes]
    dense = [
        list(starmap(row.get, enumerate(unsaid))) if isinstance(row, dict) else row for row in rows
    ]
    grid = replace(rows_grid(dense, names), lines=np.array(numbers))
    return from_grid(grid, options, usual="categorical")


def _lines(text: str) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(text.split("\n"), 1):
        words = _WORD.findall(line)
        if words := words[:-1] if words and words[-1][0] == "%" else words:
            yield number, words


def _unquoted(word: str) -> str:
    if len(word) < 2 or word[0] not in "'\"":
        return word
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), word[1:-1])


def _attribute(words: list[str]) -> _Attribute:
    kind = words[1].lower() if len(words) > 1 else ""
    if kind not in ("{", "string", "date", *_NUMERIC) or (kind == "{" and "}" not in words):
        raise ValueError("an attribute must be numeric, a string, a date or a list of values")
    values = list(map(_unquoted, words[2 : words.index("}")])) if kind == "{" else []
    labels = {"?": "?"} | {value: value.strip() or "?" for value in values}
    unsaid = "0" if kind in _NUMERIC else labels[values[0]] if len(values) > 1 else "?"
    return _Attribute(_unquoted(words[0]).strip(), kind, labels, unsaid)


def _row(words: list[str], attributes: list[_Attribute]) -> dict[int, str] | list[str]:
    if len(words) > 3 and words[-3] == "{":
        raise ValueError("the row has a weight, and minsup counts every transaction once")
    if words[0] != "{":
        if len(words) != len(attributes):
            raise ValueError(f"{len(words)} values stand for {len(attributes)} attributes")
        return list(map(_Attribute.label, attributes, words, strict=True))
    columns = [int(word) if word.isdecimal() else len(attributes) for word in words[1:-1:2]]
    if words[-1] != "}" or len(words) % 2 or max(columns, default=-1) >= len(attributes):
        raise ValueError("a sparse row is pairs of an attribute's number and a value, in braces")
    return {at: attributes[at].label(word) for at, word in zip(columns, words[2::2], strict=False)}
