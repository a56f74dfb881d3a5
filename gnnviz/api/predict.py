"""`predict`, and the predictions that it and `train` give."""

import os
import pathlib
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from gnnviz.api.inputs import Path, collection_of, is_graph, one_graph, users_module
from gnnviz.errors import InputError, quoted
from gnnviz.formats.archives import contents
from gnnviz.formats.files import within
from gnnviz.graphs.graph import Collection
from gnnviz.outputs import write
from gnnviz.studies.training import provenance
from gnnviz.studies.training.predictions import Predicted, Units
from gnnviz.studies.training.splits import PARTS
from gnnviz.studies.training.task import has_target


@dataclass(frozen=True, eq=False)
class Predictions:
    """One entry for each graph that could be read, or for each node.

    Attributes:
        predictions: A class's name, or a number in the target's own units. With several targets, a
            list of those.
        targets: The same as the file gives it, or None.
        names: As in the file.
        lines: In the file, or None.
        splits: "train", "validation" or "test"; None for what was in no split.
        inputs: The node and edge attributes that the model read.
        unused: Those that it did not.
        scored: How many rows have a target, in each part. Without a split, all are "test".
        notes: Among them, the rows that could not be read, and labels that the model never saw.
        similarity: For a graph, its normalised WL kernel with the nearest training graph, from 0
            to 1. None for a node, or where the saved model has no record of those graphs.
        far: Whether that is so low that the prediction should not be trusted.
    """

    predictions: tuple[Any, ...]
    targets: tuple[Any, ...]
    names: tuple[str, ...]
    lines: tuple[int | None, ...]
    splits: tuple[str | None, ...]
    inputs: tuple[str, ...]
    unused: tuple[str, ...]
    scored: dict[str, int]
    notes: tuple[str, ...]
    similarity: tuple[float | None, ...]
    far: tuple[bool, ...]
    _units: Units = field(repr=False)
    _predicted: Predicted = field(repr=False)
    _unseen: tuple[str, ...] = field(repr=False)

    def save(self, path: Path) -> None:
        """Write the predictions as CSV."""
        from gnnviz.exports.tables import predictions_csv

        write(path, predictions_csv(self._units, self._predicted, self._unseen))

    def _repr_html_(self) -> str:
        from gnnviz.figures import notebook
        from gnnviz.views.train import mistakes

        found = (self._units, self._predicted)
        lead = mistakes.overview(*found) + mistakes.first_rows(*found, self._unseen)
        return notebook.whole(lead, [], self.notes, None)


def predictions_of(
    units: Units,
    predicted: Predicted,
    notes: tuple[str, ...],
    attributes: provenance.Attributes,
    unseen: tuple[str, ...] = (),
) -> Predictions:
    def spelled(rows: list[list[float]]) -> tuple[Any, ...]:
        return tuple([*map(units.spell, row)] if row[1:] else units.spell(row[0]) for row in rows)

    count, parts = len(units.names), predicted.parts[has_target(units.truth)]
    if (predicted.parts < 0).all():
        scored = provenance.scored(test=len(parts))
    else:
        scored = provenance.scored(*(int(np.sum(parts == part)) for part in range(3)))
    return Predictions(
        spelled(predicted.values.tolist()),
        spelled(units.truth.tolist()),
        units.names,
        tuple(line or None for line in units.lines.tolist()),
        tuple((*PARTS, None)[part] for part in predicted.parts.tolist()),
        *attributes,
        scored,
        notes,
        (None,) * count if predicted.similarity is None else tuple(predicted.similarity.tolist()),
        (False,) * count if predicted.far is None else tuple(predicted.far.tolist()),
        units,
        predicted,
        unseen,
    )


def predict(
    saved: Any, graphs: Any, *, model: Any = None, device: str = "auto", **reading: Any
) -> Predictions:
    """Apply a trained model to other graphs.

    `saved` is the path of a saved model, or what `train` returned. `graphs` is a path, a list of
    graphs or one graph; a path is read as by `load`, with its keywords. The model brings its own
    choice of features, direction and simple. A file holds no code, so the saved weights of a torch
    module need that module, its class or its function as `model`.
    """
    module = None if model is None else users_module(model, None)
    if model is not None and not module:
        raise InputError(
            "model is for the torch module whose weights were saved, not for a preset."
        )
    if isinstance(saved, str | os.PathLike):
        with within(os.fspath(saved)):
            file = contents(pathlib.Path(saved))
    elif hasattr(saved, "_file"):
        file, module = saved._file(), module or saved._module()
    else:
        raise InputError(
            f"The model is a saved one's path or what train returned, not a {type(saved).__name__}."
        )
    from gnnviz.studies.training.inference import apply
    from gnnviz.studies.training.saved import card_of
    from gnnviz.studies.training.trained_module import ModuleCard

    card = card_of(file)
    if isinstance(card, ModuleCard) and not module:
        raise InputError(
            f"These are the weights of the module {quoted(card.name, 200)}, and a saved model "
            "holds no code. Give the module too: --model FILE.py:NAME, or in Python model=."
        )
    direction, simple = reading.pop("direction", None), reading.pop("simple", False)
    if direction not in (None, card.direction or "in") or (simple and not card.simple):
        raise InputError(
            "A model reads graphs as it did in training: leave out direction and simple."
        )
    if is_graph(graphs):
        collection = one_graph(graphs, card.column or "y", missing=reading.get("missing"))
    else:
        collection = _with_truth(graphs, card.column, reading)
    done = apply(file, collection, str(device), module)
    return predictions_of(done.units, done.predicted, done.notes, done.attributes, done.unseen)


def _with_truth(graphs: Any, column: str | None, reading: dict[str, Any]) -> Collection:
    """The graphs, with the targets that the caller names, or else the column that was learnt."""
    if reading.get("target") is not None:
        found = collection_of(graphs, **reading)
        return replace(found, target=column) if found.targets else found
    if column and isinstance(graphs, str | os.PathLike):
        with suppress(InputError):  # a new file need not have that column
            aimed: dict[str, Any] = reading | {"target": column}
            return collection_of(graphs, **aimed)
    return collection_of(graphs, **reading)
