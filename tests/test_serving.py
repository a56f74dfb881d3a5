"""A real server: the names that it answers to, its open files, and nginx in front of it."""

import base64
import http.client
import re
import shutil
import socket
import ssl
import subprocess
import sys
from contextlib import ExitStack, closing, suppress

import pytest

from gnnviz import limits
from tests.support.app import ROOT, Server, free_port
from tests.test_jobs import until

UPGRADE = {
    "connection": "upgrade",
    "upgrade": "websocket",
    "sec-websocket-version": "13",
    "sec-websocket-key": base64.b64encode(bytes(16)).decode(),
}


@pytest.fixture(scope="module")
def server():
    """Where there is such a limit, it starts with the open files that a Mac's shell allows."""
    server = Server("--public-url", "https://gnn.example.edu")
    if sys.platform != "win32":
        server.command = ["sh", "-c", 'ulimit -Sn 256 && exec "$@"', "sh", *server.command]
    with server:
        yield server
        assert "Traceback" not in server.log


def connect(server):
    return closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=60))


def ask(connection, path, method="GET", /, **headers):
    body = b'{"client": "", "seconds": 0}' if method == "POST" else None
    connection.request(method, path, body, headers)
    return connection.getresponse()


def statuses(server, host):
    """Of a page, the views' route and the websocket, as a page at that name would ask for them."""
    headers = {"host": host, "origin": f"http://{host}", "content-type": "application/json"}
    headers["gnnviz-visitor"] = "someone"
    requests = [("/", "GET", {}), ("/_view/wait", "POST", {}), ("/_stcore/stream", "GET", UPGRADE)]
    found = []
    for path, method, more in requests:
        with connect(server) as connection:
            found.append(ask(connection, path, method, **headers, **more).status)
    return found


@pytest.mark.parametrize("host", ["localhost:8501", "127.0.0.1:1", "[::1]:2", "gnn.example.edu"])
def test_it_answers_to_its_own_names(server, host):
    assert statuses(server, host) == [200, 200, 101]


@pytest.mark.parametrize("host", ["other.example:8501", "localhost.other.example", "192.0.2.1"])
def test_it_answers_to_no_other(server, host):
    assert statuses(server, host) == [403, 403, 403]
    with connect(server) as connection:
        assert "--public-url" in ask(connection, "/", host=host).read().decode()


@pytest.mark.slow
def test_more_names_can_be_listed():
    with Server(env={"STREAMLIT_SERVER_ALLOWED_HOSTS": "a.example b.example"}) as server:
        assert statuses(server, "b.example") == [200, 200, 101]
        assert statuses(server, "c.example") == [403, 403, 403]


def test_a_hundred_visits_at_once(server):
    with ExitStack() as visits:
        for _ in range(100):
            connection = visits.enter_context(connect(server))
            assert visits.enter_context(ask(connection, "/_stcore/stream", **UPGRADE)).status == 101
        assert statuses(server, "localhost") == [200, 200, 101]


@pytest.fixture
def nginx(server, tmp_path):
    """Runs the block in docs/hosting.md, on our ports and files. Gives a way to connect to it."""
    if not (shutil.which("nginx") and shutil.which("openssl")):
        pytest.skip("needs nginx and openssl")
    port, docs = free_port(), (ROOT / "docs/hosting.md").read_text("utf-8")
    block = re.search(r"```nginx\n(.*?)```", docs, re.S)[1]
    block = re.sub(r"/etc/\w+/", f"{tmp_path}/", block).replace(":8501", f":{server.port}")
    block = block.replace("listen 443", f"listen 127.0.0.1:{port}")
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=gnn -keyout gnn.key -out gnn.pem"
    subprocess.run(certify.split(), cwd=tmp_path, check=True, capture_output=True)
    (tmp_path / "students").write_text("ann:{PLAIN}secret\n")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (tmp_path / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}\n"
        f"http {{ access_log off; {folders}\n{block} }}"
    )
    trust = ssl.create_default_context(cafile=tmp_path / "gnn.pem")
    trust.check_hostname = False

    def listens():
        assert process.poll() is None
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    with subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf"]) as process:
        try:
            until(listens)
            yield lambda: closing(http.client.HTTPSConnection("127.0.0.1", port, context=trust))
        finally:
            process.terminate()


def test_the_documented_proxy_passes_the_longest_link_and_the_websocket(nginx):
    link = "?w=" + "a" * limits.LINK_CHARACTERS
    site = {"host": "gnn.example.edu", "origin": "https://gnn.example.edu"}
    login = {"authorization": "Basic " + base64.b64encode(b"ann:secret").decode()}
    for path, headers, status in [
        ("/", {}, 401),
        (f"/{link}", login, 200),
        (f"/train{link}", login, 200),
        (f"/train/{link}", login, 301),
        ("/_stcore/stream", login | UPGRADE, 101),
    ]:
        with nginx() as connection:
            assert ask(connection, path, **site, **headers).status == status, path[:20]
