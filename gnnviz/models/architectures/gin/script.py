"""GIN in the exported script."""

from gnnviz.models.architectures.export import Exported, Source
from gnnviz.models.architectures.gin.spec import Spec

_SINE = """\
class Sine(torch.nn.Module):
    def forward(self, x):
        return torch.sin(3 * x)


"""
_SINE_EDGES = """\
class SineGINEConv(GINEConv):
    def message(self, x_j, edge_attr):
        return torch.sin(3 * (x_j + edge_attr))


"""
_POOL = """\
def layer(k, x, edge_index, edge_attr):
    # h'(v) = f({aggregator} of h over v and its neighbours)
    draw, inputs = weights_of(k), x.size(1)
    f = {update}
    return f(SimpleConv("{aggregator}", combine_root="self_loop")(x, edge_index))"""
_SUM = """\
EPSILON = iter({epsilon})  # for each layer


def layer(k, x, edge_index, edge_attr):
    # h'(v) = f((1 + eps) h(v) + the sum of the neighbours' messages)
    draw, inputs = weights_of(k), x.size(1)
    conv = {conv}(torch.nn.Identity()).double()  # its constructor would redraw f's weights
    conv.eps.fill_(next(EPSILON))
    conv.nn = {update}
    return conv(x, edge_index{edge_term})"""


def source(spec: Spec, network: Exported) -> Source:
    sine = spec.update == "sine"
    activation = "Sine()" if sine else "torch.nn.ReLU()"
    after = f"norm(draw), {activation}" if network.normed else activation
    lengths = ["inputs"] if spec.update == "linear" else ["inputs", "WIDTH"]
    steps = "".join(f"        linear(draw, {length}, WIDTH), {after},\n" for length in lengths)
    update, classes = f"torch.nn.Sequential(\n{steps}    )", _SINE if sine else ""
    if spec.aggregator != "sum":
        return Source(classes + _POOL.format(aggregator=spec.aggregator, update=update))
    conv, edge_term = "GINConv", ""
    if network.reads_edges:
        conv, classes = ("SineGINEConv", classes + _SINE_EDGES) if sine else ("GINEConv", classes)
        edge_term = ", linear(draw, edge_attr.size(1), inputs)(edge_attr)"
    epsilon = network.scalars.get("epsilon", [])
    return Source(
        classes + _SUM.format(epsilon=epsilon, conv=conv, update=update, edge_term=edge_term)
    )
