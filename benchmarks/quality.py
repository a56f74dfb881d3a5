"""The default settings on real data, beside stock PyG models on the same splits, over three seeds.

Both pick their epoch on validation. The stock models have their tutorials' usual settings, and run
on the CPU.
"""

import statistics
import time

import numpy as np
import torch
from rdkit import Chem
from sklearn.metrics import roc_auc_score
from torch import nn
from torch.nn import functional
from torch_geometric import nn as pyg
from torch_geometric.data import Batch, Data
from torch_geometric.loader import DataLoader
from torch_geometric.utils import from_rdmol

import gnnviz
from benchmarks.common import reference, size
from gnnviz.studies.training.preparation import prepare

WIDTH = 32


class Lookup(nn.Module):
    """The sum of an embedding for each of PyG's whole-number features."""

    def __init__(self, columns):
        super().__init__()
        self.tables = nn.ModuleList(nn.Embedding(120, WIDTH) for _ in range(columns))

    def forward(self, x):
        return sum(table(column) for table, column in zip(self.tables, x.T, strict=True))


class GINE(nn.Module):
    def __init__(self):
        super().__init__()
        self.atoms, self.bonds = Lookup(9), Lookup(3)
        self.layers = nn.ModuleList(pyg.GINEConv(pyg.MLP([WIDTH] * 3)) for _ in range(4))
        self.head = pyg.MLP([WIDTH, WIDTH, 1], norm=None)

    def forward(self, data):
        h, e = self.atoms(data.x), self.bonds(data.edge_attr)
        for layer in self.layers:
            h = layer(h, data.edge_index, e).relu()
        return self.head(pyg.global_add_pool(h, data.batch)).ravel()


def stock_on_molecules(task, split):
    """Its RMSE, or for two classes its AUC."""
    y = torch.tensor(task.labels if task.classes else task.graph_targets[:, 0]).float()
    shift, scale = (0, 1) if task.classes else (y[split.train].mean(), y[split.train].std())
    graphs = [from_rdmol(Chem.MolFromSmiles(graph.molecule)) for graph in task.graphs]
    for graph, target in zip(graphs, (y - shift) / scale, strict=True):
        graph.y = target
    held = [Batch.from_data_list([graphs[i] for i in p]) for p in (split.validation, split.test)]
    loss = functional.binary_cross_entropy_with_logits if task.classes else functional.mse_loss
    model, scores = GINE(), []
    optimiser = torch.optim.Adam(model.parameters(), 0.003)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, 100)
    for _ in range(size(100, 1)):
        model.train()
        for data in DataLoader([graphs[i] for i in split.train], 32, shuffle=True):
            optimiser.zero_grad()
            loss(model(data), data.y).backward()
            optimiser.step()
        schedule.step()
        model.eval()
        with torch.no_grad():
            scores.append(
                [
                    roc_auc_score(data.y, model(data))
                    if task.classes
                    else -float(scale * loss(model(data), data.y).sqrt())
                    for data in held
                ]
            )
    return abs(max(scores, key=lambda pair: pair[0])[1])


def stock_on_nodes(task, batch, split):
    """Two `GCNConv` layers, as in Kipf and Welling."""
    x = functional.normalize(torch.tensor(np.array(batch.features.values)).float(), p=1)
    edges = torch.tensor(np.stack([batch.arcs.source, batch.arcs.target]))
    data = Data(x[batch.features.codes], edges, y=torch.tensor(task.labels))
    model, scores = pyg.GCN(x.size(1), 16, 2, len(task.classes), 0.5, cached=True), []
    optimiser = torch.optim.Adam(model.parameters(), 0.01, weight_decay=5e-4)
    for _ in range(size(200, 1)):
        model.train()
        optimiser.zero_grad()
        logits = model(functional.dropout(data.x), data.edge_index)
        functional.cross_entropy(logits[split.train], data.y[split.train]).backward()
        optimiser.step()
        with torch.no_grad():
            right = (model.eval()(data.x, data.edge_index).argmax(1) == data.y).float()
        scores.append([right[part].mean().item() for part in (split.validation, split.test)])
    return max(scores, key=lambda pair: pair[0])[1]


def spread(values):
    return f"{statistics.mean(values):.3f} ± {statistics.stdev(values) if values[1:] else 0:.3f}"


def measure(name, path, model, field, device, seeds=3, **options):
    ours, stock, mlp, seconds = [], [], [], np.zeros(2)
    seeds, options = size(seeds, 1), options | size({}, {"epochs": 1})
    torch.set_num_threads(1)
    for seed in range(seeds):
        start = time.perf_counter()
        done = gnnviz.train(path, model, seed=seed, kernel=False, device=device, **options)
        seconds[0] += time.perf_counter() - start
        ours.append(getattr(done, field))
        mlp.append(done.results[0].get("mlp_accuracy"))
        task, batch = prepare(plan := done._history.plan)
        split, start = plan.settings.split_of(task, 0), time.perf_counter()
        torch.manual_seed(seed)
        stock.append(
            stock_on_nodes(task, batch, split) if task.on_nodes else stock_on_molecules(task, split)
        )
        seconds[1] += time.perf_counter() - start
    print(
        f"{name}, {model}, {field}: {spread(ours)} in {seconds[0] / seeds:.1f} s a seed; "
        f"stock PyG {spread(stock)} in {seconds[1] / seeds:.1f} s"
        + (f"; MLP {spread(mlp)}; homophily {done.homophily:.2f}" if task.on_nodes else "")
    )


def esol(device):
    file = reference("molecules/esol.csv")
    for features in ("chemistry", "rich-chemistry"):
        measure(f"ESOL, {features}", file, "gin", "test_rmse", device, features=features)


def bbbp(device, seeds=3):
    file = reference("molecules/bbbp.csv")
    measure("BBBP", file, "gin", "test_auc", device, seeds, features="chemistry")


def cora_files():
    folder = reference("nodes/cora")
    table = {"nodes": folder / "nodes.csv.gz", "target": "topic", "split": "split"}
    return folder / "edges.csv", table


def cora(device, seeds=3):
    file, table = cora_files()
    measure("Cora", file, "gcn-sym", "test_accuracy", device, seeds, **table)


def texas(device):
    folder = reference("nodes/texas")
    table = {"nodes": folder / "out1_node_feature_label.txt", "target": "label"}
    measure("Texas", folder / "out1_graph_edges.txt", "gcn-sym", "test_accuracy", device, **table)


PARTS = (esol, bbbp, cora, texas)
