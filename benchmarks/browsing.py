"""What the benchmarks in a real browser share."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import psutil

from benchmarks.common import size, small_worlds
from gnnviz.gallery import DEFAULT
from gnnviz.views.workspace import from_example, to_link
from tests.support.app import Server

WINDOW = {"width": 1366, "height": 768}

# From the input event to the end of the first frame in which the view shows its whole result.
TIMER = """(view) => {
  window.timings = [];
  let start = null;
  for (const type of ["pointerup", "keydown"]) {
    addEventListener(type, (event) => (start = event.timeStamp), { capture: true });
  }
  let round = view.dataset.round;
  new MutationObserver(() => {
    const stepped = round !== (round = view.dataset.round);
    const done = view.dataset.state === "current" && !view.querySelector("[data-unfinished]");
    if (start === null || !(done || stepped)) return;
    const from = start;
    start = null;
    requestAnimationFrame(() => setTimeout(() => timings.push(performance.now() - from)));
  }).observe(view, {
    subtree: true,
    attributeFilter: ["data-state", "data-round", "data-unfinished"],
  });
}"""


def measure(page, actions, pause):
    """Each action's milliseconds, on a page whose view has the TIMER."""
    page.evaluate("timings.length = 0")
    for done, action in enumerate(actions, 1):
        action()
        page.wait_for_timeout(size(pause, 0))
        page.wait_for_function(f"timings.length >= {done}", polling=50)
    return page.evaluate("timings")


def two_graphs(nodes):
    """The query of a link to two small-world graphs under WL, GIN, PNA and GAT."""
    workspace = replace(from_example(DEFAULT).with_graphs(*small_worlds(nodes)), round=2)
    return f"w={to_link(workspace.checked())}"


def workers(server):
    return psutil.Process(server.process.pid).children()


def wait_until_idle(server):
    """Until its workers have finished starting."""
    before, now = None, []
    while not now or now != before:
        time.sleep(size(1.5, 0.1))
        before, now = now, [round(worker.cpu_times().user, 1) for worker in workers(server)]


@contextmanager
def warm_server():
    """A traceback in its log is an error."""
    with Server() as server:
        wait_until_idle(server)
        yield server
        assert "Traceback" not in server.log, server.log


def together(work, arguments):
    """The result of `work` for each argument, each in a thread of its own."""
    with ThreadPoolExecutor(len(arguments)) as threads:
        return list(threads.map(work, arguments))
