"""Why? for many selections, at little more than the cost of one for each node.

What it shows of a node does not depend on the other one, once the colours have one scale for the
whole layer. So a pair's panel holds slots, as <!--0 NAME--> and <!--1 NAME-->, which
`static/recorded.js` fills with the text "NAME|NODE". No name can pass for one, since it is escaped.
"""

from dataclasses import replace

from gnnviz.models.embeddings.forward import ForwardPass
from gnnviz.models.embeddings.inputs import input_scaling
from gnnviz.models.embeddings.trace import Trace, trace
from gnnviz.views.explore.panels import markup as panels
from gnnviz.views.explore.panels import trace as arithmetic
from gnnviz.views.explore.panels import why
from gnnviz.views.explore.panels.strips import reach_of
from gnnviz.views.workspace.analysis import Analysis


class Layer:
    """Layer k, from 1, of the model with this index."""

    def __init__(self, analysis: Analysis, index: int, done: ForwardPass, k: int) -> None:
        self.index, self.scene = index, panels.scene_of(analysis, k)
        self.numbers = analysis.numbers(analysis.results[1 + index])
        self.scaling = input_scaling(done)
        self.whole = trace(done, k, range(len(analysis.batch)))
        drawn = ("input", "aggregate", "scaled", "output")
        self.reach = reach_of(
            *(stop.vectors for stop in self.whole.stops if stop.stage in drawn),
            *(box.vectors for box in self.whole.inboxes),
        )
        self.fillings: dict[str, str] = {}

    def panel(self, analysis: Analysis) -> str:
        """For that analysis's selection. It adds to `fillings`."""
        nodes, scene = analysis.selected, self.scene

        def slot(i: int, at: why.Row) -> str:
            name, node = self._name(at), nodes[i]
            if (key := f"{name}|{node}") not in self.fillings:
                cell = why.cell(scene, self.whole, node, node, self.numbers, self.reach, at)
                self.fillings[key] = cell
            return f"<!--{i} {name}-->"

        steps = self._of(nodes)
        strips = why.table(steps, slot, self.reach)
        numbers = "".join(f"<!--{i} {self._name('numbers')}-->" for i in range(len(nodes)))
        return panels.opening(analysis, scene, self.scaling) + panels.explanation(
            analysis, scene, self.index, steps, strips, numbers
        )

    def arithmetic(self) -> dict[str, str]:
        """The fillings for each node's table of numbers, which a page can do without."""
        return {
            f"{self._name('numbers')}|{v}": arithmetic.table(self.scene, self._of([v]), [v])
            for v in range(len(self.scene.batch))
        }

    def _name(self, row: object) -> str:
        return f"cell|{self.index}|{self.scene.round}|{row}"

    def _of(self, nodes: list[int]) -> Trace:
        stops = tuple(
            replace(
                stop,
                vectors=stop.vectors[nodes],
                factors=stop.factors and tuple(stop.factors[v] for v in nodes),
            )
            for stop in self.whole.stops
        )
        return replace(self.whole, stops=stops, inboxes=tuple(self.whole.inboxes[v] for v in nodes))
