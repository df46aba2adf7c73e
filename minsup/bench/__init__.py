"""Benchmarks in three steps: declare a plan, run it in worker processes, store the run.

plan = bench.sweep(["apriori", "fpgrowth"], ["2%", "1%"])
run = bench.run("supermarket", plan)
bench.save(run, "run.json")
"""

# Imported on first use, so that a worker for a page starts without the whole runner.
lazy from minsup.bench.plan import Plan, Point, sweep
lazy from minsup.bench.records import Measurement, Run
lazy from minsup.bench.runner import run
lazy from minsup.bench.store import load, save
lazy from minsup.bench.table import to_frame

__all__ = ["Measurement", "Plan", "Point", "Run", "load", "run", "save", "sweep", "to_frame"]
