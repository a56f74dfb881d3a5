"""What the whole server shares: its settings and its worker pool."""

import gc
import importlib
import os
import pkgutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path

import torch

from gnnviz import workspace
from gnnviz.analysis import forward
from gnnviz.graphs.gallery import DEFAULT
from gnnviz.jobs.pool import Pool
from gnnviz.specs import PRESETS

_WORKERS = 2


def data_folder() -> Path | None:
    folder = os.environ.get("GNNVIZ_DATA")
    return Path(folder) if folder else None


def default_device() -> str:
    return os.environ.get("GNNVIZ_DEVICE", "auto")


@cache
def pool() -> Pool:
    return Pool(_WORKERS, preload=["gnnviz.analysis.verdicts", "scipy.sparse.csgraph"])


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    torch.set_num_threads(1)  # the graphs are small, and visitors would fight over more
    pool()
    for module in pkgutil.walk_packages([str(Path(__file__).parent)], "gnnviz.ui."):
        importlib.import_module(module.name)  # now, and not on the first visitor's time
    # PyG compiles each kind of layer on first use. Do that now, in one thread.
    batch = workspace.from_example(DEFAULT).batch
    for spec in PRESETS.values():
        forward.run(batch, spec, 1, device=default_device())
    gc.freeze()  # or each full collection would walk through all of torch and PyG again
    try:
        yield
    finally:
        pool().close()
