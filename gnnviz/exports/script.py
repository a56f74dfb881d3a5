"""A standalone PyG script that rebuilds the graphs and the model, and works out the verdict.

It is put together from the pieces in `templates`, of which it takes only those that it needs.
"""

import base64
import textwrap
from collections.abc import Iterable, Sequence
from importlib.resources import files
from string import Template

import numpy as np

from gnnviz.aggregators import View
from gnnviz.analysis.forward import Run, Seeded
from gnnviz.analysis.readout import pooled_layers
from gnnviz.analysis.verdicts import sight_of
from gnnviz.graphs.graph import Floats, Graph
from gnnviz.nn.gin import GINLayer
from gnnviz.nn.scalers import mean_log_degree
from gnnviz.nn.weights import Linear, Norm
from gnnviz.specs import scaler_alpha
from gnnviz.training.trained import Trained

_VIEWS = {View.MULTISET: "sum", View.PROPORTIONS: "mean", View.SET: "max"}
_LINE = 96


def script(graphs: Sequence[Graph], run: Run, nodes: tuple[int, int] | None, verdict: str) -> str:
    """`run` is over the batch of `graphs`. With one graph and no nodes, it only counts classes."""
    batch, spec, sight = run.batch, run.spec, sight_of(run)
    asks = nodes is not None or batch.graph_count == 2
    seen = f"{_VIEWS[sight.view]!r}, centre_apart={sight.centre_apart}, degree={sight.degree}"
    report = _piece("report", sight=f"{seen}, edge_labels={sight.edge_labels}")
    pieces = [
        *_weights(run),
        *_layer(run),
        _piece("forward"),
        *([_piece("verdict"), f"{report}\n{_piece('judge')}"] if asks else [report]),
    ]
    half, pooled = len(batch.arcs.source) // 2, pooled_layers(spec, run.depth)
    labels = np.zeros(half, int) if batch.arcs.labels is None else batch.arcs.labels[:half]
    edges = zip(batch.arcs.source[:half].tolist(), batch.arcs.target[:half].tolist(), strict=True)
    start = _piece(
        "start",
        imports=_imports("\n".join(pieces)),
        model=ascii(spec.title),
        verdict=ascii(verdict),
        depth=run.depth,
        width=spec.width,
        bias=spec.bias,
        readout=repr(spec.readout),
        pooled=pooled,
        nodes=nodes and (int(nodes[0]), int(nodes[1])),
        titles=ascii([graph.title for graph in graphs]),
        sizes=np.diff(batch.offsets).tolist(),
        edges=_listed(edges),
        labels=_numbers(batch.features.codes.tolist()),
        edge_labels=_numbers(labels.tolist()),
        inputs=_table(run.weights.rows(batch)),
        edge_inputs=_table(run.weights.edge_rows(batch)),
    )
    return "\n\n\n".join([start, *pieces]) + "\n"


def _piece(name: str, **values: object) -> str:
    text = (files("gnnviz.exports") / "templates" / f"{name}.txt").read_text("utf-8")
    return Template(text.rstrip()).substitute(values)


def _imports(code: str) -> str:
    def used(*names: str) -> list[str]:
        return [name for name in names if f"{name}." in code]

    layers = [name for name in ("GINConv", "GINEConv", "SimpleConv") if name in code]
    return "\n".join(
        [
            *(f"import {name}" for name in used("base64", "math", "time")),
            "from collections import Counter\n",
            *["import networkx as nx"] * len(used("nx")),
            "import numpy as np",
            "import torch",
            *[f"from torch_geometric.nn import {', '.join(layers)}"] * bool(layers),
            *["from torch_geometric.utils import scatter"] * ("scatter(" in code),
        ]
    )


def _weights(run: Run) -> list[str]:
    if isinstance(run.weights, Seeded):
        return [_piece("seeded", seed=run.weights.seed), _piece("linear")]
    assert isinstance(run.weights, Trained)
    layers = [_flat(layer.modules()) for layer in run.weights.network.layers]
    dtype = "<f4" if all((x.astype(np.float32) == x).all() for x in layers) else "<f8"
    blobs = [base64.b64encode(x.astype(dtype).tobytes()).decode() for x in layers]
    # One line a layer, so that the numbers do not bury the code.
    data = "WEIGHTS = [\n" + "".join(f'    "{blob}",\n' for blob in blobs) + "]"
    pieces = [data, _piece("trained", dtype=repr(dtype)), _piece("linear")]
    return pieces + [_piece("norm")] * run.weights.card.norm


def _flat(modules: Iterable[object]) -> Floats:
    """A layer's numbers, in the order in which its parts were made."""
    tensors = []
    for module in modules:
        if isinstance(module, Linear):
            tensors += [module.weight, module.bias]
        elif isinstance(module, Norm):
            tensors += [module.weight, module.bias, module.running_mean, module.running_var]  # type: ignore[list-item]
    return np.concatenate([t.detach().cpu().numpy().ravel() for t in tensors if t is not None])


def _layer(run: Run) -> list[str]:
    spec, trained = run.spec, run.weights if isinstance(run.weights, Trained) else None
    normed = trained is not None and trained.card.norm
    out = "norm(draw)(out)" if normed else "out"
    if spec.family == "sage":
        return [_piece("sage", out=out)]
    if spec.family == "pna":
        own = mean_log_degree(run.batch.degree)
        return [
            _piece(
                "pna",
                aggregators=list(spec.aggregators),
                alphas=list(map(scaler_alpha, spec.scalers)),
                delta=run.weights.delta or own or 1.0,
                towers=spec.towers,
                out=out,
            )
        ]
    sine = spec.update == "sine"
    after = "norm(draw), " * normed + ("Sine()" if sine else "torch.nn.ReLU()")
    lengths = ["inputs"] if spec.update == "linear" else ["inputs", "WIDTH"]
    steps = "".join(f"        linear(draw, {length}, WIDTH), {after},\n" for length in lengths)
    update, pieces = f"torch.nn.Sequential(\n{steps}    )", [_piece("sine")] * sine
    if spec.aggregators != ("sum",):
        return [*pieces, _piece("gin_pool", aggregator=spec.aggregators[0], update=update)]
    epsilons = [float(spec.epsilon)] * run.depth
    if trained:
        epsilons = [x.epsilon.item() for x in trained.network.layers if isinstance(x, GINLayer)]
    conv, edge_term = "GINConv", ""
    if run.weights.edge_rows(run.batch) is not None:
        conv = "SineGINEConv" if sine else "GINEConv"
        edge_term = ", linear(draw, edge_attr.size(1), inputs)(edge_attr)"
        pieces += [_piece("sine_edges")] * sine
    values = {"conv": conv, "update": update, "edge_term": edge_term}
    return [*pieces, _piece("gin_sum", epsilon=_numbers(epsilons), **values)]


def _listed(items: Iterable[object]) -> str:
    """A list's source, wrapped between its items."""
    words = " ".join(f"{item!r},".replace(" ", "_") for item in items).removesuffix(",")
    lines = [
        x.replace("_", " ")
        for x in textwrap.wrap(words, _LINE, break_long_words=False, break_on_hyphens=False)
    ]
    if len(words) < _LINE - 20:
        return f"[{''.join(lines)}]"
    return "[\n" + "".join(f"    {line}\n" for line in lines) + "]"


def _numbers(values: Sequence[float]) -> str:
    return f"[{values[0]!r}] * {len(values)}" if len(set(values)) == 1 else _listed(values)


def _table(rows: Floats | None) -> str:
    if rows is None:
        return "None"
    width, ones = rows.shape[1], rows.argmax(axis=1)
    if not np.array_equal(rows, np.eye(width)[ones]):
        return f"np.array({_listed(rows.tolist())})"
    in_order = ones.tolist() == list(range(width))
    return f"np.eye({width})" + ("" if in_order else f"[{_listed(ones.tolist())}]")
