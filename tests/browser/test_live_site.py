"""The site with its engine, from plain static files under a sub-path."""

import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from gnnviz.views.workspace import from_link
from tests.support import firefox
from tests.support.explore import Explore
from tests.support.pages import SLOW, card, field, fill, open_tab, press, says, settle
from tests.support.recorded import NASTY, serving
from tests.support.site import write_live_site

pytestmark = pytest.mark.slow
FORMULA = "max(x) - min(x)"
STEP = "lesson-week-one-2.html"  # a challenge: close the path of 6 into a ring


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    write_live_site(folder, folder / "gnn")
    return folder


@pytest.fixture(scope="module")
def site(root):
    with serving(root) as host:
        yield f"{host}/gnn"


def engine_is(page, state):
    expect(page.locator("html")).to_have_attribute("data-engine", state, **SLOW)


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    expect(page.locator(".tools [aria-current]")).to_have_text(name)


def test_explore_opens_at_once_and_keeps_what_is_drawn_while_the_engine_loads(site, new_page):
    page, held = new_page(has_touch=False), []
    page.context.route("**/libraries-*.pack", lambda route: held.append(route))
    board = Explore(page, f"{site}/explore.html")
    board.has_verdicts("separated", "separated", "separated", "architecture-limit")
    board.step(1)
    board.settle()
    engine_is(page, "idle")

    board.press("Draw")
    expect(page.locator(".engine-notice")).to_contain_text("Loading the engine")
    page.wait_for_function("document.querySelector('.engine-notice progress').value > 0", **SLOW)
    before = board.nodes(0).count()
    board.click(board.spot(0, 0.06, 0.9))
    expect(board.nodes(0)).to_have_count(before + 1)
    expect(board.board).to_have_attribute("data-state", "waiting")
    held[0].continue_()
    settle(page)
    expect(board.badges.first).to_contain_text("round 0")
    board.press("Undo")
    expect(board.badges.first).to_contain_text("round 2")


def test_a_student_brings_graphs_and_shares_them_with_the_app(site, new_page, server, tmp_path):
    page = new_page(has_touch=False)
    board = Explore(page, f"{site}/explore.html")
    board.press("Load")
    engine_is(page, "ready")
    board.paste("CC(=O)Oc1ccccc1")
    expect(board.problem.first).to_contain_text("molecule needs the app", **SLOW)
    board.paste("Åsa b\nb c\nc d\nd e\ne f\nf Åsa")
    expect(board.dialog).to_have_count(0, **SLOW)
    (file := tmp_path / "two triangles.csv").write_text("from,to\n1,2\n2,3\n3,1\n4,5\n5,6\n6,4")
    board.upload(file, "Load as B")
    board.has_verdicts(*["wl-limit"] * 4)
    page.get_by_role("button", name="Triangle counts").click()
    expect(board.badges.first).to_have_attribute("data-verdict", "separated")
    page.get_by_label("Swap this model").last.select_option(label="GCN")
    board.has_verdicts(*["separated"] * 4)
    board.press("Draw")
    page.get_by_role("button", name="Tidy").first.click()
    board.press("Done")
    settle(page)
    expect(board.problem).to_have_count(0)

    board.more("Export")
    assert b"<svg" in board.download("SVG")
    board.close_dialog()
    board.more("Share")
    link = page.get_by_label("Link", exact=True).input_value()
    assert link.startswith(f"{site}/explore.html?w=")
    query = urlsplit(link).query
    assert from_link(query[2:]).graphs[0].names[0] == "Åsa"
    in_the_app = Explore(new_page(), f"{server.url}/?{query}")
    again = new_page(has_touch=False)
    again.goto(f"{site}/?{urlsplit(in_the_app.page.evaluate('location.href')).query}")
    settle(again)
    for opened in (in_the_app, Explore(again)):
        expect(opened.answer).to_have_text(board.answer.text_content())
        expect(opened.columns.last.get_by_label("Swap this model")).to_contain_text("GCN")


def test_aggregators_scalers_and_by_hand_share_one_engine(site, new_page):
    page, workers = new_page(has_touch=False), []
    page.on("worker", workers.append)
    page.goto(f"{site}/aggregators.html")
    settle(page)
    field(page, "Neighbours of A").fill("1, 5")
    field(page, "Neighbours of B").fill("2, 4")
    fill(page, "Your own aggregator", FORMULA)
    expect(page.locator("[data-card]")).to_have_count(6, **SLOW)
    expect(page.locator("[data-card]").last).to_contain_text("apart")
    expect(card(page, "sum")).to_contain_text("tie")
    press(page, "Break it")
    says(page, "The smallest pair that fools them all|Nothing fools them all")
    open_tab(page, "Learning")
    says(page, "Training needs the app")

    follow(page, "Scalers")
    settle(page)
    before = page.locator(".headline .answer").text_content()
    page.get_by_role("slider").first.press("ArrowLeft")
    expect(page.locator(".headline .answer")).not_to_have_text(before)

    follow(page, "By hand")
    page.get_by_label("Fill it in myself").check()
    cells = page.locator("[data-lazy]")
    cells.first.fill("99", **SLOW)
    page.keyboard.press("Enter")
    expect(cells.first).to_have_attribute("aria-invalid", "true")
    cells.first.fill("3")
    page.keyboard.press("Enter")
    says(page, r"^1 of \d+ are right")

    follow(page, "Aggregators")
    expect(field(page, "Neighbours of A")).to_have_value("1, 5")
    press(page, "More")
    press(page, "Open as stars in Explore")
    expect(page.locator(".tools [aria-current]")).to_have_text("Explore")
    expect(Explore(page).nodes(0)).to_have_count(3)
    assert len(workers) == 1


@pytest.mark.parametrize("size", [(1366, 768), (390, 844)])
def test_a_challenge_checks_the_students_own_drawing(size, site, new_page):
    page, workers = new_page(*size, has_touch=size[0] < 500), []
    page.on("worker", workers.append)
    board = Explore(page, f"{site}/lessons.html?lesson=Week+one&step=2")
    expect(page).to_have_url(f"{site}/{STEP}")
    expect(page.locator(".bar > h1")).to_have_text(f"Lesson 1: {NASTY[0]}")
    press(page, "Check my answer")
    expect(page.locator(".feedback")).to_contain_text("Not yet. WL tells them apart", **SLOW)
    board.view(0).scroll_into_view_if_needed()
    board.connect(0, 0, 5)
    expect(page.locator(".feedback")).to_contain_text("Right. They are different graphs.")
    expect(page.locator(".bar .done")).to_have_text("2")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    press(page, "Next step")
    says(page, "^Race.$")
    page.go_back()
    board.has_verdicts("wl-limit")
    board.press("Undo")
    expect(page.locator(".feedback")).to_contain_text("Not yet.")
    assert len(workers) == 1
    board.press("Redo")
    board.has_verdicts("wl-limit")
    page.reload()
    settle(page)
    board.has_verdicts("wl-limit")


def test_long_work_can_be_cancelled_while_the_page_goes_on(site, new_page):
    page = new_page(has_touch=False)
    board = Explore(page, f"{site}/explore.html")
    board.set("Add a model", "2-fwl")
    settle(page)
    nodes = board.nodes(0).count()
    # The next request never ends. The test would have to race a real computation's end.
    page.workers[0].evaluate("() => { onmessage = () => { for (;;); }; }")
    board.press("Draw")
    board.click(board.spot(0, 0.06, 0.9))
    expect(board.nodes(0)).to_have_count(nodes + 1)
    page.locator(".engine-notice").get_by_role("button", name="Cancel").click()
    expect(board.problem).to_have_text("It was cancelled.")
    expect(board.nodes(0)).to_have_count(nodes)
    board.click(board.spot(0, 0.06, 0.9))
    expect(board.badges.first).to_contain_text("round 0", **SLOW)


@pytest.mark.parametrize("lost", ["*.wasm", "gnnviz-*.pack"])
def test_without_its_engine_a_page_still_works_and_says_why(lost, root, new_page, tmp_path):
    shutil.copytree(root / "gnn", tmp_path / "gnn")
    (file,) = (tmp_path / "gnn/gnnviz-engine").glob(lost)
    file.rename(tmp_path / "aside")
    page = new_page(has_touch=False)
    with serving(tmp_path) as host:
        board = Explore(page, f"{host}/gnn/{STEP}")
        board.connect(0, 0, 5)
        engine_is(page, "failed")
        expect(page.locator(".engine-notice")).to_contain_text(f"{file.name} could not be fetched")
        board.has_verdicts("separated")
        press(page, "Check my answer")
        press(page, "Show a solution")
        board.has_verdicts("wl-limit")
        (tmp_path / "aside").rename(file)
        press(page, "Try again")
        engine_is(page, "ready")


@pytest.mark.skipif(not firefox.find(), reason="Firefox is not installed")
def test_in_firefox(site):
    with firefox.firefox() as page:
        page.open(f"{site}/{STEP}")
        page.shows(".board[data-state=current]")
        page.drag(*(page.centre(".view .node .body", index=node) for node in (0, 2, 5)))
        page.click("button", "Check my answer")
        page.shows(".feedback", "Right. They are different graphs.")
        page.click("a.home")
        page.click(".tools a", "Aggregators")
        page.click("[aria-label='Your own aggregator']")
        page.type(f"{FORMULA}\n")
        page.until("all('[data-card]').length === 6")
        page.click(".tools a", "By hand")
        page.click("label", "Fill it in myself")
        page.click("[data-lazy]")
        page.type("3\n")
        page.shows(".headline .answer", "1 of")
        page.click(".tools a", "Explore")
        page.shows(".board[data-state=current]")
        page.click("button", "Load")
        page.click("textarea")
        page.type("a b\nb c")
        page.click("button", "Load as A")
        page.shows(".badge", "round 0")
