"""Requests for the site's engine, and three ways to have them answered."""

import html
import json
import random
import re
import subprocess
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import networkx as nx
import numpy as np

from gnnviz.gallery import DEFAULT
from gnnviz.graphs.convert import from_networkx
from gnnviz.graphs.direction import following
from gnnviz.graphs.features import BUILT_IN
from gnnviz.lessons.files import catalogue
from gnnviz.models.aggregation.aggregators import AGGREGATORS
from gnnviz.models.architectures import PRESETS, presets
from gnnviz.views.shell.packing import as_json
from gnnviz.views.workspace import Workspace, from_example
from gnnviz.views.workspace.sent import for_browser
from gnnviz.website import bundle, runtime
from gnnviz.website.engine import lessons
from gnnviz.website.engine.answers import Engine
from tests.support.formulas import random_formula

MODELS = (*PRESETS, *(f"agg:{name}" for name in AGGREGATORS))
_WITH_STAND_INS = """
import json, sys, warnings
warnings.simplefilter("ignore")
sys.path.insert(0, sys.argv[1])
from gnnviz.website.engine import imports
imports.install({})
sys.meta_path.insert(0, sys.meta_path.pop())  # ahead of the libraries that are installed here
from gnnviz.website.engine.answers import Engine
course, requests = json.load(sys.stdin)
engine = Engine(course)
answers = [json.loads(engine.answer(*request)) for request in requests]
import scipy, torch
assert scipy.__file__.startswith(sys.argv[1]) and torch.__file__.startswith(sys.argv[1])
print(json.dumps(answers))
"""


@cache
def course():
    return lessons.to_json(catalogue())


@cache
def _usual():
    return from_example(DEFAULT)


def request(view, workspace=None, verb="results", **fields):
    sent = for_browser(workspace or _usual(), lambda graph: "large")
    return verb, as_json({"client": view.ljust(16), "view": view, "workspace": sent, **fields})


def random_workspace(seed, models, nodes=None):
    """Two graphs that differ in one edge at most, with arcs, loops, labels or weights by chance."""
    rng = random.Random(seed)
    n = nodes or rng.randint(2, 9)
    a = rng.choice([nx.Graph, nx.MultiGraph, nx.DiGraph, nx.MultiDiGraph])()
    labels, edge_values = rng.choice(["a", "aab"]), rng.choice([None, "xy", (0.5, 1.0, 2.0)])
    a.add_nodes_from((v, {"label": rng.choice(labels)}) for v in range(n))

    def add_edge(graph):
        values = {"value": rng.choice(edge_values)} if edge_values else {}
        graph.add_edge(rng.randrange(n), rng.randrange(n), **values)

    for _ in range(rng.randint(n, 2 * n)):
        add_edge(a)
    b = a.copy()
    b.remove_edge(*rng.choice(list(b.edges)))
    add_edge(b)
    direction = rng.choice(["in", "both"]) if a.is_directed() else None
    places = [[rng.randrange(1000), rng.randrange(700)] for _ in range(n)]
    graphs = (following(from_networkx(graph), direction) for graph in (a, b))
    return Workspace(
        tuple(replace(graph, positions=np.array(places, float)) for graph in graphs),
        presets(*models),
        features=rng.choice(["label", "label", *BUILT_IN]),
        edge_labels="value" if edge_values else None,
        seed=seed,
        round=rng.randint(1, 2),
        selection=rng.choice([(), ((0, 0), (1, 0)), ((0, 0), (0, 1))]),
        tests=("2-fwl",) if n < 10 and rng.random() < 0.2 else (),
    ).checked()


def random_boards(count):
    """Each preset and named aggregator is explained in turn, beside a random formula."""
    for seed in range(count):
        models = (MODELS[seed % len(MODELS)], f"agg:{random_formula(seed)}")
        yield request("explore", random_workspace(seed, models), panel="why")


def with_torch(requests):
    engine = Engine(course())
    return [json.loads(engine.answer(*one)) for one in requests]


def with_stand_ins(requests):
    folder = Path(bundle.__file__).with_name("stand_ins")
    command, given = [sys.executable, "-c", _WITH_STAND_INS, folder], [course(), requests]
    done = subprocess.run(command, input=json.dumps(given), capture_output=True, text=True)
    assert not done.stderr, done.stderr[-3000:]
    return json.loads(done.stdout)


def in_webassembly(calls, folder):
    """Each call is a method of the engine and its arguments, or "python" and an expression."""
    built = bundle.build(course())
    (folder / bundle.FOLDER).mkdir()
    for name, content in built.files.items():
        (folder / name).write_bytes(content)
    (folder / "manifest.json").write_text(json.dumps(built.manifest))
    (folder / "requests.json").write_text(json.dumps(calls))
    command = [runtime.program("node"), Path(__file__).with_suffix(".mjs"), folder]
    done = subprocess.run(command, capture_output=True, text=True)
    assert not done.returncode, done.stderr[-3000:]
    assert "Traceback" not in done.stderr, done.stderr[-3000:]
    return json.loads((folder / "answers.json").read_text("utf-8"))


def words(markup):
    """What is written, without the drawings, whose layouts and shades may differ."""
    return html.unescape(re.sub(r"<[^>]*>", " ", re.sub(r"<svg.*?</svg>", "", markup))).split()


def comparable(answer):
    """An answer's verdicts, classes and sentences. A plot's points may differ by a reflection."""
    if isinstance(answer, list):
        return list(map(comparable, answer))
    if not isinstance(answer, dict):
        return answer
    return {
        name: words(value) if name in ("panel", "markup") else comparable(value)
        for name, value in answer.items()
        if name not in ("points", "positions", "query")
    }
