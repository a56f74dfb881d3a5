"""PNA in the exported script. PyG's PNAConv has no moments, and clamps where the paper adds ε."""

from textwrap import indent

from gnnviz.models.aggregation.aggregators import AGGREGATORS
from gnnviz.models.aggregation.scalers import scaler_alpha
from gnnviz.models.architectures.export import Exported, Source
from gnnviz.models.architectures.pna.spec import Spec

_LAYER = """\
AGGREGATORS = [{aggregators}]
ALPHAS = {alphas}  # the scalers (ln(d + 1) / DELTA) ** alpha; None is d itself
DELTA, TOWERS = {delta}, {towers}


def layer(k, x, edge_index, edge_attr):
    # h'(v) = ReLU(U(h(v), every scaler times every aggregate of M(h(v), e(u, v), h(u))))
    draw, share = weights_of(k), WIDTH // TOWERS
    source, target = edge_index
    if x.size(1) != WIDTH:
        x = linear(draw, x.size(1), WIDTH)(x)
    blocks = 1 + len(AGGREGATORS) * len(ALPHAS)
    ms = [linear(draw, 2 * share, share) for _ in range(TOWERS)]
    us = [linear(draw, blocks * share, share) for _ in range(TOWERS)]
    mix = linear(draw, WIDTH, WIDTH) if TOWERS > 1 else torch.nn.Identity()
    shares = x.chunk(TOWERS, 1)
    messages = torch.cat([m(torch.cat([h[target], h[source]], 1)) for m, h in zip(ms, shares)], 1)
    if edge_attr is not None:
        messages = messages + linear(draw, edge_attr.size(1), WIDTH, bias=False)(edge_attr)
    degree = torch.bincount(target, minlength=N).double().view(-1, 1)
    scalers = [degree if a is None else (degree.clamp(min=1).log1p() / DELTA) ** a for a in ALPHAS]

    def reduce(values, how):
        return scatter(values, target, 0, N, how)

    pooled = [aggregator(messages, reduce, target) for aggregator in AGGREGATORS]
    towers = zip(us, shares, *[(s * p).chunk(TOWERS, 1) for s in scalers for p in pooled])
    out = mix(torch.cat([u(torch.cat(parts, 1)) for u, *parts in towers], 1))
    return {out}.relu()"""


def source(spec: Spec, network: Exported) -> Source:
    functions = {f"aggregate_{name.replace('-', '_')}": name for name in spec.aggregators}
    definitions = "".join(
        f"def {function}(x, reduce, target):\n{indent(AGGREGATORS[name].script, '    ')}\n\n\n"
        for function, name in functions.items()
    )
    layer = _LAYER.format(
        aggregators=", ".join(functions),
        alphas=list(map(scaler_alpha, spec.scalers)),
        delta=network.delta,
        towers=spec.towers,
        out=network.norm("out"),
    )
    return Source(definitions + layer)
