"""XML as a tree, with entities refused and its depth bounded."""

import io
import re
from collections.abc import Iterator
from itertools import accumulate, islice
from xml.etree.ElementTree import Element, ParseError, XMLParser

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.formats.cells import number
from gnnviz.formats.parts import check_depth, check_listed

_PROLOG = r"(?:\s++|<\?[^>]*+>|<!--(?:[^-]++|-(?!->))*+-->|<!DOCTYPE[^>\[]*+>)*+"
_ROOT = re.compile(rf"{_PROLOG}<(?:(!DOCTYPE)|(?:[\w.-]++:)?([\w.-]++)[\s>/])", re.I)
_BARE_AMPERSAND = re.compile(r"&(?!#?\w{1,32}+;)")


def root_name(head: str) -> str | None:
    """The outermost element's name in lower case, or None if this is not XML."""
    match = _ROOT.match(head)
    if not match or ("</" not in head and "/>" not in head and "<?xml" not in head):
        return None
    return (match[1] or match[2]).lower()


def parse(text: str) -> Element:
    """The tree, with names in lower case and without namespaces."""
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import iterparse

    check_listed(text.count("<edge "))
    if (count := text.count("<node ")) > limits.NODES and text.count("</graph>") < 2:
        limits.check(count, limits.NODES, "nodes")
    limits.check(text.count("<"), limits.LINES, "tags", "The file")
    body = text.lstrip()
    skipped = text.count("\n", 0, len(text) - len(body))
    if "<![CDATA[" not in body:
        body = _BARE_AMPERSAND.sub("&amp;", body)
    try:
        # Declarations come before the first element. Past it, the quicker parser in C is safe.
        events = islice(iterparse(io.StringIO(body), ("start", "end")), 10 * limits.NESTING)
        check_depth(max(accumulate(1 if event == "start" else -1 for event, _ in events)))
        if "<!ATTLIST" in body:
            raise DefusedXmlException
        parser = XMLParser()
        parser.feed(body)
        root: Element = parser.close()
    except DefusedXmlException:
        raise InputError("The XML declares entities or defaults, which are not expanded.") from None
    except ParseError as error:
        line, column = error.position
        cause = str(error).split(":")[0]
        raise InputError(
            f"Line {line + skipped}, column {column + 1} is not valid XML: {cause}."
        ) from None
    level, depth, names = [root], 0, dict[str, str]()
    while level:
        check_depth(depth := depth + 1)
        for element in level:
            tag = element.tag
            element.tag = names.get(tag) or names.setdefault(tag, tag.rpartition("}")[2].lower())
        level = [child for element in level for child in element]
    return root


def children(element: Element, *path: str) -> Iterator[Element]:
    for child in element:
        if child.tag == path[0]:
            yield from children(child, *path[1:]) if path[1:] else (child,)


def required(element: Element, name: str) -> str:
    found = element.get(name)
    if found is None:
        found = next((value for key, value in element.items() if key.lower() == name), None)
    if found is None:
        raise InputError(f"A <{element.tag}> has no {name}.")
    return found


def typed(text: str, kind: str) -> object:
    """A value of its declared type. What does not fit the type stays text."""
    bare = text.strip()
    if kind in ("int", "integer", "long", "short", "byte", "float", "double", "bigdecimal"):
        if not bare or bare.lower().lstrip("+-") in ("nan", "na"):
            return None
        parsed = float.fromhex(bare) if _is_hex(bare) else number(bare)
        return text if parsed is None else parsed
    if kind == "boolean":
        return {"true": 1, "1": 1, "false": 0, "0": 0, "": None}.get(bare.lower(), text)
    if kind.startswith(("vector_", "list")) and not kind.endswith("string"):
        entries = [typed(x, "double") for x in bare.strip("[]").replace("|", ",").split(",")]
        return entries if all(isinstance(x, int | float) for x in entries) else text
    return text if bare else None


def _is_hex(text: str) -> bool:
    """graph-tool writes floats so."""
    return bool(re.fullmatch(r"-?0x[0-9a-f](\.[0-9a-f]{1,20})?p[+-]\d{1,2}", text))
