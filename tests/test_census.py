"""The census, against NetworkX, known counts and the reference data."""

import json
import re
import subprocess
import sys
from collections import Counter
from itertools import combinations, islice
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest

import gnnviz
from gnnviz import InputError, limits
from gnnviz.cli import main
from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.methods import NAMED
from gnnviz.comparison.pipeline import evaluate
from gnnviz.formats import read_path
from gnnviz.graphs.batch import join
from gnnviz.graphs.convert import to_networkx
from gnnviz.graphs.graph import Collection
from gnnviz.jobs.cancellation import CancelledError
from gnnviz.jobs.progress import listening
from gnnviz.models.architectures import PRESETS
from gnnviz.models.embeddings import readout
from gnnviz.studies.census import counterexamples
from gnnviz.studies.census.catalogue import built_in
from gnnviz.studies.census.pairs import groups_of, together
from gnnviz.studies.census.tally import Options, tally
from gnnviz.views.workspace import from_link
from tests.support.graphs import random_graph, relabelled


def counts(batch, method, layers=None, pairs=False):
    experiment = Experiment(
        batch, None, groups_of(batch.graph_count, pairs), layers, layers, 0, "cpu"
    )
    (outcome,) = evaluate([NAMED[method]], experiment)
    assert outcome.notes == ()  # or discounted noise could hide a fault
    return [together(classes) for classes in outcome.graph_classes]


def opened(link):
    return from_link(parse_qs(urlsplit(link).query)["w"][0])


def test_graph8c(data):
    graphs = read_path(data / "expressivity/graph8c.g6").graphs()
    plain, degree = join(graphs), join(graphs, "degree")
    wl = [61_788_286, 293_364, 3_752, 478, 320, 312]
    assert counts(plain, "wl") == counts(plain, "gin-injective", 5) == wl
    for blind in ("pna-no-scalers", "gcn", "sage", "max-mlp"):
        assert counts(plain, f"ideal:{blind}") == wl[:1]
    assert counts(degree, "ideal:pna-no-scalers", 5)[1:] == [3_752, 478, 320, 312]
    assert counts(degree, "ideal:sage", 5)[1:] == [6_084, 1_331, 1_016, 993]


def test_strongly_regular_graphs_on_25_nodes(data):
    result = gnnviz.census(data / "expressivity/sr251256.g6", "2-fwl")
    assert (result.pairs, result.wl, result.unseparated, result.isomorphic) == (105, 105, 105, 0)


@pytest.fixture(scope="module")
def brec(data):
    files = sorted((data / "expressivity/brec").glob("*.g6"))
    parts = {file.stem: read_path(file).graphs() for file in files}
    names = [(name, i) for name, part in parts.items() for i in range(len(part) // 2)]
    return join([graph for part in parts.values() for graph in part]), names


def test_on_brec_2_fwl_separates_the_270_listed(brec):
    batch, names = brec
    classes = evaluate([NAMED["2-fwl"]], Experiment(batch, None, groups_of(800, True)))[
        0
    ].graph_classes[-1]
    separated = [
        name for name, a, b in zip(names, *classes.reshape(-1, 2).T, strict=True) if a != b
    ]
    listed = [
        (n, i)
        for n, i in names
        if n in ("basic", "regular", "extension") or (n == "cfi" and i < 60)
    ]
    assert (separated, len(listed)) == (listed, 270)


@pytest.mark.parametrize("method", ["wl", *PRESETS])
def test_on_brec_message_passing_separates_nothing(brec, method):
    assert counts(brec[0], method, None if method == "wl" else 3, pairs=True)[-1] == 400


def test_the_built_in_collections_are_complete():
    def sizes(name):
        return list(Counter(map(len, built_in(name).graphs())).values())

    assert sizes("atlas") == [1, 2, 4, 11, 34, 156, 1044]
    assert sizes("trees") == [1, 1, 1, 2, 3, 6, 11, 23, 47, 106, 235, 551]
    assert sizes("regular") == [1, 2, 2, 4, 3, 8, 6, 22, 26, 176]
    assert all(nx.is_regular(to_networkx(graph)) for graph in built_in("regular").graphs())
    assert all(map(nx.is_strongly_regular, map(to_networkx, built_in("strongly-regular").graphs())))
    hard = gnnviz.census("strongly-regular", "2-fwl", pairs=True)
    assert (hard.unseparated, hard.isomorphic, hard.undecided) == (6, 0, 0)
    assert gnnviz.census("strongly-regular", features="4-cliques", pairs=True).unseparated < 3
    assert gnnviz.census("trees").unseparated == 0
    assert [gnnviz.census("csl", features=f).unseparated for f in (None, "walks")] == [45, 0]
    atlas = built_in("atlas").graphs()
    by_size = [gnnviz.census([g for g in atlas if len(g) == n]).unseparated for n in (5, 6, 7)]
    assert by_size == [0, 4, 22]


@pytest.fixture(scope="module")
def mixed():
    """With duplicates, graphs that WL confuses, and graphs of no nodes."""
    graphs = [random_graph(seed, 5) for seed in range(24)]
    graphs += [nx.random_regular_graph(3, 8, seed) for seed in range(8)]
    return [*graphs, *(relabelled(graph, 1) for graph in graphs[::4]), nx.Graph(), nx.Graph()]


@pytest.mark.parametrize("features", [None, "label"])
def test_all_pairs_match_networkx_pair_by_pair(mixed, features):
    for graph in mixed:
        nx.set_node_attributes(graph, {v: d.get(features, "") for v, d in graph.nodes.items()}, "x")
    hashes = [nx.weisfeiler_lehman_graph_hash(g, node_attr="x", iterations=8) for g in mixed]
    alike = [(a, b) for a, b in combinations(range(len(mixed)), 2) if hashes[a] == hashes[b]]
    same = nx.isomorphism.categorical_node_match("x", "")
    copies = [(a, b) for a, b in alike if nx.is_isomorphic(mixed[a], mixed[b], same)]
    result = gnnviz.census(mixed, features=features)
    found = list(result.confused())
    assert (sorted(found), sorted(found[-len(copies) :])) == (alike, copies)
    assert (result.unseparated, result.isomorphic) == (len(alike), len(copies))
    assert len(alike) > len(copies) > 0


@pytest.mark.parametrize(
    "model", ["gcn", gnnviz.preset("max-mlp", readout_layers="last", readout="mean")]
)
def test_listed_pairs_match_compare(model):
    graphs = [random_graph(seed, 3) for seed in range(40)]
    result = gnnviz.census(graphs, model, pairs=True, features="label", layers=2)
    verdicts = {
        (i, i + 1): gnnviz.compare(*graphs[i : i + 2], model, features="label", layers=2).verdict
        for i in range(0, 40, 2)
    }
    assert sorted(result.confused()) == [pair for pair, v in verdicts.items() if v != "separated"]
    assert 0 < result.wl <= result.ideal <= result.unseparated < result.pairs == 20


def test_many_pairs_are_counted_without_being_listed():
    result = gnnviz.census([gnnviz.load("p4"), gnnviz.load("claw")] * 400, "ideal:gcn")
    assert (result.unseparated, result.isomorphic) == (319_600, 2 * 79_800)
    assert list(islice(result.confused(), 2)) == [(0, 1), (0, 3)]


def test_noise_earns_no_credit(monkeypatch):
    noise = [np.zeros(3, np.int64), np.arange(3)]
    monkeypatch.setattr(readout, "pool", lambda _, k: SimpleNamespace(classes=noise[k]))
    result = gnnviz.census(["c6", "c3+c3", "p6"], "gin", layers=1)
    assert list(result.confused()) == [(0, 1)]
    assert "rounding noise" in result.notes[0]


def test_an_unfinished_check_is_undecided(monkeypatch):
    monkeypatch.setattr(limits, "ISOMORPHISM_SECONDS", 0)
    result = gnnviz.census(["c6", "c6", "c3+c3"])
    assert (result.unseparated, result.isomorphic, result.undecided) == (3, 0, 1)
    assert "ran out of time on 1 pair" in result.message


def test_progress_and_cancelling():
    shares, methods = [], [NAMED[name] for name in ("wl", "2-fwl", "gin")]
    with listening(lambda share, _doing: shares.append(share)):
        tally(built_in("csl"), methods, Options())
        assert shares == sorted(shares)
        assert (shares[0], 0.8 < shares[-1] <= 1) == (0, True)
        shares.clear()
        with pytest.raises(CancelledError):
            tally(built_in("csl"), methods, Options(), lambda: len(shares) > 3)


def test_counterexamples():
    def search(strong, weak):
        found = counterexamples.search(NAMED[strong], NAMED[weak])
        return found, [opened and len(opened.graphs[0]) for opened in found]

    found, sizes = search("gin", "sage")
    assert (sizes[0], [len(graph.edges) for graph in found[0].graphs]) == (3, [2, 3])  # P3, C3
    found, sizes = search("gin", "gin-0")
    assert sizes[1] <= 4  # the square labelled a, a, b, b is one of 4 nodes
    for model, verdict in (("gin", "separated"), ("gin-0", "architecture-limit")):
        assert gnnviz.compare(*found[1].graphs, model, layers=found[1].depth).verdict == verdict
    found, sizes = search("2-fwl", "wl")
    assert nx.is_isomorphic(
        to_networkx(max(found[0].graphs, key=lambda g: nx.girth(to_networkx(g)))), nx.cycle_graph(6)
    )
    assert search("ideal:gcn", "wl")[1] == [None, None]


def test_results_draw_themselves_and_link_to_the_app():
    hostile = nx.path_graph(3)
    hostile.edges[0, 1]["<script>"] = 1
    counted = gnnviz.census("csl", "gcn")
    for result, drawings in ((gnnviz.wl(hostile), 1), (counted, 6)):
        page = ElementTree.fromstring(result._repr_html_())
        assert len(page.findall(".//svg/path")) == drawings
        assert (page.find("a").get("href"), page.findall(".//script")) == (result.link(), [])
    compared = gnnviz.compare("p4", "claw", "sage", nodes=(1, 0), features="triangles")
    assert f'href="{compared.link()}"' in compared._repr_html_()
    workspace = opened(compared.link("https://example.org/app/"))
    assert [len(graph.edges) for graph in workspace.graphs] == [3, 3]
    assert (workspace.models, workspace.selection) == ((PRESETS["sage"],), ((0, 1), (1, 0)))
    assert opened(counted.link(pair=(2, 5))).graphs[1].title == "C41 with skips of 9"
    large = gnnviz.wl(nx.gnm_random_graph(5000, 30_000, 0))
    assert "too many to draw" in large._repr_html_()
    with pytest.raises(InputError, match="too large for a link"):
        large.link()


def test_the_command(tmp_path, capsys):
    (file := tmp_path / "four.g6").write_text("EhEG\nEwCW\nBw\nBg\n")
    for flags, expected in (
        ([], (6, 1)),
        (["--pairs"], (2, 1)),
        (["--method", "2-fwl"], (6, 0)),
        (["--method", "gcn", "--pairs"], (2, 2)),
        (["--layers", "0"], (6, 2)),
        (["--features", "triangles"], (6, 0)),
    ):
        assert main(["census", str(file), "--json", *flags]) == 0
        record = json.loads(capsys.readouterr().out)
        assert (record["graphs"], record["pairs"], record["unseparated"]) == (4, *expected)
        assert len(record["confused"]) == expected[1]


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (["c6"], {}, "at least two graphs, and there is 1 graph"),
        ([["c6", "c5", "c4"]], {"pairs": True}, "even number"),
        (["csl", "3-wl"], {}, "no method '3-wl'"),
        (["csl", 3], {}, "not a int"),
        ([nx.path_graph(3)], {}, "A collection is"),
        (["csl", "gin"], {"layers": 33}, "from 0 to 32"),
        ([["c300", "p299+p1+k1", "c300"], "2-fwl"], {}, "up to 256 nodes"),
    ],
)
def test_bad_input(arguments, options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        gnnviz.census(*arguments, **options)


@pytest.mark.slow
def test_no_module_takes_a_public_name_and_an_exact_census_needs_no_torch():
    code = (
        "import pkgutil, sys, gnnviz, gnnviz.studies.census.tally, gnnviz.cli;"
        "assert not {m.name for m in pkgutil.iter_modules(gnnviz.__path__)} & {*gnnviz.__all__};"
        "assert gnnviz.census('csl', '2-fwl').unseparated == 0;"
        "assert not {'torch', 'streamlit', 'plotly'} & set(sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.slow
def test_walks_lift_skip_links_from_a_tenth_to_all(capsys):
    for flags, accuracy in ((["--epochs", "1"], 0.1), (["--features", "walks"], 1)):
        assert main(["train", "csl", "--json", "--device", "cpu", *flags]) == 0
        record = json.loads(capsys.readouterr().out)
        assert {record[key] for key in ("train_accuracy", "test_accuracy", "ceiling")} == {accuracy}


def test_a_counterexample_search_uses_the_features():
    methods = NAMED["wl"], NAMED["ideal:sage"]
    plain, labelled = counterexamples.search(*methods, features="degree")
    assert labelled is None
    assert gnnviz.compare(*plain.graphs, "sage", features="degree").verdict == "architecture-limit"


@pytest.mark.parametrize("name", ["atlas", "trees", "regular"])
def test_a_graph_has_one_number(name):
    titles = [graph.title for graph in built_in(name).graphs()]
    assert [int(re.search(r"\d+$", title)[0]) for title in titles] == list(range(len(titles)))


def test_a_pair_that_wl_separates_only_later_says_so():
    pair = Collection.of("Two", gnnviz.load("p6"), gnnviz.load("p3+c3"))
    for layers, cause in ((1, "shallow"), (2, "weaker")):
        done = tally(pair, [NAMED["sage"]], Options(layers=layers))
        assert list(done.confused(done.rows[0])) == [((0, 1), cause)]
