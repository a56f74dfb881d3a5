"""Stepping and editing on the Explore page, on two 30-node graphs, in a real browser."""

import argparse
import time
from dataclasses import replace

import networkx as nx
import numpy as np
import psutil

from gnnviz.graphs.convert import from_networkx
from gnnviz.graphs.gallery import DEFAULT
from gnnviz.workspace import from_example, to_link
from tests.support.app import Server, browser
from tests.support.explore import Explore

# From the input event to the end of the first frame in which the board shows its result.
TIMER = """(board) => {
  window.timings = [];
  let start = null;
  for (const type of ["pointerup", "keydown"]) {
    addEventListener(type, (event) => (start = event.timeStamp), { capture: true });
  }
  new MutationObserver(() => {
    if (start === null || board.dataset.state !== "current") return;
    const from = start;
    start = null;
    requestAnimationFrame(() => setTimeout(() => timings.push(performance.now() - from)));
  }).observe(board, { attributeFilter: ["data-state", "data-round"] });
}"""


def measure(app, actions, pause):
    app.page.evaluate("timings.length = 0")
    for done, action in enumerate(actions, 1):
        action()
        app.page.wait_for_timeout(pause)
        app.page.wait_for_function(f"timings.length >= {done}")
    return app.page.evaluate("timings")


def report(name, timings):
    median, p95 = np.percentile(timings, [50, 95])
    print(f"{name}: median {median:.0f} ms, p95 {p95:.0f} ms ({len(timings)} times)")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=30)
    nodes = parser.parse_args().nodes
    graphs = [
        from_networkx(nx.connected_watts_strogatz_graph(nodes, 4, 0.2, seed=s)) for s in (0, 1)
    ]
    workspace = replace(from_example(DEFAULT).with_graphs(*graphs), round=2).checked()

    with Server() as server, browser() as chromium:
        page = chromium.new_page(viewport={"width": 1366, "height": 768})
        app = Explore(page, f"{server.url}/?w={to_link(workspace)}")
        time.sleep(20)  # the workers are still importing torch
        app.board.evaluate(TIMER)
        print(f"Two {nodes}-node graphs; WL, GIN, PNA and GCN; Why? open")

        process = psutil.Process(server.process.pid)
        process.suspend()
        try:
            keys = ["ArrowLeft", "ArrowRight"] * 20
            steps = measure(app, [lambda key=key: page.keyboard.press(key) for key in keys], 50)
        finally:
            process.resume()
        report("Step, with the server suspended", steps)

        app.press("Draw")
        rng = np.random.default_rng(0)
        pairs = rng.permutation(list(nx.non_edges(nx.Graph(graphs[0].edges.tolist()))))[
            :40
        ].tolist()
        drags = [lambda u=u, v=v: app.drag(app.centre(0, u), app.centre(0, v)) for u, v in pairs]
        report("Add an edge, until every column is redrawn", measure(app, drags, 500))
        assert len(app.linked().graphs[0].edges) == len(graphs[0].edges) + len(pairs)

        app.press("Done")
        undos = [lambda: page.keyboard.press("Control+z")] * len(pairs)
        report("Undo one, with all eight graphs on screen", measure(app, undos, 500))


if __name__ == "__main__":
    main()
