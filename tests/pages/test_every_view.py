"""What holds for every view and tab, wherever it is shown."""

import json

import networkx as nx
import pytest
from bs4 import BeautifulSoup

from gnnviz.lessons.files import catalogue
from gnnviz.views.by_hand.state import ByHandState
from tests.support.store import Store
from tests.support.tab import Tab, address_of, words
from tests.support.views import PANELS, QUICK

STEPS = [
    (name, number)
    for name, entry in catalogue().items()
    for number in range(1, len(entry.lesson.steps) + 1)
]
MARKUP = "<u>x</u>"


def shown_alone(tab, **data):
    tab.shown = [Store(tab, data)]
    tab.shown[0].refresh()
    return tab.shown[0]


@pytest.mark.parametrize(("page", "panel"), PANELS)
def test_every_tab_is_drawn_in_every_place_and_hides_its_results(page, panel, racing):
    state = QUICK[page].but(tab=panel) if panel else QUICK[page]
    tab = Tab(address_of(page, state), racing)
    assert (bool(tab.all(".pane")), tab.problems) == (True, "")
    data = {"view": page, "state": tab.pages[page].state, "panel": panel}
    for place in ("lesson", "slide"):
        hidden = words(shown_alone(tab, **data, place=place, hidden=True).markup)
        assert "the results appear here" in hidden
        assert not tab.all(".plot, .answer:not(:empty), .gauge, .standings, [role=alert]")
        revealed = words(shown_alone(tab, **data, place=place, hidden=False).markup)
        assert ("the results appear here" in revealed, tab.problems) == (False, "")
        assert tab.all(".pane")


@pytest.mark.parametrize(("page", "panel"), PANELS)
def test_no_button_on_a_slide_leads_to_another_page(page, panel, racing):
    tab = Tab(address_of(page, QUICK[page].but(tab=panel) if panel else QUICK[page]), racing)
    if page == "train" and panel:
        tab.press("Start")
        tab.until("Finished at")
        tab.visitor.lesson_race = tab.visitor.race
    data = {"view": page, "state": tab.pages[page].state, "panel": panel, "place": "slide"}
    slide = shown_alone(tab, **data)
    actions = (
        json.loads(button["data-act"]) for button in tab.all("button[data-act]:not([data-value])")
    )
    for action in {action[0]: action for action in actions}.values():
        slide.act(action)
        assert "another page" not in (slide.problem or ""), action
    assert (tab.page, bool(tab.all(".pane"))) == (page, True)


@pytest.mark.parametrize(("lesson", "step"), STEPS)
def test_every_step_is_drawn_before_and_after_its_answer(lesson, step, racing):
    tab = Tab(f"/lessons?lesson={lesson}&step={step}", racing)
    question = catalogue()[lesson].lesson.steps[step - 1].question
    assert not tab.problems
    if question:
        right = [choice.right for choice in question.choices].index(True)
        tab.click(tab.all(".choice")[right])
    else:
        tab.press("Check my answer")
        tab.press("Show a solution")
    assert tab.texts("[data-announce]")[0].startswith("Right." if question else "The answer.")
    assert not tab.problems
    notes = tab.board["notes"] if tab.shown[-1].is_board else []
    assert ("Read each value" in tab.text, [note for note in notes if "Read " in note]) == (
        False,
        [],
    )


def test_a_typed_graph_brings_no_note_of_a_parser_to_a_students_page():
    tab = Tab(address_of("by-hand", ByHandState(graph="0-1, 1-2, 2-3")))
    assert (len(tab.all(".vertex")), "Read " in tab.text) == (4, False)


@pytest.mark.parametrize(
    ("page", "fields", "button", "target"),
    [
        ("aggregators", {"tab": "table"}, "Open as stars in Explore", "explore"),
        ("aggregators", {"tab": "pair"}, "Open these networks in Explore", "explore"),
        ("aggregators", {"tab": "census"}, "Open in Census, with the pairs", "census"),
        ("aggregators", {"tab": "race"}, "Open in Train", "train"),
        ("scalers", {}, "Open as a model in Explore", "explore"),
        ("scalers", {}, "Open this pair in Explore", "explore"),
        ("census", {}, "Open in Explore: Graphs 0 and 1", "explore"),
    ],
)
def test_every_hand_over_is_one_step_to_undo_also_after_a_reload(
    page, fields, button, target, racing
):
    tab = Tab("/?example=frucht", racing)
    tab.change_board(seed=5)
    tab.pages[page].load(QUICK[page].but(**fields).model_dump(mode="json"))
    tab.go(page)
    tab.reload()
    before = tab.pages[target].state
    tab.press(button)
    assert (tab.page, tab.pages[target].state != before) == (target, True)
    assert tab.pages[target].past == [before]
    if target == "explore":
        tab.undo()
        assert (tab.workspace.example, tab.workspace.seed) == ("frucht", 5)


def live_markup(tab):
    """The elements that `MARKUP` would have become, here or in a plot's labels."""
    plots = "".join(str(json.loads(plot["data-plot"])) for plot in tab.all(".plot"))
    return [*tab.all("u"), *BeautifulSoup(plots, "html.parser").select("u")]


@pytest.fixture(scope="module")
def marked_up():
    """The address of Explore, with graphs whose titles, names and labels look like markup."""
    names = [f"<u>{node}" for node in range(4)]
    graph = nx.path_graph(names)
    nx.set_node_attributes(graph, dict(zip(names, names, strict=True)), MARKUP)
    tab = Tab()
    for side in "AB":
        tab.open_dialog("load")
        tab.give_file("<u>.json", json.dumps(nx.node_link_data(graph)))
        assert (MARKUP in tab.text, live_markup(tab)) == (True, [])
        tab.press(f"Load as {side}")
    tab.change_board(features=MARKUP)
    return tab.address


@pytest.mark.parametrize(("page", "panel"), PANELS)
def test_markup_in_a_users_names_stays_text(page, panel, racing, marked_up):
    tab = Tab(marked_up, racing)
    rows = "".join(f"<u>{n},{'C' * (n // 2)},<u>{n % 2}\n" for n in range(2, 26))
    fields = {
        "aggregators": {
            "kind": "labels",
            "texts": {"labels": ["<u> <u> b", "<u>"]},
            "formula": MARKUP,
            "code": MARKUP,
        },
        "by-hand": {"graph": "A", "practice": True, "entries": {"z0-0": MARKUP}},
        "depth": {"graph": "A", "panel": "influence"},
        "train": {"task": "data-set"},
        "census": {"collection": "data-set"},
    }.get(page, {})
    state = QUICK[page].but(**fields | ({"tab": panel} if panel else {}))
    tab.pages[page].load(state.model_dump(mode="json"))
    tab.go(page)
    if page in ("train", "census", "scalers"):
        tab.press("Load a data set")
        tab.give_file("<u>.csv", f"name,smiles,{MARKUP}\n{rows}")
        assert not live_markup(tab)
        tab.press("Use this data set")
    if page == "train":
        tab.press("Start")
        tab.until("Finished at")
    assert ("<u>" in tab.text, live_markup(tab)) == (True, [])
