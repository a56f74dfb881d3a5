import base64
import json
import zlib
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gnnviz import InputError, links, preset
from gnnviz.graphs import positions
from gnnviz.graphs.build import build
from gnnviz.graphs.convert import from_networkx
from gnnviz.graphs.document import document
from gnnviz.graphs.gallery import DEFAULT, EXAMPLES
from gnnviz.graphs.generators import FAMILIES, generate
from gnnviz.workspace import EMPTY, from_example, from_link, to_link


def state():
    return json.loads(
        zlib.decompress(base64.urlsafe_b64decode(to_link(from_example(DEFAULT))[2:] + "=="))
    )


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_survives_its_link(name):
    workspace = from_example(name)
    reopened = from_link(to_link(workspace))
    assert reopened.batch.fingerprint == workspace.batch.fingerprint
    assert list(map(document, reopened.graphs)) == list(map(document, workspace.graphs))
    assert len(to_link(workspace)) < 2000


def test_every_setting_survives_a_link():
    settings = {
        "models": (
            preset("pna", towers=2, scalers=("alpha=0.25",), readout="max"),
            preset("gin", epsilon=-0.1),
        ),
        "features": "degree",
        "edge_labels": "none",
        "depth": 7,
        "seed": 99,
        "device": "cuda",
        "round": 6,
        "selection": ((1, 3), (0, 2)),
        "tab": "kernel",
        "inspected": 1,
    }
    reopened = from_link(to_link(replace(from_example(DEFAULT), **settings)))
    assert {name: getattr(reopened, name) for name in settings} == settings


@given(
    st.lists(st.text() | st.integers() | st.floats(allow_infinity=False) | st.none(), max_size=5)
)
def test_any_labels_survive_a_link(labels):
    graph = build(range(len(labels)), [], node_attributes={"<b>": labels})
    workspace = from_example(DEFAULT).with_graphs(graph, EMPTY).checked()
    assert from_link(to_link(workspace)).graphs[0].node_attributes == graph.node_attributes


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda s: s.update(depth=1000), "depth must be a whole number from 1 to 32"),
        (lambda s: s.update(models=s["models"] * 2), "6 models; the limit is 5"),
        (
            lambda s: s["models"][0].update(width=10**6),
            "width must be a whole number from 1 to 256",
        ),
        (lambda s: s["models"][1].update(aggregators=["median"]), "no aggregator 'median'"),
        (lambda s: s["graphs"][0].update(edges=[[0, 99]]), "names node 99"),
        (lambda s: s["graphs"][0].update(positions=[]), "positions"),
        (lambda s: s["graphs"][0].update(names=["a"] * 7), "same name"),
        (lambda s: s["graphs"][0].update(node_attributes={"a": [1]}), "1 values for 7 nodes"),
        (
            lambda s: s.update(graphs=[{"names": list(map(str, range(100_001)))}, {}]),
            "the limit is",
        ),
        (lambda s: s.update(example="x" * 5_000_000), "unpacks to more than"),
    ],
)
def test_a_bad_link_names_its_cause(change, message):
    change(changed := state())
    with pytest.raises(InputError, match=message):
        from_link(links.pack(1, changed))


def test_a_link_that_is_cut_short_or_too_new():
    link = to_link(from_example(DEFAULT))
    for end in range(0, len(link), 7):
        with pytest.raises(InputError, match="damaged"):
            from_link(link[:end])
    with pytest.raises(InputError, match="newer gnnviz"):
        from_link("2" + link[1:])


@pytest.mark.parametrize("family", FAMILIES)
def test_generated_graphs_are_drawn_in_the_box_without_overlap(family):
    graph = positions.placed(generate(family, *(p.default for p in FAMILIES[family].parameters)))
    assert len(graph.edges)
    assert not graph.node_attributes
    assert ((graph.positions > 0) & (graph.positions < (positions.WIDTH, positions.HEIGHT))).all()
    assert len(np.unique(graph.positions, axis=0)) == len(graph)


def test_loading_a_graph_drops_an_examples_depth_and_keeps_the_users():
    example = from_example("figure-3a")
    assert example.with_graphs(EMPTY, None).depth is None
    assert replace(example, depth=7).with_graphs(EMPTY, None).depth == 7


def test_a_tidy_cycle_is_round():
    points = positions.tidy(from_networkx(nx.cycle_graph(12)))
    radii = np.linalg.norm(points - points.mean(axis=0), axis=1)
    assert radii.max() / radii.min() < 1.05
