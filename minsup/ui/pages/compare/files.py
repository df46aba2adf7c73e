"""Runs coming and going: the menus that open saved runs and export the shown one."""

from functools import partial

import streamlit as st

from minsup.bench import store, table
from minsup.bench.plan import Plan
from minsup.bench.records import Run
from minsup.bench.study.export import study_text
from minsup.data.catalog import CATALOG
from minsup.explore.export import baskets_file
from minsup.model.errors import InputError, LimitError
from minsup.model.transactions import Transactions
from minsup.output import text
from minsup.report.latex import plots_document
from minsup.ui import dataset, settings, widgets, work
from minsup.ui.host import LIMITS
from minsup.ui.pages.compare import controls, results, runs
from minsup.ui.pages.compare.form import Form

# A class's submissions, from a study.
_MOST_SERIES = 128
_PROBLEM = "compare problem"
_UPLOADS = "compare uploads"


def opener(shown: str) -> None:
    """`shown` is the key of the run on the page."""
    with st.popover("Saved runs", icon=":material/folder_open:"):
        if titles := {key: text.markdown(entry.title) for key, entry in runs.kept().items()}:
            menu = settings.bound_menu("kept_run", shown, _show, titles)
            st.radio("Measured or opened in this browser", **menu)
        upload = f"saved_run--{st.session_state.get(_UPLOADS, 0)}"
        st.file_uploader(
            "Open runs saved from this page, by `minsup bench -o` or by `minsup study`",
            "json",
            accept_multiple_files=True,
            key=upload,
            on_change=_open,
            args=[upload],
            max_upload_size=min(store.MOST_BYTES, LIMITS.upload_bytes) // 2**20,
        )


def show_problem() -> None:
    for problem in st.session_state.get(_PROBLEM, []):
        st.error(text.markdown(problem), icon=":material/error:")


def forget_problem() -> None:
    st.session_state[_PROBLEM] = []


def export_menu(run: Run | None, data: Transactions, plan: Plan | None) -> None:
    button = partial(st.download_button, on_click="ignore", width="stretch")
    with st.popover("Export", icon=":material/download:"):
        if run and run.measurements:
            name = widgets.file_name(run.dataset.name, "run")
            button("Table (CSV)", partial(table.to_csv, run), f"{name}.csv", "text/csv")
            button("Run (JSON)", partial(store.dumps, run), f"{name}.json", "application/json")
            button("Charts (LaTeX)", partial(_latex, run), f"{name}.tex", "application/x-tex")
        if plan:
            is_own = dataset.chosen_key() not in CATALOG
            source = f"{widgets.file_name(data.name, 'baskets')}.jsonl" if is_own else data.name
            study = partial(study_text, plan, source)
            button("Settings as a study file", study, "study.toml", "application/toml")
            if is_own:
                button("Its baskets, to put beside it", partial(baskets_file, data), source)
            st.caption("`minsup study study.toml -o results` runs it, and can add your own miners.")


def _latex(run: Run) -> str:
    plots = [plot_of(run) for plot_of in results.PLOTS.values()]
    return plots_document(f"Engines compared on {run.dataset.title}", plots)


def _open(upload: str) -> None:
    # A new box each time, so that the same file can be opened again.
    st.session_state[_UPLOADS] = st.session_state.get(_UPLOADS, 0) + 1
    problems, opened = [], []
    for file in st.session_state[upload]:
        try:
            run = work.run(store.loads, file.getvalue(), label="Opening the run")
            if len(run.series) > _MOST_SERIES:
                raise InputError(f"The page can draw at most {_MOST_SERIES} engines.")
            opened.append(runs.keep(runs.Kept(run, file.name)))
        except (InputError, LimitError) as error:
            problems.append(f"{file.name[:100]}: {error}")
    st.session_state[_PROBLEM] = problems
    if opened:
        runs.cancel()
        _show(opened[0])


def _show(key: str) -> None:
    """Show a kept run, with its dataset, if that is here, and its settings."""
    if (entry := runs.kept().get(key)) is None:
        return
    named = entry.run.dataset
    own = [key for key, data in dataset.own().items() if data.checksum == named.checksum]
    if own or (named.name in CATALOG and CATALOG[named.name].available):
        dataset.choose(own[0] if own else named.name)
    controls.fill_in(controls.bounded(Form.of(entry.run.plan)))
    runs.SHOWN.set((key,))
