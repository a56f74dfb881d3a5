"""Serve plotly.js, which is too large to travel with each page."""

import gzip
from functools import cache
from importlib.metadata import version

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from gnnviz.views.shell.assets import plotly_script

PLOTLY_ADDRESS = f"plotly-{version('plotly')}.js"  # relative, so that it works under any base path


def plotly_route() -> Route:
    file = plotly_script()
    # Compressed once, or Streamlit would spend half a second on it for each visitor.
    packed = cache(lambda: gzip.compress(file.read_bytes(), 4))
    headers = {"cache-control": "max-age=31536000, immutable", "vary": "accept-encoding"}

    def serve(request: Request) -> Response:
        if "gzip" not in request.headers.get("accept-encoding", ""):
            return FileResponse(file, headers=headers)
        return Response(packed(), 200, headers | {"content-encoding": "gzip"}, "text/javascript")

    return Route(f"/{{base:path}}{PLOTLY_ADDRESS}", serve)
