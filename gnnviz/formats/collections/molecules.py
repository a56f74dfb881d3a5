"""Molecules: SMILES, one a line and then perhaps its name, and SDF and MOL files.

RDKit parses each once. What is kept is a few flat arrays, which are quick to send to a worker.
"""

import re
from array import array
from collections.abc import Iterator
from functools import cache
from itertools import islice

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError, NeedsAppError, quoted
from gnnviz.formats.base import Format, Source
from gnnviz.formats.cells import Numbers
from gnnviz.formats.collections import molecule_size, records, sixbit
from gnnviz.formats.frame import Frame
from gnnviz.formats.reading import AmbiguousError
from gnnviz.formats.text import numbered_lines
from gnnviz.graphs import molecules
from gnnviz.graphs.features import CHEMISTRY
from gnnviz.graphs.graph import Collection, Graph, Value

_ATOM = r"Cl|Br|[BCNOPSFI*]|[bcnops]|\[\d{0,3}(?:[A-Z][a-z]?|[a-z]{1,2}|\*|#\d)[@A-Z\d+:-]{0,12}\]"
_SMILES = re.compile(rf"(?:{_ATOM})(?:{_ATOM}|->|<-|[-=#$:/\\().%\d])*+")
_COUNTS = re.compile(r"^[ \d]{6}[ \d]*+[Vv][23]000 *+$", re.M)
_FIELD = re.compile(r"^>.*?<(.++(?<=>)|[^>\n]++>).*+\n((?:.++\n?)*+)", re.M)


class Molecules(records.Store):
    """Many molecules in flat arrays. Each atom and bond is an index into `kinds`."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.numbers: dict[tuple[Value, ...], int] = {}
        self.kinds: list[tuple[Value, ...]] = []
        self.atoms, self.bonds, self.ends = array("i"), array("i"), array("i")
        self.first_atom, self.first_bond = array("q", [0]), array("q", [0])

    def add(self, code: str, line: int) -> int:
        block = "\n" in code
        molecule_size.check(code, line)
        try:
            atoms, bonds, ends = molecules.parts(code)
        except NeedsAppError:
            raise
        except InputError as error:
            what = (
                "this is not a valid molecule" if block else f"{quoted(code)} is not valid SMILES"
            )
            cause = f": {error}" if str(error) else ""
            raise InputError(f"Line {line}: {what}{cause}.") from None
        for kind in {*atoms, *bonds}.difference(self.numbers):
            self.numbers[kind] = len(self.kinds)
            self.kinds.append(kind)
        self.texts.append(code)
        self.atoms.fromlist(list(map(self.numbers.__getitem__, atoms)))
        self.bonds.fromlist(list(map(self.numbers.__getitem__, bonds)))
        self.ends.fromlist(ends)
        self.first_atom.append(len(self.atoms))
        self.first_bond.append(len(self.bonds))
        return len(atoms)

    def graph(self, index: int, title: str) -> Graph:
        start, end = self.first_bond[index : index + 2]
        atoms = self._columns(self.atoms[slice(*self.first_atom[index : index + 2])])
        bonds = self._columns(self.bonds[start:end])
        of_atoms = dict(zip(("label", "charge", CHEMISTRY), atoms, strict=False))
        if not any(of_atoms.get("charge", ())):
            of_atoms.pop("charge", None)
        return Graph(
            _names(len(atoms[0]) if atoms else 0),
            np.array(self.ends[2 * start : 2 * end], np.int64).reshape(-1, 2),
            of_atoms,
            dict(zip(("label", CHEMISTRY), bonds, strict=False)),
            features=CHEMISTRY if atoms else None,
            title=title,
            molecule=self.texts[index],
        )

    def _columns(self, numbers: "array[int]") -> list[tuple[Value, ...]]:
        return list(zip(*map(self.kinds.__getitem__, numbers), strict=True))


@cache
def _names(count: int) -> tuple[str, ...]:
    return tuple(map(str, range(count)))


def collection(source: Source, frame: Frame, column: int, numbers: Numbers | None) -> Collection:
    """The molecules in a column. Too many atoms are refused from the text, before RDKit runs."""
    letters = "".join(code for code in frame.columns[column] if "\n" not in code).encode()
    atoms = len(letters) - len(letters.translate(None, b"BCNOPSFIcnos"))
    limits.check(atoms, limits.COLLECTION_NODES, "atoms", "The file")
    return records.collection(source, frame, column, Molecules(), numbers)


def looks_like(code: str) -> bool:
    """Whether this could be SMILES, judged without RDKit. "Bob" is not: it has no ring."""
    if not _SMILES.fullmatch(code):
        return False
    outside = re.sub(r"\[[^\]]*+\]|Cl|Br", "", code)
    return bool(re.search(r"\d", outside)) or not re.search("[bcnops]", outside)


def organic(codes: list[str]) -> bool:
    """Whether any code has two carbons, which tells molecules from names like BOS and SFO."""
    return any(len(re.findall("[Cc]", code)) > 1 and len(code) > 2 for code in codes)


def check_pairs(rows: list[list[str]], key: str) -> None:
    """Raise `AmbiguousError` if every cell could be SMILES, since the rows may be edges."""
    if all(looks_like(cell) for cells in rows for cell in cells):
        raise AmbiguousError(
            f"{quoted(rows[0][0])} and {quoted(rows[0][1])} may be SMILES, or the names of nodes.",
            {key: "one molecule a line", "edge-list": "one edge a line"},
        )


def _rows(text: str) -> Iterator[tuple[int, str, str]]:
    """Each line's number, its SMILES and its name."""
    split = ((n, line.split(None, 1)) for n, line in numbered_lines(text, ("#",)))
    return ((n, words[0], "".join(words[1:]).strip()) for n, words in split)


def _recognise_smiles(source: Source) -> bool:
    rows = list(islice(_rows(source.head), 200))
    codes = [code for _, code, _ in rows if looks_like(code)]
    if not rows or 2 * len(codes) < len(rows) or not looks_like(rows[0][1]):
        return False
    if names := [name for *_, name in rows if name]:
        # "C1 C2" is an edge, since molecules have closed rings.
        closed = all(len(re.findall(r"\d", re.sub(r"\[[^\]]*+\]", "", c))) != 1 for c in codes)
        linked = {name.split()[0] for name in names} & {code for _, code, _ in rows}
        if not (closed and organic(codes) and not linked and 5 * len(codes) >= 4 * len(rows)):
            return False
        check_pairs([[code, name] for _, code, name in rows], "smiles")
        # With further columns it is a table, which may have a target.
        columns = all("\t" in name for *_, name in rows) or source.asked.target
        return not (columns and len(set(codes)) == len(rows) > 2)
    if not all(sixbit.is_valid(code) for _, code, _ in rows):
        return len(codes) == len(rows) or not sixbit.is_valid(rows[0][1])
    if len(codes) == len(rows):
        raise AmbiguousError(
            f"{quoted(codes[0])} is both SMILES and graph6.",
            {"smiles": "a molecule", "graph6": "a graph in graph6"},
        )
    return False


def _read_smiles(source: Source) -> Collection:
    text = source.text.rstrip()
    limits.check(text.count("\n") - text.count("\n\n"), limits.GRAPHS, "graphs", "The file")
    if not (rows := list(_rows(text))):
        raise InputError("There is no molecule here: every line is blank or a comment.")
    lines, codes, names = zip(*rows, strict=True)
    return collection(source, Frame(["smiles", "name"], list(lines), [codes, names]), 0, None)


def _read_sdf(source: Source) -> Collection:
    """Read SDF or MOL as a table, with a column for each field of the records."""
    limits.check(source.text.count("\n$$$$"), limits.GRAPHS, "graphs", "The file")
    rows, lines, line = [], [], 1
    for record in re.split(r"(?m)^\$\$\$\$.*+\n?", source.text):
        if record.strip():
            block, end, fields = record.partition("M  END")
            if counts := _COUNTS.search(block):  # pasting drops a blank title, or adds a line
                top = ["", "", "", *block[: counts.start()].split("\n")[:-1]][-3:]
                block = "\n".join([*top, block[counts.start() :]])
            row = {name[:-1]: " ".join(cell.split()) for name, cell in _FIELD.findall(fields)}
            rows.append({"title": block.partition("\n")[0].strip(), **row, "": f"{block}{end}\n"})
            lines.append(line)
        line += record.count("\n") + 1
    fields = list(dict.fromkeys(name for row in rows for name in row if name))
    limits.check(len(fields) * len(rows), limits.CELLS, "fields", "The file")
    columns = {name: [row.get(name, "") for row in rows] for name in ["", *fields]}
    columns = {name or "MOL block": cells for name, cells in columns.items() if any(cells)}
    if not rows:
        raise InputError("There is no molecule here.")
    numbers = Numbers(source.asked.decimal, notes=source.notes)
    return collection(source, Frame(list(columns), lines, list(columns.values())), 0, numbers)


FORMATS = (
    Format("sdf", "SDF or MOL", lambda s: bool(_COUNTS.search(s.head)), _read_sdf),
    Format("smiles", "SMILES", _recognise_smiles, _read_smiles),
)
