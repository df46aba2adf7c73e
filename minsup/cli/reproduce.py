"""`minsup reproduce`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Exit, Option

from minsup.cli.bench import WRONG_ANSWER
from minsup.cli.options import tell

if TYPE_CHECKING:
    from minsup.bench import Run
    from minsup.papers.study import Study
    from minsup.papers.sweeps import Sweep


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
) -> None:
    """Measure the tables and figures of the two papers, and judge their claims."""
    from minsup.papers import study
    from minsup.papers.claims import verdicts
    from minsup.papers.experiments import EXPERIMENTS, sweeps_for
    from minsup.report import files

    names = list(dict.fromkeys(experiments or EXPERIMENTS))
    sweeps = sweeps_for(names, scale)
    files.make_folders(output)  # fails now, and not after the measuring
    runs = {key: study.recorded()[key] for key in sweeps} if recorded else _measure(sweeps, output)
    files.write(runs, names, output)
    for verdict in verdicts(runs):
        claim = verdict.claim
        print(f"{verdict.outcome:<15}{claim.paper.name}: {claim.statement}")
        print(f"{'':<15}{verdict.summary}")
    tell(study.provenance(runs.values()), f"The report is {output / 'report.html'}")
    if faults := study.faults(runs):
        tell(*faults)
        raise Exit(WRONG_ANSWER)


def _measure(sweeps: "dict[str, Sweep]", output: Path) -> "Study":
    """Each run is saved as it grows, so that Ctrl-C loses only the point in hand."""
    from rich.console import Console
    from rich.progress import Progress

    from minsup.bench import store
    from minsup.papers import study

    bar = Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
    total = sum(len(sweep.plan.points) for sweep in sweeps.values())
    task = bar.add_task("Measuring (the first run compiles)", total=total)

    def on_point(key: str, run: "Run") -> None:
        bar.update(task, advance=1, description=f"Measuring {key}")
        store.save(run, output / "runs" / f"{key}.json")
        if run.complete:
            tell(f"Measured {key}, on {run.dataset.title}.")

    with bar:
        return study.measure(sweeps, on_point)
