"""A run on the page: the verdict, the charts and the table."""

from typing import Any

import streamlit as st

from minsup.bench import table
from minsup.bench.records import Run
from minsup.charts import bench_point, sweeps
from minsup.charts.figure import figure_of
from minsup.charts.reasons import reasons
from minsup.output import text
from minsup.ui import widgets
from minsup.ui.settings import Choice

CLOSER = Choice(
    "compare", "closer", "A closer look at", look="switch", drawn_at="data=supermarket&repeats=1"
)

PLOTS = {
    "runtime": sweeps.runtime_plot,
    "memory": sweeps.memory_plot,
    "c2": sweeps.c2_plot,
    "passes": sweeps.passes_plot,
}

_MOST_LISTED = 5


def verdict(run: Run) -> None:
    if disagreements := run.disagreements:
        lines = [f"- {text.markdown(sentence)}" for sentence in disagreements[:_MOST_LISTED]]
        if len(disagreements) > _MOST_LISTED:
            lines.append(f"- and {len(disagreements) - _MOST_LISTED} more, in the table")
        st.error("\n".join([f"**{run.verdict}**", *lines]), icon=":material/report:")
        return
    agreed = any(len(group) > 1 for group in run.rivals)
    mark = ":green[:material/check_circle:] " if agreed else ""
    st.markdown(f"{mark}{run.verdict} {_headline(run)}")


def charts(run: Run, running: bool) -> None:
    columns = [*st.columns(2, gap="medium"), *st.columns(2, gap="medium")]
    for column, (key, plot_of) in zip(columns, PLOTS.items(), strict=True):
        with column:
            widgets.chart(figure_of(plot_of(run)), key, about=run.dataset.name)
    if why := reasons(run):
        st.markdown(f"**Why the curves lie so.** {text.markdown(' '.join(why))}")
    st.caption(
        "Lines join medians, and bars span the fastest to the slowest run. FP-growth and Eclat "
        "have no candidates. Under 1 ms or 1 MB, a figure is too small to measure well. An "
        "“addition” goes beyond the algorithms that the two papers propose and compare with."
    )
    if run.measurements:
        _unfinished(run)
        _closer_look(run, running)
        _table(run)


def origin(run: Run) -> str:
    processor = run.machine.get("processor", "another machine")
    return f"Measured on {run.started[:10]}, on {processor}."


def _reached(run: Run) -> list[float]:
    reached = {run.plan.x(row.point) for row in run.measurements if row.status == "ok"}
    return [x for x in sweeps.swept_values(run) if x in reached]


def _headline(run: Run) -> str:
    if not (reached := _reached(run)):
        return ""
    rows = bench_point.finished_at(run, reached[-1])
    labels = run.labels(marked=True)
    ranked = sorted((row.seconds or 0, labels[name]) for name, row in rows.items())
    (least, fastest), (most, slowest) = ranked[0], ranked[-1]
    itemsets = text.counted(next(iter(rows.values())).itemsets or 0, "itemset")
    where = table.format_x(run.plan, reached[-1], unit=True)
    sentence = f"At {where} ({itemsets}), **{text.markdown(fastest)}** took"
    sentence += f" {table.format_seconds(least)}"
    if len(ranked) > 1:
        sentence += f" and **{text.markdown(slowest)}** {table.format_seconds(most)}"
    return sentence + "."


def _unfinished(run: Run) -> None:
    first: dict[str, str] = {}
    for row in run.measurements:
        if row.status != "ok":
            first.setdefault(run.plan.series(row.point), f"{row.title}: {row.outcome}")
    if first:
        st.info(
            f"{text.markdown('; '.join(first.values()))}. A cross above a chart marks a point that "
            "did not finish, and a hollow one a harder point that was then skipped. The table "
            "gives each reason, and **Limits** sets the time and memory.",
            icon=":material/hourglass_disabled:",
        )


def _closer_look(run: Run, running: bool) -> None:
    if not (reached := _reached(run)):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("A closer look", anchor=False, width="content")
        # While points arrive, the charts follow the latest.
        x = reached[-1]
        if not running:
            titles = {f"{each:.15g}": table.format_x(run.plan, each) for each in reached}
            chosen = CLOSER.draw(titles, f"{x:.15g}", label_visibility="collapsed")
            x = reached[list(titles).index(chosen)]
    figures = {"levels": bench_point.levels, "phases": bench_point.phases}
    if run.plan.curve:
        figures["curve"] = bench_point.memory_over_time
    for column, (name, draw) in zip(st.columns(len(figures)), figures.items(), strict=True):
        with column:
            widgets.chart(draw(run, x), name, about=run.dataset.name)


def _table(run: Run) -> None:
    st.subheader("Measurements", anchor=False)
    frame = table.to_frame(run)
    for seconds, name in {"seconds": "median", "fastest": "fastest", "slowest": "slowest"}.items():
        frame[f"{name}_ms"] = 1000 * frame[seconds]
    frame["peak_mb"] = frame["peak_bytes"] / 1e6
    number = st.column_config.NumberColumn
    columns: dict[str, Any] = {
        "label": "Engine",
        "min_support": "Support",
        "min_count": number("Count", format="localized"),
        "transactions": number("Transactions", format="localized"),
        "threads": "Threads",
        "status": "Status",
        "median_ms": number("Median (ms)", format="%.1f"),
        "fastest_ms": number("Fastest (ms)", format="%.1f"),
        "slowest_ms": number("Slowest (ms)", format="%.1f"),
        "peak_mb": number("Peak (MB)", format="%.1f"),
        "c2": number("C2", format="localized", help="The pairs that were counted."),
        "passes": number("Passes", help="Over the transactions."),
        "itemsets": number("Itemsets", format="localized"),
        "notes": st.column_config.TextColumn("Notes", width=260),
    }
    idle = [name for name in ("transactions", "threads") if frame[name].nunique() <= 1]
    idle += ["min_support"] * bool(frame["min_support"].isna().all())
    shown = frame[list(columns)].drop(columns=idle)
    # start/page.css hides the toolbar, whose download would have the page's units and rounding.
    st.dataframe(shown, key="measurements", column_config=columns, hide_index=True, placeholder="")
    versions = ", ".join(f"{name} {version}" for name, version in run.versions.items())
    machine = ", ".join(f"{name}: {value}" for name, value in run.machine.items())
    started = f"{run.started[:16].replace('T', ' ')} UTC"
    st.caption(text.markdown(f"{run.dataset.title}, {started}. {machine}. {versions}."))
