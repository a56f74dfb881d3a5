"""One layer worked by hand: on the graph, and as matrix products, linked by pointing.

Whatever is pointed at names, in `data-lights`, the `data-key` of everything to light up. That is
all that shell/static/pointing.js needs.
"""

from collections.abc import Callable, Iterable, Mapping
from html import escape

import numpy as np

from gnnviz import limits
from gnnviz.figures import maths
from gnnviz.figures.markup import paragraph, short_name, tag
from gnnviz.graphs.direction import degrees_of
from gnnviz.studies.by_hand import numerals
from gnnviz.studies.by_hand.marking import marks, stages_of
from gnnviz.studies.by_hand.numerals import brief, in_full
from gnnviz.studies.by_hand.solution import Numbers, Solution
from gnnviz.views.by_hand.on_graph import Results, on_graph
from gnnviz.views.shell import controls


def figure(
    solution: Solution,
    results: Results = "shown",
    node: int | None = None,
    entries: Mapping[str, str] | None = None,
    editable: bool = False,
) -> str:
    """The solution's last step as markup, with this node lit. `entries` are a student's."""
    return _Figure(solution, results, entries or {}).markup(_first_lit(solution, node), editable)


def answer(solution: Solution, node: int | None = None) -> str:
    """What becomes of that node, as plain text."""
    step, v = solution.steps[-1], _first_lit(solution, node)
    rows = (step.before, step.aggregated, step.after)
    before, gathered, after = (f"({', '.join(map(brief, matrix[v]))})" for matrix in rows)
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
    def __init__(self, solution: Solution, results: Results, entries: Mapping[str, str]) -> None:
        self.entries, self.marks = entries, marks(solution, entries) if results == "blank" else {}
        self.solution, self.results, self.step = solution, results, solution.steps[-1]
        self.graph, self.stages = solution.exercise.graph, stages_of(solution)
        self.names = [short_name(name, 8) for name in self.graph.names]
        self.senders = [np.flatnonzero(row != 0).tolist() for row in self.step.matrix]
        self.width = self.step.before.shape[1]
        # The columns that are the node's own row.
        self.kept = self.step.aggregated.shape[1] - self.width
        self.values = {"z": self.step.aggregated, "u": self.step.weighted, "o": self.step.after}

    def markup(self, node: int, editable: bool) -> str:
        hint = "Point at a node or a number to see where it comes from."
        products = self.products()
        if self.results == "hidden":  # only the givens
            hint = "Dashed arrows show what the shaded node receives."
            products = self.givens()
        if editable:
            hint += " Click to add a node, and drag between two to add or remove their edge."
        working = "".join(self.workings()) if self.results == "shown" else ""
        if self.results == "blank":
            working = self.feedback()
        lights = list(map(self.of_node, range(len(self.graph))))
        drawing = on_graph(self.solution, self.results, lights, editable)
        return (
            f'<div class="by-hand {self.results}" data-resting="{self.of_node(node)}">'
            f'<div class="on-graph">{drawing}<p class="faint">{hint}</p></div>'
            f'<div class="products">{products}'
            f'<div class="workings" aria-live="polite">{working}</div></div></div>'
        )

    def givens(self) -> str:
        """All that it takes to work the layer out."""
        solution, mixer = self.solution, self.step.mixer
        shown = [self.matrix("X", "h", solution.x, named=True)]
        if "u" in self.stages:
            shown.append(self.matrix("W", "w", solution.weights))
        if solution.attention is not None and self.step.scores is not None:
            shown.append(self.matrix("a, a′", "a", solution.attention))
        steps, then = len(solution.steps), ["Then multiply by W."] if "u" in self.stages else []
        then.append("Then apply ReLU." if "o" in self.stages else "There is no activation.")
        if steps > 1:
            then.append(f"Do all that {steps} times.")
        return (
            f"<h3>The layer: {escape(solution.exercise.spec.title)}</h3>"
            f"<p>{maths.sentence(mixer.words)} {' '.join(then)}</p>{_product(shown)}"
        )

    def feedback(self) -> str:
        """Why each of the last few wrong entries is wrong."""
        wrong = [key for key in self.entries if key in self.marks and self.is_wrong(key)]
        said = (paragraph(f"{self.cell_name(key)}: {self.marks[key].why}") for key in wrong[-3:])
        return tag("div", *said, class_="why-wrong")

    def is_wrong(self, key: str) -> bool:
        return self.marks[key].mark in ("wrong", "unreadable")

    def cell_name(self, key: str) -> str:
        v, j = map(int, key[1:].split("-"))
        title = "Z" if key[0] == "z" else "Result" if key[0] == self.stages[-1] else "Z · W"
        return f"{title}, node {self.graph.names[v]}, column {j + 1}"

    def entry(self, key: str) -> str:
        bound = controls.Bound(self.entries.get(key), {"data_field": f"entries.{key}"})
        marked = {"title": self.marks[key].why, "aria_invalid": str(self.is_wrong(key)).lower()}
        name = self.cell_name(key)
        return controls.line(name, bound, data_lazy=True, maxlength=limits.DIGITS, **marked)

    # What pointing at each thing lights up

    def of_aggregate(self, v: int, j: int) -> str:
        if j < self.kept:
            return f"n{v} z{v}-{j} h{v}-{j} say-z{v}-{j}"
        parts = (f"m{v}-{u} h{u}-{j - self.kept}" for u in self.senders[v])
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
        receivers = [v for v, senders in enumerate(self.senders) if u in senders]
        parts = (f"m{v}-{u} z{v}-{j + self.kept}" for v in receivers)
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
            mark = self.marks[place].mark if place in self.marks else None
            return tag(
                "td",
                self.entry(place) if mark else text,
                data_key=place,
                data_lights=lights and lights(v, j),
                data_mark=mark,
                class_="nothing" if key in "me" and j not in self.senders[v] else None,
            )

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
        step, mixer, number = self.step, self.step.mixer, len(self.solution.steps)
        given = "X" if number == 1 else f"After layer {number - 1}"
        if "A + " not in mixer.definition:
            legend = ""
        elif self.graph.is_plain:
            legend = " &emsp;A has a 1 for each edge, and I for each node itself."
        else:
            legend = " &emsp;A counts the edges into each row's node, and I is the node itself."
        definition = f'<p class="faint">{maths.formula(mixer.definition)}{legend}</p>'
        heading = "M" if mixer.linear else "Who counts"
        first = [
            self.matrix(heading, "m", step.matrix, self.of_share, named=True),
            _sign("·" if mixer.linear else escape(mixer.aggregator)),
            self.matrix(given, "h", step.before, self.of_input),
            _sign("→" if self.kept else "="),
            self.result("Z", "z"),
        ]
        parts = [
            f"<h3>{'1. ' if len(self.stages) > 1 else ''}Aggregate</h3>",
            f"<p>{maths.sentence(mixer.words)}</p>",
            definition if mixer.definition else "",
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
            column = step.before[self.senders[v], j - self.kept]
            if j < self.kept:
                text = "its own number"
            elif step.mixer.linear:
                text = _products(step.matrix[v, self.senders[v]], column)
            else:
                times = step.matrix[v, self.senders[v]] if step.mixer.counts else 1
                listed = ", ".join(map(brief, np.repeat(column, np.array(times, int))))
                name = escape(step.mixer.aggregator)
                text = f"{name}({listed})" if name.isalnum() else f"{name} of {{{listed}}}"
            about = f"Z of node {self.names[v]}, column {j + 1}"
            yield line(f"z{v}-{j}", about, f"{text} {in_full(value)}")
        for (v, j), value in np.ndenumerate(step.weighted if len(self.stages) > 1 else []):
            text = f"{_products(step.aggregated[v], weights[:, j])} {in_full(value)}"
            text = text if "u" in self.stages else brief(value)
            if "o" in self.stages:
                text += ", which ReLU " + ("keeps" if value == step.after[v, j] else "makes 0")
            yield line(f"u{v}-{j}", f"Result of node {self.names[v]}, column {j + 1}", text)
        for v, senders in enumerate(self.senders if step.mixer.linear else []):
            for u in senders:
                about = f"From node {self.names[u]} to node {self.names[v]}"
                yield line(f"m{v}-{u}", about, self.share_working(v, u))

    def share_working(self, v: int, u: int) -> str:
        step, share = self.step, in_full(self.step.matrix[v, u])
        if step.scores is None or self.solution.attention is None:
            return f"{step.mixer.arithmetic(u, v) or 'weight'} {share}"
        sender, receiver = self.solution.attention
        score = f"{_products(sender, step.projected[u])} + {_products(receiver, step.projected[v])}"
        powers = [f"exp({brief(step.scores[v, w])})" for w in self.senders[v]]
        return (
            f"score = LeakyReLU({score}) {in_full(step.scores[v, u])}; "
            f"share = exp({brief(step.scores[v, u])}) / ({' + '.join(powers)}) {share}"
        )


def _sign(text: str) -> str:
    return f'<span class="sign">{text}</span>'


def _product(parts: Iterable[str]) -> str:
    return f'<div class="product">{"".join(parts)}</div>'
