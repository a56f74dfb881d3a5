"""The worker process: `python -m gnnviz.jobs.worker MODULE...` imports those, then takes calls.

It reads pickles from one pipe and answers on another; only its parent holds them. It exits when
they close, so it cannot outlive the server.
"""

import gc
import importlib
import os
import pickle
import queue
import sys
import threading
import time
from typing import BinaryIO

from gnnviz.errors import InputError
from gnnviz.jobs.progress import listening

EQUAL_PRIORITY = "_GNNVIZ_EQUAL_PRIORITY"  # set for the quick worker, and by the tests
_REPORT_SECONDS = 0.1
Calls = queue.SimpleQueue[tuple[bytes, threading.Event]]


def main() -> None:
    if hasattr(os, "nice") and EQUAL_PRIORITY not in os.environ:
        os.nice(15)  # pages come first
    incoming, answers = _take_pipes()
    calls: Calls = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, calls), daemon=True).start()
    gc.disable()  # loading makes little garbage, and many objects to search for it
    for module in sys.argv[1:]:
        importlib.import_module(module)
    gc.freeze()
    gc.enable()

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


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Move the parent's two pipes off the standard streams, where they arrive.

    On Windows a DLL inspects standard input as it loads, which waits for any read under way
    there. So with a thread reading it, importing NumPy would never end. And a stray print on
    standard output would corrupt the answers.
    """
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return pipes


def _listen(incoming: BinaryIO, calls: Calls) -> None:
    """A message is a pickled call, or None to cancel the last one."""
    stop = threading.Event()
    try:
        while True:
            if (call := pickle.load(incoming)) is None:
                stop.set()
            else:
                calls.put((call, stop := threading.Event()))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
