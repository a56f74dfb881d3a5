"""Why two nodes come out alike or not: what each gathers, aggregates to, and becomes."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from html import escape
from typing import Literal

import numpy as np

from gnnviz.comparison.diagnosis import Diagnosis, senders_of
from gnnviz.comparison.numbering import Numbers
from gnnviz.comparison.sameness import Sameness
from gnnviz.errors import listed
from gnnviz.figures import maths
from gnnviz.figures.markup import chip, numeral, row, short, short_name
from gnnviz.graphs.features import BUILT_IN, DISTANCE, UNIFORM
from gnnviz.graphs.graph import Floats, Ints
from gnnviz.models.embeddings.equality import row_scales, two_differ
from gnnviz.models.embeddings.inputs import InputScale
from gnnviz.models.embeddings.trace import Inbox, Trace
from gnnviz.models.refinement.kernel import histograms
from gnnviz.models.refinement.ranks import class_count
from gnnviz.views.explore.panels.scene import Scene
from gnnviz.views.explore.panels.strips import colour_bar, gap_marks, reach_of, strip

_MOST_MESSAGES, _MOST_VALUES = 7, 4
_GAPS = " The line under a pair marks where they differ."
_colour_bar = lru_cache(maxsize=64)(colour_bar)


Row = int | Literal["node", "gathers"]  # a number is the place of one of the trace's stops


def layer(scene: Scene, trace: Trace, nodes: list[int], numbers: Sequence[Numbers]) -> str:
    """`numbers` are the model's classes, a layer at a time."""
    places = (0, -1, *_aggregates(trace))
    shown = (trace.stops[place] for place in places)
    reach = reach_of(*(stop.vectors for stop in shown), *(box.vectors for box in trace.inboxes))
    differing = [at for at in places if len(nodes) == 2 and not trace.stops[at].tied]
    gaps: dict[Row, str] = {at: gap_marks(*trace.stops[at].vectors) for at in differing}

    def with_gaps(i: int, at: Row) -> str:
        return cell(scene, trace, i, nodes[i], numbers, reach, at) + gaps.get(at, "")

    return table(trace, with_gaps, reach, _GAPS if -1 in gaps else "")


def _aggregates(trace: Trace) -> list[int]:
    """The places of those that are shown. If all tie, a scaler that breaks the tie is too."""
    stops = list(enumerate(trace.stops))
    places = [place for place, stop in stops if stop.stage == "aggregate"]
    if all(trace.stops[place].tied for place in places):
        places += [place for place, stop in stops if stop.stage == "scaled" and not stop.tied][:1]
    return places


def table(trace: Trace, cell_of: Callable[[int, Row], str], reach: float, legend: str = "") -> str:
    """A column for each of the trace's nodes, and between them whether they tie."""

    def line(label: str, at: Row, tag: str = "td") -> str:
        first, *second = (cell_of(i, at) for i in range(len(trace.inboxes)))
        sign = ""
        if second and isinstance(at, int):
            sign = "=" if trace.stops[at].tied else "<b>≠</b>"
        return row([label, first, sign, *second], tag, "gathers" if at == "gathers" else "")

    count = max(1 if box.weights is None else box.weights.shape[1] for box in trace.inboxes)
    of_head = f", with the weights of head 1 of {count}" if count > 1 else ""
    rows = [
        line("Node", "node", "th"),
        line("starts as", 0),
        line(f"gathers{of_head}", "gathers"),
        *(line(escape(trace.stops[place].name), place) for place in _aggregates(trace)),
        line("becomes", -1),
    ]
    caption = f"Each strip is a vector, here of {trace.stops[-1].vectors.shape[1]} numbers."
    return f'<table class="why">{"".join(rows)}</table>{_colour_bar(reach, caption + legend)}'


def cell(
    scene: Scene, trace: Trace, i: int, node: int, numbers: Sequence[Numbers], reach: float, at: Row
) -> str:
    """Of `node`, which is the trace's i-th."""
    before, after = (numbers[k].numbers for k in (scene.round - 1, scene.round))
    if at == "node":
        return f"<b>{short_name(scene.names[node], 14)}</b>, degree {scene.batch.degree[node]}"
    if at == "gathers":
        return _inbox(scene, trace.inboxes[i], before, reach)
    mark = "" if at > 0 else chip(int((after if at else before)[node]))
    return _cell(mark, strip(trace.stops[at].vectors[i], reach))


def _cell(mark: str, picture: str) -> str:
    return f'<span class="vector-row">{mark or "<span class=chip></span>"}{picture}</span>'


def _inbox(scene: Scene, box: Inbox, classes: Ints, reach: float) -> str:
    order = np.argsort(classes[list(box.senders)], kind="stable").tolist()
    if box.weights is not None:  # the heaviest first, so that they are never the ones left out
        weights = box.weights[:, 0].round(9).tolist()
        order.sort(key=lambda i: -weights[i])
    parts = []
    for i in order[:_MOST_MESSAGES]:
        origin = f"{box.origin(i)} {short_name(scene.names[box.senders[i]], 12)}"
        if box.weights is not None:
            how = box.arithmetic[i] and f"{box.arithmetic[i]} = "
            origin += f" × {how}<b>{numeral(box.weights[i, 0])}</b>"
        picture = _cell(chip(int(classes[box.senders[i]])), strip(box.vectors[i], reach))
        parts.append(f'<small class="faint">{origin}</small>{picture}')
    if len(order) > _MOST_MESSAGES:
        parts.append(f'<small class="faint">and {len(order) - _MOST_MESSAGES} more</small>')
    return "".join(parts) or '<span class="faint">nothing</span>'


def conclusion(scene: Scene, trace: Trace, nodes: list[int], title: str, reason: str) -> str:
    """`reason` is why the model fails, where its architecture is to blame."""
    if len(nodes) == 1:
        return '<p class="faint prompt">Select two nodes to compare them.</p>'
    (start, *_, output), k = trace.stops, scene.round
    if not output.tied:
        cause = "they began this layer different" if not start.tied else "what they gather differs"
        text = f"{title} tells these two nodes apart at layer {k}: {cause}."
    else:
        text = f"{title} gives these two nodes the same vector at layer {k}"
        if scene.wl.at(k)[nodes[0]] == scene.wl.at(k)[nodes[1]]:
            text += ". They look alike to WL too."
        else:
            text += ", though WL tells them apart" + (f": {reason}." if reason else ".")
    return f'<p class="conclusion">{escape(text)}</p>'


def module(scene: Scene, diagnosis: Diagnosis, nodes: list[int], numbers: Sequence[Numbers]) -> str:
    """A user's module: why it fails, what these nodes gather in this round, and every layer."""
    said = diagnosis.sentence or diagnosis.hidden
    lead = f'<p class="conclusion">{escape(said)}</p>' if said else ""
    if not diagnosis.layers:
        return lead
    k, count = scene.round, len(diagnosis.layers)
    rows = [row(["Layer", "Classes", "WL's"], "th")]
    for number, seen in enumerate(diagnosis.layers, 1):
        title = f"{number}: {short(seen.title, 40)}"
        counts = class_count(seen.classes), class_count(scene.wl.at(diagnosis.rounds[number]))
        rows.append(row([f"<b>{title}</b>" if number == k else title, *map(str, counts)]))
    if 1 <= k <= count:
        step = _module_layer(scene, diagnosis, nodes, numbers)
    else:
        where = (
            f"back to layer {diagnosis.layer or count}" if k else f"to layer {diagnosis.layer or 1}"
        )
        step = f'<p class="faint prompt">Step {where}, to see what the nodes gather.</p>'
    return f'{lead}{step}<table class="surplus">{"".join(rows)}</table>'


def _module_layer(
    scene: Scene, diagnosis: Diagnosis, nodes: list[int], numbers: Sequence[Numbers]
) -> str:
    """The table of `layer`, from what hooks saw: a layer's input, aggregate and output."""
    k = scene.round
    seen, before, after = diagnosis.layers[k - 1], numbers[k - 1].numbers, numbers[k].numbers
    senders = {v: sorted(senders_of(scene.batch, v), key=before.__getitem__) for v in nodes}
    shown = [*nodes, *(u for v in nodes for u in senders[v][:_MOST_MESSAGES])]
    tables = (seen.inputs, seen.aggregates, seen.vectors)
    reach = reach_of(*(table[shown] for table in tables if len(table)))

    def picture(table: Floats, node: int, classes: Ints | None) -> str:
        mark = "" if classes is None else chip(int(classes[node]))
        return _cell(mark, strip(table[node], reach) if len(table) else "")

    def line(label: str, cells: list[str], tied: bool | None = None, kind: str = "") -> str:
        sign = "" if tied is None or len(cells) < 2 else "=" if tied else "<b>≠</b>"
        return row([label, cells[0], sign, *cells[1:]], "th" if label == "Node" else "td", kind)

    def inbox(node: int) -> str:
        parts = [
            f'<small class="faint">from {short_name(scene.names[u], 12)}</small>'
            + picture(seen.inputs, u, before)
            for u in senders[node][:_MOST_MESSAGES]
        ]
        if rest := len(senders[node][_MOST_MESSAGES:]):
            parts.append(f'<small class="faint">and {rest} more</small>')
        return "".join(parts) or '<span class="faint">nothing</span>'

    def alike(classes: Ints) -> bool:
        return bool(classes[nodes[0]] == classes[nodes[-1]])

    heads = [f"<b>{short_name(scene.names[v], 14)}</b>, degree {len(senders[v])}" for v in nodes]
    rows = [
        line("Node", heads),
        line("starts as", [picture(seen.inputs, v, before) for v in nodes], alike(before)),
        line("gathers", list(map(inbox, nodes)), kind="gathers"),
    ]
    if len(seen.aggregates):
        pair = seen.aggregates[[nodes[0], nodes[-1]]]
        cells = [picture(seen.aggregates, v, None) for v in nodes]
        rows.append(line("aggregate", cells, not two_differ(pair, row_scales(pair))))
    rows.append(line("becomes", [picture(seen.vectors, v, after) for v in nodes], alike(after)))
    caption = f"Each strip is a vector of {short(seen.title, 40)}."
    return f'<table class="why">{"".join(rows)}</table>{_colour_bar(reach, caption)}'


@lru_cache(maxsize=64)
def formula(latex: str) -> str:
    """A layer's equation, whose lines may wrap at a wide space and before ⊗."""
    latex = re.sub(r"(\w)'", r"{\1\\text{′}}", latex)  # most fonts' primes are raised already
    lines = latex.removeprefix(r"\begin{gathered}").removesuffix(r"\end{gathered}")
    lines = lines.replace(r"\otimes", r"\\ {}\otimes")
    parts = lines.replace(r"\quad", r"\\").replace(r"\operatorname*", r"\operatorname").split(r"\\")
    typeset = (maths.formula(re.sub(r"\\[Bb]ig\b", "", part)) for part in parts)
    return f'<p class="formula">{" ".join(typeset)}</p>'


def features(
    scene: Scene, nodes: list[int], scaling: InputScale, marks: Sequence[int], of_graphs: bool
) -> str:
    """The user's own values, how a network is given them, and how the graphs differ in them."""
    encoding, counts = scene.batch.features, _surplus(scene) if of_graphs else ""
    if encoding.name == UNIFORM:
        return (
            "<p>Every node starts with the same feature.</p>" if scene.round == 0 else ""
        ) + counts
    about = BUILT_IN.get(encoding.name)
    said = [f"The feature is {about or '“' + short(encoding.name, 30) + '”'}."]
    if encoding.name == DISTANCE and marks:
        said.append(f"Marked with ★: {listed([short_name(scene.names[v]) for v in marks[:6]])}.")
    values = [
        f"{short_name(scene.names[v])} has <b>{short(encoding.label(v), 40) or 'none'}</b>"
        for v in nodes
    ]
    said.append(f"{listed(values)}.")
    if len({encoding.label(v) for v in nodes}) < len(set(encoding.codes[nodes].tolist())):
        said.append("They differ further on.")
    if terms := scaling.spelled("x<sub>{}</sub>" if len(scaling.divisors) > 1 else "x"):
        more = ", …" if len(terms) > _MOST_VALUES else ""
        said.append(f"The network gets it scaled, as {', '.join(terms[:_MOST_VALUES])}{more}.")
    return f"<p>{' '.join(said)}</p>{counts}"


def _label(scene: Scene, code: int) -> str:
    encoding = scene.batch.features
    return encoding.label(int(np.argmax(encoding.codes == code))) or "plain"


def _surplus(scene: Scene) -> str:
    encoding = scene.batch.features
    a, b = histograms(scene.batch, encoding.codes)
    rows = [
        row([short(_label(scene, c), 40), str(a[c]), str(b[c])])
        for c in np.flatnonzero(a != b)[:_MOST_VALUES].tolist()
    ]
    head = row(["They differ from the start", "Nodes in A", "in B"], "th")
    return f'<table class="surplus">{head}{"".join(rows)}</table>' if rows else ""


def mapping(scene: Scene, found: Sameness) -> str:
    """Which node of B each node of A is."""
    pairs = "".join(
        f"<li>{short_name(scene.names[u], 14)} → {short_name(scene.names[v], 14)}</li>"
        for u, v in found.mapping.items()
    )
    under = ", under the inputs in use" if found.differs_in else ""
    return f'<h3>An isomorphism{under}</h3><ul class="mapping">{pairs}</ul>'


def test(title: str, sentences: Sequence[str]) -> str:
    paragraphs = "".join(f"<p>{escape(sentence)}</p>" for sentence in sentences)
    return f"<h3>What {escape(title)} sees</h3>{paragraphs}" if sentences else ""
