"""`doctor`: whether this machine's workers and devices do what gnnviz needs."""

import shutil
import sys
from dataclasses import dataclass, replace

import numpy as np

from gnnviz.api.compare import compare
from gnnviz.jobs.pool import Pool
from gnnviz.jobs.queues import uninterrupted
from gnnviz.models.architectures import presets
from gnnviz.studies.training.catalogue import TASKS
from gnnviz.studies.training.plan import Plan

_MODELS = ("gin", "pna")
_JOB_SECONDS = 180
_LOSS_TOLERANCE = 0.05  # relative; training is in float32, which each device rounds in its own way
_REINSTALL = "Delete the .venv folder and start again, or reinstall gnnviz in a new environment."
_GPU_BUILD = "Install the build of torch for your GPU, as https://pytorch.org/get-started shows"


@dataclass(frozen=True)
class DeviceCheck:
    """`agrees` says whether the device gave the CPU's results, and `problem` why not."""

    name: str
    agrees: bool
    problem: str | None = None


@dataclass(frozen=True)
class Checkup:
    """What `doctor` found.

    Attributes:
        ok: Whether every check passed.
        workers: Whether a worker process ran a job that imports RDKit and scikit-learn.
        devices: For each device, its `name`, whether it `agrees` with the CPU on a comparison and
            a short training, and any `problem`.
        notes: What to do about each failure, and about a GPU that torch does not see.
    """

    ok: bool
    workers: bool
    devices: tuple[DeviceCheck, ...]
    notes: tuple[str, ...]


def doctor() -> Checkup:
    """Check that a worker process runs, and that every device gives the CPU's results."""
    notes = []
    if fault := _worker_fault():
        notes.append(
            f"A worker failed, so the app cannot load files, train or run a census. {fault} "
            f"Let your antivirus program run {sys.executable}. If that is not it: {_REINSTALL}"
        )
    try:
        from gnnviz.devices import available

        devices = tuple(map(_check, available()))
    except (ImportError, OSError) as error:
        devices = (DeviceCheck("cpu", False, f"torch does not load: {error}."),)
    else:
        notes += _unseen_gpu()
    for device in devices:
        if not device.agrees:
            notes.append(f"{device.name}: {device.problem} {_cure(device.name)}")
    ok = not fault and all(device.agrees for device in devices)
    return Checkup(ok, not fault, devices, tuple(notes))


def _cure(name: str) -> str:
    if name == "cpu":
        return _REINSTALL
    import torch

    from gnnviz.devices import too_old

    if too_old(torch.device(name)):
        return f"Pass --device cpu for now. {_GPU_BUILD}: those for older CUDA run on older cards."
    return f"Pass --device cpu for now. Update the GPU's driver. {_GPU_BUILD}."


def _worker_fault() -> str | None:
    pool = Pool(1, preload=["numpy"])
    try:
        job = pool.submit(uninterrupted, _use_libraries, seconds=_JOB_SECONDS)
        while not job.wait(0.2):  # on Windows, Ctrl-C does not interrupt a longer wait
            pass
    finally:
        pool.close()
    return job.error and job.error.partition(" The command")[0]


def _use_libraries() -> None:
    """Import the large libraries in a worker. Loading their DLLs is when one could hang."""
    from rdkit import Chem
    from sklearn.svm import SVC

    SVC().fit([[0], [Chem.MolFromSmiles("CCO").GetNumAtoms()]], [0, 1])


def _check(name: str) -> DeviceCheck:
    """The CPU is set against itself under a second name, which takes the path that a GPU's does."""
    import torch

    from gnnviz.devices import fault_of

    other = "cpu:0" if name == "cpu" else name
    try:
        problem = fault_of(torch.device(other)) or _disagreement(other)
    except Exception as error:
        problem = f"It failed with {type(error).__name__}: {' '.join(str(error).split())[:200]}."
    return DeviceCheck(name, not problem, problem)


def _disagreement(device: str) -> str | None:
    for model in _MODELS:
        ours, theirs = (compare("p6", "p3+c3", model, device=on) for on in ("cpu", device))
        a, b = (np.vstack(result.embeddings[-1]) for result in (ours, theirs))
        if ours.verdict != theirs.verdict or not np.allclose(a, b, 1e-7, 1e-8):
            return f"Its embeddings for {model} differ from the CPU's."
    if not np.allclose(_losses(device), _losses("cpu"), _LOSS_TOLERANCE, 0):
        return "Its losses after a short training differ from the CPU's."
    return None


def _losses(device: str) -> list[float]:
    from gnnviz.studies.training.race import Race

    settings = replace(TASKS["karate"].settings, epochs=10, learning_rate=0.002)
    race = Race(Plan("karate", presets(*_MODELS), settings, "degree", device=device))
    epochs = [race.step() for _ in range(settings.epochs + 1)]
    return [scores["train"].loss if scores else np.nan for scores in epochs[-1].scores]


def _unseen_gpu() -> list[str]:
    """NVIDIA's driver brings the program nvidia-smi."""
    import torch

    if torch.cuda.is_available() or not shutil.which("nvidia-smi"):
        return []
    if torch.version.cuda:
        return [
            f"This machine has NVIDIA's driver, but torch's build for CUDA {torch.version.cuda} "
            f"finds no GPU. Update the driver, or check CUDA_VISIBLE_DEVICES. {_GPU_BUILD}."
        ]
    return [
        f"This machine has NVIDIA's driver, but torch {torch.__version__} is built for the CPU "
        f"alone, as PyPI's is on Windows. {_GPU_BUILD}, after this: "
        f'"{sys.executable}" -m pip uninstall torch'
    ]
