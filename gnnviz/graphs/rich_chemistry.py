"""The features "rich-chemistry": what RDKit perceives of atoms and bonds, beyond their labels.

Ring membership tells WL what it could not find out by itself, so these are a set of their own.
"""

import re
from dataclasses import replace
from typing import Any

from gnnviz.errors import InputError, quoted
from gnnviz.graphs.features import CHEMISTRY, RICH_CHEMISTRY
from gnnviz.graphs.graph import Graph, Value

# An atom has a 0 or 1 for each of these choices. One that is not listed is all zeros.
_ELEMENTS = ("C", "N", "O", "S", "P", "F", "Cl", "Br", "I")
_HEAVY_NEIGHBOURS = (1, 2, 3, 4)
_HYDROGENS = (0, 1, 2, 3)
_HYBRIDISATIONS = ("SP", "SP2", "SP3")


def enriched(graph: Graph) -> Graph:
    """The molecule with a vector for each atom, and ring and conjugation in its bonds' labels."""
    if not len(graph):
        return graph
    try:
        molecule = _molecule_of(graph)
    except (KeyError, TypeError, ValueError, RuntimeError):
        raise InputError(
            f"The features {quoted(RICH_CHEMISTRY)} are for molecules from SMILES, SDF or MOL, in "
            f"which every atom and bond has its label. {graph.title or 'This graph'} is not one."
        ) from None
    vectors: list[Value] = []
    for atom in map(molecule.GetAtomWithIdx, range(len(graph))):
        flags = [
            *(atom.GetSymbol() == element for element in _ELEMENTS),
            *(atom.GetDegree() == count for count in _HEAVY_NEIGHBOURS),
            *(atom.GetTotalNumHs() == count for count in _HYDROGENS),
            *(str(atom.GetHybridization()) == kind for kind in _HYBRIDISATIONS),
            atom.GetIsAromatic(),
            atom.IsInRing(),
        ]
        vectors.append(tuple(map(float, flags)))
    labels = []
    for place, label in enumerate(graph.edge_attributes.get(CHEMISTRY, ())):
        bond = molecule.GetBondWithIdx(place)
        marks = {"in a ring": bond.IsInRing(), "conjugated": bond.GetIsConjugated()}
        labels.append(", ".join([str(label), *(mark for mark in marks if marks[mark])]))
    return replace(
        graph,
        node_attributes={**graph.node_attributes, RICH_CHEMISTRY: tuple(vectors)},
        edge_attributes={**graph.edge_attributes, CHEMISTRY: tuple(labels)},
    )


def _molecule_of(graph: Graph) -> Any:
    """RDKit's molecule, from the labels. A graph that comes from a link has no SMILES."""
    from rdkit import Chem, rdBase

    molecule, columns = Chem.RWMol(), graph.node_attributes
    charges = columns.get("charge", (0,) * len(graph))
    with rdBase.BlockLogs():
        for element, charge, text in zip(
            columns["label"], charges, columns[CHEMISTRY], strict=True
        ):
            parts = re.match(rf"\d*((?i:{re.escape(str(element))}))(H\d*)?", str(text))
            if not parts:
                raise ValueError(text)
            atom = Chem.Atom(0) if element == "*" else Chem.Atom(str(element))
            atom.SetFormalCharge(int(str(charge or 0)))
            atom.SetIsAromatic(parts[1] != element)
            atom.SetNumExplicitHs(int(parts[2][1:] or 1) if parts[2] else 0)
            atom.SetNoImplicit(True)
            molecule.AddAtom(atom)
        orders = graph.edge_attributes["label"] if len(graph.edges) else ()
        for (u, v), order in zip(graph.edges.tolist(), orders, strict=True):
            # A dative bond has a direction, which the graph does not keep.
            kind = "ZERO" if order == "dative" else str(order).upper()
            molecule.AddBond(u, v, Chem.BondType.names[kind])
        molecule.UpdatePropertyCache(strict=False)
        Chem.FastFindRings(molecule)
        Chem.SetConjugation(molecule)
        Chem.SetHybridization(molecule)
    return molecule
