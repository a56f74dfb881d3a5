"""Over-smoothing and influence, with every layer in the markup, so that a slider needs no server.

An element with `data-frames` names an attribute, or "text", and holds its value at each layer in
`data-values`. ui/static/frames.js swaps them. The styles are in ui/static/layers.css.
"""

import math
from collections.abc import Sequence
from html import escape

import numpy as np

from gnnviz import limits
from gnnviz.errors import counted, listed
from gnnviz.figures import palette
from gnnviz.figures.markup import short_name
from gnnviz.figures.strokes import room_for_loops, strokes
from gnnviz.graphs.direction import with_edges
from gnnviz.graphs.graph import Floats, Graph
from gnnviz.models.aggregation.arithmetic import rounded
from gnnviz.studies.depth.smoothing import FADED, Smoothing
from gnnviz.views.depth.study import DepthStudy, Shares

_LAYERS = range(limits.LAYERS + 1)
_WIDTH, _HEIGHT = 320, 230  # of a graph, at most
_PLOT = (56, 12, 330, 230)  # left, top, width and height
_FLOOR = 1e-16  # energies below this are rounding
_WRITTEN = 20  # nodes that have room for a share each
_AXES = np.array([[1, 0.1, -1], [-0.5, 0.9, -0.5], [0.5, 0.5, 0.5]])  # three directions in RGB
Line = tuple[int, Sequence[float | None], bool]  # a model, heights from 0 to 1, and if it is faint


def figure(found: DepthStudy, layer: int = 0) -> str:
    """At this layer, until the slider moves."""
    cards, curve = (_smoothing if found.smoothing else _influence)(found, layer)
    slider = (
        f'<label class="layers"><b>Layers: {_frames("output", "text", _LAYERS, layer)}</b>'
        f'<input type="range" aria-label="Layers" max="{limits.LAYERS}" value="{layer}"></label>'
    )
    return (
        f'<div class="depth">{slider}<div class="models">{"".join(cards)}</div>'
        f'<div class="curve">{curve}</div></div>'
    )


def start(graph: Graph, node: int | None = None) -> str:
    """The graph alone, for a question that is not answered yet."""
    fills = [[palette.CONTEXT]] * len(graph)
    names = [[name] for name in graph.names] if len(graph) <= _WRITTEN else None
    return f'<div class="depth alone">{_drawing(graph, graph, fills, 0, names, node, False)}</div>'


def answer(found: DepthStudy, layer: int) -> str:
    """As plain text."""
    if found.smoothing:
        return _fading(found)
    if not found.steps:
        return "No message reaches this node, so only its own input moves it."
    shares = [
        f"{_percent(own[layer][found.far].sum())} under {title}"
        for title, own in zip(found.titles, found.shares, strict=True)
        if layer in own
    ]
    return f"After {counted(layer, 'layer')}, the share of the {_far(found)} is {listed(shares)}."


def _fading(found: DepthStudy) -> str:
    """Yes or no for each model, and from which layer."""
    yes, no = [], []
    for title, result in zip(found.titles, found.smoothing, strict=True):
        if (layer := result.faded_from) is not None:
            yes.append(
                f"from layer {layer} under {title}" if layer else f"from the start under {title}"
            )
        else:
            start, end = (_energy(result.energy[k]) for k in (0, -1))
            no.append(f"{title}, whose energy goes from {start} to {end}")
    said = [f"Yes: {listed(yes)}."] if yes else []
    if no:
        said.append(
            f"{'Not' if yes else 'No, not'} within {limits.LAYERS} layers under {'; or '.join(no)}."
        )
    return " ".join(
        [*said, f"They count as faded once their energy stays below {FADED:.0%} of its start."]
    )


def _far(found: DepthStudy) -> str:
    nodes = counted(len(found.far), "node").removeprefix("1 ")
    were = ("that were " if found.far[1:] else "that was ") * bool(found.unedited)
    return f"{nodes} {were}{counted(found.steps, 'step')} away"


def _energy(value: float | None) -> str:
    if value is None:
        return "undefined"
    return "0" if value < _FLOOR else rounded(value, 2)


def _percent(share: float) -> str:
    return f"{rounded(100 * share, 2)}%"


def _frames(tag: str, what: str, values: Sequence[object], layer: int, more: str = "") -> str:
    texts = [escape(str(value)).replace("|", "¦") for value in values]
    now = texts[min(layer, len(texts) - 1)]
    frames = f' data-frames="{what}" data-values="{"|".join(texts)}"' * (len(texts) > 1)
    if what == "text":
        return f"<{tag}{more}{frames}>{now}</{tag}>"
    return f'<{tag}{more}{frames} {what}="{now}"/>'


def _card(found: DepthStudy, i: int, *parts: str) -> str:
    mark = f'<i style="background:{palette.MODELS[i]}"></i>'
    kind = "no weights" if found.weightless[i] else "random weights"
    title = f'<h3>{mark}{escape(found.titles[i])} <small class="faint">{kind}</small></h3>'
    return f'<section class="model">{title}{"".join(parts)}</section>'


# Over-smoothing


def _colours(spread: Floats, scale: float) -> list[str]:
    """Grey is the nodes' mean, and a colour is as strong as its node is far from that."""
    rgb = 150 + 105 * np.tanh(1.2 * (spread / scale) @ _AXES)
    return ["#{:02x}{:02x}{:02x}".format(*own) for own in rgb.astype(int).tolist()]


def _smoothing(found: DepthStudy, layer: int) -> tuple[list[str], str]:
    # The same for every model and layer, unless the nodes start alike and have no spread yet.
    first = np.sqrt(np.square(found.smoothing[0].spread[0]).sum(axis=1).mean())
    scale, cards = max(float(first), 0.1), []
    for i, own in enumerate(found.smoothing):
        fills = [_colours(path, scale) for path in own.spread.transpose(1, 0, 2)]
        divided = f", after dividing by {own.factor}" if own.factor else ""
        energies = [f"Energy {_energy(value)}{divided}" for value in own.energy]
        parts = [
            _drawing(found.graph, found.chosen, [f[: len(_LAYERS)] for f in fills], layer),
            _frames("p", "text", energies, layer, ' class="reading"'),
        ]
        if own.limit is not None:
            limit = _drawing(found.graph, found.graph, [f[-1:] for f in fills], 0, live=False)
            parts.append(f'<div class="limit">{limit}<p>{_limit(own)}</p></div>')
        else:
            parts.append('<p class="faint">No limit is known for it.</p>')
        cards.append(_card(found, i, *parts, _precision(own, found.graph)))
    known = [e for own in found.smoothing for e in own.energy if e is not None]
    low = math.floor(math.log10(min(max(min(known, default=1), _FLOOR), 0.01)))

    def height(value: float | None) -> float | None:
        return None if value is None else 1 - math.log10(max(value, 10.0**low) / 2) / (low - 0.302)

    lines: list[Line] = []
    for i, own in enumerate(found.smoothing):
        lines.append((i, list(map(height, own.energy)), False))
        if own.limit_energy is not None and own.limit_energy >= 10.0**low:
            lines.append((i, [height(own.limit_energy)] * len(_LAYERS), True))
    powers = range(0, low - 1, -max(-low // 4, 1))
    ticks = {f"1e{p}".replace("-", "−") if p else "1": height(10.0**p) or 0.0 for p in powers}
    caption = (
        "Dirichlet energy: how much neighbours differ, divided by the vectors' size, so that mere "
        "shrinking does not count." + " A thin line is a limit." * any(line[2] for line in lines)
    )
    return cards, _curve(lines, ticks, layer, caption)


def _limit(own: Smoothing) -> str:
    assert own.limit is not None
    agree = np.allclose(own.limit, own.limit[0], rtol=1e-6, atol=0) and own.limit.shape[1] <= 4
    row = f" Here that is ({', '.join(rounded(x, 3) for x in own.limit[0])})." * bool(agree)
    return f"<b>The limit</b> has energy {_energy(own.limit_energy)}. {own.limit_words}{row}"


def _precision(own: Smoothing, graph: Graph) -> str:
    said = []
    if merge := own.merge:
        u, v = (short_name(graph.names[node]) for node in merge.nodes)
        lost = "gives them one vector" if merge.equal else "has only rounding noise between them"
        said.append(
            f"At layer {merge.layer}, nodes {u} and {v} still differ in exact arithmetic, by "
            f"{rounded(merge.gap, 1)} of their size. <b>float32 {lost}.</b>"
        )
    if own.overflow:
        said.append(f"<b>float32 overflows</b> at layer {own.overflow}.")
    return f'<p class="precision">{" ".join(said)}</p>' * bool(said)


# Influence


def _purple(share: float) -> str:
    """On a logarithmic scale, from a ten-thousandth up. No influence at all is hollow."""
    if not share:
        return "transparent"
    strength = 0.1 + 0.9 * min(max(1 + math.log10(share) / 4, 0), 1) ** 2
    return f"{palette.MAGNITUDE[1][1]}{round(255 * strength):02x}"


def _influence(found: DepthStudy, layer: int) -> tuple[list[str], str]:
    def far(shares: Shares) -> list[float | None]:
        return [float(shares[k][found.far].sum()) if k in shares else None for k in _LAYERS]

    cards, nodes = [], range(len(found.graph))
    for i, own in enumerate(found.shares):
        fills = [[_purple(own[k][u]) for k in own] for u in nodes]
        texts = [[_in_node(own[k][u]) for k in own] for u in nodes]
        before = far(found.unedited[i]) if found.unedited else [None] * len(_LAYERS)
        readings = [
            _reading(found, own[k], before[k]) if k in own else "Let go to work this layer out."
            for k in _LAYERS
        ]
        drawing = _drawing(found.graph, found.chosen, fills, layer, texts, found.node)
        cards.append(_card(found, i, drawing, _frames("p", "text", readings, layer)))
    series = [(i, far(own), False) for i, own in enumerate(found.shares)]
    series += [(i, far(own), True) for i, own in enumerate(found.unedited)]
    top = max((v for _, values, _ in series for v in values if v), default=1.0)
    step = next(s for p in range(-300, 1) for m in (1, 2, 5) if 4 * (s := m * 10.0**p) >= top)
    lines: list[Line] = [
        (i, [v and v / (4 * step) for v in values], faint) for i, values, faint in series
    ]
    caption = (
        f"The share of the {_far(found)}. Influence is the size of the Jacobian of the ringed "
        "node's vector, in a node's input."
        + " Thin lines are before your edges."
        * bool(found.unedited)
    )
    return cards, _curve(lines, {_percent(k * step): k / 4 for k in range(5)}, layer, caption)


def _in_node(share: float) -> str:
    return (
        "0" if not share else "<.1" if share < 0.001 else rounded(100 * share, 2 - (share < 0.01))
    )


def _reading(found: DepthStudy, shares: Floats, before: float | None) -> str:
    if not shares.any():
        return "Nothing moves it: its gradient is 0."
    reach = f"{np.count_nonzero(shares)} of {len(shares)} nodes move it."
    if not found.steps:
        return reach
    was = f", and {_percent(before)} before your edges" if before is not None else ""
    return f"{reach} The {_far(found)}: {_percent(shares[found.far].sum())}{was}."


# What both draw


def _drawing(
    graph: Graph,
    chosen: Graph,
    fills: Sequence[Sequence[str]],
    layer: int,
    texts: Sequence[Sequence[str]] | None = None,
    ringed: int | None = None,
    live: bool = True,
) -> str:
    """Edges that `chosen` lacks stand out. A `live` node can be picked, and dragged to another."""
    assert graph.positions is not None
    radius = float(np.clip(46 / len(graph) ** 0.5, 2, 15))
    margin = radius + room_for_loops(graph, radius)
    extent = np.maximum(np.ptp(graph.positions, axis=0), 1e-9)
    scale = ((np.array([_WIDTH, _HEIGHT]) - 2 * margin - 12) / extent).min()
    points = (graph.positions - graph.positions.min(axis=0) - extent / 2) * scale
    old = {(u, v) for u, v in chosen.edges.tolist()}
    new = np.array([(u, v) not in old for u, v in graph.edges.tolist()], bool)
    across = np.diff(points[graph.edges[new]], axis=1)[:, 0, ::-1] * (1, -1)
    kept, added = (with_edges(graph, np.flatnonzero(which)) for which in (~new, new))
    parts = [
        strokes(kept, points, radius).svg('class="edges"', palette.CONTEXT),
        # Bent, to pass the nodes in between.
        strokes(added, points, radius, across / 8).svg('class="added"', "#d9480f"),
    ]
    for node, (x, y) in enumerate(points.tolist()):
        circle, name = f' cx="{x:.0f}" cy="{y:.0f}" r="{radius:.1f}"', escape(graph.names[node])
        inner = f'<circle{circle} class="under{" ringed" * (node == ringed)}"/>'
        inner += _frames("circle", "fill", fills[node], layer, circle)
        if texts and len(graph) <= _WRITTEN:
            place = f' x="{x:.0f}" y="{y:.0f}" font-size="{0.95 * radius:.1f}"'
            inner += _frames("text", "text", [text[:4] for text in texts[node]], layer, place)
        about = [f"Node {graph.names[node]}: {t}%" for t in texts[node]] if texts and live else []
        inner += _frames("title", "text", about or [f"Node {graph.names[node]}"], layer)
        handle = f' data-node="{node}" tabindex="0" role="button" aria-label="Node {name}"' * live
        parts.append(f"<g{handle}>{inner}</g>")
    height = float(extent[1] * scale) + 2 * margin + 12
    frame = f"{-_WIDTH / 2:g} {-height / 2:.0f} {_WIDTH} {height:.0f}"
    kind = ' class="crowded"' * (len(graph.edges) > 200)
    label = f'role="group" aria-label="{graph.size}"'
    return f'<svg viewBox="{frame}" {label}{kind}>{"".join(parts)}</svg>'


def _curve(lines: Sequence[Line], ticks: dict[str, float], layer: int, caption: str) -> str:
    left, top, width, height = _PLOT
    xs, bottom = [left + width * k / limits.LAYERS for k in _LAYERS], top + height
    parts = []
    for label, at in ticks.items():
        y = bottom - height * at
        parts.append(
            f'<path class="grid" d="M{left} {y:.0f}h{width}"/>'
            f'<text class="tick" x="{left - 6}" y="{y:.0f}">{label}</text>'
        )
    parts += [f'<text x="{xs[k]:.0f}" y="{bottom + 14}">{k}</text>' for k in _LAYERS[::8]]
    parts.append(f'<text x="{left + width / 2}" y="{bottom + 32}">layers</text>')
    for model, heights, faint in lines:
        known = [
            (x, bottom - height * h) for x, h in zip(xs, heights, strict=True) if h is not None
        ]
        path = "L".join(f"{x:.1f} {y:.1f}" for x, y in known) + "h0.1"
        dashes = ("none", "8 5", "1 5", "8 5 1 5")[model]
        style = f'stroke="{palette.MODELS[model]}" stroke-dasharray="{dashes}"'
        kind = "thin" if faint else "line" if known[1:] else "point"
        parts.append(f'<path class="{kind}" {style} d="M{path}"/>' * bool(known))
    cursor = [f"M{x:.1f} {top}v{height}" for x in xs]
    parts.append(_frames("path", "d", cursor, layer, ' class="now"'))
    frame = f"0 0 {left + width + 14} {bottom + 42}"
    about = 'role="img" aria-label="A curve for each model"'
    return f'<svg viewBox="{frame}" {about}>{"".join(parts)}</svg><p class="faint">{caption}</p>'
