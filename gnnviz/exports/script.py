"""A standalone PyG script that rebuilds the graphs and the model, and works out the verdict.

It is put together from the architecture's own part and those pieces in `templates` that it needs.
"""

import base64
import re
import textwrap
from collections.abc import Iterable, Sequence
from importlib.resources import files
from string import Template

import numpy as np

from gnnviz.comparison.verdicts import ideal_of, is_linear
from gnnviz.devices import CPU
from gnnviz.graphs.batch import EdgeInput
from gnnviz.graphs.direction import in_use
from gnnviz.graphs.graph import Floats, Graph
from gnnviz.models.aggregation.aggregators import Capture
from gnnviz.models.aggregation.scalers import mean_log_degree
from gnnviz.models.architectures.export import Exported, Source
from gnnviz.models.architectures.nn.weights import Linear, Norm
from gnnviz.models.architectures.spec import part
from gnnviz.models.embeddings.forward import ForwardPass, Seeded, first_layer_ties, layer_inputs
from gnnviz.models.embeddings.readout import pooled_layers
from gnnviz.models.refinement.ideals import Ideal
from gnnviz.studies.training.trained import Trained

_CAPTURING = {Capture.MULTISET: "sum", Capture.PROPORTIONS: "mean", Capture.SET: "max"}
_LINE = 96


def script(
    graphs: Sequence[Graph], run: ForwardPass, nodes: tuple[int, int] | None, verdict: str
) -> str:
    """`run` is over the batch of `graphs`. With one graph and no nodes, it only counts classes."""
    batch, spec, source = run.batch, run.spec, _source(run)
    asks = nodes is not None or batch.graph_count == 2
    report = _piece("report")
    pieces = [
        *_weights(run),
        source.layer,
        _piece("forward"),
        source.ideal or _ideal(ideal_of(run)),
        *([_piece("verdict"), f"{report}\n{_piece('judge')}"] if asks else [report]),
    ]
    used, pooled = list(map(in_use, graphs)), pooled_layers(spec, run.depth)
    count = sum(len(graph.edges) for graph in used)  # each edge's first arc comes before the rest
    labels = np.zeros(count, int) if batch.arcs.labels is None else batch.arcs.labels[:count]
    edges = zip(batch.arcs.source[:count].tolist(), batch.arcs.target[:count].tolist(), strict=True)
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
        ties=None if (ties := first_layer_ties(run)) is None else _numbers(ties.tolist()),
        linear=is_linear(run),
        titles=ascii([graph.title for graph in graphs]),
        sizes=np.diff(batch.offsets).tolist(),
        directed=[graph.directed for graph in used],
        both_ways=batch.both_ways,
        edges=_listed(edges),
        labels=_numbers(batch.features.codes.tolist()),
        edge_labels=_numbers(labels.tolist()),
        inputs=_table(run.weights.rows(batch)),
        edge_inputs=_table(_edge_inputs(run)),
    )
    return "\n\n\n".join([start, *pieces]) + "\n"


def _edge_inputs(run: ForwardPass) -> Floats | None:
    """A row for each edge label. A model that reads weights gets those as they were given."""
    rows, labels = run.weights.edge_rows(run.batch), run.batch.edge_labels
    if rows is not None and labels and run.spec.NEEDS is EdgeInput.WEIGHTS:
        return np.array(labels.values, float)[:, -1:]
    return rows


def _piece(name: str, **values: object) -> str:
    text = (files("gnnviz.exports") / "templates" / f"{name}.txt").read_text("utf-8")
    return Template(text.rstrip()).substitute(values)


def _imports(code: str) -> str:
    def used(*names: str) -> list[str]:
        return [name for name in names if f"{name}." in code]

    # A quoted comment holds an aggregator's name, which is the user's and no layer's.
    layers = sorted({*re.findall(r"\b(?!Sine)\w+Conv\b", re.sub(r"(?m)^ *# '.*", "", code))})
    return "\n".join(
        [
            *(
                f"import {name}"
                for name in used("base64", "decimal", "fractions", "functools", "math", "time")
            ),
            "from collections import Counter\n",
            *(["import networkx as nx"] if used("nx") else []),
            "import numpy as np",
            "import torch",
            *([f"from torch_geometric.nn import {', '.join(layers)}"] if layers else []),
            *(["from torch_geometric.utils import scatter"] if "scatter" in code else []),
        ]
    )


def _weights(run: ForwardPass) -> list[str]:
    if isinstance(run.weights, Seeded):
        return [_piece("seeded", seed=run.weights.seed), _piece("linear")]
    assert isinstance(run.weights, Trained)
    layers = [_flat(layer.modules()) for layer in run.weights.network.layers]
    dtype = "<f4" if all((x.astype(np.float32) == x).all() for x in layers) else "<f8"
    blobs = [base64.b64encode(x.astype(dtype).tobytes()).decode() for x in layers]
    # One line a layer, so that the numbers do not bury the code.
    data = "WEIGHTS = [\n" + "".join(f'    "{blob}",\n' for blob in blobs) + "]"
    pieces = [data, _piece("trained", dtype=repr(dtype)), _piece("linear")]
    return [*pieces, _piece("norm")] if run.weights.card.norm else pieces


def _flat(modules: Iterable[object]) -> Floats:
    """A layer's numbers, in the order in which its parts were made."""
    tensors = []
    for module in modules:
        if isinstance(module, Linear):
            tensors += [module.weight, module.bias]
        elif isinstance(module, Norm):
            tensors += [module.weight, module.bias, module.running_mean, module.running_var]  # type: ignore[list-item]
    return np.concatenate([t.detach().cpu().numpy().ravel() for t in tensors if t is not None])


def _source(run: ForwardPass) -> Source:
    """The part of the script that the architecture writes: its layer, and perhaps its ideal."""
    layers = [
        layer_inputs(run.batch, run.weights, k + 1, level, CPU)[0]
        for k, level in enumerate(run.levels[:-1])
    ]
    scalars: dict[str, list[float]] = {}
    for name, parameter in (named for layer in layers for named in layer.named_parameters()):
        if not parameter.dim():
            scalars.setdefault(name.rpartition(".")[2], []).append(parameter.item())
    network = Exported(
        normed=isinstance(run.weights, Trained) and run.weights.card.norm,
        reads_edges=run.weights.edge_rows(run.batch) is not None,
        delta=run.weights.delta or mean_log_degree(run.batch.degree_by_way.ravel()) or 1.0,
        scalars=scalars,
    )
    source: Source = part(run.spec.family, "script").source(run.spec, network)
    return source


def _ideal(ideal: Ideal) -> str:
    label = "label" if ideal.edge_labels else "0"
    items = f"[(colours[u], {label}) for u, label in into[v]"
    items += " if u != v]" if ideal.drops_loops else "]"
    items += " + [(colours[v], 0)]" if ideal.loops else ""
    kept = {"colours[v]": ideal.centre, "len(into[v])": ideal.degree}
    parts = [part for part, seen in kept.items() if seen]
    parts.append(f'seen(items, "{_CAPTURING[ideal.captures]}")')
    head = "def ideal_signature(v, colours, into):"
    return f"{head}\n    items = {items}\n    return {', '.join(parts)}"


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
