"""The tab that audits the chosen data set, with the chosen features, split and models."""

from functools import partial

import streamlit as st

from gnnviz.app import pair_cards
from gnnviz.app.train import setup
from gnnviz.app.waiting import awaited
from gnnviz.comparison.methods import IdealOf
from gnnviz.models.aggregation.arithmetic import rounded
from gnnviz.studies import audit
from gnnviz.studies.training.predictions import Units
from gnnviz.studies.training.preparation import graph_of
from gnnviz.views.train import audits

_LINE = "audit-line"


def show(page: setup.Page) -> None:
    choice = setup.choice(page)
    plan, key = choice.plan, ("audit", choice.key)
    if not (found := awaited(page.background, "audit", key, audit.audit, plan)):
        return
    st.text(
        f"{found.title}, with the features, split and models chosen above. The costs are over the "
        "whole set, and hold for any weights. Click a count to see its graphs."
    )
    markup = audits.table(
        found, lambda place, count: f'<button class="count" data-action="{place}">{count}</button>'
    )
    pair_cards.clickable(markup, "audit", lambda action: st.session_state.update({_LINE: action}))
    st.text(" ".join(found.notes))
    lines = {str(place): line for place, line in enumerate(found.lines) if line.count}
    if not (line := lines.get(st.session_state.get(_LINE, ""))):
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        first = f", the first {len(line.pairs):,}" * (line.count > len(line.pairs))
        st.text(f"{line.title}{first}:", width="content")
        places = pair_cards.span((key, line.title), len(line.pairs))
    methods = [*filter(None, [line.method]), *map(IdealOf, plan.specs)]
    settings = {"features": plan.features, "edge_labels": plan.edge_labels}
    pair_cards.show(
        page.background,
        key,
        ((pair, "") for pair in line.pairs),
        places,
        partial(graph_of, plan),
        partial(_caption, found.units),
        lambda graphs: pair_cards.open_pair(graphs, methods, found.depth, **settings),
    )


def _caption(units: Units, graph: int) -> str:
    target = units.spell(float(units.truth[graph, -1]))
    shown = rounded(target) if isinstance(target, float) else target
    return units.found_at(graph) + f"\ntarget {shown}" * (shown is not None)
