"""`audit`: what a data set holds that no training can mend."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Any

from gnnviz.api.plans import Models, plan_of
from gnnviz.api.scene import Scene
from gnnviz.errors import InputError
from gnnviz.graphs.graph import Direction
from gnnviz.studies.audit import Findings
from gnnviz.studies.audit import audit as audit_plan
from gnnviz.studies.training.plan import Plan
from gnnviz.studies.training.preparation import graph_of
from gnnviz.studies.training.task import Kind


@dataclass(frozen=True, eq=False)
class Audit:
    """What `audit` found. Counts are of pairs, and graphs go by their numbers, from 0.

    Attributes:
        graphs: The size of the data set.
        duplicates: The pairs that are the same in everything but their names and targets.
        conflicts: Those of them whose targets differ.
        leaks: Those of them with one graph in training and the other in the test.
        findings: Each line of the report: its `title`, the `count` of its pairs and the first 1,000
            of those `pairs`, how many `graphs` are in them, and the `ceiling` on accuracy or the
            `floor` on RMSE that they set for the whole data set. After the three lines above come
            WL and each model, with the pairs that it cannot separate though their targets differ.
        layers: The depth that those have.
        inputs: The node and edge attributes that they read.
        unused: Those that they do not.
        scored: The number of graphs in each part of the split.
        similarity: How near the test graphs are to the training graphs, by the normalised WL
            kernel: the `median`, how many are `near` copies and how many `far` outside, and for
            each of the test `graphs` its `nearest` training graph and that similarity in `values`.
        notes: What loading changed, and how it was split.
    """

    graphs: int
    duplicates: int
    conflicts: int
    leaks: int
    findings: tuple[Mapping[str, Any], ...]
    layers: int
    inputs: tuple[str, ...]
    unused: tuple[str, ...]
    scored: dict[str, int]
    similarity: Mapping[str, Any]
    notes: tuple[str, ...]
    _found: Findings = field(repr=False)
    _plan: Plan = field(repr=False)

    def _repr_html_(self) -> str:
        from gnnviz.figures import notebook
        from gnnviz.views.train import audits

        def opener(place: int, text: str) -> str:
            line, plan = self._found.lines[place], self._plan
            graphs = [graph_of(plan, number) for number in line.pairs[0]]
            models = (line.method.spec,) if line.method and line.method.spec else ()
            scene = Scene(graphs, plan.features, plan.edge_labels, models, self.layers)
            link = scene.link_if_it_fits()
            return f'<a href="{escape(link)}" target="_blank">{text}</a>' if link else text

        lead = f"{audits.table(self._found, opener)}<p>{escape(self._found.nearness.sentence)}</p>"
        return notebook.whole(lead, [], self.notes, None)


def audit(
    data: Any,
    model: Models = ("gin", "pna", "gcn-sym", "gat"),
    *,
    task: Kind | None = None,
    features: str | None = None,
    edge_labels: str | None = None,
    direction: Direction | None = None,
    simple: bool = False,
    split: str | None = None,
    layers: int | None = None,
    seed: int = 0,
    log_target: bool = False,
    **reading: Any,
) -> Audit:
    """Find a data set's duplicates, conflicts and leaks, and what each architecture cannot fit.

    The arguments are those of `train`, whose first split it checks. No network is run.

    >>> [line["ceiling"] for line in audit("csl", "gin").findings[3:]]
    [0.1, 0.1]
    """
    settings = {"split": split, "depth": layers, "seed": seed, "log_target": bool(log_target)}
    reading |= {"direction": direction, "simple": simple}
    plan = plan_of(data, model, task, features, edge_labels, "cpu", settings, reading)
    if len(plan.specs) < len(plan.models):
        raise InputError(
            "An audit is of presets, whose ideals are known. Run a census of a module."
        )
    found = audit_plan(plan)
    nearness = found.nearness
    findings = tuple(
        {
            **{"title": line.title, "count": line.count, "graphs": line.graphs},
            "ceiling" if found.units.classes else "floor": line.bound,
            "pairs": line.pairs,
        }
        for line in found.lines
    )
    counts = found.duplicates.count, found.conflicts.count, found.leaks.count
    return Audit(
        len(found.units.names),
        *counts,
        findings,
        found.depth,
        *found.attributes,
        found.scored,
        {
            "median": nearness.median,
            "near": nearness.near,
            "far": nearness.far,
            "graphs": nearness.graphs.tolist(),
            "nearest": nearness.nearest.tolist(),
            "values": nearness.similarity.tolist(),
        },
        found.notes,
        found,
        plan,
    )
