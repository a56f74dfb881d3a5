"""PNA in the exported script. PyG's PNAConv has no moments, and clamps where the paper adds ε."""

from gnnviz.models.architectures.export import Exported, Source, aggregators_source
from gnnviz.models.architectures.pna.spec import Spec

_LAYER = """\
DELTA, TOWERS = {delta}, {towers}


def layer(k, x, edge_index, edge_attr):
    # h'(v) = ReLU(U(h(v), every scaler times every aggregate of M(h(v), e(u, v), h(u))))
    draw, share = weights_of(k), WIDTH // TOWERS
    source, target = edge_index
    if x.size(1) != WIDTH:
        x = linear(draw, x.size(1), WIDTH)(x)
    blocks = 1 + {count} * len(SCALERS)
    ms = [linear(draw, 2 * share, share) for _ in range(TOWERS)]
    us = [linear(draw, blocks * share, share) for _ in range(TOWERS)]
    mix = linear(draw, WIDTH, WIDTH) if TOWERS > 1 else torch.nn.Identity()
    shares = x.chunk(TOWERS, 1)
    messages = torch.cat([m(torch.cat([h[target], h[source]], 1)) for m, h in zip(ms, shares)], 1)
    if edge_attr is not None:
        messages = messages + linear(draw, edge_attr.size(1), WIDTH, bias=False)(edge_attr)
    segments = Segments(target)
    scalers = [scaler(segments.d, segments.d.new_tensor(DELTA)) for scaler in SCALERS]
    pooled = aggregates(messages, segments)
    towers = zip(us, shares, *[(s * p).chunk(TOWERS, 1) for s in scalers for p in pooled])
    out = mix(torch.cat([u(torch.cat(parts, 1)) for u, *parts in towers], 1))
    return {out}.relu()"""


def source(spec: Spec, network: Exported) -> Source:
    layer = _LAYER.format(
        count=len(spec.aggregators),
        delta=network.delta,
        towers=spec.towers,
        out=network.norm("out"),
    )
    return Source(aggregators_source(spec.aggregators, network, spec.scalers) + layer)
