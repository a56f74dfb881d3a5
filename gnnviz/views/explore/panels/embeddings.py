"""One layer's embeddings as strips: a row a class, the distances between them, and the readout."""

import numpy as np

from gnnviz.figures.markup import chip, row, short
from gnnviz.graphs.graph import Floats, Ints
from gnnviz.views.explore.panels.scene import Scene
from gnnviz.views.explore.panels.strips import colour_bar, reach_of, strip

_MOST_CLASSES = 60


def classes(scene: Scene, vectors: Floats, numbers: Ints, heading: str = "") -> str:
    used, first, sizes = np.unique(numbers, return_index=True, return_counts=True)
    shown = vectors[first[:_MOST_CLASSES]]
    labels = [
        f"{chip(int(number))} {short(scene.names[node], 12)}"
        + (f" +{size - 1}" if size > 1 else "")
        for number, node, size in zip(used[:_MOST_CLASSES], first, sizes, strict=False)
    ]
    part = f" These are the first {len(shown)} of {len(used):,}." if len(shown) < len(used) else ""
    markup = f"<h3>{heading or f'Vectors at layer {scene.round}'}</h3>"
    markup += _strips(labels, shown, f"One row a class.{part}")
    if len(shown) > 1:
        caption = "Euclidean. The columns are in the order of the rows."
        between = _strips(
            labels, np.linalg.norm(shown[:, None] - shown, axis=2), caption, signed=False
        )
        markup += f"<details><summary>Distances between classes</summary>{between}</details>"
    return markup


def readout(scene: Scene, vectors: Floats, name: str, gap: float | None, used: bool) -> str:
    """The graphs' vectors, and their difference on a scale of its own."""
    letters = [f"<b>{'AB'[graph]}</b>" for graph in scene.present]
    caption = f"The readout {'uses' if used else 'leaves out'} this layer."
    markup = f"<h3>Graph vectors: the {name} over each graph's nodes</h3>"
    markup += _strips(letters, vectors[scene.present], caption)
    if gap:
        caption = f"The largest difference is {gap:.3g}."
        return markup + _strips(["<b>A − B</b>"], vectors[:1] - vectors[1:], caption)
    return markup + ("<p>The two are equal.</p>" if scene.two_graphs else "")


def _strips(labels: list[str], vectors: Floats, caption: str, signed: bool = True) -> str:
    reach = reach_of(vectors)
    rows = (row([label, strip(x, reach)]) for label, x in zip(labels, vectors, strict=True))
    return f'<table class="strips">{"".join(rows)}</table>{colour_bar(reach, caption, signed)}'
