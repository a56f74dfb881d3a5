import re

import pytest
from playwright.sync_api import expect

from tests.support.app import ROOT, Server
from tests.support.explore import Explore
from tests.support.pages import field, press, says, settle


def test_a_whole_lesson_with_wrong_answers_first_and_the_back_button(server, new_page):
    app = Explore(new_page(), server.url)
    page, words = app.page, app.page.locator(".lesson")
    page.get_by_role("link", name="Start with lesson 1").click()
    app.choose("Lesson", "Lesson 8: Where WL fails")
    for wrong, why, right in (
        ("More training", "holds for all weights", "Neither"),
        ("Yes, in round 1", "two nodes of degree 3", "No"),
    ):
        app.press(wrong)
        expect(words).to_contain_text(why)
        expect(app.badges.filter(visible=True)).to_have_count(0)
        app.press(right)
        expect(words).to_contain_text("Right.")
        expect(app.badges.first).to_have_attribute("data-verdict", "wl-limit")
        app.press("Next step")

    expect(page).to_have_url(re.compile("step=3"))
    for move, title in ((page.go_back, "Two molecules"), (page.go_forward, "Challenge: fool WL")):
        move()
        expect(words.locator("h2")).to_have_text(title)

    app.press("Check my answer")
    expect(words).to_contain_text("WL tells them apart in round 1")
    for graph, u, v in ((0, 0, 5), (1, 0, 2), (1, 3, 5)):
        app.connect(graph, u, v)
    app.settle()
    app.press("Check my answer")
    expect(words).to_contain_text("Right.")
    expect(page.get_by_text("3 of 3 steps done")).to_be_visible()
    expect(page).to_have_url(re.compile(r"lessons\?lesson=.*where-wl-fails&step=3"))

    app.connect(0, 0, 3)  # which spoils the answer
    expect(words).to_contain_text("Not yet.")
    app.press("Undo")
    expect(words).to_contain_text("Right.")
    app.press("Redo")
    app.press("Show a solution")
    expect(words).to_contain_text("The answer.")
    app.press("Undo")
    expect(words).to_contain_text("Not yet.")
    app.press("Reset")
    expect(app.board).to_contain_text("Path of 6 · 6 nodes, 5 edges")
    app.press("Undo")
    app.press("Undo")
    expect(words).to_contain_text("WL never tells them apart.")
    app.press("Open in Explore")
    assert [len(graph.edges) for graph in app.linked().graphs] == [6, 6]


def test_progress_is_kept_in_the_browser_and_a_spoilt_figure_comes_back(server, new_page):
    page = new_page()
    page.goto(f"{server.url}/lessons")
    press(page, "8")
    says(page, "1 of 4 steps done")
    press(page, "Change the numbers")
    field(page, "Features X").fill("1")
    expect(page.get_by_role("alert")).to_contain_text("X needs one row for each node")
    expect(page.locator(".lesson")).not_to_contain_text("Right.")
    page.keyboard.press("Escape")
    press(page, "Reset")
    expect(page.locator(".lesson")).to_contain_text("Right.")
    press(page, "Undo")
    expect(page.get_by_role("alert")).to_contain_text("X needs one row for each node")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("X needs one row for each node")

    page.context.clear_cookies()  # the server now knows as little as after a restart
    page.goto(f"{server.url}/lessons")
    expect(page.locator(".lesson h2")).to_have_text("Then come the weights")
    expect(page.get_by_role("button", name="Step 1, done")).to_be_visible()
    press(page, "More")
    press(page, "Reset all progress")
    says(page, "0 of 4 steps done")
    page.wait_for_function("!localStorage.getItem('gnnviz-progress').includes('first-layer')")


def test_a_drawing_challenge_fits_a_phone(server, new_page):
    app = Explore(new_page(390, 844), f"{server.url}/lessons?lesson=where-wl-fails&step=3")
    ask = app.page.locator(".ask")
    ask.evaluate("ask => { ask.style.scrollMarginTop = '60px'; ask.scrollIntoView() }")
    for part in (ask, app.page.get_by_role("button", name="Check my"), app.view(0), app.view(1)):
        expect(part).to_be_in_viewport(ratio=0.99)


@pytest.mark.slow
def test_on_a_phone_a_change_of_tool_pushes_no_node_out_of_view(server, new_page):
    app = Explore(new_page(390, 844), f"{server.url}/lessons?lesson=direction&step=3")
    for tool in ("Reverse", "Label", "Add"):
        app.press(tool)
        for g in (0, 1):
            box = app.view(g).bounding_box()
            heights = [app.centre(g, node)[1] - box["y"] for node in range(4)]
            assert 10 < min(heights) < max(heights) < box["height"] - 10


@pytest.mark.slow
def test_enter_adds_a_formula_once_in_a_lessons_figure(server, new_page):
    page, acts = new_page(), []
    page.on("request", lambda request: request.url.endswith("/act") and acts.append(request))
    page.goto(f"{server.url}/lessons?lesson=your-aggregator&step=2")
    field(page, "Your own aggregator").fill("sum(x^3)")
    expect(page.get_by_role("button", name="Add it")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Drop sum(x^3)")).to_be_visible()
    settle(page)
    assert len(acts) == 1


@pytest.mark.slow
def test_a_lecturers_server(new_page, tmp_path):
    """Their own lessons, one of them broken, under a public address with a sub-path."""
    text = (ROOT / "gnnviz/lessons/course/05-wl.toml").read_text("utf-8")
    (tmp_path / "mine.toml").write_text(text, "utf-8")
    (tmp_path / "broken.toml").write_text(text.replace("title =", "titel =", 2), "utf-8")
    with Server(
        "--data", tmp_path, "--public-url", "https://gnn.example/class/", base="/class"
    ) as server:
        app = Explore(new_page(), f"{server.url}/lessons?lesson=mine&step=2")
        app.page.get_by_role("button", name="Share").click()
        shared = field(app.page, "Link")
        expect(shared).to_have_value("https://gnn.example/class/lessons?lesson=mine&step=2")
        expect(app.page.get_by_text("only works on this machine")).to_have_count(0)
        app.page.goto(f"{server.url}/lessons?lesson=broken")
        expect(app.page.get_by_role("alert")).to_contain_text(re.compile("broken.toml.*tit"))
        assert "Share https://gnn.example/class with others" in server.log
