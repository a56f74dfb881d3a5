"""What a result is of: the attributes that were read or left unused, and the reader's notes."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gnnviz.errors import counted
from gnnviz.graphs.batch import Batch
from gnnviz.graphs.direction import in_use
from gnnviz.graphs.features import CHEMISTRY, Encoding, attribute_of, attributes_in
from gnnviz.graphs.graph import Collection, Columns, Graph

_MOST_NOTES = 5  # about single graphs


class Attributes(NamedTuple):
    """The attributes that were read, and those that were not: of nodes, and then of edges.

    An edge attribute that shares its name with a node attribute has "(edges)" after it.
    """

    inputs: tuple[str, ...]
    unused: tuple[str, ...]


def attributes_of(batch: Batch, aside: Iterable[str] = (), reads_edges: bool = True) -> Attributes:
    """What a batch feeds a model. `aside` are the node attributes of the target and the split."""
    of_nodes = _read([graph.node_attributes for graph in batch.graphs], batch.features)
    of_edges = _read(
        [graph.edge_attributes for graph in batch.graphs],
        batch.edge_labels if reads_edges else None,
    )
    skipped = set(aside)
    read = {name: used for name, used in of_nodes.items() if used or name not in skipped}
    taken = {name for graph in batch.graphs for name in graph.node_attributes}
    read |= {f"{name} (edges)" if name in taken else name: of_edges[name] for name in of_edges}
    inputs = tuple(name for name in read if read[name])
    return Attributes(inputs, tuple(name for name in read if not read[name]))


def _read(tables: Sequence[Columns], encoding: Encoding | None) -> dict[str, bool]:
    """Whether each attribute is in the encoding. Those that another holds are left out.

    Chemistry holds the label and the charge, and a label of several columns holds each of them.
    """
    known = dict.fromkeys(name for table in tables for name in table)
    choices = [encoding.name, *([encoding.base.name] if encoding.base else [])] if encoding else []
    used = {name for choice in choices for name in attributes_in(attribute_of(choice), known)}
    held = {"label", "charge"} - used if CHEMISTRY in used else set()
    if "label" in used:
        held |= {name for name in known if re.fullmatch(r"label \d+", name)} - used
    return {name: name in used for name in known if name not in held}


def reader_notes(collection: Collection, graphs: Sequence[Graph]) -> tuple[str, ...]:
    """The notes on the whole file, then the commonest of those on its graphs."""
    if len(graphs) == 1:
        return (*collection.notes, *in_use(graphs[0]).notes)
    counts = Counter(note for graph in graphs for note in dict.fromkeys(in_use(graph).notes))
    notes = [f"In {counted(n, 'graph')}: {note}" for note, n in counts.most_common(_MOST_NOTES)]
    if len(counts) > _MOST_NOTES:
        notes.append(f"There are {len(counts) - _MOST_NOTES:,} more notes on single graphs.")
    return (*collection.notes, *notes)


def encoding_notes(batch: Batch) -> tuple[str, ...]:
    return (*batch.features.notes, *(batch.edge_labels.notes if batch.edge_labels else ()))


def scored(train: int = 0, validation: int = 0, test: int = 0) -> dict[str, int]:
    """The field `scored` of a result: its number of rows in each part."""
    return {"train": train, "validation": validation, "test": test}
