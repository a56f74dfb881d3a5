"""A user's module with what it needs to predict: how it is called, and any head that was added."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Literal, Self

import numpy as np
import torch
from pydantic import Field, model_validator
from torch import Tensor, nn

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.graphs.batch import Batch
from gnnviz.graphs.features import EDGE_WEIGHT, Encoding
from gnnviz.graphs.graph import Floats, Ints
from gnnviz.models.embeddings.factories import Sizes
from gnnviz.models.embeddings.signatures import Call, Form, joined_rows
from gnnviz.models.embeddings.user_module import UserModule
from gnnviz.studies.training.trained import DataCard, FeatureMap, Record

Role = Literal["x", "edge_index", "batch", "edge_attr", "edge_weight", "data"]
Width = Annotated[int, Field(ge=0, le=limits.LABELS + limits.FEATURES)]
_CHUNK_NODES = 4_000


class Input(Record):
    """How features or edge labels become one of the module's inputs.

    Attributes:
        table: A row for each label of training, or if it is `constant` one row for all.
        columns: For numbers, the range of them that is passed. Zeros fill the `width`.
        whole: Whether it is whole numbers, and `flat` whether it has one dimension.
    """

    table: tuple[tuple[float, ...], ...] = ()
    constant: bool = False
    columns: tuple[int, int] = (0, 0)
    width: Width
    whole: bool
    flat: bool

    @classmethod
    def of(cls, role: str, form: Form, encoding: Encoding | None) -> "Input":
        rows = form.table.reshape(len(form.table), -1)
        width, whole, flat = rows.shape[1], rows.dtype.kind == "i", form.table.ndim == 1
        if not form.given or not encoding or not encoding.numeric:
            table = tuple(map(tuple, rows.tolist()))
            return cls(table=table, constant=not form.given, width=width, whole=whole, flat=flat)
        count = encoding.unscaled_rows().shape[1]
        columns = (count - 1, count) if role == "edge_weight" else (0, count)
        if role == "edge_attr" and encoding.name.endswith(f",{EDGE_WEIGHT}"):
            columns = (0, count - 1)
        return cls(columns=columns, width=width, whole=whole, flat=flat)

    def form(self, known: FeatureMap | None, encoding: Encoding | None) -> Form:
        """The input for another batch's values. A label that training never saw gets zeros."""
        if self.constant:
            rows = np.array(self.table)
        elif not known or not encoding:
            raise InputError("It was trained with edge labels, and these graphs have none.")
        elif self.table:
            rows = known.unscaled_rows(encoding, lenient=True) @ np.array(self.table)
        else:
            rows = known.unscaled_rows(encoding, lenient=True)[:, slice(*self.columns)]
            rows = np.pad(rows, ((0, 0), (0, self.width - rows.shape[1])))
        rows = rows.astype(np.int64) if self.whole else rows
        return Form(rows[:, 0] if self.flat else rows, "as in training", not self.constant)


class ModuleCard(DataCard):
    """All that describes a trained module, but its code and its weights.

    Attributes:
        sizes: The values that its constructor was offered, as `Sizes`.
        positional: This and the next five are the fields of its `Call`.
        widths: Of its rows for nodes and for graphs.
        heads: The weights of its `Heads`, as one vector.
    """

    name: str = Field(max_length=1000)
    sizes: tuple[Width, Width, Width, Annotated[int, Field(ge=1, le=limits.LAYERS)], float]
    positional: tuple[Role, ...]
    named: dict[str, Role]
    inputs: dict[Literal["x", "edge_attr", "edge_weight"], Input]
    of_node_rows: str | None
    of_graph_rows: str | None
    batches: bool
    widths: tuple[Width, Width]
    heads: tuple[float, ...] = ()

    @model_validator(mode="after")
    def _check_inputs(self) -> Self:
        roles = {"x", *self.positional, *self.named.values()} - {"edge_index", "batch", "data"}
        if not roles <= set(self.inputs):
            raise ValueError("an input of the module is not described")
        for role, given in self.inputs.items():
            known = self.features if role == "x" else self.edge_labels
            rows = 1 if given.constant else len(known.labels) if known else 0
            shapes = [len(row) for row in given.table]
            start, end = given.columns
            if shapes != [given.width] * rows or not 0 <= start <= end <= start + given.width:
                raise ValueError(f"the input {role} does not fit the features")
        return self

    @property
    def built_with(self) -> Sizes:
        return Sizes(*self.sizes)

    def call(self, model: UserModule, batch: Batch) -> Call:
        """The way to call the module on this batch."""
        forms = {
            role: given.form(self.features, batch.features)
            if role == "x"
            else given.form(self.edge_labels, batch.edge_labels)
            for role, given in self.inputs.items()
        }
        return Call(
            model,
            self.positional,
            self.named,
            forms["x"],
            forms.get("edge_attr"),
            forms.get("edge_weight"),
            self.of_node_rows,
            self.of_graph_rows,
            self.batches,
        )


class Heads(nn.Module):
    """From a module's rows to one output for each class or target.

    Rows of that width are used as they are, and so is one logit for two classes. Any others go
    through a linear layer. A module that gives only node rows has them summed over each graph.
    """

    def __init__(self, card: ModuleCard) -> None:
        super().__init__()
        self.pools = card.of_graph_rows is None
        self.outputs = card.outputs
        widths = (card.widths[0], card.widths[0 if self.pools else 1])
        shared = self.pools and all(self.outputs)  # one table cannot be both answers

        def head(width: int, outputs: int) -> nn.Module:
            if not outputs or (width == outputs and not shared):
                return nn.Identity()
            if width == 1 and len(card.classes) == 2:
                return nn.ConstantPad1d((1, 0), 0.0)
            return nn.Linear(width, outputs)

        self.of_nodes, self.of_graphs = map(head, widths, self.outputs)

    def pooled(self, nodes: Tensor, graphs: Tensor, graph_of: Tensor) -> Tensor:
        """One row a graph, before the head."""
        if not self.pools:
            return graphs
        return nodes.new_zeros(len(graphs), nodes.shape[1]).index_add(0, graph_of, nodes)

    def forward(self, nodes: Tensor, graphs: Tensor, graph_of: Tensor) -> tuple[Tensor, Tensor]:
        """One row a node, and one a graph. Those that the task does not ask for are empty."""
        of_graphs = self.of_graphs(self.pooled(nodes, graphs, graph_of))
        return self.of_nodes(nodes)[:, : self.outputs[0]], of_graphs[:, : self.outputs[1]]

    def vector(self) -> tuple[float, ...]:
        return tuple(x for weight in self.parameters() for x in weight.ravel().tolist())

    def restore(self, vector: tuple[float, ...]) -> None:
        if len(vector) != sum(weight.numel() for weight in self.parameters()):
            raise InputError("The saved head does not fit the model that the file describes.")
        values = torch.tensor(vector, dtype=torch.float64)
        nn.utils.vector_to_parameters(values, self.parameters())


def passes(batch: Batch, graphs: Ints, together: bool) -> list[Ints]:
    """The places among `graphs` of those that share each call. An empty graph is in none."""
    sizes = np.diff(batch.offsets)[graphs]
    present = np.flatnonzero(sizes)
    lots = (np.cumsum(sizes) - sizes)[present] // _CHUNK_NODES if together else present
    return np.split(present, np.flatnonzero(np.diff(lots)) + 1) if len(present) else []


@dataclass(frozen=True, eq=False)
class TrainedModule:
    """The module in float64 and in eval mode, and its heads in float64 on the CPU."""

    card: ModuleCard
    model: UserModule
    heads: Heads

    def load(self, weights: Mapping[str, Tensor]) -> None:
        try:
            self.model.module.load_state_dict(weights)
        except RuntimeError:
            raise InputError(
                f"The saved weights do not fit it. They are those of {self.card.name}, so give "
                "that class with the same arguments."
            ) from None

    def run(self, batch: Batch) -> tuple[Floats, tuple[Floats, Floats]]:
        """The rows that the head is given, and the outputs for the nodes and for the graphs."""
        call, everything = self.card.call(self.model, batch), np.arange(batch.graph_count)
        lots = passes(batch, everything, call.batches)
        of_nodes, of_graphs = (
            np.zeros((count, width))
            for count, width in zip((len(batch), batch.graph_count), self.card.widths, strict=True)
        )
        if lots:
            nodes, graphs = joined_rows([call.rows(batch, lot) for lot in lots])
            if (nodes.shape[1], graphs.shape[1]) != self.card.widths:
                raise InputError("its output does not have the width that it had in training.")
            of_nodes, of_graphs[np.concatenate(lots)] = nodes, graphs
        given = tuple(map(torch.from_numpy, (of_nodes, of_graphs, batch.graph_of)))
        with torch.no_grad():
            vectors = given[0] if self.card.of_nodes else self.heads.pooled(*given)
            for_nodes, for_graphs = self.heads(*given)
        return vectors.numpy(), (for_nodes.numpy(), for_graphs.numpy())

    def predict(self, batch: Batch) -> Floats:
        """A classifier's logits, or a regressor's numbers in the targets' units."""
        outputs = self.run(batch)[1][0 if self.card.of_nodes else 1]
        return outputs if self.card.classes else self.card.in_own_units(outputs)
