"""A hash of graphs' content, which tells two collections with one title apart."""

import hashlib
import pickle
from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np

from gnnviz.graphs.graph import Graph


class _ValuePickler(pickle.Pickler):
    """Writes values alone: not an array's layout in memory, nor what a dataclass has cached."""

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, np.ndarray):
            return tuple, ([value.shape, value.tobytes()],)
        if is_dataclass(value) and not isinstance(value, type):
            return tuple, ([getattr(value, field.name) for field in fields(value)],)
        return NotImplemented


def content_hash(graphs: Sequence[Graph]) -> bytes:
    """The SHA-256 of every field of every graph, in order."""
    digest = hashlib.sha256()
    pickler = _ValuePickler(SimpleNamespace(write=digest.update))
    pickler.fast = True  # or one string used twice would differ from two equal strings
    pickler.dump(list(graphs))
    return digest.digest()
