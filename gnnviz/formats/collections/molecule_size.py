"""Refuse a molecule that is too large, from its text alone.

RDKit finds rings as it reads, even when told not to sanitise, and the time and memory that this
takes grow with about the cube of their number.
"""

import re

from gnnviz import limits

_BRACKETS_AND_SUFFIX = re.compile(r"\[[^\]]*+\]| .*")
_RING_CLOSURE = re.compile(r"%\(\d++\)|%\d\d|\d")
_V3000_COUNTS = re.compile(r"COUNTS[ \t]++(\d{1,18})[ \t]++(\d{1,18})", re.I)
_V3000_BOND = re.compile(r"^M  V30 ++\S++ ++\S++ ++(\d++) ++(\d++)", re.M)


def check(code: str, line: int) -> None:
    """`code` is SMILES, or a MOL block if it has several lines."""
    if "\n" not in code:
        subject = f"The SMILES on line {line}"
        limits.check(len(code), limits.SMILES, "characters", subject)
        if len(code) > 2 * limits.RINGS:  # each ring is opened and closed by a number
            numbers = _RING_CLOSURE.findall(_BRACKETS_AND_SUFFIX.sub("", code))
            limits.check(len(numbers) // 2, limits.RINGS, "rings", subject)
    elif code.count("\n") > limits.RINGS:  # each atom and each bond takes a line
        subject = f"The molecule on line {line}"
        atoms, bonds, ends = _connection_table(code)
        limits.check(atoms, limits.ATOMS, "atoms", subject)
        limits.check(bonds - _tree_bonds(ends), limits.RINGS, "rings", subject)


def _connection_table(block: str) -> tuple[int, int, list[tuple[str, str]]]:
    """The numbers of atoms and bonds that a MOL block declares, and the ends of its bonds."""
    counts, *lines = block.split("\n")[3:]
    if "V3000" in counts.upper():
        body = "\n".join(lines).replace("-\nM  V30 ", "")  # a hyphen continues a line
        declared = _V3000_COUNTS.search(body)
        atoms, bonds = map(int, declared.groups()) if declared else (0, 0)
        return atoms, bonds, _V3000_BOND.findall(body.upper().partition("BEGIN BOND")[2])[:bonds]
    atoms, bonds = (int(n) if n.strip().isdecimal() else 0 for n in (counts[:3], counts[3:6]))
    return atoms, bonds, [(line[:3], line[3:6]) for line in lines[atoms : atoms + bonds]]


def _tree_bonds(ends: list[tuple[str, str]]) -> int:
    """The bonds of a spanning forest: atoms minus fragments. Every other bond closes a ring."""
    import networkx as nx

    graph = nx.Graph([(u.strip().lstrip("0"), v.strip().lstrip("0")) for u, v in ends])
    return len(graph) - nx.number_connected_components(graph)
