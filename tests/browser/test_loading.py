import json

import networkx as nx
import pytest
from playwright.sync_api import expect

import gnnviz
from tests.support.graphs import tu_zip


def test_two_mutag_molecules(app, data, mutag):
    app.open_loader("Data set")
    app.choose("Data set", "MUTAG")
    app.page.get_by_role("spinbutton", name="Graph B").fill("5")
    app.page.keyboard.press("Enter")
    expect(app.page.get_by_text(mutag[5].size)).to_be_visible()
    app.press("Show these graphs")
    expect(app.nodes(1)).to_have_count(len(mutag[5]))
    expect(app.page.get_by_role("dialog")).to_have_count(0)
    expect(app.view(0).locator(".tags")).to_contain_text("NOO")
    for classes in gnnviz.wl(mutag[0], mutag[5]).classes:
        assert len({*app.numbers(0), *app.numbers(1)}) == classes
        expect(app.columns.first).to_contain_text(f"{classes} classes")
        app.press("Next round")
    expect(app.badges).to_have_text(["separated"] * 4)


def test_bad_input_keeps_the_graphs_and_the_text(app):
    app.paste("0 1\n1 2\nwhat")
    expect(app.problem).to_contain_text("Line 3")
    expect(app.page.get_by_role("textbox")).to_have_value("0 1\n1 2\nwhat")
    app.paste("\n".join(f"0 {v}" for v in range(1, 1200)))
    expect(app.problem).to_contain_text("at most 1,000 nodes")
    expect(app.nodes(0)).to_have_count(7)
    app.paste("0 1\n1 0\n1 2", "Load on its own")
    expect(app.nodes(0)).to_have_count(3)
    expect(app.view(1)).to_be_hidden()
    expect(app.page.locator(".notes")).to_contain_text("Merged 1 duplicate edge")


def test_upload_and_generate(app):
    app.open_loader("Upload")
    content = json.dumps(nx.node_link_data(nx.wheel_graph(7))).encode()
    file = {"name": "wheel.json", "mimeType": "application/json", "buffer": content}
    app.page.locator("input[type=file]").set_input_files(file)
    app.press("Load as A")
    expect(app.page.get_by_role("dialog")).to_have_count(0)
    app.open_loader("Generate")
    app.choose("Family", "Wheel")
    expect(app.page.get_by_role("spinbutton", name="Nodes")).to_have_value("7")
    app.press("Load as B")
    expect(app.badges).to_have_text(["isomorphic"] * 4)


@pytest.mark.parametrize("source", ["Upload a zip", "Download by name"])
def test_a_data_set_survives_a_refresh_and_belongs_to_its_visitor(visit, source):
    app = visit()
    app.open_loader("Data set")
    app.page.get_by_text(source).click()
    if source == "Upload a zip":
        file = {"name": "x.zip", "mimeType": "application/zip", "buffer": tu_zip()}
        app.page.locator("input[type=file]").set_input_files(file)
    else:
        app.page.get_by_label("Name in the TU collection").fill("TINY")
        app.press("Download")
    expect(app.page.get_by_text("TINY is open: 2 graphs.")).to_be_visible()
    app.page.reload()
    app.open_loader("Data set")
    app.press("Show these graphs")
    expect(app.nodes(1)).to_have_count(2)

    other = visit()
    other.open_loader("Data set")
    expect(other.page.get_by_text("Download by name")).to_be_visible()
    expect(other.page.get_by_text("TINY is open")).to_have_count(0)


def test_a_data_set_can_be_chosen_again_after_another(app, data):
    app.open_loader("Data set")
    app.choose("Data set", "MUTAG")
    expect(app.page.get_by_text("MUTAG is open")).to_be_visible()
    app.page.get_by_text("Download by name").click()
    app.page.get_by_label("Name in the TU collection").fill("TINY")
    app.press("Download")
    expect(app.page.get_by_text("TINY is open")).to_be_visible()
    app.page.get_by_text("On this server").click()
    app.choose("Data set", "MUTAG")
    expect(app.page.get_by_text("MUTAG is open")).to_be_visible()


def test_names_stay_text(app):
    marked = ["<img src=x>", "<a href=x>a</a>", "![i](x) [l](x)"]
    graph = nx.path_graph(marked)
    for node in graph:
        graph.nodes[node]["<b>k</b>"] = node
    app.paste(f'{{"nodes": [1], "edges": [[1, "{marked[2]}"]]}}')
    expect(app.problem).to_contain_text(marked[2])
    app.paste(json.dumps(nx.node_link_data(graph)))
    app.choose("Features", "Features: <b>k</b>")
    app.linked(lambda workspace: workspace.features == "<b>k</b>")
    app.click(app.centre(0, 0))
    app.page.mouse.move(*app.centre(0, 1))
    expect(app.page.locator(".tooltip")).to_contain_text(marked[1])
    expect(app.page.locator(".figure").first).to_contain_text(marked[0])
    live = app.page.locator("img[src=x], a[href=x], .js-plotly-plot a")
    expect(live).to_have_count(0)
    app.page.get_by_role("tab", name="Embeddings").click()
    expect(app.page.locator(".js-plotly-plot").first).to_contain_text(marked[1])
    expect(live).to_have_count(0)
