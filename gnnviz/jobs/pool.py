"""Run calls in worker processes, cancel them, and replace workers that fail."""

import logging
import math
import pickle
import threading
import time
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import wait
from typing import Any, TypeVar

from gnnviz import limits
from gnnviz.jobs.process import WorkerProcess
from gnnviz.jobs.queues import CANCELLED, Job, JobQueue

T = TypeVar("T")
_GRACE = 1.0  # seconds for a cancelled call to return before its worker is killed
_IDLE = 0.25  # seconds between looks at an idle worker
_TRIES = 2  # failed starts in a row, before those who wait are told
_NO_START = "No worker process could be started. The command `gnnviz doctor` looks for the cause."
_LOST = {
    "died": "Its worker stopped unexpectedly, perhaps for lack of memory, and was replaced.",
    "frozen": "Its worker stopped answering, and was replaced.",
}
_log = logging.getLogger("gnnviz")


class Pool:
    """Workers that have already imported `preload`. One that dies or freezes is replaced.

    Of several workers, the last is the quick one: it takes only short jobs, for which a visitor
    is waiting, and keeps the server's priority. The others run at low priority. Only the first of
    those is always up; the rest start when it has too much to do, and stop after `spare_seconds`
    with no job. Only the first `gpu_workers` take jobs that may use a GPU, since each process that
    does holds some hundred megabytes there.
    """

    def __init__(
        self,
        size: int,
        preload: Sequence[str] = (),
        gpu_workers: int = 1,
        patience: float = limits.FROZEN_SECONDS,
        spare_seconds: float = 300,
    ) -> None:
        self._preload, self._patience, self._spare_seconds = preload, patience, spare_seconds
        self._queue = JobQueue()
        self._starting = threading.Lock()  # one at a time, so that the first is ready soonest
        self._failed_starts = 0  # in a row
        self._ready: list[bool] = []  # for each worker that is up, whether it may use a GPU
        roles = [(place, place < gpu_workers, False) for place in range(max(size - 1, 1))]
        if size > 1:
            roles.append((0, False, True))
        self._threads = [
            threading.Thread(target=self._serve, args=role, daemon=True) for role in roles
        ]
        for thread in self._threads:
            thread.start()

    def submit(
        self,
        function: Callable[..., T],
        *arguments: object,
        seconds: float,
        owner: Hashable = None,
        long: bool = False,
        gpu: bool = False,
    ) -> Job[T]:
        """Queue `function(*arguments, cancelled=...)`, to be cancelled after running `seconds`.

        The function should return soon after `cancelled()` turns true.
        """
        job: Job[T] = Job(pickle.dumps((function, arguments)), seconds, owner, long, gpu)
        self._queue.join(job)
        return job

    def cancel(self, owner: Hashable) -> None:
        self._queue.cancel(owner)

    def close(self) -> None:
        self._queue.close()
        for thread in self._threads:
            thread.join()

    def _serve(self, place: int, gpu: bool, quick: bool) -> None:
        """Keep one worker up. Unless its `place` is 0, it is a spare, behind so many others."""
        while not self._queue.closed:
            if place:
                self._queue.wait_for_demand(place)
            if worker := self._start(quick):
                self._ready.append(gpu)
                self._work(worker, gpu, quick, self._spare_seconds if place else math.inf)
                self._ready.remove(gpu)
                worker.close()
            elif self._failed_starts >= _TRIES:  # from now on, try again only for a job's sake
                self._queue.refuse(lambda job: not any(map(job.suits, self._ready)), _NO_START)
                self._queue.wait_for_work()

    def _start(self, quick: bool) -> WorkerProcess | None:
        with self._starting:
            if self._queue.closed:
                return None
            deadline, outcome = time.monotonic() + limits.JOB_SECONDS, "died"
            try:
                worker = WorkerProcess(self._preload, low_priority=not quick)
            except OSError as error:
                reason = str(error)
            else:
                outcome = worker.watch(
                    worker.next_answer(),
                    self._patience,
                    lambda: self._queue.closed or time.monotonic() > deadline,
                )
                if outcome == "answered":
                    self._failed_starts = 0
                    return worker
                worker.close()
                reason = "it exited" if outcome == "died" else "it did not answer"
            if not self._queue.closed:
                self._failed_starts += 1
                _log.warning("A worker process did not start: %s.", reason)
            return None

    def _work(self, worker: WorkerProcess, gpu: bool, quick: bool, idle_seconds: float) -> None:
        """Run jobs until the worker is unusable, or has had none for `idle_seconds`."""
        last_busy = time.monotonic()
        while not self._queue.closed and time.monotonic() < last_busy + idle_seconds:
            job = self._queue.take(_IDLE, gpu, quick)
            if not worker.alive:
                _log.warning("An idle worker stopped, and was replaced.")
                if job:  # which is not at fault
                    self._queue.release(job, again=True)
                return
            if job:
                usable = self._run(worker, job)
                self._queue.release(job)
                if not usable:
                    return
                last_busy = time.monotonic()

    def _run(self, worker: WorkerProcess, job: Job[Any]) -> bool:
        job.report(0.0, "Working")
        answer, deadline = worker.next_answer(job.report), time.monotonic() + job.seconds
        worker.send(job.call)
        outcome = worker.watch(
            answer, self._patience, lambda: job.cancelled or time.monotonic() > deadline
        )
        if outcome == "given up":
            worker.send(None)
            wait([answer], 0 if self._queue.closed else _GRACE)
            late = f"It ran out of time, after {job.seconds:g} seconds."
            job.finish(None, CANCELLED if job.cancelled else late)
            return answer.done() and not answer.exception()
        if outcome in _LOST:
            _log.warning("A job failed. %s", _LOST[outcome])
            job.lose(_LOST[outcome])
            return False
        kind, content = answer.result()
        job.fault, job.refused = kind == "fault", kind == "refusal"
        job.finish(*((content, None) if kind == "result" else (None, content)))
        return True
