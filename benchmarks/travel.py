"""The size of exported boards, and how soon each page of the static course is usable."""

import tempfile
from pathlib import Path

import networkx as nx
import torch

import gnnviz
from benchmarks.browsing import WINDOW
from benchmarks.common import report, timed
from tests.support.app import browser
from tests.support.recorded import serving

MODELS = ["gin", "pna", "gat"]
PAIRS = {
    "the first example": ("moved-leaf@0", "moved-leaf@1"),
    "decalin and bicyclopentyl": ("decalin", "bicyclopentyl"),
    **{
        f"random, {n} nodes each": [nx.gnm_random_graph(n, 2 * n, s) for s in (1, 2)]
        for n in (20, 500)
    },
}
# From the start of navigation to the end of the first frame in which the page is ready.
TIMER = """window.usable = new Promise((resolve) => {
  const look = () => {
    const main = document.querySelector("main[data-state=ready]");
    const board = main?.querySelector("[data-board]:not([hidden] *)");
    if (main && (!board || board.shadowRoot.querySelector("[data-state=current]"))) {
      setTimeout(() => resolve(performance.now()));
    } else requestAnimationFrame(look);
  };
  look();
});"""


def boards(folder):
    for name, graphs in PAIRS.items():
        seconds, notes = timed(gnnviz.export, folder / "board.html", *graphs, MODELS)
        size = (folder / "board.html").stat().st_size
        print(f"{name}: {size / 1000:,.0f} KB in {seconds:.1f} s.", *notes)


def pages(site):
    """Each in a new browser profile, so nothing is cached."""
    times, elsewhere = {}, []
    with serving(site.parent) as host, browser() as chromium:
        for file in sorted(site.glob("*.html")):
            page = chromium.new_page(viewport=WINDOW)
            page.add_init_script(TIMER)
            page.on("pageerror", elsewhere.append)
            page.on("request", lambda it: it.url.startswith(host) or elsewhere.append(it.url))
            page.goto(f"{host}/{site.name}/{file.name}")
            times[file.name] = page.evaluate("usable")
            page.close()
    assert not elsewhere, elsewhere
    report("A page is usable", list(times.values()))
    print(f"The slowest is {(last := max(times, key=times.get))}, at {times[last]:.0f} ms.")


if __name__ == "__main__":
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as temporary:
        boards(Path(temporary))
        seconds = timed(gnnviz.site, site := Path(temporary) / "course")[0]
        size = sum(file.stat().st_size for file in site.iterdir())
        print(f"The site: {size / 1e6:.0f} MB in {seconds:.0f} s.")
        pages(site)
