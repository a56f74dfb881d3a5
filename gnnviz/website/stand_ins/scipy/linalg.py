from typing import Any

import numpy as np


def eigh(matrix: Any, subset_by_index: tuple[int, int]) -> tuple[Any, Any]:
    values, vectors = np.linalg.eigh(matrix)
    chosen = slice(subset_by_index[0], subset_by_index[1] + 1)
    return values[chosen], vectors[:, chosen]
