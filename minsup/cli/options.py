"""What several commands share: the data and output arguments, and talking to the user."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, BinaryIO

from typer import Argument, Option
lazy from rich.console import Console
lazy from rich.progress import Progress
lazy from rich.text import Text

from minsup.cli.guard import guard_output
from minsup.output import text
from minsup.output.files import opened_file, write_failure

WRONG_ANSWER = 1  # an exit code

Data = Annotated[
    str, Argument(metavar="DATA", help="A file, a name from `minsup datasets`, or - for stdin.")
]
Output = Annotated[Path | None, Option("--output", "-o", help="Write here instead of to stdout.")]


def given(**options: Any) -> dict[str, Any]:
    """The options that the user set."""
    return {name: value for name, value in options.items() if value is not None}


def tell(*notes: str) -> None:
    for note in notes:
        print(text.terminal(note), file=sys.stderr)


@contextmanager
def opened_output(path: Path | None, *inputs: str) -> Iterator[BinaryIO]:
    """Open this before the work starts, so that a bad path, or one of `inputs`, fails at once."""
    guard_output(path, *inputs)
    if path is not None:
        with opened_file(path) as stream:
            yield stream
        return
    try:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        # Python would try the unwritten bytes again when it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise write_failure("the output", error) from error


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """A function that shows what is going on, when a person is watching standard error."""
    if not sys.stderr.isatty():
        yield lambda message: None
        return
    with Console(stderr=True).status("Working") as status:
        yield lambda message: status.update(Text(message))


@contextmanager
def progress_bar(
    total: int, done: int = 0, first: str = "Measuring (the first run compiles)"
) -> Iterator[Callable[[str], None]]:
    """A function that counts one more point, and puts its words in place of `first`."""
    bar = Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
    task = bar.add_task(first, total=total, completed=done)
    with bar:
        yield lambda words: bar.update(task, advance=1, description=words)
