"""The JavaScript and CSS that ship with the package."""

import gzip
from functools import cache

import plotly
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from gnnviz.figures.plots import library
from gnnviz.views.shell.assets import script, text

__all__ = ["PLOTLY_ADDRESS", "plotly_route", "script", "text"]

PLOTLY_ADDRESS = f"plotly-{plotly.__version__}.js"  # relative, so that it works under any base path


def plotly_route() -> Route:
    """Serves the copy of Plotly's script that its Python package carries."""
    file = library()
    # Compressed once, or Streamlit would spend half a second on it for each visitor.
    packed = cache(lambda: gzip.compress(file.read_bytes(), 4))
    headers = {"cache-control": "max-age=31536000, immutable", "vary": "accept-encoding"}

    def serve(request: Request) -> Response:
        if "gzip" not in request.headers.get("accept-encoding", ""):
            return FileResponse(file, headers=headers)
        return Response(packed(), 200, headers | {"content-encoding": "gzip"}, "text/javascript")

    return Route(f"/{{base:path}}{PLOTLY_ADDRESS}", serve)
