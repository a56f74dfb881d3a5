"""What the pages say in answer to their questions, and how formulas are typeset."""

from dataclasses import replace
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest

import gnnviz
from gnnviz.figures import maths, prose
from gnnviz.gallery import EXAMPLES
from gnnviz.graphs.batch import join
from gnnviz.graphs.convert import from_networkx
from gnnviz.models.aggregation import typed
from gnnviz.models.architectures import PRESETS, presets
from gnnviz.models.embeddings.trace import trace
from gnnviz.models.refinement.witness import witness
from gnnviz.studies.aggregators.line_up import line_up
from gnnviz.views.aggregators import headline
from gnnviz.views.aggregators.state import COMMON
from gnnviz.views.explore.columns import contents
from gnnviz.views.explore.panels import why
from gnnviz.views.workspace import from_example
from gnnviz.views.workspace.analysis import analyse


def analysed(example, **changes):
    return analyse(replace(from_example(example), **changes), "cpu", {})


@pytest.mark.parametrize(
    ("example", "changes", "words"),
    [
        ("moved-leaf", {}, "GIN and PNA can, from layer 2. GAT never can: attention"),
        ("moved-leaf", {"depth": 1}, "GIN and PNA need more layers"),
        ("moved-leaf", {"models": ()}, "WL can, from round 2, so some could."),
        ("moved-leaf", {"models": presets("gcn-sym", "gin")}, "GCN can, from layer 1, and GIN"),
        ("moved-leaf", {"models": presets("mean-mlp", "max-mlp")}, "“Mean, MLP” and “Max, MLP”"),
        ("hexagon-vs-triangles", {}, "No. "),
        ("hexagon-vs-triangles", {"tests": ("2-fwl",)}, "2-FWL can, from round 1."),
    ],
)
def test_the_answer_follows_the_verdicts(example, changes, words):
    assert words in contents(analysed(example, **changes)).answer


@pytest.mark.parametrize("example", EXAMPLES)
def test_no_example_shows_a_verdict_key(example):
    shown = contents(analysed(example))
    words = [
        shown.answer,
        *(column_shown[part] for column_shown in shown.columns for part in ("badge", "detail")),
    ]
    assert not any(key in text for text in words for key in ("-limit", "too-shallow"))


def test_why_opens_on_nodes_that_part_in_the_deciding_round():
    analysis = analysed("moved-leaf")
    (u, v), wl = analysis.explained, analysis.experiment.wl
    assert (wl.at(1)[u] == wl.at(1)[v], wl.at(2)[u] == wl.at(2)[v]) == (True, False)
    assert analysis.batch.degree[[u, v]].tolist() == [3, 3]


def test_the_witness_of_2_fwl_is_a_count_of_common_neighbours():
    graphs = [nx.cycle_graph(6), nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(3))]
    ours = list(map(from_networkx, graphs))
    both, found = nx.disjoint_union(*graphs), witness(join(ours), None)
    common = [set(nx.common_neighbors(both, *pair)) for pair in found.pairs]
    assert found.round == 1
    assert len({both.has_edge(*pair) for pair in found.pairs}) == 1
    assert len(common[0]) != len(common[1])
    assert len(found.thirds[0]) != len(found.thirds[1])
    assert found.like_first[0] > found.like_first[1]
    assert witness(join(ours[:1] * 2), None) is None


@pytest.mark.parametrize(("a", "b"), [("1 3", "1 1 3 3"), ("0 4", "2 2"), ("1 2", "5 9")])
def test_aggregators_answer_as_numpy_does_and_their_suggestion_changes_it(a, b):
    named = {"A": typed.parse(a, "numbers"), "B": typed.parse(b, "numbers")}
    x, y = (np.array(text.split(), float) for text in (a, b))
    able = [name for name in COMMON if getattr(x, name)() != getattr(y, name)()]
    said = headline.answer(named, line_up(COMMON))
    lead = said.lower().partition(" tell")[0]
    named_able = [name for name in COMMON if name in lead or "each of these" in lead]
    assert named_able == able
    found = headline.suggestion(named, [(n,) for n in range(6)], line_up(COMMON))
    assert headline.answer(named | {found.name: found.multiset}, line_up(COMMON)) != said


@pytest.mark.parametrize("name", PRESETS)
def test_every_layers_equation_is_typeset(name):
    done = analysed("moved-leaf", models=presets(name)).inspected.forward
    root = ElementTree.fromstring(why.formula(trace(done, 1, [0]).formula))
    assert {child.tag for child in root} == {"math"}
    assert "\\" not in "".join(root.itertext())


@pytest.mark.parametrize(
    "tex",
    [
        r"\text{<img src=x>}",
        r"\href{x}{a}",
        r"\style{color:red}{a}",
        "<img src=x>",
        r"\frac{",
        "a^",
    ],
)
def test_a_lessons_tex_holds_no_markup_of_its_own(tex):
    for element in ElementTree.fromstring(prose.paragraphs(f"${tex}$", {})).iter():
        assert element.tag in ("p", "code") or element.tag.startswith("m")
        assert not {"href", "style", "src"} & set(element.keys())


def test_prices_are_no_formula():
    assert maths.sentence("$5 or $6 <b>") == "$5 or $6 &lt;b&gt;"


def star(*values):
    column = {"x": tuple((float(value),) for value in values)}
    return replace(gnnviz.load("p3"), node_attributes=column, features="x")


@pytest.mark.parametrize("model", ["gcn", gnnviz.preset("gcn-sym", bias=False)])
def test_weights_are_not_blamed_where_the_network_is_linear(model):
    result = gnnviz.compare(star(2, 1, 2), star(0, 1, 4), model)
    assert (result.verdict, result.seeds) == ("readout-limit", None)
    assert "linear on these numbers" in result.message
    assert "Encoding them first" in result.message
    assert gnnviz.compare(star(2, 1, 2), star(-3, 1, 7), model).verdict == "separated"


def test_it_is_linear_too_where_a_mean_leaves_no_negative_number():
    assert gnnviz.compare(star(2, 1, 2), star(-1, 1, 5), "gcn").verdict == "readout-limit"


def test_an_answer_from_the_start_says_what_differs():
    workspace = from_example("moved-leaf").with_graphs(*map(gnnviz.load, ("c5", "c6"))).checked()
    said = contents(analyse(workspace, "cpu", {})).answer
    assert said.endswith("can, from layer 0: their sizes differ.")
