"""Watch a user's module through forward hooks on its PyG `MessagePassing` submodules."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from torch import Tensor, nn

from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Floats
from gnnviz.models.embeddings.signatures import Call
from gnnviz.models.embeddings.user_module import tensors_in

_UNSEEN: Floats = np.zeros((0, 0))
_TABLES = ("inputs", "aggregates", "outputs")


@dataclass(frozen=True, eq=False)
class LayerCall:
    """One call of a layer. Each table has a row a node, or is empty if there was no such tensor."""

    name: str
    kind: str
    hops: int
    inputs: Floats
    aggregates: Floats
    outputs: Floats


def record(
    call: Call, batch: Batch, keys: Floats | None, noise: Any
) -> tuple[list[LayerCall], str]:
    """The layers' calls on a few graphs, and a clause on why any further ones cannot be seen.

    `keys` and `noise` are as for `Call.rows`.
    """
    layers = list(_message_passing(call.model.module))
    if not layers:
        return [], "it has no PyG MessagePassing submodule"
    present = np.flatnonzero(np.diff(batch.offsets)).tolist()
    by_graph = [_record_graph(call, layers, batch, graph, keys, noise) for graph in present]
    found: list[LayerCall] = []
    for calls in zip(*by_graph, strict=False):
        if len({one.name for one in calls}) > 1:
            break
        tables: dict[str, Any] = {
            name: _stacked([getattr(one, name) for one in calls]) for name in _TABLES
        }
        if not len(tables["outputs"]):
            return found, f"{calls[0].name} does not give a row a node, as happens after pooling"
        found.append(replace(calls[0], **tables))
    if any(len(calls) > len(found) for calls in by_graph):
        return found, "it runs different layers on the two graphs"
    return found, "" if found else "it never calls the forward of a MessagePassing submodule"


def _message_passing(module: nn.Module, path: str = "") -> Iterator[tuple[str, Any]]:
    """The outermost message-passing submodules, with their paths."""
    from torch_geometric.nn import MessagePassing

    if isinstance(module, MessagePassing):
        yield path or type(module).__name__, module
    else:
        for name, child in module.named_children():
            yield from _message_passing(child, f"{path}.{name}".lstrip("."))


def _record_graph(
    call: Call,
    layers: list[tuple[str, Any]],
    batch: Batch,
    graph: int,
    keys: Floats | None,
    noise: Any,
) -> list[LayerCall]:
    nodes = np.arange(batch.offsets[graph], batch.offsets[graph + 1])
    order = np.argsort(nodes if keys is None else keys[nodes], kind="stable")
    calls: list[LayerCall] = []
    inputs: list[Floats] = []
    aggregates: list[Floats] = []

    def node_rows(value: object) -> Floats:
        """A copy of the first tensor with a row a node, since a later step may work in place."""
        for _, tensor in tensors_in(value):
            if tensor.is_floating_point() and tensor.shape[:1] == (len(nodes),):
                table = tensor.detach().reshape(len(nodes), -1).double().cpu().numpy()
                return table[np.argsort(order)] if np.isfinite(table).all() else _UNSEEN
        return _UNSEEN

    def before(_layer: nn.Module, positional: tuple[Any, ...], named: dict[str, Any]) -> None:
        inputs.append(node_rows(positional[0] if positional else named.get("x")))
        aggregates.clear()

    def aggregated(_layer: nn.Module, _given: object, out: Tensor) -> None:
        aggregates.append(node_rows(out))

    def after(name: str, layer: nn.Module, _given: object, out: object) -> None:
        gathered, hops = aggregates[0] if aggregates else _UNSEEN, max(len(aggregates), 1)
        kind = type(layer).__name__
        calls.append(LayerCall(name, kind, hops, inputs.pop(), gathered, node_rows(out)))

    with ExitStack() as handles:
        # A layer that is shared under two names is hooked once.
        for name, layer in {id(layer): (name, layer) for name, layer in layers[::-1]}.values():
            handles.enter_context(layer.register_forward_pre_hook(before, with_kwargs=True))
            handles.enter_context(layer.register_aggregate_forward_hook(aggregated))
            handles.enter_context(layer.register_forward_hook(partial(after, name)))
        call.outputs(batch, np.array([graph]), order, noise)
    return calls


def _stacked(tables: list[Floats]) -> Floats:
    fit = all(map(len, tables)) and len({table.shape[1] for table in tables}) == 1
    return np.concatenate(tables) if fit else _UNSEEN
