"""The options of `load`, checked, and the questions that ask for more of them."""

import codecs
import json
import shlex
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any, get_args

from minsup.model.errors import InputError, LimitError
from minsup.model.reading import Layout, ReadingOptions
from minsup.model.thresholds import positive_integer
from minsup.output.text import itemset

LAYOUTS: tuple[Layout, ...] = get_args(Layout)
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
Readings = dict[str, dict[str, Any]]  # the options for each way to read something, likeliest first


@dataclass(frozen=True, kw_only=True)
class Options(ReadingOptions):
    """None, or no columns, means "infer it"."""

    transaction: tuple[Hashable, ...] = ()
    item: tuple[Hashable, ...] = ()
    by: tuple[Hashable, ...] = ()  # the columns that sort transactions into groups
    on_groups: Callable[[list[Any]], None] = lambda values: None  # told each transaction's group
    on_columns: Callable[[list[Any]], None] = lambda names: None  # told even if reading then fails

    @classmethod
    def checked(cls, **given: Any) -> Options:
        given = {name: value for name, value in given.items() if value is not None}
        for name, check in _CHECKS.items():
            if name in given:
                given[name] = check(given[name])
        options = cls(**given)
        for name, layout in (("bins", "categorical"), ("present", "onehot")):
            if name in given and given.setdefault("layout", layout) != layout:
                raise InputError(f"{name} applies only to the {layout} layout.")
        return options

    @property
    def columns(self) -> tuple[Hashable, ...]:
        """All columns that were named."""
        quantity = () if self.quantity is None or self.quantity is False else (self.quantity,)
        return (*self.transaction, *self.item, *self.by, *quantity)

    @property
    def names_columns(self) -> bool:
        return bool(self.columns)

    @property
    def allows_plain_baskets(self) -> bool:
        """Whether each row may be taken as a basket, with no header and no id."""
        is_table = self.names_columns or self.header or self.bins or self.present is not None
        return self.layout in (None, "basket") and not is_table

    @property
    def is_literal(self) -> bool:
        """Whether every cell is said to be an item, so that nothing is left to infer."""
        return self.layout == "basket" and self.header is False and not self.names_columns


class AmbiguityError(InputError):
    """More than one reading is plausible. `readings` has the options that settle on each."""

    question: str
    readings: Readings
    is_tried = False


def ambiguity(question: str, readings: Readings) -> AmbiguityError:
    choices = (f"\n- {reading}: {spelled(**options)}" for reading, options in readings.items())
    error = AmbiguityError(f"{question} Say which:{''.join(choices)}")
    error.question, error.readings = question, readings
    return error


def settled[Read](read: Callable[[Options], Read], options: Options) -> Read:
    """`read(options)`. If that asks, each offer is tried, so that all that remain work.

    An offer that leads to another question is replaced by the answers to that.
    """
    try:
        return read(options)
    except AmbiguityError as error:
        if error.is_tried:
            raise
        question, readings = error.question, error.readings
    offers: Readings = {}
    failures: list[Exception] = []
    for label, chosen in readings.items():
        try:
            settled(read, Options.checked(**vars(options) | chosen))
            offers[label] = chosen
        except AmbiguityError as further:
            for more, extra in further.readings.items():
                offers[f"{label}; {more[0].lower()}{more[1:]}"] = chosen | extra
        except (InputError, LimitError) as failure:
            failures += [] if offers else [failure]
    if not offers:
        raise failures[0]
    first, *others = offers.values()
    if options.names_columns and not others and first.keys() <= {"sep", "sheet"}:
        return read(Options.checked(**vars(options) | first))  # only there are these columns
    doubt = ambiguity(" ".join([question, *map(str, failures[:1])]), offers)
    doubt.is_tried = True
    raise doubt


def spelled(**options: Any) -> str:
    """Such as `layout="long" (--layout long)`: the same options in Python and in a shell."""
    python, shell = [], []
    for name, value in options.items():
        is_switch = isinstance(value, bool)
        text = value if is_switch else json.dumps(value, ensure_ascii=False, default=str)
        python.append(f"{name}={text}")
        if name == "header":
            shell.append("--header" if value else "--no-header")
        else:
            parts = value if isinstance(value, list) else [value]
            shell += [f"--{name} {shlex.quote(str(part))}" for part in parts]
    return f"{', '.join(python)} ({' '.join(shell)})"


def shown(cells: list[str], most: int = 6) -> str:
    return itemset(cell[:40] for cell in cells[:most]) + " and more" * (len(cells) > most)


def separator_name(separator: str) -> str:
    return next((name for name, mark in SEPARATORS.items() if mark == separator), repr(separator))


def _layout(value: Any) -> Any:
    layout = str(value).lower().replace("-", "")
    if layout not in LAYOUTS:
        raise InputError(f"layout must be one of {', '.join(LAYOUTS)}, not {value!r}.")
    return layout


def _columns(value: Any) -> tuple[Hashable, ...]:
    is_one = isinstance(value, str) or not isinstance(value, Iterable)
    return (value,) if is_one else tuple(value)


def _quantity(value: Any) -> Any:
    if value is True or not isinstance(value, Hashable):
        raise InputError(f"quantity must name one column, or be False, not {value!r}.")
    return False if str(value).lower() == "false" else value


def _separator(value: Any) -> str:
    marks = {**SEPARATORS, "\\t": "\t", "\\s+": " "}
    if not isinstance(value, str) or not value or set(value) & set('\0\n\r"'):
        raise InputError(f'sep must be text such as ";" or "tab", not {value!r}.')
    return marks.get(value.lower(), value.strip() or value[0])


def _header(value: Any) -> bool:
    # pandas means "the first row" by header=0, so a number must not pass for False.
    if isinstance(value, Integral | str) and not isinstance(value, bool):
        raise InputError(f"header must be True or False, not {value!r}.")
    return bool(value)


def _encoding(value: Any) -> str:
    try:
        b"\0\0\0\0".decode(value)
        return codecs.lookup(value).name
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f'{value!r} is no text encoding. Try "utf-8" or "cp1252".') from error


_CHECKS: dict[str, Callable[[Any], Any]] = {
    "layout": _layout,
    "transaction": _columns,
    "item": _columns,
    "by": _columns,
    "quantity": _quantity,
    "sep": _separator,
    "header": _header,
    "encoding": _encoding,
    "bins": lambda value: positive_integer(value, "bins"),
}
