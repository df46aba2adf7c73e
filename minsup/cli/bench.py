"""`minsup bench`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option

from minsup.cli import options
from minsup.cli.options import tell
from minsup.model.engines import ENGINES
from minsup.model.errors import InputError

if TYPE_CHECKING:
    from minsup.bench import Plan, Run

WRONG_ANSWER = 1


def bench(
    data: options.Data,
    engine: Annotated[
        list[str] | None,
        Option(
            help="name:option=value,...; a peer such as pyfim-eclat; or module:function, your own "
            "function of (baskets, count). Repeatable. Default: the five engines."
        ),
    ] = None,
    min_support: Annotated[list[str] | None, Option(help="Such as 2%. Repeatable.")] = None,
    min_count: Annotated[list[int] | None, Option(help="Repeatable.")] = None,
    transactions: Annotated[
        list[int] | None, Option(help="Sweep over the first so many transactions. Repeatable.")
    ] = None,
    buckets: Annotated[
        list[int] | None, Option(help="Sweep over the hash engine's table size. Repeatable.")
    ] = None,
    repeats: Annotated[int, Option(help="Timed runs of each point.")] = 3,
    threads: Annotated[int, Option(help="For each engine that can use them.")] = 1,
    time_limit: Annotated[float, Option(help="Seconds for each run.")] = 60,
    memory_limit: options.MemoryLimit = None,
    curve: Annotated[bool, Option(help="Record memory over time, in one more run.")] = True,
    stream: Annotated[
        bool, Option("--stream", help="Hand each engine the file, and measure the reading too.")
    ] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Save the run as JSON, for the Compare page.")
    ] = None,
    layout: options.Layout = None,
    transaction: options.Transaction = None,
    item: options.Item = None,
    sep: options.Sep = None,
    header: options.Header = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    bins: options.Bins = None,
) -> None:
    """Measure engines side by side. Exits with 1 if one of them fails or their answers differ."""
    from minsup.bench import sweep
    from minsup.data.loading import load

    plan = sweep(
        engine or ENGINES,
        min_support or (),
        min_counts=min_count or (),
        transactions=transactions or (),
        buckets=buckets or (),
        threads=threads,
        time_limit=time_limit,
        memory_limit=memory_limit,
        repeats=repeats,
        curve=curve,
    )
    reading = options.reading(locals())
    if stream and reading:
        raise InputError(f"--stream cannot be combined with --{next(iter(reading))}.")
    source = data if stream else load(data, **reading)
    tell(*getattr(source, "notes", ()))
    run = _measure(source, plan, stream, output)
    if run.disagreements or any(row.status == "failed" for row in run.measurements):
        raise Exit(WRONG_ANSWER)


def _measure(source: Any, plan: "Plan", stream: bool, output: Path | None) -> "Run":
    """The file is saved after each point, so that Ctrl-C loses only the point in hand."""
    from rich.console import Console
    from rich.progress import Progress

    from minsup import bench

    runs: list[Run] = []
    progress = Progress(
        console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    )
    task = progress.add_task("Measuring (the first run compiles)", total=len(plan.points))

    def on_point(run: "Run") -> None:
        runs[:] = [run]
        progress.update(task, advance=1, description="Measuring")
        if output:
            bench.save(run, output)

    try:
        with progress:
            return bench.run(source, plan, stream=stream, on_point=on_point)
    finally:
        for run in runs:
            _report(run)


def _report(run: "Run") -> None:
    from minsup.bench.table import to_text

    print(to_text(run), flush=True)
    problems = [row for row in run.measurements if row.message and row.status != "skipped"]
    tell(*(f"{row.point.engine} at {row.point.setting}: {row.message}" for row in problems))
    tell(run.verdict, *run.disagreements)
    if not run.complete:
        tell(f"Stopped after {len(run.measurements)} of {len(run.plan.points)} points.")
