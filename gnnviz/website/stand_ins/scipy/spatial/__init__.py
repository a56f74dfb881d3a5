from typing import Any

import numpy as np


class KDTree:
    """It measures the distance to every point."""

    def __init__(self, points: Any) -> None:
        self.points = np.asarray(points, float)

    def query(self, points: Any, k: int) -> tuple[Any, Any]:
        distances = np.linalg.norm(np.asarray(points)[:, None] - self.points, axis=2)
        nearest = distances.argsort(axis=1)[:, :k]
        return np.take_along_axis(distances, nearest, 1), nearest
