"""The Load dialog shows what it guessed, and its controls correct that on every page."""

from playwright.sync_api import expect

from tests.support.pages import SLOW, choose, open_train, press, says
from tests.test_format_choices import PAYMENTS


def upload(page, name, text, place=0):
    file = {"name": name, "mimeType": "text/csv", "buffer": text}
    page.get_by_role("dialog").locator("input[type=file]").nth(place).set_input_files(file)


def outcome(page):
    return page.locator(".outcome [role=status]")


def test_the_ends_can_be_changed_and_guessed_again(app):
    app.open_loader("Upload")
    says(app.page, "or a workspace file")
    upload(app.page, "paid.csv", PAYMENTS.encode())
    expect(outcome(app.page)).to_contain_text("4 nodes, 4 edges", **SLOW)
    expect(app.page.locator(".rows th")).to_have_text(
        ["line", "date", "amount", "frompayer", "topayee"]
    )
    choose(app.page, "From", "amount")
    expect(outcome(app.page)).to_contain_text("7 nodes, 4 edges")
    app.press("Guess again")
    expect(outcome(app.page)).to_contain_text("4 nodes, 4 edges")
    app.press("Load on its own")
    expect(app.nodes(0)).to_have_count(4)


def test_a_question_an_encoding_and_several_feature_columns(app):
    app.open_loader("Upload")
    says(app.page, "or a workspace file")
    upload(app.page, "ties.tsv", "source\ttarget\tw\nJörg\tb\t1,250\nb\tc\t2,500\n".encode("cp850"))
    expect(app.page.locator(".rows")).to_contain_text("1,250", **SLOW)
    choose(app.page, "Encoding", "DOS")
    expect(app.page.locator(".rows")).to_contain_text("Jörg")
    app.press("Read as 1250")
    expect(outcome(app.page)).to_contain_text("'1,250' on line 2 is 1250")
    app.page.get_by_text("Add a node table").click()
    upload(app.page, "nodes.csv", "id,h1,h2\nJörg,0.5,1\nb,0.5,n/a\nc,0.5,1\n".encode(), 1)
    expect(outcome(app.page)).to_contain_text("missing, on line 3")
    app.page.get_by_role("dialog").get_by_role("combobox", name="Features").fill("h*")
    app.page.keyboard.press("Enter")
    expect(app.page.locator(".rows").last).to_contain_text("featureh1featureh2")
    app.page.get_by_text("Node table", exact=True).click()
    app.press("Load on its own")
    loaded = app.linked(lambda workspace: workspace.features == "h*").graphs[0]
    assert (loaded.names[0], loaded.edge_attributes["w"]) == ("Jörg", (1250, 2500))
    expect(app.columns.first).to_contain_text("Round 0: 2 classes")


def test_molecules_start_from_their_chemistry_and_show_their_bonds(app):
    app.paste("C/C=C/CO trans", "Load as A")
    expect(app.page.get_by_role("dialog")).to_have_count(0, **SLOW)
    app.paste("C/C=C\\CO cis", "Load as B")
    app.has_verdicts("separated", "separated", "separated", "architecture-limit")
    expect(app.columns.last).to_contain_text("ignores the bond labels")
    expect(app.view(0).locator(".tags")).to_have_text("OH")
    assert app.view(0).locator(".edges").get_attribute("d").count("M") == 4 + 1


def test_a_long_reading_can_be_cancelled_and_a_census_names_its_duplicates(server, new_page):
    page = new_page()
    page.goto(f"{server.url}/census")
    choose(page, "Collection", "Your own collection")
    press(page, "Load a data set")
    slow = "C1CCC2(CC1)CCCCC2" * 12
    upload(page, "many.csv", "\n".join(["smiles", *["C"] * 3000, *[slow] * 30_000]).encode())
    expect(outcome(page)).to_contain_text("and more to read", **SLOW)
    press(page, "Use this data set")
    says(page, r"Reading graph [\d,]+ of 33,000")
    press(page, "Cancel")
    expect(page.get_by_role("dialog").get_by_role("progressbar")).to_have_count(0)
    upload(page, "few.csv", b"name,smiles,y\n<b>a</b>,CCO,1\nb,OCC,2\nc,CC=O,3\n")
    expect(outcome(page)).to_contain_text("3 molecules", **SLOW)
    press(page, "Use this data set")
    says(page, "1 pair is an isomorphic duplicate.* The targets differ in 1 of them")
    expect(page.locator(".named")).to_contain_text("<b>a</b>, line 2", **SLOW)
    choose(page, "Features", "Features: label")
    says(page, "2 other pairs only look alike")


def test_train_reads_pasted_cells(server, new_page):
    page = open_train(server, new_page(), "data-set", epochs=1)
    press(page, "Load a data set")
    page.get_by_role("tab", name="Paste").click()
    rows = (f"{'C' * n}\t{n},5\tok" for n in range(1, 13))
    page.get_by_role("dialog").get_by_role("textbox").fill(
        "\n".join(["smiles\tlogS\tRemarks", *rows])
    )
    press(page, "Use this data set")
    expect(page.get_by_role("dialog")).to_have_count(0, **SLOW)
    says(page, "Pasted: 12 graphs. The target is 'logS', as numbers")
