"""In a frame that is sandboxed off from its own origin, Streamlit cannot start. This says so."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_NOTICE = b"""<script>if (origin === "null") addEventListener("DOMContentLoaded", () => {
  document.body.innerHTML = '<p role="alert" style="font: 1.1rem/1.5 sans-serif; margin: 2rem">' +
    "This site does not let gnnviz run inside its page. " +
    '<a target="_blank">Open it in a new tab</a>, with a right click if need be.</p>';
  document.querySelector("a").href = location.href;
})</script>"""
_WHOLE_AND_PLAIN = (b"accept-encoding", b"if-none-match", b"if-modified-since", b"range")


class Sandboxed:
    """Middleware that adds a script to the page, when that is asked for as a frame."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or Headers(scope=scope).get("sec-fetch-dest") != "iframe":
            return await self.app(scope, receive, send)
        is_page = False

        async def with_notice(message: Message) -> None:
            nonlocal is_page
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if is_page := headers.get("content-type", "").startswith("text/html"):
                    del headers["content-length"], headers["etag"]
            elif is_page and not message.get("more_body"):
                message["body"] = message.get("body", b"") + _NOTICE
            await send(message)

        kept = [header for header in scope["headers"] if header[0] not in _WHOLE_AND_PLAIN]
        return await self.app({**scope, "headers": kept}, receive, with_notice)
