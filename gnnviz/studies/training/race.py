"""The training loop: several models advance together, one epoch at a time.

The app runs it in short slices, each a job that starts from the last one's checkpoint. So a paused
race holds no worker, and its curves do not depend on where the slices end.
"""

import io
import pickle
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch

from gnnviz import devices
from gnnviz.comparison.sentences import about_blind, about_lead
from gnnviz.errors import InputError, counted
from gnnviz.jobs.cancellation import CancelledError
from gnnviz.models.architectures import ModelSpec
from gnnviz.models.architectures.nn.aggregation import learned_parameters
from gnnviz.studies.training import bounds, samples
from gnnviz.studies.training.module_runner import ModuleRunner
from gnnviz.studies.training.plan import Plan
from gnnviz.studies.training.predictions import Units
from gnnviz.studies.training.preparation import prepare
from gnnviz.studies.training.problem import Problem
from gnnviz.studies.training.provenance import attributes_of, encoding_notes
from gnnviz.studies.training.records import Epoch, Overview, Scatter, best_accuracy
from gnnviz.studies.training.runner import BaseRunner, Runner, step_size
from gnnviz.studies.training.task import homophily

_SLICE_SECONDS = 0.35
_KEPT_RACES = 2


class _ArrayPickler(pickle.Pickler):
    """Tensors go as arrays. Torch's own way is slow, and writes the whole storage for each view."""

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, torch.Tensor):
            return torch.from_numpy, (value.numpy(force=True),)
        return NotImplemented


class Race:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.task, self.batch = prepare(plan)
        self.units = Units.of(self.task)
        self.device, self.note = devices.choose(plan.device, step_size(self.batch, plan.settings))
        self.position = 0  # in the list of all epochs, counting each repeat's epoch 0
        self._begin(0)

    def _begin(self, repeat: int) -> None:
        self.repeat = repeat
        self.problem = Problem(self.task, self.batch, self.plan.settings, repeat, self.device)
        self.runners: list[BaseRunner] = [
            Runner(self.problem, model)
            if isinstance(model, ModelSpec)
            else ModuleRunner(self.problem, model)
            for model in self.plan.models
        ]

    @property
    def finished(self) -> bool:
        return self.position == self.plan.steps + self.plan.settings.repeats

    def step(self, cancelled: Callable[[], bool] = lambda: False) -> Epoch:
        start, settings = time.perf_counter(), self.plan.settings
        repeat, number = divmod(self.position, settings.epochs + 1)
        if repeat != self.repeat:
            self._begin(repeat)
        batches = self.problem.mini_batches(number) if number else []
        scores = []
        for runner in self.runners:
            if number and not runner.diverged:
                runner.train(batches, number, cancelled)
            scores.append(None if runner.diverged else runner.evaluate(number))
        self.position += 1
        seconds = time.perf_counter() - start
        failures = tuple(runner.failure for runner in self.runners)
        learned = tuple(
            learned_parameters(runner.network.layers) if isinstance(runner, Runner) else {}
            for runner in self.runners
        )
        if number < settings.epochs:
            overview = None if number else self._overview()
            return Epoch(repeat, number, seconds, tuple(scores), overview, (), failures, learned)
        pairs = zip(self.runners, scores, strict=True)
        outcomes = tuple(r.outcome(last, self.units) if last else None for r, last in pairs)
        return Epoch(repeat, number, seconds, tuple(scores), None, outcomes, failures, learned)

    def _ceilings(self) -> tuple[list[float], list[str]]:
        """WL's ceiling and then each model's, and a note on each that is above WL's."""
        task, batch, problem = self.task, self.batch, self.problem
        if task.labels is None:
            return [], []
        units, depth = problem.units["train"], problem.settings.depth
        ceiling = partial(bounds.ceiling, batch, task.labels, units, task.on_nodes, depth)
        ceilings, notes = [ceiling(None)], []
        for model in self.plan.models:
            if isinstance(model, ModelSpec):
                ceilings.append(ceiling(model))
                lead = about_lead(model.ideal(batch.edge_input), batch)
                reason = f"{lead}, so it is ahead of WL"
            else:
                groups = problem.stable_classes[units]
                ceilings.append(best_accuracy(groups, task.labels[units]))
                reason = "sets its depth itself, so only stable WL bounds it"
            if ceilings[-1] > ceilings[0]:
                notes.append(
                    f"{model.title} {reason}, and its ceiling is above that of WL's "
                    f"{counted(depth, 'round')}."
                )
        return ceilings, notes

    def _overview(self) -> Overview:
        task, problem = self.task, self.problem
        ceilings, leads = self._ceilings()
        name = self.plan.task if isinstance(self.plan.task, str) else None
        return Overview(
            samples=() if self.repeat else samples.of(task, name),
            units=None if self.repeat else self.units,
            homophily=homophily(task),
            attributes=tuple(
                attributes_of(self.batch, task.aside, runner.reads_edges) for runner in self.runners
            ),
            yes_or_no=task.yes_or_no,
            node_targets=task.node_targets is not None,
            title=task.title,
            classes=task.classes,
            targets=task.targets,
            on_nodes=task.on_nodes,
            one_graph=task.one_graph,
            held_out=task.held_out,
            sizes={name: len(units) for name, units in problem.units.items()},
            parameters=tuple(runner.parameter_count for runner in self.runners),
            wl_ceiling=ceilings[0] if ceilings else None,
            ceilings=tuple(ceilings[1:]),
            constant=problem.constant_baseline(),
            device=devices.describe(self.device),
            column=task.column,
            notes=(
                *task.notes,
                *leads,
                *encoding_notes(self.batch),
                *about_blind(self.plan.specs, self.batch),
                *(note for runner in self.runners for note in runner.notes),
                *filter(None, [self.note]),
            ),
        )

    def checkpoint(self) -> bytes:
        """The race's state, for `restore` in a worker. It is a pickle, so it is never stored."""
        states = [runner.state() for runner in self.runners]
        _ArrayPickler(file := io.BytesIO()).dump((self.position, self.repeat, states))
        return file.getvalue()

    def restore(self, checkpoint: bytes) -> None:
        self.position, repeat, states = pickle.loads(checkpoint)
        if repeat != self.repeat:
            self._begin(repeat)
        for runner, state in zip(self.runners, states, strict=True):
            runner.restore(state)


@dataclass(frozen=True, eq=False)
class Slice:
    epochs: list[Epoch]
    views: list[Scatter | None]
    checkpoint: bytes | None
    error: str | None = None


_races: OrderedDict[str, Race] = OrderedDict()  # a worker keeps its data ready between slices


def run_packed_slice(
    plan_id: str, packed: bytes, checkpoint: bytes | None, most: int, cancelled: Callable[[], bool]
) -> Slice | None:
    """`run_slice` for a pickled plan, which holds the data and so is unpacked only once."""
    plan = _races[plan_id].plan if plan_id in _races else pickle.loads(packed)
    return run_slice(plan, checkpoint, most, cancelled)


def run_slice(
    plan: Plan, checkpoint: bytes | None, most: int, cancelled: Callable[[], bool]
) -> Slice | None:
    """Train for up to `most` epochs, or as many as fit in a moment. None if cancelled."""
    try:
        kept = _races.pop(plan.id, None)
        race = _races[plan.id] = kept if kept and checkpoint else Race(plan)
        while len(_races) > _KEPT_RACES:
            _races.popitem(last=False)
        if checkpoint:
            race.restore(checkpoint)
        deadline = time.monotonic() + (_SLICE_SECONDS if checkpoint else 0)
        epochs = [race.step(cancelled)]
        while (
            not race.finished
            and time.monotonic() < deadline
            and sum(e.number > 0 for e in epochs) < most
        ):
            epochs.append(race.step(cancelled))
        if race.finished:
            del _races[plan.id]
        return Slice(epochs, [runner.view for runner in race.runners], race.checkpoint())
    except CancelledError:
        return None
    except InputError as error:
        return Slice([], [], None, str(error))
    except (MemoryError, RuntimeError) as error:
        _races.pop(plan.id, None)
        if not devices.out_of_memory(error):
            raise
        torch.cuda.empty_cache()
        return Slice(
            [], [], None, "It ran out of memory. Try smaller batches, or fewer or narrower layers."
        )
