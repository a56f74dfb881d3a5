"""The one value that holds everything on the Explore page, and its versioned link."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag

from gnnviz import limits, links
from gnnviz.errors import InputError
from gnnviz.graphs.batch import Batch, join
from gnnviz.graphs.build import build
from gnnviz.graphs.document import GraphDocument, document
from gnnviz.graphs.features import DEGREE, NO_EDGE_LABELS, UNIFORM
from gnnviz.graphs.gallery import EXAMPLES
from gnnviz.graphs.graph import Graph
from gnnviz.graphs.positions import placed
from gnnviz.specs import ModelSpec, TrainedSpec

VERSION = 1
EMPTY = build([], [], positions=[])
Tab = Literal["why", "embeddings", "kernel"]
Selection = tuple[tuple[int, int], ...]  # up to two of (graph, node)


@dataclass(frozen=True, eq=False)
class Workspace:
    """Graph B is empty when there is only one. Settings left at None follow the graphs."""

    graphs: tuple[Graph, Graph]
    models: tuple[ModelSpec, ...]
    features: str | None = None
    edge_labels: str | None = None
    depth: int | None = None
    seed: int = 0
    device: str | None = None
    round: int = 0
    selection: Selection = ()
    tab: Tab = "why"
    inspected: int = 0  # the model that the tabs show
    example: str | None = None

    @cached_property
    def batch(self) -> Batch:
        return join(self.graphs, self.features, self.edge_labels)

    @property
    def node_attributes(self) -> list[str]:
        return sorted({name for graph in self.graphs for name in graph.node_attributes})

    @property
    def edge_attributes(self) -> list[str]:
        return sorted({name for graph in self.graphs for name in graph.edge_attributes})

    def checked(self) -> "Workspace":
        """Ready to show: within the limits, laid out, and with no choice left dangling."""
        for graph in self.graphs:
            _check_size(graph)
        limits.check(len(self.models), limits.MODELS, "models", "The page")
        limits.check_whole(1 if self.depth is None else self.depth, 1, limits.LAYERS, "The depth")
        limits.check_whole(self.seed, 0, limits.SEED, "The seed")
        a, b = self.graphs
        selection = [
            (g, v) for g, v in self.selection if g in (0, 1) and 0 <= v < len(self.graphs[g])
        ]
        features_known = self.features in (UNIFORM, DEGREE, *self.node_attributes)
        labels_known = self.edge_labels in (NO_EDGE_LABELS, *self.edge_attributes)
        result = replace(
            self,
            graphs=(placed(a), placed(b)),
            features=self.features if features_known else None,
            edge_labels=self.edge_labels if labels_known else None,
            round=min(max(self.round, 0), limits.LAYERS),
            selection=tuple(dict.fromkeys(selection))[-2:],
            inspected=min(max(self.inspected, 0), max(len(self.models) - 1, 0)),
            example=self.example if self.example in EXAMPLES else None,
        )
        for encoding in (result.batch.features, result.batch.edge_labels):
            if encoding:
                encoding.check_width()
        return result

    def with_graphs(self, a: Graph | None, b: Graph | None) -> "Workspace":
        """Load graphs in place of A, B or both. None leaves one as it is."""
        graphs = (self.graphs[0] if a is None else a, self.graphs[1] if b is None else b)
        kept = tuple((g, v) for g, v in self.selection if graphs[g] is self.graphs[g])
        # An example's depth suits only its own graphs.
        borrowed = self.example is not None and self.depth == EXAMPLES[self.example].depth
        depth = None if borrowed else self.depth
        loaded = replace(self, graphs=graphs, selection=kept, round=0, depth=depth, example=None)
        if a is None or b is None:
            return loaded
        return replace(loaded, features=None, edge_labels=None, depth=None)

    def link(self) -> str:
        state = {name: getattr(self, name) for name in _Link.model_fields}
        state["graphs"] = [document(graph) for graph in self.graphs]
        state["models"] = [asdict(spec) for spec in self.models]
        return links.pack(VERSION, state)


def _kind(model: object) -> str:
    return "trained" if isinstance(model, dict) and "weights" in model else "spec"


class _Link(BaseModel):
    model_config = ConfigDict(extra="forbid")

    graphs: tuple[GraphDocument, GraphDocument]
    models: tuple[
        Annotated[
            Annotated[TrainedSpec, Tag("trained")] | Annotated[ModelSpec, Tag("spec")],
            Discriminator(_kind),
        ],
        ...,
    ]
    features: str | None = None
    edge_labels: str | None = None
    depth: int | None = None
    seed: int = 0
    device: str | None = None
    round: int = 0
    selection: Selection = Field((), max_length=2)
    tab: Tab = "why"
    inspected: int = 0
    example: str | None = None


def from_link(link: str) -> Workspace:
    fields = dict(links.unpack(link, VERSION, _Link))
    a, b = fields.pop("graphs")
    return Workspace((a.graph(), b.graph()), **fields).checked()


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
        example=name,
    ).checked()


def _check_size(graph: Graph) -> None:
    if len(graph) > limits.PAGE_NODES or len(graph.edges) > limits.PAGE_EDGES:
        raise InputError(
            f"The graph has {graph.size}, and this page draws at most {limits.PAGE_NODES:,} nodes "
            f"and {limits.PAGE_EDGES:,} edges. The command line takes larger graphs."
        )
