"""A link that others can open, with its QR code."""

from dataclasses import replace
from html import escape
from urllib.parse import urlencode, urljoin, urlsplit

import segno

from gnnviz.addresses import is_local, shared_url
from gnnviz.errors import InputError
from gnnviz.figures import prose
from gnnviz.figures.markup import paragraph, tag
from gnnviz.views.dialogs import export
from gnnviz.views.explore.recorded.page import snippet
from gnnviz.views.shell import controls as c
from gnnviz.views.shell.handovers import EXPLORE
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.view import File, Pane, Panel, Panes, State, View
from gnnviz.views.workspace import Workspace
from gnnviz.views.workspace.link import link_of

_SCANNABLE = 1200  # characters; past this a phone cannot make out the code on a projector
_LONG = 2000
_SHARED = ("s", "w", "q", "lesson", "step")  # the other parts of an address suit only this browser
_HOLDS = {
    EXPLORE: "It holds both graphs, their positions, the settings, the round and the selection, "
    "but no trained weights, data set or undo history.",
    "lessons": "It opens this step afresh, with its answer hidden.",
    "present": "It opens the first view, and holds the hidden answers too.",
}
_LOCAL = "**It only works on this machine.**"
_TO_A_ROOM = "To open the app to a room, start it with `gnnviz serve --host`."


class ShareState(State):
    parts: dict[str, str] | None = None  # of the link, in place of the address bar's
    hidden: bool | None = None  # None is as on the board
    embed_live: bool = False
    embed_copy: bool = False


def _workspace(state: ShareState, host: Host) -> Workspace:
    hidden = host.workspace.hidden if state.hidden is None else state.hidden
    return replace(host.workspace, hidden=hidden)


def _share(state: ShareState, host: Host) -> Panes:
    page, query = host.link
    if page == EXPLORE:
        yield from _of_explore(state, host)
        return
    query = {
        name: part
        for name, part in (query if state.parts is None else state.parts).items()
        if name in _SHARED
    }
    if not query:
        raise InputError("This is too long for a link. A sequence can be saved as a file.")
    graphs = "Explore's graphs" if "w" in query else "no graphs, as they are too large"
    holds = f"It holds this page's choices and {graphs}. It holds no upload or result."
    yield from _link(state, host, query, _HOLDS.get(page, holds))


def _of_explore(state: ShareState, host: Host) -> Panes:
    workspace = _workspace(state, host)
    about = "Whoever opens the link sees the rounds, but must ask for the verdicts."
    hidden = c.bind(state, "hidden")._replace(value=workspace.hidden)
    file = c.button("Workspace file", c.call(save_workspace), export.WORKSPACE_HELP)
    yield c.row(c.checkbox("Hide the answer", hidden, about), file)
    if link := link_of(workspace):
        yield from _link(state, host, {"w": link}, _HOLDS[EXPLORE])
    else:
        yield paragraph("These graphs are too large for a link. Send them as a file.")
    if any(map(len, workspace.graphs)):
        yield c.checkbox("Embed a copy that needs no server", c.bind(state, "embed_copy"))
    if state.embed_copy:
        about = "Put this file beside your course page, and the snippet in that page."
        yield c.row(c.button("Interactive page", c.call(save_page)), paragraph(about, "faint"))
        yield _copyable("Snippet for the copy", snippet(export.PAGE))


def _link(state: ShareState, host: Host, query: dict[str, str], holds: str) -> Panes:
    page, server = host.link[0], host.server
    address = shared_url(
        host.address, "" if page == EXPLORE else page, server.public_url, server.room_url
    )
    if server.static:
        address = urljoin(host.address, f"{page}.html")
    url = f"{address}?{urlencode(query)}"
    if len(url) > _SCANNABLE:
        cut = ", and some chat programs may cut it short" if len(url) > _LONG else ""
        holds += f" At {len(url):,} characters it is too long for a QR code{cut}."
    advice = _LOCAL if server.static else f"{_LOCAL} {_TO_A_ROOM}"
    local = prose.paragraphs(advice, {}) if is_local(urlsplit(url).hostname) else ""
    yield Pane(_copyable("Link", url) + local + paragraph(holds, "faint"), 6)
    if len(url) <= _SCANNABLE:
        code = segno.make(url, error="l", micro=False)
        picture = code.svg_inline(omitsize=True, border=3, light="#fff", svgclass="qr")
        yield Pane(tag("div", picture, role="img", aria_label="The link as a QR code"), 6)
    yield c.checkbox("Embed the live app", c.bind(state, "embed_live"))
    if state.embed_live:
        about = paragraph("For a course page. It works while this server runs.", "faint")
        yield about + _copyable("Snippet for the live app", snippet(url))


def _copyable(label: str, text: str) -> str:
    box = tag("textarea", escape(text), readonly=True, rows=3, aria_label=label)
    return tag("div", box, c.button("Copy", {"data_copy": True}), class_="copyable")


def save_workspace(state: ShareState, host: Host) -> File:
    return export.workspace_file(_workspace(state, host), host, "shared")


def save_page(state: ShareState, host: Host) -> File:
    return export.page_file(_workspace(state, host), host)


SHARE = View(
    "share",
    "Share",
    ShareState,
    Panel("Share", _share),
    question=lambda state: "Share",
    actions=(save_workspace, save_page),
    dialog=True,
)
