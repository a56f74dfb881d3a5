"""graph6: a graph's size, and then the upper triangle of its matrix.

NetworkX's reader and writer loop over all n² pairs in Python, which stalls on a large graph.
"""

from itertools import islice

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError, counted
from gnnviz.formats import sixbit, sparse6
from gnnviz.formats.base import Format, Source, Writer
from gnnviz.graphs.build import text
from gnnviz.graphs.graph import Collection, Graph

_HEADER = b">>graph6<<"


def is_valid(code: str) -> bool:
    n, body = sixbit.split(code)
    return len(body) == _length(n) and bool(sixbit.CHARACTERS.fullmatch(code))


def _recognise(source: Source) -> bool:
    """Any word passes for graph6, so ask for a first line of the right length or no other."""
    if source.head.lstrip().startswith(">>graph6<<"):
        return True
    lines = [line for _, line in islice(sixbit.lines(source.head), 200)]
    if not lines or not sixbit.CHARACTERS.fullmatch(lines[0]) or lines[0].lower() == "smiles":
        return False
    if lines[0].startswith(("{", "[")):  # JSON, unless it has the length for 28 or 60 nodes
        return is_valid(lines[0])
    return all(map(sixbit.CHARACTERS.fullmatch, lines)) or is_valid(lines[0])


def check(code: str, line: int) -> int:
    if code.startswith(":"):
        return sparse6.check(code, line)
    if not sixbit.CHARACTERS.fullmatch(code):
        raise InputError(f"Line {line} is not graph6, which uses only the characters ? to ~.")
    n, body = sixbit.split(code)
    limits.check(n, limits.NODES, "nodes", f"The graph on line {line}")
    if len(body) != _length(n):
        raise InputError(
            f"Line {line} is neither an edge nor graph6: as graph6 it declares "
            f"{counted(n, 'node')}, which take {counted(_length(n), 'more character')}, "
            f"not {len(body):,}."
        )
    if 6 * len(body) > limits.EDGES:
        limits.check(int(np.bitwise_count(sixbit.sixes(body)).sum()), limits.EDGES, "edges")
    return n


def _length(n: int) -> int:
    return (n * (n - 1) // 2 + 5) // 6


def decode(code: str, title: str) -> Graph:
    if code.startswith(":"):
        return sparse6.decode(code, title)
    n, body = sixbit.split(code)
    sixes = sixbit.sixes(body)
    used = np.flatnonzero(sixes)
    character, bit = np.nonzero(np.unpackbits(sixes[used, None], axis=1)[:, 2:])
    places = 6 * used[character] + bit
    places = places[places < n * (n - 1) // 2]
    column_starts = np.arange(n) * (np.arange(n) - 1) // 2
    columns = np.searchsorted(column_starts, places, side="right") - 1
    rows = places - column_starts[columns]
    # The format cannot hold a loop or a repeat, and a census would spend its time in `build`.
    edges = np.array(np.divmod(np.sort(rows * n + columns), max(n, 1))).T.copy()
    return Graph(tuple(map(str, range(n))), edges, title=text(title))


def _read(source: Source) -> Collection:
    return sixbit.read(source.text, source.title, check, decode)


def _file_size(graph: Graph) -> int:
    return len(_HEADER) + (1 if len(graph) < 63 else 4) + _length(len(graph)) + 1


def _fits(graph: Graph) -> bool:
    return _file_size(graph) <= limits.FILE_BYTES


def _write(graph: Graph) -> bytes:
    """With the header, since some short codes are also SMILES."""
    n = len(graph)
    size = [n] if n < 63 else [63, n >> 12, n >> 6 & 63, n & 63]
    limits.check(_file_size(graph), limits.FILE_BYTES, "bytes", "As graph6, this graph")
    places = graph.edges[:, 1] * (graph.edges[:, 1] - 1) // 2 + graph.edges[:, 0]
    sixes = np.full(_length(n), 63, np.uint8)
    np.add.at(sixes, places // 6, (32 >> places % 6).astype(np.uint8))
    return _HEADER + bytes(x + 63 for x in size) + sixes.tobytes() + b"\n"


FORMATS = (Format("graph6", "graph6", _recognise, _read),)
WRITER = Writer(
    "graph6", "graph6", ".g6", "Names, attributes and positions are left out.", _write, _fits
)
