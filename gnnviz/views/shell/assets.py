"""The scripts and style sheets that ship with the package, by their paths inside it."""

import re
from functools import cache
from importlib.resources import files
from pathlib import Path

PACKAGE = Path(__file__).parents[2]
_BASE = ("views/shell/static/base.css", "views/shell/static/figure.css")
_BOARD = ("board", "columns", "view", "panel", "presenter")
BOARD_STYLES = (
    *_BASE,
    "views/shell/static/controls.css",
    *(f"views/explore/static/{name}.css" for name in _BOARD),
    "views/explore/recorded/recorded.css",
)
SHELL_STYLES = (
    *_BASE,
    "views/shell/static/controls.css",
    "views/shell/static/shell.css",
    *sorted(str(sheet.relative_to(PACKAGE)) for sheet in PACKAGE.glob("views/*/*.css")),
    "lessons/lesson.css",
)
DIALOG = "views/shell/static/dialog.css"
THEME, ICON, LOGO = (f"views/shell/static/{name}" for name in ("theme.css", "icon.svg", "logo.svg"))
_IMPORT = re.compile(r'^import \{[^}]*\} from "(\.[\w./-]+\.js)";\n', re.MULTILINE)


@cache
def text(*paths: str) -> str:
    """The files, joined. They are read once."""
    return "\n".join((PACKAGE / path).read_text("utf-8") for path in paths)


def styles() -> dict[str, str]:
    """The two style sheets that `static/mount.js` needs."""
    return {"board": text(*BOARD_STYLES), "shell": text(*SHELL_STYLES)}


@cache
def script(entry: str) -> str:
    """A module and all that it imports, as one script: an inline script cannot import files.

    The modules then share one scope, so their top-level names must differ.
    """
    sources: dict[Path, str] = {}

    def add(path: Path) -> None:
        if path not in sources:
            source = path.read_text("utf-8")
            for imported in _IMPORT.findall(source):
                add((path.parent / imported).resolve())
            sources[path] = _IMPORT.sub("", source)

    add((PACKAGE / entry).resolve())
    return "\n".join(sources.values())


def plotly_script() -> Path:
    """The copy of plotly.js that its Python package carries."""
    return Path(str(files("plotly"))) / "package_data" / "plotly.min.js"
