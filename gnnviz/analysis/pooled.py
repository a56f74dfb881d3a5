"""A network's pass over a whole collection, watched layer by layer."""

from collections.abc import Callable
from dataclasses import dataclass

import torch

from gnnviz import limits
from gnnviz.analysis.forward import Seeded, run_with
from gnnviz.analysis.readout import pool
from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Ints
from gnnviz.nn.layer import Layer
from gnnviz.refinement.cancelling import Cancelled, stop_if
from gnnviz.specs import ModelSpec


@dataclass(frozen=True, kw_only=True)
class _Watched(Seeded):
    before: Callable[[int], None]

    def layer(self, number: int, inputs: int, edge_inputs: int, device: torch.device) -> Layer:
        self.before(number)
        return super().layer(number, inputs, edge_inputs, device)


def pooled_classes(
    batch: Batch,
    spec: ModelSpec,
    depth: int,
    seed: int,
    device: str,
    cancelled: Cancelled,
    progress: Callable[[float], object],
) -> tuple[list[Ints], tuple[str, ...], str]:
    """For each layer, one class a graph by its pooled vector. Then any notes, and the device."""

    def before(number: int) -> None:
        stop_if(cancelled)
        progress((number - 1) / depth)

    limits.check_whole(seed, 0, limits.SEED, "The seed")
    done = run_with(batch, _Watched(spec, seed, before=before), depth, device)
    return (
        [pool(done, k).classes for k in range(depth + 1)],
        (done.note,) if done.note else (),
        str(done.device),
    )
