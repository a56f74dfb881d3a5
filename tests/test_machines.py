"""Setting up on other machines, and `doctor`."""

import json
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import venv
import zipfile
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
import torch

import gnnviz
from gnnviz import devices
from gnnviz.api import doctor
from gnnviz.cli import main
from scripts import environment
from scripts.environment import pip_arguments
from tests.support.app import ROOT, Server
from tests.test_device import pretend

PINS = (ROOT / "requirements.txt").read_text("utf-8")
linux = pytest.mark.skipif(sys.platform != "linux", reason="only there does torch bring CUDA")


def test_the_tested_versions_are_installed_where_they_are_built():
    for built in ([(2, 14, 0), (2, 13, 0)], None):
        assert pip_arguments("requirements.txt", built) == ["-r", str(ROOT / "requirements.txt")]


@pytest.mark.parametrize("built", [[(2, 11, 0), (2, 10, 0)], [(2, 16, 0), (2, 15, 0)]])
def test_elsewhere_the_supported_ranges_are(built):
    arguments = pip_arguments("requirements-dev.txt", built)
    assert {"torch>=2.11", "pytest"} <= set(arguments)
    assert "pytest" not in pip_arguments("requirements.txt", built)


@pytest.mark.parametrize("built", [[(2, 2, 2)], []])
def test_a_machine_without_torch_is_told_so(built):
    with pytest.raises(SystemExit, match=r"needs torch 2\.11 or newer.*Nothing was downloaded"):
        pip_arguments("requirements.txt", built)


@pytest.fixture
def index(tmp_path, monkeypatch):
    """A folder as the CPU index, and a Linux machine with no driver and an empty environment."""
    version = f"{environment._spelt(environment._torch_in(PINS))}+cpu"
    (folder := tmp_path / "index/torch").mkdir(parents=True)
    with zipfile.ZipFile(folder / (name := f"torch-{version}-py3-none-any.whl"), "w") as wheel:
        for part, text in {
            "METADATA": f"Metadata-Version: 2.1\nName: torch\nVersion: {version}\n",
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            "RECORD": "",
        }.items():
            wheel.writestr(f"torch-{version}.dist-info/{part}", text)
    (folder / "index.html").write_text(f'<!doctype html><a href="{name}">{name}</a>')
    venv.create(home := tmp_path / "env", symlinks=os.name != "nt")
    (borrowed := tmp_path / "borrowed").mkdir()
    shutil.copytree(os.path.join(sysconfig.get_path("purelib"), "pip"), borrowed / "pip")
    for variable in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(variable)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_DISABLE_PIP_VERSION_CHECK", "1")
    monkeypatch.setenv("PYTHONPATH", str(borrowed))
    monkeypatch.setenv("GNNVIZ_TORCH_INDEX", folder.parent.as_uri())
    monkeypatch.setattr(environment, "PYTHON", str(home / environment.BIN.name / "python"))
    monkeypatch.setattr(environment, "_has_nvidia_driver", lambda: False)
    return folder


@pytest.mark.slow
@linux
def test_without_a_driver_the_cpu_build_is_announced_and_installed_once(index, capfd):
    environment.prepare_torch([])
    said = capfd.readouterr().out
    assert said.index("0.2 GB") < said.index("Successfully installed torch-")
    assert "CUDA" not in said
    environment.prepare_torch([])
    assert capfd.readouterr().out == ""


@pytest.mark.slow
@linux
@pytest.mark.parametrize("why", ["has NVIDIA's driver", "cannot be had", "is empty"])
def test_otherwise_the_size_of_cuda_is_announced(why, index, monkeypatch, capfd):
    if "driver" in why:
        monkeypatch.setattr(environment, "_has_nvidia_driver", lambda: True)
    elif "empty" in why:
        monkeypatch.setenv("GNNVIZ_TORCH_INDEX", "")
    else:
        shutil.rmtree(index)
    environment.prepare_torch([])
    said = capfd.readouterr().out
    assert (why in said, "2.7 GB" in said, environment._installed_torch()) == (True, True, ())


@pytest.mark.skipif(torch.cuda.is_available(), reason="it needs a GPU that does not work")
@pytest.mark.parametrize(("capability", "is_old"), [((6, 1), True), ((7, 5), False)])
def test_doctor_says_when_a_card_is_too_old(capability, is_old, monkeypatch):
    pretend(monkeypatch, True, False)
    monkeypatch.setattr(doctor, "_worker_fault", lambda: None)
    monkeypatch.setattr(doctor, "_disagreement", lambda _: None)
    monkeypatch.setattr(devices, "_lasting_fault", devices._lasting_fault.__wrapped__)
    monkeypatch.setattr(torch.version, "cuda", "13.0")
    monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: ["sm_100", "sm_75", "compute_120"])
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: capability)
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda _: "GTX 1080")
    (note,) = gnnviz.doctor().notes
    assert ("GTX 1080 is too old" in note and "6.1, and this build needs 7.5" in note) is is_old
    assert ("Update the GPU's driver" in note) is not is_old


@pytest.mark.slow
def test_doctor_passes_here(capsys):
    assert main(["doctor", "--json"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert record["workers"] is True
    assert record["devices"][-1] == {"name": "cpu", "agrees": True, "problem": None}


@pytest.mark.skipif(torch.cuda.is_available(), reason="it needs a GPU that does not work")
def test_doctor_says_what_to_do_about_failures(monkeypatch, tmp_path, capsys):
    (tmp_path / "sklearn.py").write_text("raise ImportError('DLL load failed')")
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])  # for the worker
    pretend(monkeypatch, True, False)
    assert main(["doctor"]) == 1
    said = capsys.readouterr().out
    for words in ("Workers: FAILED", "DLL load failed", "cuda: FAILED", "--device cpu", "cpu: ok"):
        assert words in said


def test_doctor_notices_a_device_that_trains_wrongly_and_a_gpu_that_torch_lacks(monkeypatch):
    monkeypatch.setattr(doctor, "_worker_fault", lambda: None)
    monkeypatch.setattr(doctor, "_losses", lambda device: [0.7 if device == "cpu:0" else 0.3])
    monkeypatch.setattr(shutil, "which", lambda _: "nvidia-smi")
    monkeypatch.setattr(torch.version, "cuda", None)
    pretend(monkeypatch, False, False)
    found = gnnviz.doctor()
    assert (found.ok, "losses" in found.devices[0].problem) == (False, True)
    assert "built for the CPU alone" in found.notes[0]


@pytest.mark.slow
@pytest.mark.parametrize("words", ["compare p3 c3", "census atlas --method gin", "train hubs"])
def test_too_many_layers_are_refused_before_torch_is_loaded(words):
    code = f"from gnnviz.cli import main; import sys; main({[*words.split(), '--layers', '33']})"
    command = [sys.executable, "-c", f"{code}; print('torch' in sys.modules)"]
    done = subprocess.run(command, cwd=ROOT, input="", capture_output=True, text=True)
    assert (done.stdout.strip(), "to 32, not 33" in done.stderr) == ("False", True)


@pytest.mark.slow
def test_a_server_refuses_a_long_link_in_words_and_ends_quietly_on_ctrl_c():
    with Server() as server:
        with pytest.raises(HTTPError) as refusal:
            build_opener(ProxyHandler({})).open(f"{server.url}/?w=1.{'a' * 300_000}")
        assert "the limit is 60,000" in refusal.value.read().decode()
        if sys.platform != "win32":  # where one process cannot send another a Ctrl-C
            server.process.send_signal(signal.SIGINT)
            server.process.wait(60)
            assert "Traceback" not in server.log
