"""A run as a table, with one row for each point."""

from collections.abc import Iterable
from typing import Any

lazy import pandas as pd
lazy from rich.console import Console
lazy from rich.table import Column, Table

from minsup.bench.plan import Plan
from minsup.bench.records import STATUS_WORDS, Measurement, Run
from minsup.model.limits import format_size
from minsup.output import text
from minsup.output.frames import csv_bytes

_WHOLE_NUMBERS = (
    "min_count",
    "transactions",
    "peak_bytes",
    "itemsets",
    "c2",
    "passes",
    "threads",
    "reached_bytes",
)


def to_frame(run: Run) -> pd.DataFrame:
    """One row for each measured point of `run`.

    >>> from minsup import bench
    >>> run = bench.run("han-allelectronics", bench.sweep(["eclat"], min_counts=[2], repeats=1))
    >>> bench.to_frame(run).loc[0, ["label", "status"]].tolist()
    ['Eclat', 'ok']
    """
    columns = list(row_of(Measurement(run.plan.points[0], "skipped")))
    frame = pd.DataFrame([row_of(measurement) for measurement in run.measurements], columns=columns)
    seconds = dict.fromkeys(("seconds", "fastest", "slowest", "reached_seconds"), "float64")
    return frame.astype(dict.fromkeys(_WHOLE_NUMBERS, "Int64") | seconds)


def to_csv(run: Run) -> bytes:
    return csv_bytes(to_frame(run))


def to_text(run: Run) -> str:
    """Aligned columns for a terminal."""
    figures = ["threshold", "median", "range", "memory", "C2", "itemsets"]
    columns = (Column(name, justify="right") for name in figures)
    table = Table("engine", *columns, "notes", box=None, pad_edge=False)
    for row in run.measurements:
        table.add_row(*map(text.terminal, _cells(row)))
    console = Console(width=10_000, markup=False, emoji=False, color_system=None)
    with console.capture() as capture:
        console.print(table)
    return "\n".join(map(str.rstrip, capture.get().splitlines()))


def _cells(row: Measurement) -> list[str]:
    if row.seconds is None:
        seconds = "-" if row.reached_seconds is None else f"> {format_seconds(row.reached_seconds)}"
        size = f"> {format_size(row.reached_bytes)}" if row.reached_bytes else "-"
        return [row.label, row.point.setting, seconds, "-", size, "-", "-", row.outcome]
    return [
        row.label,
        row.point.setting,
        format_seconds(row.seconds),
        format_range(row),
        "-" if row.peak_bytes is None else format_size(row.peak_bytes),
        "-" if row.c2 is None else f"{row.c2:,}",
        f"{row.itemsets:,}",
        notes(row),
    ]


def format_x(plan: Plan, x: float, *, unit: bool = False) -> str:
    """A value on the plan's axis."""
    if plan.swept in ("support", "percent"):
        return f"{x:g}%"
    if not unit:
        return f"{x:,.0f}"
    return f"{plan.swept} {x:,.0f}" if plan.swept in ("count", "seed") else f"{x:,.0f} {plan.swept}"


def format_range(row: Measurement) -> str:
    return f"{format_seconds(min(row.samples))} to {format_seconds(max(row.samples))}"


def format_seconds(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{seconds * 1000:.3g} ms"
    return f"{seconds:.3g} s" if seconds < 100 else f"{seconds:,.0f} s"


def notes(measurement: Measurement) -> str:
    wrong = ["WRONG ITEMSETS"] if measurement.faults else []
    return measurement.message or ", ".join(wrong + measurement.warnings)


def row_of(measurement: Measurement) -> dict[str, Any]:
    return {
        "engine": measurement.point.engine,
        "label": measurement.label,
        "min_support": measurement.point.min_support,
        "min_count": measurement.min_count,
        "transactions": measurement.transactions,
        "threads": measurement.point.threads,
        "status": STATUS_WORDS[measurement.status],
        "seconds": measurement.seconds,
        "fastest": min(measurement.samples, default=None),
        "slowest": max(measurement.samples, default=None),
        "peak_bytes": measurement.peak_bytes,
        "reached_seconds": measurement.reached_seconds,
        "reached_bytes": measurement.reached_bytes,
        "filled_by": measurement.filled_by,
        "passes": measurement.passes,
        "c2": measurement.c2,
        "itemsets": measurement.itemsets,
        "digest": measurement.digest,
        "notes": notes(measurement),
    }


def provenance(runs: Iterable[Run]) -> str:
    """Where, when and with what the runs were measured, and how far their times can be trusted."""
    runs = list(runs)
    sentences = []
    for machine in {repr(run.machine): run.machine for run in runs}.values():
        there = [run for run in runs if run.machine == machine]
        versions = dict.fromkeys(" ".join(pair) for run in there for pair in run.versions.items())
        cores = text.counted(int(machine["cores"]), "core")
        sentences.append(
            f"Measured on {max(run.started[:10] for run in there)} on {machine['processor']}, "
            f"{cores}, {machine['memory']}, {machine['system']} "
            f"({', '.join(versions)})."
        )
    finished = [point for run in runs for point in run.measurements if point.status == "ok"]
    for warning, meaning in (
        ("machine busy", "other work competed for the processor"),
        ("noisy", "the repeats differ widely"),
    ):
        if number := sum(warning in point.warnings for point in finished):
            sentences.append(f"At {number} of {len(finished)} points, {meaning}.")
    return " ".join(sentences)
