"""A layer's arithmetic for one node or two, as a table of its real numbers."""

import numpy as np

from gnnviz.figures.markup import numeral, row, short
from gnnviz.graphs.graph import Floats
from gnnviz.models.embeddings.forward import ForwardPass
from gnnviz.models.embeddings.trace import Stop, Trace
from gnnviz.views.explore.panels.scene import Scene

_MOST_MESSAGES = 8


def table(scene: Scene, trace: Trace, nodes: list[int]) -> str:
    k, count = scene.round, 6 // len(nodes)
    before = [stop for stop in trace.stops if stop.stage == "input"]
    *middle, output = [stop for stop in trace.stops if stop.stage != "input"]
    first = (middle or before)[0]  # a layer without messages has no step between
    # A ReLU leaves many entries at 0, which teach nothing, so show the first that are alive.
    own = _lively(before[0].vectors, count)
    heads = max(
        (box.weights.shape[1] for box in trace.inboxes if box.weights is not None), default=1
    )
    sent = np.vstack([*(box.vectors for box in trace.inboxes), first.vectors])
    inner = _lively(sent[:, : sent.shape[1] // heads], count)  # of the first head
    if before[0].vectors.shape == first.vectors.shape:
        own = inner
    outer = _lively(output.vectors, count)

    rows = [
        _header(scene, nodes, count),
        _stop(before[0], own, count, f"own vector, layer {k - 1}"),
    ]
    rows += [_stop(stop, inner, count) for stop in before[1:]]
    rows += _messages(scene, trace, inner, count)
    rows += [_stop(stop, inner, count) for stop in middle]
    rows.append(_stop(output, outer, count, f"output, layer {k}"))

    remark = f"Shown are {_entries(inner, first)} of each message "
    remark += f"and {_entries(outer, output)} of the output."
    if trace.weight_name:
        remark += f" Each message is multiplied by its {trace.weight_name}."
        remark += f" These entries and weights are those of head 1 of {heads}." * (heads > 1)
    remark += " Equal or not is decided on whole vectors." * (len(nodes) == 2)
    remark += " Batch norm precedes each activation of the update." * trace.normed
    if any(stop.factors for stop in middle):
        remark += f" Scalers use δ = {trace.delta:.4f}."
    if any(stop.name == "std" for stop in middle):
        remark += " The std has 10⁻⁵ added under its root."
    return f'<table class="working">{"".join(rows)}</table><p class="faint">{remark}</p>'


def _messages(scene: Scene, trace: Trace, entries: list[int], count: int) -> list[str]:
    rows, degree = [], max(len(box.senders) for box in trace.inboxes)
    for i in range(min(degree, _MOST_MESSAGES)):
        cells = [f"message {i + 1}"]
        for box in trace.inboxes:
            if i < len(box.senders):
                origin = f"{box.origin(i)} {short(scene.names[box.senders[i]], 9)}"
                if box.weights is not None:
                    how = box.arithmetic[i] and f"{box.arithmetic[i]} = "
                    origin += f"<br>× {how}<b>{numeral(box.weights[i, 0])}</b>"
                cells += _cells(origin, box.vectors[i], entries, count)
            else:
                cells += [""] * (count + 1)
        rows.append(row([*cells, ""], kind="message"))
    if degree > _MOST_MESSAGES:
        more = [f"{max(len(box.senders) - _MOST_MESSAGES, 0)} more" for box in trace.inboxes]
        rows.append(row(["…", *(cell for text in more for cell in [text, *[""] * count]), ""]))
    return rows


def inputs(scene: Scene, run: ForwardPass, nodes: list[int]) -> str:
    """Round 0, before any layer."""
    vectors, count = run.levels[0].embeddings[nodes], 6 // len(nodes)
    stop = Stop("input", "input", vectors)
    entries = _lively(vectors, count)
    return (
        f'<table class="working">{_header(scene, nodes, count)}'
        f"{_stop(stop, entries, count)}</table>"
        f'<p class="faint">Layer 0 is the input; shown are {_entries(entries, stop)}. '
        "Step forward to follow these numbers through a layer.</p>"
    )


def _lively(vectors: Floats, count: int) -> list[int]:
    """Up to `count` entries, preferring those that are not 0 everywhere."""
    return sorted(np.argsort(~vectors.any(axis=0), kind="stable")[:count].tolist())


def _entries(entries: list[int], stop: Stop) -> str:
    width = stop.vectors.shape[1]
    return (
        "all entries"
        if len(entries) == width
        else f"entries {', '.join(map(str, entries))} (of {width})"
    )


def _header(scene: Scene, nodes: list[int], count: int) -> str:
    cells = "".join(
        f'<th colspan="{count + 1}">{short(scene.names[v])}, degree {scene.batch.degree[v]}</th>'
        for v in nodes
    )
    return f"<tr><th></th>{cells}<th></th></tr>"


def _cells(aside: str, vector: Floats, entries: list[int], count: int) -> list[str]:
    shown = [numeral(vector[entry]) for entry in entries]
    return [f'<span class="faint">{aside}</span>', *shown, *[""] * (count - len(shown))]


def _stop(stop: Stop, entries: list[int], count: int, name: str | None = None) -> str:
    cells = [short(name or stop.name, 60)]
    for i, vector in enumerate(stop.vectors):
        cells += _cells(
            f"× {numeral(stop.factors[i])}" if stop.factors else "", vector, entries, count
        )
    gap = f"<b>differ</b> by {numeral(np.ptp(stop.vectors, axis=0).max())}"
    tie = "" if len(stop.vectors) == 1 else "equal" if stop.tied else gap
    return row([*cells, tie], kind=stop.stage)
