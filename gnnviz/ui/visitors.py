"""What belongs to a browser and not to a link: kept in memory under a token in a cookie."""

import secrets
import threading
from collections import OrderedDict
from dataclasses import dataclass, field

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gnnviz.graphs.graph import Collection
from gnnviz.workspace import Workspace

_COOKIE = "gnnviz_visitor"
_MOST_VISITORS = 100
_MOST_KEPT = 4


@dataclass
class Visitor:
    collection: Collection | None = None  # the data set that is open in the picker
    last: Workspace | None = None
    pages: dict[str, object] = field(default_factory=dict)  # the other pages' last states
    kept: OrderedDict[str, Workspace] = field(default_factory=OrderedDict)  # too large for a link

    def keep(self, key: str, workspace: Workspace) -> None:
        with _lock:
            self.kept[key] = workspace
            _refresh(self.kept, key, _MOST_KEPT)


_lock = threading.Lock()
_visitors: OrderedDict[str, Visitor] = OrderedDict()


def current() -> Visitor:
    # Without cookies, the token lasts only as long as the connection.
    fallback = st.session_state.setdefault("visitor-token", secrets.token_urlsafe())
    token = str(st.context.cookies.get(_COOKIE) or fallback)
    with _lock:
        visitor = _visitors.setdefault(token, Visitor())
        _refresh(_visitors, token, _MOST_VISITORS)
    return visitor


def _refresh(
    entries: "OrderedDict[str, Visitor] | OrderedDict[str, Workspace]", key: str, most: int
) -> None:
    entries.move_to_end(key)
    while len(entries) > most:
        entries.popitem(last=False)


class TokenCookie:
    """Middleware that gives each browser its token along with the page."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html"):
                    cookie = f"{_COOKIE}={secrets.token_urlsafe()}; Path=/; HttpOnly; SameSite=Lax"
                    headers.append("set-cookie", cookie)
            await send(message)

        new = scope["type"] == "http" and _COOKIE not in HTTPConnection(scope).cookies
        await self.app(scope, receive, with_cookie if new else send)
