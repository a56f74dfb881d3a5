"""Over-smoothing and influence at one layer: a drawing for each model, and their curves."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

import numpy as np

from gnnviz import limits
from gnnviz.errors import counted, listed
from gnnviz.figures import palette
from gnnviz.figures.drawing import Drawing, handle, label
from gnnviz.figures.markup import paragraph, short, short_name, tag
from gnnviz.figures.plots import Chart, axis, chart, rule
from gnnviz.figures.strokes import strokes
from gnnviz.graphs.direction import with_edges
from gnnviz.graphs.graph import Floats, Graph
from gnnviz.models.aggregation.arithmetic import rounded
from gnnviz.studies.depth.smoothing import FADED, Convergence
from gnnviz.views.depth.study import DepthStudy, Shares

_LAYERS = range(limits.LAYERS + 1)
_FLOOR = 1e-16  # energies below this are rounding
_WRITTEN = 20  # nodes that have room for a share each
_AXES = np.array([[1, 0.1, -1], [-0.5, 0.9, -0.5], [0.5, 0.5, 0.5]])  # three directions in RGB


def cards(study: DepthStudy, layer: int) -> str:
    card = _smoothing_card if study.smoothing else _influence_card
    shown = []
    for i, title in enumerate(study.titles):
        mark = tag("i", style=f"background:{palette.MODELS[i]}")
        kind = tag(
            "small", "no weights" if study.weightless[i] else "random weights", class_="faint"
        )
        heading = tag("h3", mark, escape(title), " ", kind)
        shown.append(tag("section", heading, card(study, i, layer), class_="model"))
    return tag("div", *shown, class_="depth")


def start(graph: Graph, node: int | None = None) -> str:
    """The graph alone, for a question that is not answered yet."""
    drawing = _drawing(graph, graph, [palette.CONTEXT] * len(graph), graph.names, node, live=False)
    return tag("div", drawing, class_="depth alone")


def answer(study: DepthStudy, layer: int) -> str:
    """The page's headline, as plain text."""
    if study.smoothing:
        return _fading(study)
    if not study.steps:
        return "No message reaches this node, so only its own input moves it."
    shares = [
        f"{_percent(by_layer[layer][study.far].sum())} under {title}"
        for title, by_layer in zip(study.titles, study.shares, strict=True)
    ]
    return f"After {counted(layer, 'layer')}, the share of the {_far(study)} is {listed(shares)}."


def _fading(study: DepthStudy) -> str:
    """Yes or no for each model, and from which layer."""
    yes, no = [], []
    for title, result in zip(study.titles, study.smoothing, strict=True):
        if (layer := result.faded_from) is not None:
            yes.append(f"from {f'layer {layer}' if layer else 'the start'} under {title}")
        else:
            first, last = (_energy(result.energy[k]) for k in (0, -1))
            no.append(f"{title}, whose energy goes from {first} to {last}")
    said = [f"Yes: {listed(yes)}."] if yes else []
    if no:
        lead = "Not" if yes else "No, not"
        said.append(f"{lead} within {limits.LAYERS} layers under {'; or '.join(no)}.")
    said.append(f"They count as faded once their energy stays below {FADED:.0%} of its start.")
    return " ".join(said)


def _far(study: DepthStudy) -> str:
    nodes = counted(len(study.far), "node").removeprefix("1 ")
    if study.unedited:
        nodes += " that were" if study.far[1:] else " that was"
    return f"{nodes} {counted(study.steps, 'step')} away"


def _energy(value: float | None) -> str:
    if value is None:
        return "undefined"
    return "0" if value < _FLOOR else rounded(value, 2)


def _percent(share: float) -> str:
    return f"{rounded(100 * share, 2)}%"


# Over-smoothing


def _smoothing_card(study: DepthStudy, model: int, layer: int) -> str:
    # One scale for every model and layer, unless the nodes start alike and have no spread yet.
    scale = max(float(np.sqrt(np.square(study.smoothing[0].spread[0]).sum(axis=1).mean())), 0.1)
    result = study.smoothing[model]

    def colours(level: int) -> list[str]:
        """Grey is the nodes' mean, and a colour is as strong as its node is far from that."""
        rgb = 150 + 105 * np.tanh(1.2 * (result.spread[level] / scale) @ _AXES)
        return ["#{:02x}{:02x}{:02x}".format(*colour) for colour in rgb.astype(int).tolist()]

    divided = f", after dividing by {result.factor}" if result.factor else ""
    parts = [
        _drawing(study.graph, study.chosen, colours(layer)),
        paragraph(f"Energy {_energy(result.energy[layer])}{divided}", "reading"),
    ]
    if result.limit is None:
        parts.append(paragraph("No limit is known for it.", "faint"))
    else:
        limit = _drawing(study.graph, study.graph, colours(-1), live=False)
        parts.append(tag("div", limit, tag("p", _limit(result)), class_="limit"))
    return "".join([*parts, _precision(result, study.graph)])


def _limit(result: Convergence) -> str:
    assert result.limit is not None
    said = f"<b>The limit</b> has energy {_energy(result.limit_energy)}. {result.limit_words}"
    if np.allclose(result.limit, result.limit[0], rtol=1e-6, atol=0) and result.limit.shape[1] <= 4:
        said += f" Here that is ({', '.join(rounded(x, 3) for x in result.limit[0])})."
    return said


def _precision(result: Convergence, graph: Graph) -> str:
    said = []
    if merge := result.merge:
        u, v = (short_name(graph.names[node]) for node in merge.nodes)
        lost = "gives them one vector" if merge.equal else "has only rounding noise between them"
        said.append(
            f"At layer {merge.layer}, nodes {u} and {v} still differ in exact arithmetic, by "
            f"{rounded(merge.gap, 1)} of their size. <b>float32 {lost}.</b>"
        )
    if result.overflow:
        said.append(f"<b>float32 overflows</b> at layer {result.overflow}.")
    return tag("p", " ".join(said), class_="precision") if said else ""


# Influence


def _far_shares(study: DepthStudy, shares: Shares) -> list[float | None]:
    return [float(shares[k][study.far].sum()) if k in shares else None for k in _LAYERS]


def _influence_card(study: DepthStudy, model: int, layer: int) -> str:
    shares = study.shares[model][layer]
    fills, texts = list(map(_purple, shares)), list(map(_in_node, shares))
    before = _far_shares(study, study.unedited[model])[layer] if study.unedited else None
    drawing = _drawing(study.graph, study.chosen, fills, texts, study.node)
    return drawing + paragraph(_reading(study, shares, before))


def _purple(share: float) -> str:
    """The fill for an influence, on a logarithmic scale from 10⁻⁴ up. None at all is hollow."""
    if not share:
        return "transparent"
    strength = 0.1 + 0.9 * min(max(1 + np.log10(share) / 4, 0), 1) ** 2
    return f"{palette.MAGNITUDE[1][1]}{round(255 * strength):02x}"


def _in_node(share: float) -> str:
    if share < 0.001:
        return "<.1" if share else "0"
    return rounded(100 * share, 1 if share < 0.01 else 2)


def _reading(study: DepthStudy, shares: Floats, before: float | None) -> str:
    if not shares.any():
        return "Nothing moves it: its gradient is 0."
    reach = f"{np.count_nonzero(shares)} of {len(shares)} nodes move it."
    if not study.steps:
        return reach
    was = f", and {_percent(before)} before your edges" if before is not None else ""
    return f"{reach} The {_far(study)}: {_percent(shares[study.far].sum())}{was}."


# What both draw


def _drawing(
    graph: Graph,
    chosen: Graph,
    fills: Sequence[str],
    texts: Sequence[str] | None = None,
    ringed: int | None = None,
    live: bool = True,
) -> str:
    """Edges that `chosen` lacks stand out. A `live` node can be picked, and dragged to another."""
    radius = float(np.clip(46 / len(graph) ** 0.5, 2, 15))
    drawing = Drawing.fitted(graph, (320, 230), radius).trimmed()
    old = {(u, v) for u, v in chosen.edges.tolist()}
    new = np.array([(u, v) not in old for u, v in graph.edges.tolist()], bool)
    kept, added = (with_edges(graph, np.flatnonzero(which)) for which in (~new, new))
    # Added edges are bent, to pass the nodes in between.
    across = np.diff(drawing.points[added.edges], axis=1)[:, 0, ::-1] * (1, -1)
    parts = [
        replace(drawing, graph=kept).edges(0.4 if len(graph.edges) > 200 else 1.5),
        strokes(added, drawing.points, radius, across / 8).svg('class="added"', "#d9480f"),
    ]
    for node, name in enumerate(graph.names):
        share = f": {texts[node]}%" if texts and live else ""
        inner = [
            drawing.circle(node, class_="under ringed" if node == ringed else "under"),
            drawing.circle(node, fill=fills[node]),
            tag("title", escape(f"Node {name}{share}")),
        ]
        if texts and len(graph) <= _WRITTEN:
            inner.append(label(drawing.points[node], escape(texts[node][:4]), 0.95 * radius))
        parts.append(tag("g", *inner, **(handle(graph, node) if live else {})))
    return drawing.svg(*parts, role="group", data_edits="drag" if live else None)


def curves(study: DepthStudy, layer: int) -> tuple[Chart, str]:
    """A curve for each model, and their caption."""

    def line(model: int, values: Sequence[float | None], width: float) -> Chart:
        style = {"color": palette.MODELS[model], "dash": palette.DASHES[model], "width": width}
        mode = "markers" if sum(value is not None for value in values) == 1 else "lines"
        about = {"name": short(study.titles[model], 30), "hovertemplate": "%{y:.3g}"}
        return {"y": values, "mode": mode, "line": style, **about}

    thick, thin = [], []
    for i, result in enumerate(study.smoothing):
        thick.append(line(i, [e if e is None else max(e, _FLOOR) for e in result.energy], 3))
        if (result.limit_energy or 0) > _FLOOR:
            thin.append(line(i, [result.limit_energy] * len(_LAYERS), 1))
    thick += [line(i, _far_shares(study, shares), 3) for i, shares in enumerate(study.shares)]
    thin += [line(i, _far_shares(study, shares), 1) for i, shares in enumerate(study.unedited)]
    if study.smoothing:
        heights: Chart = {"type": "log", "exponentformat": "power", "nticks": 6}
        caption = (
            "Dirichlet energy: how much neighbours differ, divided by the vectors' size, so that "
            f"mere shrinking does not count.{' A thin line is a limit.' if thin else ''}"
        )
    else:
        heights = {"tickformat": ".2~%", "rangemode": "tozero"}
        caption = (
            f"The share of the {_far(study)}. Influence is the size of the Jacobian of the ringed "
            f"node's vector, in a node's input."
            + (" Thin lines are before your edges." if thin else "")
        )
    layers = axis("layers", dtick=8, range=[-0.3, limits.LAYERS + 0.3])
    now = rule("x", layer, width=2)
    return chart(thick + thin, 260, xaxis=layers, yaxis=heights, shapes=[now]), caption
