"""The site's engine gives what the app gives, and the app never uses its stand-ins."""

import ast
import gzip
import json
import os
import shutil
import sys
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import torch

from gnnviz import limits
from gnnviz.gallery import EXAMPLES
from gnnviz.graphs.convert import from_networkx
from gnnviz.lessons.files import catalogue
from gnnviz.models.architectures import presets
from gnnviz.pages import VIEWS
from gnnviz.studies.by_hand.exercise import LAYERS
from gnnviz.views.shell.assets import PACKAGE
from gnnviz.views.workspace import Workspace, from_example
from gnnviz.views.workspace.sent import for_browser
from gnnviz.website import bundle, runtime
from gnnviz.website.engine import answers, imports, views
from gnnviz.website.stand_ins import torch as stand_in
from tests.support.engine import (
    MODELS,
    comparable,
    course,
    in_webassembly,
    random_boards,
    random_workspace,
    request,
    with_stand_ins,
    with_torch,
    words,
)
from tests.support.site import go_offline


def of_every_tab():
    for name in ("aggregators", "scalers"):
        yield from (request(name, state={"tab": tab}) for tab in VIEWS[name].tabs)
    line_up = ["sum(x) / sqrt(d)", "softmax(x, t=3)", "median", "mean(abs(x - mean(x)))"]
    for tab in ("fool", "growth", "graph", "pair"):
        yield request("aggregators", state={"tab": tab, "line_up": line_up, "messages": "normal"})
    for layer in (*LAYERS, "agg:std"):
        for graph in ("paw", "0->1, 1->2, 2->2, 3->0"):
            yield request("by-hand", state={"model": layer, "graph": graph})


def of_dialogs():
    """The files are text, and are to be the same to the last byte."""
    for text in ("a b\nb c\nc a\nc d", "source,target\nÅsa,Bo\nBo,Cé", "digraph { a -> b }"):
        yield request("load", verb="act", state={"text": text}, action=["load", "A"])
    for action in (["save_figure", "svg"], ["save_figure", "tikz"], ["save_classes"]):
        yield request("export", verb="act", action=action)
    yield request("export", place="dialog")
    yield request("models", place="dialog")
    yield request("share", place="dialog", address="https://example.org/gnn/explore.html")


def of_challenges():
    """Each as it starts, and with its solution."""
    for name, entry in catalogue().items():
        for number, step in enumerate(entry.lesson.steps, 1):
            for figure in (step.figure, step.solved) if step.challenge else ():
                key, board = f"{name}/{number}/0", figure.view == "graphs"
                shown = for_browser(figure.workspace, str) if board else figure.state
                state = {"lesson": name, "step": number, "attempts": {key: {"checked": True}}}
                state["figure"] = {"key": key, "state": shown}
                yield request("lessons", state=state, panel="main")


def assert_same(requests, found):
    for (_, body), theirs, ours in zip(requests, with_torch(requests), found, strict=True):
        assert theirs.keys() & {"reply", "file"}, (body, theirs)
        assert comparable(ours) == comparable(theirs), body


def test_every_layer_and_view_runs_on_the_stand_ins_as_on_torch():
    requests = [*random_boards(len(MODELS)), *of_every_tab(), *of_dialogs()]
    assert_same(requests, with_stand_ins(requests))


@pytest.mark.slow
def test_webassembly_gives_the_same_verdicts_classes_and_sentences_as_torch(tmp_path):
    """The large boards are for NumPy's indices, which have 32 bits there."""
    gallery = (replace(from_example(name), round=2) for name in EXAMPLES)
    sizes = ((1, 30), (2, 60), (3, 300), (4, limits.PAGE_NODES))
    large = (random_workspace(seed, ("gin", "pna", "gat"), nodes) for seed, nodes in sizes)
    requests = [request("explore", board, panel="why") for board in (*gallery, *large)]
    requests += [request("explore", panel=tab) for tab in ("trees", "embeddings", "kernel")]
    requests += [*random_boards(4 * len(MODELS)), *of_every_tab(), *of_dialogs(), *of_challenges()]
    assert_same(requests, in_webassembly([["answer", *one] for one in requests], tmp_path))


@pytest.mark.slow
def test_every_module_of_the_bundle_imports_in_webassembly(tmp_path):
    """A request that needs each pack fetches it first."""
    paths = (path.removesuffix(".py") for path in bundle.own_files() if path.endswith(".py"))
    names = {path.removesuffix("/__init__").replace("/", ".") for path in paths}
    names = sorted(names - {"gnnviz.__main__", "gnnviz.jobs.worker"})
    fetching = [request("by-hand"), *of_dialogs()]
    saves = [request("export", verb="act", action=[name]) for name in ("save_script", "save_page")]
    importing = f"import importlib, json\njson.dumps(len([*map(importlib.import_module, {names})]))"
    calls = [*(["answer", *one] for one in (*fetching, *saves)), ["python", importing]]
    *_, script, page, imported = in_webassembly(calls, tmp_path)
    assert imported == len(names) > 300
    assert [script["file"][0], page["file"][0]] == ["check.py", "board.html"]


@pytest.mark.slow
def test_the_whole_engine_is_at_most_15_megabytes_compressed():
    files = bundle.build(course()).files
    assert sum(min(len(content), len(gzip.compress(content))) for content in files.values()) < 15e6


def imported_by(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module


def test_whatever_the_bundle_imports_is_in_it_or_declared_absent():
    files = bundle.own_files()
    wheels = {name.replace("-", "_").removesuffix("_py") for name in runtime.pins()}
    libraries = {*sys.stdlib_module_names, *wheels, *imports.ABSENT}

    def is_there(module):
        path = module.replace(".", "/")
        of_a_library = any(f"{module}.".startswith(f"{library}.") for library in libraries)
        return of_a_library or f"{path}.py" in files or f"{path}/__init__.py" in files

    modules = {n: source for n, source in files.items() if n.endswith(".py") and n.count("/") > 1}
    needed = {module for source in modules.values() for module in imported_by(source)}
    assert {"torch", "scipy.sparse", "rdkit"} < needed
    assert not [module for module in needed if not is_there(module)]


def test_only_the_bundle_holds_the_stand_ins():
    for path in PACKAGE.rglob("*.py"):
        assert not [name for name in imported_by(path.read_bytes()) if "stand_ins" in name], path


@pytest.mark.parametrize(
    ("draw", "kind", "error"),
    [("rand", "float32", 0), ("rand", "float64", 0), ("randn", "float64", 1e-12)],
)
def test_a_seed_gives_torchs_own_random_numbers(draw, kind, error):
    def drawn(library):
        generator = library.Generator().manual_seed(2**32 - 5)
        options = {"generator": generator, "dtype": getattr(library, kind)}
        return [getattr(library, draw)(50, 32, **options).numpy() for _ in range(2)]

    np.testing.assert_allclose(drawn(stand_in), drawn(torch), rtol=0, atol=error)


def test_tidy_untangles_a_ring_without_scipy():
    ring = replace(from_networkx(nx.cycle_graph(12)), positions=np.arange(24.0).reshape(12, 2))
    tidy = request("explore", Workspace((ring, ring), presets("gin")), "act", action={"tidy": 0})
    (answer,) = with_stand_ins([tidy])
    points = np.array(answer["reply"]["state"]["graphs"][0]["positions"])
    for lengths in (points - points.mean(0), points - np.roll(points, 1, 0)):
        assert np.ptp(np.linalg.norm(lengths, axis=1)) < 4  # of about 300 and 160


def test_what_cannot_run_says_in_one_line_how_to_get_the_app():
    path = "\n".join(f"{v} {v + 1}" for v in range(limits.PAGE_NODES))
    loading = {"verb": "act", "action": ["load", "A"]}
    molecule, large, race, signal, data_sets = with_stand_ins(
        [
            request("load", state={"text": "CC(=O)Oc1ccccc1"}, **loading),
            request("load", state={"text": path}, **loading),
            request("aggregators", state={"tab": "race"}),
            request("scalers", state={"tab": "depth"}),
            request("load", state={"tab": "data-set"}, place="dialog"),
        ]
    )
    assert molecule["refusal"] == f"Reading or drawing a molecule {imports.THE_APP}"
    assert large["refusal"].endswith(f"edges {imports.THE_APP}")
    assert all(imports.THE_APP in answer["reply"]["markup"] for answer in (race, signal))
    assert "Download" not in words(data_sets["reply"]["markup"])


def test_a_fault_gives_a_sentence_and_no_traceback(monkeypatch):
    monkeypatch.setattr(views, "view_named", lambda name: 1 / 0)
    assert json.loads(answers.Engine().answer(*request("scalers"))) == {"refusal": answers.FAULT}


@pytest.mark.slow
def test_the_runtime_is_fetched_once_and_a_changed_file_is_never_used(tmp_path, monkeypatch):
    fetched = runtime.downloads()
    shutil.copytree(fetched["numpy"].parent, tmp_path / "cache/downloads")
    go_offline(monkeypatch, tmp_path)
    kept = runtime.downloads()
    kept[runtime.PYODIDE].write_bytes(b"changed")
    with pytest.raises(runtime.UnavailableError, match="Fetching Pyodide failed"):
        runtime.downloads()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script")
def test_a_download_with_another_hash_is_refused(tmp_path, monkeypatch):
    go_offline(monkeypatch, tmp_path)
    (npm := tmp_path / "bin/npm").parent.mkdir()
    npm.write_text("#!/bin/sh\necho other > pyodide.tgz\n")
    npm.chmod(0o755)
    monkeypatch.setenv("PATH", f"{npm.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(runtime, "pins", lambda: {runtime.PYODIDE: "0" * 64})
    with pytest.raises(runtime.UnavailableError, match="does not have the pinned hash"):
        runtime.downloads()
    assert not list((tmp_path / "cache/downloads").iterdir())
