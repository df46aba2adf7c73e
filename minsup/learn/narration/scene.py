"""A step of a lesson: what it says, and what its picture holds. Drawing is left to the charts."""

from collections.abc import Container, Iterable
from typing import Any, Literal, NamedTuple

from minsup.learn.readers.hash_trees import Route
from minsup.learn.readers.recording import Itemset
from minsup.learn.readers.trees import LabelledTree

# focus: what the step is about; match: what it touches; out: struck through; bare: no box.
Tone = Literal["plain", "focus", "match", "good", "bad", "out", "bare"]


class Chip(NamedTuple):
    text: str
    tone: Tone = "plain"


Cell = str | tuple[Chip, ...]


class Row(NamedTuple):
    cells: tuple[Cell, ...]
    tone: Tone = "plain"

    def unfinished(self) -> Row:
        return Row((*self.cells[:-1], ""))


class Listing(NamedTuple):
    title: str
    header: tuple[str, ...]
    rows: tuple[Row, ...]
    # The rows of a table that fills up over several steps, so that it keeps its size meanwhile.
    final: tuple[Row, ...] = ()

    def showing(self, rows: Iterable[Row]) -> Listing:
        """The table at an earlier step, with these rows in the room of its own."""
        return self._replace(rows=tuple(rows), final=self.rows)

    def up_to(self, current: int, lists_rest: bool = False) -> Listing:
        """Filled in as far as the `current` row, which is in focus."""
        done = [*self.rows[:current], self.rows[current]._replace(tone="focus")]
        rest = self.rows[current + 1 :] if lists_rest else ()
        return self.showing(done + [row.unfinished() for row in rest])


class Tree(NamedTuple):
    title: str
    tree: LabelledTree
    counts: dict[Itemset, int]  # the nodes that exist so far
    tones: dict[Itemset, Tone]
    linked: tuple[Any, ...] = ()  # the items whose node links stand out


class Branching(NamedTuple):
    """A hash tree. Its leaves go by the branches that lead to them."""

    title: str
    signs: list[str]  # what is written on each branch
    leaves: dict[Route, tuple[Chip, ...]]
    reached: tuple[Route, ...]


Panel = Listing | Tree | Branching


class Step(NamedTuple):
    chapter: str
    line: str  # a key of the engine's pseudocode
    text: str
    panels: tuple[Panel, ...]

    def __repr__(self) -> str:
        return f"<{self.chapter}: {self.text}>"


def chips(
    items: Iterable[Any], focus: Container[Any] = (), out: Container[Any] = ()
) -> tuple[Chip, ...]:
    return tuple(
        Chip(str(item), "focus" if item in focus else "out" if item in out else "plain")
        for item in items
    )


def abridged(made: list[Chip], characters: int) -> tuple[Chip, ...]:
    """As many as there is room for, those in focus first, and the number of the others."""
    room = max(characters // max((len(chip.text) for chip in made), default=1), 2)
    if len(made) <= room:
        return tuple(made)
    shown = sorted(made, key=lambda chip: chip.tone != "focus")[: room - 1]
    return (*shown, Chip(f"+{len(made) - len(shown)} more"))


def tone_if(condition: object, tone: Tone) -> Tone:
    return tone if condition else "plain"
