import io
import re
import subprocess
import sys

import networkx as nx
from PIL import Image
from playwright.sync_api import expect

from gnnviz.workspace import to_link


def until_figure(app, holds):
    """Nothing on screen shows when a new choice has reached the buttons."""
    assert any(holds(app.download("SVG").decode().lower()) for _ in range(20))


def test_every_download_holds_what_is_on_screen(app, tmp_path):
    app.press("Next round")
    app.unfold("Export")
    svg = app.download("SVG").decode().lower()
    assert ("round 3" in svg, "round 1" in svg, "architecture-limit" in svg) == (True, False, True)
    for choice in ("All rounds", "Verdicts"):
        app.page.get_by_text(choice, exact=True).click()
    until_figure(app, lambda svg: "round 1" in svg and "architecture-limit" not in svg)
    app.page.get_by_text("Graphs only").click()
    until_figure(app, lambda svg: "gcn" not in svg and not re.search(r"round \d", svg))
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


def test_a_workspace_file_opens_in_another_browser(visit):
    app = visit("?example=edge-labels")
    app.unfold("Export")
    content = app.download("Workspace file")
    other = visit()
    other.upload({"name": "w.json", "mimeType": "", "buffer": content}, "Open this workspace")
    expect(other.page.get_by_role("dialog")).to_have_count(0)
    assert to_link(other.linked(lambda own: own.example == "edge-labels")) == to_link(app.linked())
