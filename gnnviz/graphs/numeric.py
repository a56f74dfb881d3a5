"""Which attributes are numbers and not labels, and those numbers as vectors."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from gnnviz.errors import InputError, quoted
from gnnviz.graphs.graph import Value

# On edges, whole numbers under such a name are codes. Under any other they are amounts.
_CODES = re.compile(r"label|type|bond|class|kind|categor|relation|colou?r|group|layer|(\b|_)id\b")


def holds_numbers(name: str, column: Sequence[Value], owner: str) -> bool:
    """Whether one attribute, taken alone, is numbers and not labels."""
    kinds = set(map(type, column))
    amounts = owner == "edge" and int in kinds and not _CODES.search(name.lower())
    return str not in kinds and (amounts or bool(kinds & {float, tuple}))


def as_vectors(
    columns: Mapping[str, list[Value]],
) -> tuple[list[Value], tuple[tuple[int, int], ...]]:
    """Columns of numbers or vectors as one vector for each row, and its `Encoding.gaps`."""
    blocks, flags, gaps, width = [], [], [], 0
    for name, column in columns.items():
        vectors = tuple in set(map(type, column))
        block = np.array(_vectors(column, name) if vectors else column, float)
        blocks.append(np.nan_to_num(block[:, None] if block.ndim == 1 else block))
        start, width = width, width + blocks[-1].shape[1]
        if None in column:
            gaps.append((start, width))
            flags.append(np.array([[value is None] for value in column], float))
    rows: list[Value] = list(map(tuple, np.hstack([*blocks, *flags]).tolist()))
    return rows, tuple(gaps)


def _vectors(column: list[Value], name: str) -> list[Value]:
    rows = [(float(entry),) if isinstance(entry, int | float) else entry for entry in column]
    lengths = sorted({len(row) for row in rows if row is not None})
    if len(lengths) > 1:
        raise InputError(
            f"The attribute {quoted(name)} holds vectors of length {lengths[0]} and "
            f"{lengths[-1]}. Features must all have one length."
        )
    return [row or (0.0,) * lengths[0] for row in rows]
