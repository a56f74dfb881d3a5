import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from gnnviz.jobs.background import Background, UnfinishedError
from gnnviz.jobs.placement import PENDING
from gnnviz.jobs.pool import Pool
from gnnviz.jobs.queues import Job, JobQueue
from gnnviz.jobs.worker import EQUAL_PRIORITY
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


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no niceness")
def test_workers_give_way_to_pages_except_in_the_tests(pool, monkeypatch):
    niceness = psutil.Process().nice()
    assert psutil.Process(worker(pool)).nice() == niceness
    monkeypatch.delenv(EQUAL_PRIORITY)
    with closing(Pool(1)) as usual:
        assert psutil.Process(worker(usual)).nice() >= min(niceness + 15, 19)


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
    until(lambda: not process.is_running())  # the pool has noticed, with no job to prompt it
    assert worker(pool) not in (None, process.pid)


def test_closing_stops_running_work():
    pool = Pool(1)
    first, job = worker(pool), pool.submit(calls.hang, seconds=600)
    pool.close()
    assert job.wait()
    assert not psutil.pid_exists(first)


def test_a_page_does_not_wait_and_cancels_what_it_stops_asking_for(pool, tmp_path):
    background = Background(pool)
    assert background.poll("slow", calls.until_cancelled, tmp_path / "a", long=False) is PENDING
    assert background.sweep()
    until((tmp_path / "a").exists)
    assert background.poll("quick", calls.pid, long=False) is PENDING
    background.sweep()
    until(lambda: background.poll("quick", calls.pid, long=False) is not PENDING)
    assert not background.sweep()


def test_progress_and_refusals_reach_the_page(pool):
    job = finished(pool.submit(calls.refuse, seconds=60))
    assert (job.progress, job.error, job.fault) == ((0.5, "Looking"), "Too large.", False)
    assert (job.refused, finished(pool.submit(calls.fail, seconds=60)).refused) == (True, False)


def test_nobody_takes_every_worker():
    queue = JobQueue()
    wanted = [("a", True), ("a", True), ("b", True), ("a", False), ("a", False)]
    jobs = [Job(b"", 1, owner, long) for owner, long in wanted]
    for job in jobs:
        queue.join(job)
    assert [queue.take(0, quick=True) for _ in range(2)] == [jobs[3], None]
    assert [queue.take(0) for _ in range(3)] == [jobs[0], jobs[2], None]
    queue.release(jobs[0])
    assert queue.take(0) is jobs[1]
    queue.cancel("a")
    assert (queue.take(0), jobs[1].cancelled, jobs[4].wait()) == (None, True, True)


def test_spare_workers_come_and_go_and_short_jobs_keep_their_priority(tmp_path, monkeypatch):
    def children():
        return set(psutil.Process().children()) - before

    monkeypatch.delenv(EQUAL_PRIORITY)
    before = set(psutil.Process().children())
    with closing(Pool(4, spare_seconds=1)) as pool:

        def begin(owner):
            sign = tmp_path / owner
            job = pool.submit(calls.until_cancelled, sign, seconds=600, owner=owner, long=True)
            until(sign.exists)
            return job

        first = begin("a")
        quick = worker(pool)
        assert psutil.Process(quick).nice() == psutil.Process().nice()
        assert len(children()) == 2
        second = begin("b")
        assert len(children()) == 3
        first.cancel()
        second.cancel()
        until(lambda: len(children()) == 2)
        assert worker(pool) == quick


def test_one_visitors_queue_is_bounded():
    queue, jobs = JobQueue(), [Job(b"", 1, "a", True) for _ in range(40)]
    for job in [*jobs, other := Job(b"", 1, "b", True)]:
        queue.join(job)
    assert "too much work" in jobs[-1].error
    assert not other.wait()


@pytest.mark.slow
def test_a_job_can_import_libraries_and_read_standard_input(pool):
    assert finished(pool.submit(calls.late_imports, seconds=60)).result == (3, 1.0, "")


@pytest.fixture
def true_cpu_times():
    """Wine answers a question about another process's CPU time with the asker's own."""
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as idle:
        before = time.process_time()
        reported = sum(psutil.Process(idle.pid).cpu_times()[:2])
        idle.kill()
    if before - 0.05 < reported and reported > 0.2:
        pytest.skip("this system does not report another process's CPU time")


@pytest.mark.slow
def test_a_frozen_worker_is_replaced_and_a_busy_one_is_not(caplog, true_cpu_times):
    with closing(Pool(1, patience=3)) as pool:
        first = worker(pool)
        assert finished(pool.submit(calls.compute, 4, seconds=60)).result
        frozen = finished(pool.submit(calls.hang, seconds=600))
        assert ("stopped answering" in frozen.error, frozen.lost) == (True, True)
        assert "stopped answering" in caplog.text
        assert worker(pool) not in (None, first)


def test_a_frozen_worker_cannot_block_the_call_that_is_sent_to_it(true_cpu_times):
    with closing(Pool(1, patience=3)) as pool:
        psutil.Process(worker(pool)).suspend()
        job = finished(pool.submit(calls.ignore, bytes(5_000_000), seconds=600))
        assert "stopped answering" in job.error


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["raise SystemExit", "import time; time.sleep(600)"])
def test_workers_that_do_not_start_are_reported_and_tried_again(
    fault, tmp_path, monkeypatch, caplog, request
):
    if "sleep" in fault:
        request.getfixturevalue("true_cpu_times")
    cured = tmp_path / "cured"
    (tmp_path / "faulty.py").write_text(
        f"import os\nif not os.path.exists({str(cured)!r}): {fault}"
    )
    monkeypatch.syspath_prepend(tmp_path)
    with closing(Pool(1, ["faulty"], patience=2)) as pool:
        assert "gnnviz doctor" in finished(pool.submit(calls.pid, seconds=60)).error
        assert "did not start" in caplog.text
        cured.touch()
        assert worker(pool)


def test_only_some_workers_take_jobs_for_a_gpu():
    queue, on_gpu, plain = JobQueue(), Job(b"", 1, "a", True, gpu=True), Job(b"", 1, "b", True)
    queue.join(on_gpu)
    queue.join(plain)
    assert [queue.take(0, gpu) for gpu in (False, False, True)] == [plain, None, on_gpu]


def test_a_job_that_lost_its_worker_can_be_run_again(pool):
    background = Background(pool)
    with pytest.raises(UnfinishedError) as unfinished:
        background.result("key", calls.die, patience=60)
    assert ("worker stopped" in unfinished.value.job.error, background.lost) == (True, True)
    background.retry()
    assert psutil.pid_exists(background.result("key", calls.pid, patience=60))
    assert not background.lost
