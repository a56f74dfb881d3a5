"""Trained models in files and links."""

import pickle
from dataclasses import replace

import pytest
import safetensors.torch

import gnnviz
from gnnviz import InputError, preset
from gnnviz.graphs.batch import join
from gnnviz.graphs.named import labelled
from gnnviz.models.architectures import TrainedSpec
from gnnviz.studies.training import saved
from gnnviz.studies.training.splits import split
from gnnviz.studies.training.trained import FeatureMap
from gnnviz.views.workspace import from_example, from_link, to_link
from tests.support.training import pair, train


def test_a_saved_model_predicts_what_it_did(molecules):
    history = train(molecules, preset("pna", towers=2), epochs=3, depth=2, edge_labels="label")
    outcome = history.outcomes(0)[0]
    trained, tested = saved.load(outcome.saved), split(molecules, 0).test
    predicted = [
        trained.classify(trained.run(join([molecules.graphs[g]], None, "label"), "cpu"))[1].argmax()
        for g in tested
    ]
    assert (predicted == molecules.labels[tested]).mean() == outcome.best["test"].value
    for batch, message in [
        (join(molecules.graphs[:1]), "trained with edge labels"),
        (join(molecules.graphs[:1], "degree"), "trained on the features 'label'"),
        (join([labelled(gnnviz.load("p2"), "CX")]), "never seen label 'X'"),
    ]:
        with pytest.raises(InputError, match=message):
            trained.run(batch, "cpu")


def test_bad_model_files_name_their_cause():
    file = train(pair("p3", "c3"), "gin", epochs=1, depth=2).outcomes(0)[0].saved
    weights, card = safetensors.torch.load(file), saved.load(file).card
    metadata = {"format": saved.FORMAT, "version": "1"}
    for content, message in [
        (pickle.dumps(weights), "not a safetensors file"),
        (file[:-5], "damaged"),
        (safetensors.torch.save(weights), "not saved by gnnviz"),
        (safetensors.torch.save(weights, {**metadata, "version": "99"}), "newer gnnviz"),
        (safetensors.torch.save(weights, {**metadata, "card": "{}"}), "because of spec"),
        (saved.save(card.model_copy(update={"depth": 1}), weights), "do not fit"),
        (
            saved.save(
                card.model_copy(update={"depth": 32, "spec": preset("pna", width=256)}), weights
            ),
            "do not fit",
        ),
        (saved.save(card, {name: w / 0 for name, w in weights.items()}), "NaN or infinity"),
    ]:
        with pytest.raises(InputError, match=message):
            saved.load(content)


def test_a_link_names_a_trained_model_without_its_weights():
    models = (preset("gin"), TrainedSpec(preset("gin"), "key"))
    assert from_link(to_link(replace(from_example("karate"), models=models))).models == models


def test_a_trained_model_keeps_its_depth_and_features_when_other_graphs_are_loaded():
    model = TrainedSpec(preset("gin"), "key")
    workspace = replace(from_example("karate"), models=(model,), depth=2, features="degree")
    loaded = workspace.with_graphs(gnnviz.load("p4"), gnnviz.load("claw")).checked()
    assert (loaded.models, loaded.depth, loaded.features) == ((model,), 2, "degree")


def test_the_labels_under_a_structural_feature_keep_their_stored_name():
    features = FeatureMap(name="triangles", scale=(1.0,), base=FeatureMap(name="x", labels=(1, 2)))
    stored = features.to_json()
    assert ('"own":{' in stored, '"base"' in stored) == (True, False)
    assert FeatureMap.model_validate_json(stored) == features
