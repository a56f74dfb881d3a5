"""GAT and GATv2 in the exported script."""

from gnnviz.models.architectures.export import Exported, Source
from gnnviz.models.architectures.gat.spec import Spec

_LAYER = """\
HEADS = {heads}


def layer(k, x, edge_index, edge_attr):
    # h'(v) = ELU(the sum of attention(u, v) W h(u) over v and its neighbours, + b), in each head
    draw, inputs, share = weights_of(k), x.size(1), WIDTH // HEADS
    w, edge_dim = linear(draw, inputs, WIDTH), None if edge_attr is None else edge_attr.size(1)
{conv}
    conv.bias, normed = w.bias, {norm}
{edges}    return torch.nn.functional.elu(normed(conv(x, edge_index, edge_attr)))"""
_STATIC = """\
    conv = GATConv(inputs, share, HEADS, bias=BIAS, edge_dim=edge_dim)
    conv.lin.weight = w.weight
    for attention in (conv.att_src, conv.att_dst):
        attention.data = linear(draw, share, HEADS, bias=False).weight[None]"""
_DYNAMIC = """\
    conv = GATv2Conv(inputs, share, HEADS, bias=BIAS, edge_dim=edge_dim)
    conv.lin_l.weight, conv.lin_l.bias = w.weight, None
    query = linear(draw, inputs, WIDTH)
    conv.lin_r.weight, conv.lin_r.bias = query.weight, query.bias
    conv.att.data = linear(draw, share, HEADS, bias=False).weight[None]"""
_EDGES = "    conv.lin_edge.weight = linear(draw, edge_dim, WIDTH, bias=False).weight\n"
_STATIC_EDGES = "    conv.att_edge.data = linear(draw, share, HEADS, bias=False).weight[None]\n"
_LABELLED_IDEAL = """\
def ideal_signature(v, colours, into):
    items = [(colours[u], label) for u, label in into[v] if u != v]
    if all(colour == colours[v] for colour, _ in items):  # any average of equal vectors is one
        return colours[v], None
    labels = {label for _, label in items}  # v's loop has the mean of their inputs
    loop = colours[v], min(labels) if len(labels) == 1 else -1
    return colours[v], seen([*items, loop], "mean")"""


def source(spec: Spec, network: Exported) -> Source:
    edges = _EDGES if spec.dynamic else _EDGES + _STATIC_EDGES
    layer = _LAYER.format(
        heads=spec.heads,
        conv=_DYNAMIC if spec.dynamic else _STATIC,
        norm="norm(draw)" if network.normed else "torch.nn.Identity()",
        edges=edges if network.reads_edges else "",
    )
    return Source(layer, _LABELLED_IDEAL if network.reads_edges else None)
