"""The papers' experiments at a small scale."""

import time
from dataclasses import replace

import torch

from benchmarks.common import reference, size
from gnnviz.formats import read_path
from gnnviz.models.architectures import preset
from gnnviz.studies.training import bounds, summary
from gnnviz.studies.training.catalogue import DATA_SET, TASKS
from gnnviz.studies.training.plan import Plan
from gnnviz.studies.training.race import Race
from gnnviz.studies.training.records import History


def trained(task, name, model, device, **changes):
    torch.set_num_threads(1)
    entry, start = TASKS[name], time.perf_counter()
    changes |= size({}, {"epochs": 1, "depth": 1, "repeats": 3})
    plan = Plan(
        task, entry.sized((preset(model),)), replace(entry.settings, **changes), device=device
    )
    race, history = Race(plan), History(plan)
    while not race.finished:
        history.epochs.append(race.step())
    return history, (time.perf_counter() - start) / plan.settings.repeats


def accuracy(figure):
    return figure.show("value", accuracy=True)


def mutag(device):
    task = read_path(reference("tu/MUTAG"))
    for model in size(("gin", "gcn", "max-1"), ["gin"]):
        history, seconds = trained(task, DATA_SET, model, device, repeats=10, folds=True)
        scores, limit = summary.of_model(history, 0), summary.ceiling(history, 0)
        lowest = min(outcome.last["train"].value for outcome in history.outcomes(0))
        print(
            f"MUTAG, 10 folds, {model}: train {accuracy(scores['train'])} (lowest {lowest:.1%}, "
            f"ceiling {limit:.1%}), test {accuracy(scores['test'])}, {seconds:.0f} s a fold"
        )
    history.kernel = bounds.kernel_baseline(history.plan)
    print(
        f"MUTAG, 10 folds, WL kernel: test {summary.of_kernel(history)['test'].show('value', True)}"
    )


def multitask(device):
    for model in size(("pna", "pna-no-scalers", "gin"), ["gin"]):
        history, seconds = trained("multitask", "multitask", model, device, repeats=3)
        each = ", ".join(f"{outcome.best['test'].value:.2f}" for outcome in history.outcomes(0))
        scores = summary.of_model(history, 0)
        print(
            f"multitask, {model}: log10 test MSE {each}; mean {scores['test'].show('value')}; "
            f"larger graphs {scores['larger'].show('value')}; {seconds:.0f} s a seed"
        )
    print(f"multitask, the mean: {summary.of_constant(history)['test'].show('value')}")


PARTS = (mutag, multitask)
