"""The layer on its graph: each node's rows, and the messages into the node that is lit."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import numpy as np

from gnnviz.figures.drawing import Drawing, handle, label
from gnnviz.figures.markup import short_name, tag
from gnnviz.figures.strokes import strokes
from gnnviz.graphs.graph import Floats, Graph
from gnnviz.graphs.positions import placed
from gnnviz.studies.by_hand.marking import stages_of
from gnnviz.studies.by_hand.numerals import Number, brief
from gnnviz.studies.by_hand.solution import Numbers, Solution
from gnnviz.views.by_hand import labels

Results = Literal["shown", "hidden", "blank"]  # blank cells are for the student to fill in
_SHOWN_COLUMNS = 4


@lru_cache(maxsize=32)
def drawing_of(graph: Graph) -> Drawing:
    """The graph's drawing, with room for the rows beside the nodes."""
    return Drawing.fitted(placed(graph), (440, 350), 16, (59, 49))


def on_graph(solution: Solution, results: Results, lights: Sequence[str], editable: bool) -> str:
    """The layer drawn on its graph, as SVG. `lights` has what pointing at each node lights up."""
    step, graph = solution.steps[-1], solution.exercise.graph
    drawing = drawing_of(graph) if editable else drawing_of(graph).trimmed(49)
    points, stages = drawing.points, stages_of(solution)
    values = {"z": step.aggregated, "u": step.weighted, "o": step.after}
    before = solution.x if results == "hidden" else step.before

    def times(v: int, u: int) -> str:
        plain = results == "hidden" or not step.mixer.linear or step.matrix[v, u] in (0, 1)
        return "" if plain else f"× {_short(step.matrix[v, u])}"

    def length(v: int) -> int:
        later = [len(_row(values[stage][v])) + 2 for stage in stages if results == "shown"]
        return max([len(_row(before[v])) + len(times(v, v)), *later])

    size, centres, clear = labels.place(drawing, list(map(length, range(len(graph)))))
    parts = [drawing.edges()]
    middles = strokes(graph, points, drawing.radius).middles
    weights = zip(middles, solution.edge_weights, strict=True)
    parts += [label(at, weight, size, class_="haloed") for at, weight in weights if weight]
    for v, u in np.argwhere(step.matrix != 0).tolist():
        if u != v:
            parts.append(_message(points[u], points[v], f"m{v}-{u}", times(v, u), size))
    for v, centre in enumerate(centres):
        above, below = (centre + (0, side * labels.LINE * size / 2) for side in (-1, 1))
        share = tag("tspan", f" {times(v, v)}", class_="when-lit new", data_key=f"m{v}-{v}")
        rows = [label(above, _spans("h", v, before) + share, size)]
        for stage in stages:
            value = _spans(stage, v, values[stage]) if results == "shown" else "?"
            lit = {"class_": "when-lit new", "data_key": f"stage-{stage}"}
            rows.append(label(below, f"→ {value}", size, **lit))
        # Where there is no room for all, only the node that is pointed at has its rows.
        alone = {} if clear else {"data_key": f"n{v}"}
        parts.append(tag("g", *rows, class_="haloed" if clear else "haloed when-lit", **alone))
    for v, name in enumerate(graph.names):
        inner = drawing.circle(v) + label(points[v], short_name(name, 3), 17)
        lit = {"data_key": f"n{v}", "data_lights": lights[v]}
        parts.append(tag("g", inner, class_="vertex", **lit, **handle(graph, v)))
    edits = {"data_edits": "draw", "data_grows": True} if editable else {}
    return drawing.svg(*parts, role="group", **edits)


def _message(sender: Floats, receiver: Floats, key: str, factor: str, size: float) -> str:
    """A message's arrow. It is dashed, open and halfway along, to differ from an arc's head."""
    along = (receiver - sender) / (np.linalg.norm(receiver - sender) or 1)
    across, head = np.array([-along[1], along[0]]), 0.42 * sender + 0.58 * receiver
    corners = head - 9 * along + 6 * across, head, head - 9 * along - 6 * across
    return tag(
        "g",
        tag(
            "path", stroke_dasharray="5 6", d="M{:.0f} {:.0f}L{:.0f} {:.0f}".format(*sender, *head)
        ),
        tag("path", d="M{:.0f} {:.0f}L{:.0f} {:.0f}L{:.0f} {:.0f}".format(*np.ravel(corners))),
        label(0.66 * sender + 0.34 * receiver, factor, size, class_="haloed new"),
        class_="when-lit arrow",
        data_key=key,
    )


def _short(number: Number) -> str:
    text = brief(number)
    return f"{float(number):.3g}".replace("-", "−") if text[0] == "≈" else text


def _row(values: Numbers, cells: Sequence[str] = ()) -> str:
    more = " …" if len(values) > _SHOWN_COLUMNS else ""
    return f"({', '.join(cells or map(_short, values[:_SHOWN_COLUMNS]))}{more})"


def _spans(stage: str, v: int, rows: Numbers) -> str:
    cells = enumerate(rows[v][:_SHOWN_COLUMNS])
    return _row(rows[v], [tag("tspan", _short(x), data_key=f"{stage}{v}-{j}") for j, x in cells])
