"""What a picture shows. Per-node sequences run over all the graphs, the first graph's first."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gnnviz.graphs.graph import Graph, Ints


@dataclass(frozen=True, eq=False)
class Column:
    """WL or a model. One without a title is drawn as the graphs alone, with no heading.

    Attributes:
        numbers: For each round, each node's class, from 0. They are shown from 1. -1 is none.
        merged: For each round, whether each node's class holds several of WL's.
        verdict: Its key, which colours the badge and is never printed.
        badge: The verdict in plain words, such as "never" or "layer 2".
    """

    title: str
    numbers: Sequence[Ints]
    merged: Sequence[NDArray[np.bool_]] | None
    verdict: str | None
    sentence: str
    badge: str = ""


@dataclass(frozen=True, eq=False)
class Picture:
    """One round is the current view; several are one figure, with a row for each column.

    Attributes:
        selected: The nodes to ring.
        tags: A label beside each node.
        edge_tags: A label on each edge.
        names: Whether nodes wear their names.
        answers: Whether to give verdicts, sentences and counts of classes.
    """

    graphs: Sequence[Graph]
    columns: Sequence[Column]
    rounds: Sequence[int]
    selected: Sequence[int] = ()
    tags: Sequence[str] | None = None
    edge_tags: Sequence[str] | None = None
    names: bool = False
    answers: bool = True
