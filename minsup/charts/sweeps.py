"""The plots of a benchmark run: one line for each miner, across the swept values."""

from collections.abc import Iterable

from minsup.bench.records import MEMORY_RESOLUTION, Measurement, Run
from minsup.charts.plot import Dot, Line, Plot, XAxis
from minsup.charts.quantities import C2, FREQUENT_PAIRS, MEMORY, PASSES, SECONDS, Quantity
from minsup.charts.style import GREY, Look, engine_style, paler

_WIDEST = 11
_DOUBTS = {"noisy", "machine busy"}


def runtime_plot(run: Run) -> Plot:
    """The median, with a bar from the fastest repeat to the slowest."""
    return plot_of(run, "Runtime", SECONDS)


def memory_plot(run: Run) -> Plot:
    return plot_of(run, "Peak memory", MEMORY)


def c2_plot(run: Run) -> Plot:
    """The candidate pairs that each engine counted, over the pairs that proved frequent."""
    plot = _nested(plot_of(run, "Candidate pairs (C2)", C2))
    found = answer_line(run, "Frequent pairs", FREQUENT_PAIRS, Look(GREY, "circle", "dot", 1))
    return plot._replace(lines=[*plot.lines, found])


def passes_plot(run: Run) -> Plot:
    return _nested(plot_of(run, "Passes over the data", PASSES))._replace(may_be_log=False)


def plot_of(
    run: Run,
    title: str,
    quantity: Quantity,
    keys: Iterable[str] | None = None,
    with_bounds: bool = False,
) -> Plot:
    """`keys` picks among `run.series`. `with_bounds` draws what a run that gave out had reached."""
    plan, names, looks = run.plan, names_of(run), looks_of(run)
    values = swept_values(run)
    is_log = min(values, default=1) > 0
    suffix = "%" if plan.swept == "support" else ""
    axis = XAxis(plan.axis_title, values, is_log, plan.axis in ("support", "count"), suffix)
    lines = []
    for key, rows in run.series.items():
        dots = [_dot(x, row, quantity, with_bounds) for x, row in _placed(run, rows)]
        is_level = any(plan.x(row.point) is None for row in rows)
        if keys is None or key in keys:
            lines.append(Line(names[key], looks[key], dots, is_level))
    least_top = MEMORY_RESOLUTION / MEMORY.unit if quantity is MEMORY else 0
    return Plot(title, subject_of(run), axis, quantity.title, lines, least_top=least_top)


def answer_line(run: Run, name: str, quantity: Quantity, look: Look) -> Line:
    """A line of something that does not depend on the miner, from whichever one finished."""
    rows = [row for row in run.measurements if row.levels and not row.faults]
    values = {x: y for x, row in _placed(run, rows) if (y := quantity.of(row)) is not None}
    dots = [Dot(x, y / quantity.unit) for x, y in values.items()]
    return Line(name, look, dots)


def subject_of(run: Run) -> str:
    """The data, and the threshold where that is not what is swept."""
    subject, first = run.dataset.title, run.plan.points[0]
    if run.dataset.transactions and run.plan.axis != "transactions":
        subject += f", {run.dataset.transactions:,} transactions"
    if run.plan.axis not in ("support", "count"):
        subject += f", at {first.threshold}"
    return subject if first.kind == "all" else f"{subject}, {first.kind} itemsets"


def names_of(run: Run) -> dict[str, str]:
    return run.labels(marked=True)


def looks_of(run: Run) -> dict[str, Look]:
    """A study may give one engine several names, and each still gets a look of its own."""
    spellings = {}
    for point in run.plan.points:
        key = run.plan.series(point)
        spellings[key] = f"{point.engine}:{key}" if point.name else key
    return {key: engine_style(each, spellings.values()) for key, each in spellings.items()}


def swept_values(run: Run) -> list[float]:
    """In the order of the plan."""
    values = (run.plan.x(point) for point in run.plan.points)
    return list(dict.fromkeys(x for x in values if x is not None))


def _placed(run: Run, rows: list[Measurement]) -> list[tuple[float, Measurement]]:
    """An engine without the swept option lies level across the whole sweep."""
    places = ((run.plan.x(row.point), row) for row in rows)
    pairs = [(at, row) for x, row in places for at in (swept_values(run) if x is None else [x])]
    return sorted(pairs, key=lambda pair: pair[0])


def _dot(x: float, row: Measurement, quantity: Quantity, with_bounds: bool) -> Dot:
    if row.faults:  # a wrong answer must not be drawn as the fastest
        return Dot(x, None, "wrong itemsets", notes=row.fault)
    value, bound = quantity.of(row), quantity.reached(row) if with_bounds else None
    is_time = quantity is SECONDS and value is not None
    return Dot(
        x,
        None if value is None else value / quantity.unit,
        row.outcome,
        (min(row.samples), max(row.samples)) if is_time and row.spread else None,
        bound and bound / quantity.unit,
        row.message or ", ".join(row.warnings * is_time),
        is_time and not _DOUBTS.isdisjoint(row.warnings),
    )


def _nested(plot: Plot) -> Plot:
    """Counts are often equal, so a line is wider for each later one that would hide it."""
    lines: list[Line] = []
    for line in reversed(plot.lines):
        places = {dot[:2] for dot in line.drawn}
        above = [each.look for each in lines if places & {dot[:2] for dot in each.dots}]
        widest = max((look.width for look in above), default=-1)
        look = line.look._replace(width=min(widest + 3, _WIDEST))
        if any(each.colour == look.colour for each in above):  # a variant of the same engine
            look = look._replace(colour=paler(look.colour))
        lines += [line._replace(dots=line.drawn, look=look)] if places else []
    return plot._replace(lines=lines[::-1])
