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
import time

from gnnviz.errors import InputError
from gnnviz.jobs.progress import listening

_REPORT_SECONDS = 0.1


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then stops us
    if hasattr(os, "nice"):
        os.nice(15)  # pages come first
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not corrupt the answers
    calls: queue.SimpleQueue[tuple[bytes, threading.Event]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(calls,), daemon=True).start()
    for module in sys.argv[1:]:
        importlib.import_module(module)

    reported = 0.0

    def answer(kind: str, content: object) -> None:
        answers.write(pickle.dumps((kind, content)))
        answers.flush()

    def report(share: float, doing: str) -> None:
        nonlocal reported
        if time.monotonic() > reported + _REPORT_SECONDS:
            reported = time.monotonic()
            answer("progress", (share, doing))

    answer("ready", None)
    while True:
        call, stop = calls.get()
        try:
            function, arguments = pickle.loads(call)
            with listening(report):
                answer("result", function(*arguments, cancelled=stop.is_set))
        except InputError as error:
            answer("refusal", str(error))
        except Exception as error:
            answer("fault", f"{type(error).__name__}: {error}")
        call, arguments = b"", ()  # an idle worker holds nobody's graphs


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
