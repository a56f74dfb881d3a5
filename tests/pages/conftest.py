from contextlib import contextmanager
from dataclasses import replace

import pytest

from tests.support import calls
from tests.test_jobs import until


@pytest.fixture
def with_mutag(racing, data):
    return replace(racing, data_folder=data / "tu")


@pytest.fixture
def busy(workers, tmp_path):
    """Within `with busy()` the worker is taken, so no job can end before the test has acted."""

    @contextmanager
    def busy():
        job = workers.submit(calls.until_cancelled, tmp_path / "taken", seconds=600)
        until((tmp_path / "taken").exists)
        try:
            yield
        finally:
            job.cancel()

    return busy
