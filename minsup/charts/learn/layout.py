"""A step's panels side by side, as large as they fit."""

from minsup.charts.learn.svg import Picture
from minsup.charts.learn.tables import TableLayout
from minsup.charts.learn.trees import TreeLayout
from minsup.learn.limits import too_large
from minsup.learn.scene import Panel, Step, Table

# The room on a screen of 1280 by 720. A picture that needs more is shown smaller.
WIDTH, HEIGHT = 860, 410

_GAP, _WIDE_GAP = 30, 64
# How much of that room a picture may take, from the largest type to the smallest.
_ZOOMS = (0.72, 0.85, 1, 1.14, 1.3)
_MOST_ZOOM = 2

Layout = TableLayout | TreeLayout


def step_picture(step: Step) -> Picture:
    """Raises LimitError if the picture would be too small to read."""
    return step_pages(step)[0]


def step_pages(step: Step) -> list[Picture]:
    """The step's picture, then as many more as it takes to show all rows of its long tables."""
    for zoom in _ZOOMS:
        layouts = [_layout(panel, HEIGHT * zoom) for panel in step.panels]
        if _width(layouts) <= WIDTH * zoom and (zoom >= 1 or all(e.fits for e in layouts)):
            break
    _narrow(layouts, WIDTH * zoom)
    n_pages = max(layout.n_pages for layout in layouts)
    return [_page(layouts, page, zoom) for page in range(n_pages)]


def _page(layouts: list[Layout], page: int, zoom: float) -> Picture:
    drawings = [layout.draw(page) for layout in layouts]
    zoom = max(zoom, _width(layouts) / WIDTH, *(drawing.height / HEIGHT for drawing in drawings))
    if zoom > _MOST_ZOOM:
        too_large("a picture would be too small to read", "Use fewer items, or shorter names.")
    spare = WIDTH * zoom - _width(layouts)
    widening = min(spare / len(layouts), _WIDE_GAP - _GAP)
    panels, x = [], (spare - widening * (len(layouts) - 1)) / 2 + 2
    for drawing in drawings:
        panels.append((x, 0.0, drawing.parts))
        x += drawing.width + _GAP + widening
    return Picture(WIDTH * zoom, HEIGHT * zoom, panels)


def _layout(panel: Panel, height: float) -> Layout:
    return TableLayout(panel, height) if isinstance(panel, Table) else TreeLayout(panel, height)


def _width(layouts: list[Layout]) -> float:
    return sum(layout.width + _GAP for layout in layouts) - _GAP + 4


def _narrow(layouts: list[Layout], width: float) -> None:
    """Take columns from the widest tables, which then have pages."""
    while _width(layouts) > width:
        tables = [each for each in layouts if isinstance(each, TableLayout) and each.n_columns > 1]
        if not tables:
            return
        max(tables, key=lambda table: table.width).n_columns -= 1
