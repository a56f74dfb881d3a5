"""A training epoch against stock PyG: shuffling, collating, forward, backward and Adam."""

from statistics import median

import torch
from torch_geometric.loader import DataLoader

from benchmarks.common import reference, size, timed
from gnnviz.formats import read_path
from gnnviz.models.architectures import preset
from gnnviz.studies.training.catalogue import DATA_SET, TASKS
from gnnviz.studies.training.plan import Plan
from gnnviz.studies.training.race import Race
from tests.support import stock


def compare(name, model, epochs, device):
    """The two take turns."""
    collection = read_path(reference(f"tu/{name}"))
    race = Race(Plan(collection, (preset(model),), TASKS[DATA_SET].settings, device=device))
    problem, runner = race.problem, race.runners[0]
    logits, gradients = stock.disagreement(problem, runner)
    peer = stock.Stock(runner.network, problem.delta).to(race.device)
    optimiser = torch.optim.Adam(peer.parameters(), problem.settings.learning_rate)
    loader = DataLoader(stock.data_list(problem, problem.split.train), 32, shuffle=True)
    wait = torch.cuda.synchronize if race.device.type == "cuda" else lambda: None

    def ours(number):
        runner.train(problem.mini_batches(number), number, lambda: False)
        wait()

    def theirs():
        for data in loader:
            optimiser.zero_grad()
            data = data.to(race.device)
            torch.nn.functional.cross_entropy(peer(data), data.y).backward()
            optimiser.step()
        wait()

    turns = [(timed(ours, number)[0], timed(theirs)[0]) for number in range(1, epochs + 1)]
    a, b = (1000 * median(times) for times in zip(*turns, strict=True))
    print(
        f"{name}, {model}: {a:.0f} ms against stock PyG's {b:.0f} ms, {b / a:.2f} times as fast. "
        f"Logits differ by {logits:.0e} and gradients by {gradients:.0e}."
    )


def epochs(device):
    torch.set_num_threads(1)
    for name, count in size((("MUTAG", 41), ("PROTEINS", 9)), [("MUTAG", 1)]):
        for model in ("gin", "pna", "gcn-sym", "gat"):
            compare(name, model, count, device)


PARTS = (epochs,)
