"""Retake the pictures in docs/images from the running app."""

import io
from pathlib import Path

from PIL import Image

from tests.support.app import Server, browser
from tests.support.explore import Explore

IMAGES = Path(__file__).parent / "images"


def film(page, url):
    """Each frame, with the seconds that it is shown for."""

    def frame(seconds):
        page.mouse.move(0, 0)
        page.wait_for_timeout(700)
        return Image.open(io.BytesIO(page.screenshot())).convert("RGB"), seconds

    app = Explore(page, url)
    for k in range(4):
        app.step(k)
        yield frame(2.2 if k == 3 else 1.1)
    app.example("hexagon-vs-triangles")
    page.get_by_role("button", name="Triangle counts").wait_for(timeout=120_000)
    yield frame(2.8)
    app.press("Triangle counts")
    app.linked(lambda workspace: workspace.features == "triangles")
    yield frame(2.8)


if __name__ == "__main__":
    with Server() as server, browser() as chromium:
        tab = chromium.new_page(viewport={"width": 1366, "height": 768})
        frames, seconds = zip(*film(tab, server.url), strict=True)
    first, *rest = (frame.quantize(255, Image.Quantize.FASTOCTREE) for frame in frames)
    times = [1000 * shown for shown in seconds]
    first.save(IMAGES / "explore.gif", save_all=True, append_images=rest, duration=times, loop=0)
