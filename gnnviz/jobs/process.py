"""The parent's side of one worker process.

`multiprocessing` would run `app.py` again in each child, and the standard executors cannot stop a
running call, so a worker is a plain subprocess.
"""

import contextlib
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, Literal

import psutil

from gnnviz.jobs.progress import Listener
from gnnviz.jobs.worker import EQUAL_PRIORITY

Answer = Future[tuple[str, Any]]
_TICK = 0.05
_TICKS_A_LOOK = 10

# In a process group of its own, a worker does not hear Ctrl-C. The server does, and stops it.
if sys.platform == "win32":
    _APART: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    _APART_AND_LOW = {
        "creationflags": _APART["creationflags"] | subprocess.BELOW_NORMAL_PRIORITY_CLASS
    }
else:
    _APART: dict[str, Any] = {"process_group": 0}
    _APART_AND_LOW = _APART  # the worker lowers its own priority


class WorkerProcess:
    """One worker. Threads read and write its pipes, since a frozen worker would block them."""

    def __init__(self, preload: Sequence[str], low_priority: bool) -> None:
        settings = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        if not low_priority:
            settings[EQUAL_PRIORITY] = "1"
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "gnnviz.jobs.worker", *preload],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **settings, "PYTHONPATH": os.pathsep.join(sys.path)},
            **(_APART_AND_LOW if low_priority else _APART),
        )
        self._reader, self._writer = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._heard = 0  # reports of progress

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def send(self, message: bytes | None) -> None:
        """Send a call, or None to cancel. A failed write is ignored, as the answer fails too."""

        def write() -> None:
            assert self._process.stdin
            pickle.dump(message, self._process.stdin)
            self._process.stdin.flush()

        self._writer.submit(write)

    def next_answer(self, listener: Listener = lambda share, doing: None) -> Answer:
        """The worker's next answer, as a future. Reports of progress go to the listener."""

        def read() -> tuple[str, Any]:
            assert self._process.stdout
            while True:
                kind, content = pickle.load(self._process.stdout)
                if kind != "progress":
                    return kind, content
                self._heard += 1
                listener(*content)

        return self._reader.submit(read)

    def watch(
        self, answer: Answer, patience: float, give_up: Callable[[], bool]
    ) -> Literal["answered", "died", "frozen", "given up"]:
        """Wait for the answer. A worker that neither computes nor reports for `patience` seconds
        is frozen. Those are counted in ticks, so a laptop that slept is not taken for one."""
        signs, ticks, quiet = None, 0, 0
        while not wait([answer], _TICK).done:
            if give_up():
                return "given up"
            ticks, quiet = ticks + 1, quiet + 1
            if ticks % _TICKS_A_LOOK == 0 and signs != (signs := self._signs_of_life()):
                quiet = 0
            if quiet * _TICK > patience:
                return "frozen"
        return "died" if answer.exception() else "answered"

    def _signs_of_life(self) -> tuple[int, float]:
        """The number of reports heard, and the CPU seconds used.

        In a virtual environment on Windows, the real Python is a child of the one we start.
        """
        seconds = 0.0
        with contextlib.suppress(psutil.Error):
            worker = psutil.Process(self._process.pid)
            family = (worker, *worker.children()) if sys.platform == "win32" else (worker,)
            seconds = sum(sum(process.cpu_times()[:2]) for process in family)
        return self._heard, seconds

    def close(self) -> None:
        self._process.kill()
        self._reader.shutdown()
        self._writer.shutdown()
        with contextlib.suppress(OSError), self._process:  # closes the pipes, and reaps it
            pass
