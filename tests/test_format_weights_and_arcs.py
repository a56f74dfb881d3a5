"""Directed and weighted files, as programs and people save them."""

import json

import pytest

from gnnviz.formats import WRITERS
from gnnviz.graphs.build import build
from tests.support.reading import read


def arcs(graph):
    assert graph.directed
    return {(graph.names[u], graph.names[v]) for u, v in graph.edges.tolist()}


def test_a_header_in_a_comment_says_which_way_the_arcs_run():
    graph = read("# Directed graph\n# ToNodeId\tFromNodeId\n2\t1\n3\t2\n")
    assert arcs(graph) == {("1", "2"), ("2", "3")}


@pytest.mark.parametrize("kind", ["Directed.", "DIRECTED", "Ｄｉｒｅｃｔｅｄ"])
def test_a_type_column_however_it_is_spelled(kind):
    graph = read(f"Source,Target,Type\na,b,{kind}\nb,c,Directed\n")
    assert (arcs(graph), graph.edge_attributes) == ({("a", "b"), ("b", "c")}, {})


def test_a_type_column_that_gives_no_direction_says_why():
    graph = read("Source,Target,Type\na,b,Directed\nb,c,Dircted\n")
    assert not graph.directed
    assert "not as each edge's direction, since line 3 has 'Dircted'" in graph.notes[0]


def test_an_attribute_that_looks_like_a_direction_survives_an_export():
    graph = build("abc", [(0, 1), (1, 2)], edge_attributes={"type": ["Directed.", "mutual"]})
    back = read(WRITERS["edge-list"].write(graph))
    assert (back.directed, back.edge_attributes) == (False, graph.edge_attributes)


@pytest.mark.parametrize(
    ("given", "expected", "noted"),
    [(["1.5", 2], (1.5, 2), True), (["1.5", "heavy"], ("1.5", "heavy"), False)],
)
def test_weights_that_json_holds_as_text(given, expected, noted):
    links = [{"source": i, "target": i + 1, "weight": weight} for i, weight in enumerate(given)]
    graph = read(json.dumps({"links": links}))
    assert graph.edge_attributes["weight"] == expected
    assert ("Read the text under 'weight' as numbers." in graph.notes) == noted


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (",a,b,c\na,0,NaN,2\nb,0,0,1\nc,0,0,0", "such as 'NaN' as no edge, on line 2"),
        (",a,b,c\na,0,0,2\nb,inf,0,1\nc,n/a,0,0", "such as 'inf' as no edge, on lines 3 and 4"),
        ("adj = [[0, nan, 2], [0, 0, 1], [0, 0, 0]]", "1 entry of NaN or infinity as no edge"),
    ],
)
def test_a_matrix_entry_that_is_no_number_is_noted(text, note):
    graph = read(text)
    assert len(graph.edges) == 2
    assert note in " ".join(graph.notes)
