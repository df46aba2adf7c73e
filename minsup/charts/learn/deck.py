"""A whole lesson as JSON, so that the browser can step through it without asking the server."""

import json
from collections.abc import Sequence
from typing import Any

from minsup.charts.learn.lattice import lattice_picture
from minsup.charts.learn.layout import step_pages
from minsup.charts.learn.svg import Picture
from minsup.learn import lattice, pseudocode, steps
from minsup.learn.lesson import Lesson


def step_deck(lesson: Lesson) -> str:
    told = steps(lesson.trace(lesson.engine))
    slides = [{"chapter": step.chapter, "line": step.line, "text": step.text} for step in told]
    return _deck(slides, [step_pages(step) for step in told], pseudocode(lesson.engine))


def lattice_deck(lesson: Lesson) -> str:
    engines = [engine for engine in (lesson.engine, lesson.versus) if engine != "none"]
    picture = lattice_picture(*(lattice(lesson.trace(engine)) for engine in engines))
    return _deck([{"chapter": "", "text": "The itemset lattice"}], [[picture]], {})


def _deck(
    slides: Sequence[dict[str, Any]], pages: list[list[Picture]], code: dict[str, str]
) -> str:
    """Neighbouring steps share most of their rows, so each part of a picture is sent once."""
    numbers: dict[str, int] = {}

    def packed(picture: Picture) -> dict[str, Any]:
        panels = [
            (round(x), round(y), [numbers.setdefault(part, len(numbers)) for part in parts])
            for x, y, parts in picture.panels
        ]
        return {"size": [round(picture.width), round(picture.height)], "panels": panels}

    for slide, pictures in zip(slides, pages, strict=True):
        slide["pages"] = list(map(packed, pictures))
    deck = {"slides": slides, "parts": list(numbers), "code": list(code.items())}
    return json.dumps(deck, ensure_ascii=False, separators=(",", ":"))
