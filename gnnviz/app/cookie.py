"""The cookie that tells one browser from another."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import config

COOKIE = "gnnviz_visitor"


def embeddable() -> bool:
    """Whether the host lets cookies work in another site's frame, each site with its own."""
    return str(config.get_option("server.xsrfCookieSameSite")).lower() == "none"


class TokenCookie:
    """Middleware that gives each browser a random token along with the page."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                site = "None; Secure; Partitioned" if embeddable() else "Lax"
                cookie = f"{COOKIE}={secrets.token_urlsafe()}; Path=/; HttpOnly; SameSite={site}"
                MutableHeaders(scope=message).append("set-cookie", cookie)
            await send(message)

        new = scope["type"] == "http" and _is_first_page(HTTPConnection(scope))
        await self.app(scope, receive, with_cookie if new else send)


def _is_first_page(request: HTTPConnection) -> bool:
    """Whether a new browser asks for a page. The request tells, as a cached answer has no type."""
    return COOKIE not in request.cookies and "text/html" in request.headers.get("accept", "")
