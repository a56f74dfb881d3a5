"""The board as a file, in a notebook, and in another site's frame."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import networkx as nx
import pytest
from playwright.sync_api import expect

import gnnviz
from gnnviz.views.explore.recorded.page import snippet
from tests.support.app import ROOT, Server, free_port
from tests.support.explore import Explore
from tests.support.recorded import NASTY, serving

BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage"]) {
  const get = () => { throw new DOMException(new Error("blocked").stack, "SecurityError"); };
  Object.defineProperty(window, name, { get });
}"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    graph = nx.relabel_nodes(nx.path_graph(3), dict(enumerate(NASTY)))
    gnnviz.export(folder / "board.html", graph, "c3", ["gin", "gat"], hidden=True)
    return folder


@pytest.fixture(scope="module")
def framed(folder):
    """Opens a page of another site that holds this markup, and gives its frame."""
    with serving(folder, "localhost") as site:

        def framed(page, markup):
            (folder / (name := f"host-{abs(hash(markup))}.html")).write_text(markup, "utf-8")
            page.add_init_script(BLOCK_STORAGE)
            page.goto(f"{site}/{name}")
            return page.frames[1]

        yield framed


def test_an_exported_page_works_from_disk_and_its_workspace_opens_in_the_app(
    visit, new_page, tmp_path
):
    app = visit("?example=path-vs-star")
    app.more("Export")
    (file := tmp_path / "board.html").write_bytes(app.download("Interactive page"))
    app.close_dialog()

    alone = Explore(page := new_page(offline=True), file.as_uri())
    expect(alone.answer).to_have_text(app.answer.inner_text())
    alone.step(0)
    alone.press("Play")
    expect(alone.board).not_to_have_attribute("data-round", "0")
    alone.step(1)
    alone.click(alone.centre(0, 0))
    alone.click(alone.centre(1, 0))
    expect(page.locator("h1")).to_contain_text("these two nodes")
    expect(page.locator(".conclusion")).to_contain_text("GIN tells these two nodes apart")
    expect(page.locator(".why th")).to_have_text(["Node", "A:0, degree 1", "", "B:0, degree 3"])
    page.mouse.move(*alone.centre(0, 1, column=1))
    expect(page.locator(".tooltip .cells i")).to_have_count(32)
    before = alone.centre(0, 1)
    alone.drag(before, (before[0], before[1] + 60))
    assert alone.centre(0, 1)[1] - alone.centre(0, 2)[1] > 20
    page.get_by_role("tab", name="Embeddings").click()
    expect(page.locator(".side")).to_contain_text("Vectors at layer 1")

    (saved := tmp_path / "saved.gnnviz.json").write_bytes(alone.download("Workspace file"))
    other = visit()
    other.upload(saved, "Open this workspace")
    expect(other.answer).to_have_text(app.answer.inner_text())


def test_by_keyboard_in_a_sandboxed_frame_with_names_that_look_like_markup(
    folder, framed, new_page
):
    with serving(folder) as ours:
        markup = snippet(f"{ours}/board.html").replace("<iframe", '<iframe sandbox="allow-scripts"')
        board = Explore(frame := framed(page := new_page(has_touch=False), markup))
    expect(board.badges).to_have_text(["", "", ""])
    frame.get_by_role("button", name="Reveal the answer").press("Enter")
    board.has_verdicts("separated", "separated", "architecture-limit")
    board.view(0).focus()
    for key in ("ArrowRight", "Enter", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(frame.locator(".why th b")).to_have_text(['A:</scrip…1)">', "A:<!--0 c…l-->"])
    assert frame.locator("img").count() == 0
    before = board.nodes(0).nth(1).get_attribute("transform")
    page.keyboard.press("Shift+ArrowUp")
    expect(board.nodes(0).nth(1)).not_to_have_attribute("transform", before)
    frame.get_by_label("Enlarge or shrink this column").first.press("Enter")
    board.view(0).press("Delete")
    expect(board.problem).to_contain_text("Editing needs the gnnviz app")
    expect(board.nodes(0)).to_have_count(3)


def test_by_touch_on_a_dark_phone(folder, new_page):
    page = new_page(390, 844, "dark", has_touch=True)
    board = Explore(page, (folder / "board.html").as_uri())
    expect(page.locator("html")).to_have_css("background-color", "rgb(14, 17, 23)")
    page.get_by_role("button", name="Reveal the answer").tap()
    page.touchscreen.tap(*board.centre(1, 0))
    expect(page.locator(".subject")).to_contain_text("B:0 selected")
    (x, y), finger = board.centre(0, 1), page.context.new_cdp_session(page)
    for kind, down in (("touchStart", 0), ("touchMove", 20), ("touchMove", 50), ("touchEnd", None)):
        points = [] if down is None else [{"x": x, "y": y + down}]
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert board.centre(0, 1)[1] - board.centre(0, 0)[1] > 30
    assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.slow
def test_the_live_app_in_a_frame_takes_uploads_and_says_where_it_cannot_run(
    visit, server, framed, new_page
):
    app = visit("?example=path-vs-star")
    app.more("Share")
    app.page.get_by_text("Embed the live app").click()
    markup = app.page.get_by_label("Snippet for the live app").input_value()
    assert markup.startswith(f'<iframe src="{server.url}')

    inside = Explore(frame := framed(page := new_page(has_touch=False), markup))
    expect(inside.answer).to_have_text(app.answer.inner_text())
    inside.upload({"name": "three.txt", "mimeType": "text/plain", "buffer": b"x y\ny z\n"})
    expect(inside.nodes(0)).to_have_count(3)

    frame = framed(page, markup.replace("<iframe", '<iframe sandbox="allow-scripts"'))
    expect(frame.get_by_role("link", name="Open it in a new tab")).to_be_visible()


@pytest.mark.slow
def test_uploads_work_in_a_frame_with_the_cookie_that_the_host_allows(framed, new_page, tmp_path):
    (file := tmp_path / "three.txt").write_text("x y\ny z\n")
    with Server("--embeddable") as server:
        inside = Explore(framed(new_page(has_touch=False), snippet(server.url)))
        inside.upload(file)
        expect(inside.nodes(0)).to_have_count(3)


@contextmanager
def jupyter_lab(folder, environment):
    port = free_port()
    flags = [f"--port={port}", "--ip=127.0.0.1", "--IdentityProvider.token=test", "--allow-root"]
    flags += ["--no-browser", "--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    flags += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command = [sys.executable, "-m", "jupyterlab", *flags]
    process = subprocess.Popen(command, cwd=folder, env=environment)
    try:
        for _ in range(600):
            try:
                build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/api").close()
                break
            except URLError:
                time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.terminate()
        process.wait(30)


@pytest.mark.slow
def test_the_example_notebook_in_jupyter_lab(new_page, tmp_path):
    shutil.copy(ROOT / "docs/example.ipynb", tmp_path)
    homes = {
        name: str(tmp_path / name)
        for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
    }
    environment = {**os.environ, **homes, "PYTHONPATH": str(ROOT)}
    page = new_page(1366, 2000, has_touch=False)

    def boards():
        expect(page.locator("iframe[title='gnnviz board']")).to_have_count(2, timeout=60_000)
        return [
            Explore(embedded.content_frame)
            for embedded in page.locator("iframe[title='gnnviz board']").all()
        ]

    def menu(name, item):
        page.get_by_role("menuitem", name=name, exact=True).click()
        page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()

    with jupyter_lab(tmp_path, environment) as lab:
        page.goto(f"{lab}/doc/tree/example.ipynb?token=test")
        # The toolbar says "idle" before there is a kernel, and cells that are run then are skipped.
        expect(page.get_by_text("(ipykernel) | Idle")).to_be_visible(timeout=60_000)
        menu("Run", "Run All Cells")
        preset, embedded = boards()
        expect(page.locator(".jp-OutputArea-output").last).to_have_text("('not-separated', 1)")
        preset.has_verdicts("separated", "separated")
        embedded.has_verdicts("separated", "not-separated")
        embedded.step(2)
        page.keyboard.press("ArrowRight")
        expect(embedded.board).to_have_attribute("data-round", "3")
        expect(preset.board).to_have_attribute("data-round", "1")

        with page.expect_response(lambda it: it.request.method == "PUT" and "/contents/" in it.url):
            menu("File", "Save Notebook")
        page.reload()
        boards()[1].has_verdicts("separated", "not-separated")
        # Someone else's notebook is not trusted, so its scripts are stripped.
        saved = json.loads((tmp_path / "example.ipynb").read_text("utf-8"))
        saved["cells"][0]["source"] = "Another author's"
        (tmp_path / "other.ipynb").write_text(json.dumps(saved))
        page.goto(f"{lab}/doc/tree/other.ipynb")
        pictures = page.locator(".jp-OutputArea-output img:visible")
        expect(pictures).to_have_count(2)
        expect(pictures.first).to_have_js_property("naturalWidth", 700)
        page.goto("about:blank")

    convert = [sys.executable, "-m", "nbconvert", "--to=html", "example.ipynb"]
    subprocess.run(convert, cwd=tmp_path, env=environment, check=True)
    exported = (tmp_path / "example.html").read_text("utf-8")
    # nbconvert's template names scripts on other hosts, which the boards do not need.
    offline = re.sub(r'<script (?:src="https:|type="module").*?</script>', "", exported, flags=re.S)
    (file := tmp_path / "example.html").write_text(offline, "utf-8")
    page.goto(file.as_uri())
    boards()[0].has_verdicts("separated", "separated")
