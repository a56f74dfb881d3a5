"""An exercise sheet with its solution, as LaTeX or Markdown."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Literal

from anyascii import anyascii

from gnnviz import limits
from gnnviz.errors import InputError, counted
from gnnviz.graphs.graph import Graph
from gnnviz.graphs.positions import placed
from gnnviz.studies.by_hand.numerals import PLACES, brief
from gnnviz.studies.by_hand.solution import Numbers, Solution

Style = Literal["latex", "markdown"]
_ROW = 48  # characters, so that two matrices fit side by side
_PREAMBLE = rf"""\documentclass{{article}}
\usepackage[T1]{{fontenc}}
\usepackage[margin=2cm]{{geometry}}
\usepackage{{amsmath,tikz}}
\setcounter{{MaxMatrixCols}}{{{2 * limits.HAND_COLUMNS}}}
\renewcommand{{\arraystretch}}{{1.3}}
\setlength{{\parindent}}{{0pt}}
\begin{{document}}"""


def sheet(solution: Solution, style: Style, with_solution: bool = True) -> str:
    limits.check(len(solution.x), limits.HAND_NODES, "nodes", "The graph of an exercise sheet")
    if not solution.steps:
        raise InputError("An exercise sheet needs at least one step.")
    latex = style == "latex"

    def display(tex: str) -> str:
        return rf"\[ {tex} \]" if latex else f"$$\n{tex}\n$$"

    heading = r"\section*{%s}" if latex else "# %s"
    about, *rest = _task(solution, _tex_text if latex else _markdown_text, display)
    picture = [_picture(solution.exercise.graph)] if latex else []
    parts = [heading % "Exercise", about, *picture, *rest]
    if with_solution:
        parts += [r"\newpage" if latex else "---", heading % "Solution"]
        parts += map(display, _working(solution))
    return "\n\n".join([_PREAMBLE, *parts, r"\end{document}"] if latex else parts) + "\n"


def _matrix(rows: Numbers) -> str:
    room = _ROW // len(rows[0])
    lines = (" & ".join(r"\cdot" if x is None else brief(x, True, room) for x in r) for r in rows)
    return r"\begin{pmatrix} " + r" \\ ".join(lines) + r" \end{pmatrix}"


def _task(
    solution: Solution, text: Callable[[str], str], display: Callable[[str], str]
) -> list[str]:
    exercise, mixer = solution.exercise, solution.steps[0].mixer
    names = list(map(text, exercise.graph.names))
    graph = exercise.graph
    form = r"{} $\to$ {}" if graph.directed else "({}, {})"
    each = [form.format(names[u], names[v]) for u, v in graph.edges.tolist()]
    each = [
        f"{edge} of weight {w}" if w else edge
        for edge, w in zip(each, solution.edge_weights, strict=True)
    ]
    edges = f"{'arcs' if graph.directed else 'edges'} {', '.join(each) or 'none'}"
    entries = "" if graph.is_plain else ": row $v$, column $u$ counts the edges from $u$ to $v$"
    given = rf"H^{{(0)}} = {_matrix(solution.x)}, \quad W = {_matrix(solution.weights)}"
    if solution.attention is not None:
        sender, receiver = (_matrix([row]) for row in solution.attention)
        given += rf", \quad a = {sender}, \quad a' = {receiver}"
    layer = r"\mathrm{ReLU}(Z\,W)" if exercise.activation == "relu" else r"Z\,W"
    return [
        f"A graph has the nodes {', '.join(names)}, and the {edges}. Each matrix "
        f"$H$ has one row for each node, in that order. $A$ is the adjacency matrix{entries}.",
        display(given),
        f"A layer first aggregates. {mixer.words} Then it applies the weights:",
        display(rf"Z = {mixer.product}, \qquad H' = {layer}"),
        *([display(mixer.definition)] if mixer.definition else []),
        f"Apply {counted(exercise.steps, 'layer')}, and give $H^{{({exercise.steps})}}$. Give "
        f"exact values where you can, or else round to at least {PLACES} places.",
    ]


def _working(solution: Solution) -> list[str]:
    lines = []
    for k, step in enumerate(solution.steps, 1):
        if step.scores is not None:
            lines.append(rf"H^{{({k - 1})}} W = {_matrix(step.projected)}")
            lines.append(f"e = {_matrix(step.scores)}")
        if step.mixer.linear and (k == 1 or step.scores is not None):
            lines.append(f"M = {_matrix(step.matrix)}")
        result = _matrix(step.weighted)
        if solution.exercise.activation == "relu":
            result = rf"\mathrm{{ReLU}} {result} = {_matrix(step.after)}"
        lines += [f"Z^{{({k})}} = {_matrix(step.aggregated)}", f"H^{{({k})}} = {result}"]
    return lines


def _picture(graph: Graph) -> str:
    positions = placed(graph).positions
    assert positions is not None
    nodes = (
        rf"\node[circle, draw] (n{v}) at ({x / 140:.2f}, {-y / 140:.2f}) {{{_tex_text(name)}}};"
        for v, (name, (x, y)) in enumerate(zip(graph.names, positions, strict=True))
    )
    edges, before = [], Counter[frozenset[int]]()
    for u, v in graph.edges.tolist():
        before[ends := frozenset((u, v))] += 1
        turn = 25 * (before[ends] // 2) * (-1) ** (before[ends] + (u > v))
        way = (
            f"to[loop above, min distance={4 + 4 * before[ends]}mm]"
            if u == v
            else f"to[bend left={turn}]"
            if turn
            else "--"
        )
        edges.append(rf"\draw{'[->]' if graph.directed else ''} (n{u}) {way} (n{v});")
    start, end = (
        r"\begin{center}\begin{tikzpicture}[>=latex, every loop/.style={}]",
        r"\end{tikzpicture}\end{center}",
    )
    return "\n".join([start, *nodes, *edges, end])


def _tex_text(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9 ]", lambda m: rf"\symbol{{{ord(m[0])}}}", anyascii(name))


def _markdown_text(name: str) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]|[^\S ]", lambda m: f"&#{ord(m[0])};", name)
