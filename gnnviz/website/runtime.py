"""Pyodide and the wheels that run on it: pinned, fetched once, and checked whenever they are used.

npm and pip fetch them, so their own settings for mirrors, proxies and certificates hold.
"""

import hashlib
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from gnnviz.jobs.progress import report
from gnnviz.website import cache

PYODIDE = "pyodide"
_VERSION = "314.0.8"
_HASH = "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"  # SHA-256, of npm's file
_TARGET = ("--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32")
_WHEELS = Path(__file__).with_name("runtime.txt")
_SECONDS = 900


class UnavailableError(Exception):
    """The engine cannot be put on the site. Its text says why, in a sentence."""


def pins() -> dict[str, str]:
    """Each package's SHA-256, by its name."""
    wheels = re.findall(r"^([\w-]+)==\S+ --hash=sha256:(\w+)$", _WHEELS.read_text(), re.MULTILINE)
    return {PYODIDE: _HASH, **dict(wheels)}


def program(name: str) -> str:
    if not (path := shutil.which(name)):
        raise UnavailableError(f"That needs Node.js, whose command {name} was not found.")
    return path


def run(command: Sequence[str | Path], doing: str, folder: Path) -> None:
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, timeout=_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UnavailableError(f"{doing} failed: {error}.") from None
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines() or ["no reason was given"]
        said = next((line for line in lines if "error" in line.lower()), lines[-1])
        raise UnavailableError(f"{doing} failed: {said.strip().rstrip('.')[:200]}.")


def _hash_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def downloads() -> dict[str, Path]:
    """Each package's file, by its name. The cache names a file by its hash."""
    folder, pinned = cache.folder() / "downloads", pins()
    files = {name: folder / digest for name, digest in pinned.items()}

    def missing() -> list[str]:
        return [n for n, path in files.items() if not path.is_file() or _hash_of(path) != path.name]

    if not (wanted := missing()):
        return files
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        _fetch(wanted, Path(scratch))
        for path in Path(scratch).iterdir():
            if (digest := _hash_of(path)) in pinned.values():
                path.replace(folder / digest)
    if wrong := missing():
        raise UnavailableError(f"What was fetched as {wrong[0]} does not have the pinned hash.")
    return files


def _fetch(names: Sequence[str], folder: Path) -> None:
    if PYODIDE in names:
        report(0, "Fetching Pyodide, with npm")
        options = ("--ignore-scripts", "--fetch-retries=0")
        run([program("npm"), "pack", f"pyodide@{_VERSION}", *options], "Fetching Pyodide", folder)
    if set(names) - {PYODIDE}:
        report(0, "Fetching NumPy and other wheels, with pip")
        pip = (sys.executable, "-m", "pip", "download", "--retries=1", "--dest=.")
        options = ("--no-deps", "--only-binary=:all:")
        run([*pip, *options, *_TARGET, "-r", _WHEELS], "Fetching the wheels", folder)
