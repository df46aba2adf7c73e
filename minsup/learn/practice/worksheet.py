"""A lesson as an exercise: for the page, as a file, and in a variant for each student."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from typing import NamedTuple

from minsup.learn.lesson import Lesson
from minsup.learn.limits import require_few_itemsets
from minsup.learn.practice.exercises import exercise
from minsup.learn.practice.handout import givens, sheet
from minsup.learn.practice.marking import Mistake, ask, check
from minsup.learn.practice.question import PracticeQuestion
from minsup.learn.practice.typeset import SUFFIXES, Format, typeset
from minsup.learn.readers.recording import Recording
from minsup.model.errors import InputError

MOST_STUDENTS = 300


class Worksheet(NamedTuple):
    givens: str  # in Markdown
    questions: list[PracticeQuestion]
    handouts: dict[tuple[Format, bool], str]  # by format, and whether it has the solution


def made_up(lesson: Lesson, seed: int, n_items: int) -> Lesson:
    """The lesson on the baskets of an exercise."""
    baskets, min_count = exercise(seed, n_items, lesson.topic)
    return replace(lesson, baskets=baskets, count=min_count, ties="")


def worksheet(lesson: Lesson) -> Worksheet:
    recording = _recording(lesson)
    asked = [each.question for each in ask(recording)]
    sheets = {is_solved: [*sheet(recording, "Exercise", is_solved)] for is_solved in (False, True)}
    handouts = {
        (format, is_solved): typeset([passages], format)
        for format in SUFFIXES
        for is_solved, passages in sheets.items()
    }
    return Worksheet(typeset([givens(recording)], "markdown"), asked, handouts)


def mark(lesson: Lesson, question: PracticeQuestion, typed: str) -> list[Mistake]:
    return check(lesson.trace(), question, typed)


def class_set(
    n_students: int,
    topic: str = "apriori",
    format: Format = "markdown",
    *,
    seed: int = 1,
    n_items: int = 5,
) -> dict[str, str]:
    """A different exercise for each student, as the names and texts of files.

    `variants` has all of them, a page each, and `solutions` has their worked solutions.

    Args:
        n_students: Up to 300.
        topic: One of `TOPICS`.
        format: "markdown" or "latex".
        seed: The number of the first exercise. A variant goes by its exercise's number, and a
            number is passed over if it would repeat an earlier one's baskets.
        n_items: From 4 to 7.

    >>> list(class_set(2, "rules", "latex"))
    ['variant-1.tex', 'variant-2.tex', 'variants.tex', 'solutions.tex']
    """
    exercise(seed, n_items, topic)  # which checks these
    return _class_files(Lesson.for_exercises(topic, n_items), n_students, format, seed, n_items)


def class_archive(lesson: Lesson, n_students: int, format: Format, seed: int, size: int) -> bytes:
    """A class set with the lesson's own options, as a ZIP file."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in _class_files(lesson, n_students, format, seed, size).items():
            archive.writestr(name, content)
    return stream.getvalue()


def _class_files(
    lesson: Lesson, n_students: int, format: Format, seed: int, n_items: int
) -> dict[str, str]:
    if not 1 <= n_students <= MOST_STUDENTS:
        raise InputError(f"A class set is for 1 to {MOST_STUDENTS} students, not {n_students}.")
    variants = dict(islice(_variants(lesson, seed, n_items), n_students))
    sheets = {n: list(sheet(each, f"Variant {n}", False)) for n, each in variants.items()}
    digits = len(str(max(variants)))
    files = {f"variant-{n:0{digits}}": [each] for n, each in sheets.items()}
    files["variants"] = list(sheets.values())
    files["solutions"] = [list(sheet(each, f"Variant {n}", True)) for n, each in variants.items()]
    texts = {name: typeset(pages, format) for name, pages in files.items()}
    return {f"{name}.{SUFFIXES[format]}": text for name, text in texts.items()}


def _variants(lesson: Lesson, seed: int, n_items: int) -> Iterator[tuple[int, Recording]]:
    seen = set()
    for number in count(seed):
        recording = _recording(made_up(lesson, number, n_items))
        if (baskets := tuple(sorted(recording.baskets.values()))) not in seen:
            seen.add(baskets)
            yield number, recording


def _recording(lesson: Lesson) -> Recording:
    trace = lesson.trace()
    require_few_itemsets(len(trace.result))
    return Recording(trace, focus=lesson.focus, min_confidence=lesson.min_confidence)
