"""A lecture: the presenter view, a homework link, the keyboard, and other screens."""

import re
from urllib.parse import urlencode

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.explore import Explore
from tests.support.pages import field, go, press, says, settle
from tests.support.views import QUICK

PAGES = {
    "": ".badge",
    "aggregators": ".gauges",
    "scalers": ".plot svg",
    "by-hand": ".matrix",
    "depth": ".model",
    "train": ".standings",
    "census?" + urlencode(QUICK["census"].query()): ".card",
    "lessons?lesson=wl&step=2": ".view",
}
SMALLEST_TEXT = """(root) => Math.min(...[...root.querySelectorAll("*")]
  .filter((e) => [...e.childNodes].some((n) => n.nodeType === 3 && n.data.trim()))
  .filter((e) => e.checkVisibility() && !e.closest("math, .spoken"))
  .map((e) => parseFloat(getComputedStyle(e).fontSize) *
    (e.getScreenCTM?.().a ?? root.getBoundingClientRect().width / root.offsetWidth)))"""
OURS = "[data-testid=stMain]"


def test_a_homework_link_is_presented_with_a_clicker(app, new_page):
    app.step(0)
    app.more("Share")
    link = field(app.page, "Link")
    expect(app.page.get_by_role("img", name="QR code")).to_be_in_viewport(ratio=0.999)
    plain = link.input_value()
    app.page.get_by_label("Hide the answer").check()
    expect(link).not_to_have_value(plain)
    app.close_dialog()
    app.more("Share")
    expect(app.page.get_by_role("checkbox", name="Hide the answer")).to_be_checked()

    room = Explore(new_page(), link.input_value())
    keys = room.page.keyboard
    expect(room.page.get_by_role("tab")).to_have_count(0)
    keys.press("p")
    assert room.board.bounding_box() == {"x": 0, "y": 0, "width": 1366, "height": 768}
    for k in range(1, 6):
        keys.press("PageDown")
        expect(room.board).to_have_attribute("data-round", str(k))
        shown = " ".join(room.board.locator(".answer, .caption, footer").all_inner_texts())
        assert f"Round {k}" in shown
        assert not re.search("told apart|differ|never", shown)
    keys.press("PageDown")
    room.has_verdicts(*["separated"] * 3, "architecture-limit")
    keys.press("Escape")
    expect(room.page.get_by_role("tab", name="Why?")).to_be_in_viewport()


@pytest.mark.slow
def test_full_screen_examples_and_the_focus_while_presenting(visit):
    app = visit(width=1920, height=1080)
    page, keys = app.page, app.page.keyboard
    page.get_by_label("Example", exact=True).focus()
    keys.press("p")
    expect(app.board).to_have_class(re.compile("presenting"))
    keys.press("f")
    page.wait_for_function("document.fullscreenElement")
    on_top = "document.elementFromPoint(960, 540).shadowRoot?.querySelector('.board')"
    page.wait_for_function(on_top)  # the board rises again at the event that follows
    keys.press("v")
    for example in ("path-vs-star", "why-epsilon"):
        app.example(example)
        assert app.linked(lambda workspace, e=example: workspace.example == e).hidden
        keys.press("v")
        expect(app.badges.first).to_have_attribute("data-verdict", "separated")
    assert app.board.evaluate(SMALLEST_TEXT) >= 20
    for _ in range(25):
        keys.press("Tab")
        assert app.board.evaluate(
            """(board) => {
              const held = board.getRootNode().activeElement;
              if (!held) return document.activeElement === document.body;
              return held.checkVisibility({ opacityProperty: true }) && held.offsetWidth > 0;
            }"""
        )


def save_view(page, title, answer, count):
    press(page, "Save view")
    field(page, "Title").fill(title)
    field(page, "Hidden answer").fill(answer)
    press(page, "Add to my sequence")
    expect(link := page.get_by_role("button", name=f"share it: {count} view")).to_be_visible()
    return link


def test_a_sequence_from_three_pages_is_shared_and_stepped(app, new_page):
    page = app.page
    save_view(page, "Which <b>can</b>?", "GIN, at $k = 2$", 1)
    for count, name, sign in ((2, "By hand", ".matrix"), (3, "Aggregators", ".gauges")):
        page.keyboard.press("Escape")
        go(page, name)
        expect(page.locator(sign).first).to_be_visible()
        link = save_view(page, name, f"Answer\n{count}", count)
    link.click()
    says(page, "It has 3 views")
    field(page, "Hidden answer").nth(1).press("End")
    page.keyboard.type("!")
    press(page, "Present")
    page.wait_for_function("location.search.endsWith('view=1')")
    page.reload()
    expect(page.locator(".talk")).to_contain_text("1 of 3")
    page.keyboard.press("Escape")
    expect(field(page, "Hidden answer").nth(1)).to_have_value("Answer!\n2")
    says(page, "It has 3 views")
    expect(page.get_by_text("Add its views to mine")).to_have_count(0)
    file = app.download("Save as a file")
    press(page, "Share")
    shared = field(page, "Link").input_value()

    room = Explore(new_page(1920, 1080), shared)
    bar, keys = room.page.locator(".talk"), room.page.keyboard
    expect(bar.locator("> header h1")).to_have_text("Which <b>can</b>?")
    expect(bar.locator(".revealed")).to_have_text("")
    expect(room.badges.filter(visible=True)).to_have_count(0)
    keys.press("PageDown")
    expect(bar).to_contain_text("GIN, at")
    room.has_verdicts(*["separated"] * 3, "architecture-limit")
    keys.press("ArrowRight")
    expect(figure := room.page.locator(".by-hand")).to_contain_text("?")
    expect(room.page.get_by_text("14", exact=True)).to_have_count(0)
    keys.press("PageDown")
    expect(figure).to_contain_text("4·1 + 5·2 = 14")
    assert figure.evaluate(SMALLEST_TEXT) >= 20
    for key in ("PageDown", "PageDown", "PageUp"):  # quickly, and none is lost
        keys.press(key)
    settle(room.page)
    expect(bar.locator("nav")).to_contain_text(re.compile("3 of 3.*Reveal"))
    for key, shown in (
        ("Home", "1 of 3.*Reveal"),
        ("b", "1 of 3.*Next"),
        (".", "1 of 3.*Reveal"),
        ("ArrowDown", "1 of 3.*Next"),
        ("End", "3 of 3.*Reveal"),
    ):
        keys.press(key)
        expect(bar.locator("nav")).to_contain_text(re.compile(shown))
    room.page.wait_for_function("location.search.endsWith('view=3')")
    room.page.reload()
    expect(bar).to_contain_text("3 of 3")
    expect(room.page.locator(".gauges")).to_have_count(0)
    keys.press("Escape")
    upload = {"name": "a.sequence.json", "mimeType": "application/json", "buffer": file}
    room.page.get_by_label("Open a file").set_input_files(upload)
    says(room.page, "It has 3 views")


def test_a_lesson_is_presented(server, new_page):
    page = new_page()
    page.goto(f"{server.url}/lessons?lesson=wl&step=3")
    press(page, "More")
    press(page, "Present this lesson")
    expect(page.locator(".talk")).to_contain_text("3 of 4")
    for words in ("Round 0 gives 3 × 3", "Change the graphs", "in round 2"):
        page.keyboard.press("PageDown")
        expect(page.locator(".lesson")).to_contain_text(words)
    page.keyboard.press("Escape")
    says(page, "0 of 4 steps done")
    save_view(page, "Mine", "", 1).click()
    says(page, "It has 1 view")


def test_the_canvas_by_keyboard(app):
    app.page.get_by_role("button", name="Draw").press("Enter")
    app.view(0).focus()
    for key in ("n", "ArrowDown", "Enter", "ArrowDown", "ArrowDown", "Enter"):
        app.page.keyboard.press(key)
    graph = app.linked(lambda workspace: [0, 2] in workspace.graphs[0].edges.tolist()).graphs[0]
    assert len(graph) == 8
    app.page.keyboard.press("Delete")
    assert len(app.linked(lambda workspace: len(workspace.graphs[0]) == 7).graphs[0].edges) < 6


@pytest.mark.slow
@pytest.mark.parametrize(("scheme", "width"), [("light", 1366), ("dark", 390)])
def test_axe_finds_nothing_serious_and_nothing_overflows(server, new_page, scheme, width):
    page, faults = new_page(width, color_scheme=scheme), []
    for address, sign in PAGES.items():
        page.goto(f"{server.url}/{address}")
        expect(page.locator(sign).first).to_be_visible(timeout=120_000)
        settle(page)
        expect(page.locator(".stApp")).to_have_attribute("data-test-script-state", "notRunning")
        page.wait_for_function("document.getAnimations().every((it) => it.playState != 'running')")
        found = Axe().run(page, OURS, {"resultTypes": ["violations"]}).response
        assert found["passes"]
        faults += [
            (address, rule["id"], node["html"][:90], node["failureSummary"][:200])
            for rule in found["violations"]
            for node in rule["nodes"][:3]
            if rule["impact"] in ("serious", "critical")
        ]
        if page.get_by_test_id("stMain").evaluate("main => main.scrollWidth > main.clientWidth"):
            faults.append((address, "overflows"))
    assert not faults, "\n".join(map(str, faults))
