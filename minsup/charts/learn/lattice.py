"""Lattices side by side, a column for each size of itemset. No mark relies on colour alone."""

from collections import Counter
from collections.abc import Iterator
from math import ceil
from string import ascii_uppercase
from typing import Any

from minsup.charts.learn import svg
from minsup.charts.learn.layout import wrapped
from minsup.learn.readers.lattice import Lattice, LatticeNode, Mark
from minsup.learn.readers.recording import Itemset, subsets_of
from minsup.output.text import counted

_WIDTH, _HEIGHT = 1200, 400
_TOP, _LEGEND_HEIGHT = 76, 30
_NODE_HEIGHT = 22
_GAP = 40
_LONGEST_NAME = 14
_MOST_IN_FILE = 21
# A larger lattice is drawn with its frequent itemsets alone.
_MOST_NODES = 150
# With more items, the edges to itemsets that were never generated would bury the others.
_MOST_FULLY_LINKED = 5
_LEGEND = {
    "frequent": LatticeNode("frequent", None, False, False),
    "counted, infrequent": LatticeNode("infrequent", None, False, False),
    "pruned or hashed out": LatticeNode("pruned", None, False, False),
    "never generated": LatticeNode("never generated", None, False, False),
    "closed": LatticeNode("frequent", None, True, False),
    "maximal (and closed)": LatticeNode("frequent", None, True, True),
}
_WORDS: dict[Mark, str] = {
    "frequent": "frequent",
    "infrequent": "counted in vain",
    "pruned": "pruned",
    "never generated": "never generated",
}

Places = dict[Itemset, tuple[float, float, float]]  # a node's left edge, middle and width


def lattice_picture(*lattices: Lattice) -> svg.Picture:
    """Draw one or more results of `minsup.learn.lattice` side by side.

    Args:
        lattices: Of the same baskets and count.

    >>> import minsup, minsup.learn
    >>> picture = lattice_picture(minsup.learn.lattice(minsup.trace("dhp", min_count=2)))
    >>> "9 frequent, 3 counted in vain" in picture.svg()
    True
    """
    is_crowded = any(len(lattice.points) > _MOST_NODES for lattice in lattices)
    shown = [
        [s for s, node in lattice.points.items() if node.mark == "frequent" or not is_crowded]
        for lattice in lattices
    ]
    longest = max((itemset for each in shown for itemset in each), key=len, default=())
    names = _short_names(lattices[0].items, len(longest))
    room = _WIDTH * (1.2 if len(names) > _MOST_FULLY_LINKED else 1) / len(lattices) - _GAP
    drawings = [_draw(*each, names, room) for each in zip(lattices, shown, strict=True)]
    share = max(_WIDTH / len(drawings), *(drawing.width + _GAP for drawing in drawings))
    panels = [
        (place * share + (share - drawing.width) / 2, 0.0, drawing)
        for place, drawing in enumerate(drawings)
    ]
    width, y = share * len(drawings), max(drawing.height for drawing in drawings)
    for entries in (_legend(), _notes(names, lattices[0], is_crowded)):
        for row in wrapped(entries, lambda row: sum(entry.width for entry in row) <= width):
            x = (width - sum(entry.width for entry in row)) / 2
            for entry in row:
                panels.append((x, y, entry))
                x += entry.width
            y += _LEGEND_HEIGHT
    return svg.Picture(width, y, panels)


def _short_names(items: Itemset, longest: int) -> dict[Any, str]:
    """The labels if that many of them are short together, or else initials, or else letters."""
    labels = [str(item) for item in items]
    if len(" ".join(sorted(labels, key=len, reverse=True)[:longest])) > _LONGEST_NAME:
        labels = [label[0] for label in labels]
    return dict(
        zip(items, labels if len({*labels}) == len(items) else ascii_uppercase, strict=False)
    )


def _caption(name: str, node: LatticeNode) -> str:
    sign = "★ " if node.maximal else "● " if node.closed else ""
    count = "" if node.support is None else f":{node.support}"
    return sign + name + count


def _node(x: float, y: float, width: float, words: str, node: LatticeNode) -> str:
    style = node.mark.split()[0]
    return (
        svg.box(x, y, width, _NODE_HEIGHT, "paper")
        + svg.box(x, y, width, _NODE_HEIGHT, style)
        + svg.label(x + width / 2, y, words, f"middle small {style}")
    )


def _width(words: str) -> float:
    return svg.text_width(words, svg.SMALL_SIZE)


def _draw(
    lattice: Lattice, shown: list[Itemset], names: dict[Any, str], width: float
) -> svg.Sketch:
    gap = " " * any(len(name) > 1 for name in names.values())
    captions = {s: _caption(gap.join(names[item] for item in s), lattice.points[s]) for s in shown}
    columns = [[s for s in shown if len(s) == k] for k in sorted({*map(len, shown)})]
    widths = [max(_width(captions[s]) for s in column) * 1.05 + 10 for column in columns]
    # A long column stands in several staggered files.
    files = [ceil(len(column) / _MOST_IN_FILE) for column in columns]
    tallest = max((len(column) / n for column, n in zip(columns, files, strict=True)), default=0)
    height = max(_HEIGHT, tallest * (_NODE_HEIGHT + 2))
    taken = sum(width * n for width, n in zip(widths, files, strict=True))
    space = min(max((width - taken) / max(len(columns) - 1, 1), 14), 130)
    places: Places = {}
    headings, x = [], 0.0
    for column, node_width, n_files in zip(columns, widths, files, strict=True):
        for row, itemset in enumerate(column):
            y = _TOP + (row + n_files / 2) * height / (len(column) + n_files - 1)
            places[itemset] = (x + row % n_files * (node_width + 2), y, node_width)
        end = x + n_files * (node_width + 2)
        size = f"size {len(column[0])}"
        headings.append(svg.label((x + end) / 2, _TOP - 15, size, "middle small quiet"))
        headings.append(svg.line([(x, _TOP - 4), (end, _TOP - 4)], "faint"))
        x = end + space
    marks = Counter(node.mark for node in lattice.points.values())
    marks["never generated"] += 2 ** len(lattice.items) - 1 - len(lattice.points)
    summary = ", ".join(f"{marks[mark]:,} {words}" for mark, words in _WORDS.items())
    parts = [svg.title(lattice.title), svg.label(0, 38, summary, "small quiet")]
    parts += [*headings, *_edges(lattice, places)]
    parts += [_node(*places[s], captions[s], lattice.points[s]) for s in shown]
    width = max(x - space, _width(summary), svg.title_width(lattice.title))
    return svg.Sketch(width, _TOP + height + 6, parts)


def _edges(lattice: Lattice, places: Places) -> Iterator[str]:
    for itemset, (left, y, _) in places.items():
        mark = lattice.points[itemset].mark
        if mark == "never generated" and len(lattice.items) > _MOST_FULLY_LINKED:
            continue
        for start, from_y, span in (places[s] for s in subsets_of(itemset) if s in places):
            style = "strong" if mark == "frequent" else "faint"
            yield svg.line([(start + span, from_y), (left, y)], style)


def _legend() -> Iterator[svg.Sketch]:
    for words, node in _LEGEND.items():
        caption = _caption(words, node)
        width = _width(caption) * 1.05 + 14
        shape = _node(2, _LEGEND_HEIGHT / 2, width, caption, node)
        yield svg.Sketch(width + 10, _LEGEND_HEIGHT, [shape])


def _notes(names: dict[Any, str], lattice: Lattice, is_crowded: bool) -> Iterator[svg.Sketch]:
    notes = [f"{name} = {item}" for item, name in names.items() if name != str(item)]
    hidden = [counted(len(lattice.left_out), "infrequent item")] if lattice.left_out else []
    if is_crowded or not lattice.is_whole:
        hidden.append(f"itemsets that {'are infrequent' if is_crowded else 'were never generated'}")
    for note in notes + [f"not shown: {what}" for what in hidden]:
        shape = svg.label(0, _LEGEND_HEIGHT / 2, note, "small")
        yield svg.Sketch(_width(note) + 18, _LEGEND_HEIGHT, [shape])
