"""graph6: one graph a line, as its size and then the upper triangle, six bits a character."""

import re
from functools import partial

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError, counted
from gnnviz.formats.text import numbered_lines
from gnnviz.graphs.build import build
from gnnviz.graphs.graph import Collection, Graph

_HEADER = ">>graph6<<"
_LINE = re.compile(r"[?-~]+")


def _lines(text: str) -> list[tuple[int, str]]:
    stripped = ((n, line.strip().removeprefix(_HEADER)) for n, line in numbered_lines(text))
    return [(n, line) for n, line in stripped if line and not line.startswith("#")]


def recognise(text: str) -> bool:
    """Any word passes for graph6, so ask for a first line of the right length or no other."""
    if text.lstrip().startswith(_HEADER):
        return True
    lines = [line for _, line in _lines(text[:100_000])]
    if not lines or not _LINE.fullmatch(lines[0]):
        return False
    if all(map(_LINE.fullmatch, lines)) and not text.lstrip().startswith(("{}", "[]")):
        return True
    return len(_split(lines[0])[1]) == _length(_split(lines[0])[0])


def read(text: str, title: str) -> Collection:
    bodies = []
    for number, line in _lines(text):
        if not _LINE.fullmatch(line):
            raise InputError(f"Line {number} is not graph6, which uses only the characters ? to ~.")
        n, body = _split(line)
        limits.check(n, limits.NODES, "nodes", f"The graph on line {number}")
        if len(body) != _length(n):
            raise InputError(
                f"Line {number} is neither an edge nor graph6: as graph6 it declares "
                f"{counted(n, 'node')}, which take {counted(_length(n), 'more character')}, "
                f"not {len(body):,}."
            )
        bodies.append((n, body))
    if not bodies:
        raise InputError("There is a graph6 header, but no graph.")

    return Collection(title, len(bodies), partial(_make, bodies, title))


def _make(bodies: list[tuple[int, str]], title: str, index: int) -> Graph:
    return _graph(*bodies[index], f"{title} #{index}" if len(bodies) > 1 else title)


def _split(line: str) -> tuple[int, str]:
    """The number of nodes, and the rest of the line."""
    start, end = (2, 8) if line.startswith("~~") else (1, 4) if line.startswith("~") else (0, 1)
    n = 0
    for character in line[start:end].ljust(end - start, "~"):
        n = 64 * n + ord(character) - 63
    return n, line[end:]


def _length(n: int) -> int:
    return (n * (n - 1) // 2 + 5) // 6


def _graph(n: int, body: str, title: str) -> Graph:
    """NetworkX's reader loops over all n² pairs in Python, which stalls on a large graph."""
    sixes = np.frombuffer(body.encode(), np.uint8) - 63
    used = np.flatnonzero(sixes)
    limits.check(int(np.bitwise_count(sixes[used]).sum()), limits.EDGES, "edges")
    character, bit = np.nonzero(np.unpackbits(sixes[used, None], axis=1)[:, 2:])
    places = 6 * used[character] + bit
    places = places[places < n * (n - 1) // 2]
    column_starts = np.arange(n) * (np.arange(n) - 1) // 2
    columns = np.searchsorted(column_starts, places, side="right") - 1
    return build(range(n), np.column_stack([places - column_starts[columns], columns]), title=title)
