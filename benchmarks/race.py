"""The default race, from pressing Start, in a real browser."""

import time

from benchmarks.browsing import WINDOW
from benchmarks.common import size
from tests.support.pages import ENDLESS, open_train, press, says

# The test accuracies in the standings, once the curves have a trained point.
SCORES = """() => {
  const epochs = document.querySelector(".plot")?.data?.[0].y.length - 1;
  const hosts = [...document.querySelectorAll(".st-key-standings *")];
  const { rows } = hosts.find((host) => host.shadowRoot).shadowRoot.querySelector("table");
  return epochs > 0 && [1, 2, 3].map((i) => parseFloat(rows[i].cells[5].textContent));
}"""


def default_race(server, chromium):
    page = chromium.new_page(viewport=WINDOW)
    page.goto(f"{server.url}/train")
    page.get_by_text("Ready to start").wait_for(timeout=120_000)
    page.locator(".js-plotly-plot").first.wait_for()
    time.sleep(size(2, 0))  # as a reader would
    start = time.perf_counter()
    page.get_by_role("button", name="Start").click()
    page.wait_for_function(SCORES, polling=50)
    print(f"First trained point drawn after {time.perf_counter() - start:.1f} s")
    page.wait_for_function(
        f"(s => s && s[0] - Math.max(s[1], s[2]) >= 30)(({SCORES})())", polling=100
    )
    print(f"Sum leads mean and max by 30 points after {time.perf_counter() - start:.1f} s")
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


PARTS = (default_race, pausing)
