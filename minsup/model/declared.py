"""An option is declared once, as a field of a dataclass.

A function's signature, its help and a command's flags all follow from that field.
"""

import functools
import inspect
import textwrap
from collections.abc import Callable
from dataclasses import Field, field, fields
from typing import Any, Concatenate, cast

_PLACEHOLDER = "    {options}"


def option(default: Any, help: str, *, typed: Any = None, flag: str | bool = True) -> Any:
    """A field with its help.

    Args:
        typed: Its type on the command line, if that is not its annotation.
        flag: Its spelling there, if that is not its name. False keeps it to Python.
    """
    return field(default=default, metadata={"help": help, "typed": typed, "flag": flag})


def options_of(declared: Any) -> list[Field[Any]]:
    """Class by class: one with a positional option first, then its own, then the inherited."""
    options = {each.name: each for each in fields(declared) if "help" in each.metadata}
    classes = [list(inspect.get_annotations(base)) for base in declared.__mro__]
    classes.sort(key=lambda names: all(options[name].kw_only for name in names if name in options))
    in_order = dict.fromkeys(name for names in classes for name in names)
    return [options[name] for name in in_order if name in options]


def takes[**Given, Declared, Subject, Value](
    declared: Callable[Given, Declared],
) -> Callable[[Callable[[Subject, Declared], Value]], Callable[Concatenate[Subject, Given], Value]]:
    """Turn `function(subject, options)` into a function that takes each option by its name.

    Their help replaces the line `{options}` under `Args:` in the docstring. This evaluates the
    annotations, so one of a type that is imported lazily must be in quotes.
    """

    def spell_out(function: Callable[[Subject, Declared], Value]) -> Any:
        original = inspect.signature(function)
        subject = next(iter(original.parameters.values()))

        @functools.wraps(function)
        def spelled_out(*positional: Any, **named: Any) -> Value:
            if not positional and subject.name not in named:
                raise TypeError(f"{function.__name__}() needs its argument {subject.name!r}")
            first, *rest = positional or [named.pop(subject.name)]
            return function(first, declared(*rest, **named))

        options = options_of(declared)
        parameters = [subject, *map(_parameter, options)]
        cast(Any, spelled_out).__signature__ = original.replace(parameters=parameters)
        spelled_out.__doc__ = inspect.cleandoc(function.__doc__ or "").replace(
            _PLACEHOLDER, "\n".join(map(_help, options))
        )
        return spelled_out

    return spell_out


def _parameter(option: Field[Any]) -> inspect.Parameter:
    kinds = inspect.Parameter
    kind = kinds.KEYWORD_ONLY if option.kw_only else kinds.POSITIONAL_OR_KEYWORD
    return inspect.Parameter(option.name, kind, default=option.default, annotation=option.type)


def _help(option: Field[Any]) -> str:
    return textwrap.indent(f"{option.name}: {option.metadata['help']}", "    ")
