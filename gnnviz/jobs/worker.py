"""The worker process: `python -m gnnviz.jobs.worker MODULE...` imports those, then takes calls.

It reads pickles on standard input and answers on standard output; only its parent holds those
pipes. It exits when they close, so it cannot outlive the server.
"""

import importlib
import os
import pickle
import queue
import signal
import sys
import threading
from typing import Any


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then stops us
    if hasattr(os, "nice"):
        os.nice(5)  # pages come first
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not corrupt the answers
    calls: queue.SimpleQueue[tuple[bytes, threading.Event]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(calls,), daemon=True).start()
    for module in sys.argv[1:]:
        importlib.import_module(module)

    outcome: tuple[Any, str | None] = (None, None)  # the first answer says "ready"
    while True:
        answers.write(pickle.dumps(outcome))
        answers.flush()
        call, stop = calls.get()
        try:
            function, arguments = pickle.loads(call)
            outcome = (function(*arguments, cancelled=stop.is_set), None)
        except Exception as error:
            outcome = (None, f"{type(error).__name__}: {error}")


def _listen(calls: "queue.SimpleQueue[tuple[bytes, threading.Event]]") -> None:
    """A message is a pickled call, or None to cancel the last one."""
    stop = threading.Event()
    try:
        while True:
            if (call := pickle.load(sys.stdin.buffer)) is None:
                stop.set()
            else:
                calls.put((call, stop := threading.Event()))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
