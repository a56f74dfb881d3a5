"""What a user must be able to read and reach, on a small laptop and on a phone."""

from dataclasses import replace
from itertools import combinations, product

import networkx as nx
import pytest
from playwright.sync_api import expect

from gnnviz.models.architectures import presets
from gnnviz.views.workspace import to_link
from gnnviz.views.workspace.workspace import from_example
from tests.support.explore import Explore

EIGHT = presets(
    *(f"agg:{name}" for name in ["sum", "mean", "max", "min", "std", "var", "median", "softmax"])
)
OVERFLOWING = """(panel) => [panel, ...panel.querySelectorAll("math, table")].filter((part) =>
  part.scrollWidth > part.clientWidth + 1 ||
  part.getBoundingClientRect().right > panel.getBoundingClientRect().right + 1
).map((part) => part.textContent.slice(0, 40))"""


def test_why_fits_a_small_laptop_and_shows_where_two_strips_differ(visit):
    app = visit(width=1280, height=800)
    side = app.page.locator(".side")
    side.get_by_role("button", name="PNA").click()
    side.get_by_text("The numbers").click()
    expect(side.locator(".working .scaled")).to_have_count(8)
    assert side.get_by_role("tabpanel").evaluate(OVERFLOWING) == []
    expect(side.locator(".why tr:has-text('≠')")).to_have_count(2)
    expect(side.locator(".why tr:has-text('≠') .strip.gap")).to_have_count(4)
    expect(side.locator(".why .strip.gap")).to_have_count(4)


@pytest.mark.slow
def test_eight_models_keep_their_names_and_room_for_their_graphs(visit):
    app = visit(f"?w={to_link(replace(from_example('path-vs-star'), models=EIGHT))}")
    expect(app.columns).to_have_count(9)
    for i in range(1, 9):
        assert app.columns.nth(i).locator("select").bounding_box()["width"] > 50
        box = app.view(0, i).bounding_box()
        assert (box["width"] > 140, box["height"] > 70) == (True, True)
        expect(app.badges.nth(i)).to_be_in_viewport(ratio=1)


def test_a_challenge_on_a_phone(server, new_page):
    page = new_page(390, 844, has_touch=True, is_mobile=True)
    app = Explore(page, f"{server.url}/lessons?lesson=wl&step=4")
    node = app.nodes(0).first
    expect(node).to_be_visible()
    assert node.bounding_box()["width"] >= 28
    assert app.view(0).evaluate("(view) => getComputedStyle(view).touchAction") == "pan-y"

    app.connect(0, 0, 5)  # WL tells them apart at once, which is too soon
    app.press("Check my answer")
    expect(page.locator(".feedback")).to_contain_text("Not yet")
    expect(page.locator(".feedback")).to_be_in_viewport(ratio=1)
    expect(app.badges.first).to_have_attribute("data-verdict", "separated")
    expect(app.badges.first).to_have_css("border-color", "rgb(139, 146, 155)")


@pytest.mark.slow
def test_no_weight_of_a_dense_graph_is_printed_over_another_text(visit):
    app = visit()
    arcs = nx.gnm_random_graph(10, 35, seed=1, directed=True).edges
    app.paste("from,to,weight\n" + "\n".join(f"n{u},n{v},{u}.{v}7" for u, v in arcs))
    app.linked(lambda workspace: len(workspace.graphs[0]) == 10)
    app.set("Edge labels", "weight")
    app.press("Draw")
    app.linked(lambda workspace: workspace.edge_labels == "weight")
    weights, names = (
        [text.bounding_box() for text in app.view(0).locator(f".{kind} text").all()]
        for kind in ("edge-labels", "names")
    )
    assert len(weights) >= 20
    for a, b in [*combinations(weights, 2), *product(weights, names)]:
        across = min(a["x"] + a["width"], b["x"] + b["width"]) - max(a["x"], b["x"])
        assert across < 4 or abs(a["y"] - b["y"]) > 9, (a, b)
