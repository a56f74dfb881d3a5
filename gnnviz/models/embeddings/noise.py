"""What a user's own module tells apart, once rounding, chance and node order are ruled out.

Its layers cannot be tidied one by one as a preset's are, so its noise is measured instead. It is
run again unchanged, again with the last bits of every layer disturbed, and again with the nodes
renumbered. Only a difference far above what those runs changed is believed.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

from gnnviz import devices, limits
from gnnviz.errors import InputError, quoted
from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Floats, Ints
from gnnviz.models.embeddings import hooks
from gnnviz.models.embeddings.equality import (
    MARGIN,
    RENUMBERINGS,
    TOLERANCE,
    group_rows,
    row_scales,
)
from gnnviz.models.embeddings.factories import Sizes, built, saved_sizes
from gnnviz.models.embeddings.module_records import Examined, Fault, Layers, Recipe, SeenLayer
from gnnviz.models.embeddings.signatures import (
    Call,
    can_share_a_pass,
    joined_rows,
    sample_graphs,
    work_out,
)
from gnnviz.models.embeddings.user_module import (
    UserModule,
    deterministic,
    prints_to_standard_error,
    private_randomness,
)
from gnnviz.models.refinement.ranks import refines

_GROSS = 1e-3  # of the output's size: a change on renumbering that is never put down to rounding
_CHUNK_NODES = 2_000
_SAMPLE = 8  # graphs, to find out whether several can share a pass
_LAYER_NODES = 10_000  # every layer's vectors are kept, for each of the runs
Rows = tuple[Floats, Floats]  # one a node, and one a graph; either may have no columns


@dataclass(frozen=True, eq=False)
class _Measured:
    scales: Floats  # for `group_rows`
    fault: Fault | None
    magnified: bool


@prints_to_standard_error()
def examine(
    recipe: Recipe,
    batch: Batch,
    seed: int = 0,
    device: str = "auto",
    progress: Callable[[float], object] = lambda share: None,
    with_layers: bool = False,
) -> Examined:
    """The module's outputs and their classes, and `with_layers` those of its layers too."""
    limits.check_whole(seed, 0, limits.SEED, "The seed")
    if not len(batch):
        raise InputError("The graphs have no nodes for the model to run on.")
    weights = recipe.weights
    module, notes = built(recipe, saved_sizes(weights) or Sizes.of(batch), seed)
    sizes = np.diff(batch.offsets)
    present, sample = np.flatnonzero(sizes), sample_graphs(batch, _SAMPLE)
    layers = Layers()

    def work(on: torch.device) -> tuple[Call, list[Rows], bool, bool]:
        nonlocal layers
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
            if with_layers:
                layers = _layers(call, batch, np.random.default_rng(seed))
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
        layers=layers,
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
    before, after = (joined_rows([way.rows(batch, g) for g in sample[:, None]]) for way in ways)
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


def _ways(batch: Batch, rng: np.random.Generator) -> list[tuple[Floats | None, Any]]:
    """The `keys` and the `noise` of each run that `_measure` takes."""
    orders = [-np.arange(len(batch), dtype=float), *rng.random((RENUMBERINGS - 1, len(batch)))]
    return [(None, None), (None, None), (None, rng), *((order, None) for order in orders)]


def _passes(
    call: Call,
    batch: Batch,
    sample: Ints,
    rng: np.random.Generator,
    progress: Callable[[float], object],
) -> list[Rows]:
    """The outputs as they are, again, jittered, and renumbered. Empty graphs are left out."""
    present = np.flatnonzero(np.diff(batch.offsets))
    alone = len(present) <= _SAMPLE or not can_share_a_pass(call, batch, sample)
    lot = present if alone else batch.offsets[present] // _CHUNK_NODES
    chunks = np.split(present, np.flatnonzero(np.diff(lot)) + 1)
    ways, parts = _ways(batch, rng), []
    for done, graphs in enumerate(chunks):
        progress(done / len(chunks))
        parts.append([call.rows(batch, graphs, *way) for way in ways])
    return [joined_rows(outputs) for outputs in zip(*parts, strict=True)]


def _layers(call: Call, batch: Batch, rng: np.random.Generator) -> Layers:
    """Each message-passing layer's node classes, with its noise measured as the output's is."""
    if len(batch) > _LAYER_NODES:
        return Layers(hidden=f"they are read on at most {_LAYER_NODES:,} nodes")
    runs = [hooks.record(call, batch, *way) for way in _ways(batch, rng)]
    (first, hidden), starts = runs[0], batch.offsets[np.flatnonzero(np.diff(batch.offsets))]

    def classes_of(tables: list[Floats]) -> Ints | None:
        if len({table.shape for table in tables}) > 1 or not all(map(len, tables)):
            return None
        measured = _measure(tables, starts)
        return None if measured.fault else group_rows(tables[0], measured.scales)

    seen: list[SeenLayer] = []
    for k, layer in enumerate(first):
        calls = [run[k] for run, _ in runs if k < len(run)]
        classes = classes_of([one.outputs for one in calls]) if len(calls) == len(runs) else None
        if classes is None:
            return Layers(tuple(seen), f"what {layer.name} gives depends on the order of the nodes")
        vectors = layer.outputs
        # A skip connection keeps what the layer itself merges, and hands it to the next.
        handed_on = [run[k + 1].inputs for run, _ in runs if k + 1 < len(run)]
        later = classes_of(handed_on) if len(handed_on) == len(runs) else None
        if later is not None and refines(later, classes) and not refines(classes, later):
            classes, vectors = later, handed_on[0]
        seen.append(
            SeenLayer(
                layer.name, layer.kind, layer.hops, layer.inputs, layer.aggregates, vectors, classes
            )
        )
    return Layers(tuple(seen), hidden)
