"""The options of `load`, checked, and how messages spell them."""

import codecs
import json
import shlex
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal, get_args

from minsup.model.errors import InputError
from minsup.model.thresholds import positive_integer

Layout = Literal["basket", "long", "onehot", "categorical"]
LAYOUTS: tuple[Layout, ...] = get_args(Layout)
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}


@dataclass(frozen=True)
class Options:
    """None, or no transaction columns, means "infer it"."""

    layout: Layout | None = None
    transaction: tuple[Hashable, ...] = ()
    item: Hashable | None = None
    sep: str | None = None
    header: bool | None = None
    encoding: str | None = None
    sheet: str | int | None = None
    bins: int | None = None
    on_columns: Callable[[list[Any]], None] = lambda names: None  # told even if reading then fails

    @classmethod
    def checked(cls, **given: Any) -> "Options":
        given = {name: value for name, value in given.items() if value is not None}
        for name, check in _CHECKS.items():
            if name in given:
                given[name] = check(given[name])
        options = cls(**given)
        if options.item is not None and options.layout in ("onehot", "categorical"):
            raise InputError(f"item names a column of a long table, not of a {options.layout} one.")
        if options.bins and (options.layout not in (None, "categorical") or "item" in given):
            raise InputError("bins applies only to the categorical layout.")
        return options

    @property
    def names_columns(self) -> bool:
        return bool(self.transaction) or self.item is not None

    @property
    def allows_plain_baskets(self) -> bool:
        """Whether each row may be taken as a basket, with no header and no id."""
        is_table = self.names_columns or self.header or self.bins
        return self.layout in (None, "basket") and not is_table


class AmbiguityError(InputError):
    """More than one reading is plausible. `readings` has the options that settle on each."""

    question: str
    readings: dict[str, dict[str, Any]]


def ambiguity(question: str, readings: dict[str, dict[str, Any]]) -> AmbiguityError:
    choices = (f"\n- {reading}: {spelled(**options)}" for reading, options in readings.items())
    error = AmbiguityError(f"{question} Say which:{''.join(choices)}")
    error.question, error.readings = question, readings
    return error


def spelled(**options: Any) -> str:
    """Such as `layout="long" (--layout long)`: the same options in Python and in a shell."""
    python, shell = [], []
    for name, value in options.items():
        if isinstance(value, bool):
            python.append(f"{name}={value}")
            shell.append(f"--{name}" if value else f"--no-{name}")
        else:
            python.append(f"{name}={json.dumps(value, ensure_ascii=False, default=str)}")
            parts = value if isinstance(value, list) else [value]
            shell += [f"--{name} {shlex.quote(str(part))}" for part in parts]
    return f"{', '.join(python)} ({' '.join(shell)})"


def separator_name(separator: str) -> str:
    return next((name for name, mark in SEPARATORS.items() if mark == separator), repr(separator))


def _layout(value: Any) -> Any:
    layout = str(value).lower().replace("-", "")
    if layout not in LAYOUTS:
        raise InputError(f"layout must be one of {', '.join(LAYOUTS)}, not {value!r}.")
    return layout


def _item(value: Any) -> Any:
    if not isinstance(value, Hashable):
        raise InputError(f"item must name one column, not {value!r}.")
    return value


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
    "transaction": lambda value: tuple(value) if isinstance(value, list | tuple) else (value,),
    "item": _item,
    "sep": _separator,
    "header": _header,
    "encoding": _encoding,
    "bins": lambda value: positive_integer(value, "bins"),
}
