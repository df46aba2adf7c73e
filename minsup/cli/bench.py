"""`minsup bench`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from minsup.cli import options
from minsup.cli.guard import guard_output
from minsup.cli.options import WRONG_ANSWER, tell
from minsup.model.engines import COMPARED
from minsup.model.errors import InputError
from minsup.model.options import Kind
from minsup.model.reading import ReadingOptions
lazy from minsup import bench as benchmarks
lazy from minsup.bench import Plan, Run
lazy from minsup.bench.table import to_text
lazy from minsup.data.loading import load


def bench(
    data: options.Data,
    reading: ReadingOptions,
    engine: Annotated[
        list[str] | None,
        Option(
            help="name:option=value,...; a peer such as pyfim-eclat; or file.py:function, your own "
            "function of (baskets, count). Repeatable. Default: those that Compare opens on."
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
    sweep: Annotated[
        str | None, Option(help="Sweep over an engine's numeric option, as in parts=2,4,8.")
    ] = None,
    kind: Annotated[Kind, Option(help="Which itemsets to find.")] = "all",
    repeats: Annotated[int, Option(help="Timed runs of each point.")] = 3,
    threads: Annotated[
        list[int] | None, Option(help="Default: 1. Repeat it to sweep over threads.")
    ] = None,
    time_limit: Annotated[float, Option(help="Seconds for each run.")] = 60,
    memory_limit: Annotated[
        str | None, Option(help="For each run, such as 256MB. Default: half the free memory.")
    ] = None,
    curve: Annotated[bool, Option(help="Record memory over time, in one more run.")] = True,
    stream: Annotated[
        bool, Option("--stream", help="Hand each engine the file, and measure the reading too.")
    ] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Save the run as JSON, for the Compare page.")
    ] = None,
    resume: Annotated[
        bool, Option("--resume", help="Keep the points that the output file already holds.")
    ] = False,
) -> None:
    """Measure engines side by side. Exits with 1 if one of them fails or their answers differ."""
    option, _, values = (sweep or "").partition("=")
    if sweep is not None and not values.strip():
        raise InputError("Write --sweep as an option with its values, such as parts=2,4,8.")
    if resume and output is None:
        raise InputError("--resume needs -o, the file to resume from.")
    guard_output(output, data, *_code_files(engine or []))
    plan = benchmarks.sweep(
        engine or COMPARED,
        min_support or (),
        min_counts=min_count or (),
        transactions=transactions or (),
        buckets=buckets or (),
        options={option.strip(): values.split(",")} if sweep else None,
        kind=kind,
        threads=threads or 1,
        time_limit=time_limit,
        memory_limit=memory_limit,
        repeats=repeats,
        curve=curve,
    )
    if stream and reading.reading:
        raise InputError(f"--stream cannot be combined with --{next(iter(reading.reading))}.")
    source = data if stream else load(data, **reading.reading)
    tell(*getattr(source, "notes", ()))
    run = _measure(source, plan, stream, output, resume)
    if run.disagreements or any(row.status == "failed" for row in run.measurements):
        raise Exit(WRONG_ANSWER)


def _code_files(engines: list[str]) -> list[str]:
    """The files in which the user's functions may be."""
    sources = [engine.rpartition(":")[0] for engine in engines]
    return sources + [source.replace(".", "/") + ".py" for source in sources]


def _measure(source: Any, plan: Plan, stream: bool, output: Path | None, resume: bool) -> Run:
    """The file is saved after each point, so that Ctrl-C loses only the point in hand."""
    runs: list[Run] = []

    def on_point(run: Run) -> None:
        runs[:] = [run]
        advance("Measuring")
        if output and not resume:
            benchmarks.save(run, output)

    try:
        with options.progress_bar(len(plan.points)) as advance:
            saved = output if resume else None
            return benchmarks.run(source, plan, stream=stream, resume=saved, on_point=on_point)
    finally:
        for run in runs:
            _report(run)


def _report(run: Run) -> None:
    print(to_text(run), flush=True)
    problems = [row for row in run.measurements if row.message and row.status != "skipped"]
    tell(*(f"{row.title}: {row.message}" for row in problems))
    tell(run.verdict, *run.disagreements)
    if not run.complete:
        tell(f"Stopped after {len(run.measurements)} of {len(run.plan.points)} points.")
