"""The page's results as files, and as the lines of Python that give them."""

import io
from collections.abc import Callable
from typing import Any

lazy import pandas as pd

from minsup.data.writing import spelled_as
from minsup.explore.live import Inquiry, ItemsetView, RuleView
from minsup.model.transactions import Transactions
from minsup.output.frames import write_frame
from minsup.output.itemsets import write_itemsets
from minsup.rules.export import write_rules

_LINE_WIDTH = 70


def itemset_file(view: ItemsetView, memory: int, form: Any) -> bytes:
    stream = io.BytesIO()
    write_itemsets(view.result(memory), stream, form)
    return stream.getvalue()


def rule_file(view: RuleView, form: Any) -> bytes:
    stream = io.BytesIO()
    write_rules(view.first(), stream, form)
    return stream.getvalue()


def frame_file(frame: Callable[[], pd.DataFrame], form: str) -> bytes:
    stream = io.BytesIO()
    write_frame(frame(), stream, form)
    return stream.getvalue()


def baskets_file(data: Transactions) -> bytes:
    """A visitor's baskets as they now are, even if pasted, generated or edited."""
    return b"".join(spelled_as(data, "jsonl"))


def python_lines(source: str, inquiry: Inquiry, last: str, with_rules: bool = True) -> str:
    """`source` is a dataset's name or a file's, and `last` is the call that makes the frame."""
    lines = ["import minsup", "", _call("data = minsup.load", repr(source), {})]
    mining: dict[str, Any] = {"min_support": inquiry.support}
    if inquiry.kind != "all":
        mining["kind"] = inquiry.kind
    if inquiry.max_len is not None:
        mining["max_len"] = inquiry.max_len
    lines.append(_call("result = minsup.mine", "data", mining))
    if with_rules:
        confidence = f"min_confidence='{inquiry.confidence}%'"
        lines.append(_call("rules = result.rules", confidence, dict(inquiry.rule_options)))
    return "\n".join([*lines, f"frame = {last}"])


def _call(function: str, first: str, options: dict[str, Any]) -> str:
    arguments = [first, *(f"{name}={value!r}" for name, value in options.items())]
    if len(line := f"{function}({', '.join(arguments)})") <= _LINE_WIDTH:
        return line
    return function + "(\n" + "".join(f"    {argument},\n" for argument in arguments) + ")"
