"""A user's own miner in Python, named `module:function` or `file.py:function`."""

import numbers
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial, reduce
from importlib import import_module, util
from pathlib import Path
from types import ModuleType
from typing import Any

from minsup.bench.outsiders.peers import Found
from minsup.model.errors import InputError

_RETURNS = "{itemset: count}, a list of (itemset, count) pairs, or a list of itemsets"


def imported(engine: str) -> Callable[..., Any]:
    """This runs the module's code, so only the miner's own process does it."""
    source, _, path = engine.rpartition(":")
    is_file = source.endswith(".py")
    # Bytecode would litter a student's folder, and can outlive an edit made in the same second.
    sys.dont_write_bytecode, sys.argv = True, [source]
    # The file's folder comes first, as for a script, but only here: a file of the user's must
    # not stand in for a library's module.
    folder = os.path.dirname(os.path.abspath(source)) if is_file else os.getcwd()
    sys.path.insert(0, folder)
    try:
        module = _from_file(Path(source)) if is_file else import_module(source)
        function = reduce(getattr, path.split("."), module)
    except (Exception, SystemExit) as error:
        reason = f"{type(error).__name__}: {error}"
        if is_file and not os.path.isfile(source):
            reason = f"There is no file {source}."
        raise InputError(f"{engine} cannot be imported. {reason}") from error
    finally:
        sys.path.append(sys.path.pop(0))
    if not callable(function):
        raise InputError(f"{engine} is not a function.")
    return partial(_call, function)


def _from_file(path: Path) -> ModuleType:
    spec = util.spec_from_file_location(path.stem, path.resolve())
    assert spec is not None
    assert spec.loader is not None
    module = util.module_from_spec(spec)
    sys.modules.setdefault(path.stem, module)  # for pickle, and so for multiprocessing
    spec.loader.exec_module(module)
    return module


def _call(function: Callable[..., Any], /, *arguments: Any, **parameters: Any) -> Any:
    found = function(*arguments, **parameters)
    # A generator does its work as it is read, which must happen on the clock.
    return list(found) if isinstance(found, Iterator) else found


def itemsets(found: Any) -> Found:
    """What a function returned, in any of the forms that it may take."""
    if isinstance(found, Mapping):
        found = [
            (itemset if _is_itemset(itemset) else [itemset], n) for itemset, n in found.items()
        ]
    if not _is_itemset(found) or hasattr(found, "columns"):
        raise InputError(f"The function must return {_RETURNS}, not {type(found).__name__}.")
    for entry in found:
        if not _is_itemset(entry):
            yield [entry], None
        elif isinstance(entry, (tuple, list)) and len(entry) == 2 and _is_itemset(entry[0]):
            if not isinstance(entry[1], numbers.Real) or entry[1] % 1:
                raise InputError(f"The function must return {_RETURNS}. {entry[1]!r} is no count.")
            yield entry[0], int(entry[1])  # type: ignore[call-overload]
        else:
            yield entry, None


def _is_itemset(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes))
