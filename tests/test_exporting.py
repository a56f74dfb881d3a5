"""The features chosen in Explore survive GraphML."""

import json
from dataclasses import replace

import numpy as np
import pytest

import gnnviz
from gnnviz.cli import main
from gnnviz.formats import WRITERS
from gnnviz.graphs.features import BUILT_IN, marked
from gnnviz.models.embeddings.forward import Seeded
from gnnviz.views.explore.exported_graphs import exported
from gnnviz.views.workspace.workspace import EMPTY, Workspace
from tests.support.reading import read

MODELS = ["gin", "gcn", "pna"]
CHOICES = [None, *BUILT_IN, "label", "size", "vector", "only A", "attribute:degree"]


def pair(chosen):
    """Uniform features cannot tell these apart, and each attribute does so in its own way."""
    nodes = [
        {"label": ("x", None, None, None, None, None), "size": (1, 2, 300, 1, 2, 3)},
        {"label": ("x", "y", None, None, None, None), "size": (0.5, 2, 3, 1, 2, 3)},
    ]
    nodes[0]["only A"] = (1, 1, 1, 1, 1, 2)
    shared = {"vector": ((1.0, 0.5),) * 6, "degree": ("low",) * 5 + ("high",)}
    edges = [{"bond": (1,) * 6, "only A": (1, 2) * 3}, {"bond": (1, 2) * 3}]
    return tuple(
        replace(
            gnnviz.load(f"hexagon-vs-triangles@{g}"),
            node_attributes=nodes[g] | shared,
            edge_attributes=edges[g],
            features=chosen,
            edge_labels=chosen and "bond",
        )
        for g in (0, 1)
    )


def reloaded(workspace):
    a, b = (read(WRITERS["graphml"].write(exported(workspace)[g])) for g in (0, 1))
    return Workspace((EMPTY, EMPTY), ()).with_graphs(a, None).with_graphs(None, b).checked()


def inputs(workspace):
    """What any model is given, and so all that a verdict rests on."""
    batch = workspace.batch
    nodes = Seeded(gnnviz.preset("gin"), 0).rows(batch)[batch.features.codes]
    same = np.equal.outer(batch.features.codes, batch.features.codes)
    edges = batch.edge_labels and batch.edge_labels.rows()[batch.edge_labels.codes].tolist()
    arcs = zip(batch.arcs.source.tolist(), batch.arcs.target.tolist(), strict=True)
    return nodes.tolist(), same.tolist(), edges and dict(zip(arcs, edges, strict=True))


@pytest.mark.parametrize("chosen", [None, "label", "size"])
@pytest.mark.parametrize("features", CHOICES)
def test_node_features_survive(features, chosen):
    workspace = Workspace(pair(chosen), (), features=features).checked()
    assert workspace.features == features
    back = reloaded(workspace)
    assert inputs(back) == inputs(workspace)
    for before, after in zip(workspace.graphs, back.graphs, strict=True):
        assert before.node_attributes.items() <= after.node_attributes.items()


@pytest.mark.parametrize("chosen", [None, "label"])
@pytest.mark.parametrize("labels", [None, "none", "bond", "only A"])
def test_edge_labels_survive(labels, chosen):
    workspace = Workspace(pair(chosen), (), edge_labels=labels).checked()
    assert inputs(reloaded(workspace)) == inputs(workspace)


@pytest.mark.parametrize("features", BUILT_IN)
def test_the_command_gives_the_same_verdicts(features, tmp_path, capsys):
    graphs = tuple(marked(graph, [0]) for graph in pair(None))
    workspace = Workspace(graphs, (), features=features)
    files = [tmp_path / f"{letter}.graphml" for letter in "ab"]
    for g, file in enumerate(files):
        file.write_bytes(WRITERS["graphml"].write(exported(workspace)[g]))
    main(["compare", *map(str, files), *(f"--model={model}" for model in MODELS), "--json"])
    verdicts = [result["verdict"] for result in json.loads(capsys.readouterr().out)["results"]]
    assert verdicts == [gnnviz.compare(*graphs, m, features=features).verdict for m in MODELS]


def test_a_computed_feature_replaces_no_attribute():
    graph = replace(gnnviz.load("p3"), node_attributes={"degree (fixed)": (7, 7, 7)})
    a, b = exported(Workspace((graph, EMPTY), (), features="degree"))
    assert a.node_attributes == {"degree (fixed)": (7, 7, 7), "degree (fixed 2)": (1, 2, 1)}
    assert (a.features, b.features, b.node_attributes) == ("degree (fixed 2)", None, {})
    again, _ = exported(Workspace((a, EMPTY), (), features="degree"))
    assert again.node_attributes == a.node_attributes
