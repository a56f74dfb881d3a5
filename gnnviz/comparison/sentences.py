"""Verdicts as plain sentences, the same on the page and on the command line."""

from collections.abc import Iterable, Sequence

import numpy as np

from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.finding import SEEDS, Finding
from gnnviz.comparison.sameness import Given, Sameness
from gnnviz.errors import counted, listed, quoted
from gnnviz.graphs.batch import Batch, EdgeInput
from gnnviz.graphs.features import CHEMISTRY
from gnnviz.jobs.placement import PENDING, Waiting
from gnnviz.models.aggregation.aggregators import aggregator
from gnnviz.models.architectures import ModelSpec, listed_titles
from gnnviz.models.refinement.colours import Refinement
from gnnviz.models.refinement.ideals import Ideal

ORDER_DEPENDENT = (
    "Its output changes when the nodes are renumbered, so it gets no credit for beating WL."
)
THE_SAME = "so nothing should tell them apart."
_MOST_SPELLED = 4
_BONDS = {"single", "double", "triple", "aromatic"}
_ENCODE = " Encoding them first, as labels or through an MLP, would help."


def wl_verdict(separated_at: int | None, isomorphic: bool | Waiting | None) -> str:
    if separated_at is not None:
        return "separated"
    return "isomorphic" if isomorphic is True else "wl-limit"


def about_stability(wl: Refinement) -> str:
    classes = counted(int(wl.rounds[-1].max(initial=-1)) + 1, "class", "classes")
    if wl.repeats_from is None:
        return f"Still splitting in round {wl.last:,}, with {classes}. It was stopped there."
    return f"Stable from round {wl.last}, with {classes}."


def about_wl(experiment: Experiment) -> str:
    separated_at, isomorphic = experiment.wl_round, experiment.isomorphic
    nodes = experiment.nodes is not None
    if separated_at == 0:
        a, b = np.diff(experiment.batch.offsets)[[0, -1]]
        cause = "their sizes differ" if a != b else "their counts of each feature differ"
        return f"WL tells them apart in round 0: {'their features differ' if nodes else cause}."
    if separated_at is not None:
        return f"WL tells them apart in round {separated_at}."
    if isomorphic is True:
        return _about_sameness(experiment.sameness, nodes)
    claim = "an isomorphism maps one to the other" if nodes else "they are the same graph"
    if isomorphic is PENDING:
        status = f"Checking whether {claim}…"
    elif isomorphic is None:
        status = f"Whether {claim} is undecided: the exact check did not finish."
    else:
        status = "Yet no isomorphism maps one to the other." if nodes else "Yet the graphs differ."
    bounded = _bounded_networks(experiment.batch)
    return f"WL never tells them apart, so no {bounded} can on these features. {status}"


def _bounded_networks(batch: Batch) -> str:
    """Words for the networks that WL bounds. One that reads the graphs otherwise may see more."""
    habits = []
    if batch.directed:
        habits.append("follows the arcs both ways" if batch.both_ways else "only follows the arcs")
    elif any(graph.directed for graph in batch.graphs):
        habits.append("ignores direction")
    if any(graph.simple and (graph.loops or graph.parallel_edges) for graph in batch.graphs):
        habits.append("ignores loops and parallel edges")
    if batch.arcs.has_loops:
        habits.append("takes a loop for any other neighbour")
    return f"message-passing network that {listed(habits)}" if habits else "message-passing network"


def _about_sameness(found: Sameness | Waiting | None, nodes: bool) -> str:
    if isinstance(found, Sameness) and found.differs_in:
        return (
            f"They differ only in what is not in use: {spelled(found.differs_in)}. "
            f"Without that, nothing can tell them apart."
        )
    if isinstance(found, Sameness) and found.decided:
        same = "An isomorphism maps one node to the other" if nodes else "They are the same graph"
        return f"{same}, {THE_SAME}"
    rest = "Checking the rest…" if found is PENDING else "The check of the rest did not finish."
    return f"They are alike in the inputs in use, so nothing can tell them apart on those. {rest}"


def spelled(differences: Sequence[Given]) -> str:
    """The inputs in words, such as "direction and the edge attribute 'weight'"."""

    def word(owner: str, name: str) -> str:
        if owner == "structure" or name == CHEMISTRY:
            return name
        return f"the {owner} attribute {quoted(name)}"

    words = list(dict.fromkeys(word(*given) for given in differences))
    return listed(words if len(words) <= _MOST_SPELLED else [*words[:_MOST_SPELLED], "more"])


def about_lead(ideal: Ideal, batch: Batch) -> str:
    """What lets an architecture see more than WL does with as many rounds."""
    reasons = ["reads its neighbours' degrees"] if ideal.lead else []
    if ideal.drops_loops and batch.arcs.has_loops:
        reasons.append("tells a loop from other neighbours")
    return " and ".join(reasons)


def about_model(finding: Finding, experiment: Experiment, seeds: int | Waiting | None) -> str:
    spec = finding.spec
    match finding.verdict(experiment.isomorphic is True):
        case "separated":
            gap = finding.gaps[0]
            size = f"{gap.size:,.0f}" if 10 <= gap.size < 1e6 else f"{gap.size:.2g}"
            text = f"Tells them apart from layer {gap.layer} (gap {size})"
            inputs = "by their features" if finding.about_nodes else "just by pooling the inputs"
            text += f": {inputs}, before any message." if gap.layer == 0 else "."
            if finding.wl is None or gap.layer < finding.wl:
                ahead = "a round ahead of" if finding.wl == gap.layer + 1 else "beyond"
                cause = about_lead(spec.ideal(experiment.batch.edge_input), experiment.batch)
                text += f" That is {ahead} WL, since it {cause}."
            if finding.lost_in_float32:
                text += " In float32, rounding would swamp that."
        case "isomorphic" | "wl-limit":
            text = about_wl(experiment)
        case "weights":
            text = (
                f"Its ideal tells them apart at layer {finding.ideal_here}; these weights do not."
            )
            if finding.cancelled_at is not None:
                text = (
                    f"At layer {finding.cancelled_at} its classes differ, but with these weights "
                    f"the differences cancel in the {spec.readout} readout."
                )
            if seeds is PENDING:
                text += " Trying other seeds…"
            elif seeds == 0:
                text += f" All {SEEDS} seeds that were tried fail too."
            elif seeds is not None:
                text += f" {seeds} of {SEEDS} seeds succeed."
            if not spec.reaches_ideal and not (isinstance(seeds, int) and seeds):
                text += " That ideal is only an upper bound, so it may be that no weights do."
        case "too-shallow" | "readout-limit" if finding.tie:
            text = f"No weights can, with {counted(finding.depth, 'layer')}: {finding.reason}."
            text += _ENCODE if finding.numeric and spec.reaches_ideal else ""
            if finding.ideal is not None and finding.ideal > finding.depth:
                who = "it" if spec.reaches_ideal else "its ideal"
                text += f" With {counted(finding.ideal, 'layer')} {who} could tell them apart."
        case "readout-limit":
            pooled = "the last layer" if spec.readout_layers == "last" else "every layer"
            text = (
                f"Its ideal holds the difference at layer {finding.ideal_layers}, "
                f"but a {spec.readout} readout of {pooled} drops it."
            )
        case "too-shallow":
            needed = finding.ideal if spec.reaches_ideal else f"at least {finding.ideal}"
            text = (
                f"It has {counted(finding.depth, 'layer')}, and needs {needed} to tell them apart."
            )
        case "architecture-limit":
            text = f"Never, whatever its weights or depth: {finding.reason}."
            text += _ENCODE if finding.tie and finding.numeric and spec.reaches_ideal else ""
    return text + about_noise(finding.noise_from)


def ignored_labels(batch: Batch) -> str:
    """What a model that does not read edge labels leaves out here, if there are any."""
    if not (labels := batch.edge_labels):
        return ""
    bonds = labels.name == CHEMISTRY or set(labels.values) <= _BONDS
    return "bond labels" if bonds else "edge values" if labels.numeric else "edge labels"


def about_blind(specs: Iterable[ModelSpec], batch: Batch) -> list[str]:
    """A note on those of these models that leave the edge labels out."""
    return about_unread(specs, ignored_labels(batch), batch.edge_input)


def about_unread(specs: Iterable[ModelSpec], labels: str, edges: EdgeInput) -> list[str]:
    blind = list(dict.fromkeys(spec.title for spec in specs if not spec.reads(edges)))
    if not blind or not labels:
        return []
    return [f"{listed_titles(blind)} {'ignore' if blind[1:] else 'ignores'} the {labels}."]


def about_noise(layer: int | None) -> str:
    if layer is None:
        return ""
    return f" From layer {layer}, rounding noise splits what should be equal; that is not counted."


def about_tie(aggregators: Sequence[str], numeric: bool) -> str:
    subject = "its aggregators all tie"
    if len(aggregators) == 1:
        subject = f"its {aggregator(aggregators[0]).title} ties"
    return f"{subject} on these {'numbers' if numeric else 'labels'}"
