"""`minsup mine`."""

from contextlib import nullcontext
from dataclasses import replace
from typing import Annotated

from typer import Option

from minsup.cli import options
from minsup.cli.compile import compiling_in_view
from minsup.model.options import MiningOptions
from minsup.output.files import Format, format_for
from minsup.output.text import counted
lazy from minsup import api
lazy from minsup.mining.large.cluster import connected
lazy from minsup.mining.large.work_dir import clear_work_dir
lazy from minsup.output.itemsets import write_itemsets


def mine(
    data: options.Data,
    mining: MiningOptions,
    format: Annotated[
        Format | None,
        Option(help="Default: a table on stdout; for a file, what its name suggests, or csv."),
    ] = None,
    output: options.Output = None,
    scheduler: Annotated[
        str | None, Option(help="The address of a Dask scheduler for vertical to count on.")
    ] = None,
) -> None:
    """Find frequent itemsets."""
    cluster = nullcontext() if scheduler is None else connected(scheduler)
    with compiling_in_view(mining), options.opened_output(output, data) as stream:
        with cluster as client, options.status_line() as on_progress:
            own = replace(mining, keep_work_dir=True, client=client, on_progress=on_progress)
            result = api.mine(data, **vars(own))
        write_itemsets(result, stream, format or format_for(output))
    if mining.work_dir is not None:
        # Only now, so that a run killed while it writes can resume too.
        clear_work_dir(mining.work_dir)
    source = result.source
    assert source is not None
    options.tell(
        *source.notes,
        f"{counted(len(result), 'itemset')} at count {result.min_count:,} of "
        f"{counted(result.n_transactions, 'transaction')} in {source.title}.",
        *result.notes,
    )
