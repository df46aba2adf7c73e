"""Benchmarks in three steps: declare a plan, run it in worker processes, store the run."""
