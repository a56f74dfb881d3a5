"""Everything that the Depth page computes from its state."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.graphs.graph import Floats, Graph
from gnnviz.jobs.cancellation import Cancelled, never
from gnnviz.models.architectures import distinct_titles
from gnnviz.studies.depth.influence import farthest, influence
from gnnviz.studies.depth.smoothing import Convergence, smoothing
from gnnviz.studies.depth.stack import Stack, inputs_of
from gnnviz.views.depth.state import DepthState

_EVERY_LAYER = 250  # nodes and arcs; past this, influence is found for one layer at a time
Shares = dict[int, Floats]  # by layer


@dataclass(frozen=True, eq=False)
class DepthStudy:
    """One of `smoothing` and `shares` is filled, for the state's panel, with an entry a model.

    Attributes:
        chosen: The graph before its edits, in which `far` lie `steps` from `node`.
        unedited: The shares on that graph, if there are edits.
    """

    graph: Graph
    chosen: Graph
    titles: list[str]
    weightless: list[bool]
    node: int
    smoothing: list[Convergence] = field(default_factory=list)
    shares: list[Shares] = field(default_factory=list)
    unedited: list[Shares] = field(default_factory=list)
    far: list[int] = field(default_factory=list)
    steps: int = 0


def _layers(state: DepthState, graph: Graph) -> range:
    if state.panel == "influence" and len(graph) + 2 * len(graph.edges) > _EVERY_LAYER:
        return range(state.layer, state.layer + 1)
    return range(limits.LAYERS + 1)


def key_of(state: DepthState, chosen: Graph, graph: Graph, features: str | None) -> Hashable:
    """A key that is equal wherever `study` gives the same result."""
    return state.model_copy(update={"layer": 0}), _layers(state, graph), chosen, features


def study(
    state: DepthState,
    chosen: Graph,
    graph: Graph,
    features: str | None = None,
    cancelled: Cancelled = never,
) -> DepthStudy:
    """The smoothing or the influence of each model, on the two graphs of `state.graphs`."""
    if not state.models:
        raise InputError("Choose at least one model.")
    x, node = inputs_of(graph, state.start, state.seed, features), state.node % len(graph)
    stacks = [Stack(spec, state.weights, state.residual, state.seed) for spec in state.models]
    shared = (graph, chosen, distinct_titles(state.models), [s.weightless for s in stacks], node)
    if state.panel == "smoothing":
        return DepthStudy(*shared, smoothing=[smoothing(graph, x, s, cancelled) for s in stacks])

    def shares(of: Graph) -> list[Shares]:
        return [influence(of, x, s, node, _layers(state, graph), cancelled) for s in stacks]

    far, steps = farthest(chosen, node)
    unedited = [] if graph is chosen else shares(chosen)
    return DepthStudy(*shared, shares=shares(graph), unedited=unedited, far=far, steps=steps)
