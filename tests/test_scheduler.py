"""Races in real worker processes."""

from dataclasses import replace
from types import SimpleNamespace

import psutil
import pytest

from gnnviz.app import visitors
from gnnviz.graphs.named import shorthand
from gnnviz.jobs.pool import Pool
from gnnviz.jobs.queues import Job
from gnnviz.studies.training.catalogue import pair_task
from gnnviz.studies.training.records import History
from gnnviz.studies.training.scheduler import Scheduler, Training
from gnnviz.views.shell.visitor import Seat
from tests.support import calls
from tests.support.training import plan_of, train
from tests.test_jobs import until, worker


@pytest.fixture(scope="module")
def pool():
    pool = Pool(1)
    yield pool
    pool.close()


@pytest.fixture
def scheduler(pool):
    scheduler = Scheduler(pool, 1, turn=600)
    yield scheduler
    scheduler.close()


def training(**settings):
    return Training(History(plan_of("hubs", "gin", **settings)))


def test_stepping_pausing_and_queueing_leave_the_curves_alone(scheduler):
    first, long, last = training(epochs=6), training(epochs=2000), training(epochs=1)
    for epochs, done in ((0, 0), (1, 1), (1, 2)):
        scheduler.resume(first, epochs)
        until(lambda: first.status == "paused")
        assert (first.history.done, len(first.history.epochs)) == (done, done + 1)
    scheduler.resume(long)
    until(lambda: long.history.done)
    scheduler.resume(first)
    scheduler.resume(last)
    # Each gets its first point at once, although the long race's turn has 600 s to go.
    until(lambda: last.status == "finished" and first.history.done == 3)
    until(lambda: (long.status, first.status) == ("running", "queued"))
    assert scheduler.ahead_of(first) == 0
    scheduler.pause(long)
    stopped_at = long.history.done
    until(lambda: first.status == "finished")
    assert (long.status, long.history.done) == ("paused", stopped_at)
    assert [e.scores for e in first.history.epochs] == [
        e.scores for e in train("hubs", "gin", epochs=6).epochs
    ]


def test_equal_races_share_one_run_and_a_pause_is_ones_own(pool, monkeypatch):
    slices, submit = [], pool.submit
    monkeypatch.setattr(
        pool, "submit", lambda *a, **k: slices.append(k["owner"]) or submit(*a, **k)
    )
    scheduler, (pauser, *others) = Scheduler(pool, 1), [training(epochs=40) for _ in range(30)]
    for member in (pauser, *others[:-1]):
        scheduler.resume(member)
    until(lambda: pauser.history.done)
    scheduler.pause(pauser)
    stopped_at = pauser.history.done
    scheduler.resume(others[-1])  # a latecomer joins where the run has got to
    assert others[-1].history.done >= stopped_at
    until(lambda: all(member.status == "finished" for member in others))
    assert len(set(slices)) == 1
    assert (pauser.status, pauser.history.done) == ("paused", stopped_at)
    scheduler.resume(pauser, 1)
    until(lambda: pauser.status == "paused")
    alone = pauser.history.epochs
    assert len(alone) == stopped_at + 2
    assert [e.scores for e in alone] == [e.scores for e in others[0].history.epochs[: len(alone)]]
    scheduler.close()


def test_only_equal_plans_share():
    def of_pair(*names):
        plan = replace(plan_of("hubs", "gin"), task=pair_task(*map(shorthand, names)))
        return Training(History(plan)).key

    assert training(seed=1).key == training(seed=1).key != training(seed=2).key
    assert of_pair("p3", "c3") == of_pair("p3", "c3") != of_pair("p4", "c4")


@pytest.mark.slow
def test_divergence_ends_one_race_and_a_dead_worker_pauses_one(pool, scheduler):
    pid = worker(pool)
    wild, doomed, following = (
        training(learning_rate=1e30),
        training(epochs=2000),
        training(epochs=1),
    )
    scheduler.resume(wild)
    until(lambda: not wild.active)
    scheduler.resume(doomed)
    until(lambda: doomed.history.done)
    assert (wild.status, wild.message) == ("failed", "Every model has diverged.")
    assert wild.history.epochs[0].scores[0]
    process = psutil.Process(pid)
    process.suspend()  # until a slice is under way: dying between two would cost the race nothing
    until(lambda: (job := doomed.job) and job.progress[1] == "Working" and not job.wait(0.05))
    scheduler.resume(following)
    process.kill()
    until(lambda: following.status == "finished")
    assert (doomed.status, bool(doomed.history.done)) == ("paused", True)
    assert "worker stopped" in doomed.message
    done = doomed.history.done
    scheduler.resume(doomed, 1)
    until(lambda: doomed.history.done == done + 1)


def test_a_visitor_who_has_gone_is_paused_and_then_forgotten(pool, scheduler, monkeypatch):
    visitor = visitors.Visitor(race=Seat(training(epochs=2000)), sessions={"tab"})
    monkeypatch.setattr(visitors, "_visitors", {"token": visitor})
    scheduler.resume(visitor.race.training)
    for is_open, now, active in (
        (True, 1e6, True),
        (False, 1e6 + 5, True),
        (False, 1e6 + 60, False),
    ):
        visitors.sweep(scheduler, lambda _, answer=is_open: answer, now)
        assert (visitor.race.training.active, len(visitors._visitors)) == (active, 1)
    visitors.sweep(scheduler, lambda _: False, 1e6 + 2000)
    assert not visitors._visitors
    assert pool.submit(calls.pid, seconds=60).wait(60)


def test_a_long_race_makes_way_for_a_short_one(pool):
    scheduler, long, short = Scheduler(pool, 1, turn=0.1), training(epochs=2000), training(epochs=2)
    scheduler.resume(long)
    scheduler.resume(short)
    until(lambda: short.status == "finished")
    done = long.history.done
    until(lambda: done < long.history.done < 2000)
    scheduler.pause(long)
    scheduler.close()


def test_an_endless_epoch_makes_way():
    def submit(*_, **__):
        return Job(b"", 1, None, True)

    scheduler = Scheduler(SimpleNamespace(submit=submit), slots=1, turn=0.01)
    slow, other = training(epochs=2), training(epochs=3)
    scheduler.resume(slow)
    until(lambda: slow.job)
    job = slow.job
    scheduler.resume(other)
    until(lambda: job.cancelled)
    job.finish(None, "cancelled")
    until(lambda: other.status == "running")
    assert (slow.status, "others were waiting" in slow.message) == ("paused", True)
    scheduler.close()


def test_a_race_that_fails_before_it_trains_counts_as_refused(scheduler):
    refused, accepted = training(split="no such column"), training(epochs=1)
    for race in (refused, accepted):
        scheduler.resume(race)
    until(lambda: not refused.active and not accepted.active)
    assert (refused.refused, accepted.refused) == (True, False)
