"""The MLP in the exported script."""

from gnnviz.models.architectures.export import Exported, Source
from gnnviz.models.architectures.mlp.spec import Spec

_LAYER = """\
def layer(k, x, edge_index, edge_attr):
    # h'(v) = ReLU(W h(v) + b)
    draw = weights_of(k)
    out = linear(draw, x.size(1), WIDTH)(x)
    return {out}.relu()"""
_IDEAL = """\
def ideal_signature(v, colours, into):
    return colours[v]"""


def source(spec: Spec, network: Exported) -> Source:
    return Source(_LAYER.format(out=network.norm("out")), _IDEAL)
