import json

import networkx as nx
import pytest
from playwright.sync_api import expect

import gnnviz
from gnnviz.views.workspace.stored import from_file
from tests.support.graphs import tu_zip
from tests.support.pages import go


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
    for k, classes in enumerate(gnnviz.wl(mutag[0], mutag[5]).classes):
        app.step(k)
        assert len({*app.numbers(0), *app.numbers(1)}) == classes
        expect(app.columns.first).to_contain_text(f"{classes} classes")
    app.has_verdicts(*["separated"] * 4)


def test_bad_input_keeps_the_graphs_and_the_text(app):
    app.paste("0 1\n1 2\nwhat")
    expect(app.problem).to_contain_text("Line 3")
    expect(app.page.get_by_role("textbox")).to_have_value("0 1\n1 2\nwhat")
    app.paste("p edge 999999999 1\ne 1 2")
    expect(app.problem).to_contain_text("the limit is 100,000")
    expect(app.nodes(0)).to_have_count(7)
    app.paste("0 1\n1 0\n1 2", "Load on its own")
    expect(app.nodes(0)).to_have_count(3)
    expect(app.view(1)).to_be_hidden()
    expect(app.page.locator(".notes")).to_contain_text("Merged 1 duplicate edge")


def test_upload_and_generate(app):
    content = json.dumps(nx.node_link_data(nx.wheel_graph(7))).encode()
    file = {"name": "wheel.json", "mimeType": "application/json", "buffer": content}
    app.upload(file)
    expect(app.page.get_by_role("dialog")).to_have_count(0)
    app.open_loader("Generate")
    app.choose("Family", "Wheel")
    expect(app.page.get_by_role("spinbutton", name="Nodes")).to_have_value("7")
    app.press("Load as B")
    app.has_verdicts(*["isomorphic"] * 4)


@pytest.mark.parametrize("source", ["Upload a file", "Download by name"])
def test_a_data_set_survives_a_refresh_and_belongs_to_its_visitor(visit, source):
    app = visit()
    if source == "Upload a file":
        app.upload({"name": "x.zip", "mimeType": "application/zip", "buffer": tu_zip()})
        expect(app.page.get_by_role("dialog")).to_have_count(0)
        app.open_loader("Data set")
    else:
        app.open_loader("Data set")
        app.page.get_by_text(source).click()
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
    app.set("Features", "<b>k</b>")
    app.linked(lambda workspace: workspace.features == "<b>k</b>")
    app.click(app.centre(0, 0))
    app.page.mouse.move(*app.centre(0, 1))
    expect(app.page.locator(".tooltip")).to_contain_text(marked[1])
    expect(app.page.locator(".figure").first).to_contain_text(marked[0])
    live = app.page.locator("img[src=x], a[href=x]")
    expect(live).to_have_count(0)
    for tab in ("Subtrees", "Embeddings", "Kernel"):
        app.page.get_by_role("tab", name=tab).click()
        app.settle()
        expect(live).to_have_count(0)


def test_an_ambiguous_paste_asks_and_a_node_table_gives_features(app):
    app.paste("[[1, 2], [3, 4]]")
    app.page.get_by_role("button", name="Read as").filter(has_text="edge_index").click()
    loaded = app.linked(lambda workspace: len(workspace.graphs[0]) < 7).graphs[0]
    assert sorted(sorted(loaded.names[v] for v in e) for e in loaded.edges) == [
        ["1", "3"],
        ["2", "4"],
    ]

    app.open_loader("Paste")
    app.page.get_by_text("Add a node table").click()
    table = {"name": "n.csv", "mimeType": "text/csv", "buffer": b"id;team\nann;red\nbo;blue\n"}
    with app.page.expect_response("**/upload_file/**"):
        app.page.locator("input[type=file]").set_input_files(table)
    expect(app.page.get_by_text("n.csv")).to_be_visible()
    app.paste("source;target\nann;bo", "Load on its own")
    expect(app.page.locator(".caption")).to_contain_text("2 nodes, 1 edge. Features, under More")
    app.set("Features", "team")
    expect(app.columns.first).to_contain_text("Round 0: 2 classes")


def test_a_large_graph_is_summarised_and_its_nodes_looked_up(app):
    graph = nx.barabasi_albert_graph(3000, 2, seed=0)
    text = "\n".join(f"n{u} n{v}" for u, v in graph.edges).encode()
    app.upload({"name": "large.txt", "mimeType": "text/plain", "buffer": text})
    app.has_verdicts(*["separated"] * 4)
    app.press("Undo")
    expect(app.nodes(0)).to_have_count(7)
    app.press("Redo")
    expect(app.page.locator(".caption")).to_contain_text("3,000 nodes")
    app.press("2")
    expect(app.columns.first).to_contain_text(f"{gnnviz.wl(graph, 'moved-leaf@1').classes[2]:,} cl")
    field = app.page.get_by_role("textbox", name="Look up a node of A")
    for name, place, words in (
        ("zz", app.problem, "no node"),
        ("n2999", app.board, "Around n2999"),
    ):
        field.fill(name)
        field.press("Enter")
        expect(place).to_contain_text(words)
    app.page.reload()
    expect(app.board).to_contain_text("Around n2999")
    for page in ("Aggregators", "Scalers", "Train"):
        go(app.page, page)
        expect(app.page.get_by_role("button", name="Share")).to_be_visible()
    go(app.page, "Explore")
    app.more("Share")
    expect(app.page.get_by_text("too large for a link")).to_be_visible()
    assert len(from_file(app.download("Workspace file"))[0].graphs[0]) == 3000


def test_a_large_graph_on_its_own_fills_its_columns(app):
    text = "\n".join(f"{u} {v}" for u, v in nx.barabasi_albert_graph(600, 2, 0).edges).encode()
    app.upload({"name": "large.txt", "mimeType": "text/plain", "buffer": text}, "Load on its own")
    expect(app.page.locator(".caption")).to_contain_text("Counts and verdicts are of the whole")
    expect(app.columns.last).to_contain_text("Layer 0: 1 class")
