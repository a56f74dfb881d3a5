"""Build neighbourhoods by clicking or typing, and compare them."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import get_args

import streamlit as st

from gnnviz import limits
from gnnviz.app import handover, session, stage, widgets
from gnnviz.app.linked import Linked
from gnnviz.errors import InputError
from gnnviz.models.aggregation import hints, ties, typed
from gnnviz.models.aggregation.presets import PRESETS
from gnnviz.models.aggregation.typed import Element, Kind, Multiset
from gnnviz.views.aggregators import common_aggregators
from gnnviz.views.aggregators import neighbourhoods as figures
from gnnviz.views.workspace.pages import AggregatorsState

Page = Linked[AggregatorsState]
_NAMES = "ABCD"
_HINT = "Type each node's neighbours, or add them with the buttons. Click a neighbour to remove it."
_PLACEHOLDERS = {"labels": "a, a, b", "numbers": "1, 2.5, -3", "vectors": "(1, 0) (0, 2)"}


def load(page: Page, kind: Kind, texts: Sequence[str]) -> None:
    page.change(kind=kind, texts={**page.state.texts, kind: texts})


def _texts(page: Page) -> list[str]:
    return list(page.state.texts[page.state.kind])


def read(page: Page) -> tuple[dict[str, Multiset], dict[str, str]]:
    """The neighbourhoods that can be read, and what is wrong with the others."""
    named: dict[str, Multiset] = {}
    faults = {}
    for name, text in zip(_NAMES, _texts(page), strict=False):
        try:
            multiset = typed.parse(text, page.state.kind)
            typed.columns([*named.values(), multiset])
            named[name] = multiset
        except InputError as error:
            faults[name] = str(error)
    return named, faults


def toolbar(page: Page, named: dict[str, Multiset]) -> None:
    texts, kind = _texts(page), page.state.kind
    preset = next((k for k, p in PRESETS.items() if (p.kind, list(p.texts)) == (kind, texts)), None)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        widgets.menu(
            "Example",
            list(PRESETS),
            format_func=lambda name: f"Example: {name}",
            placeholder="Open an example",
            width=310,
            **widgets.bound("preset", preset, partial(_open_preset, page)),
        )
        with st.popover("More"):
            _more(page, named)
        page.share()
        page.undo_button()
        st.toggle("Full table", help="Every aggregator, under every scaler.", **page.bind("table"))
        _suggest(page, named)


def _more(page: Page, named: dict[str, Multiset]) -> None:
    texts, kind = _texts(page), page.state.kind
    widgets.segments(
        "Neighbours hold", get_args(Kind), format_func=str.capitalize, **page.bind("kind")
    )
    st.button(
        "Add a neighbourhood",
        disabled=len(texts) == len(_NAMES),
        on_click=load,
        args=(page, kind, [*texts, ""]),
    )
    st.button(
        "From Explore",
        help="The neighbours of the nodes selected there.",
        on_click=_bring,
        args=(page,),
    )
    _to_explore(page, named)
    widgets.delta_input(page.bind("delta"), "these neighbourhoods' sizes")


def _suggest(page: Page, named: dict[str, Multiset]) -> None:
    """Only our own labels are offered, since a button's words are Markdown."""
    kind, used = page.state.kind, typed.alphabet(list(named.values()))
    room = len(used) < limits.MULTISET_WIDTH
    additions = [
        e
        for e in _brushes(kind, used if kind == "vectors" else [])
        if kind != "labels" or room or e in used
    ]
    if additions and (found := hints.suggestion(named, additions)):
        change = (page, _NAMES.index(found.name), typed.write(found.multiset, kind))
        st.button(f"Try it: {found.action}", "try", type="primary", on_click=_put, args=change)


def results(page: Page, named: dict[str, Multiset]) -> None:
    if stage.hides():
        return
    if page.state.table:
        table(page, named)
    elif named:
        widgets.figure(common_aggregators.cards(named), "common")
        shown = (page.state.kind, tuple(_texts(page)))
        about = (p.look_for for p in PRESETS.values() if (p.kind, p.texts) == shown)
        st.text(next(about, _HINT))


def _open_preset(page: Page, name: str | None) -> None:
    if name:
        load(page, PRESETS[name].kind, PRESETS[name].texts)


def _bring(page: Page) -> None:
    try:
        load(page, *handover.neighbourhoods(session.current().analysis()))
    except InputError as error:
        page.problem = str(error)


def _to_explore(page: Page, named: dict[str, Multiset]) -> None:
    pairs = {f"{a} and {b}": (named[a], named[b]) for a, b in combinations(named, 2)}
    label, about = (
        "Open as stars in Explore",
        "Replaces Explore's graphs. Undo there brings them back.",
    )
    if len(pairs) > 1:
        chosen = st.menu_button(label, list(pairs), help=about)
    else:
        chosen = next(iter(pairs)) if st.button(label, help=about, disabled=not pairs) else None
    if chosen:
        try:
            handover.open_stars(*pairs[chosen], delta=page.state.delta)
        except InputError as error:
            page.problem = str(error)


def stars(page: Page, named: dict[str, Multiset], faults: dict[str, str]) -> None:
    texts, kind = _texts(page), page.state.kind
    brushes = _brushes(kind, typed.alphabet(list(named.values())))
    for i, (name, column) in enumerate(zip(_NAMES, st.columns(len(texts)), strict=False)):
        with column, st.container(gap="xxsmall"):
            if name in faults:
                widgets.problem(faults[name])
            else:
                widgets.figure(
                    figures.star(name, named[name], brushes),
                    f"star-{name}",
                    partial(_click, page, i),
                )
            with st.container(horizontal=True, gap="xsmall"):
                st.text_input(
                    f"Neighbours of {name}",
                    placeholder=f"None yet. Type, for example, {_PLACEHOLDERS[kind]}",
                    label_visibility="collapsed",
                    **widgets.bound(f"neighbours-{name}", texts[i], partial(_put, page, i)),
                )
                if len(texts) > 2:
                    st.button(
                        f"Drop {name}", on_click=load, args=(page, kind, texts[:i] + texts[i + 1 :])
                    )


def _brushes(kind: Kind, used: list[Element]) -> list[Element]:
    if kind == "labels":
        return list(dict.fromkeys([*used, *"abcd"]))[:6]
    if kind == "numbers":
        return [(n,) for n in range(6)]
    width = len(used[0]) if used else 2
    units = [tuple(int(i == j) for j in range(width)) for i in range(min(width, 2))]
    return list(dict.fromkeys([*units, (1,) * width]))


def _put(page: Page, index: int, text: str) -> None:
    texts = _texts(page)
    texts[index : index + 1] = [text]
    load(page, page.state.kind, texts)


def _click(page: Page, index: int, action: str) -> None:
    """An action is + or -, and then an element."""
    kind = page.state.kind
    try:
        elements = list(typed.parse(_texts(page)[index], kind))
        element = typed.parse(f"({action[1:]})" if kind == "vectors" else action[1:], kind)[0]
    except (InputError, IndexError):  # the text or the kind changed while the click was on its way
        return
    if action[0] == "+":
        elements.append(element)
    elif element in elements:
        elements.remove(element)
    _put(page, index, typed.write(elements, kind))


def table(page: Page, named: dict[str, Multiset], *chosen: Sequence[str]) -> None:
    """`chosen` may narrow it to some aggregators and scalers."""
    if named:
        delta = page.state.delta or ties.delta_of([(len(m), 1) for m in named.values()])
        widgets.figure(figures.comparison(named, delta, *chosen), "ties")
