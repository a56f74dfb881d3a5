"""What one PNA layer builds for one node, and what the layer costs in parameters."""

from dataclasses import dataclass

import numpy as np

from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Floats
from gnnviz.models.architectures import ModelSpec
from gnnviz.models.architectures.nn.layer import make_layer
from gnnviz.models.embeddings import forward
from gnnviz.models.embeddings.trace import trace

LAYER = 2  # the first whose input is a hidden vector, as wide as its output


@dataclass(frozen=True, eq=False)
class Blocks:
    names: tuple[str, ...]
    rows: Floats  # the node's own features, then a block for each scaler and aggregator
    output: Floats


def blocks_of(
    batch: Batch, spec: ModelSpec, node: int, delta: float, seed: int, device: str
) -> Blocks:
    stops = trace(
        forward.run_with(batch, forward.Seeded(spec, seed, delta), LAYER, device), LAYER, [node]
    ).stops
    inputs = [stop for stop in stops if stop.stage in ("input", "aggregate", "scaled")]
    rows = np.concatenate([stop.vectors for stop in inputs])
    return Blocks(tuple(stop.name for stop in inputs), rows, stops[-1].vectors[0])


def parameter_counts(spec: ModelSpec) -> dict[str, int]:
    """The parameters in a hidden layer's "messages", "updates" and "mix", without edge labels."""
    counts = dict.fromkeys(("messages", "updates", "mix"), 0)
    for name, parameter in make_layer(spec, spec.width, 0, 0, LAYER).named_parameters():
        counts[name.split(".")[0]] += parameter.numel()
    return counts
