"""The tab that audits the chosen data set, with the chosen features, split and models."""

from collections.abc import Callable
from functools import partial
from html import escape

from gnnviz.comparison.methods import IdealOf
from gnnviz.errors import InputError, counted
from gnnviz.figures.markup import paragraph, row
from gnnviz.models.aggregation.arithmetic import rounded
from gnnviz.studies.audit import Findings, Line, audit
from gnnviz.studies.training.predictions import Units
from gnnviz.studies.training.preparation import graph_of
from gnnviz.views.shell import controls as c
from gnnviz.views.shell import handovers, pair_cards
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.view import Open, Panes
from gnnviz.views.train.plans import Planned, planned
from gnnviz.views.train.state import TrainState


def table(found: Findings, opener: Callable[[int, str], str]) -> str:
    """The findings as a table. `opener` makes a count's markup from its line's place and text."""
    unfit = f"Not separated by {counted(found.depth, 'layer')}, though their targets differ"
    rows = [row(["In the data", "Pairs", "Graphs", "What it costs"], "th")]
    for place, line in enumerate(found.lines):
        if line is found.architectures[0]:
            rows.append(f'<tr><th colspan="4">{unfit}</th></tr>')
        count = opener(place, f"{line.count:,}") if line.count else "0"
        rows.append(row([escape(line.title), count, f"{line.graphs:,}", found.cost(line)]))
    return f'<table class="standings audit">{"".join(rows)}</table>'


def _line_button(place: int, count: str) -> str:
    return c.button(count, c.assign("audit_line", place), class_="count")


def _audited(state: TrainState, host: Host) -> tuple[Planned, Findings, Line | None]:
    """The plan, its findings, and the line whose pairs are shown, if any."""
    chosen = planned(state, host)
    found = host.jobs.result(("audit", chosen.key), audit, chosen.plan, long=True)
    lines = {place: line for place, line in enumerate(found.lines) if line.count}
    return chosen, found, None if state.audit_line is None else lines.get(state.audit_line)


def findings(state: TrainState, host: Host) -> Panes:
    (plan, key), found, line = _audited(state, host)
    yield paragraph(
        f"{found.title}, with the features, split and models chosen above. The costs are over the "
        "whole set, and hold for any weights. Click a count to see its graphs."
    )
    yield table(found, _line_button) + paragraph(" ".join([found.nearness.sentence, *found.notes]))
    if line:
        first = f", the first {len(line.pairs):,}" if line.count > len(line.pairs) else ""
        shown = pair_cards.places(state.first_pair, len(line.pairs))
        yield c.row(
            paragraph(f"{line.title}{first}:"), pair_cards.page_buttons(shown, len(line.pairs))
        )
        pairs, caption = ((pair, "") for pair in line.pairs), partial(_caption, found.units)
        yield pair_cards.of_collection(
            host, key, pairs, shown, partial(graph_of, plan), caption, open_pair
        )


def _caption(units: Units, graph: int) -> str:
    target = units.spell(float(units.truth[graph, -1]))
    shown = rounded(target) if isinstance(target, float) else target
    return units.found_at(graph) + ("" if shown is None else f"\ntarget {shown}")


def open_pair(state: TrainState, host: Host, a: int, b: int) -> Open:
    (plan, _), found, line = _audited(state, host)
    if not line or (a, b) not in line.pairs:
        raise InputError("The audit has no such pair.")
    methods = [*filter(None, [line.method]), *map(IdealOf, plan.specs)]
    settings = {"features": plan.features, "edge_labels": plan.edge_labels}
    graphs = [graph_of(plan, a), graph_of(plan, b)]
    return handovers.pair(host, graphs, methods, found.depth, **settings)
