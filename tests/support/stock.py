"""The project's classifiers, written again with PyG's stock layers."""

import copy

import torch
from torch import nn
from torch_geometric import nn as pyg
from torch_geometric.data import Batch, Data

from gnnviz.models.architectures.nn.weights import Linear


class PaperStd(pyg.aggr.VarAggregation):
    """PyG's own std clamps where the paper adds ε, so this is built on its variance."""

    def forward(self, x, index, ptr=None, dim_size=None, dim=-2):
        occupied = torch.bincount(index, minlength=dim_size).view(-1, 1, 1) > 0
        return (super().forward(x, index, ptr, dim_size, dim) + 1e-5).sqrt() * occupied


def _linear(ours):
    stock = nn.Linear(ours.weight.size(1), ours.weight.size(0))
    stock.load_state_dict(ours.state_dict())
    return stock


class _PNA(nn.Module):
    def __init__(self, layer, delta):
        super().__init__()
        spec, width = layer.spec, layer.spec.width
        self.embed = _linear(layer.embed) if isinstance(layer.embed, Linear) else nn.Identity()
        aggregators = [PaperStd() if name == "std" else name for name in spec.aggregators]
        self.conv = pyg.PNAConv(width, width, aggregators, list(spec.scalers), torch.tensor([0, 1]))
        self.conv.aggr_module.avg_deg_log.fill_(delta)
        self.conv.pre_nns[0][0].load_state_dict(layer.messages[0].state_dict())
        self.conv.post_nns[0][0].load_state_dict(layer.updates[0].state_dict())
        self.conv.lin = nn.Identity()
        self.norm = nn.BatchNorm1d(width)

    def forward(self, x, edge_index):
        return self.norm(self.conv(self.embed(x), edge_index)).relu()


def _gin(layer):
    conv = pyg.GINConv(nn.Identity(), layer.spec.epsilon, train_eps=True)
    parts = [
        _linear(part)
        if isinstance(part, Linear)
        else nn.ReLU()
        if isinstance(part, nn.ReLU)
        else nn.BatchNorm1d(part.num_features)
        for part in layer.mlp
    ]
    conv.nn = nn.Sequential(*parts)
    return conv


def stock_conv(layer):
    """PyG's GCNConv, GATConv or GATv2Conv, with a copy of our layer's weights."""
    (width, inputs), ours = layer.linear.weight.shape, layer.state_dict()
    state = {"bias": ours["linear.bias"]}
    if not hasattr(layer, "heads"):
        conv = pyg.GCNConv(inputs, width)
        state["lin.weight"] = ours["linear.weight"]
    elif hasattr(layer, "query"):
        conv = pyg.GATv2Conv(inputs, width // layer.heads, layer.heads)
        conv.lin_l.bias = None
        state |= {"lin_l.weight": ours["linear.weight"], "att": ours["a.weight"][None]}
        state |= {"lin_r.weight": ours["query.weight"], "lin_r.bias": ours["query.bias"]}
    else:
        conv = pyg.GATConv(inputs, width // layer.heads, layer.heads)
        state["lin.weight"] = ours["linear.weight"]
        state |= {"att_src": ours["a_u.weight"][None], "att_dst": ours["a_v.weight"][None]}
    conv.load_state_dict(state)
    return conv


class _Normed(nn.Module):
    def __init__(self, layer):
        super().__init__()
        self.conv, self.norm = stock_conv(layer), nn.BatchNorm1d(layer.norm.num_features)
        self.activation = nn.ELU() if hasattr(layer, "heads") else nn.ReLU()

    def forward(self, x, edge_index):
        return self.activation(self.norm(self.conv(x, edge_index)))


class Stock(nn.Module):
    """A copy of an untrained `Predictor` with batch norm, for GIN, PNA, GCN or a GAT."""

    def __init__(self, ours, delta):
        super().__init__()
        make = {"gin": _gin, "pna": lambda layer: _PNA(layer, delta)}.get(ours.spec.family, _Normed)
        self.layers = nn.ModuleList(map(make, ours.layers))
        self.head = _linear(ours.graph_head)

    def forward(self, data):
        states = [data.x]
        for layer in self.layers:
            states.append(layer(states[-1], data.edge_index))
        return self.head(pyg.global_add_pool(torch.cat(states, dim=1), data.batch))


def data_list(problem, graphs, dtype=torch.float32):
    rows = torch.from_numpy(problem.collator.rows[problem.batch.features.codes]).to(dtype)
    listed = []
    for g in graphs.tolist():
        edges = torch.tensor(problem.task.graphs[g].edges).t()
        label = torch.tensor([problem.task.labels[g]])
        listed.append(
            Data(rows[problem.batch.nodes_of(g)], torch.cat([edges, edges.flip(0)], 1), y=label)
        )
    return listed


def disagreement(problem, runner):
    """The largest differences in logits and in gradients, in float64, on one training batch."""
    ours, graphs = copy.deepcopy(runner.network).double(), problem.split.train[:32]
    stock = Stock(ours, problem.delta).double().to(problem.device)
    for module in stock.modules():
        if hasattr(module, "avg_deg_log"):
            module.avg_deg_log.fill_(problem.delta)
    mini = problem.collator.cut(graphs, torch.float64)
    data = Batch.from_data_list(data_list(problem, graphs, torch.float64)).to(problem.device)
    logits = ours(mini.x, mini.graph, mini.pooling)[1], stock(data)
    gradients = []
    for network, output in zip((ours, stock), logits, strict=True):
        nn.functional.cross_entropy(output, data.y).backward()
        # Sorted, since PyG holds the same parameters in another order.
        gradients.append(torch.cat([p.grad.flatten() for p in network.parameters()]).sort()[0])
    assert gradients[0].abs().max() > 0.01
    return (logits[0] - logits[1]).abs().max().item(), (
        gradients[0] - gradients[1]
    ).abs().max().item()
