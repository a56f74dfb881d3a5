"""An audit of a data set, and several censuses as one table."""

import csv
import json
import shutil
import subprocess
from collections import defaultdict
from itertools import combinations
from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from rdkit import Chem
from torch_geometric.nn import GIN

import gnnviz
from gnnviz import InputError
from gnnviz.cli import main
from gnnviz.views.workspace import from_link

MOLECULES = [  # decalin and bicyclopentyl are alike to WL
    ("CCO", 1, "train"),
    ("OCC", 3, "test"),
    ("C(C)O", 1, "val"),
    ("C1CCC2CCCCC2C1", 0.5, "train"),
    ("C1CCC(C1)C1CCCC1", 4.5, "train"),
    ("CCN", 2, "train"),
    ("NCC", "", "test"),
    ("CCCl", 7, "test"),
]


def test_an_audit_by_hand(tmp_path, capsys):
    rows = (",".join(map(str, row)) for row in MOLECULES)
    (file := tmp_path / "set.csv").write_text("\n".join(["smiles,y,split", *rows]))
    found = gnnviz.audit(file, ["gin", "mlp"], split="split", features="uniform")
    assert (found.duplicates, found.conflicts, found.leaks) == (4, 2, 1)
    _, conflicts, leaks, wl, gin, mlp = found.findings
    assert (set(conflicts["pairs"]), leaks["pairs"]) == ({(0, 1), (1, 2)}, ((0, 1),))
    assert conflicts["floor"] == pytest.approx(np.sqrt(3 * np.var([1, 3, 1]) / 7))
    floor = np.sqrt((5 * np.var([1, 3, 1, 2, 7]) + 2 * np.var([0.5, 4.5])) / 7)
    assert wl["floor"] == gin["floor"] == mlp["floor"] == pytest.approx(floor)
    assert (gin["count"], gin["graphs"], (3, 4) in gin["pairs"]) == (10, 7, True)
    assert "1 of 2 test graphs seen in training" in found._repr_html_()
    assert main(["audit", str(file), "--split", "split"]) == 0
    assert "line 2 and line 3" in capsys.readouterr().out
    with pytest.raises(InputError, match="on the nodes"):
        gnnviz.audit("karate")


def test_audits_of_the_reference_sets(data):
    found = gnnviz.audit(data / "tu/MUTAG", ["sage", "gat"], layers=2)
    assert [round(188 * line["ceiling"]) for line in found.findings[3:]] == [187, 181, 184]
    file, same = data / "molecules/esol.csv", defaultdict(list)
    for row in csv.DictReader(file.read_text().splitlines()):
        target = float(row["measured log solubility in mols per litre"])
        same[Chem.CanonSmiles(row["smiles"].strip())].append(target)
    found = gnnviz.audit(file, "gin", features="chemistry")
    assert (found.duplicates, found.conflicts) == (11, 6)
    floor = np.sqrt(
        sum(len(group_targets) * np.var(group_targets) for group_targets in same.values()) / 1128
    )
    assert found.findings[1]["floor"] == pytest.approx(floor)


@pytest.fixture
def folder(tmp_path):
    (hard_folder := tmp_path / "hard").mkdir()
    for name, graphs in {"easy_&": ["p4", "claw", "c6", "c3+c3"], "same": ["c5", "c5"]}.items():
        made = (nx.Graph(gnnviz.load(graph).edges.tolist()) for graph in graphs)
        (hard_folder / f"{name}.g6").write_bytes(
            b"".join(nx.to_graph6_bytes(g, header=False) for g in made)
        )
    return hard_folder


def test_a_table_holds_each_census_and_opens_its_pairs(folder):
    model = GIN(1, 16, 3)
    table = gnnviz.table([f"{folder}:pairs", "csl"], ["2-fwl", "gat", model, GIN(1, 4, 1)])
    assert list(table.separated) == ["hard: easy_&", "hard: same", "hard", "Circular skip links"]
    assert [table.separated[heading]["2-FWL"] for heading in table.separated] == [2, 0, 2, 45]
    assert [table.separated["hard"][heading] for heading in ("WL", "GAT", "GIN")] == [1, 0, 1]
    assert "GIN (2)" in table.separated["hard"]
    assert table.results[2].unseparated == gnnviz.census(folder, model, pairs=True).unseparated
    assert list(table.confused("hard: same", "WL")) == [(4, 5)]
    assert set(table.confused("Circular skip links", "GAT")) == set(combinations(range(10), 2))
    opened = from_link(parse_qs(urlsplit(table.link("hard: easy_&", "WL")).query)["w"][0])
    assert list(map(len, opened.graphs)) == [6, 6]
    assert "easy_&amp;" in table._repr_html_()
    with pytest.raises(InputError, match="There is no 'PNA' in it"):
        table.link("hard", "PNA")


def test_every_export_says_how_to_repeat_it(folder, tmp_path, capsys):
    files = [tmp_path / f"t.{suffix}" for suffix in ("csv", "md", "tex", "svg")]
    words = ["census", f"{folder}:pairs", "csl", "--method", "gin", "--seed", "7", "--json"]
    assert main([*words, *(word for file in files for word in ("-o", str(file)))]) == 0
    record = json.loads(capsys.readouterr().out)
    assert [entry["collection"] for entry in record["results"]] == ["hard", "Circular skip links"]
    rows = list(csv.DictReader(files[0].read_text("utf-8-sig").splitlines()))
    for row in rows:
        assert int(row["separated"]) == record["separated"][row["collection"]][row["method"]]
    assert (rows[2]["method"], rows[2]["seed"], rows[2]["tolerance"]) == ("GIN", "7", "1e-10")
    for file in files[1:]:
        text = file.read_text("utf-8")
        assert all(words in text for words in ("seed 7", "1e-10", "torch", gnnviz.__version__))
    assert "| GIN | 1 | 0 | 1 | 45 |" in files[1].read_text("utf-8")
    assert r"easy\_\&" in files[2].read_text("utf-8")
    assert "hard: easy_&" in "".join(ElementTree.parse(files[3]).getroot().itertext())
    assert main([*words, "-o", "t.docx"]) == 2


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
def test_the_latex_compiles(folder, tmp_path):
    gnnviz.table([folder], ["gin", GIN(1, 4, 1)], pairs=True).save(tmp_path / "t.tex")
    head = r"\documentclass{article}\usepackage{booktabs,graphicx}"
    (tmp_path / "page.tex").write_text(head + r"\begin{document}\input{t}\end{document}")
    subprocess.run(["pdflatex", "-halt-on-error", "page"], cwd=tmp_path, check=True)
