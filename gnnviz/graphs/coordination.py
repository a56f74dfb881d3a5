"""How ligands stand round a square-planar, trigonal-bipyramidal or octahedral centre.

CIP labels do not cover these, and the number in SMILES, as in @SP1, depends on the order in which
the ligands are written. Here it is the number that they get in the order of their priority.
"""

import re
from functools import cache
from itertools import groupby, permutations, product
from typing import Any

_PERMUTATION = "_chiralPermutation"


def arrangements(molecule: Any) -> dict[int, str]:
    """By atom, such as "SP2": equal for two centres exactly when their ligands stand alike."""
    from rdkit import Chem

    kinds = Chem.ChiralType
    shapes = (kinds.CHI_SQUAREPLANAR, kinds.CHI_TRIGONALBIPYRAMIDAL, kinds.CHI_OCTAHEDRAL)
    centres = [a for a in molecule.GetAtoms() if a.GetChiralTag() in shapes]
    if not (centres := [atom for atom in centres if atom.HasProp(_PERMUTATION)]):
        return {}
    ranks = Chem.CanonicalRankAtoms(molecule, breakTies=False, includeChirality=False)
    found = {}
    for atom in centres:
        ligands = [bond.GetOtherAtom(atom) for bond in atom.GetBonds()]
        keys = [(-ligand.GetAtomicNum(), ranks[ligand.GetIdx()]) for ligand in ligands]
        priorities = tuple(sorted(keys).index(key) for key in keys)
        found[atom.GetIdx()] = _arrangement(
            atom.GetChiralTag(), atom.GetUnsignedProp(_PERMUTATION), priorities
        )
    return found


@cache
def _arrangement(shape: Any, permutation: int, priorities: tuple[int, ...]) -> str:
    """Equal ligands can be numbered in several ways, and the least of their labels is taken."""
    by_priority = sorted(range(len(priorities)), key=priorities.__getitem__)
    equals = (permutations(group) for _, group in groupby(by_priority, priorities.__getitem__))
    orders = ([ligand for group in groups for ligand in group] for groups in product(*equals))
    return min(_written(shape, permutation, order) for order in orders)


def _written(shape: Any, permutation: int, order: list[int]) -> str:
    """The label in the canonical SMILES of a centre whose ligands all differ, in this order."""
    from rdkit import Chem

    star = Chem.RWMol()
    centre = star.GetAtomWithIdx(star.AddAtom(Chem.Atom("Pt")))
    for ligand in range(len(order)):
        atom = Chem.Atom("F")
        atom.SetIsotope(1 + order.index(ligand))
        star.AddBond(0, star.AddAtom(atom), Chem.BondType.SINGLE)
    centre.SetChiralTag(shape)
    centre.SetUnsignedProp(_PERMUTATION, permutation)
    return "".join(re.findall(r"@([A-Z]{2}\d*)", Chem.MolToSmiles(star)))
