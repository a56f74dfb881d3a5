"""Setting up on other machines, and `doctor`."""

import json
import shutil
import signal
import subprocess
import sys
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
import torch

import gnnviz
from gnnviz.api import checkup
from gnnviz.cli import main
from scripts.environment import pip_arguments
from tests.support.app import ROOT, Server
from tests.test_device import pretend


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
    monkeypatch.setattr(checkup, "_worker_fault", lambda: None)
    monkeypatch.setattr(checkup, "_losses", lambda device: [0.7 if device == "cpu:0" else 0.3])
    monkeypatch.setattr(shutil, "which", lambda _: "nvidia-smi")
    monkeypatch.setattr(torch.version, "cuda", None)
    pretend(monkeypatch, False, False)
    found = gnnviz.doctor()
    assert (found.ok, "losses" in found.devices[0].problem) == (False, True)
    assert "built for the CPU alone" in found.notes[0]


@pytest.mark.parametrize("words", ["compare p3 c3", "census atlas --method gin", "train hubs"])
def test_too_many_layers_are_refused_before_torch_is_loaded(words):
    code = f"from gnnviz.cli import main; import sys; main({[*words.split(), '--layers', '33']})"
    command = [sys.executable, "-c", f"{code}; print('torch' in sys.modules)"]
    done = subprocess.run(command, cwd=ROOT, input="", capture_output=True, text=True)
    assert (done.stdout.strip(), "to 32, not 33" in done.stderr) == ("False", True)


def test_a_server_refuses_a_long_link_in_words_and_ends_quietly_on_ctrl_c():
    with Server() as server:
        with pytest.raises(HTTPError) as refusal:
            build_opener(ProxyHandler({})).open(f"{server.url}/?w=1.{'a' * 300_000}")
        assert "the limit is 60,000" in refusal.value.read().decode()
        if sys.platform != "win32":  # where one process cannot send another a Ctrl-C
            server.process.send_signal(signal.SIGINT)
            server.process.wait(60)
            assert "Traceback" not in server.log
