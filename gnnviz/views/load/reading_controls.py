"""The controls under a preview. Each shows the guess until the user sets it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from gnnviz.errors import InputError, quoted
from gnnviz.figures.markup import paragraph
from gnnviz.formats import FORMATS, AmbiguousError, Reading
from gnnviz.formats.preview import Preview
from gnnviz.formats.reading import SEPARATORS
from gnnviz.graphs.graph import Graph
from gnnviz.views.load.state import LoadState
from gnnviz.views.shell import controls as c
from gnnviz.views.shell.host import Host

Table = Literal["reading", "node_reading"]  # the file's own, or its node table
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "gb18030": "Chinese, GBK",
    "big5hkscs": "Chinese, Big5",
    "cp932": "Japanese",
    "cp949": "Korean",
    "mac-roman": "Mac Roman",
    "cp850": "DOS",
}
_DIRECTIONS = {"none": "Undirected", "in": "Along the arcs", "both": "Both ways, apart"}
_LISTS = {None: "As they look", "split": "Several nodes", "whole": "One name"}
_IDS = {None: "As they look", "shared": "One kind of node", "separate": "Two kinds"}
_COLUMNS = dict.fromkeys(("ends", "molecules", "names", "target"))
_ABOUT_ROWS = ("format", "encoding", "sheet", "separator", "header")
_EDGE_LISTS, _RECORDS = ("edge-list", "edge-list-header"), ("data-set", "sdf")


def choose(
    state: LoadState, host: Host, table: Table, option: str, value: str | int | bool | None
) -> LoadState:
    if option not in vars(Reading()):
        raise InputError(f"There is no reading option {quoted(option)}.")
    if isinstance(value, int) and option not in ("header", "simple"):
        raise InputError(f"The reading option {option} takes text.")
    choices = state.choices_for(host)
    # Other rows and columns may lack the headings that were chosen.
    changes: dict[str, Any] = dict(_COLUMNS) if option in _ABOUT_ROWS else {}
    unset = value is False or (value == "" and option == "missing")
    reading = replace(getattr(choices, table), **changes | {option: None if unset else value})
    return state.but(choices=choices.but(**{table: reading}))


def choose_ends(state: LoadState, host: Host, ends: tuple[str, str]) -> LoadState:
    choices = state.choices_for(host)
    return state.but(choices=choices.but(reading=replace(choices.reading, ends=ends)))


def guess_again(state: LoadState, host: Host) -> LoadState:
    return state.but(choices=state.choices_for(host).but(reading=Reading(), node_reading=Reading()))


def question(doubt: AmbiguousError) -> str:
    table = "node_reading" if doubt.reason.startswith("In the node table") else "reading"
    answers = (
        c.button(f"Read as {meaning}", c.call(choose, table, doubt.option, key))
        for key, meaning in doubt.choices.items()
    )
    return paragraph(f"{doubt.reason} Which did you mean?") + c.row(*answers)


def of_table(table: Table, preview: Preview | None, asked: Reading) -> Iterator[str]:
    found = preview.found if preview else asked

    def menu(label: str, option: str, options: Mapping[Any, str], value: Any) -> str:
        unlisted = {} if value in (*options, None) else {value: str(value)}
        return c.select(label, {**options, **unlisted}, c.calling(value, choose, table, option))

    if table == "reading":
        formats = {key: form.title for key, form in FORMATS.items() if key != _EDGE_LISTS[1]}
        key = _EDGE_LISTS[0] if found.format in _EDGE_LISTS else found.format
        yield menu("Format", "format", formats, key)
    if found.sheet and preview:
        if preview.sheets[1:]:
            yield menu("Sheet", "sheet", c.named(preview.sheets), found.sheet)
    elif found.encoding != "ascii":
        encoding = (found.encoding or "").removesuffix("-sig") or None
        yield menu("Encoding", "encoding", _ENCODINGS, encoding)
    if not preview:
        return
    if preview.rows:
        if not found.sheet:
            marks = {mark: title.capitalize() for title, mark in SEPARATORS.items()}
            yield menu("Separator", "separator", marks, found.separator)
        lines = sorted({line for line, _ in preview.rows} | {found.header or 0, 1} - {0})
        headers = {0: "None"} | {line: f"Line {line}" for line in lines}
        yield menu("Header", "header", headers, found.header)
        # A column's own cells can still say otherwise than the usual mark.
        decimals = {None: f"Auto: 0{preview.usual}5", ".": "Point", ",": "Comma"}
        yield menu("Decimal mark", "decimal", decimals, found.decimal)
    columns = c.named(preview.headings)
    if table == "node_reading":
        yield menu("Ids", "names", columns, found.names)
    elif found.format in _EDGE_LISTS:
        if preview.headings[2:]:
            yield from _ends(preview)
        lists = menu("A cell such as bo;cy is", "lists", _LISTS, asked.lists)
        ids = menu("The two columns name", "ids", _IDS, asked.ids)
        yield c.popover("Ends", c.row(lists, ids), _missing("Cells that name no node", asked))
    elif found.format in _RECORDS:
        if preview.rows:
            yield menu("Molecules", "molecules", columns, found.molecules)
        if others := c.named(name for name in columns if name != found.molecules):
            yield menu("Names", "names", {"": "None"} | others, found.names or "")
            yield menu("Target", "target", others, found.target)
            yield c.popover("Gaps", _missing("Targets that mean no label", asked))


def _ends(preview: Preview) -> Iterator[str]:
    """The menus From and To. Choosing the other end's column swaps the two."""
    a, b = preview.found.ends or preview.headings[:2]
    starts = {(name, a if name == b else b): name for name in preview.headings}
    ends = {(b if name == a else a, name): name for name in preview.headings}
    yield c.select("From", starts, c.calling((a, b), choose_ends))
    yield c.select("To", ends, c.calling((a, b), choose_ends))


def _missing(label: str, asked: Reading) -> str:
    typed = "" if asked.missing is None else ",".join(asked.missing) or "none"
    hint = "The usual markers. Or type: -999,unknown or none"
    return c.text(label, c.calling(typed, choose, "reading", "missing"), placeholder=hint, size=44)


def of_structure(graphs: Sequence[Graph], asked: Reading) -> Iterator[str]:
    """Direction, loops and parallel edges, each where it makes a difference to these graphs."""
    directed = any(graph.directed for graph in graphs)
    if directed or asked.direction or any(graph.turned is not None for graph in graphs):
        chosen = asked.direction or ("in" if directed else "none")
        about = (
            "Where a node's messages come from. In an edge list, an arc runs from left to right."
        )
        bound = c.calling(chosen, choose, "reading", "direction")
        yield c.select("Direction", _DIRECTIONS, bound, about)
    if any(graph.loops or graph.parallel_edges for graph in graphs):
        bound = c.calling(bool(asked.simple), choose, "reading", "simple")
        yield c.checkbox("Leave out loops and repeated edges", bound)
