"""Refuse a link that is too long, with a page that says so."""

from starlette.responses import HTMLResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from gnnviz import limits

_NAMES = 200  # characters for the names of a link's parts, beside their values
_PAGE = """<!doctype html><html lang="en"><title>Link too long · gnnviz</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<main style="font: 1.1rem/1.5 sans-serif; margin: 3rem auto; max-width: 36rem; padding: 1rem">
<h1>This link is too long</h1><p>It has {length:,} characters; the limit is {limit:,}. Ask whoever
sent it for a workspace file instead, which holds graphs of any size.</p>
<p><a href="?">Open gnnviz without the link</a></p></main></html>"""


class LongLinks:
    """Middleware that answers a link that is too long with status 414."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        length, app = len(scope.get("query_string", b"")), self.app
        if scope["type"] == "http" and length > limits.LINK_CHARACTERS + _NAMES:
            app = HTMLResponse(_PAGE.format(length=length, limit=limits.LINK_CHARACTERS), 414)
        await app(scope, receive, send)
