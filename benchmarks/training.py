"""The papers' experiments at a small scale, and an epoch's speed against stock PyG."""

import argparse
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

import torch
from torch_geometric.loader import DataLoader

from gnnviz.formats import read_path
from gnnviz.specs import preset
from gnnviz.training import summary
from gnnviz.training.catalogue import DATA_SET, TASKS
from gnnviz.training.plan import Plan
from gnnviz.training.race import Race
from gnnviz.training.records import History
from gnnviz.training.task import from_collection
from tests.support import stock


def trained(task, name, model, device, **changes):
    entry, start = TASKS[name], time.perf_counter()
    plan = Plan(
        task, entry.sized((preset(model),)), replace(entry.settings, **changes), device=device
    )
    race, history = Race(plan), History(plan)
    while not race.finished:
        history.epochs.append(race.step())
    return history, (time.perf_counter() - start) / plan.settings.repeats


def mutag(task, device):
    for model in ("gin", "gcn", "max-1"):
        history, seconds = trained(task, DATA_SET, model, device, repeats=10, folds=True)
        scores, limit = summary.of_model(history, 0), summary.ceiling(history, 0)
        lowest = min(outcome.last["train"].value for outcome in history.outcomes(0))
        print(
            f"MUTAG, 10 folds, {model}: train {scores['train'].show(True)} (lowest {lowest:.1%}, "
            f"ceiling {limit:.1%}), test {scores['test'].show(True)}, {seconds:.0f} s a fold"
        )
    print(f"MUTAG, 10 folds, WL kernel: test {summary.of_kernel(history)['test'].show(True)}")


def multitask(_, device):
    for model in ("pna", "pna-no-scalers", "gin"):
        history, seconds = trained("multitask", "multitask", model, device, repeats=3)
        each = ", ".join(f"{outcome.best['test'].value:.2f}" for outcome in history.outcomes(0))
        scores = summary.of_model(history, 0)
        print(
            f"multitask, {model}: log10 test MSE {each}; mean {scores['test'].show(False)}; "
            f"larger graphs {scores['larger'].show(False)}; {seconds:.0f} s a seed"
        )
    print(f"multitask, the mean: {summary.of_constant(history)['test'].show(False)}")


def epoch(task, device):
    """Shuffling, collating, forward, backward and Adam; no evaluation. The two take turns."""
    for model in ("gin", "pna"):
        race = Race(Plan(task, (preset(model),), TASKS[DATA_SET].settings, device=device))
        problem, runner = race.problem, race.runners[0]
        logits, gradients = stock.disagreement(problem, runner)
        peer = stock.Stock(runner.network, problem.delta).to(race.device)
        optimiser = torch.optim.Adam(peer.parameters(), problem.settings.learning_rate)
        loader = DataLoader(stock.data_list(problem, problem.split.train), 32, shuffle=True)
        wait = torch.cuda.synchronize if race.device.type == "cuda" else lambda: None
        ours, theirs = [], []
        for number in range(1, 42):
            start = time.perf_counter()
            runner.train(problem.mini_batches(number), number, lambda: False)
            wait()
            middle = time.perf_counter()
            for data in loader:
                optimiser.zero_grad()
                data = data.to(race.device)
                torch.nn.functional.cross_entropy(peer(data), data.y).backward()
                optimiser.step()
            wait()
            ours.append(middle - start)
            theirs.append(time.perf_counter() - middle)
        a, b = 1000 * median(ours), 1000 * median(theirs)
        print(
            f"An epoch of {model} on {task.title}: {a:.0f} ms against stock PyG's {b:.0f} ms, "
            f"{b / a:.2f} "
            f"times as fast. Logits differ by {logits:.0e} and gradients by {gradients:.0e}."
        )


PARTS = {"epoch": epoch, "mutag": mutag, "multitask": multitask}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mutag", type=Path, help="the MUTAG folder or zip")
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--device", default="auto")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    for name, part in PARTS.items():
        if arguments.only in (None, name):
            part(from_collection(read_path(arguments.mutag)), arguments.device)
