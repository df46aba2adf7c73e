"""The table and figure of the hash paper, and the plots that show when hashing pays."""

from itertools import starmap
from statistics import mean

from minsup.bench.records import Run
from minsup.charts.plot import Dot, Line, Plot
from minsup.charts.quantities import C2, MEMORY, SECONDS, Quantity
from minsup.charts.style import GREY, Look
from minsup.charts.sweeps import plot_of
from minsup.model.engines import label_of
from minsup.papers.runs import Runs
from minsup.papers.sweeps import (
    APRIORI,
    HASH_FUNCTIONS,
    PAPER_HASH,
    SAMPLES,
    SIZED_HASH,
    TABLE1_COUNTS,
)
from minsup.report.document import Cell, Table

# Table I of the paper: the size of C2 at each of `TABLE1_COUNTS`.
PUBLISHED = {APRIORI: (136, 78, 45, 45, 28, 28, 21), PAPER_HASH: (51, 28, 22, 18, 11, 7, 7)}

_FITTED = "table1-fitted (made up to fit)"


def c2_by_count(run: Run, engine: str) -> dict[int, int]:
    points = run.series[engine]
    return {p.min_count: p.c2 for p in points if p.min_count and p.c2 is not None}


def mean_c2(runs: Runs, engine: str) -> dict[int, float]:
    """Over the real samples, at each count that all of them have."""
    samples = [c2_by_count(runs[key], engine) for key in SAMPLES]
    counts = [count for count in TABLE1_COUNTS if all(count in sample for sample in samples)]
    return {count: mean(sample[count] for sample in samples) for count in counts}


def table1(runs: Runs) -> list[Table]:
    rows: list[list[Cell]] = [
        ["published", label_of(engine), *sizes] for engine, sizes in PUBLISHED.items()
    ]
    for key in ("fitted", *SAMPLES):
        name = _FITTED if key == "fitted" else runs[key].dataset.name
        for engine in PUBLISHED:
            rows.append(
                [name, label_of(engine), *map(c2_by_count(runs[key], engine).get, TABLE1_COUNTS)]
            )
    columns = ["Data", "Algorithm", *(f"Count {count}" for count in TABLE1_COUNTS)]
    return [Table("Candidate pairs (C2) at each minimum count", columns, rows)]


def figure1(runs: Runs) -> list[Plot]:
    published = [
        Line(
            f"Published: {label_of(engine)}",
            Look(GREY, "", dash, 6),
            list(map(Dot, TABLE1_COUNTS, sizes, strict=True)),
        )
        for (engine, sizes), dash in zip(PUBLISHED.items(), ("solid", "dot"), strict=True)
    ]
    fitted = plot_of(runs["fitted"], "Made-up baskets", C2)
    fitted = fitted._replace(x=fitted.x._replace(is_log=False, is_reversed=False))
    # Apriori's line is the wider, so that it shows where hashing removed nothing.
    means = [
        Line(
            line.name,
            line.look._replace(width=width),
            list(starmap(Dot, mean_c2(runs, engine).items())),
        )
        for line, engine, width in zip(fitted.lines, PUBLISHED, (5, 2), strict=True)
    ]
    return [
        fitted._replace(
            subtitle="table1-fitted: made up to fit the table, and no evidence for it",
            lines=published + fitted.lines,
            may_be_log=False,
        ),
        fitted._replace(
            title="Candidate pairs on real baskets",
            subtitle=f"The mean of {len(SAMPLES)} seeded samples of 25 supermarket baskets",
            lines=means + published,
        ),
    ]


def buckets(runs: Runs) -> list[Plot]:
    def plot(run: Run, title: str, quantity: Quantity) -> Plot:
        # These two differ only in a default, which a label leaves out.
        names = {SIZED_HASH: "table sized to the data", HASH_FUNCTIONS[1]: "h = mix"}
        drawn = plot_of(run, title, quantity).recoloured()
        lines = [
            line._replace(name=f"{label_of(key)} ({names[key]})") if key in names else line
            for key, line in zip(run.series, drawn.lines, strict=True)
        ]
        return drawn._replace(lines=lines)

    views = ("Candidate pairs", C2), ("Memory", MEMORY), ("Time", SECONDS)
    return [plot(run, *view) for view in views for run in runs.values()]
