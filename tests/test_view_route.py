"""The route of the views, on a real server under a sub-path."""

import asyncio
import http.client
import json
import pickle
import secrets
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import pytest
from pydantic_core import to_json
from starlette.requests import Request

import gnnviz
from gnnviz import limits, replies
from gnnviz.app import route
from gnnviz.app import server as served
from gnnviz.errors import InputError
from gnnviz.graphs.convert import from_networkx
from gnnviz.graphs.document import document
from gnnviz.jobs.cancellation import never
from gnnviz.views.explore import worker_reply
from gnnviz.views.shell.host import Server as Shared
from gnnviz.views.workspace import from_example
from gnnviz.views.workspace.sent import for_browser
from tests.support.app import Server


@pytest.fixture(scope="module")
def server():
    with Server("--public-url", "https://gnn.example/gnn", base="/gnn") as running:
        yield running
        assert "Traceback" not in running.log


def post(server, verb, body, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=120)
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    try:
        headers = {"content-type": "application/json", "gnnviz-visitor": "someone", **headers}
        connection.request("POST", f"/gnn/_view/{verb}", data, headers)
        reply = connection.getresponse()
        text = reply.read().decode()
        if name := reply.getheader("gnnviz-file"):
            return name, text
    finally:
        connection.close()
    return reply.status, json.loads(text) if reply.status == 200 else text


def drawn(graph, **fields):
    return {
        **document(gnnviz.load(graph) if isinstance(graph, str) else from_networkx(graph)),
        **fields,
    }


def asking(a="p4", b="claw", panel=None, **workspace):
    """Each request names a board that the server has never heard of."""
    graphs = [side if isinstance(side, dict) else drawn(side) for side in (a, b)]
    whole = {"graphs": graphs, "models": [{"family": "gin"}], **workspace}
    return {"client": secrets.token_hex(16), "view": "explore", "workspace": whole, "panel": panel}


@pytest.mark.parametrize("seed", range(3))
def test_results_need_no_earlier_request_and_agree_with_networkx(server, seed):
    graphs = [nx.random_labeled_tree(9, seed=seed + 10 * g) for g in (0, 1)]
    status, reply = post(server, "results", asking(*graphs, depth=3))
    assert status == 200
    hashes = [
        node_hashes
        for graph in graphs
        for node_hashes in nx.weisfeiler_lehman_subgraph_hashes(graph, iterations=3).values()
    ]
    for k, now in enumerate(reply["columns"][0]["rounds"][1:]):
        theirs = [node_hashes[k] for node_hashes in hashes]
        together = set(zip(theirs, now["numbers"], strict=True))
        assert len(together) == len(set(theirs)) == len(set(now["numbers"]))


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"origin": "https://gnn.example"}, 200),
        ({"origin": "http://localhost:9000", "host": "localhost:9000"}, 200),
        ({"origin": "https://class.example", "host": "class.example"}, 403),
        ({"origin": "https://other.example"}, 403),
        ({"origin": "https://gnn.example.other.example"}, 403),
        ({"origin": "null"}, 403),
        ({"content-type": "text/plain"}, 403),
        ({"gnnviz-visitor": ""}, 403),
    ],
)
def test_only_our_own_pages_may_ask(server, headers, status):
    assert post(server, "results", asking(), **headers)[0] == status


@pytest.mark.parametrize(
    ("verb", "body", "cause"),
    [
        ("results", b"{", "The request"),
        ("results", asking(colour="red"), "colour"),
        ("results", asking(depth=33), "32"),
        ("results", asking(seed=-1), "seed"),
        ("results", asking(delta=0), "δ"),
        ("results", asking(models=[{"family": "gin"}] * 99), "models"),
        ("results", asking(models=[{"family": "none"}]), "none"),
        ("results", asking(drawn("p4", edges=[[0, 9]])), "edge"),
        ("results", asking(drawn(nx.empty_graph(limits.PAGE_NODES + 1))), "nodes"),
        ("results", asking({"kept": "nothing"}), "Load it again"),
        ("act", asking(), "The action"),
        ("act", asking() | {"action": {"example": "none"}}, "example"),
        ("act", asking() | {"action": {"graph": 0, "name": "zz"}}, "no node 'zz'"),
        ("vector", asking() | {"at": [1, 8]}, "no such"),
        ("results", asking() | {"view": "none"}, "no view 'none'"),
        ("results", asking() | {"view": "depth", "state": {"layer": 99}}, "layer"),
        ("act", asking() | {"view": "depth", "action": ["study"]}, "no action 'study'"),
        ("act", asking() | {"view": "depth", "action": ["drag", "a", 1]}, "integer"),
        ("act", asking() | {"view": "depth", "action": ["drag"]}, "argument"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_requests_name_their_cause(server, verb, body, cause):
    status, message = post(server, verb, body)
    assert (status, cause in message) == (422, True), message


def test_a_request_past_the_limit_and_an_unknown_one(server):
    status, message = post(server, "results", b" " * (limits.REQUEST_BYTES + 1))
    assert (status, f"{limits.REQUEST_BYTES:,} bytes" in message) == (413, True)
    assert post(server, "other", asking())[0] == 404


def test_why_gives_the_users_value_and_names_its_scaling(server):
    a = drawn("p4", node_attributes={"mass": [[300], [1], [2], [3]]}, features="mass")
    body = asking(a, a, "why", selection=[[0, 0], [1, 1]], round=1)
    panel = post(server, "results", body)[1]["panel"]
    assert "A:0 has <b>300</b>" in panel
    assert "scaled, as x / 512" in panel


@pytest.mark.parametrize("panel", ["why", "working", "trees", "embeddings", "kernel"])
def test_panels_keep_names_as_text_and_show_no_verdict_key(server, panel):
    names = [f"<u>{i}" for i in range(4)]
    a = drawn("p4", names=names, node_attributes={"<u>": names}, features="<u>")
    for k in (0, 1):
        reply = post(server, "results", asking(a, a, panel, round=k))[1]
        assert "<u>" not in reply["panel"]
        assert "<t" in reply["panel"] or "<svg" in reply["panel"]
        assert "isomorphic" not in reply["columns"][1]["badge"]


@pytest.mark.parametrize("example", ["moved-leaf", "edge-labels"])
def test_a_worker_gives_the_reply_that_the_server_would(server, example):
    workspace = from_example(example)
    sent = json.loads(to_json(for_browser(workspace, str)))
    ours = post(server, "results", asking(panel="why") | {"workspace": sent})[1]
    job = pickle.loads(pickle.dumps(workspace))
    theirs = json.loads(
        to_json(worker_reply.results(job, "auto", "why", never), inf_nan_mode="null")
    )
    del ours["menus"]["device"]
    assert theirs == {name: ours[name] for name in ours.keys() - {"query", "pending", "lost"}}
    assert worker_reply.results(from_example("hexagon-vs-triangles"), "cpu", None, never) == {}


def test_a_crowd_gets_the_answers_that_one_visitor_does(server):
    bodies = [asking(f"p{n}", f"c{n}", "why") for n in range(3, 15)]
    with ThreadPoolExecutor(len(bodies)) as threads:
        together = list(threads.map(lambda body: post(server, "results", body), bodies))
    assert together == [post(server, "results", body) for body in bodies]


def test_a_file_is_of_the_state_that_was_sent_with_the_click(server):
    for verdicts in (True, False):
        export = {"view": "export", "place": "dialog", "state": {"verdicts": verdicts}}
        name, svg = post(server, "act", asking() | export | {"action": ["save_figure", "svg"]})
        assert (name, "told apart" in svg) == ("figure.svg", verdicts)


def test_an_upload_is_only_its_own_visitors(server):
    binary = {"content-type": "application/octet-stream"}
    key = post(server, "upload?name=mine.txt", b"0 1\n1 2", **binary)[1]
    load = asking() | {"view": "load", "place": "dialog", "state": {"tab": "upload", "file": key}}
    while (reply := post(server, "results", load)[1])["pending"]:
        post(server, "wait", {"client": load["client"], "seconds": 20})
    assert "3 nodes, 2 edges" in reply["markup"]
    other = post(server, "results", load, **{"gnnviz-visitor": "another"})[1]
    assert "no longer holds that file" in other["markup"]


@pytest.mark.parametrize(("kind", "status"), [(InputError, 422), (KeyError, 500)])
def test_only_a_message_meant_for_users_reaches_the_page(monkeypatch, caplog, kind, status):
    def fail(*_):
        raise kind("The cause.")

    async def receive():
        return {"type": "http.request", "body": json.dumps(asking()).encode()}

    monkeypatch.setattr(replies, "reply", fail)
    monkeypatch.setattr(served, "shared", Shared)
    monkeypatch.setattr(served, "pool", lambda: None)
    headers = [(b"content-type", b"application/json"), (b"gnnviz-visitor", b"someone")]
    request = Request({"type": "http", "headers": headers, "path_params": {"verb": "act"}}, receive)
    with ThreadPoolExecutor() as other:  # Playwright may have a loop running on this thread
        answer = other.submit(asyncio.run, route.serve(request)).result()
    assert answer.status_code == status
    told, logged = b"The cause." in answer.body, "The cause." in caplog.text
    assert (told, logged) == (status == 422, status == 500)
