"""What the benchmarks in a real browser share."""

import time
from contextlib import contextmanager
from dataclasses import replace

import psutil

from benchmarks.common import size, small_worlds
from gnnviz.gallery import DEFAULT
from gnnviz.views.workspace import from_example, to_link
from tests.support.app import Server

WINDOW = {"width": 1366, "height": 768}

# From the input event to the end of the first frame in which the board shows its result.
TIMER = """(board) => {
  window.timings = [];
  let start = null;
  for (const type of ["pointerup", "keydown"]) {
    addEventListener(type, (event) => (start = event.timeStamp), { capture: true });
  }
  let round = board.dataset.round;
  new MutationObserver(() => {
    const stepped = round !== (round = board.dataset.round);
    if (start === null || (board.dataset.state !== "current" && !stepped)) return;
    const from = start;
    start = null;
    requestAnimationFrame(() => setTimeout(() => timings.push(performance.now() - from)));
  }).observe(board, { attributeFilter: ["data-state", "data-round"] });
}"""


def measure(app, actions, pause):
    """Each action's milliseconds, on a board that has the TIMER."""
    app.page.evaluate("timings.length = 0")
    for done, action in enumerate(actions, 1):
        action()
        app.page.wait_for_timeout(size(pause, 0))
        app.page.wait_for_function(f"timings.length >= {done}")
    return app.page.evaluate("timings")


def two_graphs(nodes):
    """The query of a link to two small-world graphs under WL, GIN, PNA and GAT."""
    workspace = replace(from_example(DEFAULT).with_graphs(*small_worlds(nodes)), round=2)
    return f"w={to_link(workspace.checked())}"


def workers(server):
    return psutil.Process(server.process.pid).children()


@contextmanager
def warm_server():
    """One whose workers have finished starting. A traceback in its log is an error."""
    with Server() as server:
        before, now = None, []
        while not now or now != before:
            time.sleep(2)
            before, now = now, [round(w.cpu_times().user, 1) for w in workers(server)]
        yield server
        assert "Traceback" not in server.log, server.log
