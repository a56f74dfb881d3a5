"""A whole training with its scoring, for one seed: against stock PyG, and as the app runs it."""

import time
from contextlib import closing
from dataclasses import replace

import torch

import gnnviz
from benchmarks import quality
from benchmarks.common import size, timed
from gnnviz.jobs.pool import Pool
from gnnviz.jobs.queues import uninterrupted
from gnnviz.studies.training.race import Race
from gnnviz.studies.training.records import History
from gnnviz.studies.training.scheduler import Scheduler, Training


def bbbp(device):
    quality.bbbp(device, seeds=1)


def cora(device):
    quality.cora(device, seeds=1)


def in_the_app(device):
    """Cora's race in the command's loop, and in slices by the app's queue and a warm worker."""
    torch.set_num_threads(1)
    file, table = quality.cora_files()
    plan = gnnviz.train(file, "gcn-sym", epochs=1, device=device, **table)._history.plan
    plan = replace(plan, settings=replace(plan.settings, epochs=size(200, 2)))

    def command():
        race = Race(plan)
        while not race.finished:
            last = race.step()
        return last

    def app(scheduler):
        scheduler.resume(training := Training(History(plan)))
        while training.active:
            time.sleep(0.02)
        assert training.status == "finished", training.message
        return training.history.epochs[-1]

    with (
        closing(Pool(1, ["gnnviz.studies.training.warm_up"])) as pool,
        closing(Scheduler(pool, 1)) as scheduler,
    ):
        pool.submit(uninterrupted, int, seconds=600).wait(None)
        alone, from_command = timed(command)
        sliced, from_app = timed(app, scheduler)
    assert from_command.scores == from_app.scores
    print(f"Cora's race: {alone:.1f} s as the command runs it, and {sliced:.1f} s as the app does")


PARTS = (bbbp, cora, in_the_app)
