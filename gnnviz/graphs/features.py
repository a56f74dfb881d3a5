"""Starting features: one encoding, shared by all the graphs under comparison."""

import csv
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial
from typing import Any

import numpy as np

from gnnviz.errors import InputError, counted, quoted
from gnnviz.graphs.direction import in_use
from gnnviz.graphs.encoding import Encoding as Encoding
from gnnviz.graphs.encoding import encoded
from gnnviz.graphs.encoding import show as show
from gnnviz.graphs.graph import Columns, Graph, Ints, Value
from gnnviz.graphs.numeric import as_vectors
from gnnviz.graphs.numeric import holds_numbers as holds_numbers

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


def uniform(count: int) -> Encoding:
    return Encoding(UNIFORM, (None,), np.zeros(count, np.int64))


def degrees(degree: Ints) -> Encoding:
    values, codes = np.unique(degree, return_inverse=True)
    return Encoding(DEGREE, tuple(values.tolist()), codes)


def structural(name: str, graphs: Sequence[Graph], labels: Encoding) -> Encoding:
    """A structural feature, added to the graphs' own. Codes come from exact values, not floats."""
    from gnnviz.graphs import structure  # SciPy is slow to import

    if not len(labels.codes):
        return replace(labels, name=name)
    notes = list(labels.notes)
    if labels.name != UNIFORM:
        notes.append(f"The feature {quoted(name)} is added to {quoted(labels.name)}.")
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
    return _beside(name, labels, keys, partial(structure.numbers, name), notes)


def rich_chemistry(graphs: Sequence[Graph], labels: Encoding) -> Encoding:
    """The vectors of `rich_chemistry.enriched` molecules, added to their atoms' labels."""
    vectors = [row for graph in graphs for row in graph.node_attributes.get(RICH_CHEMISTRY, ())]
    if not vectors:
        return replace(labels, name=RICH_CHEMISTRY)
    return _beside(RICH_CHEMISTRY, labels, vectors, lambda row: row, list(labels.notes))


def _beside(
    name: str,
    labels: Encoding,
    keys: Sequence[Any],
    numbers: Callable[[Any], Value],
    notes: list[str],
) -> Encoding:
    """Encode numbers after `labels`. Two nodes are alike if their labels and keys are equal."""
    column = list(zip(labels.codes.tolist(), keys, strict=True))
    distinct = sorted(set(column))
    code = {entry: i for i, entry in enumerate(distinct)}
    return Encoding(
        name,
        tuple(numbers(key) for _, key in distinct),
        np.array([code[entry] for entry in column], np.int64),
        numeric=True,
        notes=tuple(notes),
        base=replace(labels, codes=np.array([label for label, _ in distinct], np.int64)),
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
    if chosen:
        note += " Marks in different places can separate isomorphic graphs."
    return [note]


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
    if not any(chosen in table for chosen, table in zip(names, tables, strict=True)):
        raise _no_attribute(name, known, owner)
    column = _column(names, tables, counts)
    if not holds_numbers(name, column, owner):
        return encoded(name, column, False, _about_missing({name: column}, owner, False))
    rows, gaps, notes = _numbers({name: column}, owner)
    if owner == "edge":
        notes.append(f"{quoted(name)} holds numbers. Presets get them scaled to at most 1 in size.")
    return replace(encoded(name, rows, True, notes), gaps=gaps)


def _numbers(
    columns: dict[str, list[Value]], owner: str
) -> tuple[list[Value], tuple[tuple[int, int], ...], list[str]]:
    """Attributes of numbers as one vector a row, with its `Encoding.gaps` and its notes."""
    notes = []
    for name, column in columns.items():
        is_weight = owner == "edge" and name.lower() in WEIGHTS
        if is_weight and None in column and tuple not in set(map(type, column)):
            notes.append(f"No {quoted(name)} on {counted(column.count(None), owner)}: 1 is used.")
            columns[name] = [1 if weight is None else weight for weight in column]
    return *as_vectors(columns), notes + _about_missing(columns, owner, True)


def _no_attribute(name: str, known: Collection[str], owner: str) -> InputError:
    if name == CHEMISTRY:
        return InputError("The features 'chemistry' are for molecules from SMILES, SDF or MOL.")
    listed = ", ".join(map(quoted, sorted(known)[:12])) + (", …" if len(known) > 12 else "")
    options = f"Attributes found: {listed}." if known else f"The {owner}s have no attributes."
    return InputError(f"No {owner} has an attribute {quoted(name)}. {options}")


def _column(
    names: Sequence[str | None], tables: Sequence[Columns], counts: Sequence[int]
) -> list[Value]:
    column: list[Value] = []
    for name, table, count in zip(names, tables, counts, strict=True):
        column += table[name] if name is not None and name in table else [None] * count
    return column


def _joined(name: str, columns: dict[str, list[Value]], owner: str) -> Encoding:
    """Several attributes: those of numbers as one vector, after one label for those of text."""
    kinds = {key: set(map(type, column)) for key, column in columns.items()}
    words = {key: columns.pop(key) for key, types in kinds.items() if str in types}
    notes = _about_missing(words, owner, False)
    labels = encoded(
        name, [", ".join(map(show, row)) for row in zip(*words.values(), strict=True)], False, notes
    )
    if not columns:
        return labels
    rows, gaps, said = _numbers(columns, owner)
    notes += said
    if not words:
        return replace(encoded(name, rows, True, notes), gaps=gaps)
    notes.append(f"{quoted(next(iter(words)))} is text, so it joins the numbers as one-hot labels.")
    return replace(_beside(name, labels, rows, lambda row: row, notes), gaps=gaps)


def _about_missing(columns: Mapping[str, list[Value]], owner: str, numeric: bool) -> list[str]:
    effect = "a flag marks that as missing" if numeric else "that counts as one more label"
    missing = {name: count for name, column in columns.items() if (count := column.count(None))}
    notes = [f"No {quoted(k)} on {counted(n, owner)}: {effect}." for k, n in missing.items()]
    return [*notes[:3], f"So too for {len(notes) - 3:,} more columns."] if notes[4:] else notes
