"""Small runs that call every kernel with the types of a real run, so as to compile it beforehand.

`python -m minsup.rehearsal PART...` is started by `mining.compiling`, often several times at once.
Each process runs a part as plain Python, and then compiles those of its kernels that no other
process has taken on, the smallest first: a run that it helps will need those for certain, and
knows better which of the large ones it needs.
"""

import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import minsup
from minsup.model.engines import ENGINES
from minsup_engines.common import itemsets
from minsup_engines.runtime import compiler, interpreter
from minsup_engines.runtime.compiled import Kernel
lazy from minsup.data import generators
lazy from minsup.rules.measures import MEASURES

_STEPS = 30 * interpreter.STEPS
_SUFFIXES = ("csv", "jsonl")
_NOWHERE = "No folder for them can be written. Set NUMBA_CACHE_DIR to one that can."

# Engines take different paths for a few dense items and for many sparse ones, whose ranks
# also take a wider type.
_DENSE = [[item for item in range(6) if row >> item & 1] for row in range(43, 64)]
_SPARSE = [[row, row + 1, row + 2] for row in range(130)]
_WIDE = [list(range(row, 30 + row)) for row in range(3)]
_FILES = {
    "numbers.dat": "1 2 3\n3 2 2 1\n2 3\n",
}


def _engine(name: str, folder: Path) -> None:
    """The engine with each of its named choices in turn."""
    choices = [
        f"{name}:{key}={choice}"
        for key, option in ENGINES[name].options.items()
        for choice in option.choices[1:]
    ]
    for engine in [name, *choices]:
        for baskets in (_DENSE, _SPARSE):
            minsup.mine(baskets, min_count=2, engine=engine)
    minsup.mine(_DENSE, min_count=2, engine=name, min_len=2)


def _closed(folder: Path) -> None:
    for baskets in (_DENSE, _SPARSE, _WIDE):
        minsup.mine(baskets, min_count=2, kind="closed")


def _reading(folder: Path) -> None:
    """Of the readers, only that of FIMI files has kernels."""
    for name, text in _FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
        minsup.load(folder / name).shuffled(seed=0)
        minsup.mine(folder / name, min_count=2, engine="vertical")


def _writing(folder: Path) -> None:
    result = minsup.mine(_DENSE, min_count=2)
    for suffix in (*_SUFFIXES, "dat"):
        result.write(folder / f"itemsets.{suffix}")


def _rules(folder: Path) -> None:
    for kind in ("all", "closed"):
        result = minsup.mine(_DENSE, min_count=8, kind=kind)
        result.rules(0.9, sort_by="lift", top=3, drop_redundant=True)
        rules = result.rules(0.9)
        rules.to_frame(measures=list(MEASURES))
        for suffix in _SUFFIXES:
            rules.write(folder / f"rules.{suffix}")
        result.rules(0.9, require_any=[0])
    rules.compare({"one": _DENSE, "other": _DENSE[1:]})
    rules.recommend([0, 1, 2])


def _generating(folder: Path) -> None:
    for generated in (generators.quest(10), generators.webdocs_like(10)):
        generated.write(folder / "generated.dat")
        generated.load()


def _many_items(folder: Path) -> None:
    """Results hold ranks in the narrowest type that will do, and kernels differ by type."""
    for narrowest in (1, 2):
        with patch.object(itemsets, "RANK_TYPES", itemsets.RANK_TYPES[narrowest:]):
            for part in (*ENGINES, "closed", "writing", "rules"):
                RUNS[part](folder)


RUNS: dict[str, Callable[[Path], None]] = {
    **{name: partial(_engine, name) for name in ENGINES},
    "closed": _closed,
    "reading": _reading,
    "writing": _writing,
    "rules": _rules,
    "generating": _generating,
    "many items": _many_items,
}


def calls_of(part: str) -> dict[Kernel, list[tuple[Any, ...]]]:
    """The arguments that each kernel gets in a part's run."""
    with (
        tempfile.TemporaryDirectory() as folder,
        interpreter.own_allowance(_STEPS),
        interpreter.recorded_calls() as calls,
    ):
        RUNS[part](Path(folder))
    by_kernel = defaultdict(list)
    for kernel, arguments in calls:
        by_kernel[kernel].append(arguments)
    return by_kernel


def _size(kernel: Kernel) -> int:
    return sum(len(function.__code__.co_code) for function in compiler.parts_of(kernel))


def main(parts: list[str]) -> None:
    passed_over = []
    for part in parts:
        calls = calls_of(part)
        for kernel in sorted(calls, key=_size):
            entry_point = compiler.entry_point(kernel)
            if not entry_point.can_be_saved:
                sys.exit(_NOWHERE)
            if not entry_point.compile_for(calls[kernel], wait=False):
                passed_over.append((entry_point, calls[kernel]))
        print(part, flush=True)
    # Whoever had them may have wanted other types.
    for entry_point, arguments in passed_over:
        entry_point.compile_for(arguments, wait=True)


if __name__ == "__main__":
    main(sys.argv[1:])
