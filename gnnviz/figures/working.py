"""A layer's arithmetic for one node or two, as a table of its real numbers."""

import numpy as np

from gnnviz.analysis.forward import Run
from gnnviz.analysis.working import Line, Working
from gnnviz.figures.markup import numeral, row, short
from gnnviz.figures.scene import Scene
from gnnviz.graphs.graph import Floats

_MOST_MESSAGES = 8


def table(scene: Scene, working: Working, nodes: list[int]) -> str:
    k, count = scene.round, 6 // len(nodes)
    before = [line for line in working.lines if line.stage == "input"]
    *middle, output = [line for line in working.lines if line.stage != "input"]
    # A ReLU leaves many entries at 0, which teach nothing, so show the first that are alive.
    own = _lively(before[0].vectors, count)
    inner = _lively(np.vstack([*working.messages, middle[0].vectors]), count)
    if before[0].vectors.shape == middle[0].vectors.shape:
        own = inner
    outer = _lively(output.vectors, count)

    rows = [
        _header(scene, nodes, count),
        _line(before[0], own, count, f"own vector, layer {k - 1}"),
    ]
    rows += [_line(line, inner, count) for line in before[1:]]
    degree = max(map(len, working.senders))
    for i in range(min(degree, _MOST_MESSAGES)):
        cells = [f"message {i + 1}"]
        for senders, messages in zip(working.senders, working.messages, strict=True):
            if i < len(senders):
                cells += _cells(
                    f"from {short(scene.names[senders[i]], 9)}", messages[i], inner, count
                )
            else:
                cells += [""] * (count + 1)
        rows.append(row([*cells, ""], kind="message"))
    if degree > _MOST_MESSAGES:
        more = [f"{max(len(senders) - _MOST_MESSAGES, 0)} more" for senders in working.senders]
        rows.append(row(["…", *(cell for text in more for cell in [text, *[""] * count]), ""]))
    rows += [_line(line, inner, count) for line in middle]
    rows.append(_line(output, outer, count, f"output, layer {k}"))

    remark = f"Shown are {_entries(inner, middle[0])} of each message "
    remark += f"and {_entries(outer, output)} of the output."
    remark += " Equal or not is decided on whole vectors." * (len(nodes) == 2)
    remark += " Batch norm precedes each activation of the update." * working.normed
    if any(line.factors for line in middle):
        remark += f" Scalers use δ = {working.delta:.4f}."
    if any(line.name == "std" for line in middle):
        remark += " The std has 10⁻⁵ added under its root."
    return f'<table class="working">{"".join(rows)}</table><p class="faint">{remark}</p>'


def inputs(scene: Scene, run: Run, nodes: list[int]) -> str:
    """Round 0, before any layer."""
    vectors, count = run.levels[0].embeddings[nodes], 6 // len(nodes)
    line = Line("input", "input", vectors, None, tied=bool((vectors == vectors[0]).all()))
    entries = _lively(vectors, count)
    return (
        f'<table class="working">{_header(scene, nodes, count)}'
        f"{_line(line, entries, count)}</table>"
        f'<p class="faint">Layer 0 is the input; shown are {_entries(entries, line)}. '
        "Step forward to follow these numbers through a layer.</p>"
    )


def _lively(vectors: Floats, count: int) -> list[int]:
    """Up to `count` entries, preferring those that are not 0 everywhere."""
    return sorted(np.argsort(~vectors.any(axis=0), kind="stable")[:count].tolist())


def _entries(entries: list[int], line: Line) -> str:
    width = line.vectors.shape[1]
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


def _line(line: Line, entries: list[int], count: int, name: str | None = None) -> str:
    cells = [short(name or line.name, 60)]
    for i, vector in enumerate(line.vectors):
        cells += _cells(
            f"× {numeral(line.factors[i])}" if line.factors else "", vector, entries, count
        )
    gap = f"<b>differ</b> by {numeral(np.ptp(line.vectors, axis=0).max())}"
    tie = "" if len(line.vectors) == 1 else "equal" if line.tied else gap
    return row([*cells, tie], kind=line.stage)
