import base64
import json
import zlib
from contextlib import suppress
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gnnviz import InputError, links, preset
from gnnviz.gallery import DEFAULT, EXAMPLES
from gnnviz.graphs import positions
from gnnviz.graphs.build import build
from gnnviz.graphs.convert import from_networkx
from gnnviz.graphs.document import document
from gnnviz.graphs.generators import FAMILIES, generate
from gnnviz.views.aggregators.state import AggregatorsState
from gnnviz.views.by_hand.state import ByHandState
from gnnviz.views.census.state import CensusState
from gnnviz.views.depth.state import DepthState
from gnnviz.views.scalers.state import ScalersState
from gnnviz.views.train.state import TrainState
from gnnviz.views.workspace import EMPTY, from_example, from_link, stored, to_link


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
    choices = {
        "models": (
            preset("pna", towers=2, scalers=("alpha=0.25",), readout="max"),
            preset("gin", epsilon=-0.1),
            preset("gatv2", heads=2),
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
        "tests": ("2-fwl",),
        "hidden": True,
    }
    reopened = from_link(to_link(replace(from_example(DEFAULT), **choices)))
    assert {name: getattr(reopened, name) for name in choices} == choices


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
        (lambda s: s.update(models=s["models"] * 3), "9 models; the limit is 8"),
        (
            lambda s: s["models"][0].update(width=10**6),
            "width must be a whole number from 1 to 256",
        ),
        (lambda s: s["models"][1].update(aggregators=["mode"]), "no aggregator 'mode'"),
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
        from_link("99" + link[1:])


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


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e308, 1e308) | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=5,
)


def mutated(value, data):
    """With one part, at any depth, replaced."""
    if not (isinstance(value, list | dict) and value and data.draw(st.integers(0, 5))):
        return data.draw(VALUES)
    key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    value[key] = mutated(value[key], data)
    return value


@settings(max_examples=300)
@given(st.data())
def test_a_changed_link_opens_or_is_refused(data):
    whole = state() | {"selection": [[0, 1]], "depth": 2, "features": "degree", "seed": 1}
    whole["graphs"][0]["node_attributes"] = {"x": list("abcdefg")}
    with suppress(InputError):
        workspace = from_link(links.pack(1, mutated(whole, data)))
        assert from_link(to_link(workspace)).batch.fingerprint == workspace.batch.fingerprint


PAGE_STATES = [AggregatorsState, ScalersState, TrainState, CensusState, ByHandState, DepthState]


@settings(max_examples=200)
@given(st.sampled_from(PAGE_STATES), st.data())
def test_a_changed_page_link_opens_or_is_refused(schema, data):
    link = links.pack(1, mutated(schema().model_dump(mode="json"), data))
    with suppress(InputError):
        assert isinstance(links.unpack(link, 1, schema), schema)


@given(st.text() | st.binary().map(lambda raw: "1." + base64.urlsafe_b64encode(raw).decode()))
def test_noise_is_no_link(text):
    with pytest.raises(InputError, match="The link"):
        from_link(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [(b" " * 40_000_000, "unpacks to more"), (b"[" * 100_000, "cannot be used")],
    ids=["huge", "deep"],
)
def test_a_small_link_that_unpacks_to_something_huge(text, message):
    with pytest.raises(InputError, match=message):
        from_link("1." + base64.urlsafe_b64encode(zlib.compress(text)).decode())


def test_a_workspace_file_holds_large_graphs_and_weights():
    large = from_networkx(nx.path_graph(2000))
    workspace = from_example(DEFAULT).with_graphs(large, None).checked()
    file = stored.to_file(workspace, {"key": bytes(range(256))})
    reopened, trained = stored.from_file(file)
    assert (stored.is_file(file), reopened.large, trained) == (
        True,
        True,
        {"key": bytes(range(256))},
    )
    assert list(map(document, reopened.graphs)) == list(map(document, workspace.graphs))
    with pytest.raises(InputError, match="needs a newer gnnviz"):
        stored.from_file(file.replace(b'"version":3', b'"version":99'))
    with pytest.raises(InputError, match="The workspace file cannot be used"):
        stored.from_file(file[:-20])


def test_a_large_trees_leaves_do_not_lie_in_heaps():
    points = positions.tidy(from_networkx(nx.balanced_tree(3, 5)))
    gaps = np.sort(np.linalg.norm(points[:, None] - points, axis=2), axis=1)[:, 1]
    assert np.median(gaps) > 8
