"""Passages as Markdown, or as a LaTeX document in which nothing runs off the page."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal
from unicodedata import digit

from minsup.learn.practice.question import Passage
from minsup.model.errors import InputError
from minsup.output import text

Format = Literal["markdown", "latex"]
SUFFIXES: dict[Format, str] = {"markdown": "md", "latex": "tex"}

# Widths are in em. The text fits both A4 and letter paper.
_TEXT_WIDTH, _COLUMN_GAP = 48, 1.2
_PREAMBLE = rf"""\documentclass{{article}}
\usepackage[T1]{{fontenc}}
\usepackage[textwidth={10 * _TEXT_WIDTH}pt,vmargin=2cm]{{geometry}}
\usepackage{{array,booktabs,longtable}}
\newcolumntype{{P}}[1]{{>{{\raggedright\arraybackslash\hspace{{0pt}}}}p{{#1}}}}
\setlength{{\parskip}}{{1ex}}
\setlength{{\defaultaddspace}}{{0.5ex}}
% A heading needs room for the start of its table.
\newcommand{{\heading}}[1]{{\par\penalty0
  \ifdim\dimexpr\pagegoal-\pagetotal<12\baselineskip\newpage\fi\subsection*{{#1}}}}
\raggedright
\begin{{document}}"""
_SUBSCRIPT = re.compile("[₀-₉]+")
_SIGNS = str.maketrans(
    {"→": r"$\rightarrow$", "∅": r"$\emptyset$", "×": r"$\times$", "−": "$-$", "’": "'"}
)


def typeset(sheets: Iterable[Iterable[Passage]], format: Format) -> str:
    """Each sheet begins a page."""
    if format == "markdown":
        return "\n\n---\n\n".join("\n\n".join(map(_markdown, sheet)) for sheet in sheets) + "\n"
    if format != "latex":
        raise InputError(f"A handout's format is markdown or latex, not {format!r}.")
    body = "\n\n\\clearpage\n\n".join("\n\n".join(map(_latex, sheet)) for sheet in sheets)
    return f"{_PREAMBLE}\n\n{body}\n\n\\end{{document}}\n"


def _markdown(passage: Passage) -> str:
    if not passage.table:
        return "## " * bool(passage.heading) + _readable(passage.heading or passage.paragraph)
    header, *rows = ([_readable(cell) for cell in row] for row in passage.table)
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def _readable(words: str) -> str:
    """Escaped, but for the punctuation of plain sentences, as people edit this file."""
    return re.sub(r"\\(.)", lambda mark: mark[mark[1] in ',.:;?%"{}()+=-'], text.markdown(words))


def _latex(passage: Passage) -> str:
    if passage.heading:
        return rf"\heading{{{_fitted(passage.heading, _TEXT_WIDTH / 1.5)}}}"
    if not passage.table:
        return _fitted(passage.paragraph, _TEXT_WIDTH)
    widths = _column_widths(passage.table)
    header, *rows = (
        " & ".join(map(_fitted, row, widths, strict=True)) + r" \\" for row in passage.table
    )
    columns = "".join(f"P{{{width:.1f}em}}" for width in widths)
    top = [rf"\begin{{longtable}}[l]{{@{{}}{columns}@{{}}}}", r"\toprule", header, r"\midrule"]
    return "\n".join(
        [*top, r"\endhead", " \\addlinespace\n".join(rows), r"\bottomrule", r"\end{longtable}"]
    )


def _column_widths(table: Sequence[Sequence[str]]) -> list[float]:
    """Narrow columns get what they need, and the wide ones share the rest."""
    needs = [max(map(_width, column)) for column in zip(*table, strict=True)]
    room = _TEXT_WIDTH - _COLUMN_GAP * (len(needs) - 1) - 0.05 * len(needs)
    for place, need in enumerate(sorted(needs)):
        if need > (share := room / (len(needs) - place)):
            return [min(each, share) for each in needs]
        room -= need
    return needs


def _width(words: str) -> float:
    """At least that of Computer Modern."""
    return 0.1 + sum(
        0.57 if c.isascii() and c not in "mw@%&#+=<>" and not c.isupper() else 1.05 for c in words
    )


def _fitted(words: str, width: float) -> str:
    """A word that may be too long for a line can break anywhere, as a last resort."""
    return " ".join(
        _escaped(word) if _width(word) <= width else r"\penalty9000{}".join(map(_escaped, word))
        for word in text.terminal(words).split(" ")
    )


def _escaped(words: str) -> str:
    return _SUBSCRIPT.sub(
        lambda found: "$_{" + "".join(str(digit(mark)) for mark in found[0]) + "}$",
        text.latex(words).translate(_SIGNS),
    )
