"""The one value that holds everything on the Explore page."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

from pydantic import Field

from gnnviz import limits
from gnnviz.comparison.methods import BESIDE_WL
from gnnviz.comparison.methods.served import NAME_LENGTH
from gnnviz.errors import InputError
from gnnviz.gallery import EXAMPLES
from gnnviz.graphs.batch import Batch, EdgeInput, edge_attributes, join, node_attributes
from gnnviz.graphs.build import build
from gnnviz.graphs.features import (
    NO_EDGE_LABELS,
    STRUCTURAL,
    UNIFORM,
    attribute_of,
    attributes_in,
    choice_of,
    choices,
)
from gnnviz.graphs.graph import Direction, Graph
from gnnviz.graphs.positions import placed
from gnnviz.jobs import placement
from gnnviz.models.aggregation.ties import DELTA_RANGE
from gnnviz.models.architectures import ModelSpec, TrainedSpec

EMPTY = build([], [], positions=[])
Tab = Literal["why", "trees", "embeddings", "kernel"]
Selection = Annotated[tuple[tuple[int, int], ...], Field(max_length=2)]  # of (graph, node)
Runner = Callable[..., Any]  # of an estimate in seconds, a function and its arguments


def here(_seconds: float, function: Callable[..., Any], *arguments: object) -> Any:
    return function(*arguments)


@dataclass(frozen=True, eq=False, kw_only=True)
class Choices:
    """All but the graphs. Those left at None follow the graphs.

    Links leave out defaults, here and in `ModelSpec`, so a default can never change.
    """

    features: str | None = None
    edge_labels: str | None = None
    depth: int | None = None
    seed: int = 0
    delta: float | None = None  # for the scalers of untrained models
    device: str | None = None
    round: int = 0
    selection: Selection = ()
    tab: Tab = "why"
    inspected: int = 0  # the model that the tabs show
    example: str | None = None
    tests: tuple[str, ...] = ()  # exact methods that have a column, beside WL
    modules: tuple[str, ...] = ()  # the names of the server's modules that have a column
    hidden: bool = False  # the verdicts, until they are revealed


@dataclass(frozen=True, eq=False)
class Workspace(Choices):
    """Graph B is empty when there is only one."""

    graphs: tuple[Graph, Graph]
    models: tuple[ModelSpec | TrainedSpec, ...]
    # `replace` hands this on, so a step or a new setting does not encode the features again.
    _joined: dict[Hashable, Batch] = field(default_factory=dict, repr=False)

    @property
    def batch(self) -> Batch:
        return self._batch(here)

    def _batch(self, slowly: Runner) -> Batch:
        key = (self.graphs, self.features, self.edge_labels)
        if (batch := self._joined.get(key)) is None:
            counted_nodes = max(map(len, self.graphs)) if self.features in STRUCTURAL else 0
            batch = slowly(placement.cubic(counted_nodes), join, *key)
            self._joined.clear()
            self._joined[key] = batch
        return batch

    def copy(self, **changes: Any) -> "Workspace":
        """For another visitor: unlike `replace`, it shares no cache with this one."""
        return replace(self, _joined={}, **changes)

    @property
    def large(self) -> bool:
        """Too large to draw. Such graphs are only ever joined and refined in a worker."""
        return any(map(too_large_to_draw, self.graphs))

    @property
    def node_attributes(self) -> list[str]:
        return sorted({name for graph in self.graphs for name in graph.node_attributes})

    @property
    def edge_attributes(self) -> list[str]:
        return sorted({name for graph in self.graphs for name in graph.edge_attributes})

    @property
    def feature_choices(self) -> list[str]:
        return choices(self.node_attributes, self.features)

    @property
    def edge_choices(self) -> list[str]:
        """None, each attribute, and several together where those are in use."""
        used = (self.edge_labels, *(graph.edge_labels for graph in self.graphs))
        several = [name for name in used if name and attributes_in(name, self.edge_attributes)]
        return list(dict.fromkeys([NO_EDGE_LABELS, *self.edge_attributes, *several]))

    @property
    def edge_input(self) -> EdgeInput:
        """Of graphs that are too large to join here, it does not say whether values are weights."""
        return EdgeInput(any(self.in_use("edge"))) if self.large else self.batch.edge_input

    @property
    def feature_choice(self) -> str:
        attribute = next(filter(None, self.in_use("node")), None)
        return self.features or (choice_of(attribute) if attribute else UNIFORM)

    def in_use(self, owner: str) -> list[str | None]:
        """For each graph, the "node" or "edge" attribute that gives it labels, if any does."""
        if owner == "edge":
            return edge_attributes(self.graphs, self.features, self.edge_labels)
        return node_attributes(self.graphs, self.features)

    def checked(self, slowly: Runner = here) -> "Workspace":
        """Ready to show: within the limits, laid out, and with no choice left dangling.

        Work that may take long goes through `slowly`, which a server has send it to a worker.
        """
        model_count = len(self.models) + len(self.modules)
        limits.check(model_count, limits.MODELS, "models", "The page")
        limits.check_whole(1 if self.depth is None else self.depth, 1, limits.LAYERS, "The depth")
        limits.check_whole(self.seed, 0, limits.SEED, "The seed")
        if self.delta is not None and not DELTA_RANGE[0] <= self.delta <= DELTA_RANGE[1]:
            raise InputError("δ must be from {:g} to {:g}.".format(*DELTA_RANGE))

        def place(graph: Graph) -> Graph:
            laid_out: Graph = slowly(
                placement.cubic(len(graph) if graph.positions is None else 0), placed, graph
            )
            return laid_out

        a, b = self.graphs
        selection = [
            (g, v) for g, v in self.selection if g in (0, 1) and 0 <= v < len(self.graphs[g])
        ]
        labels_known = self.edge_labels in self.edge_choices
        result = replace(
            self,
            graphs=(a, b) if self.large else (place(a), place(b)),
            features=self.features if self.features in self.feature_choices else None,
            edge_labels=self.edge_labels if labels_known else None,
            round=min(max(self.round, 0), limits.LAYERS),
            selection=tuple(dict.fromkeys(selection))[-2:],
            inspected=min(max(self.inspected, 0), max(model_count - 1, 0)),
            modules=tuple(name[:NAME_LENGTH] for name in self.modules),
            tests=tuple(name for name in BESIDE_WL if name in self.tests),
            example=self.example if self.example in EXAMPLES else None,
        )
        if not result.large:
            batch = result._batch(slowly)
            for encoding in filter(None, (batch.features, batch.edge_labels)):
                encoding.check_width()
        return result

    def with_graphs(self, a: Graph | None, b: Graph | None) -> "Workspace":
        """Load graphs in place of A, B or both. None leaves one as it is."""
        graphs = (self.graphs[0] if a is None else a, self.graphs[1] if b is None else b)
        kept = tuple((g, v) for g, v in self.selection if graphs[g] is self.graphs[g])
        if any(isinstance(model, TrainedSpec) for model in self.models):
            # It runs only at its own depth, and on its own kind of features.
            return replace(self, graphs=graphs, selection=kept, round=0, example=None)
        # An example's depth suits only its own graphs.
        borrowed = self.example is not None and self.depth == EXAMPLES[self.example].depth
        depth = None if borrowed else self.depth
        loaded = replace(self, graphs=graphs, selection=kept, round=0, depth=depth, example=None)
        if a is not None and b is not None:
            return replace(loaded, features=None, edge_labels=None, depth=None, delta=None)
        # A choice of attributes holds only for a graph that has them, and brings no choice itself.
        new = graphs[a is None]
        features = attribute_of(self.features) if self.features else None
        nodes_fit = not new.features and attributes_in(features, new.node_attributes)
        edges_fit = (
            not new.features
            and not new.edge_labels
            and attributes_in(self.edge_labels, new.edge_attributes)
        )
        return replace(
            loaded,
            features=self.features if nodes_fit else None,
            edge_labels=self.edge_labels if edges_fit else None,
        )

    def with_models(
        self, models: Sequence[ModelSpec | TrainedSpec], inspected: int = 0
    ) -> "Workspace":
        """The server's modules keep their columns as far as there is room."""
        modules = self.modules[: max(limits.MODELS - len(models), 0)]
        return replace(self, models=tuple(models), modules=modules, inspected=inspected)

    def following(self, direction: Direction | None, simple: bool | None) -> "Workspace":
        """With these choices for both graphs. None leaves one as it is."""
        a, b = (
            replace(
                graph,
                direction=direction or graph.direction,
                simple=graph.simple if simple is None else simple,
            )
            if len(graph)
            else graph
            for graph in self.graphs
        )
        return replace(self, graphs=(a, b))


def too_large_to_draw(graph: Graph) -> bool:
    return len(graph) > limits.PAGE_NODES or len(graph.edges) > limits.PAGE_EDGES


def from_example(name: str) -> Workspace:
    if name not in EXAMPLES:
        raise InputError("The link names an example that this version does not have.")
    example = EXAMPLES[name]
    a, b, *_ = (*example.graphs(), EMPTY)
    return Workspace(
        (a, b),
        example.models,
        depth=example.depth,
        round=example.round,
        selection=example.selection,
        inspected=example.inspected,
        example=name,
    ).checked()
