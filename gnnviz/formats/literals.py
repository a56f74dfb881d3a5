"""JSON, and the literals that people paste from Python, NumPy, torch or JavaScript.

Nothing is evaluated. `ast.literal_eval` knows neither a printed array, which has no commas, nor a
call round a list, and it needs about a kilobyte a number.
"""

import json
import re
from typing import Any

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError, quoted
from gnnviz.formats.base import Source
from gnnviz.formats.parts import check_depth, check_listed, check_nesting
from gnnviz.formats.text import line_of

_SKIP = r"(?:\s++|\#.*+|//.*+|/\*(?:[^*]++|\*(?!/))*+\*/)*+"
_NAME = r"[^\W\d][\w.]*+"
_ANNOTATION = rf"(?:: *+{_NAME}(?:\[[^=\n]*+)? *+)?"
_PREAMBLE = re.compile(  # prompts, imports, "G = nx.Graph()" and "edges ="
    rf"(?:{_SKIP}(?:(?:>>>|In \[\d++\]:)(?:[^\n\[{{]*+\n)?|Out\[\d++\]:"
    r"|(?:import|from) [\w., ]++\n"
    rf"|(?:(?:const|let|var) ++)?{_NAME} *+{_ANNOTATION}=|{_NAME}\(\)))*+{_SKIP}"
)
_CLASS = r"(?:<class '\w++'>,)"  # as a defaultdict prints its own
_OPENING = re.compile(rf"(?:{_NAME}\((?:{_NAME}=|{_CLASS})?\s*+)*+(?!\[,1\])[\[{{(]")
_ADD_EDGE = re.compile(r"\w++\.add_edge\(")
_TOKEN = re.compile(
    rf"""{_CLASS}?{_SKIP}(?:([+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?+(?![\w]))"""
    r"""|("(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|[“‘][^”’\n]*+[”’])"""
    r"""|(\.\.\.|…)|(-?\w[\w.]*+)|(\S)|\Z)"""
)
_WORDS = {"true": True, "false": False, "none": None, "null": None, "nan": np.nan}
_WORDS |= {"inf": np.inf, "infinity": np.inf, "-inf": -np.inf, "-infinity": -np.inf}
_WRAPPERS = re.compile(
    r"(.*\.)?((as_?)?(array|tensor|matrix)|(long|int|float)(tensor|\d*)|list|(default)?dict|set|tuple|str_"
    r"|(multi)?(di)?graph|(out)?(edge(data)?|adjacency)view|add_(weighted_)?edges_from|data|from_\w+)",
    re.I,
)
_WHOLE_NUMBERS = re.compile(r"((?:\s*+[0-9]{1,18}+(?![0-9]),?+)*+)\s*+\]")  # read in one step
_CLOSING = {"[": "]", "(": ")", "{": "}"}
_SHAPES_ONLY = re.compile(r"\bedge_index=\[2, \d++\]")
_WORKSPACE = re.compile(r'"format"\s*+:\s*+"gnnviz-workspace"')


def recognise(source: Source) -> bool:
    """Whether the text starts with a bracket, and not just with a name such as "(none)"."""
    start = _start(source.head)
    if not _OPENING.match(source.head, start):
        return bool(_ADD_EDGE.match(source.head, start))
    return not re.match(r"[\[(][^\[\](),;\t\n]*+[\])][,; \t]*+[^\s,;\[(]", source.head[start:])


def value(source: Source) -> Any:
    if source.head.lstrip().startswith("{") and _WORKSPACE.search(source.text):
        raise InputError("This is a gnnviz workspace file. Open it in the app, under Load graphs.")
    if _SHAPES_ONLY.search(source.head):
        raise InputError("A printed Data gives only the shapes. Paste data.edge_index.tolist().")
    return source.parsed(parse)


def parse(text: str) -> Any:
    """The value that a text spells. Tuples, sets and the lines of JSON Lines become lists."""
    if len(text) > limits.NESTING:
        check_listed(max(map(text.count, ('"source"', "'source'", '"from"'))))
        check_nesting(text)
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError:
        return _Parser(text).document()
    except ValueError:
        raise InputError("The JSON holds too long a number.") from None
    except RecursionError:
        check_depth(limits.NESTING + 1)


def _start(text: str) -> int:
    match = _PREAMBLE.match(text)
    return match.end() if match else 0


class _Parser:
    def __init__(self, text: str) -> None:
        check_listed(text.count("(") + text.count("[") - limits.NODES)
        check_listed(text.count(",") // 4)
        self.text, self.end = text, _start(text)
        self.advance()

    def advance(self) -> None:
        match = _TOKEN.match(self.text, self.end)
        assert match
        self.kind = match.lastindex or 0
        self.token, self.end = match[self.kind] if self.kind else "", match.end()

    def fail(self, cause: str) -> InputError:
        place = self.end - len(self.token)
        column = place - self.text.rfind("\n", 0, place)
        return InputError(f"Line {line_of(self.text, place)}, column {column}: {cause}.")

    def document(self) -> Any:
        values = []
        while self.kind:
            values.append(self.value(0))
            if not isinstance(values[-1], list | dict) and len(values) > 1:
                raise self.fail(f"{quoted(values[-1])} follows the data. Give the edges alone")
            while self.token in (",", ";"):
                self.advance()
        return values[0] if len(values) == 1 else values

    def value(self, depth: int) -> Any:
        kind, token = self.kind, self.token
        if token in _CLOSING:
            return self.methods(self.brackets(depth + 1), depth)
        if kind == 3:
            raise self.fail("the dots stand for values that were not printed. Paste all of them")
        if kind in (0, 5):
            raise self.fail(f"expected a value, not {quoted(token) if token else 'the end'}")
        called = kind == 4 and self.text.startswith("(", self.end)
        if called and token.endswith(".add_edge"):
            self.advance()
            return self.brackets(depth + 1)
        if called and not _WRAPPERS.fullmatch(token[-100:]):
            raise self.fail(f"{quoted(token)} would have to be run. Paste what it gives")
        self.advance()
        if called:
            arguments = self.brackets(depth + 1)
            return self.methods(arguments[0] if arguments else [], depth)
        if kind == 1:
            return (
                int(token) if token.lstrip("+-").isdecimal() and len(token) < 100 else float(token)
            )
        if kind == 2:
            return _string(token[1:-1])
        if token in ("for", "lambda", "if"):
            raise self.fail(f"code with {quoted(token)} would have to be run. Paste what it gives")
        return _WORDS.get(token.lower(), token)

    def methods(self, result: Any, depth: int) -> Any:
        """Skip calls such as .t().contiguous() after a value, and return the value."""
        while self.token == ".":
            self.advance()
            if not re.fullmatch(
                r"(T|t|contiguous|long|to|tolist|transpose)(\.contiguous)?", self.token
            ):
                raise self.fail(f"{quoted(self.token)} would have to be run. Paste what it gives")
            self.advance()
            if self.token == "(":
                self.brackets(depth + 1)
        return result

    def brackets(self, depth: int) -> Any:
        check_depth(depth)
        if self.token == "[" and (row := _WHOLE_NUMBERS.match(self.text, self.end)):
            self.end = row.end()
            self.advance()
            return list(map(int, row[1].replace(",", " ").split()))
        closing, items, pairs = _CLOSING[self.token], list[Any](), {}
        self.advance()
        while self.token != closing:
            item = self.value(depth)
            if self.token == "=" and closing == ")":  # a keyword argument, such as dtype
                self.advance()
                argument = self.value(depth)
                items = [argument] if item == "edge_index" else items
            elif self.token == ":" and closing == "}" and not isinstance(item, dict):
                self.advance()
                pairs[str(tuple(item)) if isinstance(item, list) else item] = self.value(depth)
            else:
                items.append(item)
            if self.token == ";" and closing == "]":  # MATLAB ends a row so
                return self.rows(items, depth)
            if self.token == ",":
                self.advance()
        if pairs and items:
            raise self.fail(f"{quoted(items[0])} has no value")
        self.advance()
        return pairs if pairs or (closing == "}" and not items) else items

    def rows(self, first: list[Any], depth: int) -> list[list[Any]]:
        rows = [first]
        while self.token != "]":
            if self.token in (",", ";"):
                if self.token == ";":
                    rows.append([])
                self.advance()
            else:
                rows[-1].append(self.value(depth))
        self.advance()
        return [row for row in rows if row]


def _string(body: str) -> str:
    def unescape(match: re.Match[str]) -> str:
        code = match[1]
        return chr(int(code[1:], 16)) if code[1:] else {"n": "\n", "t": "\t"}.get(code, code)

    return re.sub(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)", unescape, body)
