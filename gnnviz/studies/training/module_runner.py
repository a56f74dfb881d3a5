"""A user's module in a race. A copy is trained, and a failure stops that module alone."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from gnnviz import devices
from gnnviz.comparison.methods import UsersModule
from gnnviz.errors import InputError, OverflowedError, quoted
from gnnviz.graphs.batch import EdgeInput
from gnnviz.graphs.graph import Floats, Ints
from gnnviz.jobs.cancellation import CancelledError
from gnnviz.models.embeddings.equality import row_scales
from gnnviz.models.embeddings.factories import Sizes, built
from gnnviz.models.embeddings.signatures import (
    Call,
    can_share_a_pass,
    sample_graphs,
    work_out,
)
from gnnviz.models.embeddings.user_module import (
    UserModule,
    describe,
    prints_to_standard_error,
    private_copy,
    private_randomness,
    tensors_in,
)
from gnnviz.models.refinement.ranks import first_members
from gnnviz.studies.training import saved
from gnnviz.studies.training.collate import to_tensor
from gnnviz.studies.training.optimiser import FlatAdam
from gnnviz.studies.training.problem import Problem, Supervised
from gnnviz.studies.training.records import Scores
from gnnviz.studies.training.runner import BaseRunner
from gnnviz.studies.training.trained_module import Heads, Input, ModuleCard, TrainedModule, passes

_ROUNDING = 1e-7  # relative; batch norm can magnify float64's last bits this much


class ModuleRunner(BaseRunner):
    def __init__(self, problem: Problem, method: UsersModule) -> None:
        super().__init__(problem)
        self.method, self._ready = method, False
        with self._guarded(0):
            self._prepare()
            self._ready = True

    @contextmanager
    def _guarded(self, epoch: int) -> Iterator[None]:
        """Run the user's code with the epoch's random numbers, and record its failure."""
        seed = int(np.random.SeedSequence([self.problem.seed, epoch, 2]).generate_state(1)[0])
        try:
            with (
                self.method.named_in_errors(),
                private_randomness(seed, self.problem.device),
                prints_to_standard_error(),
            ):
                try:
                    yield
                except (InputError, CancelledError):
                    raise
                except Exception as error:
                    if devices.out_of_memory(error):
                        raise
                    raise InputError(describe(error)) from error
        except InputError as error:
            self.diverged, self.failure = True, str(error)

    def _prepare(self) -> None:
        problem, batch, settings = self.problem, self.problem.batch, self.problem.settings
        data, recipe = problem.data_card(bool(batch.edge_labels)), self.method.recipe(problem.seed)
        sizes = Sizes(
            problem.features.width,
            problem.edge_labels.width if problem.edge_labels else 1,
            data.outputs[1] or data.outputs[0],
            settings.depth,
            settings.dropout,
        )
        module, notes = built(recipe, sizes, problem.seed)
        sample, probe = sample_graphs(batch), UserModule(module, self.judged_on, recipe.weights)
        call = work_out(probe, batch, sample[np.diff(batch.offsets)[sample].argmax()])
        if data.outputs[0] and call.of_nodes is None:
            raise InputError("it gives one row a graph, and the targets are on the nodes.")
        call = replace(call, batches=can_share_a_pass(call, batch, sample))
        inputs: dict[Any, Input] = {
            role: Input.of(role, form, batch.features if role == "x" else batch.edge_labels)
            for role, form in call.forms.items()
        }
        self.reads_edges = any(role != "x" and form.given for role, form in call.forms.items())
        node_rows, graph_rows = call.rows(batch, sample[-1:])
        roles: Any = call.positional, dict(call.named)
        card = ModuleCard(
            **dict(problem.data_card(self.reads_edges)),
            name=self.method.title,
            sizes=sizes,
            positional=roles[0],
            named=roles[1],
            inputs=inputs,
            of_node_rows=call.of_nodes,
            of_graph_rows=call.of_graphs,
            batches=call.batches,
            widths=(node_rows.shape[1], graph_rows.shape[1]),
        )
        self.module = private_copy(module, devices.CPU, recipe.weights).float().to(problem.device)
        self.heads = Heads(card).to(problem.device)
        self.network = nn.ModuleDict({"module": self.module, "heads": self.heads})
        self.call, self.card = call, card
        with torch.no_grad():  # which gives lazy layers their weights
            self.network.eval()
            self._outputs(sample[-1:])
        if not any(weight.requires_grad for weight in self.network.parameters()):
            raise InputError("it has no parameters to train.")
        self.twin = TrainedModule(
            card, UserModule(self.module, self.judged_on), Heads(card).double()
        )
        self.optimiser = FlatAdam(self.network.train())
        if recipe.weights:
            notes.append(f"It starts from the weights of {quoted(recipe.weights, 200)}.")
        elif module is recipe.maker:
            notes.append("Every run starts from a copy of the weights that it has.")
        self.notes = (f"{self.method.title}: {' '.join([*notes, *self._about(call)])}",)

    def _about(self, call: Call) -> Iterator[str]:
        yield f"Called as {call.spelled}, where {call.spelled_inputs}."
        if self.heads.pools and self.card.outputs[1]:
            yield "Its node rows are summed over each graph."
        if any(isinstance(head, nn.Linear) for head in self.heads.children()):
            yield "A linear head is added, since it does not give one output a class or target."
        if self.problem.batch.edge_input > EdgeInput.NONE and not self.reads_edges:
            yield "It is not given the edge labels."

    @property
    def parameter_count(self) -> int:
        return super().parameter_count if self._ready else 0

    def _outputs(self, graphs: Ints) -> tuple[Tensor, Tensor]:
        """The float32 outputs for the nodes of these graphs, and for the graphs."""
        batch, call, device = self.problem.batch, self.call, self.problem.device
        sizes = np.diff(batch.offsets)[graphs]
        node_rows = [torch.zeros(0, self.card.widths[0], device=device)]
        graph_rows = torch.zeros(len(graphs), self.card.widths[1], device=device)
        # A mini-batch is not cut up further, since batch norm would then see only a part.
        present = np.flatnonzero(sizes)
        for lot in [present] if call.batches and len(present) else passes(batch, graphs, False):
            arrays = call.arrays(batch, graphs[lot])
            positional, named = call.arguments(
                {role: to_tensor(a.copy(), torch.float32, device) for role, a in arrays.items()}
            )
            found = dict(tensors_in(self.module(*positional, **named)))
            node_rows.append(_rows_at(found, call.of_nodes, int(sizes[lot].sum()), device))
            rows = _rows_at(found, call.of_graphs, len(lot), device)
            graph_rows = graph_rows.index_copy(0, to_tensor(lot, torch.float32, device), rows)
        graph_of = to_tensor(np.repeat(np.arange(len(graphs)), sizes), torch.float32, device)
        outputs: tuple[Tensor, Tensor] = self.heads(torch.cat(node_rows), graph_rows, graph_of)
        return outputs

    def train(self, batches: list[Supervised], epoch: int, cancelled: Callable[[], bool]) -> None:
        with self._guarded(epoch):
            super().train(batches, epoch, cancelled)

    def _loss(self, epoch: int) -> Callable[[Supervised], Tensor]:
        return lambda given: self.problem.loss_of(self._outputs(given.graphs), given)

    def evaluate(self, epoch: int) -> Scores | None:
        with self._guarded(epoch):
            return super().evaluate(epoch)
        return None

    def _load_twin(self, weights: Mapping[str, Tensor]) -> None:
        self.twin.load(_under("module.", weights))
        self.twin.heads.load_state_dict(_under("heads.", weights))

    def _run_twin(self) -> tuple[Floats, tuple[Floats, Floats]]:
        try:
            return self.twin.run(self.problem.batch)
        except InputError as error:
            if self.best and "NaN or infinity" in str(error):  # it once worked, so it has diverged
                raise OverflowedError from error
            raise

    def _classify(self) -> tuple[Floats, Floats]:
        """What WL cannot tell apart gets one answer, where only rounding makes it differ."""
        vectors, outputs = self._run_twin()
        logits, classes = outputs[0 if self.card.of_nodes else 1], self.problem.stable_classes
        leaders = logits[first_members(classes)[classes]]
        close = row_scales(logits - leaders) <= _ROUNDING * row_scales(leaders)
        return vectors, np.where(close[:, None], leaders, logits)

    def _regress(self) -> list[Floats]:
        return list(self._run_twin()[1])

    def _file(self, weights: Mapping[str, Tensor]) -> bytes:
        self._load_twin(weights)
        card = self.card.model_copy(update={"heads": self.twin.heads.vector()})
        return saved.save(card, _under("module.", weights), self.problem.training_graphs)

    def state(self) -> tuple[Any, ...]:
        return super().state() if self._ready else ()

    def restore(self, state: tuple[Any, ...]) -> None:
        if self._ready and state:
            super().restore(state)


def _rows_at(
    found: Mapping[str, Tensor], place: str | None, count: int, on: torch.device
) -> Tensor:
    if place is None:
        return torch.zeros(count, 0, device=on)
    out = found.get(place)
    if out is None or (count > 1 and out.shape[:1] != (count,)):
        raise InputError("its output has another shape in training mode than in eval mode.")
    return out.reshape(count, -1).float()


def _under(prefix: str, weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {name.removeprefix(prefix): w for name, w in weights.items() if name.startswith(prefix)}
