"""The words that head an edge list's columns, and what they say about the ends."""

import re

from gnnviz.formats.cells import word
from gnnviz.graphs.roles import is_id

_SOURCES = (
    r"source|src|from|start|head|origin|parent|sender|citing|follower|subject|quelle|von|origen"
)
_TARGETS = (
    r"target|tgt|trg|dst|dest|destination|to|end|tail|child|receiver|recipient|cited|followee"
    r"|object|ziel|nach|cible|destino"
)
_SUFFIX = r"(node|vertex)?(id|name)?"
_THINGS = (
    r"node|vertex|id|user|person|character|actor|protein|gene|name|author|city|station|team"
    r"|player|country|entity|item|word|page|paper|airport|hero|drug|interactor|col|column|var"
)
_HEADINGS = (
    (f"(node)?({_SOURCES}){_SUFFIX}", f"(node)?({_TARGETS}){_SUFFIX}"),
    (f"({_THINGS})(id|name)?[1a](id|name)?", f"({_THINGS})(id|name)?[2b](id|name)?"),
)
SERIAL = re.compile(r"(edge|link|row)?(id|no|nr|number|index)|t|time(stamp)?|date|year|unnamed0")
GENERIC = re.compile(
    rf"({_THINGS}|{_SOURCES}|{_TARGETS}|friend|neighbou?r|left|right|first|second|movie|film|group"
    r"|member|employee|manager|product|customer|student|course|edge|link|network|graph|list|data"
    r"|my|ego|alter|weight|type|label|relation|value|tag|hashtag|count)s?(id|name)?"
)
_ROLES = re.compile(  # one node's relation to another of its kind
    rf"({_SOURCES}|{_TARGETS}|friend|neighbou?r|manager|boss|supervisor|reportsto|payer|payee"
    r"|followed|follows|following|other|related)"
    rf"({_THINGS}|account)?"
)
TYPES = re.compile(r"[(\[].*[)\]]|(?i:text|str(ing)?|int(eger)?|char(acter)?|code|units?|no\.?)")
DIRECTIONS = {"directed", "undirected", "mutual"}  # in Gephi's column "Type"
ARROWS = {"-", "--", "->", "<->", "–", "→", "<-", "=>", "-->"}


def named_ends(cells: list[str]) -> tuple[int, int] | None:
    """The places of headings such as source and target, if the row has both."""
    words = [word(cell) for cell in cells[:100]]
    for patterns in _HEADINGS:
        first, second = ([i for i, w in enumerate(words) if re.fullmatch(p, w)] for p in patterns)
        if first and second:
            return first[0], second[0]
    return None


def likely_ends(cells: list[str]) -> tuple[int, int] | None:
    """The places of two headings that pair up, as u and v do. They may also be two nodes."""
    words = [word(cell) for cell in cells[:100]]
    for first, second in (
        *(("^source", "target"), ("^src", "dst"), ("^from", "to"), ("^start", "end")),
        *(("^u$", "v"), ("^i$", "j"), (r"(?<=\D{4})1$", "2"), (r"(?<=\D{4})a$", "b")),
    ):
        for place, heading in enumerate(words):
            if (other := re.sub(first, second, heading)) != heading and other in words:
                return place, words.index(other)
    return None


def id_columns(cells: list[str]) -> tuple[int, int] | None:
    """The places of headings such as user_id and movie_id, if there are just two."""
    ids = [
        i for i, cell in enumerate(cells) if is_id(cell, ()) and not SERIAL.fullmatch(word(cell))
    ]
    return (ids[0], ids[1]) if len(ids) == 2 else None


def one_kind(headings: list[str]) -> bool:
    """Whether two headings say that their columns hold nodes of the same kind."""
    stems = {re.sub(r"\d|id$", "", word(heading)) for heading in headings}
    paired = len(stems) == 1 or named_ends(headings) or likely_ends(headings)
    return bool(paired) or any(map(_ROLES.fullmatch, stems))


def is_heading(cell: str) -> bool:
    """Whether a cell reads as a column's heading, type or unit, more than as a node's name."""
    return bool(GENERIC.fullmatch(word(cell)) or TYPES.fullmatch(cell))


def is_node_table(cells: list[str]) -> bool:
    words = [word(cell) for cell in cells[:100]]
    return words[0] == "id" and "label" in words and not named_ends(cells)
