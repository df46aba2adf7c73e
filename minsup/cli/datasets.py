"""`minsup datasets`."""

from typing import Annotated

from typer import Argument

from minsup.cli.options import tell
from minsup.model.errors import InputError
lazy from minsup.data.catalog import CATALOG, Entry, data_folder


def datasets(
    name: Annotated[
        str | None, Argument(help="Describe this one, download it if need be, and print its path.")
    ] = None,
) -> None:
    """List the datasets that can be used by name."""
    if name is None:
        print(f"{'name':<19}{'transactions':>12}{'items':>11}  {'status':<12}title")
        for entry in CATALOG.values():
            size = f"{entry.transactions:>12,}{entry.items:>11,}"
            print(f"{entry.name:<19}{size}  {_status(entry):<12}{_title(entry)}")
        tell(
            "",
            f"Downloads go to {data_folder()} (MINSUP_DATA names this folder).",
            "`minsup datasets NAME` gives a dataset's credit, and downloads it.",
            "`minsup generate` makes synthetic data of any size.",
        )
        return
    if name not in CATALOG:
        raise InputError(f"There is no dataset {name!r}. Choose from {', '.join(CATALOG)}.")
    entry = CATALOG[name]
    tell(
        f"{_title(entry)}. {entry.description}",
        f"Credit: {entry.credit}",
        f"Licence: {entry.licence}",
        f"Supports to try: {', '.join(entry.supports)}",
    )
    print(entry.path())


def _status(entry: Entry) -> str:
    return "bundled" if entry.bundled else "downloaded" if entry.available else "on request"


def _title(entry: Entry) -> str:
    return f"{entry.title} (synthetic)" if entry.synthetic else entry.title
