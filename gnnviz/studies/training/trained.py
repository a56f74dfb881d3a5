"""A network together with what it needs to run on other graphs: δ and its feature encoding."""

import copy
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch
from pydantic import AliasChoices, BaseModel, ConfigDict, Field, model_validator

from gnnviz import limits
from gnnviz.devices import holds
from gnnviz.errors import InputError, quoted
from gnnviz.graphs.batch import Batch
from gnnviz.graphs.direction import as_given, following
from gnnviz.graphs.features import BUILT_IN, RICH_CHEMISTRY, Encoding, show
from gnnviz.graphs.graph import Direction, Floats, Graph, Ints, Value
from gnnviz.models.architectures import ModelSpec
from gnnviz.models.architectures.nn.adjacency import Adjacency
from gnnviz.models.architectures.nn.layer import Layer
from gnnviz.models.architectures.nn.predictor import Predictor, Shape
from gnnviz.models.architectures.stored import StoredSpec
from gnnviz.models.embeddings import forward
from gnnviz.models.embeddings.forward import ForwardPass, Level
from gnnviz.models.embeddings.inputs import InputScale
from gnnviz.models.embeddings.readout import pool, pooled_layers
from gnnviz.models.refinement.ranks import common_refinement, first_members


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    def to_json(self) -> str:
        """The record as a saved model holds it, with each field under its stored name."""
        return self.model_dump_json(by_alias=True)


class FeatureMap(Record):
    """One-hot over `labels`, or else numbers less `shift` and divided by `scale`.

    A structural feature comes after the graph's labels, which `base` maps.
    """

    name: str
    labels: tuple[Value, ...] = Field(default=(), max_length=limits.LABELS)
    scale: tuple[float, ...] = Field(default=(), max_length=limits.FEATURES)
    shift: tuple[float, ...] = Field(default=(), max_length=limits.FEATURES)
    base: "FeatureMap | None" = Field(
        default=None, validation_alias=AliasChoices("own", "base"), serialization_alias="own"
    )
    gaps: tuple[tuple[int, int], ...] = Field(default=(), max_length=limits.FEATURES)
    # For a missing number that `gaps` has no flag for. Versions 1 and 2 have none, and use 0.
    means: tuple[float, ...] = Field(default=(), max_length=limits.FEATURES)

    @model_validator(mode="after")
    def _check_shift(self) -> "FeatureMap":
        if len(self.shift) not in (0, len(self.scale)):
            raise ValueError("shift and scale differ in length")
        if len(self.means) not in (0, len(self.scale)):
            raise ValueError("means and scale differ in length")
        return self

    @classmethod
    def fit(cls, encoding: Encoding, training: Ints) -> "FeatureMap":
        """Among the `training` nodes, numbers get size 1 and structural features variance 1."""
        encoding.check_width()
        if not encoding.numeric:
            return cls(name=encoding.name, labels=encoding.values)
        table = np.array(encoding.values)[encoding.codes[training]]
        means = tuple(table.mean(axis=0).tolist()) if len(table) else ()
        if encoding.base and encoding.name == RICH_CHEMISTRY:  # flags, which need no scaling
            labels = cls.fit(encoding.base, encoding.codes[training])
            return cls(name=encoding.name, scale=(1.0,) * table.shape[1], base=labels)
        if encoding.base and len(table):
            # The std of a constant column is rounding noise, not 0.
            spread = np.where(np.ptp(table, axis=0) > 0, table.std(axis=0), 1)
            return cls(
                name=encoding.name,
                scale=tuple(spread.tolist()),
                shift=means,
                gaps=encoding.gaps,
                means=means,
                base=cls.fit(encoding.base, encoding.codes[training]),
            )
        largest = np.abs(table).max(axis=0, initial=0)
        scale = tuple(np.where(largest > 0, largest, 1).tolist())
        return cls(name=encoding.name, scale=scale, gaps=encoding.gaps, means=means)

    @property
    def width(self) -> int:
        return len(self.labels or self.scale) + (self.base.width if self.base else 0)

    def scaling(self) -> InputScale:
        """What is taken from each input column, and what it is then divided by."""
        count = len(self.labels or self.scale)
        shifts, divisors = (
            np.array(self.shift or [0.0] * count),
            np.array(self.scale or [1.0] * count),
        )
        if not self.base:
            return InputScale(shifts, divisors)
        first = self.base.scaling()
        return InputScale(np.append(first.shifts, shifts), np.append(first.divisors, divisors))

    def rows(self, encoding: Encoding, lenient: bool = False) -> Floats:
        """The input row for each of the encoding's values, which must be like those of training.

        If `lenient`, a label that it has never seen gets zeros.
        """
        shifts, divisors = self.scaling()
        return (self.unscaled_rows(encoding, lenient) - shifts) / divisors

    def unscaled_rows(self, encoding: Encoding, lenient: bool = False) -> Floats:
        """The input rows, with the numbers as they were given."""
        special = {self.name, encoding.name} & set(BUILT_IN)
        if bool(self.scale) != encoding.numeric or (special and self.name != encoding.name):
            kind = f"{quoted(self.name)}, numbers" if self.scale else quoted(self.name)
            raise InputError(
                f"It was trained on the features {kind}, and these are {quoted(encoding.name)}."
            )
        if self.scale:
            table = self._numbers(encoding)
            if self.base and encoding.base:
                labels = self.base.unscaled_rows(encoding.base, lenient)
                return np.hstack([labels[encoding.base.codes], table])
            return table
        place = {label: column for column, label in enumerate(self.labels)}
        if not lenient and (unknown := [v for v in encoding.values if v not in place]):
            known = ", ".join(map(show, self.labels[:8])) + (", …" if self.width > 8 else "")
            raise InputError(
                f"It has never seen {self.name} {quoted(show(unknown[0]))}; it knows {known}."
            )
        rows = np.eye(self.width + 1, self.width)
        return rows[[place.get(value, -1) for value in encoding.values]]

    def _numbers(self, encoding: Encoding) -> Floats:
        """The encoding's vectors, with the flags for missing numbers that training had."""
        table = np.array(encoding.values, float)
        width, known = table.shape[1] - len(encoding.gaps), len(self.scale) - len(self.gaps)
        if width != known:
            raise InputError(f"It was trained on vectors of length {known}, not {width}.")
        flags = dict(zip(encoding.gaps, table[:, width:].T, strict=True))
        for (start, end), missing in flags.items():
            if self.means and (start, end) not in self.gaps:
                table[missing == 1, start:end] = self.means[start:end]
        none = np.zeros(len(table))
        return np.column_stack([table[:, :width], *(flags.get(gap, none) for gap in self.gaps)])

    def about_gaps(self, encoding: Encoding) -> list[str]:
        """A note if numbers are missing where the model has no flag for that."""
        if set(encoding.gaps) <= set(self.gaps):
            return []
        stand_in = "their mean in training" if self.means else "0, as when it was saved"
        return [f"This model has no flag for those missing numbers, so it reads {stand_in}."]


def from_log(logs: Floats) -> Floats:
    """10 to each power. A wild prediction stays finite, so that it can be written as JSON."""
    return np.asarray(10.0 ** logs.clip(-300, 300))


class DataCard(Record):
    """What a model was trained on: how it reads graphs, and what it predicts."""

    features: FeatureMap
    edge_labels: FeatureMap | None
    task: str
    classes: tuple[str, ...]
    on_nodes: bool  # the classes are of nodes
    node_targets: tuple[str, ...]
    graph_targets: tuple[str, ...]
    # A prediction is output × scale + shift, the node targets' first. Version 1 has no shift.
    target_scale: tuple[float, ...]
    target_shift: tuple[float, ...] = ()
    column: str | None = None  # of the user's table, which held the target
    direction: Direction | None = None  # None where it was trained on undirected graphs
    simple: bool = False
    missing_as_zero: bool = False  # an edge without a weight weighs 0, as up to version 2
    log_target: bool = False  # the prediction is then 10 to the power of the above

    @model_validator(mode="after")
    def _check_scales(self) -> Self:
        count = len(self.node_targets) + len(self.graph_targets)
        if len(self.target_scale) != count or len(self.target_shift) not in (0, count):
            raise ValueError("the targets and their scales differ in number")
        return self

    @property
    def of_nodes(self) -> bool:
        """Whether it predicts for nodes. With targets of both kinds, the graphs' are shown."""
        return self.on_nodes or not (self.classes or self.graph_targets)

    @property
    def outputs(self) -> tuple[int, int]:
        """How many outputs a model needs for each node, and for each graph."""
        if self.classes:
            return (len(self.classes), 0) if self.on_nodes else (0, len(self.classes))
        return len(self.node_targets), len(self.graph_targets)

    def in_own_units(self, outputs: Floats) -> Floats:
        """A regressor's outputs in the targets' units. They are for all targets or the last few."""
        last = slice(-outputs.shape[1], None)
        numbers = outputs * self.target_scale[last] + (self.target_shift[last] or 0)
        return from_log(numbers) if self.log_target else numbers

    def reading(self, graph: Graph) -> Graph:
        """The graph with the direction, loops and parallel edges that its training had."""
        return following(as_given(graph), self.direction, self.simple)


class _Architecture(Record):
    spec: StoredSpec
    depth: int = Field(ge=1, le=limits.LAYERS)
    norm: bool
    delta: float = Field(gt=0)


class Card(DataCard, _Architecture):
    """All that describes a trained preset, but its weights."""

    @property
    def shape(self) -> Shape:
        return Shape(
            self.spec,
            self.depth,
            self.features.width,
            self.edge_labels.width if self.edge_labels else 0,
            self.norm,
            *self.outputs,
            deep_head=not self.classes,
            both_ways=self.direction == "both",
        )


@dataclass(frozen=True, eq=False)
class Trained:
    """Weights for `forward.run_with`. The network is in float64 and in eval mode."""

    card: Card
    network: Predictor
    lenient: bool = False  # towards labels that it has never seen

    @property
    def spec(self) -> ModelSpec:
        return self.card.spec

    @property
    def delta(self) -> float:
        return self.card.delta

    def rows(self, batch: Batch) -> Floats:
        return self.card.features.rows(batch.features, self.lenient)

    def unscaled_rows(self, batch: Batch) -> Floats:
        return self.card.features.unscaled_rows(batch.features)

    def scaling(self) -> InputScale:
        return self.card.features.scaling()

    def edge_rows(self, batch: Batch) -> Floats | None:
        if not self.card.edge_labels:
            return None
        if not batch.edge_labels:
            raise InputError("It was trained with edge labels, and they are off here.")
        if not self.spec.reads(batch.edge_input):
            raise InputError("It was trained with edge weights, which must all be above 0.")
        known, given = self.card.edge_labels, batch.edge_labels
        if known.labels and given.numeric:  # the first release one-hot encoded numbers on edges
            labels: dict[Value, Value] = {
                (x or 0,) if not isinstance(x, str | tuple) else x: x for x in known.labels
            }
            values = tuple(labels.get(value, value) for value in given.values)
            given = replace(given, values=values, numeric=False)
        return known.rows(given, self.lenient)

    def layer(self, number: int, h: torch.Tensor, graph: Adjacency) -> Layer:
        """Another device gets a fresh copy each time, since training changes these weights."""
        layer, device = self.network.layers[number - 1], h.device
        assert isinstance(layer, Layer)
        return layer if holds(device, next(layer.parameters())) else copy.deepcopy(layer).to(device)

    def run(self, batch: Batch, device: str, inputs: Level | None = None) -> ForwardPass:
        return forward.run_with(batch, self, self.card.depth, device, inputs=inputs)

    def predict(self, done: ForwardPass) -> Floats:
        """A classifier's logits, or a regressor's numbers in the targets' own units."""
        outputs = self.classify(done)[1]
        return outputs if self.card.classes else self.card.in_own_units(outputs)

    def classify(self, done: ForwardPass) -> tuple[Floats, Floats]:
        """The head's input and its logits, one row a graph or node.

        Vectors that are equal up to rounding are made equal first, and the head is applied once to
        each. So no prediction rests on noise, which is why no accuracy can pass its ceiling.
        """
        vectors, classes = [], []
        for k in pooled_layers(self.spec, done.depth):
            if self.card.of_nodes:
                level, rows = done.levels[k].classes, done.levels[k].embeddings
            else:
                pooled = pool(done, k)
                level = pooled.classes
                rows = pooled.vectors[first_members(level)[level]]
            vectors.append(rows)
            classes.append(level)
        together = common_refinement(classes)
        first = first_members(together)
        joined = np.hstack(vectors)
        head = self.network.node_head if self.card.of_nodes else self.network.graph_head
        assert head
        with torch.no_grad():
            logits = head(torch.from_numpy(joined[first]).to(next(head.parameters()).device))
        return joined, logits.cpu().numpy()[together]
