import os

import pytest

from tests.support.app import Server
from tests.support.explore import Explore


@pytest.fixture(scope="package")
def server(mirror, tmp_path_factory):
    data = os.environ.get("GNNVIZ_TEST_DATA")
    flags = ["--data", os.path.abspath(f"{data}/tu")] if data else []
    env = {"GNNVIZ_TU_URL": mirror, "PYG_HOME": str(tmp_path_factory.mktemp("pyg"))}
    with Server(*flags, env=env) as running:
        yield running
        assert "Traceback" not in running.log


@pytest.fixture
def new_page(browser):
    """Pages of separate visitors. A script error or a request to another host fails the test."""
    contexts, faults = [], []

    def new_page(width=1366, height=768, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        page = contexts[-1].new_page()
        local = ("http://127.0.0.1:", "blob:", "data:")
        page.on("pageerror", faults.append)
        page.on(
            "request", lambda request: request.url.startswith(local) or faults.append(request.url)
        )
        return page

    yield new_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def visit(server, new_page):
    return lambda query="", **options: Explore(new_page(**options), f"{server.url}/{query}")


@pytest.fixture
def app(visit):
    return visit()
