"""One session's jobs in the worker pool. The page asks for results, and never waits long."""

import logging
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar, cast

import streamlit as st

from gnnviz import limits
from gnnviz.app import server, visitors
from gnnviz.errors import InputError
from gnnviz.jobs.cancellation import never
from gnnviz.jobs.placement import PENDING, Waiting, place
from gnnviz.jobs.queues import Job, uninterrupted

T = TypeVar("T")
_POLL_SECONDS = 0.4
_QUIET_SECONDS = 0.3  # shorter work shows no bar
_FAULT = "That failed, through a fault in gnnviz or a lack of memory. The server's log has more."


class Background:
    def __init__(self) -> None:
        self._jobs: dict[Hashable, Job[Any]] = {}
        self._asked: dict[Hashable, bool] = {}  # since the last sweep, and whether it was pending
        self.awaited: list[Job[Any]] = []  # those that were, at that sweep

    def ask(
        self,
        key: Hashable,
        function: Callable[..., T],
        *arguments: object,
        seconds: float,
        patience: float = 0,
        long: bool = False,
        gpu: bool = False,
    ) -> T | Waiting | None:
        """The result for this key, starting its job if need be. None if the job failed.

        A new job is given `patience` seconds, which saves a quick one a second rerun.
        """
        if key not in self._jobs or self._jobs[key].cancelled:
            self._jobs[key] = server.pool().submit(
                function, *arguments, seconds=seconds, owner=visitors.token(), long=long, gpu=gpu
            )
            self._jobs[key].wait(patience)
        job: Job[T] = self._jobs[key]
        self._asked[key] = not job.wait()
        return PENDING if self._asked[key] else _outcome(job)

    def defer(
        self, key: Hashable, seconds: float, function: Callable[..., T], *arguments: object
    ) -> T | Waiting:
        """The app's `Defer`."""
        if (where := place(seconds)) == "here":
            return function(*arguments, cancelled=never)
        options: dict[str, Any] = {"seconds": limits.JOB_SECONDS, "long": where == "long"}
        found = self.ask(key, function, *arguments, **options)
        if found is not PENDING and (error := self.error(key)):
            raise InputError(error)
        return cast("T | Waiting", found)

    def done(self, key: Hashable) -> bool:
        return key in self._jobs and not self._jobs[key].cancelled and self._jobs[key].wait()

    def error(self, key: Hashable) -> str | None:
        """Why a job failed, in words for the user."""
        return self._jobs[key].error if key in self._jobs else None

    def refused(self, key: Hashable) -> bool:
        return self._jobs[key].refused

    @property
    def waiting(self) -> bool:
        """Whether anything that was asked for since the last sweep is pending."""
        return any(self._asked.values())

    @property
    def lost(self) -> list[Hashable]:
        """The keys of the jobs whose workers failed."""
        return [key for key, job in self._jobs.items() if job.lost]

    def offer_retry(self) -> None:
        """A button that starts those again, if there are any."""
        if lost := self.lost:
            st.button(
                "Run again",
                key=f"retry-{id(self)}",
                type="primary",
                on_click=self.forget,
                args=lost,
            )

    def forget(self, *keys: Hashable) -> None:
        """So that asking for them starts their jobs again."""
        for key in self._jobs.keys() & keys:
            self._jobs.pop(key).cancel()

    def progress(self, key: Hashable) -> tuple[float, str]:
        return self._jobs[key].progress

    def show_progress(self, key: Hashable) -> None:
        job = self._jobs[key]
        st.fragment(lambda: _bar(st, job), run_every=_POLL_SECONDS)()

    def poll(self) -> None:
        """Sweep, and rerun the page when one of the jobs that it is waiting for is done."""

        @st.fragment(run_every=_POLL_SECONDS)
        def watch() -> None:
            if any(job.wait() for job in self.awaited):
                st.rerun()

        if self.sweep():
            watch()

    def sweep(self, cancel: bool = True) -> bool:
        """Cancel what was not asked for since the last sweep. Returns whether any is pending."""
        if cancel:
            self.forget(*self._jobs.keys() - self._asked.keys())
        pending = [key for key in self._jobs if self._asked.get(key)]
        earlier = [] if cancel else self.awaited
        self.awaited = list(dict.fromkeys([*earlier, *map(self._jobs.__getitem__, pending)]))
        self._asked = {}
        return bool(self.awaited)


def run(seconds: float, function: Callable[..., T], *arguments: object) -> T:
    """Wait for it under a progress bar. If the user moves on, its job is cancelled."""
    if place(seconds) == "here":
        return function(*arguments)
    job, bar = _submit(seconds, function, arguments, visitors.token()), st.empty()
    try:
        while not job.wait(_QUIET_SECONDS):
            _bar(bar, job)  # Streamlit can only stop a run where it draws something
    finally:
        job.cancel()
    bar.empty()
    return _result(job)


def deferred(seconds: float, function: Callable[..., T], *arguments: object) -> Callable[[], T]:
    """A call that waits for it and draws nothing, so any thread may make it."""
    if place(seconds) == "here":
        return partial(function, *arguments)
    owner = visitors.token()
    return lambda: _result(_submit(seconds, function, arguments, owner))


def wait_for(seconds: float, function: Callable[..., T], *arguments: object) -> T:
    return deferred(seconds, function, *arguments)()


def _submit(
    seconds: float, function: Callable[..., T], arguments: tuple[object, ...], owner: str
) -> Job[T]:
    long = place(seconds) == "long"
    return server.pool().submit(
        uninterrupted, function, *arguments, seconds=limits.JOB_SECONDS, owner=owner, long=long
    )


def _result(job: Job[T]) -> T:
    job.wait(None)
    if (result := _outcome(job)) is None:
        raise InputError(job.error)
    return result


def _outcome(job: Job[T]) -> T | None:
    if job.fault:
        logging.getLogger("gnnviz").warning("A job failed. %s", job.error)
        job.fault, job.error = False, _FAULT
    return job.result


def _bar(container: Any, job: Job[Any]) -> None:
    share, doing = job.progress
    # The label is Markdown, and may name a user's file.
    plain = "".join(c if c.isalnum() or c == " " or not c.isascii() else f"\\{c}" for c in doing)
    container.progress(min(max(share, 0.0), 1.0), f"{plain}…")
