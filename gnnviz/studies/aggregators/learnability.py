"""Which aggregator can learn which statistic of a neighbourhood, and whether that holds for
larger neighbourhoods than it was trained on.

    prediction = MLP(A of softplus(w·x + b) over the neighbours)

Each neighbour has one number x, uniform from 0 to 1. Every statistic has a network of its own. They
train side by side as groups of columns, which an aggregator never mixes.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import torch
from torch import Tensor
from torch.nn.functional import softplus

from gnnviz.errors import UndefinedError
from gnnviz.jobs.cancellation import Cancelled, never, stop_if
from gnnviz.models.aggregation.aggregators import Aggregator, aggregator
from gnnviz.models.aggregation.segments import Segments
from gnnviz.studies.aggregators.line_up import LineUp

STATISTICS = {
    "sum": "sum",
    "mean": "mean",
    "max": "max",
    "min": "min",
    "std": "sqrt(var(x))",
    "median": "median",
    "degree": "d",
}
TRAINED, LARGER = (2, 6), (15, 25)  # the least and the greatest degree
LEARNED = 0.02  # the share of a statistic's variance that a fit may leave unexplained
_NODES, _WIDTH, _HIDDEN, _RATE, _PATH_RATE = 256, 8, 16, 0.03, 0.2


@dataclass(frozen=True)
class Fit:
    """The errors on new neighbourhoods, at the trained degrees and at the larger ones.

    Each is a mean squared error, as a share of the statistic's variance at the trained degrees. So
    guessing the average scores 1. Infinity means that training diverged.
    """

    statistic: str
    trained: float
    larger: float

    @property
    def learned(self) -> bool:
        return self.trained <= LEARNED

    @property
    def extrapolates(self) -> bool:
        return self.learned and self.larger <= LEARNED


@dataclass(frozen=True)
class Path:
    """A softmax's t or a power mean's p at each step, as it alone is fitted to a statistic.

    The aggregator gets the numbers as they are, so no weight can stand in for the parameter.
    `error` is the last step's, on the scale of a `Fit`.
    """

    statistic: str
    parameter: str
    values: tuple[float, ...]
    error: float


@dataclass(frozen=True)
class Row:
    """An aggregator's fit to each of STATISTICS. A poor fit does not prove that none is better."""

    aggregator: Aggregator
    fits: tuple[Fit, ...] = ()
    paths: tuple[Path, ...] = ()  # for a softmax or a power mean
    error: str = ""


@dataclass(frozen=True, eq=False)
class _Sample:
    x: Tensor  # (arcs, 1)
    segments: Segments
    targets: Tensor  # (nodes, statistics)


def grid(
    aggregators: LineUp, steps: int = 400, seed: int = 0, cancelled: Cancelled = never
) -> tuple[Row, ...]:
    return tuple(row(chosen, steps, seed, cancelled) for chosen in aggregators)


def row(chosen: Aggregator, steps: int = 400, seed: int = 0, cancelled: Cancelled = never) -> Row:
    """One row of the grid. All rows share their data and their first weights."""
    train, *tests = _samples(seed)
    shift, unit = train.targets.mean(0), train.targets.std(0)
    network = _Network(chosen, seed)
    try:
        network(train, torch.float64)  # which names what is wrong with a formula that has no value
    except UndefinedError as error:
        return Row(chosen, error=str(error))

    def errors(sample: _Sample) -> Tensor:
        return (network(sample) - (sample.targets - shift) / unit).square().mean(0)

    optimiser = torch.optim.Adam(network.weights, _RATE, betas=(0.9, 0.99), fused=True)
    for step in range(steps):
        stop_if(cancelled)
        optimiser.param_groups[0]["lr"] = _RATE * (1 + math.cos(math.pi * step / steps)) / 2
        optimiser.zero_grad()
        errors(train).sum().backward()  # type: ignore[no-untyped-call]
        optimiser.step()
    with torch.no_grad():
        trained, larger = (_finite(errors(sample)) for sample in tests)
    fits = tuple(map(Fit, STATISTICS, trained, larger))
    tunable = chosen.parameter and not any(node.learn for node in chosen.tree.arguments[0].parts())
    return Row(chosen, fits, _paths(chosen, train, steps, cancelled) if tunable else ())


class _Network:
    def __init__(self, chosen: Aggregator, seed: int) -> None:
        generator, count = torch.Generator().manual_seed(seed), len(STATISTICS)

        def drawn(size: float, *shape: int) -> Tensor:
            return size * (2 * torch.rand(shape, generator=generator) - 1)

        self.aggregator = chosen
        self.weights = [
            drawn(3, count * _WIDTH),
            drawn(1, count * _WIDTH),
            drawn(_WIDTH**-0.5, count, _WIDTH, _HIDDEN),
            drawn(_WIDTH**-0.5, count, 1, _HIDDEN),
            drawn(_HIDDEN**-0.5, count, _HIDDEN, 1),
            torch.zeros(count),
            *(torch.full((count,), first) for _, first in chosen.learned),
        ]
        for weight in self.weights:
            weight.requires_grad_()

    def __call__(self, sample: _Sample, dtype: torch.dtype = torch.float32) -> Tensor:
        w, b, first, first_bias, second, last_bias, *learned = (x.to(dtype) for x in self.weights)
        parameters = [values.repeat_interleave(_WIDTH) for values in learned]
        pooled = self.aggregator.tensor(softplus(sample.x * w + b), sample.segments, parameters)
        groups = pooled.view(-1, len(STATISTICS), _WIDTH).transpose(0, 1)
        return ((groups @ first + first_bias).relu() @ second).squeeze(2).t() + last_bias


def _paths(
    chosen: Aggregator, train: _Sample, steps: int, cancelled: Cancelled
) -> tuple[Path, ...]:
    free = chosen.tuned(float(chosen.tree.value or 0), learn=True)
    ((name, first),) = free.learned
    parameter = torch.full((len(STATISTICS),), first, requires_grad=True)
    x, history = train.x.expand(-1, len(STATISTICS)).contiguous(), [parameter.tolist()]

    def errors() -> Tensor:
        missed = free.tensor(x, train.segments, [parameter]) - train.targets
        return missed.square().mean(0) / train.targets.var(0)

    optimiser = torch.optim.Adam([parameter], _PATH_RATE, fused=True)
    for _ in range(steps):
        stop_if(cancelled)
        optimiser.zero_grad()
        errors().sum().backward()  # type: ignore[no-untyped-call]
        assert parameter.grad is not None
        parameter.grad.nan_to_num_(0, 0, 0)  # at an extreme p, the powers leave float32's range
        optimiser.step()
        history.append(parameter.tolist())
    columns = zip(STATISTICS, zip(*history, strict=True), _finite(errors()), strict=True)
    return tuple(Path(statistic, name, values, error) for statistic, values, error in columns)


def _finite(errors: Tensor) -> list[float]:
    return [error if math.isfinite(error) else math.inf for error in errors.tolist()]


@lru_cache(maxsize=4)
def _samples(seed: int) -> tuple[_Sample, ...]:
    """To train on, to test on, and to test on at the larger degrees."""
    generator = torch.Generator().manual_seed(seed)

    def sample(least: int, greatest: int) -> _Sample:
        degree = torch.randint(least, greatest + 1, (_NODES,), generator=generator)
        segments = Segments(torch.arange(_NODES).repeat_interleave(degree), degree, by_target=True)
        x = 1 - torch.rand(len(segments.index), 1, generator=generator)
        targets = [aggregator(text).tensor(x, segments) for text in STATISTICS.values()]
        return _Sample(x, segments, torch.cat(targets, dim=1))

    return sample(*TRAINED), sample(*TRAINED), sample(*LARGER)
