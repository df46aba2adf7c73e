"""`minsup generate`."""

import sys
from typing import Annotated, Literal

from typer import Argument, Option

from minsup.cli.guard import guard_output
from minsup.cli.options import Output, given, tell
from minsup.model.errors import InputError
from minsup.output.text import counted
lazy from minsup.data.generators import quest, webdocs_like


def generate(
    model: Annotated[
        Literal["quest", "webdocs-like"],
        Argument(help="quest makes sparse baskets; webdocs-like makes long documents."),
    ],
    output: Output = None,
    transactions: Annotated[
        int | None, Option(help="Default: 100,000 for quest; 1,692,082 (1.5 GB) for webdocs-like.")
    ] = None,
    seed: Annotated[int, Option(help="The same seed gives the same data.")] = 0,
    items: Annotated[int | None, Option(help="quest: number of items. Default: 1000.")] = None,
    length: Annotated[float | None, Option(help="quest: mean basket length. Default: 10.")] = None,
    patterns: Annotated[
        int | None, Option(help="quest: number of patterns. Default: 2000.")
    ] = None,
    pattern_length: Annotated[
        float | None, Option(help="quest: mean pattern length. Default: 4.")
    ] = None,
) -> None:
    """Write synthetic data as a FIMI file, compressed if its name ends in .gz, .bz2 or .xz."""
    guard_output(output)
    shape = given(items=items, length=length, patterns=patterns, pattern_length=pattern_length)
    if shape and model != "quest":
        raise InputError(f"--{next(iter(shape)).replace('_', '-')} is an option of quest only.")
    options = given(transactions=transactions, seed=seed, **shape)
    data = quest(**options) if model == "quest" else webdocs_like(**options)
    if output is not None:
        data.write(output)
    elif sys.stdout.isatty():
        raise InputError("Name a file with -o, or pipe the output.")
    else:
        data.write_to(sys.stdout.buffer)
    tell(f"Wrote {counted(data.transactions, 'transaction')} of {data.name} (synthetic).")
