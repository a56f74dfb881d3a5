"""Queue calls, run them in worker processes, and cancel them.

`multiprocessing` would run `app.py` again in each child, and the standard executors cannot stop a
running call, so workers are plain subprocesses.
"""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, Generic, TypeVar

T = TypeVar("T")
_GRACE = 1.0  # seconds for a cancelled call to return before its worker is killed
_TICK = 0.02


class Job(Generic[T]):
    """Once done, it has a `result`, or an `error` that says why not."""

    def __init__(self, call: bytes, seconds: float) -> None:
        self.call, self.seconds = call, seconds
        self.result: T | None = None
        self.error: str | None = None
        self.cancelled = False
        self._done = threading.Event()

    def wait(self, seconds: float | None = 0) -> bool:
        """Whether the job is done, after waiting at most this long."""
        return self._done.wait(seconds)

    def cancel(self) -> None:
        self.cancelled = True

    def finish(self, result: T | None, error: str | None) -> None:
        self.result, self.error, self.call = result, error, b""
        self._done.set()


class _Worker:
    """One process, and a thread to wait for its answers."""

    def __init__(self, preload: Sequence[str]) -> None:
        threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "gnnviz.jobs.worker", *preload],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **threads, "PYTHONPATH": os.pathsep.join(sys.path)},
        )
        self._reader = ThreadPoolExecutor(1)
        self.ready = self.next_answer()

    def next_answer(self) -> Future[Any]:
        assert self.process.stdout
        return self._reader.submit(pickle.load, self.process.stdout)

    def send(self, message: bytes | None) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError):  # a dead worker shows itself in its answer
            self.process.stdin.write(pickle.dumps(message))
            self.process.stdin.flush()

    def close(self) -> None:
        self.process.kill()
        self._reader.shutdown()
        with contextlib.suppress(OSError), self.process:  # closes the pipes, and reaps it
            pass


class Pool:
    """Workers that have already imported `preload`. One that dies or hangs is replaced."""

    def __init__(self, size: int, preload: Sequence[str] = ()) -> None:
        self._preload = preload
        self._queue: queue.SimpleQueue[Job[Any] | None] = queue.SimpleQueue()
        self._closed = threading.Event()
        self._threads = [threading.Thread(target=self._serve, daemon=True) for _ in range(size)]
        for thread in self._threads:
            thread.start()

    def submit(self, function: Callable[..., T], *arguments: object, seconds: float) -> Job[T]:
        """Queue `function(*arguments, cancelled=...)`, to be cancelled after running `seconds`.

        The function should return soon after `cancelled()` turns true.
        """
        job: Job[T] = Job(pickle.dumps((function, arguments)), seconds)
        self._queue.put(job)
        return job

    def close(self) -> None:
        self._closed.set()
        for _ in self._threads:
            self._queue.put(None)
        for thread in self._threads:
            thread.join()

    def _serve(self) -> None:
        worker = _Worker(self._preload)
        while True:
            while not self._closed.is_set() and not wait([worker.ready], _TICK).done:
                pass
            if (job := self._queue.get()) is None:
                break
            if job.cancelled or self._closed.is_set():
                job.finish(None, "It was cancelled.")
            elif worker.process.poll() is not None and not worker.ready.exception():
                self._queue.put(job)  # the worker died while idle, which is not this job's fault
                worker = self._replace(worker)
            elif not self._run(worker, job):
                worker = self._replace(worker)
        worker.close()

    def _replace(self, worker: _Worker) -> _Worker:
        worker.close()
        return worker if self._closed.is_set() else _Worker(self._preload)

    def _run(self, worker: _Worker, job: Job[Any]) -> bool:
        """Run the job to its end. Returns whether the worker can take another."""
        answer, deadline = worker.next_answer(), time.monotonic() + job.seconds
        worker.send(job.call)
        while not wait([answer], _TICK).done:
            if job.cancelled or self._closed.is_set() or time.monotonic() > deadline:
                worker.send(None)
                wait([answer], 0 if self._closed.is_set() else _GRACE)
                late = not job.cancelled and not self._closed.is_set()
                job.finish(None, "It ran out of time." if late else "It was cancelled.")
                return answer.done() and not answer.exception()
        if answer.exception():
            job.finish(None, "Its worker stopped unexpectedly.")
            return False
        job.finish(*answer.result())
        return True
