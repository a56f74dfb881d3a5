import os
import shutil

import pytest

from tests.support.app import Server
from tests.support.explore import Explore
from tests.support.graphs import tu_zip


@pytest.fixture(scope="session")
def server(mirror, tmp_path_factory):
    """It always has a data folder, so its pages are the same without the reference data."""
    folder = tmp_path_factory.mktemp("data")
    (folder / "OFFERED.zip").write_bytes(tu_zip("OFFERED"))
    if data := os.environ.get("GNNVIZ_TEST_DATA"):
        shutil.copytree(f"{data}/tu", folder, dirs_exist_ok=True)
    env = {"GNNVIZ_TU_URL": mirror, "PYG_HOME": str(tmp_path_factory.mktemp("pyg"))}
    with Server("--data", folder, env=env) as running:
        running.wait_until_loaded()
        yield running
        assert "Traceback" not in running.log


@pytest.fixture(scope="session")
def profiles():
    """Browser profiles are used again, without cookies or storage, for their warm caches."""
    return []


@pytest.fixture
def new_page(browser, profiles):
    """Pages of separate visitors. A script error or a request to another host fails the test."""
    pages, faults = [], []

    def new_page(width=1366, height=768, color_scheme="light", **options):
        """With further `options`, the page gets a profile that is not used again."""
        if len(profiles) == len(pages):
            profiles.append(browser.new_context())
        context = browser.new_context(**options) if options else profiles[len(pages)]
        pages.append(page := context.new_page())
        page.set_viewport_size({"width": width, "height": height})
        page.emulate_media(color_scheme=color_scheme)
        local = ("http://127.0.0.1:", "http://localhost:", "file:", "blob:", "data:")
        page.on("pageerror", lambda error: faults.append(error.stack or error.message))
        page.on(
            "request", lambda request: request.url.startswith(local) or faults.append(request.url)
        )
        return page

    yield new_page
    for page in pages:
        page.evaluate("try { localStorage.clear() } catch {}")
        page.close()
        page.context.clear_cookies()
    assert not faults, "\n".join(faults)


@pytest.fixture
def visit(server, new_page):
    return lambda query="", **options: Explore(new_page(**options), f"{server.url}/{query}")


@pytest.fixture
def app(visit):
    return visit()
