"""Graphviz's DOT language.

pydot is not used: its parser takes about a millisecond an edge, and time that doubles with each
level of subgraphs. The tests hold this one to pydot's results.
"""

import re
from collections.abc import Iterator
from itertools import pairwise, product

from gnnviz import limits
from gnnviz.errors import InputError, quoted
from gnnviz.formats.base import Format, Source
from gnnviz.formats.cells import entry
from gnnviz.formats.parts import Parts, Record, check_depth, check_listed, collect
from gnnviz.formats.text import line_of
from gnnviz.graphs.graph import Collection
from gnnviz.graphs.pairs import PairKind

_SKIP = r"(?:\s++|//.*+|\#.*+|/\*(?:[^*]++|\*(?!/))*+\*/)*+"
_STRING = r'"(?:[^"\\]++|\\[\s\S])*+"'
_NAME = r"(?:[\w.]|[^\x00-\x7f\s])++"
_START = re.compile(
    rf"{_SKIP}(?:strict\b{_SKIP})?(?:di)?graph\b{_SKIP}(?:{_STRING}|[^\s{{\"=:]++)?{_SKIP}\{{", re.I
)
_TOKEN = re.compile(rf"{_SKIP}(?:(--|->)|(-?{_NAME})|({_STRING})|(\S)|\Z)")
_DRAWING = re.compile(
    r"_.*|font.*|label.+|head.*|tail.*|arrow.*|l(p|head|tail|width|height)|xlp|pos|width|height"
    r"|style|penwidth|len|minlen|constraint|dir|margin|fixedsize|peripheries|rects|same.*|url|href"
    r"|tooltip|id|key|orientation|sides|skew|distortion|regular|pin|decorate|colorscheme|image.*",
    re.I,
)
_ID, _QUOTED, _END = "a name", "a quoted name", "the end"


def _tokens(text: str) -> Iterator[tuple[str, str, int]]:
    """Each token's kind, text and place. A sign is its own kind."""
    place = 0
    while (match := _TOKEN.match(text, place)) and match.lastindex:
        link, name, string, sign = match.groups()
        start, place = match.start(match.lastindex), match.end()
        if sign == "<":  # HTML, which runs to the matching >
            depth = 1
            for bracket in re.compile("[<>]").finditer(text, place):
                if not (depth := depth + (1 if bracket[0] == "<" else -1)):
                    break
            if depth:
                raise InputError(f"Line {line_of(text, start)} opens a < and does not close it.")
            place = bracket.end()
            yield _QUOTED, text[start + 1 : place - 1], start
        elif string:
            yield _QUOTED, string[1:-1].replace("\\\n", "").replace('\\"', '"'), start
        else:
            yield "--" if link else _ID if name else sign, link or name or sign, start
    while True:
        yield _END, "", len(text)


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.tokens, self.listed = text, _tokens(text), 0
        self.kind, self.token, self.place = next(self.tokens)
        self.parts = Parts()
        self.subgraphs: dict[str, dict[str, None]] = {}
        self.links: list[tuple[list[str], list[str], Record]] = []  # multiplied out at the end

    def take(self, *kinds: str) -> str:
        if self.kind not in kinds:
            found = quoted(self.token) if self.kind != _END else "the end of the file"
            line = line_of(self.text, self.place)
            raise InputError(f"Line {line}: expected {kinds[0]}, not {found}.")
        token = self.token
        self.kind, self.token, self.place = next(self.tokens)
        return token

    def skip(self, *kinds: str) -> bool:
        return self.kind in kinds and self.take(*kinds) is not None

    def keyword(self, *words: str) -> str:
        return self.take(_ID).lower() if self.kind == _ID and self.token.lower() in words else ""

    def name(self) -> str:
        pieces = [self.take(_ID, _QUOTED)]
        while self.skip("+"):
            pieces.append(self.take(_QUOTED))
        return "".join(pieces)

    def graph(self) -> Parts:
        strict = self.keyword("strict")
        if not (kind := self.keyword("graph", "digraph")):
            self.take("graph or digraph")
        self.parts, self.subgraphs = (
            Parts(PairKind.ARCS if kind == "digraph" else PairKind.EDGES, y_up=True),
            {},
        )
        while self.skip(_ID, _QUOTED):
            pass
        self.block({"node": {}, "edge": {}, "graph": {}}, 1)
        self.skip(";")
        known: dict[object, Record] = {}  # in a strict graph, a repeat only adds to the first edge
        for tails, heads, values in self.links:
            for tail, head in product(tails, heads):
                ends = (tail, head) if kind == "digraph" else frozenset((tail, head))
                if ends in known:
                    known[ends].update(values)
                else:
                    self.parts.edge(
                        tail, head, known.setdefault(ends, {**values}) if strict else values
                    )
        self.links = []
        return self.parts

    def block(self, inherited: dict[str, Record], depth: int) -> dict[str, None]:
        """The statements between braces. Returns the nodes that they name."""
        check_depth(depth)
        defaults, members = dict(inherited), dict[str, None]()
        self.take("{")
        while not self.skip("}"):
            if owner := self.keyword("node", "edge", "graph"):
                defaults[owner] = defaults[owner] | self.attributes()
            elif not self.skip(";", ","):
                self.statement(defaults, members, depth)
        return members

    def statement(self, defaults: dict[str, Record], members: dict[str, None], depth: int) -> None:
        is_subgraph = self.kind == "{" or (self.kind == _ID and self.token.lower() == "subgraph")
        chain = [self.operand(defaults, depth)]
        while self.skip("--"):
            chain.append(self.operand(defaults, depth))
            self.listed += len(chain[-2]) * len(chain[-1])
            check_listed(self.listed)
        record = self.attributes()
        for nodes in chain:
            members.update(nodes)
        if len(chain) == 1 and not is_subgraph:
            for node in chain[0]:
                self.parts.nodes[self.parts.index[node]].update(record)
        if len(chain) > 1:
            values = _kept(defaults["edge"] | record)
            self.links += [(list(a), list(b), values) for a, b in pairwise(chain) if a and b]

    def operand(self, defaults: dict[str, Record], depth: int) -> dict[str, None]:
        if self.keyword("subgraph") or self.kind == "{":
            name = self.name() if self.kind != "{" else None
            members = {} if name is None else self.subgraphs.setdefault(name, {})
            if self.kind == "{":
                members.update(self.block(defaults, depth + 1))
            return members
        nodes: dict[str, None] = {}
        while True:
            name = self.name()
            if self.skip("="):
                self.name()
                return nodes
            while self.skip(":"):  # a port
                self.name()
            if name not in self.parts.index:
                self.parts.nodes[self.parts.touch(name)].update(defaults["node"])
            nodes[name] = None
            if not self.skip(",") or self.kind not in (_ID, _QUOTED):
                return nodes

    def attributes(self) -> Record:
        record: Record = {}
        while self.skip("["):
            while not self.skip("]"):
                key = self.name()
                record[key] = self.name() if self.skip("=") else "true"
                self.skip(",", ";")
        limits.check(len(record), limits.FEATURES, "attributes")
        return record


def _kept(record: Record) -> Record:
    """The attributes without drawing styles. Colours and shapes may mean something, and stay."""
    return {k: entry(v) for k, v in record.items() if not _DRAWING.fullmatch(k) and v != r"\N"}


def _drop_styles(records: list[Record]) -> None:
    """Remove a colour or shape that all the records share."""
    for key in ("color", "fillcolor", "shape"):
        if len({record.get(key) for record in records}) == 1:
            for record in records:
                record.pop(key, None)


def _read(source: Source) -> Collection:
    links = source.text.count("->") + source.text.count("--") - 2 * source.text.count("---")
    check_listed(links)
    parser, found = _Parser(source.text), []
    while parser.kind != _END:
        found.append(parser.graph())
        limits.check(len(found), limits.GRAPHS, "graphs", "The file")
    for parts in found:
        parts.points = {i: r["pos"] for i, r in enumerate(parts.nodes) if "pos" in r}
        parts.nodes = list(map(_kept, parts.nodes))
        _drop_styles(parts.nodes)
        _drop_styles(parts.edges)
    if not found:
        raise InputError('DOT needs "graph { ... }".')
    return collect(source.title, Parts.graph, found)


FORMATS = (Format("dot", "DOT", lambda s: bool(_START.match(s.head)), _read),)
