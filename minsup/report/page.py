"""A report as one HTML file that needs no network."""

from collections.abc import Iterator
from html import escape
from pathlib import Path

from plotly.offline import get_plotlyjs
lazy import pandas as pd

from minsup.charts.figure import figure_of
from minsup.charts.plot import Plot
from minsup.report.document import Document, Finding, Section, Table

_CHART_OPTIONS = {"displaylogo": False, "toImageButtonOptions": {"format": "svg"}}


def document(content: Document) -> str:
    style = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
    title = escape(content.title)
    return "\n".join(
        [
            '<!doctype html><html lang="en"><head><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{title}</title><style>{style}</style>",
            f"<script>{get_plotlyjs()}</script></head><body><h1>{title}</h1>",
            *(f"<p>{escape(paragraph)}</p>" for paragraph in content.paragraphs),
            *(part for pair in enumerate(content.sections) for part in _section(*pair)),
            "</body></html>\n",
        ]
    )


def _section(number: int, section: Section) -> Iterator[str]:
    name, tag = escape(section.name or f"section-{number}"), "h3" if section.is_part else "h2"
    yield f'<{tag} id="{name}">{escape(section.heading)}</{tag}>'
    yield from (f"<p>{escape(paragraph)}</p>" for paragraph in section.paragraphs)
    yield '<div class="exhibits">'
    for place, each in enumerate(section.exhibits):
        yield _plot(each, f"{name}-{place}") if isinstance(each, Plot) else _table(each)
    yield f'</div><p class="note">{escape(section.note)}</p>'
    yield from map(_finding, section.findings)


def _finding(claim: Finding) -> str:
    badge = f'<span class="{claim.outcome.replace(" ", "-")} badge">{claim.outcome}</span>'
    return (
        f'<div class="finding"><b>{escape(claim.statement)}.</b> {badge} '
        f'<span class="note">{escape(claim.source)}</span><br>{escape(claim.sentence)}'
        f'<details><summary class="note">{escape(claim.tally)}</summary>{_table(claim.cases)}'
        "</details></div>"
    )


def _table(table: Table) -> str:
    grid = pd.DataFrame(table.cells, columns=table.columns).to_html(index=False, border=0)
    return f'<div class="table"><b>{escape(table.title)}</b>{grid}</div>'


def _plot(plot: Plot, name: str) -> str:
    figure = figure_of(plot)
    return str(figure.to_html(_CHART_OPTIONS, include_plotlyjs=False, full_html=False, div_id=name))
