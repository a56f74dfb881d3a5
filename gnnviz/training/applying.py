"""A saved model, applied to the graphs of another file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gnnviz.errors import InputError, counted, listed, on_lines, quoted
from gnnviz.graphs.batch import Batch, join
from gnnviz.graphs.direction import in_use
from gnnviz.graphs.features import NO_EDGE_LABELS, Encoding, attribute_of, show
from gnnviz.graphs.graph import Collection, Floats, Graph, Ints
from gnnviz.jobs.progress import report
from gnnviz.training import saved
from gnnviz.training.predictions import Predicted, Units, from_outputs
from gnnviz.training.trained import Card, FeatureMap

_CHUNK_NODES = 20_000
_MOST_NAMED = 8


@dataclass(frozen=True, eq=False)
class Applied:
    units: Units
    predicted: Predicted
    unseen: tuple[str, ...]  # for each unit, its labels that the model has never seen
    notes: tuple[str, ...]
    device: str


def apply(file: bytes, collection: Collection, device: str = "auto") -> Applied:
    """A label that it has never seen counts as none of those that it knows."""
    trained = replace(saved.load(file), lenient=True)
    card, graphs = trained.card, collection.graphs()
    batch = _joined(card, graphs)
    lots = np.flatnonzero(np.diff(batch.offsets[:-1] // _CHUNK_NODES)) + 1
    outputs, where = [], "cpu"
    for done, chunk in enumerate(np.split(np.arange(len(graphs)), lots)):
        report(done / (len(lots) + 1), "Predicting")
        run = trained.run(batch.take(chunk), device)
        outputs.append(trained.predict(run))
        where = str(run.device)
    units = _units(card, collection, graphs, batch)
    unseen: list[list[str]] = [[] for _ in units.names]
    owners = np.arange(len(batch)) if card.of_nodes else batch.graph_of
    _find_unseen(card.features, batch.features, owners, unseen)
    if card.edge_labels and batch.edge_labels:
        _find_unseen(card.edge_labels, batch.edge_labels, owners[batch.arcs.target], unseen)
    notes = [
        *collection.notes,
        *in_use(batch.graphs[0]).notes * (len(graphs) == 1),
        *batch.features.notes,
    ]
    notes = [note.replace("; training leaves them out", "") for note in notes]
    if collection.targets and card.column and collection.target != card.column:
        notes.append(f"It predicts {quoted(card.column)}, so the file's target is not used.")
    return Applied(
        units,
        from_outputs(np.vstack(outputs), bool(card.classes)),
        tuple("; ".join(own) for own in unseen),
        (*notes, *_about_unseen(units, unseen)),
        where,
    )


def _joined(card: Card, graphs: Sequence[Graph]) -> Batch:
    """With the features and edge labels of its training, whatever the file's own are."""
    own = card.features.own
    labelled = [
        replace(card.reading(g), features=attribute_of(own.name) if own else None) for g in graphs
    ]
    edges = card.edge_labels.name if card.edge_labels else NO_EDGE_LABELS
    if card.edge_labels and not any(len(graph.edges) for graph in graphs):
        labelled = [replace(graph, edge_attributes={edges: ()}) for graph in labelled]
    try:
        return join(labelled, card.features.name, edges)
    except InputError as error:
        trained = f"It was trained on {card.task}, with the features {quoted(card.features.name)}."
        raise InputError(f"{trained} {error}") from None


def _units(card: Card, collection: Collection, graphs: Sequence[Graph], batch: Batch) -> Units:
    targets = card.graph_targets or card.node_targets
    name = card.column or (targets[0] if len(targets) == 1 else None)
    titles = tuple(graph.title or f"Graph {g}" for g, graph in enumerate(graphs))
    if not card.of_nodes:
        owners, nodes, names = np.arange(len(graphs)), None, titles
        lines, given = collection.lines, collection.targets if collection.target == name else None
    else:
        owners, nodes = batch.graph_of, np.arange(len(batch)) - batch.offsets[batch.graph_of]
        prefixes = [f"{title}: " * (len(graphs) > 1) for title in titles]
        names = tuple(p + v for p, g in zip(prefixes, graphs, strict=True) for v in g.names)
        lines = collection.node_lines
        given = graphs[0].node_attributes.get(name or "") if len(graphs) == 1 else None
    truth: Floats = np.full((len(names), max(len(targets), 1)), np.nan)
    codes = {label: code for code, label in enumerate(card.classes)}
    for row, value in enumerate(given or ()):
        if card.classes:
            truth[row] = codes.get(show(value), np.nan)
        elif isinstance(value, int | float) and len(targets) == 1:
            truth[row] = value
    places = np.array(lines or [0] * len(names), np.int64)
    return Units(card.classes, targets, owners, nodes, names, places, truth)


def _find_unseen(known: FeatureMap, given: Encoding, owners: Ints, found: list[list[str]]) -> None:
    if known.own and given.own:
        known, given = known.own, replace(given.own, codes=given.own.codes[given.codes])
    if given.numeric:
        return
    new = [code for code, value in enumerate(given.values) if value not in known.labels]
    places = np.flatnonzero(np.isin(given.codes, new))
    pairs = zip(owners[places].tolist(), given.codes[places].tolist(), strict=True)
    for owner, code in sorted(set(pairs)):
        found[owner].append(show(given.values[code]) or "none")


def _about_unseen(units: Units, unseen: Sequence[Sequence[str]]) -> list[str]:
    if not (rows := [row for row, own in enumerate(unseen) if own]):
        return []
    labels = list(dict.fromkeys(quoted(label) for row in rows for label in unseen[row]))
    labels[_MOST_NAMED:] = [f"{len(labels) - _MOST_NAMED:,} more"] * (len(labels) > _MOST_NAMED)
    where = f"first in {quoted(units.names[rows[0]])}"
    if units.lines[rows].all():
        where = on_lines(units.lines[rows].tolist())
    count = counted(len(rows), "graph" if units.nodes is None else "node")
    return [
        f"It has never seen {listed(labels)}, found in {count}, {where}. Such a label counts as "
        "none that it knows, so trust those predictions less."
    ]
