"""A plot drawn for LaTeX, with pgfplots."""

from collections.abc import Iterable, Iterator

from minsup.charts.plot import Line, Plot
from minsup.charts.style import GREY, Look
from minsup.output.text import latex

_DASHES = {"solid": "solid", "dash": "dashed", "dot": "dotted", "dashdot": "dashdotted"}
_MARKS = {
    "circle": "*",
    "circle-open": "o",
    "square": "square*",
    "square-open": "square",
    "diamond": "diamond*",
    "diamond-open": "diamond",
    "triangle-up": "triangle*",
    "triangle-up-open": "triangle",
    "star": "star",
    "": "none",
}
_WIDTH = r"0.6\linewidth"
_ARROW = r"only marks, mark=text, text mark={$\uparrow$}"


def tikz_picture(plot: Plot) -> str:
    """The legend stands to the right of a wide plot, and needs the rest of the line."""
    axis = plot.x
    is_log_x = axis.is_log and not axis.is_stepped
    options = [
        rf"width={_WIDTH}, height=6cm, font=\footnotesize, ymajorgrids, scaled ticks=false",
        rf"title={{\textbf{{{latex(plot.title)}}}\\{latex(plot.subtitle)}}}",
        f"title style={{align=flush center, text width={_WIDTH}}}",
        f"xlabel={{{latex(axis.caption)}}}, ylabel={{{latex(plot.y_caption)}}}",
        f"xmode={'log' if is_log_x else 'normal'}",
        f"x dir={'reverse' if axis.is_reversed else 'normal'}",
        "ymode=log, ytickten={-9,...,18}"
        if plot.is_log
        else "ymin=0, yticklabel style={/pgf/number format/fixed}",
        f"xtick={{{','.join(f'{_place(x, plot):.10g}' for x in axis.ticks)}}}",
        "xticklabels={" + ",".join("{" + latex(axis.label(x)) + "}" for x in axis.ticks) + "}",
        r"legend pos=outer north east, legend style={draw=none, font=\scriptsize, "
        r"nodes={text width=0.3\linewidth, text depth=, align=flush left}}",
    ]
    if not plot.is_log and max(plot.heights, default=0) < plot.least_top:
        options.append(f"ymax={plot.least_top:.10g}")
    body = [part for line in plot.lines for part in _line(line, plot)]
    if limit := plot.limit:
        level = [(x, limit.y) for x in axis.in_order]
        body.append(_addplot(_style(Look(GREY, "", "dash", 1)), level, limit.label, plot))
    if any(line.bounds for line in plot.lines):
        body += [rf"\addlegendimage{{{_ARROW}}}", r"\addlegendentry{at least: the run gave out}"]
    begin = "\\begin{tikzpicture}\n\\begin{axis}[\n  " + ",\n  ".join(options) + "]"
    return "\n".join([begin, *body, r"\end{axis}", r"\end{tikzpicture}"])


def _line(line: Line, plot: Plot) -> Iterator[str]:
    # pgfplots drops an empty plot, and would give its legend entry to the next.
    if line.drawn:
        look = line.look._replace(marker="") if line.is_level else line.look
        yield _addplot(_style(look), [(dot.x, dot.y or 0) for dot in line.drawn], line.name, plot)
    colour = _colour(line.look.colour)
    if line.bounds:
        bounds = [(dot.x, dot.at_least or 0) for dot in line.bounds]
        yield _addplot(f"{colour}, {_ARROW}, forget plot", bounds, "", plot)
    if failures := [dot for dot in line.unfinished if dot.status != "skipped"]:
        crosses = [(dot.x, _failure_height(line, plot)) for dot in failures]
        reasons = " or ".join(dict.fromkeys(dot.status for dot in failures))
        style = f"{colour}, thick, only marks, mark=x, mark size=4pt"
        yield _addplot(style, crosses, f"{line.name}: {reasons}", plot)


def _failure_height(line: Line, plot: Plot) -> float:
    """A point that did not finish is marked above the rest, each line in a row of its own."""
    top = max(plot.heights, default=0) or 1
    row = 1 + [each for each in plot.lines if each.unfinished].index(line)
    if not plot.is_log:
        return top * (1 + 0.08 * row)
    return float(top * (top / min(plot.heights)) ** (0.08 * row))


def _style(look: Look) -> str:
    dash, mark = _DASHES.get(look.dash, "loosely dashed"), _MARKS.get(look.marker, "pentagon*")
    width = f"line width={0.4 * look.width:g}pt"
    return f"{_colour(look.colour)}, {width}, {dash}, mark={mark}, mark options=solid"


def _colour(hexadecimal: str) -> str:
    red, green, blue = bytes.fromhex(hexadecimal[1:])
    return f"color={{rgb,255:red,{red};green,{green};blue,{blue}}}"


def _place(x: float, plot: Plot) -> float:
    return sorted(plot.x.values).index(x) if plot.x.is_stepped else x


def _addplot(style: str, points: Iterable[tuple[float, float]], legend: str, plot: Plot) -> str:
    coordinates = " ".join(f"({_place(x, plot):.10g},{y:.10g})" for x, y in points)
    entry = f"\n\\addlegendentry{{{latex(legend)}}}" if legend else ""
    return f"\\addplot[{style}] coordinates {{{coordinates}}};{entry}"
