"""Set up if need be, and open the app. Arguments go to `gnnviz`."""

import os
import subprocess
import sys

from environment import PYTHON, ROOT, install

if __name__ == "__main__":
    install("requirements.txt")
    command = [PYTHON, "-m", "gnnviz", *sys.argv[1:]]
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    if os.name == "nt":  # where exec does not replace the process
        sys.exit(subprocess.call(command, env=environment))
    os.execve(PYTHON, command, environment)
