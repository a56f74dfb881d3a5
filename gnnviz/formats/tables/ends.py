"""Cells at an edge's end that are not simply one node: missing, a list, or another kind of id."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from gnnviz import limits
from gnnviz.errors import InputError, counted, on_lines, quoted
from gnnviz.formats.cells import SPREADSHEET_ERROR, is_total, word
from gnnviz.formats.reading import AmbiguousError, Reading
from gnnviz.formats.table import Row
from gnnviz.formats.tables.headings import one_kind
from gnnviz.formats.tables.layout import Layout

# In these spellings only, since Nan and Na are names.
_MISSING = re.compile(
    rf"{SPREADSHEET_ERROR}|NULL|null|\(null\)|None|none|NONE|NaN|nan|NA|N/A|n/a|<NA>|\\N|[-–—?]"
    r"|\(blank\)"
)
_ALSO_NAMES = ("null", "none", "None", "nan", "NA", "?", "-")  # of words, people or places
_BRACKETED = re.compile(r"""\[(\s*+(['"].*|[\d.]++\s*+,.*|\d++)?)\]""")
_PEOPLE = r"user|customer|client|author|student|actor|person|member|reviewer|buyer|employee|patient"
_THINGS = (
    r"movie|film|item|product|paper|article|course|book|song|track|group|tag|project|event|business"
    r"|game|order|team|department|club"
)


def is_missing(name: str) -> bool:
    return bool(_MISSING.fullmatch(name))


def may_be_list(name: str) -> bool:
    return bool(re.search("[;|,]", name) or _BRACKETED.fullmatch(name))


def missing_among(names: Collection[str], asked: Reading) -> set[str]:
    """The names that stand for no node. Among other codes of two capitals, NA is a place."""
    if asked.missing is not None:
        return {name for name in names if name in asked.missing}
    missing = set(filter(is_missing, names))
    codes = sum(len(name) == 2 and name.isalpha() and name.isupper() for name in names)
    return missing - {"NA"} if codes > max(len(names) / 2, 2) else missing


def lists_among(names: Collection[str], asked: Reading) -> dict[str, list[str]]:
    """The names that are lists of nodes, each with its members.

    "bo;cy" is a list if bo or cy is a node elsewhere. Commas are common in names, so for
    "Paris, Texas" the user is asked, and only if both parts are nodes.
    """
    if asked.lists == "whole":
        return {}
    listed = list(filter(may_be_list, names))
    lists = {name: _members(m[1], ",") for name in listed if (m := _BRACKETED.fullmatch(name))}
    if lists and (asked.lists or any(len(members) > 1 for members in lists.values())):
        return lists
    for mark in ";|,":
        if not (lists := {name: _members(name, mark) for name in listed if mark in name}):
            continue
        known = {name: sum(member in names for member in lists[name]) for name in lists}
        if asked.lists or (mark != "," and any(known.values())):
            return lists
        counts = Counter(member for members in lists.values() for member in set(members))
        # Names such as "Lee, Ann" and "sp|P53|HUMAN" all have equally many parts.
        uneven = len({len(lists.get(name, [name])) for name in names}) > 1
        example = max(lists, key=lambda name: (known[name], len(lists[name])))
        if known[example] > 1 or (mark != "," and uneven and max(counts.values(), default=0) > 1):
            raise AmbiguousError(
                f"{quoted(example)} may be a list of nodes.",
                {"split": "an edge to each of them", "whole": "one node's name"},
                "lists",
            )
    return {}


def _members(cell: str, mark: str) -> list[str]:
    return list(filter(None, (member.strip().strip("'\"") for member in cell.split(mark))))


def needs_tidying(names: Collection[str], asked: Reading) -> bool:
    return bool(missing_among(names, asked) or lists_among(names, asked)) or any(
        map(is_total, names)
    )


def tidied(rows: list[Row], layout: Layout, asked: Reading) -> tuple[list[Row], list[Row]]:
    """The rows of one edge each, and those of a node whose other end is missing.

    Lists give an edge for each member, and rows of totals are left out.
    """
    a, b = layout.ends
    pairs = [("".join(cells[a : a + 1]), "".join(cells[b : b + 1])) for _, cells in rows]
    names = Counter(name for pair in pairs for name in pair if name)
    missing, lists = missing_among(names, asked), lists_among(names, asked)
    both = missing.intersection(_ALSO_NAMES, *({pair[side] for pair in pairs} for side in (0, 1)))
    if both and asked.missing is None:
        raise AmbiguousError(
            f"{quoted(min(both))} is at both ends of edges, so it may be a node's name.",
            {",".join(sorted(missing)): "a missing end", "none": "a node"},
            "missing",
        )
    nodes: dict[str, list[str]] = {"": [], **{name: [] for name in missing}, **lists}
    linked = {name for pair in pairs if all(pair) for name in pair}
    labels = set(filter(is_total, names))
    edges, alone = list[Row](), list[Row]()
    totals, empty, split = list[int](), list[int](), list[int]()
    for (line, cells), pair in zip(rows, pairs, strict=True):
        if pair[0] not in nodes and pair[1] not in nodes and pair[0] not in labels:
            edges.append((line, cells))
            continue
        sources, targets = (nodes.get(name, [name]) for name in pair)
        if _is_total(cells, [*sources, *targets], linked, names, last=line == rows[-1][0]):
            totals.append(line)
        elif sources and targets:
            split += [line] if lists.keys() & pair else []
            limits.check(len(edges) + len(sources) * len(targets), 2 * limits.EDGES, "edges")
            edges += [(line, _with_ends(cells, {a: u, b: v})) for u in sources for v in targets]
        elif len(cells) == 1 and 0 not in layout.ends:
            raise InputError(f"Line {line} lacks an edge's two nodes.")
        elif sources or targets:
            alone += [(line, [name]) for name in (*sources, *targets)]
        else:
            empty.append(line)
    if missing:
        layout.notes.append(
            f"Took {' and '.join(sorted(map(quoted, missing)))} for a missing end. If that is a "
            "node, set missing to none."
        )
    for lines, what in (
        (totals, "Skipped {} of totals"),
        (empty, "Skipped {} without either end"),
        (split, "Read the list in {} as an edge to each of its nodes"),
    ):
        if lines:
            layout.notes.append(f"{what.format(counted(len(lines), 'row'))}, {on_lines(lines)}.")
    if empty and not edges:
        raise InputError(f"Line {empty[0]} lacks an edge's two nodes, and no other line has them.")
    return edges, alone


def _is_total(
    cells: list[str], ends: list[str], linked: set[str], counts: Counter[str], last: bool
) -> bool:
    """Whether a row has a word such as Total beside a sum, and no node at the other end."""
    label = next(filter(is_total, cells), None)
    if label is None or len(cells) < 3 or set(ends) - {label}:
        return False
    return label not in linked or (last and counts[label] == len(ends))


def _with_ends(cells: list[str], ends: dict[int, str]) -> list[str]:
    return [ends.get(column, cell) for column, cell in enumerate(cells)]


def two_kinds(
    headings: Sequence[str], shared: Iterable[str], asked: Reading
) -> tuple[str, str] | None:
    """What to call the two columns' nodes, if user 1 and film 1 are different nodes.

    `shared` are the names that both columns hold.
    """
    kinds = [re.sub(r"(?i)[\W_]*(id|no|nr|number|name)$", "", text) or text for text in headings]
    a, b = kinds if kinds[0] != kinds[1] else headings
    if asked.ids:
        return (a, b) if asked.ids == "separate" else None
    if not (common := list(shared)) or one_kind(list(headings)):
        return None
    words = word(a), word(b)
    for person, thing in (words, words[::-1]):
        if re.fullmatch(f"({_PEOPLE})s?", person) and re.fullmatch(f"({_THINGS})s?", thing):
            return a, b
    if all(word(text).endswith("id") for text in headings) and all(map(str.isdecimal, common)):
        raise AmbiguousError(
            f"{quoted(headings[0])} and {quoted(headings[1])} both hold {quoted(common[0])}.",
            {"shared": "one node", "separate": "two nodes, of two kinds"},
            "ids",
        )
    return None
