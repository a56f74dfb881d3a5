"""Carry models and neighbourhoods between Explore and the other pages."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import streamlit as st

from gnnviz import limits
from gnnviz.app import session, visitors
from gnnviz.errors import InputError
from gnnviz.graphs.features import attribute_of, choices
from gnnviz.graphs.graph import Graph, Value
from gnnviz.graphs.named import star
from gnnviz.models.aggregation.typed import Element, Kind, Multiset, alphabet, write
from gnnviz.models.architectures import ModelSpec, TrainedSpec
from gnnviz.studies.training.trained import Card, Trained
from gnnviz.views.workspace import EMPTY, Workspace
from gnnviz.views.workspace.analysis import Analysis

_EXPLORE = "pages/explore.py"


def open_model(spec: ModelSpec, **settings: Any) -> None:
    """Add the model to Explore, and go there."""
    explore = session.current()
    explore.change(**_with_model(explore.workspace, spec), **settings)
    st.switch_page(_EXPLORE)


def _with_model(workspace: Workspace, spec: ModelSpec | TrainedSpec) -> dict[str, Any]:
    """It takes the place of the last if there is no room, and is the one that Why? explains."""
    models = (*[m for m in workspace.models if m != spec][: limits.MODELS - 1], spec)
    return {"models": models, "inspected": len(models) - 1}


def open_trained(trained: Trained) -> None:
    """On Explore's graphs, at the model's depth, and with its features if any graph has those."""
    _open_trained(session.current().workspace, trained)


def _open_trained(workspace: Workspace, trained: Trained, account: str | None = None) -> None:
    card, key = trained.card, visitors.current().keep_model(trained)
    fits = card.features.name in choices(workspace.node_attributes, card.features.name)
    opened = replace(
        workspace.following(card.direction or "in", card.simple)
        if _is_affected(workspace, card)
        else workspace,
        depth=card.depth,
        features=card.features.name if fits else workspace.features,
        edge_labels=card.edge_labels.name if card.edge_labels else workspace.edge_labels,
        **_with_model(workspace, TrainedSpec(card.spec, key)),
    )
    session.current().open(opened, account)
    st.switch_page(_EXPLORE)


def _is_affected(workspace: Workspace, card: Card) -> bool:
    """Whether it matters which direction, loops and parallel edges are in use."""
    return card.direction == "both" or not all(
        g.is_plain and g.direction == "in" for g in workspace.graphs
    )


def open_examples(
    graphs: Sequence[Graph], trained: Trained, node: int | None = None, account: str | None = None
) -> None:
    """One or two graphs with this model alone. Of a large graph, the node's neighbourhood."""
    visitors.make_room(sum(map(visitors.weight_of, graphs)))
    own = trained.card.features.own
    a, b, *_ = (*(replace(g, features=attribute_of(own.name)) if own else g for g in graphs), EMPTY)
    loaded = replace(session.current().workspace, models=()).with_graphs(a, b)
    selection = () if node is None else tuple((g, node) for g in range(len(graphs)))
    _open_trained(replace(loaded, selection=selection, round=trained.card.depth), trained, account)


def open_stars(
    left: Multiset, right: Multiset, spec: ModelSpec | None = None, delta: float | None = None
) -> None:
    """Two stars with equal centres, which are selected, and any model and δ that go with them."""
    elements = alphabet([left, right]) or ["a"]
    centre = elements[0] if isinstance(elements[0], str) else (0,) * len(elements[0])

    def value(element: Element) -> Value:
        return element if isinstance(element, str) else tuple(map(float, element))

    def drawn(multiset: Multiset) -> Graph:
        labels = {"label": tuple(map(value, (centre, *multiset)))}
        return replace(star(len(multiset)), node_attributes=labels, features="label")

    explore = session.current()
    stars = replace(explore.workspace.with_graphs(drawn(left), drawn(right)), features=None)
    stars = replace(stars, delta=delta, **(_with_model(stars, spec) if spec else {}))
    explore.open(replace(stars, selection=((0, 0), (1, 0)), depth=1, round=1, tab="why"))
    st.switch_page(_EXPLORE)


def neighbourhoods(analysis: Analysis) -> tuple[Kind, Sequence[str]]:
    """What Explore's selected nodes gather in its current round: features, or else WL classes."""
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
    texts = [write(sorted(map(element, own)), kind) for own in sources]
    return kind, [*texts, ""][:2]
