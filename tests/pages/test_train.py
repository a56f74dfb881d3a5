"""The Train page, with its races in a real worker."""

import re
from dataclasses import replace

import pytest

from gnnviz import limits
from gnnviz.graphs.features import marked
from gnnviz.graphs.named import star
from gnnviz.jobs.background import Background
from gnnviz.replies import Client
from gnnviz.views.shell.host import Host
from gnnviz.views.train.plans import planned
from gnnviz.views.train.state import TrainState
from gnnviz.views.workspace import Workspace
from tests.support.app import ROOT
from tests.support.store import Store
from tests.support.tab import Tab, address_of, words

CHAINS = "smiles,y\n" + "".join(f"{'C' * n},{n + 300.5}\n" for n in range(1, 21))
RINGS = "smiles,y\n" + "".join(
    f"C1{'C' * n}1{'O' * k},{n}.5\n" for n in range(2, 12) for k in (0, 1)
)
PREDICT_FOR = "Load the molecules or graphs to predict for"


@pytest.fixture
def train(racing):
    def train(task="hubs", server=racing, **settings):
        state = TrainState.of(task)
        state = state.but(settings=replace(state.settings, **settings))
        return Tab(address_of("train", state), server)

    return train


def load(tab, name, text, button="Load a data set"):
    tab.press(button)
    tab.give_file(name, text)
    tab.press("Use this data set")
    assert not tab.dialog, tab.problems


def race(tab):
    tab.until("Ready to start")
    tab.press("Start")
    return tab.until(r"Finished at epoch \d+ of \d+")


def last_column(tab):
    column = tab.board["columns"][-1]
    return f"{column['title']} {column['sentence']} {column['detail']}"


def test_no_model_has_a_score_before_it_is_trained(train):
    tab = train(epochs=limits.EPOCHS)
    tab.until("Ready to start")
    assert "WL ceiling" in tab.all(".plot")[0]["data-plot"]
    assert len(tab.all(".samples figure")) == 4
    assert (tab.value("Batch size"), tab.value("Epochs")) == ("32", str(limits.EPOCHS))

    def scores():
        rows = tab.all(".standings tr:has(.chip)")
        return [
            bool(re.search(r"\d", words(cell))) for row in rows for cell in row.select("td")[3:-1]
        ]

    assert set(scores()) == {False}
    tab.press("One epoch")
    tab.until(f"Paused at epoch 1 of {limits.EPOCHS}")
    assert set(scores()) == {True}


def test_a_race_is_finished_saved_and_opened_in_explore(train):
    tab = train(epochs=3)
    assert race(tab) == "Finished at epoch 3 of 3"
    assert ("fitted" in tab.texts(".standings")[0], "earlier settings" in tab.text) == (
        False,
        False,
    )
    tab.press("Trained models")
    assert len(tab.download("Download the metrics as CSV").splitlines()) == 1 + 4 * 3 * 3
    tab.press("GIN", place=-1)
    model = tab.download("Save it")
    tab.press("Open it on my graphs")
    assert re.search("GIN, trained.*It predicts", last_column(tab))

    other = Tab(tab.address, tab.server)
    assert "this browser does not have them" in last_column(other)
    other.go("train")
    other.until("Ready to start")
    other.press("Predict")
    other.upload("Load a saved model", "gin.safetensors", model)
    other.press("Open the loaded model in Explore")
    assert "It predicts" in last_column(other)


def test_a_misclassified_molecule_opens_in_explore(train, with_mutag):
    tab = train("data-set", with_mutag, epochs=2)
    assert "Open a data set first" in tab.problems
    tab.use_data_set("MUTAG")
    race(tab)
    tab.press("Method and published figures")
    assert "89.4 ± 5.6" in tab.text
    tab.press("Audit the data")
    tab.click(tab.all(".audit .count")[-1])
    assert "target" in tab.texts(".card")[0]
    tab.press("Predictions")
    worst = tab.all(".cases tr")[1]
    tab.click(worst.button)
    assert f"It predicts “{words(worst.select('td')[2])}” for A" in last_column(tab)


def test_a_table_of_molecules_is_learnt_and_a_new_file_predicted(train):
    tab = train("data-set", epochs=2)
    rows = "".join(f"{'C' * n},{n + 300.5},{('train', 'test')[n % 2]}\n" for n in range(1, 21))
    load(tab, "a.csv", f"smiles,y,part\n{rows}")
    tab.until("The split is that of the column 'part'")
    race(tab)
    tab.until("RMSE .* on 10 test graphs")
    assert len(tab.download("Every prediction as CSV").splitlines()) == 21
    tab.press("Predict")
    load(tab, "b.smi", "CCC propane\nCCO ethanol\n", PREDICT_FOR)
    assert "It has never seen" in tab.text
    tab.click(tab.all(".cases tr:-soup-contains(propane) button")[0])
    assert re.search(r"It predicts y: 3\d\d", last_column(tab))


def test_load_still_opens_its_dialog_after_predicting_for_the_training_file(train):
    tab = train("data-set", epochs=1)
    load(tab, "a.csv", CHAINS)
    race(tab)
    training = tab.visitor.race.training
    tab.press("Predict")
    load(tab, "a.csv", CHAINS, PREDICT_FOR)
    state = tab.state
    tab.press("Load a data set")
    assert (tab.texts("h1"), tab.can_press("Use this data set")) == (["Load a data set"], True)
    tab.close_dialog()
    assert (tab.state, tab.visitor.race.training) == (state, training)


def test_the_split_and_the_features_outlast_loading_the_data_and_the_page_again(train):
    tab = train("data-set", epochs=1)
    load(tab, "a.csv", RINGS)
    tab.choose("Split", "Split: scaffold")
    tab.choose("Features", "Features: degree")
    for again in (lambda: load(tab, "a.csv", RINGS), tab.reload):
        again()
        tab.until("Ready to start")
        plan = tab.visitor.race.training.history.plan
        assert (plan.settings.split, plan.features) == ("scaffold", "degree")
        assert (tab.value("Split"), tab.value("Features")) == (
            "Split: scaffold",
            "Features: degree",
        )


def test_loading_on_census_leaves_the_data_of_train_alone(train):
    tab = train("data-set", epochs=1)
    load(tab, "chains.csv", CHAINS)
    tab.pages["census"].load({"collection": "data-set", "methods": []})
    tab.go("census")
    load(tab, "rings.csv", RINGS)
    assert "rings: 20 graphs" in tab.text
    tab.go("train")
    assert ("chains: 20 graphs" in tab.text, "rings" in tab.text) == (True, False)


def load_ring(tab, button="Load a data set"):
    nodes = range(600)
    tab.press(button)
    tab.give_file("e.txt", "".join(f"{v} {(v + k) % 600}\n" for v in nodes for k in (1, 2)))
    if "Node table: n.csv" not in tab.text:
        rows = "".join(f"{v},{'abc'[v // 200]},{v % 7},{v % 5}\n" for v in nodes)
        tab.upload("Add a node table", "n.csv", f"id,side,w0,w1\n{rows}")
        assert "Node table" in tab.texts("h3")
    tab.press("Use this data set")


def test_a_graphs_nodes_are_learnt_and_a_mistake_opens_with_its_neighbours(train):
    tab = train("nodes", epochs=2)
    load_ring(tab)
    tab.until("Choose the target to learn")
    tab.choose("Target", "Target: side")
    tab.until("Homophily is 0.99")
    race(tab)
    assert "Nodes' vectors in 2-D" in tab.text
    tab.press("Audit the data")
    assert (tab.problems.startswith("An audit is of graphs"), "Run again" in tab.text) == (
        True,
        False,
    )
    tab.press("Predictions")
    worst = tab.all(".cases tr")[1]
    tab.click(worst.button)
    assert tab.board["graphs"][0]["title"] == f"Around {words(worst.td)}"
    assert re.search(f"Node {words(worst.td)}, line .* predicted", tab.pages["explore"].account)


def test_a_node_table_outlasts_a_switch_of_the_model_that_predicts(train):
    tab = train("nodes", epochs=1)
    load_ring(tab)
    tab.choose("Target", "Target: side")
    tab.choose("Features", "Features: w0")
    race(tab)
    tab.press("Predict")
    load_ring(tab, PREDICT_FOR)
    for model in range(len(tab.state.models)):
        tab.click(tab.all("[role=tabpanel] [aria-label=Model] button")[model])
        assert ("right, of 600 nodes" in tab.text, tab.problems) == (True, "")


def test_other_tasks_run_and_new_settings_keep_the_old_results(train):
    tab = train("neighbour-max", epochs=2, repeats=2)
    race(tab)
    assert "in run 2 of 2" in tab.text
    assert "Larger graphs: RMSE" in tab.text
    tab.reload()
    assert "Finished at" in tab.text
    for title, sign in (("karate", "Homophily is 0.86"), ("Tell my two", "Train (2)")):
        tab.choose("Task", next(text for text in tab.texts("option") if title in text))
        tab.until("keeps its earlier settings. It is of The (neigh|karate)")
        tab.press("Reset the race")
        tab.until("Ready to start")
        tab.press("One epoch")
        tab.until("Paused at epoch 1")
        assert sign in tab.text


def test_pasted_cells_are_read(train):
    tab = train("data-set", epochs=1)
    tab.press("Load a data set")
    tab.paste(
        "\n".join(["smiles\tlogS\tRemarks", *(f"{'C' * n}\t{n},5\tok" for n in range(1, 13))])
    )
    tab.press("Use this data set")
    assert "Pasted: 12 graphs. The target is 'logS', as numbers" in tab.text


def test_a_tables_target_can_be_changed_later(train):
    tab = train("data-set", epochs=1)
    rows = "".join(f"{'C' * n},{n % 2},{30 * n}\n" for n in range(1, 21))
    load(tab, "a.csv", f"smiles,odd,<b>x</b>\n{rows}")
    assert "The target is '<b>x</b>', as numbers" in tab.text
    tab.until("RMSE of <b>x</b>")
    assert "<b>x</b> = " in tab.texts(".samples")[0]
    tab.press("Take it as classes")
    assert "as 20 classes" in tab.text
    tab.press("Take it as numbers")
    tab.press("Load a data set")
    tab.choose("Target", "odd")
    assert "The target is 'odd'" in tab.texts(".as-read")[0]
    tab.press("Use this data set")
    assert "The target is 'odd', as 2 classes" in tab.text
    tab.until("Accuracy")


def test_a_paused_race_survives_a_double_click_and_new_settings(train):
    tab = train(epochs=limits.EPOCHS, repeats=3)
    tab.until("Ready to start")
    tab.press("Start")
    tab.until("Training: epoch [1-9]")
    tab.choose("Runs are", "the folds of one split")
    assert ("keeps its earlier settings" in tab.text, tab.value("Runs")) == (True, "3")
    for _ in range(2):  # the second click comes before the first one's answer
        tab.shown[0].act(["command", "pause"])
    tab.redraw()
    done = int(tab.until(r"(?<=Paused at epoch )\d+"))
    tab.fill("Epochs", 2)
    tab.press("One epoch")
    tab.until(f"Paused at epoch {done + 1} of {limits.EPOCHS} in run 1 of 3")
    tab.press("Drop it, and start anew")
    tab.until("Finished at epoch 2 of 2 in fold 3 of 3")
    tab.until("The WL kernel baseline wins, with a test accuracy .* The best network, GIN")


def test_a_refused_race_leaves_the_finished_one_and_its_models(train):
    tab = train("data-set", epochs=2)
    load(tab, "a.csv", "\n".join(["smiles,logS", *(f"{'C' * n},{n}.5" for n in range(1, 8))]))
    race(tab)
    tab.choose("Runs are", "the folds of one split")
    assert "keeps its earlier settings" in tab.text
    tab.press("Start anew")
    tab.until("could not start.*too few for 10 folds. The earlier race is kept")
    assert "Finished at epoch 2 of 2," in tab.text
    tab.press("Trained models")
    assert b"__metadata__" in tab.download("Save it")
    tab.fill("Runs", 3)
    assert "The earlier race is kept" not in tab.text
    tab.press("Start anew")
    tab.until("Finished at epoch 2 of 2 in fold 3 of 3")


def test_a_race_that_was_reset_or_started_anew_can_be_brought_back(train):
    tab = train("pair", epochs=2)
    race(tab)
    tab.press("Trained models")
    saved = tab.download("Save it")
    tab.press("Reset the race")
    tab.until("Ready to start")
    tab.press("Earlier race")
    assert (tab.download("Save it"), "Earlier race" in tab.text) == (saved, False)
    tab.fill("Epochs", 3)
    tab.press("Start anew")
    tab.until("Finished at epoch 3 of 3")
    tab.press("Earlier race")
    assert tab.download("Save it") == saved
    tab.press("Earlier race")
    assert "Finished at epoch 3 of 3" in tab.text


def test_a_server_that_has_lost_the_race_says_so(train):
    tab = train("pair", epochs=7)
    tab.until("Ready to start")
    tab.press("One epoch")
    tab.until("Paused at epoch 1")
    restarted = Tab(tab.address, tab.server)
    assert "The race that was here is gone" in restarted.problems
    assert (race(restarted), restarted.problems) == ("Finished at epoch 7 of 7", "")
    tab.press("Share")
    assert not Tab(tab.value("Link"), tab.server).problems


def test_each_step_of_a_lesson_has_its_own_race_and_leaves_the_visitors_alone(train):
    tab = train("pair", epochs=2)
    race(tab)
    assert "Tell my two" in tab.value("Task")
    tab.visit("/lessons?lesson=training&step=1")
    assert (bool(tab.all(".givens figure")), "ceiling" in tab.text) == (True, False)
    tab.press("Half, like a coin toss")
    tab.until("Ready to start")
    tab.press("One epoch")
    tab.until("Paused at epoch 1")
    tab.press("Next step")
    tab.press("About as well as the sum")
    tab.until("Ready to start")
    for _ in range(2):  # the same weights make one column
        tab.go("train")
        tab.press("Trained models")
        tab.press("Open it in Explore on test graphs")
        assert re.search("It predicts .* for B", last_column(tab))
        assert sum("It predicts" in column["detail"] for column in tab.board["columns"]) == 1


def test_marking_a_node_changes_the_race_on_distances_between_explores_graphs():
    def key(node):
        graph = marked(star(3), [node])
        host = Host(Workspace((graph, graph), (), features="uniform"))
        return planned(TrainState.of("pair").but(features="distance"), host).key

    assert key(0) == key(0) != key(2)


@pytest.fixture
def predicting(racing):
    """The Predict tab, with a saved model and molecules to predict for."""
    tab = Tab(address_of("train", TrainState.of("data-set").but(tab="predict")), racing)
    saved = (ROOT / "tests/released/regressor-3.safetensors").read_bytes()
    tab.upload("Load a saved model", "model.safetensors", saved)
    load(tab, "b.smi", "CCC propane\nCCO ethanol\n", PREDICT_FOR)
    return tab


def test_predictions_that_the_server_must_work_out_again_can_still_be_saved(
    predicting, workers, busy
):
    predicting.pages["train"].client = Client(Background(workers))  # its cache was dropped
    with busy():
        predicting.press("Every prediction as CSV")
    predicting.until("The file is ready")
    assert b"propane" in predicting.download("Every prediction as CSV")


def test_a_slide_does_not_offer_to_open_the_loaded_model(predicting):
    data = predicting.pages["train"].data | {"state": predicting.pages["train"].state}
    slide = Store(predicting, data | {"place": "slide", "panel": "predict"})
    slide.refresh()
    assert ("trained on" in words(slide.markup), "Explore" in words(slide.markup)) == (True, False)
