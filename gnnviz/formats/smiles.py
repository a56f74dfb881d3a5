"""SMILES, through RDKit: one molecule a line, and then perhaps its name.

Atoms are labelled with their element and bonds with their type. Hydrogens stay implicit.
"""

import re
from functools import partial
from itertools import islice
from typing import Any

from gnnviz import limits
from gnnviz.errors import InputError, quoted
from gnnviz.formats import graph6
from gnnviz.formats.base import AmbiguousError, Format, Source
from gnnviz.formats.parts import numbered, usable
from gnnviz.formats.text import numbered_lines
from gnnviz.graphs.build import build
from gnnviz.graphs.graph import Collection, Graph
from gnnviz.graphs.positions import fit

_ATOM = r"Cl|Br|[BCNOPSFI]|[bcnops]|\[\d{0,3}(?:[A-Z][a-z]?|[a-z]{1,2})[@H\d+:-]{0,12}\]"
_SMILES = re.compile(rf"(?:{_ATOM}|\*)(?:{_ATOM}|[-=#$:/\\().*%\d])*+")


def looks_like(code: str) -> bool:
    """Without RDKit. An aromatic atom needs a ring, so "Bob" is no molecule."""
    if not _SMILES.fullmatch(code):
        return False
    outside = re.sub(r"\[[^\]]*+\]|Cl|Br", "", code)
    return bool(re.search(r"\d", outside)) or not re.search("[bcnops]", outside)


def _rows(text: str) -> list[tuple[int, str, str]]:
    split = ((n, line.split(None, 1)) for n, line in numbered_lines(text, ("#",)))
    return [(n, words[0], "".join(words[1:]).strip()) for n, words in split]


def _recognise(source: Source) -> bool:
    rows = list(islice(_rows(source.head), 200))
    codes = [code for _, code, _ in rows if looks_like(code)]
    if not rows or 2 * len(codes) < len(rows) or not looks_like(rows[0][1]):
        return False
    if names := [name for *_, name in rows if name]:
        # "C1 C2" and "BOS SFO" are edges. Molecules have closed rings, and nearly all have carbon.
        closed = all(len(re.findall(r"\d", re.sub(r"\[[^\]]*+\]", "", c))) != 1 for c in codes)
        organic = any(len(re.findall("[Cc]", code)) > 1 and len(code) > 2 for code in codes)
        linked = {name.split()[0] for name in names} & {code for _, code, _ in rows}
        return closed and organic and not linked and 5 * len(codes) >= 4 * len(rows)
    if not all(graph6.is_valid(code) for _, code, _ in rows):
        return len(codes) == len(rows) or not graph6.is_valid(rows[0][1])
    if len(codes) == len(rows):
        raise AmbiguousError(
            f"{quoted(codes[0])} is both SMILES and graph6.",
            {"smiles": "a molecule", "graph6": "a graph in graph6"},
        )
    return False


def _molecule(code: str) -> Any:
    from rdkit import Chem, rdBase

    with rdBase.BlockLogs():
        return Chem.MolFromSmiles(code)


def check(code: str, line: int) -> int:
    """Refuse bad SMILES, or give its number of atoms."""
    from rdkit import Chem, rdBase

    limits.check(len(code), limits.SMILES, "characters", f"The SMILES on line {line}")
    readable = code.isascii() and len(code.split()) == 1
    if readable and (molecule := _molecule(code)) is not None:
        return int(molecule.GetNumAtoms())
    with rdBase.BlockLogs():
        raw = Chem.MolFromSmiles(code, sanitize=False) if readable else None
        problems = [] if raw is None else Chem.DetectChemistryProblems(raw)
    cause = f": {' '.join(problems[0].Message().split())[:200]}" if problems else ""
    raise InputError(f"Line {line}: {quoted(code)} is not valid SMILES{cause}.")


def decode(code: str, title: str) -> Graph:
    from rdkit.Chem import rdDepictor

    molecule = _molecule(code)
    atoms, bonds = list(molecule.GetAtoms()), list(molecule.GetBonds())
    positions = None
    if 0 < len(atoms) <= limits.PAGE_NODES:
        rdDepictor.Compute2DCoords(molecule)
        positions = fit(molecule.GetConformer().GetPositions()[:, :2] * (1, -1))
    columns: dict[str, list[Any]] = {"label": [atom.GetSymbol() for atom in atoms]}
    if any(charges := [atom.GetFormalCharge() for atom in atoms]):
        columns["charge"] = charges
    return build(
        range(len(atoms)),
        [(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()) for bond in bonds],
        node_attributes=columns,
        edge_attributes={"label": [str(bond.GetBondType()).lower() for bond in bonds]},
        features="label",
        positions=positions,
        title=title,
    )


def check_total(codes: list[str]) -> None:
    """Count atoms from the text, so that too many are refused before RDKit reads any."""
    limits.check(len(codes), limits.GRAPHS, "graphs", "The file")
    letters = "".join(codes).encode().translate(None, bytes(set(range(256)) - set(b"BCNOPSFIcnos")))
    limits.check(len(letters), limits.COLLECTION_NODES, "atoms", "The file")


def _make(rows: list[tuple[int, str, str]], title: str, index: int) -> Graph:
    _, code, name = rows[index]
    return decode(code, name or numbered(title, index, len(rows)))


def _read(source: Source) -> Collection:
    text = source.text.rstrip()
    limits.check(text.count("\n") - text.count("\n\n"), limits.GRAPHS, "graphs", "The file")
    rows = _rows(text)
    if not rows:
        raise InputError("There is no molecule here: every line is blank or a comment.")
    check_total(codes := [code for _, code, _ in rows])
    kept, notes = usable(codes, [line for line, *_ in rows], check)
    make = partial(_make, [rows[i] for i in kept], source.title)
    return Collection(source.title, len(kept), make, notes=tuple(notes))


FORMATS = (Format("smiles", "SMILES", _recognise, _read),)
