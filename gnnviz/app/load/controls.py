"""The controls under a preview. Each shows the guess until the user sets it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from gnnviz.app import widgets
from gnnviz.formats import FORMATS, Reading
from gnnviz.formats.preview import Preview
from gnnviz.formats.reading import SEPARATORS
from gnnviz.graphs.graph import Graph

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
_COLUMNS = dict.fromkeys(("ends", "molecules", "names", "target"))
_EDGE_LISTS, _RECORDS = ("edge-list", "edge-list-header"), ("data-set", "sdf")


def show(
    name: str, preview: Preview | None, asked: Reading, put: Callable[[Reading], None]
) -> None:
    """For the file's own table, or with the name "nodes" for its node table."""
    found = preview.found if preview else asked

    def menu(label: str, field: str, options: Mapping[Any, str], value: Any, **more: Any) -> None:
        def change(chosen: Any) -> None:
            # Other rows and columns may lack the headings that were chosen.
            fresh = {} if field in (*_COLUMNS, "decimal") else _COLUMNS
            put(replace(asked, **fresh | {field: more.get("make", lambda v: v)(chosen)}))

        titles = {**options, **({} if value in (*options, None) else {value: str(value)})}
        binding = widgets.bound(f"load-{name}-{label.lower().replace(' ', '-')}", value, change)
        shown: dict[str, Any] = {"placeholder": "Choose", "width": more.get("width", 150)}
        widgets.select(label, list(titles), format_func=titles.__getitem__, **shown, **binding)

    if name != "nodes":
        formats = {key: own.title for key, own in FORMATS.items() if key != _EDGE_LISTS[1]}
        key = _EDGE_LISTS[0] if found.format in _EDGE_LISTS else found.format
        menu("Format", "format", formats, key)
    if found.sheet and preview:
        if preview.sheets[1:]:
            menu("Sheet", "sheet", {sheet: sheet for sheet in preview.sheets}, found.sheet)
    elif found.encoding != "ascii":
        menu(
            "Encoding", "encoding", _ENCODINGS, (found.encoding or "").removesuffix("-sig") or None
        )
    if not preview:
        return
    if preview.rows:
        if not found.sheet:
            marks = {mark: title.capitalize() for title, mark in SEPARATORS.items()}
            menu("Separator", "separator", marks, found.separator, width=125)
        lines = sorted({line for line, _ in preview.rows} | {found.header or 0, 1} - {0})
        headers = {0: "None"} | {line: f"Line {line}" for line in lines}
        menu("Header", "header", headers, found.header, width=110)
        usual = f"Auto: 0{preview.usual}5"  # a column's own cells can still say otherwise
        marks, mark = {usual: usual, ".": "Point", ",": "Comma"}, found.decimal or usual
        menu("Decimal mark", "decimal", marks, mark, width=125, make={".": ".", ",": ","}.get)
    columns = {heading: heading for heading in preview.headings}
    if name == "nodes":
        menu("Ids", "names", columns, found.names)
    elif found.format in _EDGE_LISTS and preview.headings[2:]:
        a, b = found.ends or preview.headings[:2]
        menu("From", "ends", columns, a, make=lambda v: (v, a if v == b else b))
        menu("To", "ends", columns, b, make=lambda v: (b if v == a else a, v))
    elif found.format in _RECORDS:
        if preview.rows:
            menu("Molecules", "molecules", columns, found.molecules)
        if others := {own: own for own in columns if own != found.molecules}:
            menu("Names", "names", {"": "None"} | others, found.names or "")
            menu("Target", "target", others, found.target)


def structure(graphs: Sequence[Graph], asked: Reading, put: Callable[[Reading], None]) -> None:
    """Direction, loops and parallel edges, each where it makes a difference to these graphs."""
    directed = any(graph.directed for graph in graphs)
    if directed or asked.direction or any(graph.turned is not None for graph in graphs):
        chosen = asked.direction or ("in" if directed else "none")
        binding = widgets.bound(
            "load-direction", chosen, lambda v: put(replace(asked, direction=v))
        )
        about = (
            "Where a node's messages come from. In an edge list, an arc runs from left to right."
        )
        widgets.select(
            "Direction",
            list(_DIRECTIONS),
            format_func=_DIRECTIONS.__getitem__,
            help=about,
            width=170,
            **binding,
        )
    if any(graph.loops or graph.parallel_edges for graph in graphs):
        binding = widgets.bound(
            "load-simple", bool(asked.simple), lambda v: put(replace(asked, simple=v or None))
        )
        st.checkbox("Leave out loops and repeated edges", **binding)
