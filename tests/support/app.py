"""A real server on loopback, and Chromium to drive it."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

import psutil

from scripts import chromium

ROOT = Path(__file__).resolve().parents[2]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    """Runs `command`, in which {port} stands for a free port."""

    def __init__(self, *flags, command=None, cwd=ROOT, env=None, base=""):
        self.port, self.base = free_port(), base
        self.url = f"http://127.0.0.1:{self.port}{base}"
        serve = [sys.executable, "-m", "gnnviz", "serve", "--no-browser", "--port", "{port}"]
        self.command = [
            str(w).replace("{port}", str(self.port)) for w in [*(command or serve), *flags]
        ]
        self.cwd, self.env = (
            cwd,
            {**os.environ, "STREAMLIT_SERVER_BASE_URL_PATH": base, **(env or {})},
        )

    def __enter__(self):
        self.output = tempfile.TemporaryFile()
        self.process = subprocess.Popen(
            self.command, cwd=self.cwd, env=self.env, stdout=self.output, stderr=self.output
        )
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            if self._healthy():
                return self
            time.sleep(0.2)
        self.process.kill()
        raise RuntimeError(f"The server did not start:\n{self.log}")

    def __exit__(self, *_):
        self.process.terminate()
        try:
            self.process.wait(30)
        finally:
            self.process.kill()
            self.output.close()

    def _healthy(self):
        try:
            with socket.create_connection(("127.0.0.1", self.port), timeout=60) as connection:
                connection.sendall(f"GET {self.base}/_stcore/health HTTP/1.0\r\n\r\n".encode())
                return b" 200 " in connection.recv(100)
        except OSError:
            return False

    def wait_until_loaded(self):
        """It listens before torch is loaded, and holds the requests of views until then."""
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request("POST", f"{self.base}/_view/wait")
            connection.getresponse().read()

    @contextmanager
    def stalled(self):
        """The workers stand still, so that a job cannot end before the test has acted on it."""
        workers = psutil.Process(self.process.pid).children(recursive=True)
        for worker in workers:
            with suppress(psutil.NoSuchProcess):
                worker.suspend()
        try:
            yield
        finally:
            for worker in workers:
                with suppress(psutil.NoSuchProcess):
                    worker.resume()

    @property
    def log(self):
        self.output.seek(0)
        return self.output.read().decode(errors="replace")


def launch_options():
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    return {"executable_path": chromium.find(), "args": quiet}


@contextmanager
def browser():
    from playwright.sync_api import sync_playwright  # only the browser tests need it

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(**launch_options())
        yield launched
        launched.close()
