"""Layers from a spec, and the tensors that they run on."""

from collections.abc import Callable

import numpy as np
import torch

from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Floats, Ints
from gnnviz.nn.gin import GINLayer
from gnnviz.nn.groups import Groups
from gnnviz.nn.layer import Layer, Wiring
from gnnviz.nn.pna import PNALayer
from gnnviz.nn.sage import SAGELayer
from gnnviz.nn.scalers import mean_log_degree
from gnnviz.nn.weights import layer_generator
from gnnviz.specs import ModelSpec

_FAMILIES: dict[str, Callable[[ModelSpec, int, int, bool, torch.Generator], Layer]] = {
    "gin": GINLayer,
    "pna": PNALayer,
    "sage": SAGELayer,
}


def make_layer(
    spec: ModelSpec, inputs: int, edge_inputs: int, seed: int, number: int, norm: bool = False
) -> Layer:
    """Layer `number`, from 1, on the CPU. `edge_inputs` is 0 where edge features are not used."""
    return _FAMILIES[spec.family](spec, inputs, edge_inputs, norm, layer_generator(seed, number))


def wire(
    batch: Batch,
    order: Ints,
    edge_rows: Floats | None,
    device: torch.device,
    delta: float | None = None,
) -> Wiring:
    """The batch's arcs on a device, taken in `order`, which must sort them by target.

    `edge_rows` holds the input for each edge label. δ is the batch's own unless one is given.
    """
    targets = np.repeat(np.arange(len(batch)), batch.degree)
    edge_index = torch.from_numpy(np.stack([batch.arcs.source[order], targets]))
    edge_index, degree = edge_index.to(device), torch.from_numpy(batch.degree)
    edge_features = None
    if edge_rows is not None and batch.arcs.labels is not None:
        edge_features = torch.from_numpy(edge_rows[batch.arcs.labels[order]]).to(device)
    groups = Groups(edge_index[1], degree.to(device), ordered=True)
    return Wiring(edge_index, groups, edge_features, delta or mean_log_degree(degree))
