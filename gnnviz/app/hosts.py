"""Refuse a request that calls this server by a name that is not its own.

A web page can point its own name at this machine (DNS rebinding). The browser then takes gnnviz
for that page's origin, and only the `Host` header shows the difference.
"""

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit import config
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from gnnviz import addresses
from gnnviz.errors import quoted

_REFUSAL = (
    "gnnviz does not answer to the name {host}. Open the address that it printed when it started, "
    "or start it with --public-url and the address that you used."
)


class HostCheck:
    """Middleware, for pages, routes and the websocket alike."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self.app
        # A request without the header comes from no browser.
        host = None if scope["type"] == "lifespan" else Headers(scope=scope).get("host")
        if host and not _is_accepted(host):
            refusal = PlainTextResponse(_REFUSAL.format(host=quoted(host, 100)), 403)
            app = refusal if scope["type"] == "http" else WebSocketClose()
        await app(scope, receive, send)


def _is_accepted(host: str) -> bool:
    """`serve` passes --host as `server.address`, and --public-url as `browser.serverAddress`."""
    if config.get_option("server.allowedHosts") and is_host_allowed(host):
        return True
    listening_on = config.get_option("server.address") or "0.0.0.0"
    return addresses.names_server(host, listening_on, config.get_option("browser.serverAddress"))
