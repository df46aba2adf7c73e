"""From a kernel to machine code, with Numba.

A kernel that Python calls is an *entry point*: it is optimised together with everything that it
calls, and cached on disk. What it calls are *helpers*, which get no machine code of their own.
"""

import functools
import re
import sys
import zlib
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numba

from minsup_engines.runtime import compiled, intrinsics, numba_private
from minsup_engines.runtime.compiled import DEFINITIONS, Kernel
from minsup_engines.runtime.intrinsics import INTRINSICS

_BEHIND_EVERY_KERNEL = {compiled.__name__, intrinsics.__name__}


@functools.cache
def entry_point(kernel: Kernel) -> numba_private.EntryPoint:
    function, style = DEFINITIONS[kernel]
    copy = _for_numba(function)
    # Numba names its cache files after the function and watches only the function's own file.
    # With the fingerprint in the name, a change to a helper in another file recompiles too.
    modules = {part.__module__ for part in parts_of(kernel)}
    copy.__qualname__ += f"_{_fingerprint(frozenset(modules)):08x}"
    return numba_private.EntryPoint(copy, allocates=style == "allocating")


@functools.cache
def _helper(kernel: Kernel) -> Any:
    function, style = DEFINITIONS[kernel]
    if style == "view":
        return numba.njit(inline="always")(_for_numba(function))
    return numba_private.Helper(_for_numba(function), style == "allocating", style == "inlined")


def _for_numba(function: Kernel) -> FunctionType:
    """A copy that sees the compiled versions of the helpers and instructions that it names."""
    names = dict(function.__globals__)
    for name, callee in _callees(function).items():
        names[name] = INTRINSICS[callee] if callee in INTRINSICS else _helper(callee)
    copy = FunctionType(function.__code__, names, None, function.__defaults__, function.__closure__)
    copy.__annotations__ = function.__annotations__
    return copy


def _callees(function: Kernel) -> dict[str, Kernel]:
    named = {name: function.__globals__.get(name) for name in _names_in(function.__code__)}
    return {
        name: value
        for name, value in named.items()
        if callable(value) and (value in DEFINITIONS or value in INTRINSICS)
    }


def _names_in(code: CodeType) -> set[str]:
    inner = [_names_in(each) for each in code.co_consts if isinstance(each, CodeType)]
    return set(code.co_names).union(*inner)


@functools.cache
def parts_of(kernel: Kernel) -> frozenset[Kernel]:
    """The Python functions that go into a kernel's machine code."""
    function = DEFINITIONS[kernel][0]
    helpers = [callee for callee in _callees(function).values() if callee in DEFINITIONS]
    return frozenset([function]).union(*map(parts_of, helpers))


@functools.cache
def _fingerprint(modules: frozenset[str]) -> int:
    """A checksum of these modules, and of those that their constants and tuples may come from."""
    imported = {
        name
        for module in modules
        for name in re.findall(r"^from (minsup_engines\.[\w.]+) import", _source(module), re.M)
        if not name.startswith("minsup_engines.runtime")
    }
    sources = map(_source, sorted(modules | imported | _BEHIND_EVERY_KERNEL))
    return zlib.crc32("".join(sources).encode())


@functools.cache
def _source(module: str) -> str:
    return Path(str(sys.modules[module].__file__)).read_text(encoding="utf-8")
