"""GCN in the exported script."""

from gnnviz.models.architectures.export import Exported, Source
from gnnviz.models.architectures.gcn.spec import Spec

_LAYER = """\
def layer(k, x, edge_index, edge_attr):
    # h'(v) = ReLU(the sum of w W h(u) / sqrt(d(u) d(v)) over v and its neighbours, + b),
    # where d adds up the weights w into a node, that of its one loop included
    draw, inputs = weights_of(k), x.size(1)
    w, conv = linear(draw, inputs, WIDTH), GCNConv(inputs, WIDTH, bias=BIAS)
    conv.lin.weight, conv.bias = w.weight, w.bias
    out = conv(x, edge_index, None if edge_attr is None else edge_attr[:, 0])
    return {out}.relu()"""
_IDEAL = """\
def ideal_signature(v, colours, into):
    # Each 1 / sqrt(n) is a fraction over a square-free root, and no such root is a sum of others.
    def senders(node):
        return [u for u, _ in into[node] if u != node] + [node]

    terms = Counter()
    for u in senders(v):
        n = len(senders(u)) * len(senders(v))
        a = max(a for a in range(1, math.isqrt(n) + 1) if n % (a * a) == 0)
        terms[colours[u], n // (a * a)] += fractions.Fraction(1, a)
    return frozenset(terms.items())"""
_WEIGHTED_IDEAL = """\
def ideal_signature(v, colours, into):
    def weighted(node):
        arcs = [(u, decimal.Decimal(str(EDGE_INPUTS[label, 0]))) for u, label in into[node]]
        loop = max((w for u, w in arcs if u == node), default=decimal.Decimal(1))
        return [(u, w) for u, w in arcs if u != node] + [(node, loop)]

    def root(node):
        return sum(w for _, w in weighted(node)).sqrt()

    terms = Counter()
    for u, w in weighted(v):
        terms[colours[u]] += w / root(u) / root(v)
    return frozenset((colour, f"{float(term):.11e}") for colour, term in terms.items())"""


def source(spec: Spec, network: Exported) -> Source:
    ideal = _WEIGHTED_IDEAL if network.reads_edges else _IDEAL
    return Source(_LAYER.format(out=network.norm("out")), ideal)
