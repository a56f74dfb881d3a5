"""Aggregators as formulas: an epoch against PyG's aggregator of each name, and a line-up."""

from statistics import median

import torch
from torch_geometric.nn import aggr

from benchmarks.common import report, size, timed
from gnnviz.models.aggregation import arithmetic, pyg, typed
from gnnviz.models.architectures import preset
from gnnviz.studies.aggregators import growth, learnability, line_up, on_graphs
from gnnviz.studies.census.catalogue import built_in
from gnnviz.studies.census.tally import Options
from gnnviz.studies.training.catalogue import TASKS
from gnnviz.studies.training.plan import Plan
from gnnviz.studies.training.race import Race

LINE_UP = ("sum", "mean", "max", "softmax", "powermean", "median", "vpa", "max(x) - min(x)")


class PygsAggregation(torch.nn.Module):
    """In the place of a layer's own, so that nothing else differs."""

    def __init__(self, aggregation):
        super().__init__()
        self.aggregation = aggregation

    def forward(self, graph, message):
        segments = graph.segments
        return [self.aggregation(message(graph), segments.index, dim_size=len(segments.degree))]


def compare(text, theirs, count, device):
    """The two take turns, and take turns to go first: the first finds each batch cold."""
    race = Race(Plan("hubs", (preset(f"agg:{text}"),) * 2, TASKS["hubs"].settings, device=device))
    for layer in race.runners[1].network.layers:
        layer.aggregation = PygsAggregation(theirs)
    wait = torch.cuda.synchronize if race.device.type == "cuda" else lambda: None

    def epoch(runner, batches, number):
        runner.train(batches, number, lambda: False)
        wait()

    turns = []
    for number in range(1, count + 1):
        batches = race.problem.mini_batches(number)
        order = (0, 1) if number % 2 else (1, 0)
        seconds = {k: timed(epoch, race.runners[k], batches, number)[0] for k in order}
        turns.append((seconds[0], seconds[1]))
    ours, pygs = (1000 * median(times) for times in zip(*turns, strict=True))
    ratio = median(b / a for a, b in turns)
    print(f"{text}: {ours:.1f} ms against PyG's {pygs:.1f} ms, {ratio:.2f} times as fast")


def epochs(device):
    torch.set_num_threads(1)
    named = [
        *(aggr.SumAggregation(), aggr.MeanAggregation(), aggr.MaxAggregation()),
        *(aggr.StdAggregation(), aggr.VarAggregation(), aggr.MedianAggregation()),
        *(aggr.MulAggregation(), aggr.VariancePreservingAggregation()),
        *(
            aggr.SoftmaxAggregation(),
            aggr.PowerMeanAggregation(p=2),
            aggr.PowerMeanAggregation(p=2.5),
        ),
    ]
    pairs = [(pyg.formula_of(theirs), theirs) for theirs in named]
    pairs.append(("sum(x) / sqrt(d)", aggr.VariancePreservingAggregation()))
    for text, theirs in size(pairs, pairs[-1:]):
        compare(text, theirs, size(60, 1), device)


def cards(_):
    """The values, ties, TeX and working of seven aggregators and a formula never seen before."""
    multisets = [typed.parse(text, "numbers") for text in ("0, 0, 3, 3, 4", "0, 1, 1, 4, 4")]

    def update(k):
        chosen = line_up.line_up([*LINE_UP[:7], f"log(mean(exp({k} * abs(x - mean(x)))))"])
        line_up.values(chosen, multisets)
        columns = [multiset.entries[0] for multiset in typed.columns(multisets)]
        return [(a.tex, arithmetic.steps(a.text, column)) for a in chosen for column in columns]

    report("Eight cards", [1000 * timed(update, k)[0] for k in range(1, size(51, 2))])


def line_ups(device):
    torch.set_num_threads(1)
    chosen = line_up.line_up(size(LINE_UP, LINE_UP[:1]))

    def first_point():
        race = Race(Plan("hubs", line_up.models(chosen), TASKS["hubs"].settings, device=device))
        return race.step(), race.step()

    for name, work in {
        "The first epoch on hubs": first_point,
        "The smallest ties": lambda: line_up.smallest_ties(chosen),
        "What each keeps": lambda: line_up.kept(chosen),
        "A census of the atlas": lambda: on_graphs.census_counts(
            chosen, built_in("atlas"), Options(features="degree", layers=3, device=device)
        ),
        "Growth with degree": lambda: growth.growth(chosen),
        "Who learns what": lambda: learnability.grid(chosen, size(400, 2)),
    }.items():
        print(f"{name}, {len(chosen)} aggregators: {timed(work)[0]:.2f} s")


PARTS = (epochs, cards, line_ups)
