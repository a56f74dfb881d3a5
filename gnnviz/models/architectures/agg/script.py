"""`agg:A` in the exported script."""

from gnnviz.models.architectures.agg.spec import Spec
from gnnviz.models.architectures.export import Exported, Source, aggregators_source

_LAYER = """\
def layer(k, x, edge_index, edge_attr):
    # h'(v) = SiLU(U [h(v), the aggregate of the neighbours' messages])
    draw, (source, target) = weights_of(k), edge_index
    sent = {sent}
    u = linear(draw, x.size(1) + sent.size(1), WIDTH)
    out = u(torch.cat([x, *aggregates(sent[source], Segments(target))], 1))
    return torch.nn.functional.silu({out})"""
_SENT = {"learned": "2 * linear(draw, x.size(1), WIDTH)(x).sigmoid()", "raw": "x"}


def source(spec: Spec, network: Exported) -> Source:
    layer = _LAYER.format(sent=_SENT[spec.messages], out=network.norm("out"))
    return Source(aggregators_source(spec.aggregators, network) + layer)
