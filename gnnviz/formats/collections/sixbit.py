"""graph6, sparse6 and digraph6: one graph a line, six bits a character, and its size first.

NetworkX loops over all n² pairs in Python, and builds the declared nodes before any check.
"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from gnnviz import limits
from gnnviz.errors import InputError, counted
from gnnviz.formats.base import Format, Source
from gnnviz.formats.collections import records
from gnnviz.formats.parts import check_listed, numbered
from gnnviz.formats.text import numbered_lines
from gnnviz.graphs.build import build, text
from gnnviz.graphs.graph import Collection, Graph, Ints
from gnnviz.graphs.pairs import PairKind

_CODE = re.compile(r"(?:>>\w++<<)?+([:&]?)([?-~]++)")
_KINDS = {"": "graph6", ":": "sparse6", "&": "digraph6"}


def _split(code: str) -> tuple[str, int, str] | None:
    """The kind, the number of nodes, and the rest of the line."""
    if not (match := _CODE.fullmatch(code)):
        return None
    start, end = (2, 8) if match[2][:2] == "~~" else (1, 4) if match[2][0] == "~" else (0, 1)
    n = 0
    for character in match[2][start:end].ljust(end - start, "~"):
        n = 64 * n + ord(character) - 63
    return _KINDS[match[1]], n, match[2][end:]


def body_length(kind: str, n: int) -> int:
    """The characters that n nodes take: for the upper triangle, or in digraph6 the matrix."""
    return ((n * n if kind == "digraph6" else n * (n - 1) // 2) + 5) // 6


def is_valid(code: str) -> bool:
    parts = _split(code)
    return parts is not None and (parts[0] == "sparse6" or len(parts[2]) == body_length(*parts[:2]))


def _sixes(body: str) -> NDArray[np.uint8]:
    return np.frombuffer(body.encode(), np.uint8) - np.uint8(63)


class Codes(records.Store):
    """Checked lines of graph6, sparse6 or digraph6, each decoded when it is asked for."""

    def __init__(self) -> None:
        self.parts: list[tuple[str, int, str]] = []

    def add(self, code: str, line: int) -> int:
        if not (parts := _split(code)):
            kind = _KINDS.get(code[0], "graph6")
            raise InputError(f"Line {line} is not {kind}, which uses only the characters ? to ~.")
        kind, n, body = parts
        limits.check(n, limits.NODES, "nodes", f"The graph on line {line}")
        if kind == "sparse6":
            check_listed(6 * len(body) // (max((n - 1).bit_length(), 1) + 1) - n - 3)
        elif len(body) != (length := body_length(kind, n)):
            raise InputError(
                f"Line {line} is neither an edge nor {kind}: as {kind} it declares "
                f"{counted(n, 'node')}, which take {counted(length, 'more character')}, "
                f"not {len(body):,}."
            )
        elif 6 * len(body) > limits.EDGES:
            ones = int(np.bitwise_count(_sixes(body)).sum())
            limits.check(ones, limits.EDGES, "edges")
        self.parts.append(parts)
        return n

    def graph(self, index: int, title: str) -> Graph:
        kind, n, body = self.parts[index]
        if kind == "sparse6":
            return build(range(n), _sparse(n, body), title=title)
        used = np.flatnonzero(sixes := _sixes(body))
        character, bit = np.nonzero(np.unpackbits(sixes[used, None], axis=1)[:, 2:])
        places = 6 * used[character] + bit
        if kind == "digraph6":
            arcs = np.column_stack(np.divmod(places[places < n * n], max(n, 1)))
            return build(range(n), arcs, pair_kind=PairKind.ARCS, title=title)
        places = places[places < n * (n - 1) // 2]
        column_starts = np.arange(n) * (np.arange(n) - 1) // 2
        columns = np.searchsorted(column_starts, places, side="right") - 1
        rows = places - column_starts[columns]
        # graph6 cannot hold a loop or a repeat, and a census would spend its time in `build`.
        edges = np.array(np.divmod(np.sort(rows * n + columns), max(n, 1))).T.copy()
        return Graph(tuple(map(str, range(n))), edges, title=text(title))


def _sparse(n: int, body: str) -> Ints:
    """Pairs of one bit b and k bits x. A current node v starts at 0, and each pair adds b to it.

    Then x > v moves v to x, and otherwise gives the edge (x, v).
    """
    k = max((n - 1).bit_length(), 1)
    bits = np.unpackbits(_sixes(body)[:, None], axis=1)[:, 2:].ravel()
    groups = bits[: len(bits) // (k + 1) * (k + 1)].reshape(-1, k + 1)
    steps, x = np.cumsum(groups[:, 0], dtype=np.int64), groups[:, 1:] @ (1 << np.arange(k)[::-1])
    # v = max(previous v + b, x). Less the steps so far, that is a running maximum.
    v = np.maximum.accumulate(np.concatenate([[0], x - steps]))[:-1] + steps
    edges: Ints = np.column_stack([x, v])[(x <= v) & (v < n)]
    return edges


def _lines(text: str) -> Iterator[tuple[int, str]]:
    bare = ((number, line.strip()) for number, line in numbered_lines(text, ("#",)))
    return (pair for pair in bare if not pair[1].endswith("6<<"))


def _recognise(kind: str, source: Source) -> bool:
    """Whether the first line is a valid code of this kind, or all lines use its characters."""
    if source.head.lstrip().startswith(f">>{kind}<<"):
        return True
    lines = [line for _, line in islice(_lines(source.head), 200)]
    if not lines or (_split(lines[0]) or [""])[0] != kind or lines[0].lower() == "smiles":
        return False
    json = lines[0].startswith(("{", "["))  # unless it has the length for 28 or 60 nodes
    return is_valid(lines[0]) or (not json and all(map(_split, lines)))


def _read(source: Source) -> Collection:
    whole = source.text.rstrip()
    limits.check(whole.count("\n") - whole.count("\n\n"), limits.GRAPHS, "graphs", "The file")
    codes, lines, total = Codes(), [], 0
    for number, line in _lines(whole):
        total += codes.add(line, number)
        limits.check(total, limits.COLLECTION_NODES, "nodes or more", "The file")
        lines.append(number)
    if not lines:
        raise InputError("There is a header, but no graph.")
    limits.check(len(lines), limits.GRAPHS, "graphs", "The file")
    return Collection(source.title, len(lines), partial(_make, codes, source.title))


def _make(codes: Codes, title: str, index: int) -> Graph:
    return codes.graph(index, numbered(title, index, len(codes.parts)))


FORMATS = tuple(Format(kind, kind, partial(_recognise, kind), _read) for kind in _KINDS.values())
