import subprocess
import sys

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch_geometric.nn import GCNConv

from gnnviz import InputError, census, compare
from gnnviz import devices as device
from gnnviz.models.aggregation.aggregators import AGGREGATORS
from gnnviz.models.architectures import PRESETS, preset
from gnnviz.models.architectures.nn.predictor import Predictor
from gnnviz.models.embeddings import forward
from gnnviz.models.embeddings.user_module import deterministic
from gnnviz.studies.training import saved
from gnnviz.studies.training.problem import Problem
from gnnviz.studies.training.race import Race
from tests.support.app import ROOT
from tests.support.graphs import batch_of, partition, random_graph, relabelled
from tests.support.training import plan_of, train

gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA GPU")


@pytest.fixture
def batch():
    graphs = [random_graph(seed, 30) for seed in range(10)]
    return batch_of(
        *graphs, *(relabelled(g, 0) for g in graphs), features="label", edge_labels="bond"
    )


@gpu
@pytest.mark.parametrize("name", [*PRESETS, *(f"agg:{name}" for name in list(AGGREGATORS)[1:])])
def test_the_gpu_agrees_with_the_cpu(batch, name):
    on_cpu, on_gpu = (forward.run(batch, preset(name), 4, device=d) for d in ("cpu", "cuda"))
    assert on_gpu.device.type == "cuda"
    for ours, theirs in zip(on_cpu.levels, on_gpu.levels, strict=True):
        assert partition(ours.classes) == partition(theirs.classes)
        np.testing.assert_allclose(ours.embeddings, theirs.embeddings, rtol=1e-7, atol=1e-8)


@gpu
@pytest.mark.parametrize("task", ["hubs", "karate", "neighbour-max"])
def test_training_on_the_gpu_follows_the_cpu(task):
    on_cpu, on_gpu = (
        train(task, "gin", "pna", epochs=1, device=d, learning_rate=1e-4) for d in ("cpu", "cuda")
    )
    assert on_gpu.overviews[0].device.startswith("GPU")
    for ours, theirs in zip(on_cpu.epochs[-1].scores, on_gpu.epochs[-1].scores, strict=True):
        assert ours["train"].loss == pytest.approx(theirs["train"].loss, rel=0.02)


@gpu
def test_the_gpus_noise_separates_nothing():
    result = compare("decalin", "bicyclopentyl", "gin-injective", layers=20, device="cuda")
    assert (result.device, result.verdict, result.classes[-1]) == ("cuda", "wl-limit", 3)


@pytest.mark.slow
@pytest.mark.skipif(
    sys.platform != "linux", reason="the pretend GPU is only known to work on Linux"
)
def test_everything_runs_on_a_pretend_gpu():
    command = [sys.executable, "-m", "pytest", "-q", "tests/support/on_pretend_gpu.py"]
    done = subprocess.run(command, cwd=ROOT, input="", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("name", PRESETS)
def test_no_tensor_is_made_on_the_default_device(batch, name):
    with torch.device("meta"):
        inside = forward.run(batch, PRESETS[name], 2, seed=4321, device="cpu")
    forward._layer.cache_clear()
    outside = forward.run(batch, PRESETS[name], 2, seed=4321, device="cpu")
    assert np.array_equal(inside.levels[2].embeddings, outside.levels[2].embeddings)


def pretend(monkeypatch, cuda, mps):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: int(cuda))
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)


@pytest.mark.parametrize(
    ("cuda", "mps", "best"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")]
)
def test_auto_takes_the_best(monkeypatch, cuda, mps, best):
    pretend(monkeypatch, cuda, mps)
    assert device.resolve("auto").type == best
    assert device.resolve("auto", device.GPU_SIZE - 1).type == "cpu"


def test_a_missing_device_is_an_error(monkeypatch):
    pretend(monkeypatch, False, False)
    with pytest.raises(InputError, match="'cuda' is not available"):
        compare("p3", "c3", device="cuda")


def test_mps_inspects_on_the_cpu(monkeypatch):
    pretend(monkeypatch, False, True)
    result = compare("p3", "c3", device="mps")
    assert result.device == "cpu"
    assert "no float64" in result.notes[0]


def test_running_out_of_gpu_memory_falls_back_with_a_note(monkeypatch):
    def work(on):
        if on.type == "cuda":
            raise torch.OutOfMemoryError
        return on.type

    pretend(monkeypatch, True, False)
    monkeypatch.setattr(device, "fault_of", lambda _: None)
    placed = device.in_float64("auto", device.GPU_SIZE, work)
    assert placed.value == "cpu"
    assert "out of memory" in placed.note


@pytest.mark.parametrize("task", ["hubs", "karate", "neighbour-max"])
def test_training_is_the_same_under_a_second_name_for_the_device(task):
    """Tensors that are sent to "cpu:0" say "cpu", as those sent to "cuda" say "cuda:0"."""
    usual, other = (train(task, "gin", "pna", epochs=2, device=d) for d in ("cpu", "cpu:0"))
    assert [epoch.scores for epoch in other.epochs] == [epoch.scores for epoch in usual.epochs]
    assert other.epochs[-1].scores != other.epochs[0].scores


def test_comparing_is_the_same_under_a_second_name_for_the_device():
    names = ("cpu", "cpu:0")
    for model in ("pna", GCNConv(1, 4)):
        usual, other = (compare("p6", "p3+c3", model, device=name) for name in names)
        assert (usual.gap, other.device) == (other.gap, "cpu:0")
        usual, other = (census("trees", model, layers=2, device=name) for name in names)
        assert (usual.by_layer, other.device) == (other.by_layer, "cpu:0")
    trained = saved.load(train("hubs", "gin", epochs=1).outcomes(0)[0].saved)
    plain = batch_of(random_graph(0), random_graph(1))
    assert np.array_equal(*(trained.classify(trained.run(plain, name))[1] for name in names))


@pytest.mark.skipif(torch.cuda.is_available(), reason="it needs a GPU that does not work")
def test_a_gpu_that_is_listed_but_unusable_gives_way_to_the_cpu(monkeypatch):
    pretend(monkeypatch, True, False)
    assert compare("p3", "c3").notes == ()  # so small a graph never tries it
    for result in (compare("p3", "c3", device="cuda"), census("trees", "gin", layers=1)):
        assert result.device == "cpu"
        assert "The GPU cannot be used, so this ran on the CPU. torch says" in result.notes[0]
    overview = Race(plan_of("hubs", "gin", device="auto", batch_size=4096)).step().overview
    assert (overview.device, "cannot be used" in overview.notes[0]) == ("CPU", True)


@pytest.mark.parametrize("task", ["hubs", "karate", "neighbour-max"])
def test_a_training_step_never_waits_for_the_device(task):
    """Tensors on the meta device hold no numbers, so reading one back is an error."""
    meta, race = torch.device("meta"), Race(plan_of(task, "gin"))
    problem = Problem(race.task, race.batch, race.plan.settings, 0, meta)
    given = problem.mini_batches(1)[0]
    for spec in PRESETS.values():
        network = Predictor(problem.card(spec).shape, 0).float().to(meta)
        loss = problem.loss(network, given)
        loss.backward()
        assert loss.is_meta


class UnorderedSums(TorchDispatchMode):
    """Adds scattered rows in a new order each time, as CUDA does unless it is told not to."""

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        adds = func.overloadpacket.__name__.rstrip("_") in ("scatter_add", "index_add")
        if adds and not torch.are_deterministic_algorithms_enabled():
            out, axis, index, rows = args
            order = torch.from_numpy(np.random.default_rng().permutation(len(rows)))
            args = (out, axis, index[order], rows[order])
        return func(*args, **(kwargs or {}))


@pytest.mark.parametrize("name", PRESETS)
def test_the_order_of_scatter_sums_changes_no_bit_of_a_presets_embeddings(batch, name):
    with UnorderedSums():
        first, second = (forward.run(batch, PRESETS[name], 3, device="cpu") for _ in range(2))
    assert np.array_equal(first.levels[3].embeddings, second.levels[3].embeddings)


def test_on_a_gpu_a_users_module_gets_deterministic_sums():
    conv, x, arcs = GCNConv(3, 8), torch.randn(30, 3), torch.randint(30, (2, 400))
    with UnorderedSums(), torch.no_grad():
        assert not torch.equal(conv(x, arcs), conv(x, arcs))
        with deterministic(torch.device("cuda")):
            assert torch.equal(conv(x, arcs), conv(x, arcs))
    assert not torch.are_deterministic_algorithms_enabled()


def test_a_users_module_is_unchanged_even_if_its_lambdas_hold_it():
    class Model(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.conv, self.norm = GCNConv(-1, 4), torch.nn.BatchNorm1d(4)
            self.block = lambda x, arcs: self.norm(self.conv(x, arcs))

        def forward(self, x, arcs):
            return self.block(x, arcs)

    model = Model()
    assert compare("p4", "claw", model).verdict == "separated"
    assert torch.nn.parameter.is_lazy(model.conv.lin.weight)
    assert (model.training, model.norm.num_batches_tracked) == (True, 0)
