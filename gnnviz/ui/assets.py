"""The JavaScript and CSS that ship with the package."""

import gzip
import re
from functools import cache
from pathlib import Path

import plotly
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

PLOTLY_ADDRESS = f"plotly-{plotly.__version__}.js"  # relative, so that it works under any base path
STATIC = Path(__file__).parent / "static"
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)


def plotly_route() -> Route:
    """Serves the copy of Plotly's script that its Python package carries."""
    file = Path(plotly.__file__).parent / "package_data" / "plotly.min.js"
    # Compressed once, or Streamlit would spend half a second on it for each visitor.
    packed = cache(lambda: gzip.compress(file.read_bytes(), 4))
    headers = {"cache-control": "max-age=31536000, immutable", "vary": "accept-encoding"}

    def serve(request: Request) -> Response:
        if "gzip" not in request.headers.get("accept-encoding", ""):
            return FileResponse(file, headers=headers)
        return Response(packed(), 200, headers | {"content-encoding": "gzip"}, "text/javascript")

    return Route(f"/{{base:path}}{PLOTLY_ADDRESS}", serve)


@cache
def text(*names: str) -> str:
    """The files, joined. They are read once."""
    return "\n".join((STATIC / name).read_text("utf-8") for name in names)


@cache
def script(entry: str) -> str:
    """A module and all that it imports, as one script: an inline component cannot import files.

    The modules then share one scope, so their top-level names must differ.
    """
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in sources:
            source = text(name)
            for imported in _IMPORT.findall(source):
                add(imported)
            sources[name] = _IMPORT.sub("", source)

    add(entry)
    return "\n".join(sources.values())
