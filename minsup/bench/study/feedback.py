"""What a miner's author is told: how each case went, and the smallest that failed, in full."""

import textwrap
from collections.abc import Iterator, Mapping

from minsup.bench.records import Faults, Measurement
from minsup.bench.study.declaration import Part
from minsup.bench.study.miners import Miner
from minsup.bench.study.sheets import Results, cases_of, is_right
from minsup.bench.table import format_seconds
from minsup.model.transactions import label_order
from minsup.output import text

_MEANINGS = {
    "missed": "in the right answer, but not in this one",
    "extra": "in this answer, but not in the right one",
    "miscounted": "the count given, for the right count",
    "repeated": "listed more than once",
}


def feedback(miner: Miner, results: Results) -> str:
    cases = cases_of(miner, results)
    passed = sum(is_right(row) for _, row in cases)
    lines = [f"{miner.name}: {passed} of {text.counted(len(cases), 'case')} passed.", ""]
    lines += [f"  {part.case(row.point)}: {outcome(row)}" for part, row in cases]
    failed = [(part, row) for part, row in cases if not is_right(row) and row.status != "skipped"]
    failed.sort(key=lambda case: (_cells(*case), -(case[1].min_count or 0)))
    wrong = [(part, row) for part, row in failed if row.faults]
    # A mistake that fails several pitfalls may be none of those that they were made for.
    if len(hints := {part.data.checks for part, _ in wrong} - {""}) == 1:
        lines += ["", f"A hint, from the one pitfall that it fell into. {hints.pop()}"]
    for part, row in failed[:1]:
        lines += ["", f"The smallest input that it failed is {part.case(row.point)}."]
        lines += _in_full(part, row)
    for part, row in wrong[:1] if wrong and wrong[0] != failed[0] else ():
        lines += ["", f"The smallest input with a wrong answer is {part.case(row.point)}."]
        lines += _in_full(part, row)
    return "".join(text.terminal(line) + "\n" for line in lines)


def outcome(row: Measurement) -> str:
    if row.status != "ok":
        return row.outcome
    if row.faults:
        return "wrong"
    remark = {"itemsets": ", but with no counts", "totals": ", but only counted"}.get(row.gave, "")
    return f"right{remark}, in {format_seconds(row.seconds or 0)}"


def fault_lines(faults: Mapping[str, Faults]) -> Iterator[str]:
    for kind, fault in faults.items():
        yield f"{fault.number:,} {kind} ({_MEANINGS[kind]}):"
        yield from (f"  {example}" for example in fault.examples)
        if more := fault.number - len(fault.examples):
            yield f"  and {more:,} more"


def _cells(part: Part, row: Measurement) -> float:
    return part.data.cells * (row.transactions or 0) / part.data.transactions


def _in_full(part: Part, row: Measurement) -> Iterator[str]:
    data, kind = part.data, "frequent" if row.point.kind == "all" else row.point.kind
    yield f"The task was to find the {kind} itemsets with a count of at least {row.min_count:,}."
    if row.wrong_run:
        yield f"The answer was right at first, and wrong in run {row.wrong_run}."
    yield ""
    yield from fault_lines(row.faults) if row.faults else [row.message]
    if row.printed:
        yield from ("", "It last printed:", *textwrap.indent(row.printed, "  ").splitlines())
    if data.baskets:
        yield from ("", "The transactions, one a line:")
        for basket in data.baskets[: row.transactions]:
            yield "  " + " ".join(text.quoted(i, " ") for i in sorted(basket, key=label_order))
    if data.numbers and row.point.command:
        pairs = (f"{number} is {text.quoted(label)}" for label, number in data.numbers.items())
        yield from ("", *textwrap.wrap(f"In the program's file, {', '.join(pairs)}.", 96))
