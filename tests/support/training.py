"""Small races, run to their end in this process."""

from dataclasses import replace

import torch
from torch_geometric.data import Data

import gnnviz
from gnnviz import preset
from gnnviz.studies.training.catalogue import TASKS, pair_task
from gnnviz.studies.training.plan import Plan, Settings
from gnnviz.studies.training.race import Race
from gnnviz.studies.training.records import History


def plan_of(task, *models, features=None, edge_labels=None, device="cpu", **changes):
    settings = replace(TASKS[task].settings if isinstance(task, str) else Settings(), **changes)
    specs = tuple(preset(m) if isinstance(m, str) else m for m in models)
    return Plan(task, specs, settings, features, edge_labels, device)


def train(*arguments, **options):
    history = History(plan := plan_of(*arguments, **options))
    running = Race(plan)
    while not running.finished:
        history.epochs.append(running.step())
    return history


def pair(*names):
    return pair_task(*map(gnnviz.load, names))


def quick(data, model="gin", **options):
    return gnnviz.train(data, model, epochs=2, layers=1, kernel=False, device="cpu", **options)


def ring(**attributes):
    """A PyG cycle of 30 nodes in two classes."""
    nodes = torch.arange(30)
    arcs = torch.stack([nodes, nodes.roll(1)])
    given = {"x": torch.ones(30, 1), "y": nodes % 2, **attributes}
    return Data(edge_index=torch.cat([arcs, arcs.flip(0)], 1), **given)
