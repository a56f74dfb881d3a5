import io
import re
import subprocess
import sys

import networkx as nx
from PIL import Image
from playwright.sync_api import expect

from gnnviz.views.workspace import to_link
from tests.support.explore import Explore
from tests.support.line import Line
from tests.support.pages import after_link_changes, card, fill, go


def figure(app):
    return app.download("SVG").decode().lower()


def test_every_download_holds_what_is_on_screen(app, tmp_path):
    app.step(3)
    app.more("Export")
    svg = figure(app)
    assert ("round 3" in svg, "round 1" in svg, "never told apart" in svg) == (True, False, True)
    for choice in ("All rounds", "Verdicts"):
        app.page.get_by_text(choice, exact=True).click()
    svg = figure(app)
    assert ("round 1" in svg, "never told apart" in svg) == (True, False)
    app.close_dialog()
    app.more("Export")
    expect(app.page.get_by_role("radio", name="All rounds")).to_be_checked()
    expect(app.page.get_by_role("checkbox", name="Verdicts")).not_to_be_checked()
    app.page.get_by_text("Graphs only").click()
    assert not re.search(r"gat|round \d", figure(app))
    assert Image.open(io.BytesIO(app.download("PNG"))).width > 300
    assert b"tikzpicture" in app.download("TikZ")
    assert len(app.download("Classes as CSV").splitlines()) == 1 + 14
    assert len(app.download("Embeddings as CSV").splitlines()) == 1 + 14 * 6
    assert nx.is_isomorphic(
        nx.parse_graphml(app.download("GraphML", 1)),
        nx.from_graph6_bytes(app.download("graph6", 1).strip()),
    )
    (script := tmp_path / "check.py").write_bytes(app.download("PyG script"))
    assert "separated" in subprocess.check_output([sys.executable, script], text=True)


def test_a_download_holds_a_choice_that_the_server_has_yet_to_confirm(server, new_page):
    line = Line(page := new_page())
    app = Explore(page, server.url)
    app.more("Export")
    assert "never told apart" in figure(app)
    line.hold_answer(page.get_by_text("Verdicts", exact=True).click)
    with page.expect_download() as download:
        app.press("SVG")
        line.release()
    assert download.value.suggested_filename == "figure.svg"
    assert b"never told apart" not in download.value.path().read_bytes().lower()


def test_a_slow_download_comes_once_wherever_the_user_has_gone(app):
    held, saved = [], []
    app.page.route("**/_download/*", lambda route: held.append(route))
    app.page.on("download", lambda download: saved.append(download.suggested_filename))
    app.more("Export")
    app.press("TikZ")
    expect(note := app.page.get_by_text("Making figure.tex")).to_be_visible()
    app.close_dialog()
    go(app.page, "Aggregators")
    expect(card(app.page, "sum")).to_be_visible()
    after_link_changes(app.page, lambda: fill(app.page, "Neighbours of A", "7"))
    with app.page.expect_download() as download:
        held[0].continue_()
    assert b"tikzpicture" in download.value.path().read_bytes()
    expect(note).to_have_count(0)
    assert (len(held), saved) == (1, ["figure.tex"])


def test_a_failed_download_says_why_and_can_be_tried_again(app):
    notes = app.page.get_by_role("alert")
    app.more("Export")
    for answer, cause in [
        (lambda route: route.abort(), "connection to the server was lost"),
        (lambda route: route.continue_(url=route.request.url + "x"), "Press the button again"),
        (lambda route: route.fulfill(status=502, content_type="text/html", body="<p>"), "502"),
    ]:
        app.page.route("**/_download/*", answer, times=1)
        app.press("SVG")
        expect(notes.last).to_contain_text(cause)
    assert "<svg" in figure(app)
    notes.first.get_by_role("button", name="Close").click()
    expect(notes).to_have_count(2)


def test_a_workspace_file_opens_in_another_browser(visit):
    app = visit("?example=edge-labels")
    app.more("Export")
    content = app.download("Workspace file")
    other = visit("?example=frucht")
    other.upload({"name": "w.json", "mimeType": "", "buffer": content}, "Open this workspace")
    expect(other.page.get_by_test_id("stDialog")).to_have_count(0)
    assert to_link(other.linked(lambda own: own.example == "edge-labels")) == to_link(app.linked())
