"""A molecule that is too large is refused before RDKit sees it."""

import networkx as nx
import pytest
from rdkit import Chem

from gnnviz import InputError, limits
from gnnviz.formats import read_bytes


def sdf(graph, v3000=True):
    """Of iron, which may have any number of bonds."""
    graph, molecule = nx.convert_node_labels_to_integers(graph), Chem.RWMol()
    for _ in graph:
        molecule.AddAtom(Chem.Atom("Fe"))
    for u, v in graph.edges:
        molecule.AddBond(u, v, Chem.BondType.SINGLE)
    (flat := Chem.Conformer(len(graph))).Set3D(False)
    molecule.AddConformer(flat)  # or RDKit would lay it out, which needs its rings
    text = Chem.MolToMolBlock(molecule, includeStereo=False, kekulize=False, forceV3000=v3000)
    return f"{text}$$$$\n".encode()


def refused(data, message, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(Chem, "MolFromMolBlock")
        patch.delattr(Chem, "MolFromSmiles")
        with pytest.raises(InputError, match=message):
            read_bytes(data, "molecule")


@pytest.mark.parametrize("lone_atoms", [0, 1_400])
def test_a_cage_is_refused_however_many_fragments_lie_beside_it(lone_atoms, monkeypatch):
    graph = nx.disjoint_union(nx.circulant_graph(1_400, [1, 2]), nx.empty_graph(lone_atoms))
    refused(sdf(graph), "on line 1 has 1,401 rings; the limit is 500", monkeypatch)


@pytest.mark.parametrize("v3000", [False, True])
def test_rings_are_read_up_to_the_limit_and_no_further(v3000, monkeypatch):
    graph = nx.circulant_graph(limits.RINGS - 1, [1, 2])
    assert len(read_bytes(sdf(graph, v3000), "molecule").pick(0).edges) == len(graph.edges)
    graph.add_edge(0, 3)
    refused(sdf(graph, v3000), "has 501 rings", monkeypatch)


def test_the_rings_of_a_smiles_count_too(monkeypatch):
    smiles = "*1*2" + "*11*22" * 250 + "*1*2"
    raw = Chem.MolFromSmiles(smiles, sanitize=False)
    rings = raw.GetNumBonds() - raw.GetNumAtoms() + 1
    refused(f"{smiles}\n".encode(), f"SMILES on line 1 has {rings} rings", monkeypatch)


def test_atoms_are_counted_exactly(monkeypatch):
    assert len(read_bytes(sdf(nx.path_graph(limits.ATOMS)), "molecule").pick(0)) == limits.ATOMS
    for graph in (nx.path_graph(limits.ATOMS + 1), nx.empty_graph(limits.ATOMS + 1)):
        refused(sdf(graph), "has 3,001 atoms; the limit is 3,000", monkeypatch)
