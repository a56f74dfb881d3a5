"""Why two nodes come out alike or not: what each gathers, aggregates to, and becomes."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from html import escape
from typing import Literal

import numpy as np

from gnnviz.comparison.numbering import Numbers
from gnnviz.comparison.sameness import Sameness
from gnnviz.errors import listed
from gnnviz.figures import maths
from gnnviz.figures.markup import chip, numeral, row, short, short_name
from gnnviz.graphs.features import BUILT_IN, DISTANCE, UNIFORM
from gnnviz.graphs.graph import Ints
from gnnviz.models.embeddings.inputs import Scaling
from gnnviz.models.embeddings.trace import Inbox, Trace
from gnnviz.models.refinement.kernel import histograms
from gnnviz.views.explore.panels.scene import Scene
from gnnviz.views.explore.panels.strips import colour_bar, gap_marks, reach_of, strip

_MOST_MESSAGES, _MOST_VALUES = 7, 4
_colour_bar = lru_cache(maxsize=64)(colour_bar)


Row = int | Literal["node", "gathers"]  # a number is the place of one of the trace's stops


def layer(scene: Scene, trace: Trace, nodes: list[int], numbers: Sequence[Numbers]) -> str:
    """`numbers` are the model's classes, a layer at a time."""
    shown = (trace.stops[place] for place in (0, -1, *_aggregates(trace)))
    reach = reach_of(*(stop.vectors for stop in shown), *(box.vectors for box in trace.inboxes))
    return table(trace, lambda i, at: cell(scene, trace, i, nodes[i], numbers, reach, at), reach)


def _aggregates(trace: Trace) -> list[int]:
    """The places of those that are shown. If all tie, a scaler that breaks the tie is too."""
    stops = list(enumerate(trace.stops))
    places = [place for place, stop in stops if stop.stage == "aggregate"]
    if all(trace.stops[place].tied for place in places):
        places += [place for place, stop in stops if stop.stage == "scaled" and not stop.tied][:1]
    return places


def table(trace: Trace, cell_of: Callable[[int, Row], str], reach: float) -> str:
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
    if len(trace.inboxes) == 2 and not trace.stops[-1].tied:
        caption += " The line under a pair is dark where they differ."
    return f'<table class="why">{"".join(rows)}</table>{_colour_bar(reach, caption)}'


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
    stop = trace.stops[at]
    gaps = gap_marks(*stop.vectors) if len(stop.vectors) == 2 and not stop.tied else ""
    return _cell(mark, strip(stop.vectors[i], reach)) + gaps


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
    (own, *_, output), k = trace.stops, scene.round
    if not output.tied:
        cause = "they began this layer different" if not own.tied else "what they gather differs"
        text = f"{title} tells these two nodes apart at layer {k}: {cause}."
    else:
        text = f"{title} gives these two nodes the same vector at layer {k}"
        if scene.wl.at(k)[nodes[0]] == scene.wl.at(k)[nodes[1]]:
            text += ". They look alike to WL too."
        else:
            text += ", though WL tells them apart" + (f": {reason}." if reason else ".")
    return f'<p class="conclusion">{escape(text)}</p>'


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
    scene: Scene, nodes: list[int], scaling: Scaling, marks: Sequence[int], of_graphs: bool
) -> str:
    """The user's own values, how a network is given them, and how the graphs differ in them."""
    encoding, counts = scene.batch.features, _surplus(scene) if of_graphs else ""
    if encoding.name == UNIFORM:
        return "<p>Every node starts with the same feature.</p>" * (scene.round == 0) + counts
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
        more = ", …" * (len(terms) > _MOST_VALUES)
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
    return f'<table class="surplus">{head}{"".join(rows)}</table>' * bool(rows)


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
    return f"<h3>What {escape(title)} sees</h3>{paragraphs}" * bool(sentences)
