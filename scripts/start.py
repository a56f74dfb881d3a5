"""Set up if need be, and open the app. Arguments go to `gnnviz`."""

import os
import signal
import subprocess
import sys

from environment import PYTHON, ROOT, install

if __name__ == "__main__":
    try:
        install("requirements.txt")
    except KeyboardInterrupt:
        sys.exit(130)
    command = [PYTHON, "-m", "gnnviz", *sys.argv[1:]]
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    if os.name == "nt":  # where exec does not replace the process
        signal.signal(signal.SIGINT, lambda *_: None)  # the app hears Ctrl-C too, and ends
        sys.exit(subprocess.call(command, env=environment))
    os.execve(PYTHON, command, environment)
