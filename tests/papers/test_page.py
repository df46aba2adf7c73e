import zipfile

from playwright.sync_api import expect

from minsup.papers import article, runs
from minsup.papers.sweeps import SCAN
from minsup.report import files
from tests.browser import chart_traces, chromium, control, page, server, settle  # noqa: F401


def test_the_page_opens_on_the_recorded_run_and_measures_afresh(server, page):  # noqa: F811
    recorded = runs.recorded()
    page.goto(f"{server.url}/papers")
    expect(page.get_by_text("Recorded run.").first).to_contain_text(
        recorded["fitted"].machine["processor"]
    )
    expect(page.locator(".js-plotly-plot")).to_have_count(2)
    page.get_by_role("button", name="Read each claim").first.click()
    expect(page.locator("p", has_text="Eight buckets shrink")).to_contain_text("does not hold")
    settle(page)  # until then, a switch that is being replaced is there twice

    control(page, "papers_paper").get_by_text("Vertically sorted Apriori").click()
    settle(page)
    page.get_by_text("Figure 5", exact=True).click()
    scan, bitmap, *_ = chart_traces(page, "fig5-0")
    assert scan["y"] == [row.seconds for row in recorded["sparse"].series[SCAN]][::-1]
    assert (scan["name"], "bitmap" in bitmap["name"]) == ("Vertically sorted Apriori", True)
    assert "show=fig5" in page.url
    settle(page)
    with page.expect_download() as download:
        page.locator(".st-key-chart-fig5-0 button[data-format=svg]").click()
    assert download.value.path().read_text().startswith("<svg")

    page.goto(f"{server.url}/papers?show=hash-fig1")
    page.get_by_role("button", name="Measure afresh").click()
    expect(page.get_by_text("Your run.")).not_to_contain_text("recorded run")
    expect(page.get_by_role("button", name="Measure afresh")).to_be_enabled()
    settle(page)
    traces = {trace["name"]: trace["y"] for trace in chart_traces(page, "hash-fig1-0")}
    assert traces["Hash-based Apriori (8 buckets, h = ascii)"] == [51, 28, 22, 18, 11, 7, 7]
    with page.expect_download() as download:
        page.get_by_role("button", name="Report").click()
    report = zipfile.ZipFile(download.value.path())
    assert b"Your run." in report.read("hash-fig1.tex")
    assert b"Recorded run." in report.read("fig3.tex")


def test_a_measurement_outlives_a_cancelled_one_and_a_reload(server, page):  # noqa: F811
    afresh = page.get_by_role("button", name="Measure afresh")
    page.goto(f"{server.url}/papers?show=table1")
    afresh.click()
    expect(page.get_by_text("Your run.")).not_to_contain_text("recorded run")
    expect(afresh).to_be_enabled()
    control(page, "papers_show").get_by_text("All claims").click()
    expect(page.get_by_text("It scans the data once")).to_be_visible()
    afresh.click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Measuring stopped.")).to_be_visible()
    page.goto(f"{server.url}/papers?show=table1")
    expect(page.get_by_text("Your run.")).not_to_contain_text("recorded run")
    page.get_by_role("button", name="Discard my runs").click()
    expect(page.get_by_text("Recorded run.")).to_be_visible()


def test_the_html_report_needs_no_network(page, tmp_path):  # noqa: F811
    files.write(article.report_files(runs.recorded(), ()), tmp_path)
    requests = []
    page.context.set_offline(True)
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("#fig3-0 .scatterlayer .point").first).to_be_attached()
    assert requests == [(tmp_path / "report.html").as_uri()]
