"""The server listens before torch is loaded, so that a browser can start up in the meantime."""

import asyncio
import gc
import importlib
import os
import sys
from collections.abc import AsyncIterator
from concurrent.futures import Future
from contextlib import asynccontextmanager, suppress

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from gnnviz.app.patches import patch_libraries

ROUTE_ADDRESS = "_view"  # relative, so that it works under any base path
_OPEN_FILES = (10_240, 65_536)  # macOS may refuse more than the first, whatever its hard limit says
_loaded: Future[None] = Future()


def wait() -> None:
    """Block until torch is loaded, and pages can run."""
    _loaded.result()


def view_route() -> Route:
    async def serve(request: Request) -> Response:
        await asyncio.shield(asyncio.wrap_future(_loaded))
        reply: Response = await importlib.import_module("gnnviz.app.route").serve(request)
        return reply

    return Route(f"/{{base:path}}{ROUTE_ADDRESS}/{{verb}}", serve, methods=["POST"])


def _load() -> None:
    importlib.import_module("gnnviz.app.route")
    importlib.import_module("gnnviz.app.server").warm_up()
    gc.freeze()  # or each full collection would walk through all of torch again


async def _run() -> None:
    gc.disable()  # loading makes little garbage, and many objects to search for it
    try:
        await asyncio.to_thread(_load)
    except Exception as error:  # which each page then reports
        _loaded.set_exception(error)
        return
    finally:
        gc.enable()
    await importlib.import_module("gnnviz.app.server").run(lambda: _loaded.set_result(None))


def _allow_more_open_files() -> None:
    """Each visit holds a few, and a Mac's shell allows only 256 unless a program asks for more."""
    if sys.platform != "win32":
        import resource

        for wanted in _OPEN_FILES:
            soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
            allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            if soft != resource.RLIM_INFINITY and soft < allowed:
                with suppress(ValueError, OSError):
                    resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # for NumPy, which is yet to load
    _allow_more_open_files()
    patch_libraries()
    running = asyncio.create_task(_run())
    try:
        yield
    finally:
        running.cancel()
        await asyncio.wait([running])
