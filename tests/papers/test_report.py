import csv
import io
import zipfile
from dataclasses import replace
from itertools import combinations

import pytest

import minsup
from minsup.bench.records import Measurement
from minsup.charts.figure import figure_of
from minsup.charts.plot import Plot
from minsup.data.generators import webdocs_like
from minsup.papers import article, inputs, runs
from minsup.papers.experiments import EXPERIMENTS, PAPERS, sweeps_for
from minsup.papers.markdown import with_findings
from minsup.papers.sweeps import PEER_APRIORI, PEER_FPGROWTH, SCAN
from minsup.report import files
from tests.support import ROOT, compile_latex, run_cli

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
    assert set(runs.load(tmp_path / "runs")) == set(EXPERIMENTS["table1"].sweeps)

    # Another experiment into the same folder keeps the user's table.
    assert run_cli("reproduce", "fig4", "--scale", "smoke", "-o", tmp_path).returncode == 0
    assert "Your run." in (tmp_path / "table1.tex").read_text(encoding="utf-8")
    assert "Recorded run." in (tmp_path / "fig3.tex").read_text(encoding="utf-8")


def test_the_documents_are_measured_and_labelled_synthetic(tmp_path, monkeypatch):
    monkeypatch.setenv("MINSUP_DATA", str(tmp_path))
    done = run_cli("reproduce", "fig1", "fig2", "--scale", "smoke", "-o", tmp_path)
    assert done.returncode == 0, done.stderr
    rows = [row for row in rows_of(tmp_path / "fig2.csv") if "846 transactions" in row[1]]
    assert len(rows) == len(sweeps_for(["fig2"], "smoke")["documents"].plan.points)
    assert "undecided      Vertically sorted Apriori: It needs less memory" in done.stdout
    assert all("(synthetic)" in row[1] and float(row[6]) > 0 for row in rows)


def test_real_webdocs_is_used_when_it_is_there(tmp_path, monkeypatch):
    monkeypatch.setenv("MINSUP_DATA", str(tmp_path))
    webdocs_like(1000, seed=7).write(tmp_path / "webdocs.dat.gz")
    dataset = inputs.Documents(stride=30).write(tmp_path / "some.dat")
    assert (dataset.title, dataset.transactions) == ("webdocs, one document in 30", 34)
    assert list(minsup.load(tmp_path / "some.dat")) == list(webdocs_like(1000, seed=7).load())[::30]


def test_bad_arguments_fail_before_any_measuring(tmp_path):
    unknown = run_cli("reproduce", "fig9", "-o", tmp_path)
    assert (unknown.returncode, "Choose from table1" in unknown.stderr) == (2, True)
    (tmp_path / "file").touch()
    unwritable = run_cli("reproduce", "-o", tmp_path / "file")
    assert (unwritable.returncode, "Cannot write" in unwritable.stderr) == (2, True)


def test_the_recorded_run_is_of_the_declared_experiments():
    def own_points(plan):
        return [point for point in plan.points if point.engine not in (PEER_APRIORI, PEER_FPGROWTH)]

    plans = {key: own_points(s.plan) for key, s in sweeps_for(EXPERIMENTS, "full").items()}
    assert {key: own_points(run.plan) for key, run in runs.recorded().items()} == plans
    assert {PEER_APRIORI, PEER_FPGROWTH} < runs.recorded()["documents"].series.keys()
    for paper in PAPERS:
        assert len(article.verdicts(paper, runs.recorded())) == len(paper.claims)
    assert runs.faults(runs.recorded()) == []


def test_the_recorded_report_has_figure_3_at_full_size(tmp_path):
    assert run_cli("reproduce", "--recorded", "-o", tmp_path).returncode == 0
    rows = [row for row in rows_of(tmp_path / "fig3.csv") if "1,692,082 transactions" in row[1]]
    assert {float(row[4]) for row in rows} == {21, 14, 11, 7, 6}


def test_each_figure_shows_its_own_claims():
    def statements(name):
        return " ".join(f.statement for f in article.section(name, runs.recorded()).findings)

    assert ("memory" in statements("fig2"), "memory" in statements("fig3")) == (False, True)
    assert all(map(statements, EXPERIMENTS))


def test_the_findings_are_those_of_the_recorded_run():
    page = (ROOT / "docs/findings.md").read_text(encoding="utf-8")
    assert all(claim.statement in page for paper in PAPERS for claim in paper.claims.values())
    assert with_findings(page, runs.recorded()) == page, "run scripts/record_findings.py"


@pytest.mark.parametrize("done", [0, 1, 5])
@pytest.mark.parametrize("name", [name for name in EXPERIMENTS if name != "table1"])
def test_plots_draw_while_points_arrive(name, done):
    recorded = runs.recorded().items()
    begun = {key: replace(run, measurements=run.measurements[:done]) for key, run in recorded}
    for plot in article.section(name, begun).exhibits:
        assert len(figure_of(plot).data) >= sum(bool(line.drawn) for line in plot.lines)
        assert plot.lines


@pytest.fixture(scope="module")
def awkward():
    """The recorded study with odd names, and with scan counting timed out at once on documents."""
    named = {
        key: replace(run, dataset=replace(run.dataset, name=AWKWARD))
        for key, run in runs.recorded().items()
    }
    rows = (
        (
            Measurement(row.point, "time", reached_seconds=600.0, reached_bytes=77 * 10**6)
            if row.point.min_support == "21%"
            else Measurement(row.point, "skipped")
        )
        if row.point.engine == SCAN
        else row
        for row in named["documents"].measurements
    )
    return named | {"documents": replace(named["documents"], measurements=tuple(rows))}


def test_a_time_out_is_a_marked_lower_bound_and_the_limit_is_stated(awkward):
    plot = article.section("fig3", awkward).exhibits[0]
    figure = figure_of(plot)
    bound, cross = [trace for trace in figure.data if trace.name == "Vertically sorted Apriori"]
    assert (bound.x, bound.y) == ((21,), (77,))
    assert (cross.x[0], cross.text[0].strip(), cross.marker.symbol[0]) == (21, "timed out", "x")
    subtitle = figure.layout.title.subtitle.text.replace("<br>", " ")
    assert plot.limit.label.removeprefix("Limit: ") in subtitle


def test_names_stay_text_in_every_file(awkward):
    archive = zipfile.ZipFile(io.BytesIO(files.to_zip(article.report_files(awkward, awkward))))
    assert {f"{name}.{kind}" for name in EXPERIMENTS for kind in ("csv", "tex")} < {
        *archive.namelist()
    }
    assert b"<b>x</b>" not in archive.read("report.html")
    rows = list(csv.DictReader(archive.read("fig2.csv").decode().splitlines()))
    assert all(row["data"].startswith("'" + AWKWARD) for row in rows)
    assert {"timed out", "skipped", "ok"} <= {row["status"] for row in rows}


def test_the_latex_compiles(awkward, tmp_path):
    files.write(article.report_files(awkward, ()), tmp_path)
    assert "Overfull" not in compile_latex(tmp_path / "report.tex")
    exhibits = [each for name in EXPERIMENTS for each in article.section(name, awkward).exhibits]
    drawn = sum(path.read_bytes().count(rb"\begin{axis}") for path in tmp_path.glob("*.tex"))
    assert drawn == sum(isinstance(each, Plot) for each in exhibits) + len(PAPERS)


def test_the_latex_test_skips_where_a_package_is_missing(tmp_path):
    path = tmp_path / "report.tex"
    path.write_text(r"\documentclass{article}\usepackage{no-such-package}")
    with pytest.raises(pytest.skip.Exception):
        compile_latex(path)
