"""What the whole server shares: its settings, its worker pool and the queue of races."""

import asyncio
import os
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

import torch
from streamlit import runtime

from gnnviz.app import visitors
from gnnviz.gallery import DEFAULT
from gnnviz.jobs.pool import Pool
from gnnviz.lessons.files import catalogue
from gnnviz.models.architectures import PRESETS
from gnnviz.models.embeddings import forward
from gnnviz.pages import VIEWS
from gnnviz.studies.training.scheduler import Scheduler
from gnnviz.views.shell.host import Server
from gnnviz.views.workspace import from_example

_RACES = 2  # at once
_WORKERS = _RACES + 2  # one more for other long work, and one that only takes short jobs
_SWEEP_SECONDS = 5
_FIRST_PAGE_SECONDS = 3  # in which nothing else is loaded, so that Explore opens sooner


@cache
def shared() -> Server:
    """`serve` passes its flags on through the environment."""
    folder, setting = os.environ.get("GNNVIZ_DATA"), os.environ.get
    return Server(
        VIEWS,
        scheduler(),
        Path(folder) if folder else None,
        setting("GNNVIZ_DEVICE", "auto"),
        setting("GNNVIZ_PUBLIC_URL"),
        setting("GNNVIZ_ROOM_URL"),
    )


@cache
def pool() -> Pool:
    preload = ["gnnviz.views.explore.worker_reply", "gnnviz.studies.training.warm_up"]
    return Pool(_WORKERS, preload=preload, gpu_workers=_RACES)


@cache
def scheduler() -> Scheduler:
    return Scheduler(pool(), _RACES)


def warm_up() -> None:
    """The work that torch puts off until its first use, done now and not on a visitor's time."""
    torch.set_num_threads(1)  # the graphs are small, and visitors would fight over more
    batch = from_example(DEFAULT).batch
    for spec in PRESETS.values():
        forward.run(batch, spec, 1, device="cpu")


async def run(ready: Callable[[], None]) -> None:
    """Start the workers, and look after the visitors until cancelled."""
    scheduler()
    try:
        ready()
        await asyncio.sleep(_FIRST_PAGE_SECONDS)
        await asyncio.to_thread(catalogue, shared().data_folder)  # which also loads SymPy
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            is_open = runtime.get_instance().is_active_session
            for token in visitors.sweep(scheduler(), is_open, time.monotonic()):
                pool().cancel(token)
    finally:
        scheduler().close()
        pool().close()
