"""What the shell does in a browser: typing, pointing, dragging, plots and hand-overs."""

import re

import pytest
from playwright.sync_api import expect

from gnnviz.views.aggregators.state import AggregatorsState
from gnnviz.views.census.state import CensusState
from tests.support.explore import Explore
from tests.support.pages import (
    ENDLESS,
    SLOW,
    card,
    choose,
    field,
    fill,
    go,
    open_tab,
    open_train,
    press,
    row,
    says,
    settle,
)
from tests.support.tab import address_of


def test_aggregators_are_typed_slid_and_clicked_and_the_link_holds_them(app, server, new_page):
    page = app.page
    expect(page.get_by_role("banner").get_by_role("link", name="Aggregators")).to_be_in_viewport()
    go(page, "Aggregators")
    expect(page.locator(".gauges")).to_be_in_viewport(ratio=0.999)
    formula = field(page, "Your own aggregator")
    formula.press_sequentially("range = max(x) - mn(x)")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean min?")
    for key in (*["Backspace"] * 4, *"in(x)", "Enter"):  # with no wait for the server
        page.keyboard.press(key)
    expect(page.locator(".gauge:not(.typed)")).to_have_count(6)
    expect(card(page, "range").locator("td").last).to_have_text("2")
    expect(formula).to_have_value("")

    choose(page, "Add an aggregator", "softmax")
    slider = page.get_by_role("slider", name="t", exact=True)
    for _ in range(4):
        slider.press("ArrowRight")
    expect(page.locator(".gauge .slider")).to_have_text("t: 2")
    expect(slider).to_be_focused()
    page.get_by_label("Add 2 to B").click(click_count=5, delay=20)
    expect(field(page, "Neighbours of B")).to_have_value("1, 1, 3, 3, 2, 2, 2, 2, 2")
    page.locator(".leaf").first.click()
    expect(field(page, "Neighbours of A")).to_have_value("3")
    page.keyboard.press("Control+z")
    expect(field(page, "Neighbours of A")).to_have_value("1, 3")

    page.get_by_text("Full table").click()
    row(page, "mean").first.click()
    expect(page.locator("[popover]:popover-open")).to_contain_text("(1 + 3) / 2 = 2")
    settle(page)
    other = new_page()
    other.goto(page.evaluate("location.href"))
    expect(field(other, "Neighbours of B")).to_have_value("1, 1, 3, 3, 2, 2, 2, 2, 2")
    expect(row(other, "range").first).to_contain_text("2")


@pytest.mark.slow
def test_four_neighbourhoods_and_the_scalers_plot_fit_the_screen(server, new_page):
    texts = {"labels": ("a a b", "a b", "<img/src=x>", "")}
    page = new_page()
    state = AggregatorsState(kind="labels", texts=texts, table=True)
    page.goto(server.url + address_of("aggregators", state))
    expect(row(page, "max").first).to_contain_text("=B")
    for part in (page.locator(".star").last, page.locator(".ties")):
        expect(part).to_be_in_viewport(ratio=0.999)
    expect(page.locator("img[src=x]")).to_have_count(0)
    go(page, "Scalers")
    expect(page.locator(".plot svg").first).to_be_in_viewport(ratio=0.999)


def test_stars_that_open_after_a_reload_leave_the_drawing_one_undo_away(app):
    page = app.page
    app.press("Draw")
    app.click(app.spot(0, 0.5, 0.9))
    app.linked(lambda workspace: len(workspace.graphs[0]) == 8)
    go(page, "Aggregators")
    expect(page).to_have_url(re.compile(r"aggregators\?s="))
    page.reload()
    page.get_by_role("button", name="Open as stars in Explore").filter(visible=True).first.click()
    expect(page.locator(".subject")).to_have_text("Comparing A:0 and B:0")
    page.reload()
    app.press("Undo")
    assert len(app.linked().graphs[0]) == 8


def test_a_layer_is_pointed_at_filled_in_drawn_on_and_got_back_from_a_lesson(server, new_page):
    page = new_page()
    page.goto(f"{server.url}/by-hand")
    page.locator("td[data-key=u3-1]").hover()
    expect(page.locator(".workings")).to_have_text(
        "Result of node 3, column 2: 3·(−1) + 4·(−1) = −7, which ReLU makes 0", use_inner_text=True
    )
    expect(page.locator(".vertex.lit")).to_have_text("3")

    choose(page, "Layer", "Layer: Mean")
    page.get_by_text("Fill it in myself").click()
    field(page, "Z, node 0, column 1").focus()
    for answer in ("1", "0.67", "2", "two"):
        page.keyboard.type(answer)
        page.keyboard.press("Enter")
    says(page, "2 of 24 are right")
    expect(page.locator("td[data-key=z1-1]")).to_have_attribute("data-mark", "unreadable")
    page.locator("[data-node='0']").drag_to(page.locator("[data-node='3']"))
    expect(field(page, "Graph")).to_have_value(mine := re.compile("0-3"))

    go(page, "Lessons")
    press(page, "Open in By hand")
    expect(field(page, "Graph")).not_to_have_value(mine)
    press(page, "Undo")
    expect(field(page, "Graph")).to_have_value(mine)
    expect(field(page, "Z, node 0, column 2")).to_have_value("0.67")

    go(page, "Depth")
    press(page, "Influence")
    model = page.locator(".model").first
    expect(model).to_contain_text("3 steps away: 2.2%.", **SLOW)
    model.locator("[data-node='1']").drag_to(model.locator("[data-node='7']"))
    expect(model).to_contain_text("7.6%, and 2.2% before your edges")
    model.locator("[data-node='4']").click()
    expect(model).to_contain_text("2 steps away")


def test_a_race_is_stepped_paused_reloaded_left_and_finished(server, new_page):
    page = open_train(server, new_page(), epochs=ENDLESS)
    says(page, "Ready to start")
    expect(page.locator(".plot").first).to_contain_text("WL ceiling")
    page.locator(".plot .main-svg").first.evaluate("svg => { window.firstPlot = svg.parentNode }")
    press(page, "One epoch")
    says(page, f"Paused at epoch 1 of {ENDLESS}")
    press(page, "Resume")
    says(page, "Training: epoch")
    page.get_by_role("button", name="Pause").dblclick(delay=120)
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
    press(page, "Settings")
    fill(page, "Epochs", "2")
    page.keyboard.press("Escape")
    press(page, "Reset the race")
    says(page, "Ready to start")
    press(page, "Start")
    says(page, "Finished at epoch 2 of 2")
    expect(page.locator(".standings").first).to_be_in_viewport(ratio=0.999)
    expect(page.locator(".standings").first).not_to_contain_text("fitted", **SLOW)


@pytest.mark.slow
def test_a_census_and_a_long_reading_are_cancelled_and_a_pair_is_opened(server, new_page):
    page = new_page()
    state = CensusState(collection="strongly-regular", methods=("sage",), tab="table")
    page.goto(server.url + address_of("census", state))
    bars = page.get_by_role("img", name="The table, as bars")
    name = bars.get_by_text("GraphSAGE, max: ideal").bounding_box(**SLOW)
    assert name["x"] + name["width"] <= bars.locator("rect").first.bounding_box()["x"]
    with server.stalled():
        choose(page, "Collection", "Circular skip links")
        press(page, "Cancel")
        says(page, "It was cancelled")
    press(page, "Run again")
    expect(page.locator(".grid")).to_contain_text("Circular skip links", **SLOW)

    choose(page, "Collection", "Your own collection")
    press(page, "Load a data set")
    dialog, slow = page.locator("dialog"), "C1CCC2(CC1)CCCCC2" * 12
    upload(page, "many.csv", "\n".join(["smiles", *["C"] * 3000, *[slow] * 30_000]))
    expect(dialog).to_contain_text("and more to read", **SLOW)
    press(page, "Use this data set")
    says(page, r"Reading graph [\d,]+ of 33,000")
    press(page, "Cancel")
    expect(dialog.get_by_role("progressbar")).to_have_count(0)
    upload(page, "few.csv", "name,smiles\na,CCO\nb,OCC\nc,CC=O\n")
    expect(dialog).to_contain_text("3 molecules", **SLOW)
    press(page, "Use this data set")
    open_tab(page, "Confused pairs")
    page.locator(".card").first.get_by_text("Open in Explore").click(**SLOW)
    Explore(page).has_verdicts("isomorphic", "isomorphic")


def upload(page, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.get_by_label("A table of SMILES").set_input_files(file)
