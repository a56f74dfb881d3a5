"""One table knows a collection by its content, and its LaTeX takes any name."""

import pickle
import shutil
import subprocess
from dataclasses import fields, replace

import networkx as nx
import pytest

import gnnviz
from gnnviz.graphs.graph import Graph
from gnnviz.studies.census.content import content_hash


def test_namesakes_of_equal_sizes_keep_their_own_columns():
    ring, triangles = nx.cycle_graph(6), nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(3))
    kite = nx.lollipop_graph(3, 3)
    table = gnnviz.table([[ring, triangles], [ring, kite], [ring.copy(), triangles]], ["wl"])
    assert [column["WL"] for column in table.unseparated.values()] == [1, 0]


@pytest.mark.parametrize("name", [field.name for field in fields(Graph)])
def test_the_hash_covers_every_field(name):
    graph = gnnviz.load("c6")
    vars(changed := replace(graph))[name] = "other"
    assert content_hash([changed]) != content_hash([graph])


def test_the_hash_depends_on_values_alone():
    graph = gnnviz.load("c6")
    copy = pickle.loads(pickle.dumps(replace(graph, edges=graph.edges.copy(order="F"))))
    assert content_hash([graph, graph]) == content_hash([graph, copy])
    assert content_hash([graph]) != content_hash([replace(graph, edges=graph.edges[::-1])])


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs TeX and Poppler"
)
def test_a_latex_table_compiles_with_any_name(tmp_path):
    names = ["Молекулы", "分子 β² ≤ 😀", "Erdo\u030bs–Rényi\x01\x7f", "［*］ ¿ð¥"]
    gnnviz.table(dict.fromkeys(names, "csl"), ["wl"]).save(tmp_path / "table.tex")
    head = r"\documentclass{article}\usepackage{booktabs,graphicx}"
    (tmp_path / "page.tex").write_text(head + r"\begin{document}\input{table}\end{document}")
    for command in ("pdflatex -halt-on-error -interaction=batchmode page", "pdftotext page.pdf"):
        subprocess.run(command.split(), cwd=tmp_path, check=True)
    text = (tmp_path / "page.txt").read_text("utf-8")
    assert all(words in text for words in ("Molekuly", "FenZi", "β", "≤"))
