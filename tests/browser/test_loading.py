"""The Load dialog, and what the board makes of the graphs that it brings."""

import json

import networkx as nx
import pytest
from playwright.sync_api import expect

import gnnviz
from tests.support.pages import field, open_tab, settle


def test_no_tab_click_input_or_press_is_lost_in_load(app):
    page, paths = app.page, [nx.path_graph(2 + number % 11) for number in range(188)]
    text = b"".join(nx.to_graph6_bytes(path, header=False) for path in paths)
    app.open_loader("Upload")
    page.get_by_label("or a workspace file").set_input_files(
        {"name": "paths.g6", "mimeType": "text/plain", "buffer": text}
    )
    expect(app.dialog).to_contain_text("188 graphs")
    for name in ("Generate", "Data set", "Paste", "Upload", "Data set"):
        open_tab(page, name)
        settle(page)
        expect(app.dialog.get_by_role("tab", selected=True)).to_have_text(name)
    field(page, "Graph A (0 to 187)").fill("5")
    field(page, "Graph B (0 to 187)").fill("187")
    app.press("Show these graphs")
    expect(app.dialog).to_have_count(0)
    assert list(map(len, app.linked().graphs)) == [len(paths[5]), len(paths[187])]
    for k, classes in enumerate(gnnviz.wl(paths[5], paths[187]).classes):
        app.step(k)
        assert len({*app.numbers(0), *app.numbers(1)}) == classes
        expect(app.columns.first).to_contain_text(f"{classes} class")


def test_bad_input_keeps_the_text_and_molecules_show_their_atoms_and_bonds(app):
    app.open_loader("Paste")
    app.paste("0 1\n1 2\nwhat")
    expect(app.page.get_by_role("alert").last).to_contain_text("Line 3")
    expect(app.dialog.get_by_role("textbox")).to_have_value("0 1\n1 2\nwhat")
    app.paste("0 1\n1 0\n1 2", "Load on its own")
    expect(app.nodes(0)).to_have_count(3)
    expect(app.view(1)).to_be_hidden()
    expect(app.page.locator(".notes")).to_contain_text("some pairs are listed both ways")
    expect(app.page.locator(".caption")).to_contain_text("3 nodes, 3 arcs")

    app.paste("C/C=C/CO")
    expect(app.view(0).locator(".tags")).to_have_text("OH")
    assert app.view(0).locator(".edges:not(.unused)").get_attribute("d").count("M") == 4 + 1


def test_names_stay_text(app):
    marked = ["<img src=x>", "<a href=x>a</a>", "![i](x) [l](x)"]
    graph = nx.path_graph(marked)
    for node in graph:
        graph.nodes[node]["<b>k</b>"] = node
    app.paste(f'{{"nodes": [1], "edges": [[1, "{marked[2]}"]]}}')
    expect(app.page.get_by_role("alert").last).to_contain_text(marked[2])
    app.paste(json.dumps(nx.node_link_data(graph)))
    expect(app.nodes(0)).to_have_count(3)
    app.settle()
    app.set("Features", "<b>k</b>")
    app.linked(lambda workspace: workspace.features == "<b>k</b>")
    app.click(app.centre(0, 0))
    app.page.mouse.move(*app.centre(0, 1))
    expect(app.page.locator(".tooltip")).to_contain_text(marked[1])
    expect(app.page.locator(".figure").first).to_contain_text(marked[0])
    expect(app.view(0).locator(".tags")).to_contain_text("<")
    live = app.page.locator("img[src=x], a[href=x]")
    expect(live).to_have_count(0)
    for tab in ("Subtrees", "Embeddings", "Kernel"):
        app.page.get_by_role("tab", name=tab).click()
        app.settle()
        expect(live).to_have_count(0)


@pytest.mark.slow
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
    look_up = app.page.get_by_role("textbox", name="Look up a node of A")
    for name, place, words in (
        ("zz", app.problem, "no node"),
        ("n2999", app.board, "Around n2999"),
    ):
        look_up.fill(name)
        look_up.press("Enter")
        expect(place).to_contain_text(words)
    app.page.reload()
    expect(app.board).to_contain_text("Around n2999")
