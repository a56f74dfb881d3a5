"""Molecules, through RDKit: what their atoms and bonds are called, and where they are drawn.

A molecule's text is SMILES, or a MOL block if it has several lines. Hydrogens stay implicit.
"""

import re
from functools import cache
from typing import Any, NamedTuple

from gnnviz.errors import InputError
from gnnviz.graphs.coordination import arrangements
from gnnviz.graphs.graph import Floats

_CIP = "_CIPCode"
_CIP_STEPS = 1_250_000  # about a second; a cage of equal atoms would take for ever


class Atom(NamedTuple):
    element: str
    charge: int
    chemistry: str  # such as CH3, cH for aromatic, O-, 13C or CH (R)


class Bond(NamedTuple):
    order: str
    chemistry: str  # such as single, aromatic or double (E)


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


def parts(text: str) -> tuple[list[Atom], list[tuple[int, int, Bond]]]:
    """The atoms, and the bonds in order with the lower atom first.

    Stereo is given by CIP labels, which unlike @ and / do not depend on the order of writing.
    """
    molecule = parse(text)
    arranged = {}
    if stereo := any(mark in text for mark in "@/\\\n"):
        arranged = arrangements(molecule)
        _assign_cip(molecule)

    # By index, since RDKit's own sequences of atoms and bonds are several times slower.
    atoms = [
        _atom(
            a.GetSymbol(),
            a.GetFormalCharge(),
            a.GetTotalNumHs(),
            a.GetIsAromatic(),
            a.GetIsotope(),
            stereo and (a.GetProp(_CIP) if a.HasProp(_CIP) else arranged.get(a.GetIdx())),
        )
        for a in map(molecule.GetAtomWithIdx, range(molecule.GetNumAtoms()))
    ]
    bonds = []
    for b in map(molecule.GetBondWithIdx, range(molecule.GetNumBonds())):
        u, v = b.GetBeginAtomIdx(), b.GetEndAtomIdx()
        kind = _bond(b.GetBondType(), stereo and b.HasProp(_CIP) and b.GetProp(_CIP))
        bonds.append((u, v, kind) if u < v else (v, u, kind))
    return atoms, sorted(bonds)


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
    """Bemis and Murcko's: the rings and what links them, as canonical SMILES without stereo.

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
