"""The Aggregators and Scalers pages."""

import pytest
from gnnviz.views.workspace.pages import VERSION, AggregatorsState
from playwright.sync_api import expect

from gnnviz import links
from tests.support.explore import Explore
from tests.support.pages import (
    after_link_changes,
    card,
    fill,
    go,
    press,
    row,
    says,
    use_data_set,
)


@pytest.fixture
def page(server, new_page):
    page = new_page()
    page.goto(f"{server.url}/aggregators")
    return page


def test_it_opens_on_one_answer_and_one_thing_to_try(page):
    expect(page.locator(".gnnviz-answer")).to_contain_text("Sum tells A and B apart. Mean, max")
    expect(page.locator(".gauges")).to_be_in_viewport(ratio=0.999)
    expect(card(page, "mean")).to_contain_text("tie: A = B")
    page.get_by_role("button", name="Try it").click()
    expect(card(page, "mean")).to_contain_text("tells them apart")


def test_typing_clicking_ties_and_the_link(page, new_page):
    page.get_by_text("Full table").click()
    fill(page, "Neighbours of A", "0.1, 0.2")
    expect(row(page, "sum").first).to_have_text("0.3")
    after_link_changes(page, lambda: fill(page, "Neighbours of B", "0.3"))
    expect(row(page, "sum").and_(page.locator(".tie-all"))).to_have_count(2)
    row(page, "mean").first.click()
    expect(page.locator("[popover]:popover-open")).to_contain_text("(0.1 + 0.2) / 2 = 0.15")
    page.keyboard.press("Escape")

    other = new_page()
    other.goto(page.evaluate("location.href"))
    expect(other.get_by_role("textbox", name="Neighbours of B")).to_have_value("0.3")
    other.get_by_label("Add 2 to B").click(click_count=5, delay=20)
    expect(other.get_by_role("textbox", name="Neighbours of B")).to_have_value("0.3, 2, 2, 2, 2, 2")
    other.locator(".leaf").first.click()
    expect(other.get_by_role("textbox", name="Neighbours of A")).to_have_value("0.2")

    fill(other, "Neighbours of A", "1, nan")
    expect(other.get_by_role("alert")).to_contain_text("'nan' is not a finite number")
    expect(other.get_by_role("textbox", name="Neighbours of A")).to_have_value("1, nan")
    expect(row(other, "sum").first).to_have_text("10.3")


def test_four_neighbourhoods_of_labels_fit_and_stay_text(server, new_page):
    texts = {"labels": ("a a b", "a b", "<img/src=x>", "")}
    state = AggregatorsState(kind="labels", texts=texts, table=True)
    link = links.pack(VERSION, state.model_dump(mode="json"))
    page = new_page()
    page.goto(f"{server.url}/aggregators?s={link}")
    expect(row(page, "max").first).to_contain_text("=B")
    for part in (page.locator(".star").last, page.locator(".ties")):
        expect(part).to_be_in_viewport(ratio=0.999)
    expect(page.locator("img[src=x]")).to_have_count(0)


def test_break_it_then_open_the_pair_and_the_model_in_explore(page):
    typed = page.get_by_label("Neighbours of A").filter(visible=True)
    expect(typed).to_have_value(mine := "1, 3")
    press(page, "Load this pair")
    expect(typed).not_to_have_value(mine)
    press(page, "Undo")
    expect(typed).to_have_value(mine)
    press(page, "Load this pair")
    expect(page.get_by_role("textbox", name="Neighbours of B")).to_have_value("1, 2, 2, 5, 5")
    expect(card(page, "std")).to_contain_text("tie: A = B")
    page.get_by_role("button", name="More").click()
    after_link_changes(page, lambda: fill(page, "δ, set by hand", "2"))
    press(page, "Open as stars in Explore")
    expect(page.locator(".subject")).to_have_text("Comparing A:0 and B:0")
    app = Explore(page)
    assert app.linked().delta == 2
    app.example("karate")
    app.linked(lambda workspace: workspace.example == "karate")

    go(page, "Aggregators")
    press(page, "Open this choice as a model in Explore")
    opened = app.linked(lambda workspace: workspace.example is None)
    assert (opened.delta, opened.models[-1].aggregators) == (2, ("mean", "std", "max", "min"))
    assert [graph.node_attributes["label"][1:] for graph in opened.graphs] == [
        tuple((x,) for x in leaves) for leaves in ((1, 1, 4, 4, 5), (1, 2, 2, 5, 5))
    ]

    go(page, "Aggregators")
    press(page, "moment3")
    page.get_by_role("slider", name="Most neighbours").press("ArrowLeft")
    expect(
        page.get_by_text("Every two multisets of 1 to 5 elements, with values from 1 to 8")
    ).to_be_visible()
    press(page, "Open this choice as a model in Explore")
    expect(page.locator(".column").last).to_contain_text("moment3")
    expect(app.badges.last).to_have_attribute("data-verdict", "separated")


def test_neighbourhoods_come_from_explore(server, new_page):
    app = Explore(new_page(), f"{server.url}/?example=figure-3c")
    go(app.page, "Aggregators")
    expect(card(app.page, "sum")).to_be_visible()
    app.page.get_by_role("button", name="More").click()
    after_link_changes(app.page, lambda: press(app.page, "From Explore"))
    app.page.reload()
    expect(app.page.get_by_role("textbox", name="Neighbours of B")).to_have_value("b, b, c, c")
    go(app.page, "Explore")
    expect(app.page.locator(".caption")).to_contain_text("Doubling every neighbour")


def test_the_lemma_tabs(page):
    for tab, text in {
        "What each keeps": "A = B",
        "How many are enough?": "2 for n = 2; 3 for n = 3; 4 for n = 4",
        "A sum as a code": "12/25",
        "Why an MLP?": "0: a tie",
        "On a whole graph": "6 classes, 3 to 8",
        "Why ε?": "6 pairs among the 20",
    }.items():
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_role("tabpanel", name=tab)).to_contain_text(text)
    page.get_by_role("slider", name="ε").press("ArrowRight")
    expect(page.get_by_text("No collision")).to_be_visible()


def test_scalers(server, new_page):
    page = new_page()
    page.goto(f"{server.url}/scalers")
    expect(page.locator(".figure svg").first).to_be_in_viewport(ratio=0.999)
    page.get_by_role("button", name="Degrees").click()
    press(page, "Use the karate club")
    says(page, "The degrees are those of the karate club")
    page.keyboard.press("Escape")
    after_link_changes(page, lambda: page.get_by_role("slider", name="α").press("ArrowLeft"))
    page.reload()
    expect(page.locator(".gnnviz-answer")).to_contain_text("With α = 0.95")
    page.get_by_role("tab", name="Where δ comes from").click()
    fill(page, "δ, set by hand", "2")
    expect(page.get_by_role("tabpanel", name="Where δ")).to_contain_text("1.5591, but 2 is set")
    for tab, text in {
        "Sum from mean": "2 × 6 = 12",
        "Why a logarithm?": "nearer account 3",
        "Signal by depth": "With degrees × 4",
        "PNA's blocks": "13F = 208",
    }.items():
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_role("tabpanel", name=tab)).to_contain_text(text)
    press(page, "Open as a model in Explore")
    opened = (app := Explore(page)).linked()
    assert (opened.delta, opened.models[-1].scalers[-1]) == (2, "alpha=0.95")

    go(page, "Scalers")
    page.get_by_role("tab", name="Sum from mean").click()
    press(page, "Open this pair in Explore")
    opened = app.linked(lambda workspace: workspace.example is None)
    assert (opened.delta, len(opened.models), list(map(len, opened.graphs))) == (2, 4, [4, 7])


def test_scalers_take_a_data_sets_degrees(server, new_page, data):
    page = new_page()
    page.goto(f"{server.url}/scalers")
    page.get_by_role("button", name="Degrees").click()
    use_data_set(page, "MUTAG")
    expect(page.locator(".figure").filter(has_text="δ=1.1354")).to_be_visible()
