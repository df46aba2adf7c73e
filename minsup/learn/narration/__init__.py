"""A trace told step by step.

Each module has its `narrate`, and in `LINES` a key for each line of the pseudocode that it tells.
"""

import re
from itertools import islice

from minsup.learn import limits
from minsup.learn.narration import (
    apriori,
    closed,
    eclat,
    fpgrowth,
    hashing,
    measures,
    rules,
    son,
    toivonen,
    vertical,
)
from minsup.learn.narration.scene import Step
from minsup.learn.narration.shared import closing
from minsup.learn.readers.recording import Focus, Recording
from minsup.mining.tracing import Trace
from minsup.model.engines import ENGINES, EngineSpec
from minsup.model.thresholds import Share
lazy from minsup_engines.rules import engine as rules_engine

_NARRATORS = {
    "apriori": apriori,
    "hash": hashing,
    "vertical": vertical,
    "fpgrowth": fpgrowth,
    "eclat": eclat,
    "son": son,
    "toivonen": toivonen,
    "closed": closed,
    "rules": rules,
    "measures": measures,
}
_NUMBER = re.compile(r" ?\d+\.? ")


def steps(trace: Trace, focus: Focus = "engine", min_confidence: Share = "70%") -> list[Step]:
    """A lesson on a trace: each step's chapter, sentence, tables and line of pseudocode.

    Args:
        trace: From `minsup.trace`, of any engine.
        focus: "engine" tells how the engine worked, "closed" sorts out the closed and maximal
            itemsets of its result, and "rules" makes rules from them.
        min_confidence: For rules.

    Raises:
        LimitError: The input is too large to draw.

    >>> import minsup
    >>> steps(minsup.trace("dhp", min_count=2))[2].text
    '4 of the 5 candidates in C₁ reach 2 and form L₁.'
    """
    limits.require_drawable(trace.data)
    recording = Recording(trace, focus=focus, min_confidence=min_confidence)
    limits.require_few_itemsets(len(trace.result))
    told = list(islice(_NARRATORS[recording.subject].narrate(recording), limits.MOST_STEPS))
    if len(told) == limits.MOST_STEPS:
        limits.too_large(f"it takes over {limits.MOST_STEPS} steps", limits.ADVICE)
    return [*told, closing(recording)] if focus == "engine" else told


def pseudocode(engine: str) -> dict[str, str]:
    """An engine's own pseudocode, by the keys that `Step.line` gives.

    Args:
        engine: Its spelling, or "rules", "closed" or "measures". In the lines, two spaces are one
            level of indentation.

    >>> list(pseudocode("rules"))[:3]
    ['itemset', 'consequent', 'confidence']
    """
    name = engine if engine in _NARRATORS else EngineSpec.parse(engine).name
    if name in ENGINES:
        code = ENGINES[name].pseudocode
    elif name == "rules":
        code = rules_engine.PSEUDOCODE
    else:
        code = _NARRATORS[name].OUTLINE
    lines = (_NUMBER.sub("", line, count=1) for line in code.strip("\n").splitlines())
    return dict(zip(_NARRATORS[name].LINES, lines, strict=True))
