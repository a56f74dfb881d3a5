"""Verdicts as plain sentences, the same on the page and on the command line."""

from enum import Enum
from typing import TYPE_CHECKING

from gnnviz.aggregators import View
from gnnviz.errors import counted

if TYPE_CHECKING:
    from gnnviz.analysis.verdicts import Finding
    from gnnviz.refinement.colours import Refinement


class Waiting(Enum):
    """Stands for a result that a worker has not delivered yet."""

    PENDING = "pending"


PENDING = Waiting.PENDING


def wl_verdict(separated_at: int | None, isomorphic: bool | Waiting | None) -> str:
    if separated_at is not None:
        return "separated"
    return "isomorphic" if isomorphic is True else "wl-limit"


def about_stability(wl: "Refinement") -> str:
    classes = counted(int(wl.rounds[-1].max(initial=-1)) + 1, "class", "classes")
    if wl.repeats_from is None:
        return f"Still splitting in round {wl.last:,}, with {classes}. It was stopped there."
    return f"Stable from round {wl.last}, with {classes}."


def about_wl(separated_at: int | None, isomorphic: bool | Waiting | None, nodes: bool) -> str:
    if separated_at == 0:
        cause = "their features differ" if nodes else "their sizes or feature counts differ"
        return f"WL tells them apart in round 0: {cause}."
    if separated_at is not None:
        return f"WL tells them apart in round {separated_at}."
    if isomorphic is True:
        same = "An isomorphism maps one node to the other" if nodes else "They are the same graph"
        return f"{same}, so nothing should tell them apart."
    claim = "an isomorphism maps one to the other" if nodes else "they are the same graph"
    if isomorphic is PENDING:
        status = f"Checking whether {claim}…"
    elif isomorphic is None:
        status = f"Whether {claim} is undecided: the exact check did not finish."
    else:
        status = "Yet no isomorphism maps one to the other." if nodes else "Yet the graphs differ."
    return (
        f"WL never tells them apart, so no message-passing network can on these features. {status}"
    )


def about_fwl(
    separated_at: int | None, isomorphic: bool | Waiting | None, nodes: bool
) -> tuple[str, str]:
    """Its verdict, and the sentence."""
    if separated_at is not None:
        return "separated", f"2-FWL tells them apart in round {separated_at}."
    if isomorphic is True:
        return "isomorphic", about_wl(None, True, nodes)
    return "2-fwl-limit", "Even 2-FWL, which equals 3-WL, never tells them apart."


def about_model(
    finding: "Finding", isomorphic: bool | Waiting | None, seeds: int | Waiting | None
) -> str:
    from gnnviz.analysis.verdicts import SEEDS

    spec = finding.spec
    match finding.verdict(isomorphic is True):
        case "separated":
            gap = finding.gaps[0]
            size = f"{gap.size:,.0f}" if 10 <= gap.size < 1e6 else f"{gap.size:.2g}"
            text = f"Tells them apart from layer {gap.layer} (gap {size})"
            inputs = "by their features" if finding.about_nodes else "just by pooling the inputs"
            text += f": {inputs}, before any message." if gap.layer == 0 else "."
            text += " In float32, rounding would swamp that." * finding.lost_in_float32
        case "isomorphic" | "wl-limit":
            text = about_wl(None, isomorphic, finding.about_nodes)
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
            elif seeds is not None:
                text += f" {seeds} of {SEEDS} seeds succeed."
        case "readout-limit":
            pooled = "the last layer" if spec.readout_layers == "last" else "every layer"
            text = (
                f"Its ideal holds the difference at layer {finding.ideal_layers}, "
                f"but a {spec.readout} readout of {pooled} drops it."
            )
        case "too-shallow":
            text = (
                f"It has {counted(finding.depth, 'layer')}, "
                f"and needs {finding.ideal} to tell them apart."
            )
        case "architecture-limit":
            text = f"Never, whatever its weights or depth: {_reasons(finding)}."
    return text + about_noise(finding.noise_from)


def about_noise(layer: int | None) -> str:
    if layer is None:
        return ""
    return f" From layer {layer}, rounding noise splits what should be equal; that is not counted."


def _reasons(finding: "Finding") -> str:
    names = finding.spec.aggregators
    subject = f"a {names[0]} sees" if len(names) == 1 else "its aggregators see"
    kept = "which classes occur" if finding.sight.view == View.SET else "proportions"
    reasons = {
        "view": f"{subject} only {kept}, and cannot count",
        "centre": "it mixes a node's own vector in with its neighbours'",
        "edges": "it does not read edge labels",
    }
    return ", and ".join(reasons[name] for name in finding.blindness)
