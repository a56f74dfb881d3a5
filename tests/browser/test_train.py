import re

from playwright.sync_api import expect

from tests.support.app import Server
from tests.support.pages import (
    ENDLESS,
    SLOW,
    choose,
    fill,
    go,
    open_train,
    press,
    says,
    use_data_set,
)


def test_start_pause_refresh_resume_and_come_back(server, new_page):
    page = open_train(server, new_page(), epochs=ENDLESS)
    says(page, "Ready to start")
    expect(page.locator(".plot").first).to_contain_text("WL ceiling")
    expect(page.locator(".samples figure")).to_have_count(4)
    page.get_by_role("button", name="Settings").click()
    expect(page.get_by_role("spinbutton", name="Batch size")).to_have_value("32")
    expect(page.get_by_role("spinbutton", name="Epochs")).to_have_value(str(ENDLESS))
    page.keyboard.press("Escape")
    page.evaluate("window.firstPlot = document.querySelector('.plot')")
    press(page, "One epoch")
    says(page, f"Paused at epoch 1 of {ENDLESS}")
    press(page, "Resume")
    says(page, "Training: epoch")
    press(page, "Pause")
    paused = says(page, "Paused at epoch")
    assert page.evaluate("firstPlot.isConnected")  # updated in place, so it cannot blink
    page.reload()
    assert says(page, "Paused at epoch") == paused
    press(page, "Resume")
    says(page, "Training: epoch")
    go(page, "Scalers")
    says(page, "A scaler multiplies")
    go(page, "Train")
    says(page, "Training: epoch")
    press(page, "Reset")
    says(page, "Ready to start")


def test_a_race_is_finished_saved_and_opened_in_explore(server, new_page):
    page = open_train(server, new_page(), epochs=20)
    says(page, "Ready to start")
    press(page, "Start")
    says(page, "Finished at epoch 20 of 20")
    expect(page.locator(".standings").first).to_be_in_viewport(ratio=0.999)

    expect(page.locator(".standings").first).not_to_contain_text("fitted", **SLOW)
    page.get_by_role("tab", name="Trained models").click()
    with page.expect_download() as metrics:
        press(page, "Download the metrics as CSV")
    assert len(metrics.value.path().read_text().splitlines()) == 1 + 21 * 3 * 3
    with page.expect_download() as model:
        press(page, "Save it")
    press(page, "Open it on my graphs")
    expect(page.locator(".column").last).to_contain_text(re.compile("GIN, trained.*It predicts"))
    page.wait_for_function("location.search.startsWith('?w=')")

    other = new_page()
    other.goto(page.evaluate("location.href"))
    expect(other.locator(".column").last).to_contain_text("this browser does not have them")
    go(other, "Train")
    says(other, "Ready to start")
    other.get_by_role("tab", name="Predict", exact=True).click()
    other.locator("input[type=file]").first.set_input_files(model.value.path())
    press(other, "Open the loaded model in Explore")
    expect(other.locator(".column").last).to_contain_text("It predicts")


def test_a_misclassified_molecule_opens_in_explore(server, new_page, data):
    page = open_train(server, new_page(), "data-set", epochs=2)
    expect(page.get_by_role("alert")).to_contain_text("Open a data set first")
    use_data_set(page, "MUTAG")
    says(page, "Ready to start")
    press(page, "Start")
    says(page, "Finished at epoch 2")
    page.get_by_role("tab", name="Method and published figures").click()
    says(page, "89.4 ± 5.6")
    page.get_by_role("tab", name="Audit the data").click()
    page.locator(".audit .count").last.click(**SLOW)
    expect(page.locator(".card").first).to_contain_text("target")
    page.get_by_role("tab", name="Predictions").click()
    worst = page.locator(".cases tr").nth(1)
    wrong = worst.locator("td").nth(2).text_content()
    worst.get_by_role("button").click()
    expect(page.locator(".column").last).to_contain_text(f"It predicts “{wrong}” for A")


def upload(zone, name, text):
    zone.locator("input").set_input_files({"name": name, "mimeType": "", "buffer": text.encode()})


def test_a_table_of_molecules_is_learnt_and_a_new_file_predicted(server, new_page):
    page = open_train(server, new_page(), "data-set", epochs=2)
    rows = "".join(f"{'C' * n},{n + 300.5},{('train', 'test')[n % 2]}\n" for n in range(1, 21))
    press(page, "Load a data set")
    zones = page.get_by_test_id("stFileUploader")
    upload(zones.filter(has_text="SMILES"), "a.csv", f"smiles,y,part\n{rows}")
    press(page, "Use this data set")
    says(page, "The split is that of the column 'part'")
    press(page, "Start")
    says(page, "RMSE .* on 10 test graphs")
    with page.expect_download() as file:
        press(page, "Every prediction as CSV")
    assert len(file.value.path().read_text().splitlines()) == 21
    page.get_by_role("tab", name="Predict", exact=True).click()
    upload(zones.filter(has_text="to predict for"), "b.smi", "CCC propane\nCCO ethanol\n")
    press(page, "Predict")
    says(page, "It has never seen")
    page.locator(".cases tr").filter(has_text="propane").get_by_role("button").click()
    expect(page.locator(".column").last).to_contain_text(re.compile(r"It predicts y: 3\d\d"))


def test_a_graphs_nodes_are_learnt_and_a_mistake_opens_with_its_neighbours(server, new_page):
    page = open_train(server, new_page(), "nodes", epochs=2)
    press(page, "Load a data set")
    zones, nodes = page.get_by_test_id("stFileUploader"), range(600)
    upload(zones.first, "e.txt", "".join(f"{v} {(v + k) % 600}\n" for v in nodes for k in (1, 2)))
    page.get_by_text("Add a node table").click()
    rows = "".join(f"{v},{'abc'[v // 200]},{v % 7},{v % 5}\n" for v in nodes)
    upload(zones.filter(has_text="a row a node"), "n.csv", f"id,side,w0,w1\n{rows}")
    says(page, "^Node table$")
    press(page, "Use this data set")
    says(page, "Choose the target to learn")
    expect(page.get_by_role("dialog")).to_have_count(0)
    choose(page, "Target", "Target: side")
    says(page, "Homophily is 0.99")
    press(page, "Start")
    says(page, "Nodes' vectors in 2-D")
    page.get_by_role("tab", name="Audit the data").click()
    says(page, "^An audit is of graphs")
    expect(page.get_by_role("button", name="Run again")).to_have_count(0)
    page.get_by_role("tab", name="Predictions").click()
    worst = page.locator(".cases tr").nth(1)
    node = worst.locator("td").first.text_content(**SLOW)
    worst.get_by_role("button").click()
    expect(page.locator(".board")).to_contain_text(f"Around {node}", **SLOW)
    expect(page.locator(".caption")).to_contain_text(re.compile(f"Node {node}, line .* predicted"))


def test_other_tasks_run_and_new_settings_keep_the_old_results(server, new_page):
    page = open_train(server, new_page(), "neighbour-max", epochs=2, repeats=2)
    says(page, "Ready to start")
    press(page, "Start")
    says(page, "Finished at epoch 2 of 2 in run 2 of 2")
    page.get_by_role("tab", name="Predictions").press("Enter")
    says(page, "Larger graphs: RMSE")
    page.reload()
    says(page, "Finished at")
    for title, sign in (("karate", "Homophily is 0.86"), ("Tell my two", r"Train \(2\)")):
        page.get_by_role("combobox", name="Task").fill(title)
        page.get_by_role("option", name=title).click()
        says(page, "keeps its earlier settings. It is of The (neigh|karate)")
        press(page, "Reset")
        says(page, "Ready to start")
        press(page, "One epoch")
        says(page, "Paused at epoch 1")
        says(page, sign)


def test_controls_keep_their_values_when_the_race_is_ready_at_once(server, new_page):
    for _ in range(3):
        page = open_train(server, new_page(), "pair", epochs=2)
        says(page, "Ready to start")
        press(page, "Start")
        says(page, "Finished at epoch 2")
        expect(page.get_by_text("earlier settings")).to_have_count(0)
        expect(page.get_by_role("combobox", name="Task")).to_have_value(re.compile("Tell my two"))
    page.get_by_role("tab", name="Trained models").click()
    press(page, "Open it in Explore on test graphs")
    expect(page.locator(".column").last).to_contain_text("for B")


def test_a_tables_target_can_be_changed_later(server, new_page):
    page = open_train(server, new_page(), "data-set", epochs=1)
    rows = "".join(f"{'C' * n},{n % 2},{30 * n}\n" for n in range(1, 21))
    file = {
        "name": "a.csv",
        "mimeType": "text/csv",
        "buffer": f"smiles,odd,<b>x</b>\n{rows}".encode(),
    }
    press(page, "Load a data set")
    zone = page.get_by_test_id("stFileUploader").filter(has_text="SMILES")
    zone.locator("input").set_input_files(file)
    press(page, "Use this data set")
    expect(zone).to_have_count(0, **SLOW)
    says(page, "The target is '<b>x</b>', as numbers")
    expect(page.locator(".standings")).to_contain_text("RMSE of <b>x</b>", **SLOW)
    expect(page.locator(".samples")).to_contain_text("<b>x</b> = ")
    press(page, "Take it as classes")
    says(page, "as 20 classes")
    press(page, "Take it as numbers")
    press(page, "Load a data set")
    choose(page, "Target", "odd")
    expect(page.locator(".outcome")).to_contain_text("The target is 'odd'")
    press(page, "Use this data set")
    expect(zone).to_have_count(0, **SLOW)
    says(page, "The target is 'odd', as 2 classes")
    expect(page.locator(".standings")).to_contain_text("Accuracy", **SLOW)


def test_a_paused_race_survives_a_double_click_and_new_settings(server, new_page):
    page = open_train(server, new_page(), epochs=ENDLESS, repeats=3)
    says(page, "Ready to start")
    press(page, "Start")
    says(page, "Training: epoch")
    page.get_by_role("button", name="Settings").click()
    page.get_by_text("as the folds of one split").click()
    says(page, "keeps its earlier settings")
    expect(page.get_by_role("spinbutton", name="Runs")).to_have_value("3")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Pause").dblclick(delay=120)
    paused = says(page, "Paused at epoch")
    page.get_by_role("button", name="Settings").click()
    fill(page, "Epochs", "2")
    page.keyboard.press("Escape")
    press(page, "One epoch")
    done = int(re.search(r"epoch (\d+)", paused)[1])
    says(page, f"Paused at epoch {done + 1} of {ENDLESS} in run 1 of 3")
    press(page, "Drop it, and start anew")
    says(page, "Finished at epoch 2 of 2 in fold 3 of 3")
    says(page, "GIN wins, with a test accuracy|No model beats")


def test_a_restart_says_that_the_race_is_gone(new_page):
    with (server := Server()):
        page = open_train(server, new_page(), "pair", epochs=7)
        says(page, "Ready to start")
        press(page, "One epoch")
        says(page, "Paused at epoch 1")
        page.wait_for_function("location.search.includes('race=')")
    with server:
        says(page, "The race that was here is gone")
        press(page, "Start")
        says(page, "Finished at epoch 7 of 7")
        expect(page.get_by_role("alert")).to_have_count(0)
