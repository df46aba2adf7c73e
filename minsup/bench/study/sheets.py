"""A study's tables: one row for each point, and one for each miner."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from minsup.bench.plan import COMMAND, Point, miner_label
from minsup.bench.records import Measurement
from minsup.bench.study.declaration import DeclaredStudy, Part
from minsup.bench.study.miners import Miner
from minsup.bench.table import row_of
from minsup.output import text

Results = dict[Part, dict[Point, Measurement]]
Row = dict[str, Any]

RESULT_COLUMNS = (
    *("dataset", "miner", "min_count", "status", "seconds", "peak_bytes", "itemsets", "correct"),
    *("notes", "min_support", "transactions", "threads", "kind", "engine", "label", "timed"),
    *("fastest", "slowest", "reached_seconds", "reached_bytes", "filled_by", "passes"),
)


def is_right(row: Measurement) -> bool:
    return row.status == "ok" and not row.faults


def problem(row: Measurement) -> str:
    """Why it is not right, in one line."""
    if row.faults:
        return f"wrong itemsets: {row.fault}"
    reason = f"{row.outcome}: {row.message}"
    last = row.printed.splitlines()[-1].strip()[:200] if row.printed else ""
    if row.point.engine == COMMAND and row.status == "failed" and last:
        return f"{reason} It last printed: {last}"
    return reason


def cases_of(miner: Miner, results: Results) -> list[tuple[Part, Measurement]]:
    """In the order of the study."""
    return [(part, row) for part, row in _in_order(results) if part.miner_of[row.point] is miner]


def result_rows(results: Results) -> Iterator[Row]:
    for part, row in _in_order(results):
        miner, point = part.miner_of[row.point], row.point
        yield row_of(row) | {
            "dataset": part.data.name,
            "miner": miner.name,
            "correct": is_right(row),
            "notes": ", ".join(row.warnings) if is_right(row) else problem(row),
            "kind": point.kind,
            "engine": " ".join(point.command) or point.engine,
            "label": miner.name if point.command else miner_label(point.engine, row.details),
            "timed": point.timed(),
        }


def miner_rows(study: DeclaredStudy, results: Results) -> Iterator[Row]:
    cases: dict[str, list[tuple[Part, Measurement | None]]] = {m.name: [] for m in study.miners}
    for part, rows in results.items():
        for point, miner in part.miner_of.items():
            cases[miner.name].append((part, rows.get(point)))
    for name, own in cases.items():
        measured = [(part, row) for part, row in own if row is not None]
        passed = [row for _, row in measured if is_right(row)]
        failed = ((part, row) for part, row in measured if not is_right(row))
        faults = (f"{part.case(row.point)}: {problem(row)}" for part, row in failed)
        notes = {
            "no counts": any(row.gave == "itemsets" for _, row in measured),
            "only counted": any(row.gave == "totals" for _, row in measured),
            f"{len(own) - len(measured)} not measured yet": len(measured) < len(own),
        }
        yield {
            "miner": name,
            "cases": len(own),
            "passed": len(passed),
            "seconds": sum(row.seconds or 0 for row in passed) if passed else None,
            "first_fault": next(faults, ""),
            "notes": ", ".join(note for note, applies in notes.items() if applies),
        }


def to_csv(rows: Iterable[Row], columns: Sequence[str] = ()) -> bytes:
    """By default, with the columns of the first row."""
    listed, stream = list(rows), io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(columns := columns or list(listed[0]))
    writer.writerows([_cell(row[column]) for column in columns] for row in listed)
    return stream.getvalue().encode(errors="replace")


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.6g}"
    return text.spreadsheet(text.terminal(value)) if isinstance(value, str) else value


def _in_order(results: Results) -> Iterator[tuple[Part, Measurement]]:
    for part, rows in results.items():
        yield from ((part, rows[point]) for point in part.plan.points if point in rows)
