"""What the whole server shares: its settings, its worker pool and the queue of races."""

import asyncio
import gc
import importlib
import os
import pkgutil
import threading
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import cache
from pathlib import Path

import torch
from streamlit import net_util, runtime
from uvicorn.protocols.http import h11_impl

from gnnviz.architectures import PRESETS
from gnnviz.embeddings import forward
from gnnviz.gallery import DEFAULT
from gnnviz.jobs.pool import Pool
from gnnviz.state import from_example
from gnnviz.training.scheduler import Scheduler
from gnnviz.ui import visitors

_RACES = 2  # at once
_WORKERS = _RACES + 2  # one more for other long work, and one that only takes short jobs
_SWEEP_SECONDS = 5
_LONGEST_REQUEST = 2**21 + 2**16  # bytes of its head: the longest address that a browser sends
_turn, _TURN_SECONDS = threading.Lock(), 0.25


def data_folder() -> Path | None:
    folder = os.environ.get("GNNVIZ_DATA")
    return Path(folder) if folder else None


def public_url() -> str | None:
    return os.environ.get("GNNVIZ_PUBLIC_URL")


def room_url() -> str | None:
    return os.environ.get("GNNVIZ_ROOM_URL")


def default_device() -> str:
    return os.environ.get("GNNVIZ_DEVICE", "auto")


@cache
def pool() -> Pool:
    return Pool(_WORKERS, preload=["gnnviz.training.warm_up"], gpu_workers=_RACES)


@cache
def scheduler() -> Scheduler:
    return Scheduler(pool(), _RACES)


@contextmanager
def turn() -> Iterator[None]:
    """Wait a moment for other visitors' small array work to end.

    NumPy and torch let go of the interpreter's lock at every call, so threads that run them
    together spend much of their time handing it back and forth.
    """
    held = _turn.acquire(timeout=_TURN_SECONDS)
    try:
        yield
    finally:
        if held:
            _turn.release()


async def _look_after_visitors() -> None:
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        is_open = runtime.get_instance().is_active_session
        for token in visitors.sweep(scheduler(), is_open, time.monotonic()):
            pool().cancel(token)


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    torch.set_num_threads(1)  # the graphs are small, and visitors would fight over more
    # On meeting a foreign Origin, Streamlit would ask an outside service for this machine's
    # address.
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
    # Streamlit has no setting for this. It lets a link that is too long get as far as its refusal.
    vars(h11_impl).update(DEFAULT_MAX_INCOMPLETE_EVENT_SIZE=_LONGEST_REQUEST)
    scheduler()
    for module in pkgutil.walk_packages([str(Path(__file__).parent)], "gnnviz.ui."):
        importlib.import_module(module.name)  # now, and not on the first visitor's time
    # Likewise the work that torch puts off until their first use.
    batch = from_example(DEFAULT).batch
    for spec in PRESETS.values():
        forward.run(batch, spec, 1, device="cpu")
    gc.freeze()  # or each full collection would walk through all of torch again
    sweeping = asyncio.create_task(_look_after_visitors())
    try:
        yield
    finally:
        sweeping.cancel()
        scheduler().close()
        pool().close()
