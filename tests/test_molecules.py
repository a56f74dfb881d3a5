"""Molecules: their chemistry, their files, their drawings, and their duplicates."""

import csv
import io
import json
from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
import torch
from rdkit import Chem, rdBase
from torch_geometric.data import Data

import gnnviz
from gnnviz import InputError
from gnnviz.cli import main
from gnnviz.exports.picture import Column
from gnnviz.exports.tables import colours_csv
from gnnviz.formats import AmbiguousError, read_path
from gnnviz.graphs import molecules, skeletons
from gnnviz.graphs.positions import placed
from tests.support.reading import notes, read, read_all

LOOK_ALIKES = {
    "bonds": ("c1ccccc1", "C1CCCCC1"),
    "chirality": ("C[C@H](N)C(=O)O", "C[C@@H](N)C(=O)O"),
    "E and Z": ("C/C=C/C", "C/C=C\\C"),
    "charge": ("CC(=O)O", "CC(=O)[O-]"),
    "isotope": ("CCO", "[13CH3]CO"),
    "tautomer": ("Cc1c[nH]cn1", "Cc1cnc[nH]1"),
    "across a ring": ("C[C@H]1CC[C@@H](C)CC1", "C[C@H]1CC[C@H](C)CC1"),
}


def molecule(code, name=""):
    return read(f"{code} {name}", format="smiles")


def sdf(records, v3000=False):
    with Chem.SDWriter(file := io.StringIO()) as writer:
        writer.SetForceV3000(v3000)
        for code, fields in records:
            mol = Chem.MolFromSmiles(code)
            for name, value in fields.items():
                mol.SetProp(name, value)
            writer.write(mol)
    return file.getvalue()


@pytest.mark.parametrize("kind", LOOK_ALIKES)
def test_chemistry_separates_what_elements_do_not(kind):
    a, b = map(molecule, LOOK_ALIKES[kind])
    by_element = gnnviz.wl(a, b, features="label")
    assert (by_element.isomorphic, by_element.differs_in) == (True, ("chemistry",))
    assert gnnviz.wl(a, b).separated_at is not None
    found = gnnviz.census([a, b, a], features="label")
    assert (found.isomorphic, found.duplicates) == (3, 1)
    assert "2 other pairs only look alike" in found.message


def test_no_result_depends_on_how_a_molecule_was_written(data):
    with (data / "molecules/bbbp.csv").open(encoding="utf-8") as file:
        codes = [row["smiles"] for row in csv.DictReader(file) if "@" in row["smiles"]][::12]
    codes += [code for pair in LOOK_ALIKES.values() for code in pair]
    lines = []
    for mol in map(Chem.MolFromSmiles, codes):
        shuffled = Chem.MolToRandomSmilesVect(mol, 2, randomSeed=1)
        others = Chem.MolToSmiles(mol, kekuleSmiles=True), Chem.MolToSmiles(Chem.AddHs(mol))
        lines += [code for other in (*shuffled, *others) for code in (Chem.MolToSmiles(mol), other)]
    found = gnnviz.census(read_all("\n".join(lines)), pairs=True, features="chemistry")
    assert found.duplicates == found.unseparated == found.pairs == 4 * len(codes)


@pytest.mark.parametrize(
    ("name", "counts"),
    [("esol", (1128, 11, 6)), ("freesolv", (642, 0, 0)), ("bbbp", (2039, 68, 10))],
)
def test_duplicates_are_those_of_rdkit(data, name, counts, capsys):
    file = data / f"molecules/{name}.csv"
    assert main(["census", str(file), "--json"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert (record["graphs"], record["duplicates"], record["conflicts"]) == counts
    with rdBase.BlockLogs():
        copies = Counter(Chem.CanonSmiles(graph.molecule) for graph in read_path(file).graphs())
    assert sum(n * (n - 1) // 2 for n in copies.values()) == record["duplicates"]
    if name == "bbbp":
        assert "61, 63, 393, 616, 644, 647, 648, 649, 650, 651 and 687." in record["notes"][0]


def test_conflicts_are_named_and_a_missing_target_is_none():
    table = "name,smiles,y\na,CCO,1\nb,OCC,2\nc,C(C)O,1\nd,CCO,\ne,CC=O,5\n"
    found = gnnviz.census(read_all(table), features="label")
    assert (found.isomorphic, found.duplicates, found.conflicts) == (10, 6, 2)
    assert any("0 (a, line 2) and 1 (b, line 3)" in note for note in found.notes)


@pytest.mark.parametrize("seed", range(5))
def test_duplicates_of_any_graphs_are_those_of_networkx(seed):
    rng = np.random.default_rng(seed)
    shapes = [nx.cycle_graph(6), nx.disjoint_union(*[nx.cycle_graph(3)] * 2), nx.star_graph(3)]
    graphs = []
    for shape in shapes * 8:
        graphs.append(graph := nx.empty_graph(len(shape)))
        order = rng.permutation(len(shape)).tolist()
        graph.add_edges_from(
            (order[u], order[v], {"w": rng.random() < 0.1}) for u, v in shape.edges
        )
        nx.set_node_attributes(graph, {v: rng.random() < 0.1 for v in graph}, "k")
    both = list(combinations(graphs, 2))
    found = gnnviz.census(graphs)
    assert found.isomorphic == sum(nx.is_isomorphic(a, b) for a, b in both)
    assert found.duplicates == sum(
        nx.is_isomorphic(a, b, dict.__eq__, dict.__eq__) for a, b in both
    )


def test_a_pyg_data_sets_targets_can_conflict():
    lone = [Data(x=torch.ones(1, 1), y=torch.tensor([y])) for y in (0, 0, 1)]
    found = gnnviz.census(lone)
    assert (found.duplicates, found.conflicts) == (3, 2)


def test_a_molecule_is_parsed_once(monkeypatch):
    parsed, parse = [], molecules.parse
    monkeypatch.setattr(molecules, "parse", lambda text: parsed.append(text) or parse(text))
    gnnviz.census(read_all("smiles\nCCO\nOCC\nc1ccccc1"), features="chemistry")
    assert parsed == ["CCO", "OCC", "c1ccccc1"]


@pytest.mark.parametrize(("code", "atoms"), [("[*:1]CC", 3), ("*C(=O)O", 4), ("[2H]C[Se]C", 4)])
def test_unusual_atoms_are_still_smiles(code, atoms):
    assert (read_all(code).format, len(read(code))) == ("SMILES", atoms)


@pytest.mark.parametrize("content", ["CCC COC\nCNC CCO", "CCC,COC\nCNC,CCO\nCCN,CCS"])
def test_two_codes_a_line_may_be_edges(content):
    with pytest.raises(AmbiguousError) as raised:
        read(content)
    counts = [read_all(content, format=key).count for key in raised.value.choices]
    assert counts == [len(content.splitlines()), 1]


@pytest.mark.parametrize("v3000", [False, True])
def test_sdf_has_the_molecules_names_and_targets_of_its_smiles(v3000):
    codes = [code for pair in LOOK_ALIKES.values() for code in pair]
    fields = [{"_Name": f"m {i}", "logS": f"{i}.5", "Remarks": "a\nb"} for i in range(len(codes))]
    text = sdf(zip(codes, fields, strict=True), v3000)
    found = read_all(text.replace("\n", "\r\n"))
    assert (found.names[1], found.target, found.targets[:2]) == ("m 1", "logS", (0.5, 1.5))
    assert text.split("\n")[found.lines[3] - 1] == "m 3"
    for graph, code in zip(found.graphs(), codes, strict=True):
        assert gnnviz.wl(graph, molecule(code), features="chemistry").isomorphic


def test_a_mol_file_and_a_bad_record():
    block = Chem.MolToMolBlock(Chem.MolFromSmiles("CC=O"))
    for text in (block, block.lstrip("\n"), f"\n\n{block}"):
        assert read(text).edge_attributes["label"] == ("single", "double")
    good = sdf([("CCO", {})])
    found = read_all(good * 10 + good.replace(" O ", " Qq"))
    assert (found.count, f"on line {10 * good.count(chr(10)) + 1}." in notes(found)) == (10, True)


def test_a_verdict_says_when_bonds_are_ignored():
    a, b = map(molecule, LOOK_ALIKES["E and Z"])
    blind, seeing = (gnnviz.compare(a, b, m, features="chemistry") for m in ("gcn", "gin"))
    assert (blind.verdict, "ignores the bond labels" in blind.message) == (
        "architecture-limit",
        True,
    )
    assert " ".join([blind.message, *blind.notes]).count("labels") == 1
    assert (seeing.verdict, "ignores" in seeing.message) == ("separated", False)
    assert "bond labels" in " ".join(gnnviz.census([a, b], "sage", features="chemistry").notes)
    assert gnnviz.wl(a, b, features="chemistry", edge_labels="none").isomorphic
    with pytest.raises(InputError, match="for molecules"):
        gnnviz.wl("c6", features="chemistry")


def test_a_molecule_is_drawn_as_rdkit_places_it_with_its_bonds_inside_its_ring():
    graph = placed(molecule("N#CC(=O)c1ccccc1"))
    points, ring = graph.positions, graph.positions[4:]
    lengths = np.linalg.norm(np.diff(points[graph.edges], axis=1), axis=2)
    assert np.ptp(lengths) < 0.02 * lengths.mean()
    lines = skeletons.further_lines(graph, points, 20)
    assert len(lines) == 2 + 1 + 2 * 6
    reach = np.linalg.norm(lines[3:].reshape(-1, 2) - ring.mean(axis=0), axis=1)
    assert reach.max() < 0.87 * lengths.mean()
    assert skeletons.tags(graph, "node", None) == ["N", "", "", "O", *[""] * 6]
    odd = molecule("C/C=C/[C@H](N)c1cc[nH]c1Cl")
    assert {*skeletons.tags(odd, "node", "chemistry")} == {"", "(S)", "NH2", "NH", "Cl"}
    assert {*skeletons.tags(odd, "edge", "chemistry")} == {"", "(E)"}


def test_a_table_of_classes_names_the_molecule():
    column = Column("WL", [np.zeros(2, int)], None, None, "")
    rows = colours_csv([molecule("CO", "=methanol")], [column]).decode("utf-8-sig").splitlines()
    assert rows[1:] == ["A,0,'=methanol,C,1", "A,1,'=methanol,O,1"]


@pytest.mark.parametrize(
    "code",
    [
        *("C", "[Na+].[Cl-]", "N#Cc1ccccc1-c1ccco1", "C1=CC=CC=C1", "[2H][13CH3]", "C$C", "C~C"),
        *("N->[Pt]", "CN(C)(C)[Fe]", "C[C@H](N)C(=O)O", "C/C=C/C"),
    ],
)
def test_bonds_are_rdkits(code):
    atoms, bonds, ends = molecules.parts(code)
    expected = Chem.MolFromSmiles(code)
    assert [atom.element for atom in atoms] == [atom.GetSymbol() for atom in expected.GetAtoms()]
    assert list(zip(ends[::2], ends[1::2], (bond.order for bond in bonds), strict=True)) == sorted(
        (*sorted((bond.GetBeginAtomIdx(), bond.GetEndAtomIdx())), str(bond.GetBondType()).lower())
        for bond in expected.GetBonds()
    )


def test_only_the_molecules_up_to_those_picked_are_parsed(tmp_path, monkeypatch, capsys):
    codes = ["CCO", "C1CC", "OCC", "CCN", *("C" * length for length in range(3, 30))]
    (file := tmp_path / "set.csv").write_text("\n".join(["smiles", *codes]))
    whole, parsed, parts = read_path(file), [], molecules.parts
    monkeypatch.setattr(molecules, "parts", lambda text: parsed.append(text) or parts(text))
    assert main(["wl", f"{file}@1", f"{file}@0", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["isomorphic"]
    assert parsed == codes[:3]  # the second is unreadable, and so has no number
    for index in (0, 2, 29):
        graph = gnnviz.load(f"{file}@{index}")
        assert (graph.title, graph.molecule) == (f"set #{index}", whole.pick(index).molecule)
    for index in (30, -1):
        with pytest.raises(InputError, match="holds 30 graphs"):
            gnnviz.load(f"{file}@{index}")
