"""The scripts and style sheets in `ui/static`, as text. Reading them needs no Streamlit."""

import re
from functools import cache
from pathlib import Path

STATIC = Path(__file__).parents[2] / "app" / "static"
BOARD_STYLES = ("figure.css", "board.css", "columns.css", "view.css", "panel.css", "presenter.css")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)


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
