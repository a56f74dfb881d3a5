"""What a user's own module tells apart, once rounding and the order of the nodes are ruled out.

Its layers cannot be tidied one by one as a preset's are, so its noise is measured instead. It is
run again with the last bits of every layer disturbed, and again with the nodes renumbered. Only a
difference far above what those runs changed is believed.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import torch

from gnnviz import devices, limits
from gnnviz.embeddings.equality import TOLERANCE, group_rows, row_scales
from gnnviz.embeddings.user_module import UserModule, deterministic, private_randomness
from gnnviz.errors import InputError, counted
from gnnviz.graphs.batch import Batch
from gnnviz.graphs.features import UNIFORM, Encoding
from gnnviz.graphs.graph import Floats, Ints

_RENUMBERINGS = 3
_MARGIN = 100  # a difference counts from this many times the measured noise
_GROSS = 1e-3  # of the output's size: a change on renumbering that is never put down to rounding
_CHUNK_NODES = 2_000
_SAMPLE = 8  # graphs, to find out whether several can share a pass


@dataclass(frozen=True, eq=False)
class Examined:
    inputs: Floats  # one row a node
    embeddings: Floats
    node_classes: Ints
    sums: Floats  # one row a graph
    graph_classes: Ints
    order_dependent: bool
    device: str
    notes: tuple[str, ...]


def examine(
    module: torch.nn.Module,
    batch: Batch,
    seed: int = 0,
    device: str = "auto",
    progress: Callable[[float], object] = lambda share: None,
) -> Examined:
    """Graphs are compared by the sum of the module's output over their nodes."""
    limits.check_whole(seed, 0, limits.SEED, "The seed")
    if not len(batch):
        raise InputError("The graphs have no nodes for the model to run on.")

    def work(on: torch.device) -> tuple[Floats, list[Floats], list[str]]:
        with private_randomness(seed, on), deterministic(on):
            return _passes(UserModule(module, on), batch, np.random.default_rng(seed), progress)

    placed = devices.in_float64(device, batch.size, work)
    x, (out, jittered, *renumbered), notes = placed.value

    def by_graph(rows: Floats, reduce: np.ufunc = np.maximum) -> Floats:
        result = np.zeros((batch.graph_count, *rows.shape[1:]))
        present = np.diff(batch.offsets) > 0
        result[present] = reduce.reduceat(rows, batch.offsets[:-1][present])
        return result

    size, noise = by_graph(row_scales(out)), by_graph(row_scales(jittered - out))
    drift = np.max([by_graph(row_scales(other - out)) for other in renumbered], axis=0)
    rounding = np.clip(10 * _MARGIN * noise, 10 * TOLERANCE * size, _GROSS * size)
    order_dependent = bool((drift > np.maximum(rounding, TOLERANCE * size.max())).any())
    noise = np.maximum(noise, np.minimum(drift, rounding))
    if (_MARGIN * noise > _GROSS * size)[size > TOLERANCE * size.max()].any():
        notes.append("It magnifies rounding noise, so small differences are not counted.")
    scales = np.maximum(row_scales(out), _MARGIN / TOLERANCE * noise[batch.graph_of])
    sums = by_graph(out, np.add)
    return Examined(
        inputs=x,
        embeddings=out,
        node_classes=group_rows(out, scales),
        sums=sums,
        graph_classes=group_rows(sums, by_graph(scales, np.add)),
        order_dependent=order_dependent,
        device=str(placed.device),
        notes=(*notes, *filter(None, [placed.note])),
    )


def _passes(
    model: UserModule, batch: Batch, rng: np.random.Generator, progress: Callable[[float], object]
) -> tuple[Floats, list[Floats], list[str]]:
    """The input; the outputs as it is, jittered and renumbered; and notes."""
    sizes = np.diff(batch.offsets)
    present = np.flatnonzero(sizes)
    sample = present[np.unique(np.linspace(0, len(present) - 1, _SAMPLE).astype(int))]
    x, notes = _fitted_inputs(model, batch, sample[:1])
    if batch.edge_labels:
        notes.append("The model is not given the edge labels.")

    def run(graphs: Ints, keys: Floats | None = None, jitter: bool = False) -> Floats:
        return _run(model, batch, x, graphs, keys, rng if jitter else None)

    # A model that pools over all that it is given would let one graph affect another.
    alone = len(present) <= _SAMPLE or not np.allclose(
        shared := run(sample),
        np.concatenate([run(graph) for graph in sample[:, None]]),
        rtol=0,
        atol=TOLERANCE * np.abs(shared).max(),
    )
    lot = present if alone else batch.offsets[present] // _CHUNK_NODES
    chunks = np.split(present, np.flatnonzero(np.diff(lot)) + 1)
    orders = [-np.arange(len(batch), dtype=float), *rng.random((_RENUMBERINGS - 1, len(batch)))]
    parts = []
    for done, graphs in enumerate(chunks):
        progress(done / len(chunks))
        parts.append([run(graphs), run(graphs, jitter=True), *(run(graphs, o) for o in orders)])
    if len({out.shape[1] for part in parts for out in part}) > 1:
        raise InputError(f"{model.name} returns embeddings whose length depends on the graph.")
    return x, [np.concatenate(outputs) for outputs in zip(*parts, strict=True)], notes


def _run(
    model: UserModule,
    batch: Batch,
    x: Floats,
    graphs: Ints,
    keys: Floats | None = None,
    noise: np.random.Generator | None = None,
) -> Floats:
    """These graphs' embeddings, in the batch's order. The model sees that of `keys`."""
    part, nodes = batch.take(graphs), batch.nodes_in(graphs)
    order = np.lexsort((nodes if keys is None else keys[nodes], part.graph_of))
    place = np.argsort(order)
    arcs = place[np.stack([part.arcs.source, part.arcs.target])]
    # Some of PyG's aggregations need the arcs sorted by target.
    return model(x[nodes[order]], arcs[:, np.lexsort((arcs[0], arcs[1]))], noise)[place]


def _fitted_inputs(model: UserModule, batch: Batch, trial: Ints) -> tuple[Floats, list[str]]:
    """The features at the first width that the model accepts. Numbers are passed as they are."""
    features = batch.features
    x = _table(features)[features.codes]
    faults = []
    for tried in _widened(x, model.widths, features.name == UNIFORM):
        try:
            _run(model, batch, tried, trial)
        except InputError as error:
            faults.append(error)
            continue
        given, taken = counted(x.shape[1], "column"), tried.shape[1]
        padded = tried is not x and features.name != UNIFORM
        return tried, [f"The features have {given}; zeros fill the model's {taken}."] * padded
    # A fault that remains at the width that it declares says more than one about widths.
    raise faults[1] if model.widths[:1] > [x.shape[1]] else faults[0]


def _widened(x: Floats, widths: list[int], uniform: bool) -> Iterator[Floats]:
    yield x
    for width in widths[:3]:
        if width > x.shape[1]:
            yield np.pad(x, ((0, 0), (0, width - x.shape[1])), constant_values=float(uniform))


def _table(features: Encoding) -> Floats:
    if not features.numeric:
        return features.rows()
    own = [_table(features.own)[features.own.codes]] if features.own else []
    return np.hstack([*own, np.array(features.values, float)])
