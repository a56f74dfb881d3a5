"""What one writing of the site keeps on disk for the next."""

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar, cast

from gnnviz import outputs
from gnnviz.errors import InputError
from gnnviz.views.shell.assets import PACKAGE

T = TypeVar("T")


def folder() -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "gnnviz"
    return Path(os.environ.get("GNNVIZ_CACHE") or usual).expanduser()


def digest(*parts: bytes | str) -> str:
    encoded = (part if isinstance(part, bytes) else part.encode(errors="replace") for part in parts)
    return hashlib.sha256(b"\0".join(encoded)).hexdigest()[:16]


@cache
def _code() -> str:
    """Changes with any code that a result depends on."""
    sources = (path.read_bytes() for path in sorted(PACKAGE.rglob("*.py")))
    return digest(*sources, *map(version, ("torch", "numpy", "scipy", "networkx")))


def remembered(question: str, work: Callable[[], T]) -> T:
    """The result of `work`, in JSON's values. A cache that cannot be used costs only time."""
    path = folder() / "results" / f"{digest(question)}.json"
    with suppress(OSError, ValueError, TypeError):
        code, stored = json.loads(path.read_bytes())
        if code == _code():
            return cast("T", stored)
    result = work()
    with suppress(OSError, InputError):
        path.parent.mkdir(parents=True, exist_ok=True)
        outputs.write(path, json.dumps([_code(), result]).encode())
    return result
