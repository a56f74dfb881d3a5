"""The size of exported boards, and how soon each page of the static course is usable."""

import tempfile
from functools import partial
from pathlib import Path

import networkx as nx
import torch

import gnnviz
from benchmarks.browsing import WINDOW
from benchmarks.common import report, size, timed
from tests.support.recorded import serving
from tests.support.site import write_small_site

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
    const drawn = (root) => [...root.querySelectorAll("[data-packed], [data-mount]")].every(
      ({ shadowRoot }) => shadowRoot?.querySelector("[data-state=current]") && drawn(shadowRoot));
    if (document.querySelector("#page[data-state=ready]") && drawn(document)) {
      setTimeout(() => resolve(performance.now()));
    } else requestAnimationFrame(look);
  };
  look();
});"""


def boards(*_):
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder:
        for name, graphs in list(PAIRS.items())[: size(None, 1)]:
            seconds, notes = timed(gnnviz.export, file := Path(folder, "a.html"), *graphs, MODELS)
            print(f"{name}: {file.stat().st_size / 1000:,.0f} KB in {seconds:.1f} s.", *notes)


def pages(site, chromium):
    """Each in a new browser profile, so nothing is cached."""
    times, elsewhere = {}, []
    with serving(site.parent) as host:
        for file in sorted(site.glob("*.html"))[: size(None, 2)]:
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


def course(_, chromium):
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder:
        write = size(gnnviz.site, partial(write_small_site, Path(folder)))
        seconds = timed(write, site := Path(folder, "course"))[0]
        total = sum(file.stat().st_size for file in site.rglob("*"))
        print(f"The site: {total / 1e6:.0f} MB in {seconds:.0f} s.")
        pages(site, chromium)


PARTS = (boards, course)
