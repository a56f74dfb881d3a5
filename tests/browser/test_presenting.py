"""A lecture: the presenter view, a homework link, the keyboard, and other screens."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.explore import Explore

PAGES = {
    "": ".badge",
    "aggregators": ".gauges",
    "scalers": ".figure svg",
    "train": ".standings",
    "census": ".card",
    "lessons?lesson=wl&step=2": ".view",
}
OURS = "[data-testid=stBidiComponentIsolated], .plot, .gnnviz-problem, .gnnviz-caption"


def test_a_homework_link_is_presented_with_a_clicker(app, new_page):
    app.step(0)
    app.more("Share")
    link = app.page.get_by_test_id("stCode")
    expect(app.page.get_by_text("It only works on this machine")).to_be_visible()
    expect(app.page.get_by_role("img", name="QR code")).to_be_in_viewport(ratio=0.999)
    plain = link.text_content()
    app.page.get_by_test_id("stCheckbox").get_by_text("Hide the answer").click()
    expect(link).not_to_have_text(plain)
    app.close_dialog()
    app.more("Share")
    expect(app.page.get_by_role("checkbox", name="Hide the answer")).to_be_checked()

    room = Explore(new_page(), link.text_content().strip())
    keys = room.page.keyboard
    expect(room.page.get_by_role("tab")).to_have_count(0)
    keys.press("p")
    assert room.board.bounding_box() == {"x": 0, "y": 0, "width": 1366, "height": 768}
    for k in range(1, 6):
        keys.press("PageDown")
        expect(room.board).to_have_attribute("data-round", str(k))
        assert not any(
            word in room.board.inner_text() for word in ("told apart", "differ", "never")
        )
    keys.press("PageDown")
    room.has_verdicts(*["separated"] * 3, "architecture-limit")
    keys.press("Escape")
    expect(room.page.get_by_role("tab", name="Why?")).to_be_in_viewport()


def test_the_canvas_by_keyboard(app):
    app.page.get_by_role("button", name="Draw").press("Enter")
    app.view(0).focus()
    for key in ("n", "ArrowDown", "Enter", "ArrowDown", "ArrowDown", "Enter"):
        app.page.keyboard.press(key)
    graph = app.linked(lambda workspace: [0, 2] in workspace.graphs[0].edges.tolist()).graphs[0]
    assert len(graph) == 8
    app.page.keyboard.press("Delete")
    assert len(app.linked(lambda workspace: len(workspace.graphs[0]) == 7).graphs[0].edges) < 6


@pytest.mark.parametrize(("scheme", "width"), [("light", 1366), ("dark", 390)])
def test_axe_finds_nothing_serious_and_nothing_overflows(server, new_page, scheme, width):
    page, faults = new_page(width, color_scheme=scheme), []
    for address, sign in PAGES.items():
        page.goto(f"{server.url}/{address}")
        expect(page.locator(sign).first).to_be_visible(timeout=120_000)
        page.wait_for_timeout(1000)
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
