"""One session's jobs in the worker pool. The page asks for results, and never waits long."""

import logging
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st

from gnnviz.analysis.sentences import PENDING, Waiting
from gnnviz.jobs.pool import Job
from gnnviz.ui import server

T = TypeVar("T")
_POLL_SECONDS = 0.25


class Background:
    def __init__(self) -> None:
        self._jobs: dict[Hashable, Job[Any]] = {}
        self._asked: dict[Hashable, bool] = {}  # since the last sweep, and whether it was pending

    def ask(
        self,
        key: Hashable,
        function: Callable[..., T],
        *arguments: object,
        seconds: float,
        patience: float = 0,
    ) -> T | Waiting | None:
        """The result for this key, starting its job if need be. None if the job failed.

        A new job is given `patience` seconds, which saves a quick one a second rerun.
        """
        if key not in self._jobs:
            self._jobs[key] = server.pool().submit(function, *arguments, seconds=seconds)
            self._jobs[key].wait(patience)
        job: Job[T] = self._jobs[key]
        self._asked[key] = not job.wait()
        if self._asked[key]:
            return PENDING
        if job.error:
            logging.getLogger("gnnviz").warning("%s: %s", function.__name__, job.error)
            job.error = None
        return job.result

    def poll(self) -> None:
        """Sweep, and rerun the page when the jobs that it is waiting for are done."""

        @st.fragment(run_every=_POLL_SECONDS)
        def watch() -> None:
            if all(job.wait() for job in self._jobs.values()):
                st.rerun()

        if self.sweep():
            watch()

    def sweep(self) -> bool:
        """Cancel what was not asked for since the last sweep. Returns whether any is pending."""
        for key in self._jobs.keys() - self._asked.keys():
            self._jobs.pop(key).cancel()
        pending, self._asked = any(self._asked.values()), {}
        return pending
