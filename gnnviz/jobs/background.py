"""The jobs of one view in one browser tab. The view asks for results, and never waits long."""

import logging
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.jobs.cancellation import never
from gnnviz.jobs.placement import PENDING, Waiting, place
from gnnviz.jobs.pool import Pool
from gnnviz.jobs.queues import CANCELLED, Job, uninterrupted

T = TypeVar("T")
_FAULT = "That failed, through a fault in gnnviz or a lack of memory. The server's log has more."


class UnfinishedError(Exception):
    """A result is not there: its `job` is under way or has failed, or with none, was cancelled."""

    def __init__(self, job: Job[Any] | None) -> None:
        self.job = job


class Background:
    """Without a pool, every job is done on the spot."""

    def __init__(self, pool: Pool | None = None, owner: Hashable = None) -> None:
        self.pool, self.owner = pool, owner
        self._jobs: dict[Hashable, Job[Any]] = {}
        self._asked: dict[Hashable, bool] = {}  # since the last sweep, and whether it was pending
        self._stopped: set[Hashable] = set()  # by the user
        self.awaited: list[Job[Any]] = []  # those that were pending at the last sweep

    def result(
        self,
        key: Hashable,
        function: Callable[..., T],
        *arguments: object,
        patience: float = 0.08,
        long: bool = False,
        gpu: bool = False,
    ) -> T:
        """The result of `function(*arguments, cancelled=…)`. Equal keys share a job.

        A new job is given `patience` seconds. After that, `UnfinishedError` stands for its result.
        """
        if key in self._stopped:
            self._asked[key] = False
            raise UnfinishedError(None)
        if key not in self._jobs or self._jobs[key].cancelled:
            self._jobs[key] = self._submit(function, arguments, long, gpu)
            self._jobs[key].wait(patience)
        job: Job[T] = self._jobs[key]
        self._asked[key] = not job.wait()
        if self._asked[key] or job.lost or job.error == CANCELLED:
            raise UnfinishedError(job)
        return _outcome(job)

    def defer(
        self, key: Hashable, seconds: float, function: Callable[..., T], *arguments: object
    ) -> T | Waiting:
        """The app's `Defer`."""
        if (where := place(seconds)) == "here":
            return function(*arguments, cancelled=never)
        return self.poll(key, function, *arguments, long=where == "long")

    def poll(
        self,
        key: Hashable,
        function: Callable[..., T],
        *arguments: object,
        long: bool,
        gpu: bool = False,
    ) -> T | Waiting:
        """Like `result`, for a caller that has something to show meanwhile."""
        try:
            return self.result(key, function, *arguments, patience=0, long=long, gpu=gpu)
        except UnfinishedError as unfinished:
            if unfinished.job and self._asked[key]:
                return PENDING
            raise InputError(unfinished.job.error if unfinished.job else CANCELLED) from None

    def run(self, seconds: float, function: Callable[..., T], *arguments: object) -> T:
        """Wait for `function(*arguments)`, in a worker unless it takes only a moment."""
        if (where := place(seconds)) == "here":
            return function(*arguments)
        job: Job[T] = self._submit(uninterrupted, (function, *arguments), where == "long", False)
        job.wait(None)
        return _outcome(job)

    @property
    def lost(self) -> bool:
        """Whether any job's worker failed."""
        return any(job.lost for job in self._jobs.values())

    def stop(self) -> None:
        """Cancel the jobs under way, and start none of them again until `retry`."""
        self._stopped |= {key for key, job in self._jobs.items() if not job.wait()}
        self._forget(self._stopped)

    def retry(self) -> None:
        self._stopped.clear()
        self._forget({key for key, job in self._jobs.items() if job.error})

    def sweep(self, cancel: bool = True) -> bool:
        """Cancel what was not asked for since the last sweep. Returns whether any is pending."""
        if cancel:
            self._forget(self._jobs.keys() - self._asked.keys())
            self._stopped &= self._asked.keys()
        pending = [job for key, job in self._jobs.items() if self._asked.get(key)]
        self.awaited = list(dict.fromkeys([*([] if cancel else self.awaited), *pending]))
        self._asked = {}
        return bool(self.awaited)

    def _forget(self, keys: set[Hashable]) -> None:
        for key in self._jobs.keys() & keys:
            self._jobs.pop(key).cancel()

    def _submit(
        self, function: Callable[..., T], arguments: tuple[object, ...], long: bool, gpu: bool
    ) -> Job[T]:
        if self.pool:
            options: dict[str, Any] = {"owner": self.owner, "long": long, "gpu": gpu}
            return self.pool.submit(function, *arguments, seconds=limits.JOB_SECONDS, **options)
        job: Job[T] = Job(b"", 0, None, long)
        try:
            job.finish(function(*arguments, cancelled=never), None)
        except InputError as error:
            job.finish(None, str(error))
        return job


def _outcome(job: Job[T]) -> T:
    if job.fault:
        logging.getLogger("gnnviz").warning("A job failed. %s", job.error)
        job.fault, job.error = False, _FAULT
    if job.error:
        raise InputError(job.error)
    return cast("T", job.result)
