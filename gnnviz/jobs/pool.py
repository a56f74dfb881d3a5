"""Run calls in worker processes, and cancel them.

`multiprocessing` would run `app.py` again in each child, and the standard executors cannot stop a
running call, so workers are plain subprocesses.
"""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from gnnviz.jobs.line import CANCELLED, Job, Line

T = TypeVar("T")
_GRACE = 1.0  # seconds for a cancelled call to return before its worker is killed
_TICK = 0.05
_IDLE = 0.25  # seconds between looks at an idle worker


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
        self.ready = self.next_answer(None)

    @property
    def died(self) -> bool:
        """After it was ready. One that cannot even start is not restarted until a job comes."""
        return self.process.poll() is not None and not self.ready.exception()

    def next_answer(self, job: Job[Any] | None) -> Future[tuple[str, Any]]:
        """Reports of progress on the way go to the job."""

        def read() -> tuple[str, Any]:
            assert self.process.stdout
            while True:
                kind, content = pickle.load(self.process.stdout)
                if kind != "progress" or not job:
                    return kind, content
                job.progress = content

        return self._reader.submit(read)

    def send(self, message: bytes | None) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError):  # a dead worker shows itself in its answer
            pickle.dump(message, self.process.stdin)
            self.process.stdin.flush()

    def close(self) -> None:
        self.process.kill()
        self._reader.shutdown()
        with contextlib.suppress(OSError), self.process:  # closes the pipes, and reaps it
            pass


class Pool:
    """Workers that have already imported `preload`. One that dies or hangs is replaced.

    Of several workers, one is always left for short jobs.
    """

    def __init__(self, size: int, preload: Sequence[str] = ()) -> None:
        self._preload = preload
        self._line = Line(long_slots=max(size - 1, 1))
        self._starting = threading.Lock()  # one at a time, so that the first is ready soonest
        self._threads = [threading.Thread(target=self._serve, daemon=True) for _ in range(size)]
        for thread in self._threads:
            thread.start()

    def submit(
        self,
        function: Callable[..., T],
        *arguments: object,
        seconds: float,
        owner: Hashable = None,
        long: bool = False,
    ) -> Job[T]:
        """Queue `function(*arguments, cancelled=...)`, to be cancelled after running `seconds`.

        The function should return soon after `cancelled()` turns true.
        """
        job: Job[T] = Job(pickle.dumps((function, arguments)), seconds, owner, long)
        self._line.join(job)
        return job

    def cancel(self, owner: Hashable) -> None:
        self._line.cancel(owner)

    def close(self) -> None:
        self._line.close()
        for thread in self._threads:
            thread.join()

    def _serve(self) -> None:
        while not self._line.closed:
            with self._starting:
                if self._line.closed:
                    return
                worker = _Worker(self._preload)
                while not self._line.closed and not wait([worker.ready], _TICK).done:
                    pass
            while not self._line.closed and self._take_one(worker):
                pass
            worker.close()

    def _take_one(self, worker: _Worker) -> bool:
        """Returns whether the worker can go on."""
        if not (job := self._line.take(_IDLE)):
            return not worker.died
        if worker.died:  # while idle, which is not this job's fault
            self._line.release(job, again=True)
            return False
        usable = self._run(worker, job)
        self._line.release(job)
        return usable

    def _run(self, worker: _Worker, job: Job[Any]) -> bool:
        job.progress = (0.0, "Working")
        answer, deadline = worker.next_answer(job), time.monotonic() + job.seconds
        worker.send(job.call)
        while not wait([answer], _TICK).done:
            if job.cancelled or time.monotonic() > deadline:
                worker.send(None)
                wait([answer], 0 if self._line.closed else _GRACE)
                late = f"It ran out of time, after {job.seconds:g} seconds."
                job.finish(None, CANCELLED if job.cancelled else late)
                return answer.done() and not answer.exception()
        if answer.exception():
            job.fault = True
            job.finish(None, "Its worker stopped unexpectedly.")
            return False
        kind, content = answer.result()
        job.fault = kind == "fault"
        job.finish(*((content, None) if kind == "result" else (None, content)))
        return True
