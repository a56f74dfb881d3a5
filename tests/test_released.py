"""What users stored with a release still opens, and what they wrote against it still exists."""

import inspect
import json
import re
from dataclasses import fields, is_dataclass
from urllib.parse import parse_qs, urlsplit

import pytest

import gnnviz
from gnnviz import links
from gnnviz.cli import main
from gnnviz.cli.parser import make_parser
from gnnviz.formats import read_bytes
from gnnviz.graphs.batch import join
from gnnviz.lessons import claims
from gnnviz.lessons.files import catalogue, read
from gnnviz.pages import PAGES
from gnnviz.studies.by_hand.solution import solve
from gnnviz.studies.training import saved
from gnnviz.views.aggregators.state import AggregatorsState
from gnnviz.views.by_hand.state import ByHandState
from gnnviz.views.depth.state import DepthState
from gnnviz.views.shell.view import VERSION
from gnnviz.views.train.state import TrainState
from gnnviz.views.workspace import from_link, to_link
from gnnviz.views.workspace.analysis import analyse
from gnnviz.views.workspace.stored import from_file
from tests.support.app import ROOT
from tests.support.tab import Tab

RELEASED = ROOT / "tests/released"
WRITING = ("serve", "export", "site")  # which are not run here
COMMANDS = (
    "info c6",
    "wl c6 c5",
    "compare c6 c5",
    "aggregate 1,3 2,2",
    "train karate --epochs 1",
    "train neighbour-sum --epochs 1",
    "census csl --method wl --method 2-fwl",
    "compare c6 c5 --model gin --model pna",
    "train karate --epochs 1 --model gin --model pna",
    "doctor",
    "audit csl",
    "census csl strongly-regular",
    "predict tests/released/model-1.safetensors karate",
    "layer p2 --x 1;2",
)


def link(page, version=1):
    urls = map(urlsplit, (RELEASED / f"links-{version}.txt").read_text().split())
    return next(parse_qs(url.query) for url in urls if url.path == page)


def check(workspace):
    a, b = workspace.graphs
    assert (a.names, a.edges.tolist()) == (("α", "b", "c"), [[0, 1], [1, 2]])
    assert (a.node_attributes["label"], a.edge_attributes["bond"]) == (("x", "y", "x"), (1, 2))
    assert (a.positions.tolist(), len(b)) == ([[100, 100], [200, 300], [400, 100]], 4)
    assert workspace.models[0] == gnnviz.preset("pna", towers=2, scalers=["alpha=0.5"])
    assert (workspace.features, workspace.edge_labels) == ("degree", "none")
    assert (workspace.depth, workspace.seed, workspace.round) == (2, 7, 1)
    assert (workspace.selection, workspace.tab, workspace.inspected) == (((0, 1),), "kernel", 1)
    assert (workspace.tests, workspace.hidden) == (("2-fwl",), True)


def test_links():
    check(from_link(link("/")["w"][0]))
    for page, field, value in (
        ("Aggregators", "tab", "epsilon"),
        ("Scalers", "alpha", -0.5),
        ("Train", "task", "csl"),
        ("Census", "collection", "trees"),
    ):
        schema = PAGES[page.lower()].state
        state = links.unpack(link(f"/{page.lower()}")["s"][0], VERSION, schema)
        assert getattr(state, field) == value


@pytest.mark.parametrize("version", [1, 2, 3])
def test_every_released_link_opens_its_page(version):
    for url in (RELEASED / f"links-{version}.txt").read_text().split():
        tab = Tab(url)
        assert not tab.pages[tab.page].problem, url
        assert tab.pages[tab.page].state != Tab().pages[tab.page].state, url


def test_a_first_release_link_to_aggregators_shows_the_table_that_its_author_saw():
    schema = AggregatorsState
    old = links.unpack(link("/aggregators")["s"][0], VERSION, schema)
    assert (old.table, schema().table) == (True, False)


def test_version_2_of_links_and_workspace_files():
    file = (RELEASED / "workspace-2.gnnviz.json").read_bytes()
    for workspace in (from_link(link("/", 2)["w"][0]), from_file(file)[0]):
        check(workspace)
        assert workspace.models[2:] == (gnnviz.preset("gatv2", heads=2), gnnviz.preset("gcn-sym"))
        assert workspace.delta == 1.5
    state = links.unpack(link("/train", 2)["s"][0], VERSION, TrainState)
    assert (state.target, state.settings.split, state.settings.dropout) == ("topic", "part", 0.5)
    hand = links.unpack(link("/by-hand", 2)["s"][0], VERSION, ByHandState)
    depth = links.unpack(link("/depth", 2)["s"][0], VERSION, DepthState)
    assert (hand.model, hand.steps, depth.residual, depth.edits) == ("gcn-sym", 2, True, ((1, 7),))


def test_a_workspace_file_and_a_saved_model():
    workspace, files = from_file((RELEASED / "workspace-1.gnnviz.json").read_bytes())
    check(workspace)
    alone = saved.load((RELEASED / "model-1.safetensors").read_bytes())
    for trained in (alone, saved.load(files["key"])):
        run = analyse(workspace, "cpu", {"key": trained}).results[2].forward
        assert trained.card.classes == ("A", "B")
        assert trained.classify(run)[1].ravel().tolist() == pytest.approx(
            [1.60951, -1.4319, -1.60116, 0.04736], abs=1e-4
        )


def test_a_regressor_saved_before_targets_were_centred_keeps_its_predictions():
    trained = saved.load((RELEASED / "regressor-1.safetensors").read_bytes())
    run = trained.run(join(read_bytes(b"CCO\nc1ccccc1N", "Two").graphs(), "label"), "cpu")
    predicted = trained.card.in_own_units(trained.classify(run)[1])
    assert predicted.ravel().tolist() == pytest.approx([28.00434543, 96.09191644])


def test_version_2_of_a_saved_model(tmp_path):
    (file := tmp_path / "new.smi").write_text("CCO\nCCCCC\n")
    found = gnnviz.predict(RELEASED / "regressor-2.safetensors", file).predictions
    assert found == pytest.approx((306.5928162443096, 306.9273794285437), abs=1e-6)


def test_version_3_of_links_and_workspace_files():
    file = (RELEASED / "workspace-3.gnnviz.json").read_bytes()
    for workspace in (from_link(link("/", 3)["w"][0]), from_file(file)[0]):
        a = workspace.graphs[0]
        assert (a.directed, a.direction, a.loops, a.parallel_edges) == (True, "both", 1, 1)
        assert (workspace.edge_labels, workspace.modules) == ("weight", ("Net",))
        results = analyse(workspace, "cpu", {}).results[1:3]
        sums = [result.embeddings(1).sum() for result in results]
        assert sums == pytest.approx([0.14693278737187598, 60.2326549647626], rel=1e-9)
    line_up = links.unpack(link("/aggregators", 3)["s"][0], VERSION, AggregatorsState).line_up
    assert line_up == ("sum", "softmax(x, t=3)", "range = max(x) - min(x)")
    race = links.unpack(link("/train", 3)["s"][0], VERSION, TrainState)
    assert [model.title for model in race.models] == ["Net", "Aggregator: median"]


def test_version_3_of_a_saved_model(tmp_path):
    (file := tmp_path / "new.smi").write_text("CCO\nCCCCC\n")
    found = gnnviz.predict(RELEASED / "regressor-3.safetensors", file)
    assert found.predictions == pytest.approx((24.10690497439877, 19.867013375384637), abs=1e-4)
    assert found.similarity == pytest.approx((0.51031036308, 0.586301969978))


@pytest.mark.parametrize(("version", "steps"), [(1, 5), (2, 3)])
def test_a_lesson_file(version, steps):
    lesson = read((RELEASED / f"lesson-{version}.toml").read_text("utf-8"))
    assert [claims.faults(step) for step in lesson.steps] == [[]] * steps


def test_a_learners_progress_still_names_steps_of_the_course():
    stored, course = json.loads((RELEASED / "progress-1.json").read_text()), catalogue(None)
    done = set(map(tuple, stored["done"]))
    assert done == {("first-layer", 1), ("first-layer", 2), ("wl", 1)}
    assert all(step <= len(course[name].lesson.steps) for name, step in done)


def surface(capsys):
    """Every public name, as a line."""
    names = {f"route /{page}" for page in ("explore", *PAGES)}
    names |= {f"lesson {name}" for name in catalogue(None)}
    for name in gnnviz.__all__:
        public, parts = getattr(gnnviz, name), []
        if inspect.isfunction(public):
            parts = inspect.signature(public).parameters
        elif is_dataclass(public):
            parts = [field.name for field in fields(public)]
            parts += [part for part in ("link", "confused") if hasattr(public, part)]
        names |= {f"python {name}", *(f"python {name} {p}" for p in parts if p[0] != "_")}
    for words in (*WRITING, *COMMANDS):
        command = words.split()[0]
        with pytest.raises(SystemExit):
            make_parser().parse_args([command, "--help"])
        usage = capsys.readouterr().out.split("\n\n")[0]
        names |= {f"flag {command} {flag}" for flag in re.findall(r"--[a-z-]+", usage)}
        if command not in WRITING:
            assert main([*words.split(), "--json"]) == 0
            names |= {f"json {command} {key}" for key in json.loads(capsys.readouterr().out)}
    return names


def test_the_public_surface_is_the_listed_one_and_the_docs_name_it(capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = surface(capsys)
    lists = [file.read_text().splitlines() for file in RELEASED.glob("surface*.txt")]
    assert names == {name for listed in lists for name in listed}
    manual = (ROOT / "docs/api.md").read_text("utf-8")
    for kind, owner, *part in map(str.split, names):
        if kind in ("flag", "json") or (kind == "python" and not part):
            word = [owner, *part][-1].replace("log10_mse", "accuracy")
            assert f"`{word}" in manual or word == "larger_accuracy", word


ANSWERS = json.loads((RELEASED / "answers-2.json").read_text())


@pytest.mark.parametrize("name", ANSWERS["workspaces"])
def test_a_version_2_link_gives_the_verdicts_and_embeddings_that_it_gave(name):
    then = ANSWERS["workspaces"][name]
    stored = from_link(then["link"])
    for workspace in (stored, from_link(to_link(stored))):
        results = analyse(workspace, "cpu", {}).results
        assert [result.verdict for result in results] == then["verdicts"]
        sums = [result.embeddings(1).sum() for result in results if result.embeddings]
        assert sums == pytest.approx(then["sums"], rel=1e-9)


def test_a_graph_typed_into_a_version_2_link_is_still_simple():
    then = ANSWERS["by hand"]
    state = links.unpack(then["link"], VERSION, ByHandState)
    assert solve(state.exercise()).steps[-1].after.astype(float).tolist() == then["after"]


def test_a_version_1_lesson_keeps_its_simple_graphs():
    text = 'title = "T"\n[[step]]\ntitle = "S"\ntext = "Look."\nreveal = "So."\n'
    text += 'figure = { view = "graphs", graphs = ["0->1, 1->1", "c3"] }\n'
    text += 'question = { ask = "A?", choices = [{ text = "Y", right = true }, { text = "N" }] }'
    old, new = (read(f"version = {version}\n{text}").steps[0].figure for version in (1, 2))
    assert [figure.workspace.graphs[0].is_plain for figure in (old, new)] == [True, False]


def test_a_model_saved_before_graphs_had_arcs_still_ignores_them(tmp_path):
    (tmp_path / "plain.dot").write_text("graph { 0--1; 1--2 }")
    (tmp_path / "arcs.dot").write_text("digraph { 0->1; 2->1; 2->1; 0->0 }")
    plain, arcs = (
        gnnviz.predict(
            RELEASED / "model-1.safetensors", tmp_path / name
        )._predicted.confidence.tolist()
        for name in ("plain.dot", "arcs.dot")
    )
    assert plain == arcs
