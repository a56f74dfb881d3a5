"""The JavaScript and CSS that ship with the package."""

import re
from functools import cache
from pathlib import Path

STATIC = Path(__file__).parent / "static"
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)


@cache
def style(*names: str) -> str:
    return "\n".join((STATIC / name).read_text("utf-8") for name in names)


@cache
def script(entry: str) -> str:
    """A module and all that it imports, as one script: an inline component cannot import files.

    The modules then share one scope, so their top-level names must differ.
    """
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in sources:
            source = (STATIC / name).read_text("utf-8")
            for imported in _IMPORT.findall(source):
                add(imported)
            sources[name] = _IMPORT.sub("", source)

    add(entry)
    return "\n".join(sources.values())
