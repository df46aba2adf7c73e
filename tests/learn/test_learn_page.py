"""The Learn page in Chromium, on a projector's 1280 by 720."""

import re
import zipfile
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from minsup import learn
from minsup.charts.learn import step_picture
from minsup.learn.lesson import Lesson
from minsup.learn.topics import TOPICS
from tests.browser import chromium, control, new_page, page, server, settle  # noqa: F401
from tests.support import run_cli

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
  faults.push(...all(".picture, .code").filter((n) => n.scrollHeight > n.clientHeight + 1));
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
        page.goto(f"{server.url}/learn?{urlencode(query or {'view': 'steps'})}")
        return page

    return open_learn


def said(visitor):
    return expect(visitor.locator(".sentence"))


def choose(visitor, name, option):
    control(visitor, f"learn_{name}").get_by_role("combobox").click()
    visitor.get_by_role("combobox", expanded=True).fill(option)
    visitor.get_by_role("option", name=option).first.click()
    settle(visitor)


def type_baskets(visitor, typed):
    visitor.get_by_role("button", name="Edit baskets").click()
    visitor.locator("textarea").fill(typed)
    visitor.get_by_role("button", name="Apply").click()
    settle(visitor)
    visitor.keyboard.press("Escape")


OPENINGS = {
    "apriori": "Apriori grows",
    "hash": "Hashing rules",
    "multistage": "Multistage rules",
    "multihash": "Multihash rules",
    "hashtree": "A hash tree will",
    "vertical": "Sorting will",
    "fpgrowth": "FP-growth packs",
    "eclat": "Eclat works",
    "son": "SON reads",
    "toivonen": "from a sample",
    "closed": "can be left out",
    "rules": "A rule A",
    "measures": "A contingency table",
}


@pytest.mark.parametrize("example", ["", "tan-market"])
def test_every_step_of_every_topic_fits_the_screen(visit, example):
    visitor = visit(example=example) if example else visit()
    for topic in ["apriori", "hash", "vertical", "fpgrowth", "eclat"] if example else TOPICS:
        if topic != "apriori":
            choose(visitor, "engine", TOPICS[topic].title)
        said(visitor).to_contain_text(OPENINGS[topic])
        settle(visitor)
        visitor.keyboard.press("ArrowRight")
        expect(visitor.locator(".place")).to_contain_text("2 /")
        visitor.keyboard.press("Home")
        seen = visitor.locator(".player").evaluate(WALK)
        assert len(seen) > 9
        assert seen[-1][0].startswith("The result is") or topic in ("closed", "measures")
        assert [step for step in seen if step[1:] != [1, []]] == [], topic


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


def test_another_topic_starts_at_its_first_step_if_the_last_one_writes_its_own_late(visit):
    visitor = visit(step=9)
    expect(visitor.locator(".place")).to_contain_text("9 /")
    settle(visitor)
    visitor.evaluate("""() => {
      const push = history.pushState.bind(history);
      history.pushState = (state, title, url) => push(state, title, `${url}&step=9`);
    }""")
    choose(visitor, "engine", TOPICS["fpgrowth"].title)
    said(visitor).to_contain_text(OPENINGS["fpgrowth"])
    expect(visitor).not_to_have_url(re.compile("step=9"))


def test_buckets_change_on_the_spot(visit):
    visitor = visit(example="han-hashing", engine="hash", step=25)
    said(visitor).to_contain_text("the bit vector is 0010011")
    visitor.get_by_label("Buckets", exact=True).fill("2")
    visitor.keyboard.press("Enter")
    said(visitor).to_contain_text("the bit vector is 11.")
    expect(visitor).to_have_url(re.compile(r"(?=.*buckets=2)(?=.*step=25)"))


def test_a_function_is_typed_as_the_book_prints_it(visit):
    visitor = visit(example="mmds-pcy", engine="hash", step=4)
    visitor.get_by_role("textbox", name="Function").fill("2i + 3j + 4 mod 5")
    visitor.keyboard.press("Enter")
    said(visitor).to_contain_text("into bucket (2x + 3y + 4) mod 5")
    expect(visitor.get_by_label("Buckets", exact=True)).to_have_value("5")


def test_two_lattices_side_by_side(visit):
    visitor = visit(view="lattice", versus="fpgrowth")
    expect(visitor.locator(".picture text.title")).to_have_text(["Apriori", "FP-growth"])
    expect(visitor.locator(".picture")).to_contain_text("13 frequent, 4 counted in vain, 5 pruned")
    assert visitor.locator(".player").evaluate(FAULTS, 12) == []
    # The check notices a label that is moved onto another.
    visitor.locator("text.title").first.evaluate("title => title.setAttribute('y', 43)")
    assert visitor.locator(".player").evaluate(FAULTS, 12)


def test_page_down_after_typing_a_count_goes_to_the_next_step(visit):
    visitor = visit()
    said(visitor).to_contain_text("at least 2 of")
    visitor.get_by_label("Minimum count").fill("3")
    visitor.keyboard.press("PageDown")
    said(visitor).to_contain_text("I4 and I5 stay below 3")
    expect(visitor).to_have_url(re.compile(r"(?=.*count=3)(?=.*step=2)"))
    visitor.go_back()
    said(visitor).to_contain_text("minimum count of 2")
    settle(visitor)
    expect(visitor.get_by_role("spinbutton", name="Minimum count")).to_have_value("2")


def test_typed_baskets_stay_in_the_list_and_survive_a_reload(visit):
    visitor = visit(example="tan-market")
    type_baskets(visitor, "T1: tea, jam\nT2: tea, rye\nT3: tea, jam\nT4: jam")
    said(visitor).to_contain_text("at least 3 of the 4 transactions")
    choose(visitor, "example", "Letters")
    said(visitor).to_contain_text("of the 5 transactions")
    visitor.reload()
    choose(visitor, "example", "Your own baskets")
    said(visitor).to_contain_text("at least 3 of the 4 transactions")
    visitor.reload()
    expect(visitor.locator(".picture")).to_contain_text("T4jam")


def test_the_chosen_dataset_is_offered_if_it_is_small_and_stays_chosen(visit):
    visitor = visit(data="tan-closed")
    said(visitor).to_contain_text("of the 9 transactions")
    choose(visitor, "example", "The chosen dataset")
    said(visitor).to_contain_text("of the 5 transactions")
    choose(visitor, "example", "Twelve baskets")
    said(visitor).to_contain_text("of the 12 transactions")
    expect(visitor).to_have_url(re.compile("data=tan-closed"))
    visit(data="supermarket")
    control(visitor, "learn_example").get_by_role("combobox").click()
    expect(visitor.get_by_role("option").first).to_contain_text("AllElectronics")
    expect(visitor.get_by_role("option", name="The chosen dataset")).to_have_count(0)


def test_a_student_edits_the_contingency_table(visit):
    visitor = visit(engine="measures", step=3)
    said(visitor).to_contain_text("The strong rule misleads")
    visitor.get_by_label("Neither", exact=True).fill("10500")
    visitor.keyboard.press("Enter")
    said(visitor).to_contain_text("= 1.78: games in a basket makes videos more likely")


def test_practice_explains_a_mistake_and_keeps_progress(visit):
    visitor = visit(view="practice", source="baskets")
    answer = visitor.get_by_role("textbox", name="Answer")
    visitor.get_by_role("button", name="Check").click()
    expect(visitor.get_by_role("alert")).to_contain_text("Type an answer first")
    expect(visitor.get_by_text("is missing")).to_have_count(0)
    answer.fill("I1 I2 I3 I4")
    answer.press("Enter")
    expect(visitor.get_by_text("{I5} is missing. It is in T1 and T8.")).to_be_visible()
    answer.fill("I1 I2 I3 I4 I5")
    answer.press("Enter")
    expect(visitor.get_by_text("the candidates of size 2")).to_be_visible()
    visitor.get_by_role("button", name="Show the answer").click()
    expect(visitor.get_by_text("the frequent itemsets of size 2")).to_be_visible()
    visitor.reload()
    expect(visitor.get_by_text("Right: L₁ =")).to_be_visible()
    expect(visitor.get_by_text("Shown: C₂ =")).to_be_visible()
    visitor.get_by_role("button", name="Export").click()
    with visitor.expect_download() as download:
        visitor.get_by_role("button", name="Solution as Markdown").click()
    assert "L₃ = {I1, I2, I3}: 2" in download.value.path().read_text(encoding="utf-8")


def test_one_click_gives_a_variant_for_each_student(visit):
    visitor = visit(view="practice", engine="son", students=3, seed=7)
    visitor.get_by_role("button", name="Export").click()
    with visitor.expect_download() as download:
        visitor.get_by_role("button", name="A variant for each student").click()
    names = zipfile.ZipFile(download.value.path()).namelist()
    assert names == ["variant-7.md", "variant-8.md", "variant-9.md", "variants.md", "solutions.md"]


def test_on_a_phone_the_reasons_and_the_pictures_can_be_read(visit):
    visitor = visit(view="practice")
    visitor.set_viewport_size({"width": 390, "height": 664})
    visitor.get_by_role("textbox", name="Answer").fill("A B")
    visitor.get_by_role("button", name="Check").click()
    expect(visitor.get_by_text("more are missing")).to_be_in_viewport()
    expect(visitor.get_by_text("{C} is missing")).to_be_in_viewport()
    for query in ({"view": "lattice"}, {"engine": "fpgrowth", "step": 14}):
        visit(**query)
        expect(visitor.locator(".picture text").first).to_be_visible()
        sizes = visitor.locator(".picture text").evaluate_all(
            "all => all.map(t => parseFloat(getComputedStyle(t).fontSize) * t.getScreenCTM().a)"
        )
        assert min(sizes) > (11 if "view" in query else 9.5)


def play_offline(browser, path):
    """A page with a saved lesson, and the list of all else that it asks for."""
    viewer, asked = new_page(browser), []
    viewer.context.set_offline(True)
    viewer.on("request", lambda request: asked.append(request.url))
    viewer.goto(path.as_uri())
    return viewer, asked


def test_the_command_saves_a_lesson_that_plays_with_the_network_off(chromium, tmp_path):  # noqa: F811
    data, saved = tmp_path / "shop.csv", tmp_path / "lesson.html"
    data.write_text("</script>,tea,$width\n</script>,tea\ntea,$width\n")
    options = ("--engine", "fpgrowth", "--min-count", 2, "--layout", "basket", "--no-header")
    assert run_cli("lesson", data, *options, "-o", saved).returncode == 0
    viewer, asked = play_offline(chromium, saved)
    expect(viewer.locator(".picture")).to_contain_text("$width</script>tea")
    viewer.keyboard.press("PageDown")
    said(viewer).to_contain_text("counts 3 items")
    seen = viewer.locator(".player").evaluate(WALK)
    assert seen[-1][0].startswith("The result is 5 frequent itemsets")
    assert [step for step in seen if step[1:] != [1, []]] == []
    assert asked == [saved.as_uri()]
    viewer.close()
    refused = run_cli("lesson", data, *options, "-o", data)
    assert (refused.returncode, "is the input" in refused.stderr) == (2, True)


def test_the_buttons_save_the_lesson_and_its_picture(visit, chromium, tmp_path):  # noqa: F811
    visitor = visit(engine="rules", step=3)
    with visitor.expect_download() as download:
        visitor.get_by_role("button", name="SVG").click()
    drawn = step_picture(learn.steps(Lesson.of().trace(), "rules")[2]).svg()
    assert download.value.path().read_text(encoding="utf-8") == drawn
    with visitor.expect_download() as download:
        visitor.get_by_role("button", name="Save").click()
    download.value.save_as(tmp_path / "rules.html")
    viewer, _ = play_offline(chromium, tmp_path / "rules.html")
    viewer.keyboard.press("End")
    said(viewer).to_contain_text("The result is 6 strong rules at 70%")
    viewer.close()


def test_too_large_an_input_leads_to_compare(visit):
    visitor = visit(baskets="p q\n" * 40)
    expect(visitor.get_by_role("alert")).to_contain_text("too large to draw: 40 baskets")
    expect(visitor.get_by_role("link", name="Compare runs the engines")).to_be_visible()
    visitor.get_by_role("button", name="Take these baskets to Compare").click()
    expect(visitor.get_by_role("heading", name="Compare")).to_be_visible()
    expect(visitor.get_by_role("combobox", name="Dataset")).to_have_value(re.compile("from Learn"))
