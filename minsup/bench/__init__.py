"""Benchmarks in three steps: declare a plan, run it in worker processes, store the run.

plan = bench.sweep(["apriori", "fpgrowth"], ["2%", "1%"])
run = bench.run("supermarket", plan)
bench.save(run, "run.json")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from minsup.bench.plan import Plan, Point, sweep
    from minsup.bench.records import Measurement, Run
    from minsup.bench.runner import run
    from minsup.bench.store import load, save
    from minsup.bench.table import to_frame

__all__ = ["Measurement", "Plan", "Point", "Run", "load", "run", "save", "sweep", "to_frame"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that a worker for a page starts without the whole runner.
    for module in ("plan", "records", "store", "table", "runner") if name in __all__ else ():
        if hasattr(found := import_module(f"minsup.bench.{module}"), name):
            return getattr(found, name)
    raise AttributeError(f"module 'minsup.bench' has no attribute {name!r}")
