"""Retake the pictures in docs/images, by following docs/tour.md in the running app."""

import io
from pathlib import Path

from PIL import Image

from tests.support import pages
from tests.support.app import Server, browser
from tests.support.explore import Explore

IMAGES = Path(__file__).parent / "images"
WIDTH, HEIGHT = 1280, 720


def screenshot(page, top=0, bottom=HEIGHT):
    """In 255 colours, which keeps the files small."""
    pages.settle(page)
    page.mouse.move(0, 0)
    page.wait_for_timeout(700)
    image = Image.open(io.BytesIO(page.screenshot())).convert("RGB").crop((0, top, WIDTH, bottom))
    return image.quantize(255, Image.Quantize.FASTOCTREE)


def save(name, image):
    image.save(IMAGES / f"{name}.png", optimize=True)


def explore(page, url):
    """Two stills for the tour, and the README's film."""
    app = Explore(page, url)
    frames = []
    for number in range(3):
        app.step(number)
        frames.append(screenshot(page))
    save("explore", frames[-1])
    app.example("hexagon-vs-triangles")
    page.get_by_role("button", name="Triangle counts").wait_for(**pages.SLOW)
    frames.append(screenshot(page))
    save("wl-limit", frames[-1])
    app.press("Triangle counts")
    app.linked(lambda workspace: workspace.features == "triangles")
    frames.append(screenshot(page))
    milliseconds = [1200, 1200, 2800, 2800, 2800]
    frames[0].save(
        IMAGES / "explore.gif",
        save_all=True,
        append_images=frames[1:],
        duration=milliseconds,
        loop=0,
    )


def aggregators(page, url):
    page.goto(f"{url}/aggregators")
    pages.fill(page, "Neighbours of B", "2, 2")
    pages.fill(page, "Your own aggregator", "range = max(x) - min(x)")
    pages.card(page, "range").get_by_role("button", name="Drop range").wait_for(**pages.SLOW)
    save("aggregators", screenshot(page, bottom=570))
    pages.open_tab(page, "Scoreboard")
    pages.settle(page)
    table = page.locator("table.scores")
    table.evaluate("table => table.scrollIntoView({block: 'center'})")
    box = table.bounding_box()
    save("scoreboard", screenshot(page, int(box["y"]) - 50, int(box["y"] + box["height"]) + 2))


def train(page, url):
    page.goto(f"{url}/train")
    pages.press(page, "Start")
    pages.says(page, "Finished at epoch")
    save("train", screenshot(page))


def by_hand(page, url):
    page.goto(f"{url}/by-hand")
    save("by-hand", screenshot(page, bottom=590))


if __name__ == "__main__":
    with Server() as server, browser() as chromium:
        for take in (explore, aggregators, train, by_hand):
            with chromium.new_context(viewport={"width": WIDTH, "height": HEIGHT}) as visitor:
                take(visitor.new_page(), server.url)
