"""`minsup check`."""

from typing import Annotated

from typer import Argument, Exit, Option

from minsup.cli import options
from minsup.model.errors import InputError
from minsup.model.options import Kind, ThresholdOptions
from minsup.model.reading import ReadingOptions
from minsup.output import text
lazy from minsup import api
lazy from minsup.bench.answers import Answer, find_faults
lazy from minsup.bench.answers.files import read_answer_file
lazy from minsup.bench.study.feedback import fault_lines


def check(
    data: options.Data,
    answer: Annotated[
        str,
        Argument(
            metavar="ANSWER",
            help="A file of itemsets, or - for stdin: as `minsup mine` writes them, or one a line "
            "as in `1 2 (40)`, `1 2 #SUP: 40` or `40:a;b`.",
        ),
    ],
    threshold: ThresholdOptions,
    reading: ReadingOptions,
    kind: Annotated[Kind, Option(help="Which itemsets the answer should hold.")] = "all",
    max_len: Annotated[int | None, Option(help="The most items that an itemset may have.")] = None,
) -> None:
    """Mark a file of itemsets. Exits with 0 if it is right, and with 1 if it is wrong."""
    if data == answer == "-":
        raise InputError("Only one of the data and the answer can come from standard input.")
    transactions = api.load(data, **reading.reading)
    given = read_answer_file(answer, set(map(str, transactions.items)))
    right = api.mine(transactions, **vars(threshold), kind=kind, max_len=max_len)
    options.tell(*transactions.notes)
    faults = find_faults(given, Answer.of_result(right))
    noun = f"{'frequent' if kind == 'all' else kind} itemset"
    task = f"{text.counted(len(right), noun)} at count {right.min_count:,}"
    lines = (
        [f"Wrong. The data has {task}.", *fault_lines(faults)] if faults else [f"Right: {task}."]
    )
    if not given.has_counts:
        lines.append("Some or all itemsets have no counts, so those counts were not checked.")
    print("\n".join(map(text.terminal, lines)))
    if faults:
        raise Exit(options.WRONG_ANSWER)
