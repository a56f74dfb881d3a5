"""The recorded site, under a sub-path, and in another site's frame."""

import pytest
from playwright.sync_api import expect

from tests.support.explore import Explore
from tests.support.recorded import NASTY, serving
from tests.support.site import write_small_site


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    write_small_site(folder, folder / "courses/gnn")
    return folder


def press(page, name):
    page.locator("a, button").filter(has_text=name).locator("visible=true").first.click()


def test_a_learner_takes_a_lesson_and_comes_back(root, new_page):
    page = new_page(has_touch=False)
    with serving(root) as host:
        page.goto(f"{host}/courses/gnn/")
        press(page, "Start")
        expect(page.locator(".bar > h1")).to_have_text(f"Lesson 1: {NASTY[0]}")
        board = Explore(page)
        expect(board.badges).to_have_text(["", ""])
        page.get_by_role("button", name="No", exact=True).click()
        expect(page.locator(".feedback")).to_have_text("Not yet. Count the leaves.")
        press(page, "Yes")
        expect(page.locator(".feedback")).to_have_text("Right. A sum counts.")
        board.has_verdicts("separated", "separated")
        stored = "JSON.parse(localStorage['gnnviz-progress /courses/gnn/'])"
        assert page.evaluate(stored) == {"version": 1, "done": [["Week one", 1]]}

        press(page, "Next step")
        press(page, "Show a solution")
        expect(page).to_have_url(f"{host}/courses/gnn/lesson-week-one-2.html")
        expect(page.locator(".feedback")).to_contain_text("WL never tells them apart.")
        board.has_verdicts("wl-limit")
        press(page, "Triangle counts")
        board.has_verdicts("separated")
        board.press("Undo")
        board.has_verdicts("wl-limit")
        page.go_back()
        expect(page.locator(".lesson h2")).to_have_text("A path and a star")

        page.get_by_role("link", name="Contents").first.click()
        expect(page.locator("[data-progress]")).to_contain_text("1 of 3 steps done")
        press(page, "Continue")
        press(page, "Next step")
        press(page, "Yes")
        expect(page.get_by_text("Recorded: a real run with seed 0")).to_be_visible()
        page.get_by_role("button", name="Start").click()
        expect(page.locator(".slider b")).to_have_text("3 of 3")
        expect(page.locator(".standings")).to_contain_text("best at epoch")
        expect(page.locator(".plot .main-svg").first).to_be_visible()


@pytest.mark.slow
def test_a_lecture_in_a_sandboxed_frame_of_another_site(root, new_page):
    page = new_page(has_touch=False)
    with serving(root) as host, serving(root, "localhost") as other:
        (root / "frame.html").write_text(
            f'<iframe sandbox="allow-scripts" src="{host}/courses/gnn/" width="1200" height="700">'
        )
        page.goto(f"{other}/frame.html")
        frame = page.frame_locator("iframe")
        expect(frame.locator("[data-progress]")).to_contain_text("progress is not kept")
        press(frame, "Monday")
        board, title = Explore(frame), frame.locator(".talk > header h1")
        expect(title).to_have_text(NASTY[0])
        expect(board.badges.first).to_have_text("")
        title.click()
        page.keyboard.press("PageDown")
        expect(frame.locator(".revealed math")).to_be_visible()
        expect(board.badges.first).to_have_attribute("data-verdict", "separated")
        page.keyboard.press("PageDown")
        press(frame, "Yes")
        expect(frame.locator(".feedback")).to_have_text("Right. A sum counts.")

        page.goto(f"{host}/courses/gnn/lecture-talk-4.html")
        press(page, "Reveal")
        page.get_by_role("slider").press("ArrowRight")
        expect(page.locator(".slider b")).to_have_text("0.2")
        press(page, "Leave")
        expect(page.locator(".contents")).to_be_visible()
