"""Type a graph and matrices, see the layer worked, fill it in, and make an exercise of it."""

import secrets
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial

import streamlit as st

from gnnviz import limits
from gnnviz.app import downloads, stage, widgets
from gnnviz.app.linked import Linked
from gnnviz.errors import InputError
from gnnviz.models.architectures import preset
from gnnviz.studies.by_hand import marking, numerals, sheet
from gnnviz.studies.by_hand.exercise import LAYERS, Exercise, matrix, written
from gnnviz.studies.by_hand.solution import Solution, attends, fresh, solve
from gnnviz.views.by_hand import figure as by_hand
from gnnviz.views.workspace.layers import ByHandState

Page = Linked[ByHandState]
_ACTIVATIONS = {"none": "No activation", "relu": "ReLU"}
_solve, _figure = lru_cache(maxsize=32)(solve), lru_cache(maxsize=32)(by_hand.figure)


def solution_of(page: Page) -> Solution | str:
    """Or else what is wrong with what was typed."""
    try:
        return _solve(page.state.exercise(page.explore.workspace))
    except InputError as error:
        return str(error)


def answer(page: Page, solution: Solution | str) -> str:
    if isinstance(solution, str):
        return "It needs a graph, and matrices that fit."
    if not page.state.practice:
        return by_hand.answer(solution, page.state.node)
    marks = Counter(cell.mark for cell in marking.marks(solution, page.state.entries).values())
    right, cells = marks["right"] + marks["rounded"], marks.total()
    if marks["empty"] == cells:
        return (
            "Fill in the cells, and each is checked as you leave it. Write 3, 7/4 or 1/√6, or "
            f"round to {numerals.PLACES} places."
        )
    return f"All {cells} cells are right." if right == cells else f"{right} of {cells} are right."


def toolbar(page: Page, solution: Solution | str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        widgets.menu(
            "Layer",
            list(dict.fromkeys([*LAYERS, page.state.model])),
            format_func=lambda name: f"Layer: {LAYERS.get(name) or preset(name).title}",
            width=220,
            **widgets.bound("hand-layer", page.state.model, partial(_choose, page)),
        )
        widgets.menu(
            "Activation",
            list(_ACTIVATIONS),
            format_func=_ACTIVATIONS.__getitem__,
            width=150,
            **page.bind("activation"),
        )
        st.toggle("Fill it in myself", **page.bind("practice"))
        about = "Small whole numbers for this graph and layer. Undo brings yours back."
        st.button("New exercise", help=about, on_click=_new, args=(page,))
        with st.popover("Export", disabled=isinstance(solution, str)):
            if isinstance(solution, Solution):
                _export(solution)
        page.share()
        page.undo_button()


def _choose(page: Page, name: str) -> None:
    """GraphSAGE's W is twice as tall, so the one that was typed is stacked or halved to fit."""
    fields = {"model": name}
    with suppress(InputError):
        weights, width = matrix(page.state.weights, "W"), len(matrix(page.state.x, "X")[0])
        if name == "sage-mean" and len(weights) == width:
            fields["weights"] = written(weights * 2)
        elif page.state.model == "sage-mean" and weights[:width] == weights[width:]:
            fields["weights"] = written(weights[:width])
    page.change(**fields)


def _new(page: Page) -> None:
    state = page.state
    try:
        graph = state.chosen(page.explore.workspace)
        blank = Exercise(graph, preset(state.model), matrix([0] * len(graph), "X"))
        like = replace(blank, activation=state.activation, steps=state.steps)
        made = fresh(like, secrets.randbelow(limits.SEED))
    except InputError as error:
        page.problem = str(error)
        return
    vectors = written(made.attention) or state.attention
    page.change(x=written(made.x), weights=written(made.weights), attention=vectors, entries={})


def _export(solution: Solution) -> None:
    solved = st.checkbox("With its solution", **widgets.remembered("hand-solved", True))
    for label, style, suffix in (("LaTeX", "latex", "tex"), ("Markdown", "markdown", "md")):
        make = partial(sheet.sheet, solution, style, solved)  # type: ignore[arg-type]
        downloads.button(label, make, f"exercise.{suffix}")


def numbers(page: Page, with_graph: bool = True) -> None:
    """The fields to type in."""
    state = page.state
    if with_graph:
        about = "Edges such as 0-1, 1-2; arcs such as 0->1; a name such as p4, c5 or paw; or A or "
        about += "B for Explore's."
        st.text_input("Graph", help=about, **page.bind("graph"))
    for name, label, about in (
        ("x", "Features X", "One row for each node. Fractions such as 1/3 stay exact."),
        ("weights", "Weights W", "One row for each column of X. Empty is the identity."),
        ("attention", "Attention a, a′", "One row scores the sender, and one the receiver."),
    ):
        if name != "attention" or attends(preset(state.model)):
            st.text_area(label, help=about, height="content", **page.bind(name))
    about = "The same layer, so many times over. The last is shown."
    st.number_input("Layers", 1, limits.LAYERS, help=about, **page.bind("steps"))


def show(page: Page, solution: Solution | str, hidden: bool = False) -> None:
    if isinstance(solution, str):
        widgets.problem(solution)
        return
    practice, key = page.state.practice, "by-hand"
    results: by_hand.Results = "blank" if practice else "shown"
    if hidden or stage.current():
        results = "hidden" if hidden or stage.hides() else "shown"
    data = {
        "markup": _figure(solution, results, page.state.node),
        "entries": page.state.entries,
        "marks": {
            key: list(cell) for key, cell in marking.marks(solution, page.state.entries).items()
        }
        if practice
        else {},
        "longest": limits.DIGITS,
    }

    def entered() -> None:
        if sent := st.session_state[key].get("entries"):
            page.change(entries=sent[1])

    widgets.component(key, "figure.css", "layers.css")(
        data=data, key=key, on_entries_change=entered
    )
    if solution.notes:
        st.text(" ".join(solution.notes))
