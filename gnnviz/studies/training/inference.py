"""A saved model, applied to the graphs of another file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from gnnviz import devices
from gnnviz.comparison.methods import UsersModule
from gnnviz.comparison.methods.served import ServedModule
from gnnviz.errors import InputError, counted, listed, on_lines, quoted
from gnnviz.graphs.batch import Batch, join
from gnnviz.graphs.features import NO_EDGE_LABELS, Encoding, attribute_of, show
from gnnviz.graphs.gaps import zero_filled
from gnnviz.graphs.graph import Collection, Floats, Graph, Ints, Value
from gnnviz.jobs.progress import report
from gnnviz.models.embeddings.user_module import prints_to_standard_error, private_randomness
from gnnviz.studies.training import given_splits, saved
from gnnviz.studies.training.predictions import Predicted, Units, about_far, from_outputs
from gnnviz.studies.training.provenance import (
    Attributes,
    attributes_of,
    encoding_notes,
    reader_notes,
)
from gnnviz.studies.training.targets import Targets, given_targets, targets_of
from gnnviz.studies.training.trained import DataCard, FeatureMap
from gnnviz.studies.training.trained_module import ModuleCard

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


def apply(
    file: bytes, collection: Collection, device: str = "auto", module: UsersModule | None = None
) -> Applied:
    """A saved model's predictions. A label that it never saw counts as none that it knows.

    The weights of a user's module need that `module`. By default it is the server's of that name.
    """
    card, graphs = saved.card_of(file), collection.graphs()
    batch = _joined(card, graphs)
    if isinstance(card, ModuleCard) or module:
        name = card.name if isinstance(card, ModuleCard) else ""
        outputs, where = _run_module(file, module or ServedModule(name), batch, device)
    else:
        outputs, where = _run_preset(file, batch, device)
    predicted = from_outputs(outputs, bool(card.classes))
    if known := None if card.of_nodes else saved.training_graphs(file):
        similarity = known.nearest(batch)[0]
        predicted = replace(predicted, similarity=similarity, far=similarity < known.far_below)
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
    if not card.of_nodes and not known:
        notes.append("The file has no record of its training graphs, so there is no similarity.")
    if collection.targets and card.column and collection.target != card.column:
        notes.append(f"It predicts {quoted(card.column)}, so the file's target is not used.")
    return Applied(
        units,
        predicted,
        tuple("; ".join(labels) for labels in unseen),
        (*notes, *about_far(units, predicted), *_about_unseen(units, unseen)),
        where,
        attributes_of(batch, [card.column or "", *given_splits.columns_of(collection)]),
    )


def _run_preset(file: bytes, batch: Batch, device: str) -> tuple[Floats, str]:
    """The outputs, and the device that gave them."""
    trained = replace(saved.load(file), lenient=True)
    lots = np.flatnonzero(np.diff(batch.offsets[:-1] // _CHUNK_NODES)) + 1
    outputs, where = [], "cpu"
    for done, chunk in enumerate(np.split(np.arange(batch.graph_count), lots)):
        report(done / (len(lots) + 1), "Predicting")
        run = trained.run(batch.take(chunk), device)
        outputs.append(trained.predict(run))
        where = str(run.device)
    return np.vstack(outputs), where


def _run_module(file: bytes, module: UsersModule, batch: Batch, device: str) -> tuple[Floats, str]:
    def work(on: torch.device) -> Floats:
        trained = saved.load_module(file, module, on)
        with module.named_in_errors(), private_randomness(0, on):
            return trained.predict(batch)

    with prints_to_standard_error():
        placed = devices.in_float64(device, batch.size, work)
    return placed.value, str(placed.device)


def _joined(card: DataCard, graphs: Sequence[Graph]) -> Batch:
    """The batch with the features and edge labels of training, whatever the file would choose."""
    labels = attribute_of(card.features.base.name) if card.features.base else None
    labelled = [replace(card.reading(graph), features=labels) for graph in graphs]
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


def _truth(card: DataCard, collection: Collection) -> Targets:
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


def _units(card: DataCard, collection: Collection, batch: Batch, given: Sequence[Value]) -> Units:
    """The graphs or nodes. A class that the model never learnt is added, to count as wrong."""
    targets, graphs = card.graph_targets or card.node_targets, batch.graphs
    titles = tuple(graph.title or f"Graph {g}" for g, graph in enumerate(graphs))
    if not card.of_nodes:
        owners, nodes, names = np.arange(len(graphs)), None, titles
        lines = collection.lines
    else:
        owners, nodes = batch.graph_of, np.arange(len(batch)) - batch.offsets[batch.graph_of]
        prefixes = [f"{title}: " if graphs[1:] else "" for title in titles]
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
    return Units(tuple(codes), targets, owners, nodes, names, places, truth, rows, card.log_target)


def _find_unseen(known: FeatureMap, given: Encoding, owners: Ints, found: list[list[str]]) -> None:
    if known.base and given.base:
        known, given = known.base, replace(given.base, codes=given.base.codes[given.codes])
    if given.numeric:
        return
    new = [code for code, value in enumerate(given.values) if value not in known.labels]
    places = np.flatnonzero(np.isin(given.codes, new))
    pairs = zip(owners[places].tolist(), given.codes[places].tolist(), strict=True)
    for owner, code in sorted(set(pairs)):
        found[owner].append(show(given.values[code]) or "none")


def _about_unseen(units: Units, unseen: Sequence[Sequence[str]]) -> list[str]:
    if not (rows := [row for row, labels in enumerate(unseen) if labels]):
        return []
    labels = list(dict.fromkeys(quoted(label) for row in rows for label in unseen[row]))
    if len(labels) > _MOST_NAMED:
        labels[_MOST_NAMED:] = [f"{len(labels) - _MOST_NAMED:,} more"]
    where = f"first in {quoted(units.names[rows[0]])}"
    if units.lines[rows].all():
        where = on_lines(units.lines[rows].tolist())
    count = counted(len(rows), "graph" if units.nodes is None else "node")
    return [
        f"It has never seen {listed(labels)}, found in {count}, {where}. Such a label counts as "
        "none that it knows, so trust those predictions less."
    ]
