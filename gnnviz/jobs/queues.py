"""Jobs, and the order in which they get a worker."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, InvalidStateError, wait
from contextlib import suppress
from typing import Any, Generic, TypeVar

T = TypeVar("T")
CANCELLED = "It was cancelled."
_MOST_WAITING = 16  # jobs of one owner


class Job(Generic[T]):
    """A call for a worker. Once done, it has a `result`, or an `error` that says why not."""

    def __init__(
        self, call: bytes, seconds: float, owner: Hashable, long: bool, gpu: bool = False
    ) -> None:
        self.call, self.seconds, self.owner = call, seconds, owner
        self.long, self.gpu = long, gpu
        self.result: T | None = None
        self.error: str | None = None
        self.fault = False  # the error is ours, and not the input's
        self.refused = False  # the error is the input's, so another try would end the same way
        self.lost = False  # its worker failed, so another try may succeed
        self.progress = (0.0, "Waiting for a worker")
        self.cancelled = False
        self.done: Future[None] = Future()

    def wait(self, seconds: float | None = 0) -> bool:
        """Whether the job is done, after waiting at most this long."""
        return bool(wait([self.done], seconds).done)

    def cancel(self) -> None:
        self.cancelled = True

    def suits(self, gpu_worker: bool) -> bool:
        return gpu_worker or not self.gpu

    def report(self, share: float, doing: str) -> None:
        self.progress = (share, doing)

    def lose(self, error: str) -> None:
        self.lost = True
        self.finish(None, error)

    def finish(self, result: T | None, error: str | None) -> None:
        self.result, self.error, self.call = result, error, b""
        with suppress(InvalidStateError):
            self.done.set_result(None)


class JobQueue:
    """First come, first served, under two rules that keep anyone from holding up the others.

    An owner has at most one long job and one short job running. A `quick` worker takes only short
    jobs, and has the first pick of them.
    """

    def __init__(self) -> None:
        self._waiting: list[Job[Any]] = []
        self._running: list[Job[Any]] = []
        self._quick_is_idle = False
        self._changed = threading.Condition()
        self.closed = False

    def join(self, job: Job[Any]) -> None:
        with self._changed:
            self._drop_cancelled()
            if self.closed:
                job.finish(None, CANCELLED)
            elif sum(other.owner == job.owner for other in self._waiting) >= _MOST_WAITING:
                job.finish(None, "You have too much work waiting. Close some gnnviz tabs.")
            else:
                self._waiting.append(job)
                self._changed.notify_all()

    def take(self, seconds: float, gpu_worker: bool = True, quick: bool = False) -> Job[Any] | None:
        """The next job that may run, if one comes in time. Hand it back with `release`."""
        with self._changed:
            self._quick_is_idle |= quick
            if job := self._changed.wait_for(lambda: self._next(gpu_worker, quick), seconds):
                self._waiting.remove(job)
                self._running.append(job)
            if quick:
                self._quick_is_idle = False
                self._changed.notify_all()
            return job

    def release(self, job: Job[Any], again: bool = False) -> None:
        with self._changed:
            self._running.remove(job)
            if again:
                self._waiting.insert(0, job)
            self._changed.notify_all()

    def refuse(self, hopeless: Callable[[Job[Any]], bool], error: str) -> None:
        """End the waiting jobs that no worker could take."""
        with self._changed:
            for job in list(filter(hopeless, self._waiting)):
                self._waiting.remove(job)
                job.lose(error)

    def wait_for_work(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self.closed)

    def wait_for_demand(self, workers: int) -> None:
        """Until the jobs that a quick worker cannot take would keep more than `workers` busy."""

        def demand() -> int:
            jobs = (*self._waiting, *self._running)
            return len({(job.owner, job.long) for job in jobs if job.long or job.gpu})

        with self._changed:
            self._changed.wait_for(lambda: demand() > workers or self.closed)

    def cancel(self, owner: Hashable) -> None:
        with self._changed:
            for job in (*self._waiting, *self._running):
                if job.owner == owner:
                    job.cancel()

    def close(self) -> None:
        with self._changed:
            self.closed = True
            for job in (*self._waiting, *self._running):
                job.cancel()
            self._drop_cancelled()
            self._changed.notify_all()

    def _next(self, gpu_worker: bool, quick: bool) -> Job[Any] | None:
        self._drop_cancelled()
        busy = {(job.owner, job.long) for job in self._running}
        for job in self._waiting:
            if (job.owner, job.long) in busy or not job.suits(gpu_worker):
                continue
            for_quick = not (job.long or job.gpu)
            if quick and for_quick:
                return job
            if not quick and not (for_quick and self._quick_is_idle):
                return job
        return None

    def _drop_cancelled(self) -> None:
        for job in [job for job in self._waiting if job.cancelled]:
            self._waiting.remove(job)
            job.finish(None, CANCELLED)


def uninterrupted(function: Callable[..., T], *arguments: object, cancelled: object) -> T:
    """Call a function that takes no `cancelled`. Only killing its worker can stop it."""
    return function(*arguments)
