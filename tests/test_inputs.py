"""Whatever scales a network's input is named, and the user's numbers can be had back."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest

from gnnviz import preset
from gnnviz.exports.tables import embeddings_csv
from gnnviz.graphs.batch import join
from gnnviz.graphs.build import build
from gnnviz.models.embeddings import forward
from gnnviz.models.embeddings.inputs import input_scaling, unscaled
from gnnviz.studies.training import saved
from gnnviz.studies.training.catalogue import pair_task
from tests.support.training import train

COLUMNS = ["h0", "h1", "h2", "h3"]
VALUES = [[300, 0.1, 1, 0], [-7.5, 0.2, -1, 0], [0.3, 0.15, 0.5, 0]]


def graphs(values=VALUES):
    shapes = [(0, 1), (1, 2)], [(0, 1), (1, 2), (0, 2)]
    return [build("abc", pairs, node_attributes={"x": values}, features="x") for pairs in shapes]


def run(pair, features, trained):
    batch = join(pair, features)
    if not trained:
        return forward.run(batch, preset("gin", width=4), 2, device="cpu")
    history = train(pair_task(*pair), preset("gin", width=4), features=features, epochs=1, depth=2)
    return saved.load(history.outcomes(0)[0].saved).run(batch, "cpu")


def table(pair, done):
    data = embeddings_csv(*pickle.loads(pickle.dumps((pair, done))))
    exactly = dict.fromkeys(COLUMNS, lambda cell: float(cell or "nan"))
    return pd.read_csv(io.BytesIO(data), converters=exactly)


@pytest.mark.parametrize("trained", [False, True])
@pytest.mark.parametrize("features", [None, "uniform", "degree", "triangles", "walks"])
@pytest.mark.parametrize("values", [VALUES, "pqp"])
def test_the_scaling_gives_the_input(values, features, trained):
    done = run(graphs(values), features, trained)
    scaled = (unscaled(done).embeddings - input_scaling(done).shifts) / input_scaling(done).divisors
    assert np.array_equal(scaled, done.levels[0].embeddings)


@pytest.mark.parametrize(
    ("trained", "divisors", "note"),
    [
        (False, [512, 0.25, 1, 1], "Layer 1 reads h0 / 512, h1 / 0.25"),
        (True, [300, 0.2, 1, 1], "Layer 1 reads h0 / 300, h1 / 0.2"),
    ],
)
def test_the_table_has_the_users_numbers_and_names_the_scaling(trained, divisors, note):
    done = run(pair := graphs(), None, trained)
    assert input_scaling(done).divisors.tolist() == divisors
    layers = dict(list(table(pair, done).groupby("layer")))
    assert layers[0][COLUMNS].to_numpy().tolist() == VALUES * 2
    assert set(layers[0].scaling) == {note}
    assert np.array_equal(layers[2][COLUMNS], done.levels[2].embeddings)
    assert layers[2].scaling.isna().all()


def test_the_table_names_a_shift_and_is_silent_about_labels():
    pair = graphs("pqp")
    assert table(pair, run(pair, "triangles", True)).scaling[0] == "Layer 1 reads (h2 - 0.5) / 0.5"
    assert "scaling" not in table(pair, run(pair, None, False))
