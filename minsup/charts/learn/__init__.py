"""The pictures of a lesson. They are diagrams, so they are drawn as SVG and not with Plotly."""

from minsup.charts.learn.lattice import lattice_picture
from minsup.charts.learn.layout import step_pages, step_picture
from minsup.charts.learn.svg import Picture

__all__ = ["Picture", "lattice_picture", "step_pages", "step_picture"]
