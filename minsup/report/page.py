"""The report as one HTML file that needs no network."""

from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from plotly.offline import get_plotlyjs

from minsup.charts.papers import figure_of
from minsup.papers.claims import verdicts
from minsup.papers.exhibits import Plot, Table, cell_text
from minsup.papers.experiments import EXPERIMENTS, PAPERS, Paper
from minsup.papers.study import METHOD, Study, provenance
from minsup.papers.verdicts import Verdict

_TITLE = "Two papers, measured with minsup"
_CHART_OPTIONS = {"displaylogo": False, "toImageButtonOptions": {"format": "svg"}}


def document(study: Study, names: Sequence[str]) -> str:
    style = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
    return "\n".join(
        [
            '<!doctype html><html lang="en"><head><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{_TITLE}</title><style>{style}</style>",
            f"<script>{get_plotlyjs()}</script></head><body><h1>{_TITLE}</h1>",
            f'<p class="note">{escape(provenance(study.values()))} {escape(METHOD)}</p>',
            *(part for paper in PAPERS for part in _paper(paper, study, names)),
            "</body></html>\n",
        ]
    )


def _paper(paper: Paper, study: Study, names: Sequence[str]) -> Iterator[str]:
    own = [name for name in names if EXPERIMENTS[name].paper == paper]
    if own:
        yield f"<h2>{escape(paper.name)}</h2><p>{escape(paper.citation)}. {escape(paper.idea)}</p>"
        yield from (_verdict(each) for each in verdicts(study) if each.claim.paper == paper)
    for name in own:
        experiment = EXPERIMENTS[name]
        yield f'<h3 id="{name}">{escape(experiment.heading)}</h3><p>{escape(experiment.method)}</p>'
        yield '<div class="exhibits">'
        for place, exhibit in enumerate(experiment.exhibits(study)):
            yield (
                _plot(exhibit, f"{name}-{place}") if isinstance(exhibit, Plot) else _table(exhibit)
            )
        yield "</div>"


def _verdict(verdict: Verdict) -> str:
    outcome, claim = verdict.outcome, verdict.claim
    return (
        f'<details><summary><span class="{outcome.replace(" ", "-")} badge">{outcome}</span>'
        f'<span>{escape(claim.statement)}<br><span class="note">{escape(verdict.summary)}</span>'
        f"</span></summary>{_table(verdict.to_table())}</details>"
    )


def _table(table: Table) -> str:
    header = "".join(f"<th>{escape(column)}</th>" for column in table.columns)
    rows = ("".join(f"<td>{escape(cell_text(cell))}</td>" for cell in row) for row in table.rows)
    body = "".join(f"<tr>{row}</tr>" for row in (header, *rows))
    return f"<table><caption>{escape(table.title)}</caption>{body}</table>"


def _plot(plot: Plot, name: str) -> str:
    figure = figure_of(plot)
    return str(figure.to_html(_CHART_OPTIONS, include_plotlyjs=False, full_html=False, div_id=name))
