"""`minsup lesson`."""

from typing import Annotated, Literal

from typer import Option

from minsup.cli import options
from minsup.model.options import TracingOptions
lazy from minsup import api
lazy from minsup.charts.learn import lesson_page
lazy from minsup.learn.limits import require_drawable


def lesson(
    data: options.Data,
    tracing: TracingOptions,
    focus: Annotated[
        Literal["engine", "closed", "rules"],
        Option(help="Teach the engine's work, closed and maximal itemsets, or rules."),
    ] = "engine",
    min_confidence: Annotated[str, Option(help="For --focus rules, such as 70% or 0.7.")] = "70%",
    output: options.Output = None,
) -> None:
    """Save a step-by-step lesson as one HTML file that works offline."""
    with options.opened_output(output, data) as stream:
        baskets = api.load(data, **tracing.reading)
        require_drawable(baskets)
        chosen = {
            name: value for name, value in vars(tracing).items() if name not in tracing.reading
        }
        page = lesson_page(api.trace(baskets, **chosen), focus, min_confidence)
        stream.write(page.encode())
    options.tell(*baskets.notes)
