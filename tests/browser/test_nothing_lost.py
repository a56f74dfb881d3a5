"""What a visitor has made stays until something has taken its place."""

from playwright.sync_api import expect

from tests.support.pages import SLOW, choose, fill, open_train, press, says


def paste(page, text):
    press(page, "Load a data set")
    page.get_by_role("tab", name="Paste").click()
    page.get_by_role("dialog").get_by_role("textbox").fill(text)
    press(page, "Use this data set")
    expect(page.get_by_role("dialog")).to_have_count(0, **SLOW)


def test_a_refused_race_leaves_the_finished_one_and_its_models(server, new_page):
    page = open_train(server, new_page(), "data-set", epochs=2)
    paste(page, "\n".join(["smiles,logS", *(f"{'C' * n},{n}.5" for n in range(1, 8))]))
    says(page, "Ready to start")
    press(page, "Start")
    says(page, "Finished at epoch 2 of 2")

    page.get_by_role("button", name="Settings").click()
    page.get_by_text("as the folds of one split").click()
    says(page, "keeps its earlier settings")
    page.keyboard.press("Escape")
    press(page, "Start anew")
    says(page, "could not start.*too few for 10 folds. The earlier race is kept")
    says(page, "Finished at epoch 2 of 2,")
    page.get_by_role("tab", name="Trained models").click()
    with page.expect_download():
        press(page, "Save it")

    page.evaluate("document.querySelector('[data-testid=stMain]').scrollTo(0, 0)")
    page.get_by_role("button", name="Settings").click()
    fill(page, "Runs", "3")
    expect(page.get_by_text("The earlier race is kept")).to_have_count(0)
    page.keyboard.press("Escape")
    press(page, "Start anew")
    says(page, "Finished at epoch 2 of 2 in fold 3 of 3")


def test_two_pastes_of_equal_sizes_are_two_columns(server, new_page):
    page = new_page()
    page.goto(f"{server.url}/census")
    page.get_by_role("tab", name="One table").click()
    choose(page, "Collection", "Your own collection")
    for other in ("C1CC1.C1CC1", "C1CC1CCC"):
        page.evaluate("document.querySelector('[data-testid=stMain]').scrollTo(0, 0)")
        paste(page, f"C1CCCCC1\n{other}")
        expect(keep := page.get_by_role("button", name="Keep this census")).to_be_enabled(**SLOW)
        keep.click()
        expect(keep).to_be_disabled()
    with page.expect_download() as file:
        press(page, "Markdown")
    assert "| WL | 1 | 0 |" in file.value.path().read_text("utf-8")
