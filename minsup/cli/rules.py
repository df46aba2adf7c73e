"""`minsup rules`, and the commands that ask further questions of rules."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from minsup.cli import options
from minsup.cli.compile import compiling_in_view
from minsup.model.declared import option
from minsup.model.errors import InputError
from minsup.model.options import MiningOptions, ThresholdOptions
from minsup.model.reading import ReadingOptions
from minsup.model.rule_options import RuleOptions
from minsup.output.files import format_for
from minsup.output.text import counted
lazy import minsup
lazy from minsup import api
lazy from minsup.data.loading import load
lazy from minsup.output.frames import write_frame
lazy from minsup.rules.conditions import Conditions
lazy from minsup.rules.export import write_rules
lazy from minsup.rules.finding import find_rules
lazy from minsup.rules.measures import measure_names
lazy from minsup.rules.table import Rules

_Measure = Annotated[list[str] | None, Option(help="A measure to write. Repeatable.")]
_Format = Annotated[
    Literal["table", "csv", "jsonl", "parquet"] | None,
    Option(help="Default: a table on stdout; for a file, what its name suggests, or csv."),
]
_MIN = "A bound such as lift=1.2, on a measure, count, len, antecedent_len or consequent_len."
_MAX = "An upper bound, such as consequent_len=1."


@dataclass(frozen=True, kw_only=True)
class RuleFlags(RuleOptions):
    """Two flags stand for all the bounds."""

    minimum: list[str] | None = option(None, _MIN, typed=list[str], flag="--min")
    maximum: list[str] | None = option(None, _MAX, typed=list[str], flag="--max")

    def checked(self, measures: list[str] | None = None) -> RuleOptions:
        """Call it first, so that a mistyped option fails before the mining and not after it."""
        given = dict(vars(self))
        bounds = _bounds("min", given.pop("minimum")) | _bounds("max", given.pop("maximum"))
        choice = RuleOptions(**given | bounds)
        Conditions.parse(choice)
        measure_names(measures)
        return choice


def rules(
    data: options.Data,
    mining: MiningOptions,
    flags: RuleFlags,
    measure: _Measure = None,
    format: _Format = None,
    output: options.Output = None,
) -> None:
    """Find association rules. --sort-by lift_over_chance ranks them against shuffled baskets."""
    choice = flags.checked(measure)
    with options.opened_output(output, data) as stream, compiling_in_view(mining, "rules"):
        found, notes = _find(data, mining, choice)
        write_rules(found, stream, format or format_for(output), measure, mining.threads)
    options.tell(*notes)


def evaluate(
    data: options.Data,
    other: Annotated[str, Argument(metavar="OTHER", help="The data to count them in.")],
    mining: MiningOptions,
    flags: RuleFlags,
    measure: _Measure = None,
    format: _Format = None,
    output: options.Output = None,
) -> None:
    """Find the rules of DATA, and count them in OTHER. Both are read with the same options."""
    choice = flags.checked(measure)
    with options.opened_output(output, data, other) as stream, compiling_in_view(mining, "rules"):
        there = load(other, **mining.reading)
        found, notes = _find(data, mining, choice)
        found = found.evaluate(there)
        write_rules(found, stream, format or format_for(output), measure, mining.threads)
    where = f"The figures are for the {counted(len(there), 'transaction')} of {there.title}."
    options.tell(*notes, *there.notes, where, *found.notes)


def recommend(
    data: options.Data,
    mining: MiningOptions,
    flags: RuleFlags,
    basket: Annotated[list[str] | None, Option(help="An item in the basket. Repeatable.")] = None,
    baskets: Annotated[
        str | None, Option(help="A file of many baskets instead, read with the options of DATA.")
    ] = None,
    top: Annotated[int | None, Option(help="At most this many items for each basket.")] = None,
    format: _Format = None,
    output: options.Output = None,
) -> None:
    """Find the rules of DATA, and with them the items to offer a basket."""
    if (basket is None) == (baskets is None):
        raise InputError("Give either --basket, once for each item, or a file as --baskets.")
    choice = replace(flags.checked(), top=None)
    inputs = data, *filter(None, [baskets])
    with options.opened_output(output, *inputs) as stream, compiling_in_view(mining, "rules"):
        many = None if baskets is None else load(baskets, **mining.reading)
        found, notes = _find(data, mining, choice)
        frame = found.recommend(basket if many is None else many, top, items="text")
        write_frame(frame, stream, format or format_for(output))
    known = set(found.compact().labels)
    unknown = [f"No rule holds {item!r}." for item in basket or () if item not in known]
    read = () if many is None else many.notes
    options.tell(*notes, *read, *unknown, f"{counted(len(frame), 'recommendation')}.")


def compare(
    data: Annotated[
        list[str], Argument(metavar="DATA...", help="A dataset for each group, or one with --by.")
    ],
    threshold: ThresholdOptions,
    flags: RuleFlags,
    reading: ReadingOptions,
    by: Annotated[str | None, Option(help="The column whose values are the groups.")] = None,
    format: _Format = None,
    output: options.Output = None,
) -> None:
    """Set the rules of groups or periods side by side, and test their differences."""
    choice = flags.checked()
    if (len(data) == 1) != (by is not None):
        raise InputError("Give two or more datasets, or one table and a column as --by.")
    given = options.given(**vars(threshold))
    with options.opened_output(output, *data) as stream:
        with options.status_line():
            if by is None:
                groups = _named(data, reading)
            else:
                groups = minsup.load_groups(data[0], by=by, **reading.reading)
            frame = minsup.compare(groups, **(vars(choice) | given), items="text")
        write_frame(frame, stream, format or format_for(output))
    n_clear = int((frame["p_adjusted"] <= 0.05).sum())
    options.tell(
        *dict.fromkeys(note for group in groups.values() for note in group.notes),
        f"{counted(len(frame), 'rule')} in {len(groups)} groups; {n_clear:,} with an adjusted p "
        "of 0.05 or less.",
    )


def landscape(
    data: options.Data,
    reading: ReadingOptions,
    time_limit: Annotated[float, Option(help="About how many seconds to count for.")] = 10,
    format: _Format = None,
    output: options.Output = None,
) -> None:
    """Count what each threshold gives, beside what shuffled baskets would."""
    with options.opened_output(output, data) as stream:
        with options.status_line():
            loaded = load(data, **reading.reading)
            found = minsup.landscape(loaded, time_limit)
        write_frame(found.to_frame(), stream, format or format_for(output))
    options.tell(
        *loaded.notes, *([] if found.is_complete else ["Counting stopped where it got slow."])
    )


def _named(paths: list[str], reading: ReadingOptions) -> dict[Any, Any]:
    """Groups are named after their files, with the folder only where that is needed."""
    stems = [Path(path).name.partition(".")[0] for path in paths]
    names = stems if len(set(stems)) == len(stems) else paths
    return {name: load(path, **reading.reading) for name, path in zip(names, paths, strict=True)}


def _find(data: str, mining: MiningOptions, choice: RuleOptions) -> tuple[Rules, list[str]]:
    """The rules, and what to tell of them."""
    with options.status_line() as on_progress:
        result = api.mine(data, **vars(replace(mining, on_progress=on_progress)))
        on_progress("Finding rules")
        found = find_rules(result, **vars(choice))
    assert result.source is not None
    summary = (
        f"{counted(len(found), 'rule')} from {counted(len(result), 'itemset')} at count "
        f"{result.min_count:,} of {counted(result.n_transactions, 'transaction')}."
    )
    return found, [*result.source.notes, summary, *found.notes]


def _bounds(end: str, settings: list[str] | None) -> dict[str, Any]:
    bounds = {}
    for setting in settings or ():
        name, equals, value = (part.strip() for part in setting.partition("="))
        option = f"{end}_{name.replace('-', '_')}"
        if not equals or option in bounds:
            raise InputError(f"--{end} takes each name once, as in lift=1.2, not {setting!r}.")
        if option == "min_confidence":
            raise InputError("Give the lowest confidence with --min-confidence.")
        bounds[option] = value
    return bounds
