"""Each way of starting the app opens it, on loopback only."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv

import psutil
import pytest
from playwright.sync_api import expect

from tests.support.app import ROOT, Server
from tests.support.explore import Explore

pytestmark = pytest.mark.slow


def run(*command, cwd=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def check(server, page):
    app = Explore(page, f"{server.url}/?example=hexagon-vs-triangles")
    expect(app.answer).to_contain_text("Yet the graphs differ")  # which a worker found
    process = psutil.Process(server.process.pid)
    sockets = [s for p in (process, *process.children()) for s in p.net_connections()]
    assert {address.ip for s in sockets for address in (s.laddr, s.raddr) if address} == {
        "127.0.0.1"
    }


def test_streamlit_run(new_page):
    command = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.port", "{port}"]
    with Server(command=command) as server:
        check(server, new_page())


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout(source, tmp_path, new_page):
    """The new environment borrows this one's dependencies, and nothing of the project."""
    if source == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT)
        target = next(tmp_path.glob("*.whl"))
    elif (ROOT / ".git").exists():
        target = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    home = tmp_path / "env"
    venv.create(home, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    with open(f"{paths['purelib']}/borrowed.pth", "w") as file:
        file.write(sysconfig.get_path("purelib"))
    python = shutil.which("python", path=paths["scripts"])
    run(python, "-m", "pip", "install", "--no-index", "--no-build-isolation", target, cwd=tmp_path)

    assert str(home) in run(python, "-c", "import gnnviz; print(gnnviz.__file__)", cwd=tmp_path)
    gnnviz = shutil.which("gnnviz", path=paths["scripts"])
    assert json.loads(run(gnnviz, "doctor", "--json", cwd=tmp_path))["ok"]
    run(gnnviz, "export", "p4", "claw", "-o", "board.html", cwd=tmp_path)
    Explore(new_page(), (tmp_path / "board.html").as_uri()).has_verdicts("separated", "separated")
    command = [gnnviz, "--no-browser", "--port", "{port}"]
    with Server(command=command, cwd=tmp_path, env={"PYTHONPATH": ""}) as server:
        check(server, new_page())
