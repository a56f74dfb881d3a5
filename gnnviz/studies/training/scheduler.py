"""Races that run in the background: their queue, and starting, pausing and stopping them.

A race is a function of its plan, so visitors who ask for the same one share a run. Each holds
their own history and checkpoint, and so can leave it at any moment and go on alone.
"""

import hashlib
import pickle
import threading
import time
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from gnnviz.devices import is_gpu
from gnnviz.jobs.pool import Pool
from gnnviz.jobs.queues import Job
from gnnviz.studies.training.race import Slice, run_packed_slice
from gnnviz.studies.training.records import History

Status = Literal["queued", "running", "paused", "finished", "failed"]
_EPOCH_SECONDS = 1800.0
_LONGEST_TURNS = 20
_TOO_SLOW = (
    "The race was paused, because its epochs are long and others were waiting. Try fewer or "
    "smaller models, or resume it later."
)


@dataclass(eq=False)
class Training:
    """One visitor's race."""

    history: History
    status: Status = "paused"
    message: str | None = None
    until: int = 0  # the number of epochs at which to pause or finish
    checkpoint: bytes | None = None
    run: "_Run | None" = None

    @property
    def refused(self) -> bool:
        """Whether it failed before its first epoch of training."""
        return self.status == "failed" and not self.history.done

    @property
    def active(self) -> bool:
        return self.status in ("queued", "running")

    @property
    def job(self) -> Job[Slice | None] | None:
        return self.run.job if self.run else None

    @cached_property
    def key(self) -> Hashable:
        """A key that is equal for plans that give the same race. Data counts by its content."""
        fields = {name: part for name, part in vars(self.history.plan).items() if name != "id"}
        if not isinstance(fields["task"], str):
            fields["task"] = hashlib.sha256(pickle.dumps(fields["task"])).digest()
        return tuple(fields.items())

    def catch_up(self, other: "Training") -> None:
        self.history.views, self.history.epochs = other.history.views, other.history.epochs
        self.checkpoint = other.checkpoint


@dataclass(eq=False)
class _Run:
    """The work behind one or more races. `state` is how far it has got, and belongs to no visitor.

    A run is `fresh` until it has trained one epoch. Fresh runs go first in the queue.
    """

    key: Hashable
    state: Training
    members: list[Training] = field(default_factory=list)
    job: Job[Slice | None] | None = None
    fresh: bool = True

    @cached_property
    def packed_plan(self) -> bytes:
        return pickle.dumps(self.state.history.plan)

    def tell(self, status: Status, message: str | None = None) -> None:
        self.state.status = status
        for member in self.members:
            if len(member.history.epochs) < len(self.state.history.epochs):
                member.catch_up(self.state)
            if status in ("failed", "finished"):
                member.checkpoint = None
            member.message, member.run = message, self if self.state.active else None
            member.status = status


class Scheduler:
    """At most `slots` runs work at once. After `turn` seconds, one makes way for any that wait."""

    def __init__(self, pool: Pool, slots: int, turn: float = 3.0) -> None:
        self._pool, self._turn = pool, turn
        self._runs: list[_Run] = []  # in the order in which they are to have their turns
        self._changed = threading.Condition()
        self._closed = False
        for _ in range(slots):
            threading.Thread(target=self._serve, daemon=True).start()

    def resume(self, training: Training, epochs: int | None = None) -> None:
        """Run for so many more epochs, or to the end. With 0, only score the untrained models.

        If the same race is under way and no further back, this one joins it where it has got to.
        """
        key = training.key
        with self._changed:
            if training.status in ("finished", "failed"):
                return
            history, old = training.history, training.run
            steps = history.plan.steps
            training.until = steps if epochs is None else min(history.done + epochs, steps)
            same = (r for r in self._runs if (r.key, r.state.until) == (key, training.until))
            run = next((r for r in same if r.state.history.done >= history.done), None)
            if old and run is old:
                return
            if old and not run and old.members == [training]:  # which keeps the slice under way
                old.state.until, old.fresh = training.until, True
                return
            self._leave(training)
            if not run:
                state = Training(History(history.plan), "queued", until=training.until)
                state.catch_up(training)
                self._runs.append(run := _Run(key, state))
                self._changed.notify()
            run.members.append(training)
            run.tell(run.state.status)

    def pause(self, training: Training, message: str | None = None) -> None:
        """Pause a race at once. If nobody shares its run, the slice under way is dropped."""
        with self._changed:
            if training.active:
                self._leave(training)
                training.status, training.message = "paused", message

    @property
    def watchers(self) -> int:
        """How many visitors' races are active."""
        return sum(len(run.members) for run in list(self._runs))

    def ahead_of(self, training: Training) -> int:
        with self._changed:
            waiting = self._waiting()
            return waiting.index(training.run) if training.run in waiting else 0

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _waiting(self) -> list[_Run]:
        queued = [run for run in self._runs if run.state.status == "queued"]
        return sorted(queued, key=lambda run: not run.fresh)

    def _leave(self, training: Training) -> None:
        if run := training.run:
            run.members.remove(training)
            training.run = None
            if not run.members:
                self._end(run, "paused")

    def _end(self, run: _Run, status: Status, message: str | None = None) -> None:
        if run.job:
            run.job.cancel()
        run.job = None
        self._runs.remove(run)
        run.tell(status, message)

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting() or self._closed)
                if self._closed:
                    return
                (run := self._waiting()[0]).tell("running")
                job, turn_ends = self._submit(run), time.monotonic() + self._turn
            while job:
                self._await(run, job)
                with self._changed:
                    job = self._take(run, job, turn_ends) if run.job is job else None

    def _await(self, run: _Run, job: Job[Slice | None]) -> None:
        """A turn only ends with an epoch, so one that keeps others waiting too long is paused."""
        while not job.wait(_LONGEST_TURNS * self._turn):
            with self._changed:
                if self._waiting() and run.job is job:
                    self._end(run, "paused", _TOO_SLOW)

    def _submit(self, run: _Run) -> Job[Slice | None] | None:
        history = run.state.history
        left = run.state.until - history.done
        run.job = self._pool.submit(
            run_packed_slice,
            history.plan.id,
            run.packed_plan,
            run.state.checkpoint,
            min(left, 1) if run.fresh else left,
            seconds=_EPOCH_SECONDS,
            owner=id(run),
            long=True,
            gpu=is_gpu(history.plan.device),
        )
        return run.job

    def _take(
        self, run: _Run, job: Job[Slice | None], turn_ends: float
    ) -> Job[Slice | None] | None:
        """Record a finished slice, and submit the next if there is to be one."""
        state, done = run.state, job.result
        history, run.job = state.history, None
        if job.lost:  # the checkpoint is safe here
            self._end(run, "paused", f"The race was paused. {job.error}")
            return None
        if not done or done.error:
            what = "The race stopped." if history.done else "The race could not start."
            self._end(run, "failed", f"{what} {done.error if done else job.error}")
            return None
        history.views, history.epochs = done.views, [*history.epochs, *done.epochs]
        state.checkpoint = done.checkpoint
        run.fresh = run.fresh and not done.epochs[-1].number
        waiting = self._waiting()
        if not any(done.epochs[-1].scores):
            failures = " ".join(filter(None, done.epochs[-1].failures))
            self._end(run, "failed", failures or "Every model has diverged.")
        elif history.finished:
            self._end(run, "finished")
        elif history.done >= state.until or self._closed:
            self._end(run, "paused")
        elif waiting and not run.fresh and (waiting[0].fresh or time.monotonic() > turn_ends):
            self._runs.remove(run)
            self._runs.append(run)
            run.tell("queued")
        else:
            run.tell("running")
            return self._submit(run)
        return None
