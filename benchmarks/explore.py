"""Editing, stepping and dragging in Explore, and opening each page, in a real browser."""

import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

import networkx as nx
import numpy as np
import psutil

from benchmarks.browsing import TIMER, WINDOW, measure, two_graphs
from benchmarks.common import report, size, small_worlds
from tests.support.app import Server
from tests.support.explore import Explore

# What shows that a page can be used. Census and Train go on working in the background.
PAGES = {
    "": ".badge",
    "aggregators": "[data-card]",
    "scalers": ".plot .main-svg",
    "train": "button:enabled:text-is('Start')",
    "census": "[role=tablist]",
    "lessons": ".lesson button",
}
BARE, BUTTON = "a Streamlit app of one button", "[data-testid=stButton]"

# Frames a second, when every frame brings a new input event.
FRAMES = """async (view, [x, y, dragging, count]) => {
  const start = performance.now();
  for (let i = 0; i < count; i++) {
    const key = i % 6 < 3 ? "ArrowRight" : "ArrowLeft";
    const at = { clientX: x + 10 + i % 30, clientY: y + i % 20, pointerId: 1, buttons: 1 };
    const where = { bubbles: true, composed: true };
    view.dispatchEvent(dragging
      ? new PointerEvent("pointermove", { ...at, ...where })
      : new KeyboardEvent("keydown", { key, ...where }));
    await new Promise(requestAnimationFrame);
  }
  return 1000 * count / (performance.now() - start);
}"""


FIRST_DOT = """(view) => {
  const { left, top } = view.getBoundingClientRect();
  const { x, y } = view.querySelector(".dots path").getPointAtLength(0);
  return [left + x, top + y];
}"""


def editing(server, chromium):
    app = Explore(page := chromium.new_page(viewport=WINDOW), f"{server.url}/?{two_graphs(30)}")
    app.board.evaluate(TIMER)
    process = psutil.Process(server.process.pid)
    process.suspend()
    try:
        keys = [
            partial(page.keyboard.press, key) for key in ["ArrowLeft", "ArrowRight"] * size(20, 1)
        ]
        report("Step on two 30-node graphs, with the server suspended", measure(page, keys, 50))
    finally:
        process.resume()

    app.press("Draw")
    edges = small_worlds(30)[0].edges.tolist()
    free = np.random.default_rng(0).permutation(list(nx.non_edges(nx.Graph(edges))))
    pairs = free[: size(40, 2)].tolist()
    drags = [partial(app.connect, 0, u, v) for u, v in pairs]
    report("Add an edge, until every column is redrawn", measure(page, drags, 500))
    assert len(app.linked().graphs[0].edges) == len(edges) + len(pairs)
    app.press("Done")
    undos = [partial(page.keyboard.press, "Control+z")] * len(pairs)
    report("Undo one, with all eight graphs on screen", measure(page, undos, 500))
    page.close()


def frames(server, chromium):
    app = Explore(page := chromium.new_page(viewport=WINDOW), f"{server.url}/?{two_graphs(300)}")
    app.step(0)
    time.sleep(size(3, 0))
    rate = app.view(0).evaluate(FRAMES, [0, 0, False, size(90, 6)])
    print(f"Stepping on two 300-node graphs in four columns: {rate:.0f} frames a second")
    time.sleep(size(3, 0))
    before = app.view(0).evaluate(FIRST_DOT)
    page.mouse.move(*before)
    page.mouse.down()
    rate = app.view(0).evaluate(FRAMES, [*before, True, size(90, 6)])
    assert app.view(0).evaluate(FIRST_DOT) != before
    page.mouse.up()
    print(f"Dragging a node there: {rate:.0f} frames a second")
    page.close()


def until_usable(profile, url, sign):
    page = profile.new_page()
    start = time.perf_counter()
    page.goto(url, wait_until="commit")
    while not page.locator(sign).count():  # Playwright's own waiting backs off
        assert time.perf_counter() < start + 120, f"{url} never shows {sign}."
        time.sleep(0.05)
    seconds = time.perf_counter() - start
    page.wait_for_timeout(size(700, 0))
    page.close()
    return seconds


def opening(chromium, name, url, sign):
    """A first visit has nothing cached."""
    times = []
    for _ in range(size(3, 1)):
        with chromium.new_context(viewport=WINDOW) as profile:
            times.append(until_usable(profile, url, sign))
    print(f"Opening {name}: {median(times):.1f} s")


@contextmanager
def one_button():
    """The command of the least Streamlit app, which runs under our configuration."""
    with tempfile.TemporaryDirectory() as folder:
        (script := Path(folder, "app.py")).write_text("import streamlit\nstreamlit.button('Start')")
        yield [sys.executable, "-m", "streamlit", "run", script, "--server.port", "{port}"]


def from_the_command(chromium, name, command, sign):
    times = []
    for _ in range(size(3, 1)):
        with chromium.new_context(viewport=WINDOW) as profile:
            start = time.perf_counter()
            with Server(command=command) as server:
                up = time.perf_counter() - start
                times.append((up, up + until_usable(profile, server.url, sign)))
    up, usable = map(median, zip(*times, strict=True))
    print(f"Starting {name}: {up:.1f} s until the server answers, {usable:.1f} s to a usable page")


def starting(_, chromium):
    """From the command to Explore's verdicts, in a browser that is already open."""
    from_the_command(chromium, "gnnviz", None, PAGES[""])
    with one_button() as command:
        from_the_command(chromium, BARE, command, BUTTON)


def bare_streamlit(_, chromium):
    with one_button() as command, Server(command=command) as server:
        opening(chromium, BARE, server.url, BUTTON)


def pages(server, chromium):
    for address, sign in PAGES.items():
        opening(chromium, f"/{address}", f"{server.url}/{address}", sign)


PARTS = (starting, editing, frames, pages, bare_streamlit)
