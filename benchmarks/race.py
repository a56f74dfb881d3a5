"""Races in a real browser, from pressing Start."""

import time
from urllib.parse import urlencode

from benchmarks.browsing import WINDOW
from benchmarks.common import size
from benchmarks.formulas import LINE_UP
from gnnviz.views.aggregators.state import AggregatorsState
from tests.support.pages import ENDLESS, open_train, press, says, settle

# The models' test accuracies in the standings, once the curves have a trained point.
SCORES = """([view, count]) => {
  const epochs = view.querySelector(".plot > div")?.data?.[0].y.length - 1;
  const rows = [...view.querySelector(".standings").rows].slice(1, 1 + count);
  const scores = rows.map(({ cells }) => parseFloat(cells[5].textContent));
  return epochs > 0 && !scores.some(isNaN) && scores;
}"""


def start_race(page, models):
    """Returns when Start was pressed, and the arguments of SCORES."""
    says(page, "Ready to start, on")
    settle(page)
    time.sleep(size(2, 0))  # as a reader would
    view = page.locator(".shell").element_handle()
    page.get_by_role("button", name="Start", exact=True).hover()  # Playwright's checks come first
    page.mouse.down()
    start = time.perf_counter()
    page.mouse.up()
    return start, [view, models]


def default_race(server, chromium):
    page = open_train(server, chromium.new_page(viewport=WINDOW))
    start, shown = start_race(page, 3)
    page.wait_for_function(SCORES, arg=shown, polling=50)
    print(f"First trained point drawn after {time.perf_counter() - start:.1f} s")
    leads = f"(shown) => (s => s && s[0] - Math.max(s[1], s[2]) >= 30)(({SCORES})(shown))"
    page.wait_for_function(leads, arg=shown, polling=100)
    print(f"Sum leads mean and max by 30 points after {time.perf_counter() - start:.1f} s")
    page.close()


def line_up(server, chromium):
    """Eight aggregators on hubs, on the Aggregators page."""
    page, state = chromium.new_page(viewport=WINDOW), AggregatorsState(line_up=LINE_UP, tab="race")
    opened = time.perf_counter()
    page.goto(f"{server.url}/aggregators?{urlencode(state.query())}")
    says(page, "Ready to start, on")
    print(f"Eight aggregators are ready to race {time.perf_counter() - opened:.1f} s after opening")
    start, shown = start_race(page, len(LINE_UP))
    page.wait_for_function(SCORES, arg=shown, polling=50)
    print(f"All have a first point {time.perf_counter() - start:.1f} s after Start")
    press(page, "Pause")
    says(page, "Paused at")
    page.close()


def pausing(server, chromium):
    page = open_train(server, chromium.new_page(viewport=WINDOW), epochs=ENDLESS)
    says(page, "Ready to start, on")
    press(page, "Start")
    says(page, "Training: epoch")
    page.get_by_role("button", name="Pause").hover()  # Playwright's own checks are not timed
    page.mouse.down()
    start = time.perf_counter()
    page.mouse.up()
    page.get_by_text("Paused at").wait_for()
    print(f"Paused {time.perf_counter() - start:.1f} s after asking")
    page.close()


PARTS = (default_race, line_up, pausing)
