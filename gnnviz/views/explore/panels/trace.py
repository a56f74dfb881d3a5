"""A layer's arithmetic for one node or two, as a table of its real numbers."""

import numpy as np

from gnnviz.figures.markup import numeral, row, short
from gnnviz.graphs.graph import Floats
from gnnviz.models.embeddings.forward import ForwardPass
from gnnviz.models.embeddings.trace import Stop, Trace
from gnnviz.views.explore.panels.scene import Scene

_MOST_MESSAGES = 8
_ENTRIES = 4  # in one row, which is all that the panel has room for


def table(scene: Scene, trace: Trace, nodes: list[int]) -> str:
    k, count = scene.round, _ENTRIES // len(nodes)
    before = [stop for stop in trace.stops if stop.stage == "input"]
    *middle, output = [stop for stop in trace.stops if stop.stage != "input"]
    first = (middle or before)[0]  # a layer without messages has no step between
    # A ReLU leaves many entries at 0, which teach nothing, so show the first that are alive.
    kept = _lively(before[0].vectors, count)
    heads = max(
        (box.weights.shape[1] for box in trace.inboxes if box.weights is not None), default=1
    )
    sent = np.vstack([*(box.vectors for box in trace.inboxes), first.vectors])
    inner = _lively(sent[:, : sent.shape[1] // heads], count)  # of the first head
    if before[0].vectors.shape == first.vectors.shape:
        kept = inner
    outer = _lively(output.vectors, count)

    rows = [
        _header(scene, nodes),
        _stop(before[0], kept, f"own vector, layer {k - 1}"),
    ]
    rows += [_stop(stop, inner) for stop in before[1:]]
    rows += _messages(scene, trace, inner)
    rows += [_stop(stop, inner) for stop in middle]
    rows.append(_stop(output, outer, f"output, layer {k}"))

    remark = f"Shown are {_entries(inner, first)} of each message "
    remark += f"and {_entries(outer, output)} of the output."
    if trace.weight_name:
        remark += f" Each message is multiplied by its {trace.weight_name}."
        if heads > 1:
            remark += f" These entries and weights are those of head 1 of {heads}."
    if len(nodes) == 2:
        remark += " Equal or not is decided on whole vectors."
    if trace.normed:
        remark += " Batch norm precedes each activation of the update."
    if any(stop.factors for stop in middle):
        remark += f" Scalers use δ = {trace.delta:.4f}."
    if any(stop.name == "std" for stop in middle):
        remark += " The std has 10⁻⁵ added under its root."
    return f'<table class="working">{"".join(rows)}</table><p class="faint">{remark}</p>'


def _messages(scene: Scene, trace: Trace, entries: list[int]) -> list[str]:
    rows, degree = [], max(len(box.senders) for box in trace.inboxes)
    for i in range(min(degree, _MOST_MESSAGES)):
        cells = [f"message {i + 1}"]
        for box in trace.inboxes:
            if i < len(box.senders):
                origin = f"{box.origin(i)} {short(scene.names[box.senders[i]], 9)}"
                if box.weights is not None:
                    how = box.arithmetic[i] and f"{box.arithmetic[i]} = "
                    origin += f" × {how}<b>{numeral(box.weights[i, 0])}</b>"
                cells.append(_cell(origin, box.vectors[i], entries))
            else:
                cells.append("")
        rows.append(row([*cells, ""], kind="message"))
    if degree > _MOST_MESSAGES:
        more = [f"{max(len(box.senders) - _MOST_MESSAGES, 0)} more" for box in trace.inboxes]
        rows.append(row(["…", *more, ""]))
    return rows


def inputs(scene: Scene, run: ForwardPass, nodes: list[int]) -> str:
    """Round 0, before any layer."""
    vectors, count = run.levels[0].embeddings[nodes], _ENTRIES // len(nodes)
    stop = Stop("input", "input", vectors)
    entries = _lively(vectors, count)
    return (
        f'<table class="working">{_header(scene, nodes)}'
        f"{_stop(stop, entries)}</table>"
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


def _header(scene: Scene, nodes: list[int]) -> str:
    cells = "".join(
        f"<th>{short(scene.names[v])}, degree {scene.batch.degree[v]}</th>" for v in nodes
    )
    return f"<tr><th></th>{cells}<th></th></tr>"


def _cell(aside: str, vector: Floats, entries: list[int]) -> str:
    shown = "".join(f"<span>{numeral(vector[entry])}</span>" for entry in entries)
    return f'<small class="faint">{aside}</small><span class="entries">{shown}</span>'


def _stop(stop: Stop, entries: list[int], name: str | None = None) -> str:
    cells = [short(name or stop.name, 60)]
    for i, vector in enumerate(stop.vectors):
        cells.append(
            _cell(f"× {numeral(stop.factors[i])}" if stop.factors else "", vector, entries)
        )
    gap = f"<b>differ</b> by {numeral(np.ptp(stop.vectors, axis=0).max())}"
    tie = "" if len(stop.vectors) == 1 else "equal" if stop.tied else gap
    return row([*cells, tie], kind=stop.stage)
