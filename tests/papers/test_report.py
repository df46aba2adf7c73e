import csv
import io
import shutil
import subprocess
import zipfile
from dataclasses import replace
from itertools import combinations

import pytest

from minsup.bench.records import Measurement
from minsup.charts.papers import figure_of
from minsup.data.generators import webdocs_like
from minsup.papers import inputs, study
from minsup.papers.claims import CLAIMS, verdicts
from minsup.papers.exhibits import Plot
from minsup.papers.experiments import EXPERIMENTS, sweeps_for
from minsup.papers.sweeps import SCAN
from minsup.report import files
from minsup.report.markdown import with_findings
from tests.support import ROOT, run_cli

PUBLISHED = [[136, 78, 45, 45, 28, 28, 21], [51, 28, 22, 18, 11, 7, 7]]
AWKWARD = '=1+1 <b>x</b> $a_b$ a"b 50% & up'


def rows_of(path):
    return list(csv.reader(path.read_text(encoding="utf-8").splitlines()))


def c2_by_hand(baskets, count):
    """The paper's algorithm, spelled out: C2 without and with hashing."""

    def bucket(pair):
        return sum(map(ord, "".join(pair))) % 8

    hits = [bucket(pair) for basket in baskets for pair in combinations(basket, 2)]
    items = [item for basket in baskets for item in basket]
    pairs = list(combinations({item for item in items if items.count(item) >= count}, 2))
    return len(pairs), sum(hits.count(bucket(pair)) >= count for pair in pairs)


def test_table1_matches_all_fourteen_published_cells(tmp_path):
    done = run_cli("reproduce", "table1", "-o", tmp_path)
    assert done.returncode == 0, done.stderr
    rows = rows_of(tmp_path / "table1.csv")

    def cells(data):
        return [list(map(int, row[2:])) for row in rows if row[0] == data]

    assert cells("published") == cells("table1-fitted (made up to fit)") == PUBLISHED
    by_hand = [c2_by_hand(list(inputs.sample(3)), count) for count in range(1, 8)]
    assert list(zip(*cells("supermarket sample, seed 3"), strict=True)) == by_hand
    assert "does not hold  Hash-based Apriori: Eight buckets" in done.stdout
    assert set(study.load(tmp_path / "runs")) == set(EXPERIMENTS["table1"].sweeps)


def test_the_documents_are_measured_and_labelled_synthetic(tmp_path, monkeypatch):
    monkeypatch.setenv("MINSUP_DATA", str(tmp_path))
    done = run_cli("reproduce", "fig1", "fig2", "--scale", "smoke", "-o", tmp_path)
    assert done.returncode == 0, done.stderr
    rows = rows_of(tmp_path / "fig2.csv")[1:]
    assert len(rows) == 12
    assert all("(synthetic)" in row[1] and float(row[6]) > 0 for row in rows)


def test_real_webdocs_is_used_when_it_is_there(tmp_path, monkeypatch):
    monkeypatch.setenv("MINSUP_DATA", str(tmp_path))
    webdocs_like(1000, seed=7).write(tmp_path / "webdocs.dat.gz")
    data = inputs.documents(stride=30)
    assert data.title == "webdocs, one document in 30"
    assert list(data) == list(webdocs_like(1000, seed=7).load())[::30]


def test_bad_arguments_fail_before_any_measuring(tmp_path):
    unknown = run_cli("reproduce", "fig9", "-o", tmp_path)
    assert (unknown.returncode, "Choose from table1" in unknown.stderr) == (2, True)
    (tmp_path / "file").touch()
    unwritable = run_cli("reproduce", "-o", tmp_path / "file")
    assert (unwritable.returncode, "Cannot write" in unwritable.stderr) == (2, True)


def test_the_recorded_run_is_of_the_declared_experiments():
    plans = {key: sweep.plan for key, sweep in sweeps_for(EXPERIMENTS, "quick").items()}
    assert {key: run.plan for key, run in study.recorded().items()} == plans
    assert len(verdicts(study.recorded())) == len(CLAIMS)
    assert study.faults(study.recorded()) == []


def test_the_findings_are_those_of_the_recorded_run():
    page = (ROOT / "docs/findings.md").read_text(encoding="utf-8")
    assert all(claim.statement in page for claim in CLAIMS.values())
    assert with_findings(page, study.recorded()) == page, "run scripts/record_findings.py"


@pytest.mark.parametrize("done", [0, 1, 5])
@pytest.mark.parametrize("name", [name for name in EXPERIMENTS if name != "table1"])
def test_plots_draw_while_points_arrive(name, done):
    runs = study.recorded().items()
    begun = {key: replace(run, measurements=run.measurements[:done]) for key, run in runs}
    for plot in EXPERIMENTS[name].exhibits(begun):
        assert len(figure_of(plot).data) >= len(plot.lines) > 0


@pytest.fixture(scope="module")
def awkward():
    """The recorded study with odd names, and with scan counting timed out at once on documents."""
    runs = {
        key: replace(run, dataset=replace(run.dataset, name=AWKWARD))
        for key, run in study.recorded().items()
    }
    rows = (
        Measurement(row.point, "time" if row.point.min_support == "21%" else "skipped")
        if row.point.engine == SCAN
        else row
        for row in runs["documents"].measurements
    )
    return runs | {"documents": replace(runs["documents"], measurements=tuple(rows))}


def test_a_time_out_is_a_marked_point_and_the_limit_is_stated(awkward):
    (plot,) = EXPERIMENTS["fig3"].exhibits(awkward)
    figure = figure_of(plot)
    (cross,) = [t for t in figure.data if t.marker.symbol == "x" and "scan" in t.name]
    assert (cross.x, "timed out" in cross.text[0]) == ((21,), True)
    assert plot.limit.label.removeprefix("Limit: ") in figure.layout.title.subtitle.text


def test_names_stay_text_in_every_file(awkward):
    archive = zipfile.ZipFile(io.BytesIO(files.to_zip(awkward, list(EXPERIMENTS))))
    assert {f"{name}.{kind}" for name in EXPERIMENTS for kind in ("csv", "tex")} < {
        *archive.namelist()
    }
    assert b"<b>x</b>" not in archive.read("report.html")
    rows = list(csv.DictReader(archive.read("fig2.csv").decode().splitlines()))
    assert all(row["data"].startswith("'" + AWKWARD) for row in rows)
    assert {"timed out", "skipped", "ok"} <= {row["status"] for row in rows}


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles(awkward, tmp_path):
    files.write(awkward, list(EXPERIMENTS), tmp_path)
    command = ["pdflatex", "-interaction=batchmode", "-halt-on-error", "report.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=300)
    assert done.returncode == 0, (tmp_path / "report.log").read_text(errors="replace")[-2000:]
    exhibits = [each for e in EXPERIMENTS.values() for each in e.exhibits(awkward)]
    drawn = sum(path.read_text().count(r"\begin{axis}") for path in tmp_path.glob("*.tex"))
    assert drawn == sum(isinstance(each, Plot) for each in exhibits)
