"""Run calls in worker processes, cancel them, and replace workers that fail."""

import logging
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

    Of several workers, one is always left for short jobs. Only the first `gpu_workers` take jobs
    that may use a GPU, since each process that does holds some hundred megabytes there.
    """

    def __init__(
        self,
        size: int,
        preload: Sequence[str] = (),
        gpu_workers: int = 1,
        patience: float = limits.FROZEN_SECONDS,
    ) -> None:
        self._preload, self._patience = preload, patience
        self._queue = JobQueue(long_slots=max(size - 1, 1))
        self._starting = threading.Lock()  # one at a time, so that the first is ready soonest
        self._failed_starts = 0  # in a row
        self._ready: list[bool] = []  # for each worker that is up, whether it may use a GPU
        self._threads = [
            threading.Thread(target=self._serve, args=(place < gpu_workers,), daemon=True)
            for place in range(size)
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

    def _serve(self, gpu: bool) -> None:
        while not self._queue.closed:
            if worker := self._start():
                self._ready.append(gpu)
                while not self._queue.closed and self._take_one(worker, gpu):
                    pass
                self._ready.remove(gpu)
                worker.close()
            elif self._failed_starts >= _TRIES:  # from now on, try again only for a job's sake
                self._queue.refuse(lambda job: not any(map(job.suits, self._ready)), _NO_START)
                self._queue.wait_for_work()

    def _start(self) -> WorkerProcess | None:
        with self._starting:
            if self._queue.closed:
                return None
            deadline, outcome = time.monotonic() + limits.JOB_SECONDS, "died"
            try:
                worker = WorkerProcess(self._preload)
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

    def _take_one(self, worker: WorkerProcess, gpu: bool) -> bool:
        """Run the next job, if one comes. Returns whether the worker is still usable."""
        job = self._queue.take(_IDLE, gpu)
        if not worker.alive:
            _log.warning("An idle worker stopped, and was replaced.")
            if job:  # which is not at fault
                self._queue.release(job, again=True)
            return False
        if not job:
            return True
        usable = self._run(worker, job)
        self._queue.release(job)
        return usable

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
