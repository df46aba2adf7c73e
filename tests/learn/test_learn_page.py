"""The Learn page in Chromium, on a projector's 1280 by 720."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from minsup.model.engines import ENGINES
from tests.browser import chromium, new_page, page, server, settle  # noqa: F401

# What is off the screen, too small, or on top of something else, in the step now shown.
FAULTS = """(player, smallest) => {
  const box = (node) => node.getBoundingClientRect();
  const within = (a, b) => a.left >= b.left - 1 && a.right <= b.right + 1
    && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.3 * a.height;
  const all = (selector) => [...player.querySelectorAll(selector)].filter((n) => box(n).width);
  const [svg] = all(".picture svg"), texts = all("svg text");
  const blocks = all("nav > *, .sentence, .code li, .more");
  const screen = new DOMRect(0, 0, innerWidth, innerHeight);
  const faults = [svg, ...blocks].filter((node) => !within(box(node), screen));
  faults.push(...texts.filter((text) => !within(box(text), box(svg))));
  faults.push(...texts.filter((text) =>
    parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a < smallest));
  const placed = [...texts, ...blocks].map((node) => [node, box(node)]);
  placed.forEach(([node, a], n) => {
    if (placed.slice(0, n).some(([, b]) => meet(a, b))) faults.push(node);
  });
  return faults.map((node) => node.textContent.slice(0, 60));
}"""
# Presses Next to the end. Returns each step's sentence, highlighted lines and faults.
WALK = f"""(player) => {{
  const seen = [], next = player.querySelector(".next");
  for (let last = false; !last; next.click()) {{
    last = next.disabled;
    seen.push([
      player.querySelector(".sentence").textContent,
      player.querySelectorAll(".code [aria-current=true]").length,
      ({FAULTS})(player, 11),
    ]);
  }}
  return seen;
}}"""


@pytest.fixture
def visit(server, page):  # noqa: F811
    def open_learn(**query):
        page.goto(f"{server.url}/learn?{urlencode(query)}")
        return page

    return open_learn


def said(visitor):
    return expect(visitor.locator(".sentence"))


@pytest.mark.parametrize("example", ["han-allelectronics", "tan-market"])
def test_every_step_of_every_engine_fits_the_screen(visit, example):
    visitor = visit(example=example)
    openings = ["Apriori grows", "Hashing rules", "Sorting will", "FP-growth packs", "Eclat works"]
    for place, (engine, opening) in enumerate(zip(ENGINES, openings, strict=True)):
        if place:
            visitor.locator(".st-key-learn_engine button").nth(place).click()
        said(visitor).to_contain_text(opening)
        settle(visitor)
        visitor.keyboard.press("ArrowRight")
        said(visitor).to_contain_text("One pass over the transactions")
        visitor.keyboard.press("Home")
        seen = visitor.locator(".player").evaluate(WALK)
        assert len(seen) > 9
        assert seen[-1][0].startswith("The result is")
        assert [step for step in seen if step[1:] != [1, []]] == [], engine


def test_keys_chapters_and_a_link_to_the_step(visit, chromium):  # noqa: F811
    visitor = visit()
    visitor.get_by_role("button", name="Edit baskets").click()
    visitor.locator("textarea").fill("<b>x</b>, tea, rye bread\n<b>x</b>, tea\ntea, rye bread")
    visitor.get_by_role("button", name="Apply").click()
    said(visitor).to_contain_text("2 of the 3 transactions")
    visitor.keyboard.press("Escape")
    visitor.get_by_role("button", name="Level 2").click()
    for key in ("PageDown", "ArrowRight", "ArrowRight", "ArrowLeft"):
        visitor.keyboard.press(key)
    sentence = "{<b>x</b>, tea} is in T1 and T2."
    said(visitor).to_contain_text(sentence)
    expect(visitor).to_have_url(re.compile(r"step=6"))
    other = new_page(chromium)
    other.goto(visitor.url)
    said(other).to_contain_text(sentence)
    other.close()


def test_buckets_change_on_the_spot(visit):
    visitor = visit(example="han-hashing", engine="hash", step=25)
    said(visitor).to_contain_text("the bit vector is 0010011")
    visitor.get_by_label("Buckets", exact=True).fill("2")
    visitor.keyboard.press("Enter")
    said(visitor).to_contain_text("the bit vector is 11.")
    expect(visitor).to_have_url(re.compile(r"(?=.*buckets=2)(?=.*step=25)"))


def test_two_lattices_side_by_side(visit):
    visitor = visit(view="lattice", versus="fpgrowth")
    expect(visitor.locator(".picture text.title")).to_have_text(["Apriori", "FP-growth"])
    expect(visitor.locator(".picture")).to_contain_text("13 frequent, 4 counted in vain, 5 pruned")
    assert visitor.locator(".player").evaluate(FAULTS, 12) == []
    # The check notices a label that is moved onto another.
    visitor.locator("text.title").first.evaluate("title => title.setAttribute('y', 38)")
    assert visitor.locator(".player").evaluate(FAULTS, 12)


def test_practice_explains_a_mistake_and_moves_on(visit):
    visitor = visit(view="practice", source="baskets")
    answer = visitor.get_by_role("textbox")
    answer.fill("I1 I2 I3 I4")
    answer.press("Enter")
    expect(visitor.get_by_text("{I5} is missing. It is in T1 and T8.")).to_be_visible()
    answer.fill("I1 I2 I3 I4 I5")
    answer.press("Enter")
    expect(visitor.get_by_text("the candidates of size 2")).to_be_visible()
    visitor.get_by_role("button", name="Export").click()
    with visitor.expect_download() as download:
        visitor.get_by_role("button", name="Solution as Markdown").click()
    assert "L₃ = {I1, I2, I3}: 2" in download.value.path().read_text(encoding="utf-8")


def test_too_large_an_input_leads_to_compare(visit):
    visitor = visit(baskets="p q\n" * 40)
    expect(visitor.get_by_role("alert")).to_contain_text("too large to draw: 40 baskets")
    expect(visitor.get_by_role("link", name="Compare runs the engines")).to_be_visible()
    visitor.get_by_role("button", name="Take these baskets to Compare").click()
    expect(visitor.get_by_role("heading", name="Compare")).to_be_visible()
    expect(visitor.get_by_role("combobox", name="Dataset")).to_have_value(re.compile("from Learn"))
