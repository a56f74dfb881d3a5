from playwright.sync_api import expect

import gnnviz
from tests.support.explore import Explore
from tests.support.pages import SLOW, choose, press


def test_a_census_is_run_and_a_confused_pair_opened(server, new_page):
    app = Explore(new_page(), server.url)
    page = app.page
    page.get_by_role("link", name="Census").click()
    expect(page.locator(".gnnviz-answer")).to_contain_text("WL confuses", **SLOW)
    with server.stalled():
        app.choose("Collection", "All regular graphs of up to 10 nodes")
        app.press("Cancel")
        expect(page.get_by_text("The census was cancelled")).to_be_visible()
    app.press("Run again")
    direct = gnnviz.census("regular")
    expect(page.get_by_text(f"1 to 12 of {direct.unseparated:,} pairs")).to_be_visible(
        timeout=120_000
    )
    said = f"WL confuses {direct.unseparated:,} of {direct.pairs:,} pairs. 2-FWL: 0;"
    expect(page.locator(".gnnviz-answer")).to_contain_text(said)
    page.locator(".card").first.get_by_text("Open in Explore").click()
    expect(app.badges.first).to_have_attribute("data-verdict", "wl-limit")
    expect(app.badges.last).to_have_attribute("data-verdict", "separated")
    assert gnnviz.wl(*app.linked().graphs).isomorphic is False

    app.press("Cycle counts")
    expect(app.badges.first).to_have_attribute("data-verdict", "separated")
    assert app.linked().features == "cycles"


def test_a_counterexample(server, new_page):
    page = new_page()
    page.goto(f"{server.url}/census")
    page.get_by_role("tab", name="Find a counterexample").click()
    card = page.locator(".card").filter(has_text="without labels: 3 nodes")
    card.get_by_text("Open in Explore").click(timeout=120_000)
    Explore(page).has_verdicts("separated", "separated", "architecture-limit")


def test_two_censuses_make_one_table_whose_cells_open(server, new_page):
    page = new_page()
    page.goto(f"{server.url}/census")
    page.get_by_role("tab", name="One table").click()
    for title in ("Circular skip links", "Strongly regular pairs"):
        page.evaluate("document.querySelector('[data-testid=stMain]').scrollTo(0, 0)")
        choose(page, "Collection", title)
        expect(page.locator(".grid")).to_contain_text(title, **SLOW)
        press(page, "Keep this census")
        expect(page.get_by_role("button", name="Keep this census")).to_be_disabled()
    with page.expect_download() as file:
        press(page, "Markdown")
    assert "| 2-FWL | 0 | 0 |" in file.value.path().read_text("utf-8")
    bars = page.get_by_role("img", name="The table, as bars")
    name = bars.get_by_text("GraphSAGE, max: ideal").bounding_box()
    assert name["x"] + name["width"] <= bars.locator("rect").first.bounding_box()["x"]
    page.locator(".grid .count").first.click()
    page.locator(".card").first.get_by_text("Open in Explore").click(**SLOW)
    assert list(map(len, Explore(page).linked().graphs)) == [41, 41]
