"""GCN in the exported script."""

from gnnviz.architectures.export import Exported, Source
from gnnviz.architectures.gcn.spec import Spec

_LAYER = """\
def layer(k, x, edge_index, edge_attr):
    # h'(v) = ReLU(the sum of W h(u) / sqrt((d(u) + 1) (d(v) + 1)) over v and its neighbours, + b)
    draw, inputs = weights_of(k), x.size(1)
    w, conv = linear(draw, inputs, WIDTH), GCNConv(inputs, WIDTH, bias=BIAS)
    conv.lin.weight, conv.bias = w.weight, w.bias
    out = conv(x, edge_index)
    return {out}.relu()"""
_IDEAL = """\
def ideal_signature(colour, around):
    # Each 1 / sqrt(n) is a fraction over a square-free root, and no such root is a sum of others.
    terms = Counter()
    for other, _, degree in [*around, (colour, 0, len(around))]:
        n = (degree + 1) * (len(around) + 1)
        a = max(a for a in range(1, math.isqrt(n) + 1) if n % (a * a) == 0)
        terms[other, n // (a * a)] += fractions.Fraction(1, a)
    return frozenset(terms.items())"""


def source(spec: Spec, network: Exported) -> Source:
    return Source(_LAYER.format(out=network.norm("out")), _IDEAL)
