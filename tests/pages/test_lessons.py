"""A learner in the lessons: questions, challenges, and figures that are taken along."""

import re

import pytest

from gnnviz.lessons.files import COURSE
from gnnviz.pages import VIEWS
from gnnviz.views.shell.host import Server
from tests.support.tab import Tab


def at(lesson, step=1, server=None):
    return Tab(f"/lessons?lesson={lesson}&step={step}", server)


def counts_as_solved(tab):
    return bool(tab.all("[data-finished]"))


def test_a_wrong_choice_is_explained_and_only_the_right_one_shows_the_results():
    tab = at("where-wl-fails")
    for wrong, why, right in (
        ("More training", "holds for all weights", "Neither"),
        ("Yes, in round 1", "two nodes of degree 3", "No"),
    ):
        tab.press(wrong)
        assert why in tab.text
        assert (tab.shown[-1].state["hidden"], counts_as_solved(tab)) == (True, False)
        tab.press(right)
        assert "Right." in tab.text
        assert (tab.shown[-1].state["hidden"], counts_as_solved(tab)) == (False, True)
        assert tab.verdicts[0] == "wl-limit"
        tab.press("Next step")
    assert tab.address == "/lessons?lesson=where-wl-fails&step=3"


def test_a_solution_that_was_shown_does_not_count_as_solved():
    tab = at("where-wl-fails", 3)
    tab.press("Check my answer")
    assert "WL tells them apart in round 1" in tab.text
    tab.press("Show a solution")
    assert ("The answer." in tab.text, tab.verdicts) == (True, ["wl-limit"])
    tab.press("Check my answer")
    assert ("Right." in tab.text, counts_as_solved(tab)) == (False, False)
    tab.undo()
    assert "Not yet." in tab.text


def test_a_spoilt_figure_comes_back():
    tab = at("first-layer")
    tab.press("8")
    tab.fill("Features X", "1")
    assert "X needs one row for each node" in tab.problems
    assert "Right." not in tab.text
    tab.press("Reset")
    assert ("Right." in tab.text, tab.problems) == (True, "")


def test_resetting_progress_asks_the_questions_again():
    tab = at("first-layer")
    tab.press("8")
    tab.press("Next step")
    tab.press("Reset all progress")
    assert (tab.state.step, counts_as_solved(tab), "Right." in tab.text) == (1, False, False)


def test_a_figure_opens_in_by_hand_as_one_step_that_undo_takes_back():
    tab = Tab("/by-hand")
    tab.fill("Graph", "0-1, 1-2")
    tab.fill("Features X", "5 5; 6 6; 7 7")
    tab.tick("Fill it in myself")
    tab.fill("Z, node 0, column 1", "11")
    mine = tab.state
    tab.go("lessons")
    tab.choose("Lesson", tab.texts("option")[0])
    tab.press("Open in By hand")
    assert (tab.page, tab.state.x != mine.x) == ("by-hand", True)
    tab.press("Undo")
    assert (tab.state.but(node=None), tab.value("Z, node 0, column 1")) == (mine, "11")


def test_a_lecturers_own_lessons_are_shared_under_the_public_address(tmp_path):
    text = (COURSE / "05-wl.toml").read_text("utf-8")
    (tmp_path / "mine.toml").write_text(text, "utf-8")
    (tmp_path / "broken.toml").write_text(text.replace("title =", "titel =", 2), "utf-8")
    server = Server(VIEWS, data_folder=tmp_path, public_url="https://gnn.example/class")
    tab = at("mine", 2, server)
    assert not tab.problems
    tab.press("Share")
    assert tab.value("Link") == "https://gnn.example/class/lessons?lesson=mine&step=2"
    assert "only works on this machine" not in tab.text
    assert re.search("broken.toml.*tit", at("broken", 1, server).problems)


@pytest.mark.parametrize(("lesson", "step"), [("wl", 99), ("wl", "x"), ("none", 1)])
def test_a_link_to_no_step_says_so(lesson, step):
    assert "This server has no step" in at(lesson, step).problems
