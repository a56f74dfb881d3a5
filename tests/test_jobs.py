import time

import psutil
import pytest

from gnnviz.analysis.sentences import PENDING
from gnnviz.jobs.pool import Pool
from gnnviz.ui import server
from gnnviz.ui.background import Background
from tests.support import calls


@pytest.fixture
def pool():
    pool = Pool(1)
    yield pool
    pool.close()


def finished(job):
    assert job.wait(60)
    return job


def worker(pool):
    return finished(pool.submit(calls.pid, seconds=60)).result


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_an_error_or_a_cancel_keeps_the_worker_warm(pool, tmp_path):
    first = worker(pool)
    assert finished(pool.submit(calls.fail, seconds=60)).error == "ValueError: no good"
    running = pool.submit(calls.until_cancelled, tmp_path / "running", seconds=60)
    queued = pool.submit(calls.until_cancelled, tmp_path / "queued", seconds=60)
    until((tmp_path / "running").exists)
    queued.cancel()
    running.cancel()
    assert finished(running).error == finished(queued).error == "It was cancelled."
    assert not (tmp_path / "queued").exists()
    assert worker(pool) == first != psutil.Process().pid


@pytest.mark.parametrize(
    ("call", "seconds", "error"), [(calls.hang, 0.1, "out of time"), (calls.die, 60, "stopped")]
)
def test_a_worker_that_hangs_or_dies_is_replaced(pool, call, seconds, error):
    first = worker(pool)
    assert error in finished(pool.submit(call, seconds=seconds)).error
    assert worker(pool) not in (None, first)
    assert not psutil.pid_exists(first)


def test_a_worker_killed_while_idle_costs_no_job(pool):
    process = psutil.Process(worker(pool))
    process.kill()
    until(lambda: process.status() == psutil.STATUS_ZOMBIE and process.num_threads() == 1)
    assert worker(pool) not in (None, process.pid)


def test_closing_stops_running_work():
    pool = Pool(1)
    first, job = worker(pool), pool.submit(calls.hang, seconds=600)
    pool.close()
    assert job.wait()
    assert not psutil.pid_exists(first)


def test_a_page_does_not_wait_and_cancels_what_it_stops_asking_for(pool, tmp_path, monkeypatch):
    monkeypatch.setattr(server, "pool", lambda: pool)
    background = Background()
    assert background.ask("slow", calls.until_cancelled, tmp_path / "a", seconds=600) is PENDING
    assert background.sweep()
    until((tmp_path / "a").exists)
    assert background.ask("quick", calls.pid, seconds=60) is PENDING
    background.sweep()
    until(lambda: background.ask("quick", calls.pid, seconds=60) is not PENDING)
    assert not background.sweep()
