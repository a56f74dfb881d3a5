"""Why? for many selections, at little more than the cost of one for each node.

What it shows of a node does not depend on the other one, once the colours have one scale for the
whole layer. So a pair's panel holds slots, as <!--0 NAME--> and <!--1 NAME-->, which
`static/recorded.js` fills with the text "NAME|NODE". No name can pass for one, since it is escaped.
"""

from dataclasses import replace

from gnnviz.board import panels
from gnnviz.embeddings.forward import ForwardPass
from gnnviz.embeddings.inputs import input_scaling
from gnnviz.embeddings.trace import Trace, trace
from gnnviz.figures import trace as arithmetic
from gnnviz.figures import why
from gnnviz.figures.strips import reach_of
from gnnviz.state.analysis import Analysis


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

        def slot(i: int, at: why.Row | None) -> str:
            name = f"cell|{self.index}|{scene.round}|{at}"
            if (key := f"{name}|{nodes[i]}") not in self.fillings:
                self.fillings[key] = self._filling(nodes[i], at)
            return f"<!--{i} {name}-->"

        steps = self._of(nodes)
        strips = why.table(steps, slot, self.reach)
        numbers = "".join(slot(i, None) for i in range(len(nodes)))
        return panels.opening(analysis, scene, self.scaling) + panels.explanation(
            analysis, scene, self.index, steps, strips, numbers
        )

    def _filling(self, node: int, at: why.Row | None) -> str:
        """None stands for its arithmetic."""
        if at is None:
            return arithmetic.table(self.scene, self._of([node]), [node])
        return why.cell(self.scene, self.whole, node, node, self.numbers, self.reach, at)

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
