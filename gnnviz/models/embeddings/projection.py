"""A 2-D picture of the embeddings that holds still from layer to layer."""

from collections.abc import Sequence

import numpy as np

from gnnviz.graphs.graph import Floats


def project(
    layers: Sequence[Floats], reference: Floats | None = None
) -> list[tuple[Floats, float]]:
    """For each layer, its two principal components scaled into the unit disc, and their share of
    the variance.

    Principal components have no preferred sign, so each picture is rotated or mirrored to lie as
    close as it can to the one before, and the first to `reference`.
    """
    pictures: list[tuple[Floats, float]] = []
    for embeddings in layers:
        centred = embeddings - embeddings[:1]  # exact zeros where all rows are equal
        points, share = np.zeros((len(embeddings), 2)), 1.0
        if centred.any():
            centred = centred / np.abs(centred).max()
            centred = centred[:, centred.any(axis=0)]  # ReLU leaves many columns at 0
            left, sizes, _ = np.linalg.svd(centred - centred.mean(axis=0), full_matrices=False)
            points[:, : min(2, len(sizes))] = (left * sizes)[:, :2]
            points /= np.linalg.norm(points, axis=1).max()
            share = float(np.square(sizes[:2]).sum() / np.square(sizes).sum())
            if reference is not None:
                u, _, vt = np.linalg.svd(points.T @ reference)
                points = points @ u @ vt
            reference = points
        pictures.append((points, share))
    return pictures
