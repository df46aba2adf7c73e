"""Why a run's curves lie as they do, in sentences made from its own levels and phases."""

from minsup.bench.records import TIME_RESOLUTION, Measurement, Run
from minsup.bench.table import format_seconds, format_x
from minsup.charts.bench_point import finished_at
from minsup.charts.sweeps import swept_values
from minsup.output.text import counted

_DOING = {
    "read": "reading",
    "prepare": "preparing the data",
    "hash": "hashing pairs",
    "generate": "generating candidates",
    "build": "building its structures",
    "count": "counting",
    "search": "searching",
    "collect": "collecting the result",
}
_LEVEL = 0.1  # times that differ by a smaller share count as the same
_MOST_COMPARED = 2


def reasons(run: Run) -> list[str]:
    """About the hardest value that the most engines finished. Empty if none reported phases."""
    places = [(x, [r for r in finished_at(run, x).values() if r.phases]) for x in swept_values(run)]
    x, rows = max(reversed(places), key=lambda place: len(place[1]), default=(0, []))
    if not rows:
        return []
    first, *others = sorted(rows, key=lambda row: row.point.engine != "apriori")
    sentences = [f"At {format_x(run.plan, x, unit=True)}, {_alone(first)}"]
    compared = [row for row in others if row.c2 and first.c2][:_MOST_COMPARED]
    sentences += [_beside(row, first) for row in compared]
    fastest = min(rows, key=lambda row: row.seconds or 0)
    if fastest is not first and fastest not in compared:
        sentences.append(f"The fastest, {_alone(fastest, comma=',')}")
    return sentences


def _alone(row: Measurement, comma: str = "") -> str:
    phase = max(row.phases, key=row.phases.__getitem__)
    share = min(row.phases[phase] / (row.seconds or 1), 1)
    total = sum(level.candidates or 0 for level in row.levels if level.k > 1)
    work = f"counts {counted(total, 'candidate')}" if total else "counts no candidates"
    return (
        f"{row.label}{comma} {work} and takes {format_seconds(row.seconds or 0)}, "
        f"{share:.0%} of it {_DOING.get(phase, phase)}."
    )


def _beside(row: Measurement, first: Measurement) -> str:
    pairs = (row.c2 or 0) / (first.c2 or 1)
    work = "the same pairs" if pairs == 1 else f"{_share(pairs)} as many pairs"
    more = {
        phase: row.phases.get(phase, 0) - first.phases.get(phase, 0)
        for phase in row.phases | first.phases
    }
    ours, theirs = row.seconds or 0, first.seconds or 0
    noise = max(_LEVEL * theirs, row.spread or 0, first.spread or 0, TIME_RESOLUTION)
    if abs(ours - theirs) <= noise:
        outcome = "about as fast"
    else:
        outcome = "slower" if ours > theirs else "faster"
    saved, spent = min(more, key=more.__getitem__), max(more, key=more.__getitem__)
    changes = [
        f"{verb} {format_seconds(size)} {word} {_DOING.get(phase, phase)}"
        for verb, size, word, phase in (
            ("saves", -more[saved], "on", saved),
            ("spends", more[spent], "more on", spent),
        )
        if size > _LEVEL * theirs / 2
    ]
    because = f": it {' but '.join(changes)}" if changes else ""
    return f"{row.label} counts {work} and is {outcome}{because}."


def _share(ratio: float) -> str:
    return f"{100 * ratio:.2g}%" if ratio < 0.99 else f"{ratio:.3g} times"
