"""A lecturer's sequence: saved, edited, shared and stepped through."""

import re

import pytest

from gnnviz.views.aggregators.state import AggregatorsState
from gnnviz.views.by_hand.state import ByHandState
from gnnviz.views.scalers.state import ScalersState
from gnnviz.views.scalers.view import SCALERS
from tests.support.app import ROOT
from tests.support.tab import Tab, address_of, words


def presenting(page, state, open_tab=False):
    tab = Tab(address_of(page, state))
    tab.save_view("A question", open_tab=open_tab)
    tab.go("present")
    tab.press("Present")
    return tab


def slide(tab):
    return words(tab.shown[-1].markup)


@pytest.fixture
def lecturer():
    tab = Tab()
    for page, answer in (
        ("explore", "GIN, at $k = 2$"),
        ("by-hand", "Two\nlines"),
        ("scalers", ""),
    ):
        tab.go(page)
        tab.save_view(f"On <b>{page}</b>", answer)
    tab.press("Present or share it: 3 views")
    return tab


def titles(tab):
    return [view.title for view in tab.state.mine.views]


def test_a_sequence_is_shared_as_a_link_and_as_a_file(lecturer):
    file = lecturer.download("Save as a file")
    lecturer.press("Share")
    room = Tab(lecturer.value("Link"))
    assert room.texts(".talk h1") == ["On <b>explore</b>"]
    assert (room.texts(".revealed"), room.shown[-1].state["hidden"]) == ([""], True)
    room.press("Reveal")
    assert room.texts(".revealed")[0].startswith("GIN, at")
    assert room.verdicts == [*["separated"] * 3, "architecture-limit"]
    room.press("Next")
    assert ("?" in slide(room), "14" in slide(room)) == (True, False)
    room.press("Reveal")
    assert "4·1 + 5·2 = 14" in slide(room)
    room.press("Next")
    room.reload()
    assert ("3 of 3" in room.text, room.all(".plot")) == (True, [])
    room.press("Leave")
    assert "The link's sequence has 3 views" in room.text
    room.upload("Open a file", "a.sequence.json", file)
    assert titles(room) == titles(lecturer)


def test_leaving_after_a_reload_does_not_offer_to_add_the_sequence_to_itself(lecturer):
    lecturer.press("Present")
    lecturer.reload()
    lecturer.press("Leave")
    assert ("Add its views to mine" in lecturer.text, len(titles(lecturer))) == (False, 3)


def test_an_answer_keeps_its_lines_when_it_is_edited(lecturer):
    assert lecturer.all("textarea")[1].text == "\nTwo\nlines"
    lecturer.fill("Hidden answer", "Now\nthree\nlines", place=1)
    lecturer.reload()
    assert lecturer.state.mine.views[1].answer == "Now\nthree\nlines"


def test_views_are_moved_and_removed_and_undo_brings_them_back(lecturer):
    first, second, third = titles(lecturer)
    lecturer.press("Down", place=0)
    lecturer.press("Remove", place=2)
    assert titles(lecturer) == [second, first]
    lecturer.press("Remove all")
    for _ in range(3):
        lecturer.press("Undo")
    assert titles(lecturer) == [first, second, third]


def test_the_first_releases_sequence_is_presented_to_its_end():
    tab = Tab("/present")
    file = ROOT / "tests/released/lecture-1.sequence.json"
    tab.upload("Open a file", file.name, file.read_bytes())
    tab.press("Present")
    for place, view in enumerate(["explore", "by-hand", "depth", "lessons"]):
        if place:
            tab.press("Next")
        tab.press("Reveal")
        assert (tab.shown[1].data["view"], tab.problems) == (view, "")
    assert not tab.can_press("Next")


def test_a_lesson_is_presented_and_leaves_the_visitors_own_sequence_alone(lecturer):
    lecturer.visit("/lessons?lesson=wl&step=3")
    lecturer.press("Present this lesson")
    assert "3 of 4" in lecturer.texts(".talk")[0]
    for button, said in (
        ("Reveal", "Round 0 gives 3 × 3"),
        ("Next", "Change the graphs"),
        ("Reveal", "in round 2"),
    ):
        lecturer.press(button)
        assert said in lecturer.texts(".lesson")[0]
        assert not lecturer.all("[data-finished]")
    lecturer.press("Leave")
    assert lecturer.page == "lessons"
    lecturer.save_view("Mine")
    lecturer.press("Present or share it: 4 views")
    assert "It has 4 views" in lecturer.answer


def test_break_it_keeps_its_pair_until_the_reveal():
    tab = presenting("aggregators", AggregatorsState(tab="break"), open_tab=True)
    assert ("amplification" in slide(tab), tab.all(".pair, .multiset")) == (True, [])
    tab.press("Reveal")
    assert tab.texts(".pair") == ["{ 11445 } and { 12255 }"]


@pytest.mark.parametrize("panel", [None, *SCALERS.tabs])
def test_scalers_keep_their_results_until_the_reveal(panel):
    tab = presenting("scalers", ScalersState(tab=panel or "sum"), open_tab=bool(panel))
    results = ".plot, table, .answer:not(:empty)"
    assert (bool(tab.all(".givens")), tab.shown[-1].markup.select(results)) == (True, [])
    assert not re.search(r"\d\.\d\d", slide(tab))
    tab.press("Reveal")
    assert tab.shown[-1].markup.select(results)


def test_a_hidden_layer_gives_all_that_it_takes_to_work_it_out():
    tab = presenting("by-hand", ByHandState(model="gat", attention="7 8\n-6 9"))
    assert tab.texts(".matrix") == ["X 0 1 0 1 0 1 2 2 1 3 1 3", "W 1 −1 2 −1", "a, a′ 7 8 −6 9"]
    assert all(given in slide(tab) for given in ("The layer: GAT", "Then apply ReLU."))


def test_a_hidden_line_up_names_its_aggregators():
    tab = presenting("aggregators", AggregatorsState(line_up=("sum", "median")))
    assert "The aggregators: sum and median." in slide(tab)
    assert not tab.all(".gauge")


def test_a_slide_cannot_open_another_page_even_if_it_is_asked_to():
    tab = presenting("scalers", ScalersState(), open_tab=True)
    tab.press("Reveal")
    before = tab.pages["explore"].state
    tab.shown[-1].act(["open_pair"])
    assert "cannot open another page" in tab.problems
    assert (tab.page, tab.pages["explore"].state) == ("present", before)
