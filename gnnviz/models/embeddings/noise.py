"""What a user's own module tells apart, once rounding, chance and node order are ruled out.

Its layers cannot be tidied one by one as a preset's are, so its noise is measured instead. It is
run again unchanged, again with the last bits of every layer disturbed, and again with the nodes
renumbered. Only a difference far above what those runs changed is believed.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import torch

from gnnviz import devices, limits
from gnnviz.errors import InputError, quoted
from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Floats, Ints
from gnnviz.models.embeddings.equality import (
    MARGIN,
    RENUMBERINGS,
    TOLERANCE,
    group_rows,
    row_scales,
)
from gnnviz.models.embeddings.factories import built
from gnnviz.models.embeddings.signatures import Call, work_out
from gnnviz.models.embeddings.user_module import UserModule, deterministic, private_randomness

_GROSS = 1e-3  # of the output's size: a change on renumbering that is never put down to rounding
_CHUNK_NODES = 2_000
_SAMPLE = 8  # graphs, to find out whether several can share a pass
Fault = Literal["randomness", "order"]
Rows = tuple[Floats, Floats]  # one a node, and one a graph; either may have no columns


@dataclass(frozen=True, eq=False)
class Examined:
    """What a module's runs on a batch show.

    Where the module gives no rows for nodes, each node has its graph's.
    """

    inputs: Floats  # one row a node
    embeddings: Floats
    node_classes: Ints
    of_nodes: bool
    vectors: Floats  # one row a graph: the module's own, or else the sum of its nodes'
    graph_classes: Ints
    fault: Fault | None  # what changes its output for one and the same graph
    ignores_edges: bool  # their labels, where the graphs have any
    device: str
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class _Measured:
    scales: Floats  # for `group_rows`
    fault: Fault | None
    magnified: bool


@contextmanager
def _prints_to_standard_error() -> Iterator[None]:
    """Send the module's prints to standard error, so that they do not spoil a command's JSON."""
    with redirect_stdout(sys.stderr):
        yield


@_prints_to_standard_error()
def examine(
    given: Any,
    weights: str | None,
    batch: Batch,
    seed: int = 0,
    device: str = "auto",
    progress: Callable[[float], object] = lambda share: None,
) -> Examined:
    limits.check_whole(seed, 0, limits.SEED, "The seed")
    if not len(batch):
        raise InputError("The graphs have no nodes for the model to run on.")
    module, notes = built(given, batch, seed)
    sizes = np.diff(batch.offsets)
    present = np.flatnonzero(sizes)
    # Code with `x.squeeze()` fails on a lone node, unless other graphs share its pass.
    usual = np.flatnonzero(sizes > 2) if sizes.max() > 2 else present
    sample = usual[np.unique(np.linspace(0, len(usual) - 1, _SAMPLE).astype(int))]

    def work(on: torch.device) -> tuple[Call, list[Rows], bool, bool]:
        with private_randomness(seed, on), deterministic(on):
            try:
                model = UserModule(module, on, weights)
            except InputError as error:
                raise InputError(" ".join([str(error), *notes])) from error
            call = work_out(model, batch, sample[sizes[sample].argmax()])
            before = torch.get_rng_state()
            try:
                runs = _passes(call, batch, sample, np.random.default_rng(seed), progress)
            except InputError as error:
                raise InputError(f"{call.model.name} failed as {call.spelled}: {error}") from error
            draws = not torch.equal(before, torch.get_rng_state())
            return call, runs, draws, bool(batch.edge_labels) and _blind(call, batch, sample)

    placed = devices.in_float64(device, batch.size, work)
    call, runs, draws, blind = placed.value
    out, vectors = runs[0][0], np.zeros((batch.graph_count, runs[0][1].shape[1]))
    vectors[present] = runs[0][1]
    of_nodes = _measure([run[0] for run in runs], batch.offsets[present])
    of_graphs = _measure([run[1] for run in runs], np.arange(len(present)))
    scales = np.zeros(batch.graph_count)
    if call.of_graphs is None:
        vectors = np.zeros((batch.graph_count, out.shape[1]))
        vectors[present] = np.add.reduceat(out, batch.offsets[present])
        scales[present] = np.add.reduceat(of_nodes.scales, batch.offsets[present])
    else:
        scales[present] = of_graphs.scales
    classes, has_nodes = group_rows(vectors, scales), call.of_nodes is not None

    fault = of_nodes.fault or of_graphs.fault

    notes.append(call.describe())
    if weights:
        notes.append(f"Its weights are those of {quoted(weights, 200)}.")
    if weights and any(form and form.ranked for form in (call.x, call.edge_attr)):
        notes.append(
            "Labels are numbered among those of these graphs alone, which may not be as in its "
            "training. To be sure, give PyG graphs with the x that it was trained on."
        )
    if blind:
        given_them = call.edge_attr or (call.edge_weight and call.edge_weight.given)
        notes.append(f"The model {'ignores' if given_them else 'is not given'} the edge labels.")
    if (of_nodes.magnified or of_graphs.magnified) and not fault:
        notes.append("It magnifies rounding noise, so small differences are not counted.")
    return Examined(
        inputs=call.x.at(batch.features.codes, len(batch)).reshape(len(batch), -1).astype(float),
        embeddings=out if has_nodes else vectors[batch.graph_of],
        node_classes=group_rows(out, of_nodes.scales) if has_nodes else classes[batch.graph_of],
        of_nodes=has_nodes,
        ignores_edges=blind,
        vectors=vectors,
        graph_classes=classes,
        fault="randomness" if fault and draws else fault,  # two runs can agree by chance
        device=str(placed.device),
        notes=(*notes, *filter(None, [placed.note])),
    )


def _blind(call: Call, batch: Batch, sample: Ints) -> bool:
    """Whether its outputs stay as they are when each edge gets another of the labels."""
    forms = {"edge_attr": call.edge_attr, "edge_weight": call.edge_weight}
    swapped: dict[str, Any] = {
        role: replace(form, table=np.roll(form.table, 1, axis=0))
        for role, form in forms.items()
        if form and form.given
    }
    if not swapped or any(len(form.table) < 2 for form in swapped.values()):
        return not swapped
    ways = (call, replace(call, **swapped))
    before, after = (_joined([way.rows(batch, g) for g in sample[:, None]]) for way in ways)
    return all(map(np.array_equal, before, after))


def _measure(runs: Sequence[Floats], starts: Ints) -> _Measured:
    """The noise in a module's rows, and what causes it.

    `runs` holds the rows of a plain, a repeated, a jittered and the renumbered passes. The graphs
    begin at `starts`.
    """
    out, again, jittered, *renumbered = runs

    def largest(rows: Floats) -> Floats:
        return np.maximum.reduceat(row_scales(rows), starts)

    size, noise = largest(out), largest(jittered - out)
    drift = np.max([largest(other - out) for other in renumbered], axis=0)
    rounding = np.clip(10 * MARGIN * noise, 10 * TOLERANCE * size, _GROSS * size)
    fault: Fault | None = None
    if (largest(again - out) > TOLERANCE * size.max()).any():
        fault = "randomness"
    elif (drift > np.maximum(rounding, TOLERANCE * size.max())).any():
        fault = "order"
    if fault:  # then the other runs show more than rounding, and WL bounds what is believed
        return _Measured(row_scales(out), fault, False)
    noise = np.maximum(noise, np.minimum(drift, rounding))
    magnified = (MARGIN * noise > _GROSS * size)[size > TOLERANCE * size.max()].any()
    by_row = np.repeat(noise, np.diff([*starts, len(out)]))
    scales = np.maximum(row_scales(out), MARGIN / TOLERANCE * by_row)
    return _Measured(scales, fault, bool(magnified))


def _passes(
    call: Call,
    batch: Batch,
    sample: Ints,
    rng: np.random.Generator,
    progress: Callable[[float], object],
) -> list[Rows]:
    """The outputs as they are, again, jittered, and renumbered. Empty graphs are left out."""
    present = np.flatnonzero(np.diff(batch.offsets))
    # A model that pools over all that it is given would let one graph affect another.
    alone = len(present) <= _SAMPLE or not call.batches
    if not alone:
        apart = _joined([call.rows(batch, graph) for graph in sample[:, None]])
        alone = not all(
            np.allclose(a, b, rtol=0, atol=TOLERANCE * np.abs(a).max(initial=0))
            for a, b in zip(call.rows(batch, sample), apart, strict=True)
        )
    lot = present if alone else batch.offsets[present] // _CHUNK_NODES
    chunks = np.split(present, np.flatnonzero(np.diff(lot)) + 1)
    orders = [-np.arange(len(batch), dtype=float), *rng.random((RENUMBERINGS - 1, len(batch)))]
    ways = [(None, None), (None, None), (None, rng), *((order, None) for order in orders)]
    parts = []
    for done, graphs in enumerate(chunks):
        progress(done / len(chunks))
        parts.append([call.rows(batch, graphs, *way) for way in ways])
    return [_joined(outputs) for outputs in zip(*parts, strict=True)]


def _joined(parts: Sequence[Rows]) -> Rows:
    if len({(nodes.shape[1], graphs.shape[1]) for nodes, graphs in parts}) > 1:
        raise InputError("it returns embeddings whose length depends on the graph.")
    nodes, graphs = map(np.concatenate, zip(*parts, strict=True))
    return nodes, graphs
