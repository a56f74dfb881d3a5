"""Set up the project's virtual environment, using only the standard library."""

from __future__ import annotations  # so that an old Python gets as far as the message

import hashlib
import os
import platform
import re
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")


def install(requirements: str) -> None:
    """Create .venv and install a requirements file into it, unless that has been done."""
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before anything checks the version
        sys.exit(f"gnnviz needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    pins = b"".join(path.read_bytes() for path in sorted(ROOT.glob("requirements*.txt")))
    stamp, wanted = VENV / f"{requirements}.installed", hashlib.sha256(pins).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    if not any(BIN.glob("pip*")):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    arguments = pip_arguments(requirements, _torch_versions())
    print(f"Installing {requirements} into .venv. The first time takes a few minutes.", flush=True)
    if subprocess.call([PYTHON, "-m", "pip", "install", "--prefer-binary", *arguments]):
        sys.exit("pip could not install the dependencies; its message is above.")
    stamp.write_text(wanted)


def pip_arguments(requirements: str, torch_versions: list[tuple[int, ...]] | None) -> list[str]:
    """The tested versions, if their torch is built for this machine. Else the supported ranges.

    `torch_versions` are those that are, or None if pip could not tell.
    """
    import tomllib

    ranges = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    tested = _torch_in((ROOT / "requirements.txt").read_text("utf-8"))
    oldest = _torch_in("\n".join(ranges))
    if torch_versions is None or tested in torch_versions:
        return ["-r", str(ROOT / requirements)]
    machine = f"Python {platform.python_version()} on {platform.platform(terse=True)}"
    machine += f" ({platform.machine()})"
    if not any(version >= oldest for version in torch_versions):
        sys.exit(
            f"gnnviz needs torch {_spelt(oldest)} or newer, and none is built for {machine}. "
            "Nothing was downloaded. It needs a 64-bit Python that torch supports, on Linux, on "
            "Windows with an Intel or AMD processor, or on a Mac with Apple silicon. On an Intel "
            "Mac, open gnnviz in the browser from another machine, which runs it with --host."
        )
    print(f"torch {_spelt(tested)} is not built for {machine}, so the newest that is will be used.")
    listed = (ROOT / requirements).read_text("utf-8") if requirements != "requirements.txt" else ""
    return [*ranges, *re.findall(r"^[\w-]+(?===)", listed, re.M)]


def _torch_versions() -> list[tuple[int, ...]] | None:
    """Those with a wheel for this Python and machine. pip only reads the index for this."""
    command = [PYTHON, "-m", "pip", "index", "versions", "torch", "--only-binary=:all:"]
    done = subprocess.run([*command, "--retries=1"], capture_output=True, text=True)
    if found := re.search(r"Available versions: (.*)", done.stdout):
        return [_version(text) for text in found[1].split(", ")]
    offline = re.search("Retrying|Could not fetch", done.stderr)
    return [] if "No matching distribution" in done.stderr and not offline else None


def _torch_in(requirements: str) -> tuple[int, ...]:
    return _version(re.findall(r"^torch[=>]=(\S+)", requirements, re.M)[0])


def _version(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", text)[:3]))


def _spelt(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))
