"""The WL subtree kernel, worked out from the colour histograms."""

import numpy as np

from gnnviz.figures.markup import chip, row
from gnnviz.graphs.graph import Ints
from gnnviz.views.explore.panels.scene import Scene

_MOST_TERMS = 6


def table(scene: Scene, counts: list[Ints]) -> str:
    """The dot product of each round up to the current one, and their sum."""
    a, b = scene.present[0], scene.present[-1]
    first, second = "AB"[a], "AB"[b]
    rows = [row(["Round", f"Count in {first} × count in {second}, class by class", "Sum"], "th")]
    for k, histogram in enumerate(counts):
        shared = np.flatnonzero(histogram[a] * histogram[b]).tolist()
        terms = [
            f"<span>{chip(c)} {histogram[a, c]}×{histogram[b, c]}</span>"
            for c in shared[:_MOST_TERMS]
        ]
        terms += [f"{len(shared) - _MOST_TERMS} more"] if len(shared) > _MOST_TERMS else []
        rows.append(
            row(
                [
                    str(k),
                    " + ".join(terms) or "no class in common",
                    f"{histogram[a] @ histogram[b]:,}",
                ]
            )
        )
    kernel = np.sum([histogram @ histogram.T for histogram in counts], axis=0)
    name = f"k({first}, {second}), rounds 0 to {scene.round}"
    rows.append(row(["", name, f"{kernel[a, b]:,}"], kind="total"))
    remark = "The kernel counts pairs of nodes whose rooted subtrees are equal."
    if scene.two_graphs:
        cosine = kernel[0, 1] / np.sqrt(float(kernel[0, 0]) * float(kernel[1, 1]))
        equal = all(np.array_equal(histogram[0], histogram[1]) for histogram in counts)
        remark += (
            f" With k(A, A) = {kernel[0, 0]:,} and k(B, B) = {kernel[1, 1]:,}, the normalised "
            f"value is <b>{'exactly 1' if equal else f'{min(cosine, 0.9999):.4f}'}</b>. "
            "It is 1 when the histograms agree in every round."
        )
    return f'<h3>WL subtree kernel</h3><table class="kernel">{"".join(rows)}</table><p>{remark}</p>'
