"""Several columns as one vector, and numbers on edges."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import torch
from torch_geometric.data import Data

import gnnviz
from gnnviz import InputError
from gnnviz.formats import read_path
from gnnviz.graphs.batch import join
from gnnviz.graphs.convert import from_networkx, from_pyg
from gnnviz.graphs.direction import underlying
from gnnviz.graphs.features import together
from gnnviz.studies.training import saved
from gnnviz.studies.training.catalogue import pair_task
from gnnviz.studies.training.trained import FeatureMap
from gnnviz.views.workspace import from_link
from tests.support.reading import read
from tests.support.training import train

SQUARE = read(
    "source,target\na,b\nb,c\nc,d\nd,a",
    nodes=b'id,score,height,mass,team,"x, y"\na,1.5,0.5,2.5,red,1\nb,n/a,0.5,3.5,red,2\n'
    b"c,2.5,0.5,2.5,blue,3\nd,#DIV/0!,0.5,4.5,red,4\n",
)


def inputs(graph, features):
    encoding = join([graph], features).features
    return encoding.unscaled_rows()[encoding.codes].tolist()


@pytest.mark.parametrize(
    ("features", "rows"),
    [
        ("score", [[1.5, 0], [0, 1], [2.5, 0], [0, 1]]),
        ("height,mass", [[0.5, 2.5], [0.5, 3.5], [0.5, 2.5], [0.5, 4.5]]),
        ("m*, sc*", [[2.5, 1.5, 0], [3.5, 0, 1], [2.5, 2.5, 0], [4.5, 0, 1]]),
        ("team,mass", [[0, 1, 2.5], [0, 1, 3.5], [1, 0, 2.5], [0, 1, 4.5]]),
        (together(["x, y", "height"]), [[1, 0.5], [2, 0.5], [3, 0.5], [4, 0.5]]),
        ("x, y", np.eye(4).tolist()),
    ],
)
def test_columns_form_one_vector(features, rows):
    assert inputs(SQUARE, features) == rows
    result = gnnviz.wl(SQUARE, features=features)
    assert result.classes[0] == len(np.unique(rows, axis=0))
    assert from_link(result.link().partition("w=")[2]).features == features


def test_missing_values_are_noted_and_a_wrong_name_is_refused():
    assert (
        "No 'score' on 2 nodes: a flag marks that as missing."
        in gnnviz.wl(SQUARE, features="score,mass").notes
    )
    for features in ("mass,wieght", "w*"):
        with pytest.raises(InputError, match="No node has an attribute 'w"):
            gnnviz.wl(SQUARE, features=features)


def test_cora_and_texas(data):
    cora = read_path(data / "nodes/cora").pick(0)
    assert np.shape(inputs(cora, "w*")) == (2708, 1433)
    assert gnnviz.wl(cora).classes == (1, 37, 1589, 2301, 2363, 2365)
    texas = read_path(data / "nodes/texas").pick(0)
    assert (np.shape(inputs(texas, "feature")), len(underlying(texas).edges)) == ((183, 1703), 279)
    assert (texas.directed, len(texas.edges), texas.loops) == (True, 325, 16)


@pytest.mark.filterwarnings("ignore:Sparse")
@pytest.mark.parametrize("layout", ["to_sparse", "to_sparse_csr", "to_sparse_csc"])
def test_a_sparse_x(layout):
    x = torch.eye(3, 1433)
    data = Data(x=getattr(x, layout)(), edge_index=torch.tensor([[0, 1], [1, 0]]))
    assert inputs(from_pyg(data), None) == x.tolist()


def weighted(values, name="weight"):
    graph = nx.path_graph(len(values) + 1)
    nx.set_edge_attributes(graph, dict(zip(graph.edges, values, strict=True)), name)
    return from_networkx(graph)


@pytest.mark.parametrize("step", [1, 0.25])
def test_more_weights_than_there_can_be_labels(step):
    values = (step * np.arange(1, 1101)).tolist()
    a, b = weighted(values), weighted([*values[:-1], 0])
    assert join([a], None, "weight").edge_labels.unscaled_rows().ravel().tolist() == values
    assert gnnviz.compare(a, b, "gin", edge_labels="weight", layers=1).verdict == "separated"


def test_codes_on_edges_stay_labels():
    assert join([weighted([1, 2, 3], "bond_type")], None, "bond_type").edge_labels.rows().shape == (
        3,
        3,
    )


def test_a_model_trained_on_weights_takes_new_ones():
    pair = [
        replace(weighted(weight_list), edge_labels="weight") for weight_list in ([1, 2], [1, 4])
    ]
    model = saved.load(train(pair_task(*pair), "gin", epochs=1, depth=1).outcomes(0)[0].saved)
    assert model.edge_rows(join([weighted([3, 8])], None, "weight")).tolist() == [[0.75], [2]]
    # The first release saved them as labels.
    old = model.card.model_copy(update={"edge_labels": FeatureMap(name="weight", labels=(1, 2, 4))})
    assert replace(model, card=old).edge_rows(join(pair[1:])).tolist() == [[1, 0, 0], [0, 0, 1]]
