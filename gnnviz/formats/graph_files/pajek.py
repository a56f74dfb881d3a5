"""Pajek networks and projects.

NetworkX misreads *Arcslist, *Edgeslist, leading comments and vertices that have no line.
"""

import re
from collections.abc import Iterator

from gnnviz import limits
from gnnviz.errors import InputError, quoted
from gnnviz.formats.base import Format, Source
from gnnviz.formats.cells import entry, number
from gnnviz.formats.parts import Parts, check_listed, collect
from gnnviz.formats.text import numbered_lines
from gnnviz.graphs.graph import Collection
from gnnviz.graphs.pairs import PairKind

_VERTICES = re.compile(r"^[ \t]*+\*[ \t]*+vertices\b(?!,)", re.I | re.M)
_WORD = re.compile(r'"([^"]*+)"|(\[[^\]]*+\]?)|([^\s,]++(?:,\d++(?=\s|$))?)')
Line = tuple[int, list[str]]


def _sections(text: str) -> Iterator[tuple[str, Line, list[Line]]]:
    """Each section's keyword, the rest of that line, and the lines below."""
    section: tuple[str, Line, list[Line]] = ("", (0, []), [])
    for line, content in numbered_lines(text, ("%", "#", "/*")):
        content = content.strip()
        starred = content.startswith("*")
        plain = '"' not in content and "[" not in content
        words = content.split() if plain else ["".join(g) for g in _WORD.findall(content)]
        if starred:
            yield section
            keyword, *rest = ["".join(g) for g in _WORD.findall(content[1:])] or [""]
            section = (keyword.lower(), (line, rest), [])
            if section[0] == "vertices" and rest:
                limits.check(_whole(rest[0], line), limits.NODES, "nodes")
        elif words:
            section[2].append((line, words))
    yield section


def _whole(word: str, line: int) -> int:
    if not (word.isdecimal() and len(word) < 19):
        raise InputError(f"Line {line}: expected a whole number, not {quoted(word)}.")
    return int(word)


class _Network:
    def __init__(self, header: Line, lines: list[Line]) -> None:
        line, words = header
        self.size = _whole(words[0], line) if words else len(lines)
        self.first_mode = _whole(words[1], line) if words[1:] and words[1].isdecimal() else 0
        self.first = 0 if any(words[0] == "0" for _, words in lines) else 1
        self.parts = Parts(PairKind.UNDIRECTED)
        for node in range(self.size):
            self.parts.touch(node + self.first)
            if self.first_mode:
                self.parts.nodes[node]["mode"] = 1 if node < self.first_mode else 2
        for line, words in lines:
            place = self.vertex(words[0], line) - self.first
            self.parts.nodes[place]["label"] = words[1] if words[1:] else None
            self.parts.points[place] = [number(word) for word in words[2:4]]

    def vertex(self, word: str, line: int) -> int:
        node = _whole(word.removeprefix("-"), line)
        if not 0 <= node - self.first < self.size:
            raise InputError(
                f"Line {line} names vertex {node:,}, but they run from {self.first} to "
                f"{self.size - 1 + self.first:,}."
            )
        return node

    def edges(self, lines: list[Line], keyword: str, relation: dict[str, object]) -> None:
        lists, arc = keyword.endswith("list"), keyword.startswith("arcs")
        for line, words in lines:
            record = relation
            if words[0].endswith(":"):
                record, words = {"relation": entry(words[0][:-1])}, words[1:]
            if len(words) < 2 - lists:
                raise InputError(f"Line {line} lacks one of an edge's two nodes.")
            if not lists and words[2:] and (weight := number(words[2])) is not None:
                record = {**record, "weight": weight}
            for other in words[1 : None if lists else 2]:
                self.parts.edge(
                    self.vertex(words[0], line), self.vertex(other, line), record, arc=arc
                )
            check_listed(len(self.parts.edges), twice=True)

    def matrix(self, header: Line, lines: list[Line]) -> None:
        cells = [(line, word) for line, words in lines for word in words]
        width = self.size - self.first_mode
        if len(cells) != (self.first_mode or self.size) * width:
            raise InputError(
                f"The matrix on line {header[0]} has {len(cells):,} entries, not "
                f"{self.first_mode or self.size:,} × {width:,}."
            )
        if not self.first_mode:
            self.parts.pair_kind = PairKind.MATRIX
        for place, (line, word) in enumerate(cells):
            if word != "0" and (weight := number(word)) != 0:
                if weight is None:
                    raise InputError(f"Line {line}: the entry {quoted(word)} is not a number.")
                u, v = divmod(place, width)
                self.parts.edge(
                    u + self.first, v + self.first + self.first_mode, {"weight": weight}
                )


def _read(source: Source) -> Collection:
    check_listed(source.text.count("\n") - source.text.count("\n\n") - limits.NODES)
    networks: list[_Network] = []
    column, total = None, 0  # a project's partitions and vectors have their own *Vertices
    for keyword, header, lines in _sections(source.text):
        if keyword in ("partition", "vector", "permutation", "cluster", "hierarchy"):
            column = " ".join(header[1]) or keyword
        elif keyword == "network":
            column = None
        elif keyword == "vertices" and column is None:
            networks.append(_Network(header, lines))
            total += networks[-1].size
            limits.check(total, 5 * limits.NODES, "nodes", "The project")
        elif keyword == "vertices" and column is not None:
            if networks and len(lines) == networks[-1].size:
                for record, (_, words) in zip(networks[-1].parts.nodes, lines, strict=True):
                    record[column] = entry(words[0])
        elif keyword in ("edges", "arcs", "edgeslist", "arcslist", "matrix"):
            if not networks:
                raise InputError(f"Line {header[0]} starts the edges before any *Vertices line.")
            if keyword == "matrix":
                networks[-1].matrix(header, lines)
            else:
                named = header[1] and header[1][0].startswith(":")
                relation: dict[str, object] = {"relation": header[1][-1]} if named else {}
                networks[-1].edges(lines, keyword, relation)
        elif keyword and lines and keyword != "description":
            raise InputError(f"Line {header[0]}: Pajek has no section {quoted('*' + keyword)}.")
    if not networks:
        raise InputError('Pajek needs a line such as "*Vertices 5".')
    return collect(
        source.title, lambda network, title: network.parts.graph(title, ["label"]), networks
    )


FORMATS = (Format("pajek", "Pajek", lambda s: bool(_VERTICES.search(s.head)), _read),)
