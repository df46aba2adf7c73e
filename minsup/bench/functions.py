"""A user's own miner, named `module:function`, behind the same adapter as the peers."""

import numbers
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial, reduce
from importlib import import_module
from typing import Any

from minsup.bench.peers import Found, Peer
from minsup.model.engines import ENGINES
from minsup.model.errors import InputError
from minsup.model.transactions import Transactions

_NAME = re.compile(r"[^\W\d][\w.]*:[^\W\d][\w.]*")
_RETURNS = "{itemset: count}, a list of (itemset, count) pairs, or a list of itemsets"


def names_code(engine: str) -> bool:
    return bool(_NAME.fullmatch(engine)) and engine.partition(":")[0].lower() not in ENGINES


def name_of(function: Callable[..., Any]) -> str:
    """The name by which a worker process can import the function."""
    name = f"{getattr(function, '__module__', '')}:{getattr(function, '__qualname__', '')}"
    if not names_code(name) or name.startswith("__main__:"):
        raise InputError(
            f"A worker process must be able to import {function!r}. Define it at the top level "
            "of a module of its own, not named like an engine."
        )
    return name


def adapt(engine: str) -> Peer:
    """Import the function. This runs the module's code, so only a worker does it."""
    module, _, path = engine.partition(":")
    # The current folder comes first, as for a script, but only here: a file of the user's must
    # not stand in for a library's module.
    sys.path.insert(0, os.getcwd())
    try:
        function = reduce(getattr, path.split("."), import_module(module))
    except Exception as error:
        raise InputError(
            f"{engine} is not an engine ({', '.join(ENGINES)}), and cannot be imported as "
            f"module:function. {type(error).__name__}: {error}"
        ) from error
    finally:
        sys.path.append(sys.path.pop(0))
    if not callable(function):
        raise InputError(f"{engine} is not a function.")
    return Peer(module, module, list, partial(_call, function), _itemsets)


def _call(function: Callable[..., Any], baskets: list[list[Any]], min_count: int) -> Any:
    found = function(baskets, min_count)
    # A generator does its work as it is read, which must happen on the clock.
    return list(found) if isinstance(found, Iterator) else found


def _itemsets(found: Any, _data: Transactions) -> Found:
    if isinstance(found, Mapping):
        found = [
            (itemset if _is_itemset(itemset) else [itemset], n) for itemset, n in found.items()
        ]
    if not _is_itemset(found) or hasattr(found, "columns"):
        raise InputError(f"The function must return {_RETURNS}, not {type(found).__name__}.")
    for entry in found:
        if not _is_itemset(entry):
            yield [entry], None
        elif isinstance(entry, tuple | list) and len(entry) == 2 and _is_itemset(entry[0]):
            if not isinstance(entry[1], numbers.Real) or entry[1] % 1:
                raise InputError(f"The function must return {_RETURNS}. {entry[1]!r} is no count.")
            yield entry[0], int(entry[1])  # type: ignore[call-overload]
        else:
            yield entry, None


def _is_itemset(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)
