"""Set up the project's virtual environment, using only the standard library."""

import hashlib
import os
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
    print(f"Installing {requirements} into .venv. The first time takes a few minutes.", flush=True)
    if not any(BIN.glob("pip*")):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    if subprocess.call([PYTHON, "-m", "pip", "install", "-r", str(ROOT / requirements)]):
        sys.exit("pip could not install the dependencies; its message is above.")
    stamp.write_text(wanted)
