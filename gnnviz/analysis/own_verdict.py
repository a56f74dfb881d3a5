"""The verdict on a user's own module, whose ideal is not known."""

from typing import TYPE_CHECKING

import numpy as np

from gnnviz.analysis import sentences
from gnnviz.analysis.question import Question

if TYPE_CHECKING:
    from gnnviz.analysis.own_model import Examined

ORDER_DEPENDENT = (
    "Its output changes when the nodes are renumbered, so it gets no credit for beating WL."
)


def judge(
    question: Question, found: "Examined", wl: int | None, isomorphic: bool | None
) -> tuple[str, str, float | None]:
    """The verdict, its sentence, and the gap if it separates them."""
    if question.nodes:
        chosen = list(question.nodes)
        classes, vectors = found.node_classes[chosen], found.embeddings[chosen]
    else:
        classes, vectors = found.graph_classes, found.sums
    apart = classes[0] != classes[1]
    about_wl = sentences.about_wl(wl, isomorphic, question.nodes is not None)
    if found.order_dependent or (apart and isomorphic):
        return "order-dependent", f"{ORDER_DEPENDENT} {about_wl}", None
    if apart:
        gap = float(np.abs(vectors[0] - vectors[1]).max())
        beside = about_wl if wl is not None else "WL never does, so it goes beyond WL."
        return "separated", f"Tells them apart (gap {gap:.2g}). {beside}", gap
    if wl is None:
        return "isomorphic" if isomorphic else "wl-limit", about_wl, None
    if question.differs(found.node_classes):
        return "readout-limit", f"Its embeddings differ, but their sums are equal. {about_wl}", None
    cause = "Its weights, its depth or its architecture falls short."
    return "not-separated", f"It does not tell them apart. {about_wl} {cause}", None
