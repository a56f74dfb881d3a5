"""A saved model, applied to the graphs of another file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gnnviz.errors import InputError, counted, listed, on_lines, quoted
from gnnviz.graphs.batch import Batch, join
from gnnviz.graphs.features import NO_EDGE_LABELS, Encoding, attribute_of, show
from gnnviz.graphs.gaps import zero_filled
from gnnviz.graphs.graph import Collection, Floats, Graph, Ints, Value
from gnnviz.jobs.progress import report
from gnnviz.studies.training import given_splits, saved
from gnnviz.studies.training.predictions import Predicted, Units, from_outputs
from gnnviz.studies.training.provenance import (
    Attributes,
    attributes_of,
    encoding_notes,
    reader_notes,
)
from gnnviz.studies.training.targets import Targets, given_targets, targets_of
from gnnviz.studies.training.trained import Card, FeatureMap

_CHUNK_NODES = 20_000
_MOST_NAMED = 8


@dataclass(frozen=True, eq=False)
class Applied:
    units: Units
    predicted: Predicted
    unseen: tuple[str, ...]  # for each unit, its labels that the model has never seen
    notes: tuple[str, ...]
    device: str
    attributes: Attributes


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
    truth = _truth(card, collection)
    units = _units(card, collection, batch, truth.values)
    unseen: list[list[str]] = [[] for _ in units.names]
    owners = np.arange(len(batch)) if card.of_nodes else batch.graph_of
    _find_unseen(card.features, batch.features, owners, unseen)
    if card.edge_labels and batch.edge_labels:
        _find_unseen(card.edge_labels, batch.edge_labels, owners[batch.arcs.target], unseen)
    notes = [*reader_notes(collection, graphs), *truth.notes, *encoding_notes(batch)]
    notes += card.features.about_gaps(batch.features)
    if card.edge_labels and batch.edge_labels:
        notes += card.edge_labels.about_gaps(batch.edge_labels)
    if new := list(map(quoted, units.classes[len(card.classes) :])):
        count = counted(int((units.truth >= len(card.classes)).sum()), "row")
        notes.append(
            f"It never learnt the class {listed(new[:_MOST_NAMED])}, so {count} are wrong."
        )
    notes = [note.replace("; training leaves them out", "") for note in notes]
    if collection.targets and card.column and collection.target != card.column:
        notes.append(f"It predicts {quoted(card.column)}, so the file's target is not used.")
    return Applied(
        units,
        from_outputs(np.vstack(outputs), bool(card.classes)),
        tuple("; ".join(own) for own in unseen),
        (*notes, *_about_unseen(units, unseen)),
        where,
        attributes_of(batch, [card.column or "", *given_splits.columns_of(collection)]),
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
    if card.missing_as_zero and card.edge_labels:
        labelled = zero_filled(labelled, [edges] * len(labelled), "edge")
    try:
        return join(labelled, card.features.name, edges)
    except InputError as error:
        trained = f"It was trained on {card.task}, with the features {quoted(card.features.name)}."
        raise InputError(f"{trained} {error}") from None


def _truth(card: Card, collection: Collection) -> Targets:
    """The file's values of the model's own target. Any class that the model learnt is a class."""
    targets = card.graph_targets or card.node_targets
    name = card.column or (targets[0] if len(targets) == 1 else None)
    if card.of_nodes and collection.count == 1:
        collection = replace(collection, targets=None, target=name)
    elif card.of_nodes or collection.target not in (name, card.column):
        return Targets(())
    try:
        values, notes = targets_of(collection, None if card.classes else "numbers")
    except InputError as error:
        return Targets((), (f"{error} Until then the predictions are not scored.",))
    given = given_targets(collection)
    kept = [
        raw if show(raw) in card.classes and not isinstance(raw, tuple) else value
        for raw, value in zip(given, values, strict=True)
    ]
    return Targets(kept, notes if kept == list(values) else ())


def _units(card: Card, collection: Collection, batch: Batch, given: Sequence[Value]) -> Units:
    """A class that the model never learnt is added to its classes, so that it counts as wrong."""
    targets, graphs = card.graph_targets or card.node_targets, batch.graphs
    titles = tuple(graph.title or f"Graph {g}" for g, graph in enumerate(graphs))
    if not card.of_nodes:
        owners, nodes, names = np.arange(len(graphs)), None, titles
        lines = collection.lines
    else:
        owners, nodes = batch.graph_of, np.arange(len(batch)) - batch.offsets[batch.graph_of]
        prefixes = [f"{title}: " * (len(graphs) > 1) for title in titles]
        names = tuple(p + v for p, g in zip(prefixes, graphs, strict=True) for v in g.names)
        lines = collection.node_lines
    truth: Floats = np.full((len(names), max(len(targets), 1)), np.nan)
    codes = {label: code for code, label in enumerate(card.classes)}
    for row, value in enumerate(given):
        if card.classes and value is not None:
            truth[row] = codes.setdefault(show(value), len(codes))
        elif isinstance(value, int | float | tuple) and np.size(value) == len(targets):
            truth[row] = value
    places = np.array(lines or [0] * len(names), np.int64)
    rows = collection.rows if card.of_nodes == bool(collection.node_lines) else None
    return Units(tuple(codes), targets, owners, nodes, names, places, truth, rows)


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
