"""An exported edge list is ordinary CSV, for gnnviz and for everything else."""

import csv
import io
import string
from itertools import pairwise

import networkx as nx
import pandas as pd
import pytest

from gnnviz import InputError
from gnnviz.formats import WRITERS
from gnnviz.graphs.build import build
from tests.support.reading import edges, read

ORDINARY = [
    *("Smith, John", 'Dwayne "The Rock" Johnson', '12" single', '"', ",", "O'Neil", "New  York"),
    *("Zoë", "東京", "Москва", "«Ça»", "🙂", "a\tb", "a; b", "x | y", "C#", "#graphs", "%rate"),
    *("No # 1", "a // b", "//host", "https://example.org/?a=1&b=2", r"C:\users\eve", r"\u002c"),
    *("(a)", "[1, 2]", "[,1]", "{a}", "<b>", "-1", "-1.5", "1,5", "01", "source", "a@b.org"),
    *(f"a{mark}b" for mark in string.punctuation),
    *(f"{mark}a" for mark in string.punctuation if mark not in "=+-@"),
]


def written(names, pairs, **columns):
    graph = build(names, pairs, edge_attributes=columns)
    data = WRITERS["edge-list"].write(graph)
    back = read(data)
    assert (set(back.names), edges(back)) == (set(names), edges(graph))
    assert back.edge_attributes == graph.edge_attributes
    return data


def rows(data):
    return list(csv.reader(io.StringIO(data.decode(), "")))


@pytest.mark.parametrize("padding", [0, 300], ids=["short", "long"])
@pytest.mark.parametrize("name", ORDINARY)
def test_ordinary_names_are_only_quoted(name, padding):
    names = [name, *(f"n{i}" for i in range(padding + 1)), f"{name}0"]
    data = written(names, list(pairwise(range(len(names)))))
    assert rows(data) == [["source", "target"], *map(list, pairwise(names))]


def test_pandas_and_networkx_read_names_headings_and_values():
    labels = ["NA" if name in ("-1", "-1.5", "1,5", "01") else name for name in ORDINARY[1:]]
    data = written(ORDINARY, list(pairwise(range(len(ORDINARY)))), **{"kind, of tie": labels})
    table = pd.read_csv(io.BytesIO(data), keep_default_na=False)
    other = nx.from_pandas_edgelist(table, edge_attr=True)
    assert list(other) == ORDINARY
    assert [label for *_, label in other.edges(data="kind, of tie")] == labels


@pytest.mark.parametrize("pairs", [[], [(0, 1)]])
def test_nodes_without_edges_need_no_comment_line(pairs):
    data = written(["1", "2", "Lee, Ann", "#tag"], pairs)
    assert rows(data)[0] == ["source", "target"]
    assert rows(data)[-2:] == [["Lee, Ann", ""], ["#tag", ""]]


def test_a_stray_line_is_still_refused_and_a_quoted_comment_skipped():
    with pytest.raises(InputError, match="Line 4 is not an edge"):
        read("source,target\n1,2\n2,3\nTotal,\n")
    assert read('"#made by me, today",\n"# one","two"\nsource,target\na,b\n').names == ("a", "b")


@pytest.mark.parametrize("name", ["", " a", "a\nb", "3.0", "=A1", "@a", "a;=A1", "# a", "→"])
def test_only_the_name_that_needs_escapes_gets_them(name):
    data = written(["Lee, Ann", name, r"C:\eve"], [(0, 1), (1, 2)], weight=[1, 2])
    assert data.startswith(b"# A backslash")
    assert rows(data)[2][0] == "Lee, Ann"


def test_columns_that_the_reader_would_take_for_its_own_come_back():
    written("ab", [(0, 1)], Type=["Directed"], source=["1"], target=["x"])


def test_earlier_exports_still_load():
    comment = r"# A backslash starts an escape: \u002c is a comma and \e is empty."
    lines = [comment, r"source,target,a\u002cb", r"Lee\u002c Ann,\u0022B\u0022,\u0031", r"\e,"]
    graph = read("\n".join(lines))
    assert graph.names == ("Lee, Ann", '"B"', "")
    assert graph.edge_attributes == {"a,b": ("1",)}
