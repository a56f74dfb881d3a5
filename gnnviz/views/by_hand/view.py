"""Give a graph and matrices, see the layer worked, fill it in, and make an exercise of it."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.figures.markup import paragraph
from gnnviz.models.architectures import AGGREGATOR, preset
from gnnviz.studies.by_hand import marking, numerals, sheet
from gnnviz.studies.by_hand.exercise import LAYERS
from gnnviz.studies.by_hand.solution import Solution, attends, solve
from gnnviz.views.by_hand import actions, figure
from gnnviz.views.by_hand.state import ByHandState
from gnnviz.views.shell import controls as c
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.render import problem
from gnnviz.views.shell.view import File, Pane, Panel, Panes, View
from gnnviz.views.workspace.typed_graph import FROM_EXPLORE

_ACTIVATIONS = {"none": "No activation", "relu": "ReLU"}
_MATRICES = {
    "x": ("Features X", "One row for each node. Fractions such as 1/3 stay exact."),
    "weights": ("Weights W", "One row for each column of X. Empty is the identity."),
    "attention": ("Attention a, a′", "One row scores the sender, and one the receiver."),
}
_solve = lru_cache(maxsize=32)(solve)


def _solution(state: ByHandState, host: Host) -> Solution:
    return _solve(state.exercise(host.workspace))


def _answer(state: ByHandState, host: Host) -> str:
    try:
        solution = _solution(state, host)
    except InputError:
        return "It needs a graph, and matrices that fit."
    if not state.practice or host.place == "slide":
        return figure.answer(solution, state.node)
    marks = Counter(cell.mark for cell in marking.marks(solution, state.entries).values())
    right, cells = marks["right"] + marks["rounded"], marks.total()
    if marks["empty"] == cells:
        return (
            "Fill in the cells, and each is checked as you leave it. Write 3, 7/4 or 1/√6, or "
            f"round to {numerals.PLACES} places."
        )
    return f"All {cells} cells are right." if right == cells else f"{right} of {cells} are right."


def _toolbar(state: ByHandState, host: Host) -> Iterator[str]:
    layers = {name: f"Layer: {title}" for name, title in LAYERS.items()}
    alone = state.model.startswith(AGGREGATOR)
    layers["agg:sum"] = "Layer: The neighbours alone"
    yield c.menu(
        "Layer", layers, c.calling("agg:sum" if alone else state.model, actions.choose_layer)
    )
    if alone:
        typed = c.calling(state.model.removeprefix(AGGREGATOR), actions.choose_aggregator)
        yield c.line("Aggregator", typed, title="An aggregator's name, or a formula in x and d")
    yield c.menu("Activation", _ACTIVATIONS, c.bind(state, "activation"))
    yield c.checkbox("Fill it in myself", c.bind(state, "practice"))
    about = "Small whole numbers for this graph and layer. Undo brings yours back."
    yield c.button("New exercise", c.call(actions.new_exercise), about)
    sheets = [
        c.row(
            c.button(title, c.call(export, style, False)),
            c.button(f"{title} with its solution", c.call(export, style, True)),
        )
        for style, title in (("latex", "LaTeX"), ("markdown", "Markdown"))
    ]
    yield c.popover("Export", *sheets)
    yield c.share_button()
    yield c.history_buttons()


def _graph_fields(state: ByHandState, host: Host) -> str:
    about = "Edges such as 0-1, 1-2; arcs such as 0->1; or a name such as p4, c5 or paw."
    explores = [
        c.button(f"Take Explore's {letter}", c.call(actions.take_graph, letter))
        for letter, graph in zip(FROM_EXPLORE, host.workspace.graphs, strict=True)
        if len(graph)
    ]
    remove = c.button("Remove the last node", c.call(actions.remove_last_node))
    more = c.popover("Other graphs", c.row(*explores, remove))
    return c.text("Graph", c.bind(state, "graph"), about) + c.row(more)


def _number_fields(state: ByHandState) -> str:
    fields = [
        c.lines(label, c.bind(state, name), about)
        for name, (label, about) in _MATRICES.items()
        if name != "attention" or attends(preset(state.model))
    ]
    about = "The same layer, so many times over. The last is shown."
    return "".join(
        [*fields, c.number("Layers", c.bind(state, "steps"), 1, limits.LAYERS, help=about)]
    )


def _worked(state: ByHandState, host: Host) -> Panes:
    if host.on_page:
        yield Pane(_graph_fields(state, host) + _number_fields(state), 1.5)
    elif host.place == "lesson" and not host.recorded:
        yield c.popover("Change the numbers", _number_fields(state))
    try:
        solution = _solution(state, host)
    except InputError as error:
        yield Pane(problem(str(error)), 10.5)
        return
    blank = state.practice and host.place != "slide"
    shown = figure.figure(
        solution, "blank" if blank else "shown", state.node, state.entries, editable=host.on_page
    )
    yield Pane(shown + paragraph(" ".join(solution.notes)), 10.5)


def _givens(state: ByHandState, host: Host) -> Panes:
    yield figure.figure(_solution(state, host), "hidden", state.node)


def export(
    state: ByHandState, host: Host, style: Literal["latex", "markdown"], solved: bool
) -> File:
    name = "exercise.tex" if style == "latex" else "exercise.md"
    return File(name, sheet.sheet(_solution(state, host), style, solved))


BY_HAND = View(
    "by-hand",
    "By hand",
    ByHandState,
    Panel("By hand", _worked, _givens),
    question=lambda state: "What does one layer do to these numbers?",
    answer=_answer,
    toolbar=_toolbar,
    actions=(
        actions.choose_layer,
        actions.choose_aggregator,
        actions.new_exercise,
        actions.take_graph,
        actions.draw,
        actions.remove_last_node,
        export,
    ),
    looks=("node",),
)
