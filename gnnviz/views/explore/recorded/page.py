"""The board as one HTML file, which needs nothing else."""

import re
from functools import cache
from html import escape
from urllib.parse import quote

from gnnviz.errors import InputError
from gnnviz.exports import PICTURES
from gnnviz.views.explore import pictures
from gnnviz.views.explore.recorded.recording import record
from gnnviz.views.explore.recorded.source import Source
from gnnviz.views.shell import assets

_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"
_COMMENT = re.compile(r"^ *(//[^\n]*|/\*\*.*?\*/)$", re.M | re.S)  # on lines of its own
_PICTURED_NODES = 60
_ROOM = "the recording"  # stands in for it, while the rest of the page is measured
_NARROW = "(width < 900px)"


@cache
def script(entry: str) -> str:
    """As a classic script, which unlike a module loads from a disk or in a sandboxed frame."""
    source = re.sub(r"^export default ", "void ", assets.script(entry), flags=re.M)
    source = re.sub(r"^export ", "", source, flags=re.M)
    source = re.sub(r"^\s+", "", _COMMENT.sub("", source), flags=re.M)
    return f'(() => {{\n"use strict";\n{source}}})();\n'


def styles(*more: str) -> str:
    sheet = assets.text(*assets.BOARD_STYLES, *more)
    return re.sub(r"^\s+", "", sheet, flags=re.M)


def head(title: str) -> str:
    icon = f"data:image/svg+xml,{quote(assets.text(assets.ICON).strip())}"
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>{escape(title)} · gnnviz</title><link rel="icon" href="{icon}">'
    )


def holder(source: Source, packed: str) -> str:
    """The element that becomes the board. Where scripts do not run, it shows a picture."""
    shown, still = source.contents, ""
    if sum(map(len, shown.graphs)) <= _PICTURED_NODES and pictures.columns(shown):
        picture = pictures.picture(
            source.workspace, shown, False, False, not source.workspace.hidden
        )
        still = PICTURES["svg"].write(picture).decode()
    return (
        f'<div class="recording" data-board data-packed="{packed}"><noscript>{still}'
        "<p>Stepping through the rounds needs JavaScript, which is off here.</p></noscript></div>"
    )


def page(source: Source) -> tuple[str, tuple[str, ...]]:
    """The file, and the sentences in it that say what was left out."""
    if not any(map(len, source.workspace.graphs)):
        raise InputError("There is no graph to put on the page.")
    titles = [graph.title[:60] or "A graph" for graph in source.workspace.graphs if len(graph)]
    # Few columns can stand side by side in a notebook's cell, or in a course page's frame.
    narrow = min(350 + 150 * len(source.contents.columns), 900)
    sheet = styles(assets.THEME).replace(_NARROW, f"(width < {narrow}px)")
    text = (
        f"{head(' and '.join(titles))}"
        f'<meta http-equiv="content-security-policy" content="{_POLICY}"><style>{sheet}</style>'
        f"</head><body><main>{holder(source, _ROOM)}</main>"
        f"<script>{script('views/explore/recorded/alone.js')}</script></body></html>\n"
    )
    recording = record(source, spent=len(text.encode(errors="replace")))
    return text.replace(f'"{_ROOM}"', f'"{recording.packed}"', 1), recording.left_out


def snippet(address: str) -> str:
    """For another site's page. Its link still works where that site forbids the frame."""
    at = escape(address)
    return (
        f'<iframe src="{at}" title="gnnviz" width="100%" height="680" style="border: 0" '
        f'allow="fullscreen"></iframe>\n<p><a href="{at}" target="_blank">Open in a new tab</a></p>'
    )


def file(source: Source) -> bytes:
    return page(source)[0].encode(errors="replace")
