"""What is wrong with a data set before any training, and what each architecture cannot fit."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from gnnviz.comparison.method import Method
from gnnviz.comparison.methods import WL, IdealOf
from gnnviz.errors import InputError, counted, quoted
from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Collection, Floats, Ints
from gnnviz.jobs.cancellation import Cancelled, never
from gnnviz.models.architectures import distinct_titles
from gnnviz.models.refinement.ranks import common_refinement
from gnnviz.studies.census.pairs import Pair, between, together
from gnnviz.studies.census.tally import Options, tally
from gnnviz.studies.training.plan import Plan
from gnnviz.studies.training.predictions import Units
from gnnviz.studies.training.preparation import prepare
from gnnviz.studies.training.provenance import Attributes, attributes_of, encoding_notes, scored
from gnnviz.studies.training.records import best_accuracy
from gnnviz.studies.training.similarity import TrainingGraphs
from gnnviz.studies.training.summary import Figure
from gnnviz.studies.training.task import Task

LISTED = 1_000  # pairs of each line
NEAR = 0.9  # the similarity of a near copy


@dataclass(frozen=True)
class Line:
    """One finding.

    Attributes:
        count: Of pairs. The first are in `pairs`, by the graphs' numbers.
        graphs: How many graphs are in those pairs.
        bound: The best accuracy or the least RMSE that is then possible, over the whole set.
        method: What cannot tell the pairs apart, unless they are duplicates.
    """

    title: str
    count: int
    graphs: int
    pairs: tuple[Pair, ...]
    bound: float | None = None
    method: Method | None = None


@dataclass(frozen=True, eq=False)
class Nearness:
    """How near the test graphs are to the training graphs, by the normalised WL kernel.

    Attributes:
        graphs: The test graphs' numbers.
        similarity: For each, its similarity to the `nearest` training graph, which is a number too.
        far_below: The similarity under which a graph is far outside the training set.
    """

    graphs: Ints
    nearest: Ints
    similarity: Floats
    far_below: float

    @property
    def median(self) -> float:
        return float(np.median(self.similarity))

    @property
    def near(self) -> int:
        """How many test graphs have a near copy in training."""
        return int((self.similarity >= NEAR).sum())

    @property
    def far(self) -> int:
        return int((self.similarity < self.far_below).sum())

    @property
    def sentence(self) -> str:
        low, high = np.percentile(self.similarity, (25, 75))
        return (
            f"A test graph's similarity to its nearest training graph has a median of "
            f"{self.median:.2f}, and quartiles {low:.2f} and {high:.2f}. Near copies ({NEAR} or "
            f"more): {self.near:,} of {len(self.graphs):,}. Far outside the training set (under "
            f"{self.far_below:.2f}): {self.far:,}."
        )


@dataclass(frozen=True, eq=False)
class Findings:
    title: str
    units: Units
    depth: int
    duplicates: Line
    conflicts: Line
    leaks: Line
    leaked: int  # test graphs that have a copy in the training part
    tested: int
    nearness: Nearness
    architectures: tuple[Line, ...]  # WL first
    attributes: Attributes
    scored: dict[str, int]
    notes: tuple[str, ...]

    @property
    def lines(self) -> tuple[Line, ...]:
        return (self.duplicates, self.conflicts, self.leaks, *self.architectures)

    def cost(self, line: Line) -> str:
        if line is self.leaks:
            return f"{self.leaked:,} of {counted(self.tested, 'test graph')} seen in training"
        if line.bound is None:
            return ""
        if self.units.classes:
            return f"accuracy at most {line.bound:.2%}"
        return f"RMSE at least {Figure(line.bound, None).show('rmse') if line.bound else 0}"


def audit(plan: Plan, cancelled: Cancelled = never) -> Findings:
    """The findings under the plan's features, depth, presets and first split.

    Of several targets, the last is used.
    """
    task, batch = prepare(plan)
    units, depth = Units.of(task), plan.settings.depth
    if units.nodes is not None:
        raise InputError(
            "An audit is of graphs that each have a target. Here the targets are on the nodes."
        )
    methods = [WL, *map(IdealOf, plan.specs)]
    options = Options(features=plan.features, edge_labels=plan.edge_labels, layers=depth)
    done = tally(Collection.of(task.title, *task.graphs), methods, options, cancelled)
    truth, everyone = units.as_scored(units.truth[:, -1]), np.arange(len(task.graphs))
    targets = np.unique(truth, return_inverse=True)[1]

    def line(title: str, coarse: Ints, fine: Ints) -> Line:
        """The finding for the pairs that share a class in `coarse` but not in `fine`."""
        fine = common_refinement([coarse, fine])
        graphs = int((np.bincount(coarse)[coarse] > np.bincount(fine)[fine]).sum())
        pairs = tuple(islice(between(coarse, fine, done.sizes), LISTED))
        return Line(title, together(coarse) - together(fine), graphs, pairs)

    def unfit(title: str, classes: Ints, method: Method | None = None) -> Line:
        alone = common_refinement([classes, np.where(np.isnan(truth), everyone + 1, 0)])
        bound = _bound(alone, truth, bool(units.classes))
        return replace(line(title, alone, targets), bound=bound, method=method)

    split = plan.settings.split_of(task, 0)
    side = np.zeros_like(everyone)
    side[split.train], side[split.test] = 1, 2
    sided = common_refinement([done.identical, np.where(side == 0, everyone + 1, 0)])
    titles = ["WL", *distinct_titles(plan.specs)]
    known = TrainingGraphs.of(batch.take(split.train), depth)
    similarity, nearest = known.nearest(batch.take(split.test))
    undecided = [done.about_duplicates()] if done.undecided else []
    return Findings(
        title=task.title,
        units=units,
        depth=depth,
        duplicates=line("Duplicates", done.identical, everyone),
        conflicts=unfit("Duplicates whose targets differ", done.identical),
        leaks=line("Duplicates across training and test", sided, side),
        leaked=int(np.isin(done.identical[split.test], done.identical[side == 1]).sum()),
        tested=len(split.test),
        nearness=Nearness(split.test, split.train[nearest], similarity, known.far_below),
        architectures=tuple(
            unfit(title, row.classes, row.method)
            for title, row in zip(titles, done.rows, strict=True)
        ),
        attributes=attributes_of(batch),
        scored=scored(len(split.train), len(split.validation), len(split.test)),
        notes=(
            _about(task, batch),
            *task.notes,
            *encoding_notes(batch),
            *undecided,
        ),
    )


def _about(task: Task, batch: Batch) -> str:
    name = next(reversed(task.targets), task.column)
    target = f"The target is {quoted(name, 80)}, as" if name else "The targets are"
    edges = f"the labels {quoted(batch.edge_labels.name)}" if batch.edge_labels else "no labels"
    features = quoted(batch.features.name)
    return f"{target} {task.kind}. Nodes have the features {features}, and edges {edges}."


def _bound(classes: Ints, truth: Floats, accuracy: bool) -> float:
    """The best accuracy or the least RMSE, if the graphs of each class get one answer."""
    known = ~np.isnan(truth)
    classes, truth = np.unique(classes[known], return_inverse=True)[1], truth[known]
    if accuracy:
        return best_accuracy(classes, truth.astype(int))
    # Measured from each class's first, so that equal targets give exactly 0.
    offsets = truth - truth[np.unique(classes, return_index=True)[1]][classes]
    means = np.bincount(classes, offsets) / np.bincount(classes)
    return float(np.sqrt(np.mean((offsets - means[classes]) ** 2)))
