"""A step's panels side by side, as large as they fit. Very wide ones go on several shelves."""

from collections.abc import Callable, Iterable, Sequence

from minsup.charts.learn.hash_trees import BranchingLayout
from minsup.charts.learn.svg import Picture
from minsup.charts.learn.tables import TableLayout
from minsup.charts.learn.trees import TreeLayout
from minsup.learn.narration.scene import Listing, Panel, Step, Tree

# The room on a screen of 1280 by 720. A picture that needs more is shown smaller.
WIDTH, HEIGHT = 860, 410

_GAP, _WIDE_GAP, _SHELF_GAP = 30, 64, 10
# How much of that room a picture may take, from the largest type to the smallest.
_ZOOMS = (0.72, 0.85, 1, 1.14, 1.3)
_STACKING_ZOOM = 1.45

Layout = TableLayout | TreeLayout | BranchingLayout


def step_picture(step: Step) -> Picture:
    """Draw one of `minsup.learn.steps`.

    Args:
        step: If its tables are too long for one picture, the part with the current row is drawn.

    >>> import minsup, minsup.learn
    >>> first = minsup.learn.steps(minsup.trace("dhp", min_count=2))[0]
    >>> ">Transactions</text>" in step_picture(first).svg()
    True
    """
    return step_pages(step)[0]


def step_pages(step: Step) -> list[Picture]:
    """A step's picture, then as many more as it takes to show all rows of its long tables.

    Args:
        step: One of `minsup.learn.steps`.

    >>> import minsup, minsup.learn
    >>> result = minsup.learn.steps(minsup.trace("tan-blocks", min_count=2))[-1]
    >>> len(step_pages(result))
    2
    """
    pages = _pages([step.panels])
    if pages[0].width > WIDTH * _STACKING_ZOOM:
        shelves = wrapped(step.panels, _fit_a_shelf)
        pages = min(pages, _pages(shelves), key=lambda pages: pages[0].width)
    return pages


def wrapped[T](things: Iterable[T], fit: Callable[[list[T]], bool]) -> list[list[T]]:
    """In rows, each with as many as `fit` together, and at least one."""
    rows: list[list[T]] = []
    for thing in things:
        if not rows or not fit([*rows[-1], thing]):
            rows.append([])
        rows[-1].append(thing)
    return rows


def _fit_a_shelf(panels: list[Panel]) -> bool:
    # In endless height, no table wraps.
    return _width([_layout(panel, 1e6) for panel in panels]) <= WIDTH * _STACKING_ZOOM


def _pages(panels: Sequence[Sequence[Panel]]) -> list[Picture]:
    for zoom in _ZOOMS:
        height = (HEIGHT * zoom + _SHELF_GAP) / len(panels) - _SHELF_GAP
        shelves = [[_layout(panel, height) for panel in shelf] for shelf in panels]
        is_roomy = zoom >= 1 or all(layout.fits for shelf in shelves for layout in shelf)
        if is_roomy and max(map(_width, shelves)) <= WIDTH * zoom:
            break
    for shelf in shelves:
        _narrow(shelf, WIDTH * zoom)
    n_pages = max(layout.n_pages for shelf in shelves for layout in shelf)
    return [_page(shelves, page, zoom) for page in range(n_pages)]


def _page(shelves: list[list[Layout]], page: int, zoom: float) -> Picture:
    drawings = [[layout.draw(page) for layout in shelf] for shelf in shelves]
    heights = [max(drawing.height for drawing in shelf) + _SHELF_GAP for shelf in drawings]
    zoom = max(zoom, max(map(_width, shelves)) / WIDTH, (sum(heights) - _SHELF_GAP) / HEIGHT)
    panels = []
    for place, shelf in enumerate(shelves):
        spare = WIDTH * zoom - _width(shelf)
        widening = min(spare / len(shelf), _WIDE_GAP - _GAP)
        x = (spare - widening * (len(shelf) - 1)) / 2 + 2
        for drawing in drawings[place]:
            panels.append((x, float(sum(heights[:place])), drawing))
            x += drawing.width + _GAP + widening
    return Picture(WIDTH * zoom, HEIGHT * zoom, panels)


def _layout(panel: Panel, height: float) -> Layout:
    if isinstance(panel, Listing):
        return TableLayout(panel, height)
    if isinstance(panel, Tree):
        return TreeLayout(panel, height)
    return BranchingLayout(panel, height)


def _width(layouts: list[Layout]) -> float:
    return sum(layout.width + _GAP for layout in layouts) - _GAP + 4


def _narrow(layouts: list[Layout], width: float) -> None:
    """Take columns from the widest tables, which then have pages."""
    while _width(layouts) > width:
        tables = [each for each in layouts if isinstance(each, TableLayout) and each.n_columns > 1]
        if not tables:
            return
        max(tables, key=lambda table: table.width).n_columns -= 1
