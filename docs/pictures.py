"""Retake the pictures in docs/images from the running app."""

from pathlib import Path

from tests.support.app import Server, browser
from tests.support.explore import Explore

IMAGES = Path(__file__).parent / "images"

if __name__ == "__main__":
    with Server() as server, browser() as chromium:
        page = chromium.new_page(viewport={"width": 1366, "height": 660})
        Explore(page, server.url)
        page.wait_for_timeout(2000)
        page.screenshot(path=IMAGES / "explore.png")
