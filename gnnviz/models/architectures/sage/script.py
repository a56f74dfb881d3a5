"""GraphSAGE in the exported script."""

from gnnviz.models.architectures.export import Exported, Source
from gnnviz.models.architectures.sage.spec import Spec

_LAYERS = {
    "mean": """\
def layer(k, x, edge_index, edge_attr):
    # h'(v) = ReLU(U [h(v), mean of h(u)])
    draw, inputs = weights_of(k), x.size(1)
    u, conv = linear(draw, 2 * inputs, WIDTH), SAGEConv(inputs, WIDTH, bias=BIAS).double()
    conv.lin_r.weight.data, conv.lin_l.weight.data = u.weight.chunk(2, 1)
    conv.lin_l.bias = u.bias
    out = conv(x, edge_index)
    return {out}.relu()""",
    "max": """\
def layer(k, x, edge_index, edge_attr):
    # h'(v) = ReLU(U [h(v), max of ReLU(W h(u))]). PyG's own W would keep the input's length.
    draw, inputs = weights_of(k), x.size(1)
    w, u = linear(draw, inputs, WIDTH), linear(draw, inputs + WIDTH, WIDTH)
    out = u(torch.cat([x, SimpleConv("max")(w(x).relu(), edge_index)], 1))
    return {out}.relu()""",
}


def source(spec: Spec, network: Exported) -> Source:
    return Source(_LAYERS[spec.aggregator].format(out=network.norm("out")))
