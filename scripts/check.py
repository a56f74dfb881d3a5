"""Set up if need be, then run the linters, the type checker and every test.

Arguments go to pytest, which without any runs on two processes.
"""

import os
import subprocess
import sys

import chromium
from environment import BIN, PYTHON, ROOT, install

CHECKS = (
    ("ruff", "check", "."),
    ("ruff", "format", "--check", "."),
    ("mypy",),
    ("lint-imports",),
    ("deno", "lint"),
    ("deno", "fmt", "--check"),
    ("deno", "test", "--no-check"),
    ("pytest", *(sys.argv[1:] or ["--numprocesses=2", "--dist=worksteal"])),
)

if __name__ == "__main__":
    install("requirements-dev.txt")
    chromium.ensure(PYTHON)
    # NumPy's idle threads spin, and would take the core that the other process of pytest needs.
    environment = {**os.environ, "DENO_NO_UPDATE_CHECK": "1", "OPENBLAS_NUM_THREADS": "1"}
    for tool, *arguments in CHECKS:
        print(f"\n$ {' '.join([tool, *arguments])}", flush=True)
        if status := subprocess.call([BIN / tool, *arguments], cwd=ROOT, env=environment):
            sys.exit(status)
