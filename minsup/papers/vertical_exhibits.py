"""The figures of the vertical-sort paper, and an ablation of its ideas."""

from minsup.bench.records import Run
from minsup.model.limits import format_size
from minsup.papers.exhibits import Limit, Plot, Table, lines_of, plot_of
from minsup.papers.quantities import (
    CANDIDATES,
    ITEMSETS,
    MEMORY,
    PLAIN_BYTES,
    REDUCED_BYTES,
    SECONDS,
    SUPER_BYTES,
    Quantity,
)
from minsup.papers.study import Study
from minsup.papers.sweeps import ABLATIONS, BITMAP, RACES, SCAN


def figure1(study: Study) -> list[Table | Plot]:
    # Neither depends on the engine, so they come from the one that gets furthest.
    plots = [
        plot_of(study["documents"], "Size of the data", REDUCED_BYTES, {BITMAP: 0}, log_y=False),
        plot_of(study["documents"], "Size of the answer", ITEMSETS, {BITMAP: 0}),
    ]
    return [p._replace(lines=[p.lines[0]._replace(name=p.y_title)]) for p in plots]


def figure2(study: Study) -> list[Table | Plot]:
    return [_under_limits(study["documents"], "Running time", SECONDS)]


def figure3(study: Study) -> list[Table | Plot]:
    run = study["documents"]
    size = run.plan.points[0].memory_limit or 0
    plot = _under_limits(run, "Memory", MEMORY)
    return [plot._replace(limit=Limit(size / MEMORY.unit, f"Limit: {format_size(size)}"))]


def _under_limits(run: Run, title: str, quantity: Quantity) -> Plot:
    looks = {engine: int(engine == BITMAP) for engine in run.series}
    plot, point = (
        plot_of(run, title, quantity, looks, log_y=quantity is SECONDS),
        run.plan.points[0],
    )
    limits = f"{format_size(point.memory_limit or 0)} and {point.time_limit:,g} s"
    return plot._replace(subtitle=f"{plot.subtitle}; every engine gets {limits}")


def race(rival: str, study: Study) -> list[Table | Plot]:
    looks = {SCAN: 0, BITMAP: 1, rival: 0}
    return [plot_of(study[key], f"{key.title()} data", SECONDS, looks) for key in RACES]


def ablation(study: Study) -> list[Table | Plot]:
    runs = [study[key] for key in ABLATIONS]
    return [
        *(_variants(run, "Candidates, by item order and pruning", CANDIDATES) for run in runs),
        *(_variants(run, "Time, by item order and pruning", SECONDS) for run in runs),
        *map(_compression, runs),
    ]


def _variants(run: Run, title: str, quantity: Quantity) -> Plot:
    plot = plot_of(run, title, quantity, {engine: look for look, engine in enumerate(run.series)})
    paper, *others = plot.lines
    return plot._replace(lines=[paper._replace(name="Rarest first (the paper's)"), *others])


def _compression(run: Run) -> Plot:
    plot = plot_of(run, "Super-candidates against plain ones", SUPER_BYTES, {SCAN: 0})
    (packed,), (plain,) = plot.lines, lines_of(run, PLAIN_BYTES, {SCAN: 1})
    lines = [packed._replace(name="Super-candidates"), plain._replace(name="Plain candidates")]
    return plot._replace(lines=lines)
