"""Settings follow the graphs on the board, and what is not in use can be turned on."""

from dataclasses import replace

import pytest
from pydantic import TypeAdapter

import gnnviz
from gnnviz.figures.maths import formula
from gnnviz.formats import read_bytes
from gnnviz.models.architectures import presets
from gnnviz.views.explore import actions, columns
from gnnviz.views.workspace import Workspace, from_example
from gnnviz.views.workspace.analysis import analyse


def graph(text):
    return read_bytes(text.encode(), "Typed").pick(0)


def board(a, b, **choices):
    return Workspace((graph(a), graph(b)), presets("gin"), **choices).checked()


def shown(workspace):
    return columns.contents(analyse(workspace.checked(), "cpu", {}))


def pressed(workspace, title):
    action = next(action for text, _, action in shown(workspace).offer["buttons"] if title in text)
    return actions.apply(TypeAdapter(actions.Change).validate_python(action), workspace)


@pytest.mark.parametrize(
    ("choices", "a", "b"),
    [({"edge_labels": "label"}, "C/C=C/C", "C/C=C\\C"), ({"features": "degree"}, "CCO", "CCN")],
)
def test_a_setting_does_not_outlive_its_graphs(choices, a, b):
    labelled = "source,target,label\n0,1,x\n1,2,y"
    before = board(labelled, labelled, **choices)
    assert all(getattr(before, name) == value for name, value in choices.items())
    one_by_one = before.with_graphs(graph(a), None).checked().with_graphs(None, graph(b))
    for after in (one_by_one, before.with_graphs(graph(a), graph(b))):
        assert shown(after).columns[0]["verdict"] == "separated"


@pytest.mark.parametrize(
    ("workspace", "unused"),
    [
        (board("CCO", "CCN", features="degree"), "chemistry"),
        (board("0->1, 1->2", "0->1, 2->1").following("none", None), "direction"),
        (board("0-1, 1-2, 0-0", "0-1, 1-2, 1-1").following(None, True), "loops"),
        (replace(from_example("weights"), edge_labels="none"), "weight"),
    ],
)
def test_one_click_turns_on_what_the_graphs_differ_in(workspace, unused):
    assert "same graph" not in shown(workspace).answer
    assert unused in shown(workspace).answer
    assert shown(pressed(workspace, unused)).columns[0]["verdict"] == "separated"


def test_another_direction_is_offered_where_following_the_arcs_fails():
    workspace = from_example("hidden-from-the-arcs")
    assert shown(workspace).columns[0]["verdict"] == "wl-limit"
    assert shown(pressed(workspace, "both ways")).columns[0]["verdict"] == "separated"


def test_round_0_blames_the_sizes_only_if_they_differ():
    assert "sizes" in gnnviz.compare("p3", "p4").message + gnnviz.wl("p3", "p4").message
    same_size = graph("CCO"), graph("CCN")
    assert "size" not in gnnviz.compare(*same_size).message + gnnviz.wl(*same_size).message


def test_the_big_plus_of_pna_is_typeset():
    assert "oplus" not in formula(r"\bigoplus_u h_u")
