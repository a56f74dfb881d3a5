"""A visitor without a browser, who sends what a browser would: to Streamlit, then to the route."""

import gzip
import html
import json
import re
import secrets
import time
from collections import Counter
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import parse_qsl

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from gnnviz.app.cookie import COOKIE
from gnnviz.app.startup import ROUTE_ADDRESS

_PATIENCE = 120  # seconds


class Client:
    """One tab, on one page. `results` are the last that it was given."""

    def __init__(self, port, cookie, page, query):
        self.port, self.cookie, self.page = port, cookie, page
        self.name, self.results = secrets.token_hex(), {}
        opened = self._post("open", view=page, query=dict(parse_qsl(query)))
        assert not opened["problem"], opened["problem"]
        self.workspace, self.state = opened["states"]["explore"], opened["states"][page]

    def _post(self, verb, **body):
        headers = {"content-type": "application/json", "accept-encoding": "gzip"}
        sent = json.dumps({"client": self.name} | body)
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=_PATIENCE)) as connection:
            connection.request("POST", f"/{ROUTE_ADDRESS}/{verb}", sent, headers | self.cookie)
            reply = connection.getresponse()
            data = reply.read()
        assert reply.status == 200, data
        return json.loads(gzip.decompress(data) if reply.getheader("content-encoding") else data)

    def _ask(self, verb, **body):
        state = {} if self.page == "explore" else self.state
        return self._post(verb, view=self.page, state=state, workspace=self.workspace, **body)

    def refresh(self, panel=None):
        self.results = self._ask("results", panel=panel)
        assert 'class="gnnviz-problem"' not in self.markup, self.markup

    def act(self, *action):
        self.state = self._ask("act", action=action).get("state", self.state)
        self.refresh()

    def follow(self, done):
        """Ask again whenever the server says to, until `done()`."""
        deadline = time.monotonic() + 30 * _PATIENCE
        while not done():
            assert self.results["pending"], self.markup
            assert time.monotonic() < deadline
            self._post("wait", seconds=self.results["pending"])
            self.refresh()

    def load_figures(self):
        """The results of each view that is mounted inside this one, as a lesson's figure is."""
        for attribute in re.findall(r'data-mount="([^"]+)"', self.markup):
            mount = json.loads(html.unescape(attribute))
            body = {key: mount[key] for key in mount.keys() & {"place", "panel", "hidden"}}
            if mount["view"] == "explore":
                body |= {"workspace": mount["state"], "panel": mount["lesson"]["panel"]}
            else:
                body |= {"workspace": self.workspace, "state": mount["state"]}
            yield self._post("results", client=secrets.token_hex(), view=mount["view"], **body)

    @property
    def markup(self):
        return self.results.get("markup", "")

    @property
    def status(self):
        """Of the race on show."""
        found = re.search(r'class="field progress"><span>([^<]*)', self.markup)
        return found[1] if found else ""

    @property
    def progress(self):
        """The share of that race's epochs that are done."""
        return float(re.search(r'<progress value="([^"]+)', self.markup)[1])

    def edit(self, rng):
        """Add or remove a random edge of A, as when drawing. Returns the seconds to its results."""
        a = self.workspace["graphs"][0]
        edges = {tuple(edge) for edge in a["edges"]}
        a["edges"] = sorted(edges ^ {tuple(sorted(rng.sample(range(len(a["names"])), 2)))})
        start = time.perf_counter()
        self.refresh()
        seconds, columns = time.perf_counter() - start, self.results["columns"]
        degrees = Counter(node for edge in a["edges"] for node in edge)
        classes = columns[0]["rounds"][1]["numbers"][: len(a["names"])]
        pairs = {(degrees[node], number) for node, number in enumerate(classes)}
        assert len(pairs) == len(set(classes)), "The results are of another graph."
        assert all(column["rounds"] for column in columns), "A column is empty."
        return seconds


@contextmanager
def visit(port, page="explore", query=""):
    """A new browser's visit, once the page has its first results."""
    cookie = {"Cookie": f"{COOKIE}={secrets.token_urlsafe()}"}
    with connect(
        f"ws://127.0.0.1:{port}/_stcore/stream",
        subprotocols=["streamlit"],
        additional_headers=cookie,
        open_timeout=_PATIENCE,
        max_size=None,
        compression=None,
        proxy=None,
    ) as socket:
        rerun = BackMsg()
        rerun.rerun_script.page_name = "" if page == "explore" else page
        rerun.rerun_script.query_string = query
        socket.send(rerun.SerializeToString())
        while not ForwardMsg.FromString(socket.recv(_PATIENCE)).HasField("script_finished"):
            pass
        client = Client(port, cookie, page, query)
        client.refresh("why" if page == "explore" else None)
        yield client
