"""The table and figure of the hash paper, and the plots that show when hashing pays."""

from statistics import mean

from minsup.bench.records import Run
from minsup.papers.exhibits import Cell, Dot, Line, Plot, Table, plot_of
from minsup.papers.quantities import C2, MEMORY, NAMES, SECONDS
from minsup.papers.study import Study
from minsup.papers.sweeps import (
    APRIORI,
    BUCKETS,
    HASH_FUNCTIONS,
    PAPER_HASH,
    SAMPLES,
    SIZED_HASH,
    TABLE1_COUNTS,
)

# Table I of the paper: the size of C2 at each of `TABLE1_COUNTS`.
PUBLISHED = {APRIORI: (136, 78, 45, 45, 28, 28, 21), PAPER_HASH: (51, 28, 22, 18, 11, 7, 7)}

_FITTED = "table1-fitted (made up to fit)"


def c2_by_count(run: Run, engine: str) -> dict[int, int]:
    points = run.series[engine]
    return {p.min_count: p.c2 for p in points if p.min_count and p.c2 is not None}


def mean_c2(study: Study, engine: str) -> dict[int, float]:
    """Over the real samples, at each count that all of them have."""
    samples = [c2_by_count(study[key], engine) for key in SAMPLES]
    counts = [count for count in TABLE1_COUNTS if all(count in sample for sample in samples)]
    return {count: mean(sample[count] for sample in samples) for count in counts}


def table1(study: Study) -> list[Table | Plot]:
    rows: list[list[Cell]] = [
        ["published", NAMES[engine], *sizes] for engine, sizes in PUBLISHED.items()
    ]
    for key in ("fitted", *SAMPLES):
        name = _FITTED if key == "fitted" else study[key].dataset.name
        for engine in PUBLISHED:
            rows.append(
                [name, NAMES[engine], *map(c2_by_count(study[key], engine).get, TABLE1_COUNTS)]
            )
    columns = ["Data", "Algorithm", *(f"Count {count}" for count in TABLE1_COUNTS)]
    return [Table("Candidate pairs (C2) at each minimum count", columns, rows)]


def figure1(study: Study) -> list[Table | Plot]:
    published = [
        Line(f"Published: {NAMES[engine]}", "published", list(map(Dot, TABLE1_COUNTS, sizes)), look)
        for look, (engine, sizes) in enumerate(PUBLISHED.items())
    ]
    looks = {APRIORI: 0, PAPER_HASH: 1}
    fitted = plot_of(study["fitted"], "Made-up baskets", C2, looks, log_y=False)
    means = [
        Line(NAMES[engine], engine, [Dot(*pair) for pair in mean_c2(study, engine).items()], look)
        for engine, look in looks.items()
    ]
    return [
        fitted._replace(
            subtitle="table1-fitted: made up to fit the table, and no evidence for it",
            lines=published + fitted.lines,
        ),
        fitted._replace(
            title="Real baskets",
            subtitle=f"The mean of {len(SAMPLES)} seeded samples of 25 supermarket baskets",
            lines=published + means,
            log_y=True,
        ),
    ]


def buckets(study: Study) -> list[Table | Plot]:
    looks = {APRIORI: 0} | {name: look for look, name in enumerate((*HASH_FUNCTIONS, SIZED_HASH))}
    return [
        plot_of(study[key], title, quantity, looks, log_y=quantity is C2)
        for title, quantity in (("Candidate pairs", C2), ("Memory", MEMORY), ("Time", SECONDS))
        for key in BUCKETS
    ]
