"""The questions on a trace, and the marking of their answers."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Literal, NamedTuple

from minsup.learn.practice.answers import Figure, parse_answer, parse_figure, parse_rules
from minsup.learn.practice.question import Asked, PracticeQuestion
from minsup.learn.practice.subjects import SUBJECTS
from minsup.learn.readers.recording import Focus, Itemset, Recording, in_label_order
from minsup.learn.words import found_in, listed
from minsup.mining.tracing import Trace
from minsup.model.errors import InputError
from minsup.model.thresholds import Share
from minsup.output.text import counted


class Mistake(NamedTuple):
    kind: Literal["missing", "extra", "count", "order"]
    items: Itemset
    why: str


def questions(
    trace: Trace, focus: Focus = "engine", min_confidence: Share = "70%"
) -> list[PracticeQuestion]:
    """What a student is asked about a trace, in order, each with its answer.

    Args:
        trace: Of any engine.
        focus: "engine" asks about its work, "closed" about closed and maximal itemsets, and
            "rules" about the rules of its result.
        min_confidence: For rules.

    >>> import minsup
    >>> [question.name for question in questions(minsup.trace("dhp", min_count=2))]
    ['L₁', 'C₂', 'L₂', 'C₃', 'L₃']
    """
    return [
        asked.question
        for asked in ask(Recording(trace, focus=focus, min_confidence=min_confidence))
    ]


def ask(recording: Recording) -> Iterator[Asked]:
    focus, least = recording.focus, recording.min_confidence
    for asked in SUBJECTS[recording.subject].ask(recording):
        yield asked._replace(question=replace(asked.question, focus=focus, min_confidence=least))


def check(trace: Trace, question: PracticeQuestion, typed: str) -> list[Mistake]:
    """Each mistake in an answer, with its reason. A right answer has none.

    Args:
        trace: The one that the question is about.
        question: One of `questions(trace)`.
        typed: Such as `{A, B}, {A, C}`, `AB:3 AC:2`, `A B, A C`, `A -> B` or `2/3`.

    Raises:
        InputError: The answer cannot be read, so it is neither right nor wrong.

    >>> import minsup
    >>> trace = minsup.trace("dhp", min_count=2)
    >>> check(trace, questions(trace)[0], "1, 2, 3")[0].why
    'It is in T2, T3 and T4. Its count of 3 reaches the minimum of 2.'
    """
    recording = Recording(trace, focus=question.focus, min_confidence=question.min_confidence)
    why = next((asked.why for asked in ask(recording) if asked.question == question), None)
    if why is None:
        raise InputError(f"{question.name} is a question about another trace.")
    if question.answer and not typed.strip():
        raise InputError("Type an answer first.")
    given = _read(typed, question, recording)
    if question.form == "order" and {*given} == {*question.answer}:
        for entry, right in zip(given, question.answer, strict=True):
            if entry != right:
                return [Mistake("order", right, f"{why(right)} It comes before {listed(entry)}.")]
    if question.needs_values and (bare := [entry for entry in given if given[entry] is None]):
        spelled = question.spelled(bare[0])
        raise InputError(f"Give the count of {spelled} too, as in {spelled}: 2.")
    mistakes = []
    for entry in dict.fromkeys([*given, *question.answer]):
        if entry not in given:
            mistakes.append(Mistake("missing", entry, why(entry)))
        elif entry not in question.answer:
            is_sized = question.form != "itemsets" or question.k in (0, len(entry))
            size = f"It has {counted(len(entry), 'item')}, and those in {question.name} have "
            reason = why(entry) if is_sized else f"{size}{question.k}."
            mistakes.append(Mistake("extra", entry, reason))
        elif (figure := given[entry]) is None or question.form == "order":
            continue
        elif question.letter or entry not in question.values:
            mistakes += _miscounted(entry, figure, question, recording)
        elif not figure.agrees_with(question.values[entry]):
            mistakes.append(Mistake("count", entry, why(entry)))
    return mistakes


def _read(
    typed: str, question: PracticeQuestion, recording: Recording
) -> Mapping[Itemset, Figure | None]:
    """With each itemset's items in the order that the answer has them in."""
    labels = question.labels or list(recording.item_counts)
    if question.form == "number":
        return {question.answer[0]: parse_figure(typed)}
    if question.form == "rules":
        return dict(parse_rules(typed, labels, question.k).items())
    k = question.k if question.form == "itemsets" else 1
    written = {in_label_order(entry): entry for entry in question.answer}
    given = parse_answer(typed, labels, k, question.answer)
    return {
        written.get(entry, entry): None if count is None else Figure(count)
        for entry, count in given.items()
    }


def _miscounted(
    entry: Itemset, figure: Figure, question: PracticeQuestion, recording: Recording
) -> list[Mistake]:
    places = recording.holders(entry)
    if question.labels or figure.agrees_with(len(places)):
        return []
    why = f"It is in {found_in(places)}, so its count is {len(places)}, not {figure.value}."
    return [Mistake("count", entry, why)]
