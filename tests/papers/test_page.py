import zipfile

from playwright.sync_api import expect

from minsup.papers import study
from minsup.papers.experiments import EXPERIMENTS
from minsup.papers.sweeps import SCAN
from minsup.report import files
from tests.browser import chart_traces, chromium, page, server, settle  # noqa: F401


def test_the_page_opens_on_the_recorded_run_and_measures_afresh(server, page):  # noqa: F811
    recorded = study.recorded()
    page.goto(f"{server.url}/papers")
    expect(page.get_by_text("Recorded run.")).to_contain_text(
        recorded["fitted"].machine["processor"]
    )
    expect(page.locator("summary", has_text="Eight buckets")).to_contain_text("does not hold")

    page.get_by_text("Vertically sorted Apriori", exact=True).click()
    page.get_by_text("Figure 5", exact=True).click()
    scan, bitmap, *_ = chart_traces(page, "fig5-0")
    assert scan["y"] == [row.seconds for row in recorded["sparse"].series[SCAN]][::-1]
    assert ("scan" in scan["name"], "bitmap" in bitmap["name"]) == (True, True)
    assert "show=fig5" in page.url
    settle(page)
    with page.expect_download() as download:
        page.locator(".st-key-chart-fig5-0 button[data-format=svg]").click()
    assert download.value.path().read_text().startswith("<svg")

    page.goto(f"{server.url}/papers?show=hash-fig1")
    page.get_by_role("button", name="Measure afresh").click()
    expect(page.get_by_text("Your run.")).not_to_contain_text("recorded run")
    expect(page.get_by_role("button", name="Report")).to_be_enabled()
    settle(page)
    traces = {trace["name"]: trace["y"] for trace in chart_traces(page, "hash-fig1-0")}
    assert traces["Hash, 8 buckets, ASCII"] == [51, 28, 22, 18, 11, 7, 7]
    with page.expect_download() as download:
        page.get_by_role("button", name="Report").click()
    assert "hash-fig1.csv" in zipfile.ZipFile(download.value.path()).namelist()


def test_the_html_report_needs_no_network(page, tmp_path):  # noqa: F811
    files.write(study.recorded(), list(EXPERIMENTS), tmp_path)
    requests = []
    page.context.set_offline(True)
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("#fig3-0 .scatterlayer .point").first).to_be_attached()
    assert requests == [(tmp_path / "report.html").as_uri()]
