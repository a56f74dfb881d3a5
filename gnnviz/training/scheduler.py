"""Races that run in the background: their queue, and starting, pausing and stopping them."""

import threading
import time
from collections import deque
from dataclasses import dataclass
from typing import Literal

from gnnviz.devices import is_gpu
from gnnviz.jobs.pool import Pool
from gnnviz.jobs.queues import Job
from gnnviz.training.race import Slice, run_slice
from gnnviz.training.records import History

Status = Literal["queued", "running", "paused", "finished", "failed"]
_EPOCH_SECONDS = 1800.0
_LONGEST_TURNS = 10
_TOO_SLOW = (
    "The race was paused, because its epochs are long and others were waiting. Try fewer or "
    "smaller models, or resume it later."
)


@dataclass(eq=False)
class Training:
    history: History
    status: Status = "paused"
    message: str | None = None
    until: int = 0  # the number of epochs at which to pause or finish
    checkpoint: bytes | None = None
    job: Job[Slice | None] | None = None

    @property
    def active(self) -> bool:
        return self.status in ("queued", "running")


class Scheduler:
    """At most `slots` races run at once. After `turn` seconds, one makes way for any that wait."""

    def __init__(self, pool: Pool, slots: int, turn: float = 6.0) -> None:
        self._pool, self._slots, self._turn, self._running = pool, slots, turn, 0
        self._waiting: deque[Training] = deque()
        self._changed = threading.Condition()
        self._closed = False
        for _ in range(slots):
            threading.Thread(target=self._serve, daemon=True).start()

    def resume(self, training: Training, epochs: int | None = None) -> None:
        """Run for so many more epochs, or to the end. With 0, only score the untrained models."""
        with self._changed:
            steps = training.history.plan.steps
            training.until = steps if epochs is None else min(training.history.done + epochs, steps)
            if training.status == "paused":
                training.status, training.message = "queued", None
                self._waiting.append(training)
                self._changed.notify()

    def pause(self, training: Training, message: str | None = None) -> None:
        """At once. The slice under way is dropped, and done again on resuming."""
        with self._changed:
            if training.active:
                training.status, training.message = "paused", message
                if training in self._waiting:
                    self._waiting.remove(training)
                if training.job:
                    training.job.cancel()
                    training.job = None

    @property
    def crowded(self) -> bool:
        return len(self._waiting) + self._running > self._slots

    def ahead_of(self, training: Training) -> int:
        with self._changed:
            return self._waiting.index(training) if training in self._waiting else 0

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._closed)
                if self._closed:
                    return
                training = self._waiting.popleft()
                training.status = "running"
                self._running += 1
                job, turn_ends = self._submit(training), time.monotonic() + self._turn
            while job:
                self._await(training, job)
                with self._changed:
                    over = bool(self._waiting) and time.monotonic() > turn_ends
                    job = self._take(training, job, over) if training.job is job else None
                    self._running -= not job

    def _await(self, training: Training, job: Job[Slice | None]) -> None:
        """A turn only ends with an epoch, so one that keeps others waiting too long is paused."""
        while not job.wait(_LONGEST_TURNS * self._turn):
            with self._changed:
                if self._waiting and training.job is job:
                    self.pause(training, _TOO_SLOW)

    def _submit(self, training: Training) -> Job[Slice | None] | None:
        history = training.history
        left = training.until - history.done
        training.job = self._pool.submit(
            run_slice,
            history.plan,
            training.checkpoint,
            left,
            seconds=_EPOCH_SECONDS,
            owner=history.plan.id,
            long=True,
            gpu=is_gpu(history.plan.device),
        )
        return training.job

    def _take(
        self, training: Training, job: Job[Slice | None], turn_over: bool
    ) -> Job[Slice | None] | None:
        """Record a finished slice, and submit the next if there is to be one."""
        history, done = training.history, job.result
        training.job = None
        if job.lost:  # the checkpoint is safe here
            training.status, training.message = "paused", f"The race was paused. {job.error}"
        elif not done or done.error:
            reason = done.error if done else job.error
            training.status, training.message = "failed", f"The race stopped. {reason}"
        else:
            history.views, history.epochs = done.views, [*history.epochs, *done.epochs]
            training.checkpoint = done.checkpoint
            if not any(done.epochs[-1].scores):
                training.status, training.message = "failed", "Every model has diverged."
            elif history.finished:
                training.status = "finished"
            elif history.done >= training.until or self._closed:
                training.status = "paused"
            elif turn_over:
                training.status = "queued"
                self._waiting.append(training)
            else:
                return self._submit(training)
        if training.status in ("failed", "finished"):
            training.checkpoint = None
        return None
