# ruff: noqa: F811 (the fixtures are imported)
import csv

from playwright.sync_api import expect

import minsup
from minsup.data.catalog import CATALOG
from tests.browser import chromium, page, server, settle  # noqa: F401


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()
    settle(page)


def click_point(page, key, trace, matches):
    """Click where a chart has drawn the first point whose customdata `matches`."""
    plot = page.wait_for_selector(f".st-key-chart-{key} .js-plotly-plot:has(.point)")
    points = plot.evaluate(
        """(plot, trace) => {
            const {xaxis, yaxis} = plot._fullLayout, {x, y, customdata} = plot._fullData[trace];
            return customdata.map((data, i) =>
                [data, xaxis._offset + xaxis.d2p(x[i]), yaxis._offset + yaxis.d2p(y[i])]);
        }""",
        trace,
    )
    x, y = next(place for data, *place in points if matches(data))
    box = plot.bounding_box()
    page.mouse.move(box["x"] + x, box["y"] + y)
    page.wait_for_timeout(200)
    page.mouse.click(box["x"] + x, box["y"] + y)
    settle(page)


def test_from_dataset_to_threshold_to_baskets_to_download(server, page):
    page.goto(f"{server.url}/explore?data=dhp")
    page.get_by_role("tab", name="Rules").wait_for()
    settle(page)
    page.get_by_role("combobox", name="Dataset").click()
    page.keyboard.type(CATALOG["tan-market"].title)
    page.keyboard.press("Enter")
    page.wait_for_url("**data=tan-market**")
    settle(page)

    click_point(page, "itemset-counts", 0, lambda data: data == ["60%"])
    page.wait_for_url("**support=60%25**")
    click_point(page, "rule-counts", 2, lambda data: data == ["40%", 70])
    page.wait_for_url("**support=40%25&confidence=70")

    open_tab(page, "Rules")
    expected = minsup.mine("tan-market", "40%").rules("70%", sort_by="lift")
    expect(page.get_by_text(f"All {len(expected)} rules. Click")).to_be_visible()
    row = list(expected).index(({"Diapers"}, {"Beer"}, 3))
    page.locator(".st-key-explore_rule_table .dvn-scroller").click(
        position={"x": 120, "y": 35 * row + 52}
    )
    detail = page.locator(".st-key-rule-detail")
    expect(detail).to_contain_text("Of the 4 baskets with “Diapers”, 3 (75%) also have “Beer”.")
    open_tab(page, "Contradicting")
    expect(detail.get_by_text("Basket 5: also Bread, Milk, Cola")).to_be_visible()

    page.get_by_role("radio", name="Network").click()
    settle(page)
    click_point(page, "rule-network", 1, lambda data: data[0] == 1)
    antecedent, consequent = map(", ".join, expected.labels_of(1))
    expect(detail).to_contain_text(f"{antecedent} → {consequent}")

    page.get_by_placeholder("Search items").fill("cola")
    page.keyboard.press("Enter")
    expect(page.get_by_text("matching rule")).to_be_visible()
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    with open(download.value.path(), newline="") as stream:
        lifts = [float(line["lift"]) for line in csv.DictReader(stream)]
    assert lifts == expected.values("lift").tolist()


def test_an_empty_result_offers_a_threshold_and_filters_apply(server, page):
    page.goto(f"{server.url}/explore?data=tan-market&support=0.95&confidence=oops")
    open_tab(page, "Itemsets")
    expect(page.get_by_text("the highest support is 80%")).to_be_visible()
    page.get_by_role("button", name="Use support 80%").click()
    expect(page.get_by_text("All 3 frequent itemsets")).to_be_visible()
    open_tab(page, "Rules")
    page.get_by_role("button", name="Use support 60%").click()
    expect(page.locator(".st-key-rule-detail")).to_be_visible()
    page.get_by_role("button", name="Filters").click()
    page.get_by_role("combobox", name="Consequent has").click()
    page.get_by_role("option", name="Eggs").click()
    expect(page.get_by_text("No rule passes the filters")).to_be_visible()
    expect(page.get_by_role("dialog", name="Filters (1)")).to_be_visible()
