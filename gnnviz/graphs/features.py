"""Starting features: one encoding, shared by all the graphs under comparison."""

import csv
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import partial
from typing import Any

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError, counted, quoted
from gnnviz.graphs.direction import in_use
from gnnviz.graphs.graph import Columns, Floats, Graph, Ints, Value

UNIFORM = "uniform"
DEGREE = "degree"
DISTANCE = "distance"
NO_EDGE_LABELS = "none"
CHEMISTRY = "chemistry"  # an attribute of a molecule's atoms, and one of its bonds
RICH_CHEMISTRY = "rich-chemistry"  # the same, with rings, hybridisation and conjugation added
EDGE_WEIGHT = "edge_weight"  # PyG's name
WEIGHTS = ("weight", EDGE_WEIGHT)  # an edge that lacks one weighs 1, as in NetworkX
MARK = "marked"  # the node attribute that `marked` sets

# These are added to a graph's own labels. Uniform and degree take their place.
STRUCTURAL: Mapping[str, str] = {
    "triangles": "how many triangles a node is in",
    "cycles": "how many cycles of 3, 4, 5 and 6 nodes a node is in",
    "4-cliques": "how many 4-cliques a node is in",
    "walks": "a random walk's chance of being back at the node after 1 to 8 steps",
    DISTANCE: "how far a node is from the nearest marked node",
}
BUILT_IN: Mapping[str, str] = {
    UNIFORM: "the same for every node",
    DEGREE: "how many neighbours a node hears from",
    **STRUCTURAL,
}
_ATTRIBUTE = "attribute:"
# On edges, whole numbers under such a name are codes. Under any other they are amounts.
_CODES = re.compile(r"label|type|bond|class|kind|categor|relation|colou?r|group|layer|(\b|_)id\b")


@dataclass(frozen=True, eq=False)
class Encoding:
    """The distinct values of a feature, and which one each node or edge has."""

    name: str
    values: tuple[Value, ...]  # sorted, so that codes do not depend on the order of the nodes
    codes: Ints
    numeric: bool = False  # vectors, not one-hot labels
    notes: tuple[str, ...] = ()
    # The labels that a structural feature is added to, with one code for each of `values`. Those
    # may then repeat, as they also do where two different fractions round to one float.
    own: "Encoding | None" = None
    # A missing number is 0 beside a flag of 1. The flags end each vector, one for each attribute
    # with gaps, and this is the range of columns that each flag speaks for.
    gaps: tuple[tuple[int, int], ...] = ()

    def check_width(self) -> None:
        """Refuse what would make too wide an input for a model."""
        first = self.values[0] if self.numeric else None
        width = len(first) if isinstance(first, tuple) else len(self.values)
        most = (limits.FEATURES, "columns") if self.numeric else (limits.LABELS, "different labels")
        limits.check(width, *most, f"The attribute {quoted(self.name)}")
        if self.own:
            self.own.check_width()

    def rows(self) -> Floats:
        """An untrained model's input, one row for each of `values`."""
        if not self.numeric:
            return self.unscaled_rows()
        scaled: Floats = np.ldexp(self.unscaled_rows(), -self.powers())
        return scaled

    def unscaled_rows(self) -> Floats:
        """The same, with the numbers as they were given."""
        self.check_width()
        if not self.numeric:
            return np.eye(max(len(self.values), 1))
        table = np.array(self.values, dtype=float)
        return np.hstack([self.own.unscaled_rows()[self.own.codes], table]) if self.own else table

    def powers(self) -> Ints:
        """For each column of `rows`, the power of two that it was divided by."""
        # Large inputs swamp the tolerance that decides equality. Dividing each column by a power
        # of two brings it into [-1, 1] without rounding, so ties between raw sums survive.
        mantissa, exponent = np.frexp(np.abs(self.unscaled_rows()).max(axis=0))
        powers: Ints = exponent.astype(np.int64) - (mantissa == 0.5)
        return powers

    def take(self, indices: Ints) -> "Encoding":
        """For just these nodes or edges, with only the values that they have."""
        used, codes = np.unique(self.codes[indices], return_inverse=True)
        values = tuple(self.values[code] for code in used.tolist())
        return replace(self, values=values, codes=codes, own=self.own and self.own.take(used))

    def label(self, index: int) -> str:
        """The value of one node or edge, as text."""
        code = int(self.codes[index])
        own = self.own.label(code) if self.own else ""
        value = self.values[code]
        if self.gaps and isinstance(value, tuple):
            flags = zip(self.gaps, value[-len(self.gaps) :], strict=True)
            missing = {column for span, flag in flags if flag for column in range(*span)}
            numbers = value[: -len(self.gaps)]
            shown = ["?" if i in missing else f"{x:g}" for i, x in enumerate(numbers[:4])]
            value = ", ".join([*shown, "…"] if numbers[4:] else shown)
        return f"{own}; {show(value)}" if own else show(value)


def choices(attributes: Collection[str], chosen: str | None = None) -> list[str]:
    """The single features of graphs with these node attributes, and `chosen` if it fits them."""
    single = [*BUILT_IN, *map(choice_of, attributes)]
    if CHEMISTRY in attributes:
        single.append(RICH_CHEMISTRY)
    if not chosen or chosen in single:
        return single
    try:
        return [*single, chosen] if columns_in(chosen, attributes) else single
    except InputError:
        return single


def columns_in(choice: str, attributes: Collection[str], owner: str = "node") -> list[str]:
    """The attributes that "a,b" or "w*" asks for together. Empty, if it is one attribute's name."""
    if choice in attributes or not re.search("[,*]", choice):
        return []
    found = []
    for part in next(csv.reader([" ".join(choice.splitlines())], skipinitialspace=True)):
        pattern = re.sub(r"[\[?]", r"[\g<0>]", name := part.strip())
        matches = (
            [name] if name in attributes else [a for a in attributes if fnmatchcase(a, pattern)]
        )
        if not matches:
            raise _no_attribute(name, attributes, owner)
        found += matches
    return list(dict.fromkeys(found))


def attributes_in(choice: str | None, attributes: Collection[str]) -> list[str]:
    """Those of these attributes that a choice of one or several asks for, if it fits them."""
    try:
        return [choice] if choice and choice in attributes else columns_in(choice or "", attributes)
    except InputError:
        return []


def together(names: Sequence[str]) -> str:
    """The choice of features that asks for these attributes."""
    if len(names) == 1:
        return choice_of(names[0])
    return ",".join('"' + n.replace('"', '""') + '"' if re.search('[,"]', n) else n for n in names)


def choice_of(name: str) -> str:
    """The choice of features that asks for this attribute, even if a built-in has its name."""
    return name if attribute_of(name) == name else _ATTRIBUTE + name


def attribute_of(choice: str) -> str | None:
    """The node attribute that a choice of features asks for, or None for a built-in."""
    built_in = choice in BUILT_IN or choice == RICH_CHEMISTRY
    return None if built_in else choice.removeprefix(_ATTRIBUTE)


def marked(graph: Graph, nodes: Iterable[int]) -> Graph:
    """The graph with these nodes, and no others, marked for the feature "distance"."""
    chosen = set(nodes)
    column = tuple(int(node in chosen) for node in range(len(graph)))
    return replace(graph, node_attributes={**graph.node_attributes, MARK: column})


def marks_of(graphs: Sequence[Graph]) -> Ints:
    """The marked nodes, numbered through the graphs. No node is ever picked arbitrarily.

    They are those whose attribute "marked" is neither missing nor 0. In a graph without that
    attribute, they are those that carry a label where others carry none.
    """
    flags: list[bool] = []
    for graph in graphs:
        labels = graph.node_attributes.get(graph.features or "", ())
        if MARK in graph.node_attributes:
            flags += map(bool, graph.node_attributes[MARK])
        elif None in labels:
            flags += [label is not None for label in labels]
        else:
            flags += [False] * len(graph)
    return np.flatnonzero(flags)


def show(value: Value) -> str:
    if isinstance(value, tuple):
        return ", ".join(f"{x:g}" for x in value[:4]) + ", …" * (len(value) > 4)
    return "" if value is None else str(value)


def uniform(count: int) -> Encoding:
    return Encoding(UNIFORM, (None,), np.zeros(count, np.int64))


def degrees(degree: Ints) -> Encoding:
    values, codes = np.unique(degree, return_inverse=True)
    return Encoding(DEGREE, tuple(values.tolist()), codes)


def structural(name: str, graphs: Sequence[Graph], own: Encoding) -> Encoding:
    """A structural feature, added to the graphs' own. Codes come from exact values, not floats."""
    from gnnviz.graphs import structure  # SciPy is slow to import

    if not len(own.codes):
        return replace(own, name=name)
    notes = list(own.notes)
    if own.name != UNIFORM:
        notes.append(f"The feature {quoted(name)} is added to {quoted(own.name)}.")
    if name == DISTANCE:
        keys = structure.distances(graphs, marks := marks_of(graphs))
        notes += _about_marks(graphs, len(marks), (structure.UNREACHED,) in keys)
    else:
        keys = structure.keys(name, graphs)
        if name != "walks" and not all(in_use(graph).is_plain for graph in graphs):
            notes.append(
                f"The feature {quoted(name)} is counted on the underlying graph, without "
                "directions, loops or parallel edges."
            )
    return _beside(name, own, keys, partial(structure.numbers, name), notes)


def rich_chemistry(graphs: Sequence[Graph], labels: Encoding) -> Encoding:
    """The vectors of `rich_chemistry.enriched` molecules, added to their atoms' labels."""
    vectors = [row for graph in graphs for row in graph.node_attributes.get(RICH_CHEMISTRY, ())]
    if not vectors:
        return replace(labels, name=RICH_CHEMISTRY)
    return _beside(RICH_CHEMISTRY, labels, vectors, lambda row: row, list(labels.notes))


def _beside(
    name: str, own: Encoding, keys: Sequence[Any], numbers: Callable[[Any], Value], notes: list[str]
) -> Encoding:
    """Numbers that follow the labels `own`. Nodes are alike if their label and their key are."""
    column = list(zip(own.codes.tolist(), keys, strict=True))
    distinct = sorted(set(column))
    code = {entry: i for i, entry in enumerate(distinct)}
    return Encoding(
        name,
        tuple(numbers(key) for _, key in distinct),
        np.array([code[entry] for entry in column], np.int64),
        numeric=True,
        notes=tuple(notes),
        own=replace(own, codes=np.array([label for label, _ in distinct], np.int64)),
    )


def _about_marks(graphs: Sequence[Graph], count: int, unreached: bool) -> list[str]:
    if not count:
        return [
            "No node is marked, so distance adds nothing. Label some nodes and not the others, "
            f"or set their attribute {quoted(MARK)} to 1."
        ]
    chosen = any(MARK in graph.node_attributes for graph in graphs)
    which = f"those with {quoted(MARK)} set" if chosen else "those with a label"
    note = f"Distance is to the nearest marked node ({which}, {count:,} in all)"
    note += ", or −1 where there is no path to one." if unreached else "."
    return [note + " Marks in different places can separate isomorphic graphs." * chosen]


def attribute(
    names: Sequence[str | None], tables: Sequence[Columns], counts: Sequence[int], owner: str
) -> Encoding:
    """Encode the attribute `names[i]` of each graph i.

    Text is labels, and vectors and numbers of which any has a fraction stay numbers. Whole numbers
    are labels on nodes, and on edges only under a name such as "type".
    """
    name = next(name for name in names if name is not None)
    known = dict.fromkeys(key for table in tables for key in table)
    if several := columns_in(name, known, owner):
        columns = {key: _column([key] * len(tables), tables, counts) for key in several}
        return _joined(name, columns, owner)
    if not any(own in table for own, table in zip(names, tables, strict=True)):
        raise _no_attribute(name, known, owner)
    column = _column(names, tables, counts)
    if not holds_numbers(name, column, owner):
        return _encoded(name, column, False, _about_missing({name: column}, owner, False))
    rows, gaps, notes = _numbers({name: column}, owner)
    if owner == "edge":
        notes.append(f"{quoted(name)} is numbers, which presets get scaled to at most 1 in size.")
    return replace(_encoded(name, rows, True, notes), gaps=gaps)


def holds_numbers(name: str, column: Sequence[Value], owner: str) -> bool:
    """Whether one attribute, taken alone, is numbers and not labels."""
    kinds = set(map(type, column))
    amounts = owner == "edge" and int in kinds and not _CODES.search(name.lower())
    return str not in kinds and (amounts or bool(kinds & {float, tuple}))


def _numbers(
    columns: dict[str, list[Value]], owner: str
) -> tuple[list[Value], tuple[tuple[int, int], ...], list[str]]:
    """Attributes of numbers as one vector a row, with its `Encoding.gaps` and its notes."""
    notes, blocks, flags, gaps, width = [], [], [], [], 0
    for name, column in columns.items():
        vectors = tuple in set(map(type, column))
        if owner == "edge" and name.lower() in WEIGHTS and not vectors and None in column:
            notes.append(f"No {quoted(name)} on {counted(column.count(None), owner)}: 1 is used.")
            column = columns[name] = [1 if weight is None else weight for weight in column]
        block = np.array(_vectors(column, name) if vectors else column, float)
        blocks.append(np.nan_to_num(block[:, None] if block.ndim == 1 else block))
        start, width = width, width + blocks[-1].shape[1]
        if None in column:
            gaps.append((start, width))
            flags.append(np.array([[value is None] for value in column], float))
    rows: list[Value] = list(map(tuple, np.hstack([*blocks, *flags]).tolist()))
    return rows, tuple(gaps), notes + _about_missing(columns, owner, True)


def _no_attribute(name: str, known: Collection[str], owner: str) -> InputError:
    if name == CHEMISTRY:
        return InputError("The features 'chemistry' are for molecules from SMILES, SDF or MOL.")
    listed = ", ".join(map(quoted, sorted(known)[:12])) + ", …" * (len(known) > 12)
    options = f"Attributes found: {listed}." if known else f"The {owner}s have no attributes."
    return InputError(f"No {owner} has an attribute {quoted(name)}. {options}")


def _column(
    names: Sequence[str | None], tables: Sequence[Columns], counts: Sequence[int]
) -> list[Value]:
    column: list[Value] = []
    for own, table, count in zip(names, tables, counts, strict=True):
        column += table[own] if own is not None and own in table else [None] * count
    return column


def _joined(name: str, columns: dict[str, list[Value]], owner: str) -> Encoding:
    """Several attributes: those of numbers as one vector, after one label for those of text."""
    kinds = {key: set(map(type, column)) for key, column in columns.items()}
    words = {key: columns.pop(key) for key, own in kinds.items() if str in own}
    notes = _about_missing(words, owner, False)
    labels = _encoded(
        name, [", ".join(map(show, row)) for row in zip(*words.values(), strict=True)], False, notes
    )
    if not columns:
        return labels
    rows, gaps, said = _numbers(columns, owner)
    notes += said
    if not words:
        return replace(_encoded(name, rows, True, notes), gaps=gaps)
    notes.append(f"{quoted(next(iter(words)))} is text, so it joins the numbers as one-hot labels.")
    return replace(_beside(name, labels, rows, lambda row: row, notes), gaps=gaps)


def _about_missing(columns: Mapping[str, list[Value]], owner: str, numeric: bool) -> list[str]:
    effect = "a flag marks that as missing" if numeric else "that counts as one more label"
    missing = {name: count for name, column in columns.items() if (count := column.count(None))}
    notes = [f"No {quoted(k)} on {counted(n, owner)}: {effect}." for k, n in missing.items()]
    return [*notes[:3], f"So too for {len(notes) - 3:,} more columns."] if notes[4:] else notes


def _encoded(name: str, column: list[Value], numeric: bool, notes: list[str]) -> Encoding:
    values = tuple(sorted(set(column), key=_order))
    code = {entry: i for i, entry in enumerate(values)}
    codes = np.fromiter(map(code.__getitem__, column), np.int64, len(column))
    return Encoding(name, values, codes, numeric, tuple(notes))


def _vectors(column: list[Value], name: str) -> list[Value]:
    rows = [(float(entry),) if isinstance(entry, int | float) else entry for entry in column]
    lengths = sorted({len(row) for row in rows if row is not None})
    if len(lengths) > 1:
        raise InputError(
            f"The attribute {quoted(name)} holds vectors of length {lengths[0]} and "
            f"{lengths[-1]}. Features must all have one length."
        )
    return [row or (0.0,) * lengths[0] for row in rows]


def _order(entry: Value) -> tuple[int, Value]:
    kinds = {type(None): 0, int: 1, float: 1, str: 2, tuple: 3}
    return kinds[type(entry)], entry
