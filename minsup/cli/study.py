"""`minsup study`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from minsup.cli.guard import guard_output
from minsup.cli.options import progress_bar, tell
from minsup.model.errors import InputError
from minsup.output import text
lazy from minsup.bench.records import Measurement
lazy from minsup.bench.study.declaration import Part, read_study
lazy from minsup.bench.study.feedback import outcome
lazy from minsup.bench.study.running import StudyRunner
lazy from minsup.bench.study.sheets import is_right
lazy from minsup.report import files
lazy from minsup.report import study as report


def study(
    file: Annotated[
        Path, Argument(metavar="STUDY.toml", help="The datasets, the miners and their limits.")
    ],
    output: Annotated[
        Path, Option("--output", "-o", help="The folder for tables, charts, feedback and runs.")
    ],
) -> None:
    """Measure and mark several miners on several datasets.

    A second call measures only what is missing or has changed. Functions and commands run with
    your own rights: use a container for code that you do not trust.
    """
    if output.exists() and not output.is_dir():
        raise InputError(f"{output} is a file. A study writes to a folder.")
    runner = StudyRunner(read_study(file, output), output)
    inputs, report_files = runner.inputs, report.file_names(runner.study)
    for name in [*runner.outputs, *report_files]:
        guard_output(output / name, *inputs)
    _measure(runner)
    files.write(files.files_of(report.document(runner.study, runner.runs)), output)
    runner.remove_stale(report_files)
    rows = [row for part in runner.results.values() for row in part.values()]
    tell(
        f"{sum(map(is_right, rows)):,} of {text.counted(len(rows), 'point')} finished with the "
        f"right answer. See report.html, results.csv and miners.csv in {output}."
    )


def _measure(runner: StudyRunner) -> None:
    total = runner.study.points
    tell(
        f"{text.counted(len(runner.study.miners), 'miner')} on "
        f"{text.counted(len(runner.study.datasets), 'dataset')}: {text.counted(total, 'point')}, "
        f"of which {runner.done:,} are measured already."
    )

    def on_point(part: Part, row: Measurement) -> None:
        advance("Measuring")
        tell(f"[{runner.done}/{total}] {row.label} on {part.case(row.point)}: {outcome(row)}")

    try:
        with progress_bar(total, runner.done, "Measuring") as advance:
            runner.measure(on_point)
    except KeyboardInterrupt:
        tell(f"Stopped after {runner.done:,} of {total:,} points. The same command goes on.")
        raise
