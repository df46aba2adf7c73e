"""An exercise on paper, alone or with its worked solution."""

from collections.abc import Iterator
from string import ascii_lowercase

from minsup.learn.practice.marking import ask
from minsup.learn.practice.question import Asked, Passage
from minsup.learn.practice.subjects import SUBJECTS, levelwise
from minsup.learn.practice.typeset import Format, typeset
from minsup.learn.readers.recording import Focus, Recording
from minsup.learn.words import joined, transaction
from minsup.mining.tracing import Trace
from minsup.model.thresholds import Share


def handout(
    trace: Trace,
    format: Format = "markdown",
    *,
    solution: bool = False,
    focus: Focus = "engine",
    min_confidence: Share = "70%",
) -> str:
    """The text of a file with the exercise on a trace.

    Args:
        trace: Of any engine.
        format: "markdown", or "latex" for a whole document for pdfLaTeX.
        solution: Add the worked solution.
        focus, min_confidence: As for `questions`.

    >>> import minsup
    >>> handout(minsup.trace("dhp", min_count=2), solution=True).splitlines()[-1]
    'Nothing more can be joined. The result is 9 frequent itemsets.'
    """
    recording = Recording(trace, focus=focus, min_confidence=min_confidence)
    return typeset([sheet(recording, "Exercise", solution)], format)


def givens(recording: Recording) -> Iterator[Passage]:
    """All that a student needs to answer the questions."""
    yield from SUBJECTS[recording.subject].task(recording)
    rows = ((transaction(place), joined(basket)) for place, basket in recording.baskets.items())
    yield Passage(table=[("Transaction", "Items"), *rows])


def sheet(recording: Recording, name: str, is_solved: bool) -> Iterator[Passage]:
    yield Passage(heading=f"{name}: {recording.title}")
    yield from givens(recording)
    # A list of the levels would give away how many there are, so their task stands for them.
    others = (each for each in ask(recording) if not each.question.letter)
    asked = {ascii_lowercase[n % 26] * (n // 26 + 1): each for n, each in enumerate(others)}
    for letter, each in asked.items():
        yield Passage(paragraph=f"({letter}) {each.question.prompt}")
    if is_solved:
        if SUBJECTS[recording.subject] is levelwise:
            yield from levelwise.solution(recording)
        for letter, each in asked.items():
            yield from _worked(letter, each)


def _worked(letter: str, asked: Asked) -> Iterator[Passage]:
    question, why, rejected = asked
    yield Passage(heading=f"Solution ({letter}): {question.name}")
    yield Passage(paragraph=f"Answer: {question.solution}")
    if question.form == "number":
        yield Passage(paragraph=why(question.answer[0]))
        return
    rows = [
        (question.spelled(entry), "yes" if entry in question.answer else "no", why(entry))
        for entry in (*question.answer, *rejected)
    ]
    if rows:
        yield Passage(table=[("Entry", "Belongs", "Reason"), *rows])
