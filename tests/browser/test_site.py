"""The static course, under a sub-path, and in another site's frame."""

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
    page.locator("a, button").filter(has_text=name).locator("visible=true").click()


def test_a_learner_takes_a_lesson_and_comes_back(root, new_page):
    page = new_page(has_touch=False)
    with serving(root) as host:
        page.goto(f"{host}/courses/gnn/")
        press(page, "Start")
        expect(page.locator(".bar > b")).to_have_text(f"Lesson 1: {NASTY[0]}")
        board = Explore(page)
        expect(board.badges).to_have_text(["", ""])
        page.get_by_role("button", name="No", exact=True).click()
        expect(page.locator(".feedback:visible")).to_have_text("Not yet. Count the leaves.")
        press(page, "Yes")
        expect(page.locator(".feedback:visible")).to_have_text("Right. A sum counts.")
        board.has_verdicts("separated", "separated")

        press(page, "Next")
        expect(page.get_by_role("link", name="open this step in the app")).to_have_attribute(
            "href", "http://127.0.0.1:8501/lessons?lesson=Week+one&step=2"
        )
        press(page, "Show a worked answer")
        expect(page.locator(".feedback")).to_contain_text("WL never tells them apart.")
        board.has_verdicts("wl-limit")
        press(page, "Triangle counts")
        board.has_verdicts("separated")
        board.press("Undo")
        board.has_verdicts("wl-limit")

        page.get_by_role("link", name="Contents").first.click()
        expect(page.locator("[data-progress]")).to_contain_text("2 of 3 steps done")
        press(page, "Continue")
        press(page, "Yes")
        expect(page.locator(".recorded-run")).to_contain_text("Recorded. A real run with seed 0")
        press(page, "Start")
        expect(page.locator(".dial > b")).to_have_text("Epoch: 3 of 3")
        expect(page.locator(".standings")).to_contain_text("best at epoch")
        expect(page.locator(".plot .main-svg").first).to_be_visible()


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
        board = Explore(frame)
        expect(frame.locator(".heading h1")).to_have_text(NASTY[0])
        expect(board.badges.first).to_have_text("")
        frame.locator(".heading h1").click()
        page.keyboard.press("PageDown")
        expect(frame.locator(".said math")).to_be_visible()
        expect(board.badges.first).to_have_attribute("data-verdict", "separated")
        page.keyboard.press("PageDown")
        press(frame, "Yes")
        expect(frame.locator(".feedback:visible")).to_have_text("Right. A sum counts.")
