"""Build neighbourhoods by clicking or typing, and take them to Explore and back."""

import re
from dataclasses import replace
from fractions import Fraction
from functools import partial

from gnnviz.errors import InputError
from gnnviz.models.aggregation import ties, typed
from gnnviz.models.aggregation.presets import PRESETS
from gnnviz.models.aggregation.typed import Element, Kind, Multiset
from gnnviz.studies.aggregators.line_up import LineUp
from gnnviz.studies.aggregators.stars import stars as tied_stars
from gnnviz.views.aggregators import neighbourhoods
from gnnviz.views.aggregators.state import NAMES, AggregatorsState
from gnnviz.views.shell import controls as c
from gnnviz.views.shell.handovers import EXPLORE
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.render import problem
from gnnviz.views.shell.view import Open, Pane, Panes

_PLACEHOLDERS = {"labels": "a, a, b", "numbers": "1, 2.5, -3", "vectors": "(1, 0) (0, 2)"}


def brushes(kind: Kind, used: list[Element]) -> list[Element]:
    """The elements that a click can add."""
    if kind == "labels":
        return list(dict.fromkeys([*used, *"abcd"]))[:6]
    if kind == "numbers":
        return [(n,) for n in range(6)]
    width = len(used[0]) if used else 2
    units = [tuple(int(i == j) for j in range(width)) for i in range(min(width, 2))]
    return list(dict.fromkeys([*units, (1,) * width]))


def stars(state: AggregatorsState, host: Host) -> Panes:
    (named, faults), texts = state.neighbourhoods(), state.texts[state.kind]
    offered = brushes(state.kind, typed.alphabet(list(named.values())))
    for i, name in enumerate(NAMES[: len(texts)]):
        action = None if host.recorded else partial(c.call, change_neighbours, i)
        drawn = (
            problem(faults[name])
            if name in faults
            else neighbourhoods.star(name, named[name], offered, action)
        )
        hint = f"None yet. Type, for example, {_PLACEHOLDERS[state.kind]}"
        field = c.line(
            f"Neighbours of {name}",
            c.bind(state, f"texts.{state.kind}.{i}"),
            placeholder=hint,
            class_="stretch",
        )
        others = c.assign(f"texts.{state.kind}", texts[:i] + texts[i + 1 :])
        drop = c.button(f"Drop {name}", others) if texts[2:] else ""
        yield Pane(f'<div class="neighbourhood">{drawn}</div>{c.row(field, drop)}', 12 / len(texts))


def delta_of(state: AggregatorsState, multisets: list[Multiset]) -> float:
    return state.delta or ties.delta_of([(len(multiset), 1) for multiset in multisets])


def change_neighbours(
    state: AggregatorsState, host: Host, place: int, adding: bool, spelling: str
) -> AggregatorsState:
    kind, texts = state.kind, list(state.texts[state.kind])
    given = typed.parse(f"({spelling})" if kind == "vectors" else spelling, kind)
    if place not in range(len(texts)) or len(given) != 1:
        return state
    elements = list(typed.parse(texts[place], kind))
    if adding:
        elements += given
    elif given[0] in elements:
        elements.remove(given[0])
    texts[place] = typed.write(elements, kind)
    return state.with_texts(kind, texts)


def open_example(state: AggregatorsState, host: Host, name: str) -> AggregatorsState:
    example = PRESETS.get(name)
    return state.with_texts(example.kind, example.texts) if example else state


def load_texts(
    state: AggregatorsState, host: Host, kind: Kind, texts: list[str]
) -> AggregatorsState:
    return state.with_texts(kind, texts)


def from_explore(state: AggregatorsState, host: Host) -> AggregatorsState:
    """What Explore's selected nodes gather in its current round: features, or else WL classes."""
    analysis = host.analysis()
    if not analysis.selected:
        raise InputError("No node is selected in Explore. Click one or two there first.")
    batch, before = analysis.batch, max(analysis.round - 1, 0)
    features = batch.features
    named = all(isinstance(v, str) and re.fullmatch(r"\w+", v) for v in features.values)

    def element(node: int) -> Element:
        value = features.values[features.codes[node]]
        if before == 0 and features.numeric and isinstance(value, tuple):
            return tuple(Fraction(repr(x)) for x in value)
        return str(value if before == 0 and named else analysis.wl_numbers[before][node] + 1)

    kind: Kind = "labels"
    if before == 0 and features.numeric:
        kind = "numbers" if len(element(0)) == 1 else "vectors"
    sources = [batch.arcs.source[batch.arcs_into(node)].tolist() for node in analysis.selected]
    texts = [typed.write(sorted(map(element, senders)), kind) for senders in sources]
    return state.with_texts(kind, [*texts, ""][:2])


def in_explore(
    state: AggregatorsState,
    host: Host,
    pair: list[Multiset],
    aggregators: LineUp,
    scalers: tuple[str, ...] = ("identity",),
) -> Open:
    """Two stars with their centres selected, under networks that tie just where these do."""
    found = tied_stars(pair[0], pair[1], aggregators, scalers, delta_of(state, pair))
    opened = replace(host.workspace, models=()).with_graphs(*found.graphs)
    first_tie = found.tied.index(True) if True in found.tied else 0
    shown = replace(opened.with_models(found.models, first_tie), selection=((0, 0), (1, 0)))
    return Open(
        EXPLORE, replace(shown, depth=1, round=1, seed=0, tab="why"), " ".join(found.notes) or None
    )


def open_stars(state: AggregatorsState, host: Host, first: str, second: str) -> Open:
    named = state.neighbourhoods()[0]
    if first not in named or second not in named:
        raise InputError("It takes two neighbourhoods that can be read.")
    return in_explore(state, host, [named[first], named[second]], state.chosen)
