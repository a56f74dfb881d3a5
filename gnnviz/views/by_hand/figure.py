"""One layer worked by hand: on the graph, and as matrix products, linked by pointing.

Whatever is pointed at names, in `data-lights`, the `data-key` of everything to light up. That is
all that ui/static/pointing.js needs. The styles are in ui/static/layers.css.
"""

from collections.abc import Callable, Iterable
from html import escape
from typing import Literal

import numpy as np

from gnnviz.figures import maths, palette
from gnnviz.figures.markup import short_name
from gnnviz.figures.strokes import strokes
from gnnviz.graphs.direction import degrees_of
from gnnviz.graphs.graph import Floats
from gnnviz.graphs.positions import placed
from gnnviz.studies.by_hand import numerals
from gnnviz.studies.by_hand.marking import stages_of
from gnnviz.studies.by_hand.numerals import brief, in_full
from gnnviz.studies.by_hand.solution import Numbers, Solution

Results = Literal["shown", "hidden", "blank"]  # blank cells are for the student to fill in
_WIDTH, _HEIGHT, _RADIUS = 440, 350, 16
_MARGINS = (150, 130)  # room for the rows beside the nodes


def figure(solution: Solution, results: Results = "shown", node: int | None = None) -> str:
    """Of the solution's last step, with this node lit up."""
    return _Figure(solution, results).markup(_first_lit(solution, node))


def answer(solution: Solution, node: int | None = None) -> str:
    """What becomes of that node, as plain text."""
    step, v = solution.steps[-1], _first_lit(solution, node)
    rows = (step.before, step.aggregated, step.after)
    before, gathered, after = (f"({', '.join(map(brief, own[v]))})" for own in rows)
    start = f"Node {solution.exercise.graph.names[v][:20]} starts with {before}"
    if len(stages_of(solution)) == 1:
        return f"{start}, and with its neighbours' rows gets {gathered}."
    return f"{start}, aggregates its neighbourhood to {gathered}, and ends with {after}."


def _first_lit(solution: Solution, node: int | None) -> int:
    """The best-connected node, unless another is asked for."""
    if node is not None and node < len(solution.x):
        return node
    return int(degrees_of(solution.exercise.graph).argmax())


def _factor(number: numerals.Number) -> str:
    text = brief(number).lstrip("≈")
    return f"({text})" if "−" in text or "/" in text else text


def _products(left: Iterable[numerals.Number], right: Iterable[numerals.Number]) -> str:
    pairs = zip(left, right, strict=True)
    return " + ".join(f"{_factor(a)}·{_factor(b)}" for a, b in pairs) or "0"


class _Figure:
    def __init__(self, solution: Solution, results: Results) -> None:
        self.solution, self.results, self.step = solution, results, solution.steps[-1]
        self.graph, self.stages = placed(solution.exercise.graph), stages_of(solution)
        self.names = [short_name(name, 8) for name in self.graph.names]
        self.senders = [np.flatnonzero(row != 0).tolist() for row in self.step.matrix]
        self.width = self.step.before.shape[1]
        self.own = self.step.aggregated.shape[1] - self.width  # columns that are the node's own row
        self.values = {"z": self.step.aggregated, "u": self.step.weighted, "o": self.step.after}

    def markup(self, node: int) -> str:
        hint = "Point at a node or a number to see where it comes from."
        products = self.products()
        if self.results == "hidden":  # only the givens
            hint = "Dashed arrows show what the shaded node receives."
            products = self.matrix("W", "w", self.solution.weights) * ("u" in self.stages)
        working = "".join(self.workings()) if self.results == "shown" else ""
        if self.results == "blank":
            working = '<p class="feedback"></p>'
        return (
            f'<div class="by-hand {self.results}" data-resting="{self.of_node(node)}">'
            f'<div class="on-graph">{self.drawing()}<p class="faint">{hint}</p></div>'
            f'<div class="products">{products}'
            f'<div class="workings" aria-live="polite">{working}</div></div></div>'
        )

    # What pointing at each thing lights up

    def of_aggregate(self, v: int, j: int) -> str:
        if j < self.own:
            return f"n{v} z{v}-{j} h{v}-{j} say-z{v}-{j}"
        parts = (f"m{v}-{u} h{u}-{j - self.own}" for u in self.senders[v])
        return f"n{v} z{v}-{j} say-z{v}-{j} {' '.join(parts)}"

    def of_cell(self, stage: str, v: int, j: int) -> str:
        if stage == "z":
            return f"stage-z {self.of_aggregate(v, j)}"
        sources = " ".join(f"z{v}-{i} w{i}-{j}" for i in range(len(self.solution.weights)))
        sources = sources if "u" in self.stages else f"z{v}-{j}"
        return f"stage-{stage} n{v} u{v}-{j} o{v}-{j} say-u{v}-{j} {sources}"

    def of_node(self, v: int) -> str:
        keys = [self.of_aggregate(v, j) for j in range(self.step.aggregated.shape[1])]
        keys += [f"u{v}-{j} o{v}-{j} say-u{v}-{j}" for j in range(self.step.after.shape[1])]
        return " ".join(dict.fromkeys(f"stage-{self.stages[-1]} {' '.join(keys)}".split()))

    def of_input(self, u: int, j: int) -> str:
        receivers = [v for v, own in enumerate(self.senders) if u in own]
        parts = (f"m{v}-{u} z{v}-{j + self.own}" for v in receivers)
        return f"stage-z n{u} h{u}-{j} {' '.join(parts)}"

    def of_share(self, v: int, u: int) -> str:
        row = " ".join(f"h{u}-{j}" for j in range(self.width))
        return f"stage-z n{v} m{v}-{u} e{v}-{u} say-m{v}-{u} {row}"

    # The matrices

    def matrix(
        self,
        title: str,
        key: str,
        rows: Numbers,
        lights: Callable[[int, int], str] | None = None,
        named: bool = False,
    ) -> str:
        def cell(v: int, j: int) -> str:
            value, place = rows[v, j], f"{key}{v}-{j}"
            text = "·" if value is None else brief(value)
            if key in "zuo" and self.results == "blank":
                label = f"{escape(title)}, node {escape(self.graph.names[v])}, column {j + 1}"
                text = f'<input data-cell="{place}" aria-label="{label}" autocomplete="off">'
            pointer = f' data-lights="{lights(v, j)}"' if lights else ""
            kind = ' class="nothing"' * (key in "me" and j not in self.senders[v])
            return f'<td data-key="{place}"{pointer}{kind}>{text}</td>'

        body = "".join(
            "<tr>"
            + (f"<th>{self.names[v]}</th>" if named else "")
            + "".join(cell(v, j) for j in range(rows.shape[1]))
            + "</tr>"
            for v in range(len(rows))
        )
        return f'<table class="matrix"><caption>{escape(title)}</caption>{body}</table>'

    def result(self, title: str, stage: str, named: bool = False) -> str:
        lights = lambda v, j: self.of_cell(stage, v, j)  # noqa: E731
        return self.matrix(title, stage, self.values[stage], lights, named)

    def products(self) -> str:
        step, mixing, number = self.step, self.step.mixing, len(self.solution.steps)
        given = "X" if number == 1 else f"After layer {number - 1}"
        legend = " &emsp;A has a 1 for each edge, and I for each node itself."
        if not self.graph.is_plain:
            legend = " &emsp;A counts the edges into each row's node, and I is the node itself."
        legend *= "A + " in mixing.definition
        definition = f'<p class="faint">{maths.formula(mixing.definition)}{legend}</p>'
        mixer = "M" if mixing.linear else "Who counts"
        first = [
            self.matrix(mixer, "m", step.matrix, self.of_share, named=True),
            _sign("·" if mixing.linear else escape(mixing.aggregator)),
            self.matrix(given, "h", step.before, self.of_input),
            _sign("→" if self.own else "="),
            self.result("Z", "z"),
        ]
        parts = [
            f"<h3>{'1. ' * (len(self.stages) > 1)}Aggregate</h3>",
            f"<p>{maths.sentence(mixing.words)}</p>",
            definition * bool(mixing.definition),
        ]
        if step.scores is not None:
            assert self.solution.attention is not None
            scoring = [
                self.matrix(f"{given} · W", "p", step.projected, named=True),
                self.matrix("a, a′", "a", self.solution.attention),
                _sign("→"),
                self.matrix("Scores e", "e", step.scores, self.of_share),
            ]
            parts.append(_product(scoring))
        parts.append(_product(first))
        if len(self.stages) > 1:
            second = [self.matrix("Z", "z", step.aggregated, named=True)]
            if self.results != "shown":  # each cell is asked for once
                second = [_sign("Z")]
            if "u" in self.stages:
                weights = self.matrix("W", "w", self.solution.weights)
                title = "Z · W" if "o" in self.stages else "Result"
                second += [_sign("·"), weights, _sign("="), self.result(title, "u")]
            if "o" in self.stages:
                second += [_sign("ReLU →"), self.result("Result", "o")]
            parts += ["<h3>2. Transform each row</h3>", _product(second)]
        return "".join(parts)

    def workings(self) -> Iterable[str]:
        step, weights = self.step, self.solution.weights

        def line(key: str, about: str, text: str) -> str:
            return f'<p class="when-lit" data-key="say-{key}"><b>{about}:</b> {text}</p>'

        for (v, j), value in np.ndenumerate(step.aggregated):
            column = step.before[self.senders[v], j - self.own]
            if j < self.own:
                text = "its own number"
            elif step.mixing.linear:
                text = _products(step.matrix[v, self.senders[v]], column)
            else:
                times = step.matrix[v, self.senders[v]] if step.mixing.counts else 1
                listed = ", ".join(map(brief, np.repeat(column, np.array(times, int))))
                name = escape(step.mixing.aggregator)
                text = f"{name}({listed})" if name.isalnum() else f"{name} of {{{listed}}}"
            about = f"Z of node {self.names[v]}, column {j + 1}"
            yield line(f"z{v}-{j}", about, f"{text} {in_full(value)}")
        for (v, j), value in np.ndenumerate(step.weighted if len(self.stages) > 1 else []):
            text = f"{_products(step.aggregated[v], weights[:, j])} {in_full(value)}"
            text = text if "u" in self.stages else brief(value)
            if "o" in self.stages:
                text += ", which ReLU " + ("keeps" if value == step.after[v, j] else "makes 0")
            yield line(f"u{v}-{j}", f"Result of node {self.names[v]}, column {j + 1}", text)
        for v, senders in enumerate(self.senders if step.mixing.linear else []):
            for u in senders:
                about = f"From node {self.names[u]} to node {self.names[v]}"
                yield line(f"m{v}-{u}", about, self.share_working(v, u))

    def share_working(self, v: int, u: int) -> str:
        step, share = self.step, in_full(self.step.matrix[v, u])
        if step.scores is None or self.solution.attention is None:
            return f"{step.mixing.arithmetic(u, v) or 'weight'} {share}"
        sender, receiver = self.solution.attention
        score = f"{_products(sender, step.projected[u])} + {_products(receiver, step.projected[v])}"
        powers = [f"exp({brief(step.scores[v, w])})" for w in self.senders[v]]
        return (
            f"score = LeakyReLU({score}) {in_full(step.scores[v, u])}; "
            f"share = exp({brief(step.scores[v, u])}) / ({' + '.join(powers)}) {share}"
        )

    # The graph

    def drawing(self) -> str:
        assert self.graph.positions is not None
        extent = np.maximum(np.ptp(self.graph.positions, axis=0), 1e-9)
        scale = ((np.array([_WIDTH, _HEIGHT]) - _MARGINS) / extent).min()
        points = (self.graph.positions - self.graph.positions.min(axis=0) - extent / 2) * scale
        edges = strokes(self.graph, points, _RADIUS)
        parts = [edges.svg('class="edges"', palette.CONTEXT)]
        for (x, y), weight in zip(edges.middles, self.solution.edge_weights, strict=True):
            parts += (
                [f'<text class="weight" x="{x:.0f}" y="{y:.0f}">{weight}</text>'] if weight else []
            )
        for v, senders in enumerate(self.senders):
            parts += [self.arrow(v, u, points) for u in senders if u != v]
        parts += [self.node(v, points) for v in range(len(points))]
        height = max(2 * float(np.abs(points[:, 1]).max()) + _MARGINS[1], 170)
        frame = f"{-_WIDTH / 2:g} {-height / 2:.0f} {_WIDTH} {height:.0f}"
        kind = ' class="crowded"' * (len(points) > 6)
        label = f"The graph: {self.graph.size}"
        return (
            f'<svg viewBox="{frame}" role="group" aria-label="{label}"{kind}>{"".join(parts)}</svg>'
        )

    def times(self, v: int, u: int) -> str:
        plain = self.results == "hidden" or not self.step.mixing.linear
        return "" if plain or self.step.matrix[v, u] == 1 else f"× {_short(self.step.matrix[v, u])}"

    def arrow(self, v: int, u: int, points: Floats) -> str:
        along = (points[v] - points[u]) / (np.linalg.norm(points[v] - points[u]) or 1)
        across = np.array([-along[1], along[0]])
        # Dashed, open and halfway along, where an arc's own head is solid and at its end.
        head = 0.42 * points[u] + 0.58 * points[v]
        line = "M{:.0f} {:.0f}L{:.0f} {:.0f}".format(*points[u], *head)
        corners = head - 9 * along + 6 * across, head, head - 9 * along - 6 * across
        chevron = "M{:.0f} {:.0f}L{:.0f} {:.0f}L{:.0f} {:.0f}".format(*np.ravel(corners))
        x, y = 0.66 * points[u] + 0.34 * points[v]
        return (
            f'<g class="when-lit arrow" data-key="m{v}-{u}">'
            f'<path stroke-dasharray="5 6" d="{line}"/><path d="{chevron}"/>'
            f'<text x="{x:.0f}" y="{y:.0f}">{self.times(v, u)}</text></g>'
        )

    def node(self, v: int, points: Floats) -> str:
        """Its rows stand above or below it, on the side that has fewer edges."""
        (x, y), others = points[v], [u for u in self.senders[v] if u != v]
        below = float((points[others, 1] - y).sum()) < -1
        beside = [u for u in others if (points[u, 1] - y) * (1 if below else -1) > 1]
        # An edge that runs straight through them would strike them out.
        middle = x - 34 * (float(np.sign(np.rint((points[beside, 0] - x).sum()))) or -bool(beside))
        top = y + _RADIUS + 14 if below else y - _RADIUS - 34

        def row(stage: str, rows: Numbers) -> str:
            spans = (
                f'<tspan data-key="{stage}{v}-{j}">{_short(value)}</tspan>'
                for j, value in enumerate(rows[v][:4])
            )
            return f"({', '.join(spans)}{' …' * (rows.shape[1] > 4)})"

        own = f'<tspan class="when-lit own" data-key="m{v}-{v}"> {self.times(v, v)}</tspan>'
        texts = [f'<text x="{middle:.0f}" y="{top:.0f}">{row("h", self.step.before)}{own}</text>']
        for stage in self.stages:
            value = row(stage, self.values[stage]) if self.results == "shown" else "?"
            texts.append(
                f'<text class="when-lit new" data-key="stage-{stage}" x="{middle:.0f}" '
                f'y="{top + 20:.0f}">→ {value}</text>'
            )
        return (
            f'<g class="rows">{"".join(texts)}</g><g class="vertex" data-key="n{v}" tabindex="0" '
            f'role="img" aria-label="Node {escape(self.graph.names[v])}" '
            f'data-lights="{self.of_node(v)}"><circle cx="{x:.0f}" cy="{y:.0f}" r="{_RADIUS}"/>'
            f'<text x="{x:.0f}" y="{y:.0f}">{short_name(self.graph.names[v], 3)}</text></g>'
        )


def _short(number: numerals.Number) -> str:
    text = brief(number)
    return f"{float(number):.3g}".replace("-", "−") if text[0] == "≈" else text


def _sign(text: str) -> str:
    return f'<span class="sign">{text}</span>'


def _product(parts: Iterable[str]) -> str:
    return f'<div class="product">{"".join(parts)}</div>'
