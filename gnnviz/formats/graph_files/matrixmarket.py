"""Matrix Market, sparse or dense. A rectangular matrix is a bipartite graph.

SciPy's reader refuses the Network Repository's files, allocates whatever size a file declares,
reads 1-5 as 1, and crashes the process on a dense matrix whose sizes do not fit its symmetry.
"""

import re
from dataclasses import replace

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.formats.base import Format, Source
from gnnviz.formats.entries import from_entries, node_numbers, number_rows, two_mode
from gnnviz.formats.parts import check_listed
from gnnviz.formats.text import line_of
from gnnviz.graphs.graph import Collection, Floats
from gnnviz.graphs.pairs import PairKind

_BANNER = re.compile(r"^[ \t]*+%++ *+MatrixMarket(.*+)", re.I | re.M)
_SIZES = r"(\d{1,18}+)[ \t]++(\d{1,18}+)(?:[ \t]++(\d{1,18}+))?[ \t]*+$"


def _read(source: Source) -> Collection:
    text, banner = source.text, _BANNER.search(source.head)
    kind = banner[1].lower() if banner else ""
    dense = "array" in kind
    first = re.compile(r"^[ \t]*+[^%\s].*+", re.M).search(text, banner.end() if banner else 0)
    sizes = re.fullmatch(_SIZES, first[0].strip()) if first else None
    start = first.end() if first else 0
    commented = re.findall(rf"(?m)^%[ \t]*+{_SIZES}", text[: first.start()]) if first else []
    listed = text.count("\n", start, len(text.rstrip()))
    if first and sizes and (dense or (sizes[3] and (not commented or int(sizes[3]) == listed))):
        height, width, count = (int(size or 0) for size in sizes.groups())
    elif first and commented and commented[-1][2]:
        (height, width, count), start = map(int, commented[-1]), first.start()
    else:
        raise InputError("Matrix Market needs a line with its rows, columns and entries.")
    limits.check(height if height == width else height + width, limits.NODES, "nodes")
    check_listed(max(count, 0 if dense else listed) - height, twice="general" in kind)
    table = number_rows(text[start:], line_of(text, start), "%")
    notes: list[str] = []
    if dense:
        pairs, weights = _dense(table, height, width, kind)
    else:
        if len(table) != count or (count and table.shape[1] < 2):
            raise InputError(f"The file declares {count:,} entries, but holds {len(table):,}.")
        pairs = node_numbers(table[:, :2].reshape(-1, 2), (height, width), notes)
        weights = _values(table[:, 2:], kind) if table.shape[1] > 2 else np.ones(len(pairs))
        if not weights.all():
            notes.append(f"Entries of 0 are not edges; there were {(weights == 0).sum():,}.")
    pairs, weights = pairs[weights != 0], weights[weights != 0]
    rows, columns = range(1, height + 1), range(1, width + 1)
    if height != width:
        graph = two_mode(rows, columns, pairs, weights, source.title)
    elif "skew" in kind:  # the half that is not listed is the negative of the other
        pairs, weights = np.concatenate([pairs, pairs[:, ::-1]]), np.append(weights, -weights)
        graph = from_entries(rows, pairs, weights, source.title)
    else:
        pair_kind = PairKind.MATRIX if "general" in kind or not kind else PairKind.UNDIRECTED
        graph = from_entries(rows, pairs, weights, source.title, pair_kind=pair_kind)
    return Collection.of(source.title, replace(graph, notes=(*notes, *graph.notes)))


def _values(columns: Floats, kind: str) -> Floats:
    values: Floats = np.hypot.reduce(columns, axis=1) if "complex" in kind else columns[:, 0]
    return values


def _dense(table: Floats, height: int, width: int, kind: str) -> tuple[np.ndarray, Floats]:
    """Entries run down the columns. A symmetric matrix has only its lower triangle."""
    values = _values(table, kind) if "complex" in kind else table.ravel()
    skew, whole = "skew" in kind, "general" in kind
    lengths = np.full(width, height) if whole else (height - skew - np.arange(width)).clip(0)
    if len(values) != lengths.sum():
        raise InputError(f"The file declares {lengths.sum():,} entries, but holds {len(values):,}.")
    places, ends = np.flatnonzero(values), np.cumsum(lengths)
    columns = np.searchsorted(ends, places, side="right")
    return np.column_stack([height - (ends[columns] - places), columns]), values[places]


FORMATS = (Format("matrix-market", "Matrix Market", lambda s: bool(_BANNER.search(s.head)), _read),)
