"""Molecules, through RDKit: what their atoms and bonds are called, and where they are drawn.

A molecule's text is SMILES, or a MOL block if it has several lines. Hydrogens stay implicit.
"""

import re
from functools import cache
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from gnnviz.errors import InputError
from gnnviz.graphs.coordination import arrangements
from gnnviz.graphs.graph import Floats

_CIP = "_CIPCode"
_CIP_STEPS = 1_250_000  # about a second; a cage of equal atoms would take for ever
# Calls to RDKit take most of the time, so these say from the text which of them are needed.
_STEREO = re.compile(r"[@/\\\n]")
_COORDINATION = re.compile(r"@[SOT][PHB]|[|\n]")
_ISOTOPE = re.compile(r"\[\d|[|\n]")
_SPECIAL_BONDS = re.compile(r"[/\\$~<>|\n]")


class Atom(NamedTuple):
    element: str
    charge: int
    chemistry: str  # such as CH3, cH for aromatic, O-, 13C or CH (R)


class Bond(NamedTuple):
    order: str
    chemistry: str  # such as single, aromatic or double (E)


_BY_ORDER = {
    order: Bond(name, name)
    for order, name in {1.0: "single", 1.5: "aromatic", 2.0: "double", 3.0: "triple"}.items()
}


def parse(text: str) -> Any:
    """RDKit's molecule. The error's message is the cause, which may be empty."""
    from rdkit import Chem, rdBase

    block = "\n" in text
    if not block and not re.fullmatch(r"[!-~]++( \|[ -~]*\|)?", text):  # CXSMILES adds |…|
        raise InputError("")
    read = Chem.MolFromMolBlock if block else Chem.MolFromSmiles
    with rdBase.BlockLogs():
        if (molecule := read(text)) is not None:
            return molecule
        raw = read(text, sanitize=False)
        problems = [] if raw is None else Chem.DetectChemistryProblems(raw)
    raise InputError(" ".join(problems[0].Message().split())[:200].rstrip(".") if problems else "")


def parts(text: str) -> tuple[list[Atom], list[Bond], list[int]]:
    """The atoms, the bonds in order, and the two ends of each bond with the lower atom first.

    Stereo is given by CIP labels, which unlike @ and / do not depend on the order of writing.
    """
    from rdkit.Chem import Atom as RDAtom

    molecule = parse(text)
    # By index, since RDKit's own sequences of atoms and bonds are several times slower.
    atoms = list(map(molecule.GetAtomWithIdx, range(molecule.GetNumAtoms())))
    labels: list[str | None] = [None] * len(atoms)
    if stereo := bool(_STEREO.search(text)):
        arranged = arrangements(molecule) if _COORDINATION.search(text) else {}
        _assign_cip(molecule)
        labels = [
            atom.GetProp(_CIP) if atom.HasProp(_CIP) else arranged.get(index)
            for index, atom in enumerate(atoms)
        ]
    kinds = map(
        _atom,
        map(RDAtom.GetSymbol, atoms),
        map(RDAtom.GetFormalCharge, atoms),
        map(RDAtom.GetTotalNumHs, atoms),
        map(RDAtom.GetIsAromatic, atoms),
        map(RDAtom.GetIsotope, atoms) if _ISOTOPE.search(text) else repeat(0),
        labels,
    )
    bonds = None if _SPECIAL_BONDS.search(text) else _bonds_by_order(molecule)
    return list(kinds), *(bonds or _bonds_one_by_one(molecule, stereo))


def _bonds_by_order(molecule: Any) -> tuple[list[Bond], list[int]] | None:
    """The bonds and their ends from one call to RDKit, or None if any bond is dative."""
    from rdkit.Chem import GetAdjacencyMatrix

    orders = GetAdjacencyMatrix(molecule, useBO=True)
    rows, columns = orders.nonzero()
    if len(rows) != 2 * molecule.GetNumBonds():  # a dative bond counts for only one of its ends
        return None
    upper = rows < columns
    ends = np.array([rows[upper], columns[upper]])
    bonds = list(map(_BY_ORDER.__getitem__, orders[ends[0], ends[1]].tolist()))
    return bonds, ends.T.ravel().tolist()


def _bonds_one_by_one(molecule: Any, stereo: bool) -> tuple[list[Bond], list[int]]:
    bonds = []
    for bond in map(molecule.GetBondWithIdx, range(molecule.GetNumBonds())):
        u, v = bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()
        kind = _bond(bond.GetBondType(), stereo and bond.HasProp(_CIP) and bond.GetProp(_CIP))
        bonds.append((u, v, kind) if u < v else (v, u, kind))
    bonds.sort()
    return [kind for _, _, kind in bonds], [end for bond in bonds for end in bond[:2]]


def _assign_cip(molecule: Any) -> None:
    from rdkit.Chem import rdCIPLabeler

    try:
        rdCIPLabeler.AssignCIPLabels(molecule, maxRecursiveIterations=_CIP_STEPS)
    except RuntimeError:
        raise InputError("its stereocentres are too tangled to label") from None


@cache
def _atom(
    element: str, charge: int, hydrogens: int, aromatic: bool, mass: int, cip: object
) -> Atom:
    attached = f"H{hydrogens}" if hydrogens > 1 else "H" * hydrogens
    sign = f"{charge:+}" if abs(charge) > 1 else ("", "+", "-")[charge]
    symbol = element.lower() if aromatic else element
    return Atom(element, charge, f"{mass or ''}{symbol}{attached}{sign}{_bracketed(cip)}")


@cache
def _bond(kind: object, cip: object) -> Bond:
    return Bond(order := str(kind).lower(), order + _bracketed(cip))


def _bracketed(cip: object) -> str:
    return f" ({cip})" if cip else ""


def coordinates(text: str) -> Floats:
    """RDKit's depiction, with y running downwards."""
    from rdkit.Chem import rdDepictor

    rdDepictor.Compute2DCoords(molecule := parse(text))
    points: Floats = molecule.GetConformer().GetPositions()[:, :2] * (1, -1)
    return points


def scaffold(text: str) -> str:
    """The Bemis-Murcko scaffold (rings and their links), as canonical SMILES without stereo.

    It is that of the parent molecule: a salt loses its counter-ions and its charges first.
    """
    from rdkit import Chem, rdBase
    from rdkit.Chem.MolStandardize import rdMolStandardize as standardise
    from rdkit.Chem.Scaffolds import MurckoScaffold

    Chem.RemoveStereochemistry(molecule := parse(text))
    if len(Chem.GetMolFrags(molecule)) > 1 or re.search(r"[-+]\d*\]|CHG", text):
        with rdBase.BlockLogs():
            molecule = standardise.ChargeParent(standardise.RemoveFragments(molecule), None, True)
        Chem.SanitizeMol(molecule, catchErrors=True)
    core = MurckoScaffold.GetScaffoldForMol(molecule)  # type: ignore[no-untyped-call]
    return str(Chem.MolToSmiles(core))
