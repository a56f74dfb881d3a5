import os
import threading
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import torch
from hypothesis import settings

from gnnviz.formats import read_path
from gnnviz.jobs.pool import Pool
from gnnviz.jobs.worker import EQUAL_PRIORITY
from gnnviz.pages import VIEWS
from gnnviz.studies.training.scheduler import Scheduler
from gnnviz.studies.training.task import from_collection
from gnnviz.views.shell.host import Server
from tests.support import app
from tests.support.graphs import tu_zip

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")
torch.set_num_threads(1)
os.environ[EQUAL_PRIORITY] = "1"  # or any busy process, another test too, would starve the workers


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run the tests that are marked slow too")


def pytest_collection_modifyitems(config, items):
    """A slow test runs with --all, or when `-m slow` or its own name asks for it."""
    named = "slow" in config.option.markexpr or any("::" in word for word in config.args)
    if config.option.all or named:
        return
    slow = [item for item in items if item.get_closest_marker("slow")]
    config.hook.pytest_deselected(items=slow)
    items[:] = [item for item in items if not item.get_closest_marker("slow")]


def pytest_itemcollected(item):
    if "data" in item.fixturenames:
        item.add_marker("reference")


@pytest.fixture(scope="session")
def data():
    if "GNNVIZ_TEST_DATA" not in os.environ:
        pytest.skip("GNNVIZ_TEST_DATA does not name the reference data")
    return Path(os.environ["GNNVIZ_TEST_DATA"]).resolve(strict=True)


@pytest.fixture(scope="session")
def mutag(data):
    return read_path(data / "tu/MUTAG").graphs()


@pytest.fixture(scope="module")
def molecules(data):
    return from_collection(read_path(data / "tu/MUTAG"))


@pytest.fixture(scope="session")
def mirror(tmp_path_factory):
    """The address of a local server that offers the data set TINY."""
    folder = tmp_path_factory.mktemp("mirror")
    (folder / "TINY.zip").write_bytes(tu_zip())
    (folder / "BROKEN.zip").write_bytes(tu_zip()[:100])
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="session")
def browser():
    with app.browser() as launched:
        yield launched


@pytest.fixture(scope="session")
def workers():
    with closing(Pool(1, preload=["gnnviz.studies.training.warm_up"])) as pool:
        yield pool


@pytest.fixture
def racing(workers):
    """The server of a `Tab` that can run races."""
    with closing(Scheduler(workers, 1)) as scheduler:
        yield Server(VIEWS, scheduler)
