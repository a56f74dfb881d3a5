"""What a result needs to open in the app, and to draw itself in a notebook."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from gnnviz import limits
from gnnviz.comparison.method import Method
from gnnviz.errors import InputError
from gnnviz.graphs.graph import Graph, Ints
from gnnviz.models.architectures import ModelSpec

if TYPE_CHECKING:
    from gnnviz.views.explore.recorded.source import Source
    from gnnviz.views.workspace import Workspace

ADDRESS = "http://127.0.0.1:8501"


@dataclass(frozen=True, eq=False)
class Scene:
    """Graphs and settings, as Explore would hold them."""

    graphs: Sequence[Graph]
    features: str | None
    edge_labels: str | None
    models: tuple[ModelSpec, ...] = ()
    depth: int | None = None
    seed: int = 0
    round: int = 0
    nodes: tuple[int, ...] = ()  # of the batch
    tests: tuple[str, ...] = ()
    # The user's. A link holds only their names, and the board needs them examined.
    modules: tuple[Method, ...] = ()
    device: str = "cpu"

    def _workspace(self) -> "Workspace":
        from gnnviz.views.workspace import EMPTY, Workspace

        first = len(self.graphs[0])
        return Workspace(
            (self.graphs[0], (*self.graphs, EMPTY)[1]),
            self.models,
            features=self.features,
            edge_labels=self.edge_labels,
            depth=min(self.depth or 0, limits.LAYERS) or None,
            seed=int(self.seed),
            round=self.round,
            selection=tuple((0, v) if v < first else (1, v - first) for v in self.nodes),
            tests=self.tests,
            modules=tuple(module.title for module in self.modules),
        )

    def source(self, **view: Any) -> "Source":
        """What the board is drawn from. `view` holds further fields of its workspace."""
        from gnnviz.views.explore.recorded.source import Source

        # The app has no depth 0, and would drop a choice of labels that its menus lack.
        given: dict[str, Any] = {
            "depth": self.depth,
            "features": self.features,
            "edge_labels": self.edge_labels,
        }
        workspace = replace(self._workspace().checked(), **given | view)
        return Source(workspace, self.device, examined=self.modules)

    def link(self, address: str) -> str:
        from gnnviz import links
        from gnnviz.views.workspace import to_link

        workspace = self._workspace()
        if not links.fits(link := to_link(workspace)):
            raise InputError("These graphs are too large for a link. Load their files in the app.")
        return f"{address.rstrip('/')}/?w={link}"

    def link_if_it_fits(self) -> str | None:
        try:
            return self.link(ADDRESS)
        except InputError:
            return None

    def html(self, columns: Iterable[tuple[str, Sequence[Ints], str]], notes: Iterable[str]) -> str:
        """A notebook's cards. A column is a title, each graph's node classes, and a sentence."""
        from gnnviz.figures import notebook

        graphs = notebook.laid_out(self.graphs)
        cards = [notebook.card(title, graphs, classes, text) for title, classes, text in columns]
        return notebook.whole("", cards, notes, self.link_if_it_fits())
