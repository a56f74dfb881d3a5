"""Small races, run to their end in this process."""

from dataclasses import replace

import gnnviz
from gnnviz import preset
from gnnviz.training.catalogue import TASKS, pair_task
from gnnviz.training.plan import Plan, Settings
from gnnviz.training.race import Race
from gnnviz.training.records import History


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
