"""The text format of the GIN paper's code, from Zhang et al. (2018).

The number of graphs; for each, its size and label; for each node, its tag, its degree and its
neighbours, and then perhaps numbers.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError, quoted
from gnnviz.formats.base import Format, Source
from gnnviz.formats.cells import entry
from gnnviz.formats.collections import packed
from gnnviz.formats.parts import check_listed
from gnnviz.formats.text import numbered_lines
from gnnviz.graphs.build import value
from gnnviz.graphs.graph import Collection

_START = re.compile(r"\s*+(\d{1,12})[ \t]*+\n\s*+\d++[ \t]++[^\s,;]++[ \t]*+\n\s*+-?\d++[ \t]++\d")
_DEGREE = re.compile(r"\s*+\S++\s++(\d{1,9})")
Node = tuple[int, list[int], list[float]]


def _graphs(text: str) -> Iterator[tuple[int, str, list[Node]]]:
    """Each graph's line, label and nodes."""
    lines = numbered_lines(text)
    next(lines)
    for start, content in lines:
        line, nodes = start, list[Node]()
        try:
            size, label = content.split()
            limits.check(n := int(size), limits.NODES, "nodes", f"The graph on line {start}")
            rows = list(islice(lines, n))
            degrees = (match[1] for _, row in rows if (match := _DEGREE.match(row)))
            check_listed(sum(map(int, degrees)) // 2)
            for line, content in rows:  # noqa: B007, since a fault names it
                tag, degree, *rest = content.split()
                others, numbers = list(map(int, rest[: int(degree)])), rest[int(degree) :]
                if len(others) != int(degree) or not all(0 <= v < n for v in others):
                    raise ValueError
                nodes.append((int(tag), others, list(map(float, numbers))))
        except InputError:
            raise
        except ValueError:
            what = "a graph's size and label" if line == start else "a tag, a degree and neighbours"
            raise InputError(f"Line {line}: expected {what}, not {quoted(content)}.") from None
        if len(nodes) < n:
            raise InputError(f"The file ends inside the graph that starts on line {start}.")
        yield start, label, nodes


def _recognise(source: Source) -> bool:
    """Whether the first graph with edges lists each from both ends, as no edge list would."""
    if not _START.match(source.head):
        return False
    try:
        firsts = (nodes for *_, nodes in islice(_graphs(source.text), 20))
        nodes = next((nodes for nodes in firsts if any(others for _, others, _ in nodes)), [])
    except InputError as error:
        return "the limit is" in str(error) and source.head.count(" ") > 2 * source.head.count("\n")
    arcs = {(u, v) for u, (_, others, _) in enumerate(nodes) for v in others}
    return bool(arcs) and all((v, u) in arcs for u, v in arcs) and any(u != v for u, v in arcs)


def _read(source: Source) -> Collection:
    if not (start := _START.match(source.head)):
        raise InputError("This format starts with the number of graphs, then a size and a label.")
    limits.check(count := int(start[1]), limits.GRAPHS, "graphs", "The file")
    listed = source.text.strip().count("\n") - source.text.count("\n\n") - count
    limits.check(listed, limits.COLLECTION_NODES, "nodes", "The file")
    lines, labels, sizes, tags, degrees, ends, vectors = (list[Any]() for _ in range(7))
    for line, label, nodes in _graphs(source.text):
        ends += [len(tags) + v for _, others, _ in nodes for v in others]
        degrees += [len(others) for _, others, _ in nodes]
        vectors += [numbers for *_, numbers in nodes if numbers]
        tags += [tag for tag, *_ in nodes]
        lines.append(line)
        labels.append(value(entry(label)))
        sizes.append(len(nodes))
    if len(sizes) != count:
        raise InputError(f"The file declares {count:,} graphs, but holds {len(sizes):,}.")
    columns: packed.Arrays = {"label": np.array(tags)}
    if vectors:
        if len(vectors) < len(tags) or len(set(map(len, vectors))) > 1:
            raise InputError("Every node needs as many numbers after its neighbours, or none.")
        columns["attributes"] = np.array(vectors)
    arcs = np.column_stack([np.repeat(np.arange(len(tags)), degrees), ends]).astype(np.int64)
    graph_of = np.repeat(np.arange(count), sizes)
    return packed.collection(
        source.title, count, graph_of, arcs, columns, {}, targets=tuple(labels), lines=tuple(lines)
    )


FORMATS = (Format("gin", "GIN text", _recognise, _read),)
