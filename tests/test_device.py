import numpy as np
import pytest
import torch

from gnnviz import InputError, compare
from gnnviz.analysis import forward
from gnnviz.nn import device
from gnnviz.specs import PRESETS
from tests.support.graphs import batch_of, partition, random_graph, relabelled
from tests.support.training import train

gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA GPU")


@pytest.fixture
def batch():
    graphs = [random_graph(seed, 30) for seed in range(10)]
    return batch_of(
        *graphs, *(relabelled(g, 0) for g in graphs), features="label", edge_labels="bond"
    )


@gpu
@pytest.mark.parametrize("name", PRESETS)
def test_the_gpu_agrees_with_the_cpu(batch, name):
    on_cpu, on_gpu = (forward.run(batch, PRESETS[name], 4, device=d) for d in ("cpu", "cuda"))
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
def test_the_gpu_is_the_default_and_its_noise_separates_nothing():
    result = compare("decalin", "bicyclopentyl", "gin-injective", layers=20)
    assert (result.device, result.verdict, result.classes[-1]) == ("cuda", "wl-limit", 3)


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


def test_a_missing_device_is_an_error(monkeypatch):
    pretend(monkeypatch, False, False)
    with pytest.raises(InputError, match="'cuda' is not available"):
        compare("p3", "c3", device="cuda")


def test_mps_inspects_on_the_cpu(monkeypatch):
    pretend(monkeypatch, False, True)
    result = compare("p3", "c3")
    assert result.device == "cpu"
    assert "no float64" in result.notes[0]


def test_running_out_of_gpu_memory_falls_back_with_a_note(monkeypatch):
    def work(on):
        if on.type == "cuda":
            raise torch.OutOfMemoryError
        return on.type

    pretend(monkeypatch, True, False)
    placed = device.in_float64("auto", work)
    assert placed.value == "cpu"
    assert "out of memory" in placed.note
