"""GAT and GATv2 in the exported script."""

from gnnviz.architectures.export import Exported, Source
from gnnviz.architectures.gat.spec import Spec

_LAYER = """\
HEADS = {heads}


def layer(k, x, edge_index, edge_attr):
    # h'(v) = ELU(the sum of attention(u, v) W h(u) over v and its neighbours, + b), in each head
    draw, inputs, share = weights_of(k), x.size(1), WIDTH // HEADS
    w = linear(draw, inputs, WIDTH)
{conv}
    conv.bias = w.bias
    out = conv(x, edge_index)
    return torch.nn.functional.elu({out})"""
_STATIC = """\
    conv = GATConv(inputs, share, HEADS, bias=BIAS)
    conv.lin.weight = w.weight
    for attention in (conv.att_src, conv.att_dst):
        attention.data = linear(draw, share, HEADS, bias=False).weight[None]"""
_DYNAMIC = """\
    conv = GATv2Conv(inputs, share, HEADS, bias=BIAS)
    conv.lin_l.weight, conv.lin_l.bias = w.weight, None
    query = linear(draw, inputs, WIDTH)
    conv.lin_r.weight, conv.lin_r.bias = query.weight, query.bias
    conv.att.data = linear(draw, share, HEADS, bias=False).weight[None]"""


def source(spec: Spec, network: Exported) -> Source:
    conv = _DYNAMIC if spec.dynamic else _STATIC
    return Source(_LAYER.format(heads=spec.heads, conv=conv, out=network.norm("out")))
