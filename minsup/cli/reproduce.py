"""`minsup reproduce`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from minsup.cli.options import WRONG_ANSWER, progress_bar, tell
lazy from minsup import bench
lazy from minsup.bench import Run
lazy from minsup.papers import article, runs
lazy from minsup.papers.experiments import EXPERIMENTS, PAPERS, sweeps_for
lazy from minsup.papers.sweeps import Sweep
lazy from minsup.report import files


def reproduce(
    output: Annotated[Path, Option("--output", "-o", help="The folder for the report.")],
    experiments: Annotated[
        list[str] | None,
        Argument(help="table1, hash-fig1, buckets, fig1 to fig5, or ablation. Default: all."),
    ] = None,
    scale: Annotated[
        Literal["smoke", "quick", "full"],
        Option(help="quick takes minutes; full is the paper's size; smoke only tries things out."),
    ] = "quick",
    recorded: Annotated[
        bool, Option("--recorded", help="Report the run that ships with minsup; measure nothing.")
    ] = False,
    resume: Annotated[
        bool, Option("--resume", help="Keep the points that the folder already has.")
    ] = False,
) -> None:
    """Measure the tables and figures of the two papers, and judge their claims."""
    sweeps = sweeps_for(experiments or EXPERIMENTS, "full" if recorded else scale)
    files.make_folder(output / "runs")  # fails now, and not after the measuring
    if recorded:
        asked = {key: run for key, run in runs.recorded().items() if key in sweeps}
    else:
        asked = _measure(sweeps, output / "runs", resume)
    earlier = {} if recorded else runs.own_in(output / "runs")
    files.write(article.report_files({**runs.recorded(), **earlier, **asked}, asked), output)
    for paper in PAPERS:
        for verdict in article.verdicts(paper, asked):
            print(f"{verdict.outcome:<15}{paper.name}: {verdict.claim.statement}")
            print(f"{'':<15}{verdict.sentence} {verdict.tally}")
    tell(runs.origin(asked), f"The report is {output / 'report.html'}")
    if faults := runs.faults(asked):
        tell(*faults)
        raise Exit(WRONG_ANSWER)


def _measure(sweeps: dict[str, Sweep], folder: Path, resume: bool) -> dict[str, Run]:
    """Each run is saved as it grows, so that Ctrl-C loses only the point in hand."""

    def measure(key: str) -> Run:
        path = folder / f"{key}.json"

        def on_point(run: Run) -> None:
            advance(f"Measuring {key}")
            bench.save(run, path)

        resuming = partial(bench.run, resume=path if resume else None)
        run = runs.measure(sweeps[key], resuming, on_point)
        tell(f"Measured {key}, on {run.dataset.title}.")
        return run

    with progress_bar(sum(len(sweep.plan.points) for sweep in sweeps.values())) as advance:
        return {key: measure(key) for key in sweeps}
