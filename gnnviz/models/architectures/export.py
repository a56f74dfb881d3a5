"""What an architecture's `script` module is told, and what it gives for the exported script."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gnnviz.models.aggregation import tensors
from gnnviz.models.aggregation.aggregators import aggregator
from gnnviz.models.aggregation.program import Program
from gnnviz.models.aggregation.scalers import scaler


@dataclass(frozen=True)
class Exported:
    """The network that is being exported."""

    normed: bool  # batch norm precedes each activation
    reads_edges: bool
    delta: float
    scalars: dict[str, list[float]]  # each parameter that is one number, in the layers' order

    def norm(self, value: str) -> str:
        """The source of `value`, after batch norm if there is any."""
        return f"norm(draw)({value})" if self.normed else value


class Source(NamedTuple):
    """An architecture's part of the exported script.

    `layer` defines `layer(k, x, edge_index, edge_attr)`. It must ask `weights_of(k)` for its
    linear maps and norms in the order in which the torch layer holds them.

    `ideal` defines `ideal_signature`, where the script's usual one would not do.
    """

    layer: str
    ideal: str | None = None


_SEGMENTS = '''\
class Segments:
    """Messages, grouped by the node that receives them. A reduction is 0 at degree 0."""

    def __init__(self, index):
        self.index, self.degree = index, torch.bincount(index, minlength=N)
        self.d = self.degree.double().clamp(min=1).view(-1, 1)
        self.sum, self.mean, self.max, self.min = (
            functools.partial(scatter, index=index, dim_size=N, reduce=how)
            for how in ("sum", "mean", "max", "min")
        )

    def to_arcs(self, rows):
        return rows[self.index]

    def zero_where_empty(self, rows):
        return rows.where(self.degree.view(-1, 1) > 0, 0)'''
_AGGREGATES = """\
def aggregates(x, segments):
    found = [
{calls}    ]
    return [segments.zero_where_empty(rows).expand(N, x.size(1)) for rows in found]"""


def parameter_names(aggregators: Sequence[str]) -> list[list[str]]:
    """For each of a layer's aggregators, the names of its learned parameters, such as t_0_0."""
    return [
        [f"{name}_{place}_{k}" for k, (name, _) in enumerate(aggregator(text).learned)]
        for place, text in enumerate(aggregators)
    ]


def aggregators_source(
    aggregators: Sequence[str], network: Exported, scalers: Sequence[str] = ()
) -> str:
    """Defines `Segments` and `aggregates(x, segments)`, and with any scalers `SCALERS`: a list of
    functions of `d` and `delta`."""
    functions, calls, lines = [], "", []

    def define(head: str, about: str, steps: Program) -> None:
        body = tensors.source(steps)
        lines.extend(body)
        functions.append("\n    ".join([f"def {head}:", f"# {about!a}", *body]))

    for place, names in enumerate(parameter_names(aggregators)):
        chosen = aggregator(aggregators[place])
        define(f"aggregator_{place}(x, segments, d, *learned)", chosen.text, chosen.steps)
        for name in names:
            values = network.scalars.get(name, [])
            functions.append(f"{name.upper()} = iter({values})  # for each layer")
        learned = "".join(f", next({name.upper()})" for name in names)
        calls += f"        aggregator_{place}(x, segments, segments.d{learned}),\n"
    for place, text in enumerate(scalers):
        define(f"scaler_{place}(d, delta)", text, scaler(text).steps)
    if scalers:
        functions.append(f"SCALERS = [{', '.join(f'scaler_{k}' for k in range(len(scalers)))}]")
    pieces = [_SEGMENTS, *tensors.kernel_sources(lines), *functions]
    return "\n\n\n".join([*pieces, _AGGREGATES.format(calls=calls), ""])
