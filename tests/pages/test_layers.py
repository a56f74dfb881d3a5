"""By hand, Depth and Scalers, as a student and a lecturer use them."""

from itertools import combinations

import numpy as np
import pytest

from gnnviz.studies.by_hand.solution import solve
from gnnviz.views.by_hand import labels
from gnnviz.views.by_hand.state import ByHandState
from gnnviz.views.scalers.state import ScalersState
from tests.support.tab import Tab, address_of, words


def by_hand(**fields):
    return Tab(address_of("by-hand", ByHandState(**fields)))


def test_a_layer_is_filled_in_renewed_and_exported():
    tab = by_hand()
    tab.choose("Layer", "Layer: Mean")
    tab.tick("Fill it in myself")
    for (node, column), answer in zip(np.ndindex(2, 2), ("1", "0.67", "2", "two"), strict=True):
        tab.fill(f"Z, node {node}, column {column + 1}", answer)
    marks = [cell["data-mark"] for cell in tab.all("td[data-mark]")[:4]]
    assert (marks, tab.answer) == (
        ["right", "rounded", "wrong", "unreadable"],
        "2 of 24 are right.",
    )
    mine = tab.value("Features X")
    tab.press("New exercise")
    assert (tab.value("Features X") != mine, tab.state.entries) == (True, {})
    tab.press("Undo")
    assert (tab.value("Features X"), tab.answer) == (mine, "2 of 24 are right.")
    assert rb"\frac{7}{3} & 0" in tab.download("LaTeX with its solution")
    assert rb"\frac{7}{3}" not in tab.download("LaTeX")


def test_a_layer_over_the_neighbours_alone_takes_a_formula():
    tab = by_hand(weights="", activation="none")
    tab.choose("Layer", "Layer: The neighbours alone")
    tab.fill("Aggregator", "max(x) - min(x)")
    assert tab.answer.endswith("gets (1, 3).")
    tab.fill("Aggregator", "mn(x)")
    assert ("Did you mean min?" in tab.problems, tab.answer.endswith("(1, 3).")) == (True, True)


def test_the_graph_is_drawn_or_taken_from_explore():
    tab = by_hand()
    tab.drag(None, [120, 90])
    tab.drag(4, 0)
    tab.drag(0, 1)
    graph = tab.state.chosen()
    assert (len(graph), sorted(graph.edges.tolist())) == (5, [[0, 2], [0, 4], [1, 2], [2, 3]])
    assert (tab.value("Features X").splitlines()[-1], tab.problems) == ("0 0", "")
    tab.press("Remove the last node")
    assert len(tab.all(".vertex")) == 4
    tab.press("Take Explore's B")
    assert (len(tab.all(".vertex")), tab.problems) == (len(tab.workspace.graphs[1]), "")
    for _ in range(5):
        tab.press("Undo")
    assert tab.state == ByHandState()


@pytest.mark.parametrize("edges", ["b a\nb c", "from,to,weight\nx,y,2\nx,y,5\ny,z,3\nz,z,1"])
def test_a_graph_taken_from_explore_is_a_faithful_copy(edges):
    tab = Tab()
    tab.open_dialog("load")
    tab.paste(edges)
    tab.press("Load as A")
    tab.go("by-hand")
    tab.press("Take Explore's A")
    assert not tab.state.uses_workspace
    copied, original = (
        solve(state.but(model="gcn-sym").exercise(tab.workspace)).steps[0].matrix.tolist()
        for state in (tab.state, tab.state.but(graph="A"))
    )
    assert copied == original


@pytest.mark.parametrize("model", ["gin-0", "gcn", "gcn-sym", "gat"])
@pytest.mark.parametrize("graph", ["c5", "k5", "p5", "0-1, 0-2, 1-2, 2-3, 3-4, 1-3"])
def test_no_numbers_are_printed_over_each_other_on_five_nodes(graph, model):
    tab = by_hand(graph=graph, model=model, x="1 0; 0 1; 2 1; 1 3; -1 2")
    boxes = []
    for rows in tab.all(".on-graph g.haloed:not(.when-lit)"):
        texts = rows.select("text")
        size = float(texts[0]["font-size"])
        half = (
            max(len(words(text)) for text in texts) * labels.LETTER * size / 2,
            labels.LINE * size,
        )
        centre = np.mean([[float(text["x"]), float(text["y"])] for text in texts[:2]], axis=0)
        boxes.append((centre, np.array(half)))
    assert len(boxes) == 5
    for (first, first_half), (second, second_half) in combinations(boxes, 2):
        assert (np.abs(first - second) + 1 >= first_half + second_half).any()  # to whole pixels


def test_the_slider_and_a_second_bridge():
    tab = Tab("/depth")
    assert "Energy 0.013" in tab.texts(".model")[0]
    tab.fill("Layers", 32)
    assert "Energy 0.00048" in tab.texts(".model")[0]
    tab.fill("Layers", 3)
    tab.press("Influence")
    assert "3 steps away: 2.2%." in tab.texts(".model")[0]
    tab.drag(1, 7)
    assert "7.6%, and 2.2% before your edges" in tab.texts(".model")[0]
    tab.drag(4, 4)
    assert "2 steps away" in tab.texts(".model")[0]


def test_the_scalers_and_delta_go_into_the_link_the_tabs_and_explore():
    tab = Tab("/scalers")
    tab.choose("Degrees", "Degrees: the karate club")
    assert "The degrees are those of the karate club" in tab.text
    tab.fill("α, from attenuating to amplifying", 0.95)
    tab.reload()
    assert "With α = 0.95" in tab.answer
    tab.press("Where δ comes from")
    tab.fill("δ, set by hand", 2)
    assert "1.5591, but 2 is set" in tab.text
    for title, text in {
        "Why a logarithm?": "nearer account 3",
        "Signal by depth": "With degrees × 4",
        "PNA's blocks": "13F = 208",
        "Sum from mean": "2 × 6 = 12",
    }.items():
        tab.press(title)
        assert text in tab.texts("[role=tabpanel]")[0]
    tab.press("Open as a model in Explore")
    assert (tab.workspace.delta, tab.workspace.models[-1].scalers[-1]) == (2, "alpha=0.95")
    tab.go("scalers")
    tab.press("Open this pair in Explore")
    opened = tab.workspace
    assert (opened.delta, len(opened.models), list(map(len, opened.graphs))) == (2, 4, [4, 7])


def test_scalers_take_a_data_sets_degrees(with_mutag):
    tab = Tab("/scalers", with_mutag)
    tab.use_data_set("MUTAG")
    assert "δ=1.1354" in tab.text


def test_a_scalers_link_whose_graph_cannot_be_read_says_why_and_offers_others():
    tab = Tab(address_of("scalers", ScalersState(graph="(")))
    assert "Line 1" in tab.problems
    tab.choose("Degrees", "Degrees: the karate club")
    assert ("those of the karate club" in tab.text, tab.problems) == (True, "")
