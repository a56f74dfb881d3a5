"""Set up if need be, then run the linters, the type checker and the tests.

With --all, the slow release checks run too. Other arguments go to pytest, which without any runs
on two processes.
"""

import os
import subprocess
import sys

import chromium
from environment import BIN, PYTHON, ROOT, install

ARGUMENTS = sys.argv[1:]
IN_PARALLEL = [] if set(ARGUMENTS) - {"--all"} else ["--numprocesses=2", "--dist=worksteal"]
CHECKS = (
    ("ruff", "check", "."),
    ("ruff", "format", "--check", "."),
    ("lint-imports",),
    ("deno", "lint"),
    ("deno", "fmt", "--check"),
    ("deno", "test", "--no-check"),
    ("pytest", *IN_PARALLEL, *ARGUMENTS),
)

if __name__ == "__main__":
    install("requirements-dev.txt")
    chromium.ensure(PYTHON)
    # NumPy's idle threads spin, and would take the core that the other process of pytest needs.
    environment = {**os.environ, "DENO_NO_UPDATE_CHECK": "1", "OPENBLAS_NUM_THREADS": "1"}
    # Its first run takes a minute, so it works beside the others, and reports last.
    with subprocess.Popen([BIN / "mypy"], cwd=ROOT, stdout=subprocess.PIPE) as mypy:
        for tool, *arguments in CHECKS:
            print(f"\n$ {' '.join([tool, *arguments])}", flush=True)
            if status := subprocess.call([BIN / tool, *arguments], cwd=ROOT, env=environment):
                mypy.kill()
                sys.exit(status)
        print("\n$ mypy", flush=True)
        sys.stdout.buffer.write(mypy.communicate()[0])
    sys.exit(mypy.returncode)
