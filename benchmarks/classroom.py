"""A class on one machine: visitors without a browser and one with, on loopback."""

import random
import re
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
from playwright.sync_api import expect

from benchmarks.browsing import TIMER, WINDOW, measure, together, two_graphs, warm_server, workers
from benchmarks.client import visit
from benchmarks.common import random_edges, reference, report, size, timed
from gnnviz.formats import read_path
from gnnviz.gallery import DEFAULT
from gnnviz.views.train.state import TrainState
from gnnviz.views.workspace import from_example, to_link
from tests.support.explore import Explore
from tests.support.pages import ENDLESS

QUERY = two_graphs(30)


def period():
    """The seconds between one visitor's edits."""
    return size(3.0, 0.1)


def default_race(**changes):
    """The query of its link."""
    return urlencode(TrainState(settings=replace(TrainState().settings, **changes)).query())


def student(port, number, timings, done):
    """Each has its own pace, around the period, so that edits collide as a real class's do."""
    rng = random.Random(number)
    time.sleep(rng.uniform(0, 2 * period()))
    with visit(port, query=QUERY) as client:
        pause = rng.uniform(0, period())
        while not done.wait(pause):
            timings.append(1000 * (seconds := client.edit(rng)))
            pause = rng.uniform(0.8, 1.2) * period() - seconds


def trainer(port, seed, done):
    """The default race, made too long to end, and watched. Returns where it got to."""
    with visit(port, "train", default_race(epochs=ENDLESS, seed=seed)) as client:
        client.act("command", "start")
        client.follow(done.is_set)
        client.act("command", "pause")
        return client.status


@contextmanager
def crowd(server, students, trainers=0):
    """Yields the students' timings, which count from the moment that all have arrived."""
    timings, done = [], threading.Event()
    students, trainers = size((students, trainers), (2, min(trainers, 1)))
    with ThreadPoolExecutor(students + trainers) as threads:
        racing = [threads.submit(trainer, server.port, seed, done) for seed in range(trainers)]
        editing = [threads.submit(student, server.port, k, timings, done) for k in range(students)]
        try:
            time.sleep(4 * period())
            timings.clear()
            yield timings
            while not timings and not editing[0].done():
                time.sleep(0.05)
        finally:
            done.set()
    for visitor in editing:
        visitor.result()
    for visitor in racing:
        print(f"  A race: {visitor.result()}")


def thirty(server, chromium):
    app = Explore(chromium.new_page(viewport=WINDOW), f"{server.url}/?{QUERY}")
    app.board.evaluate(TIMER)
    app.press("Draw")
    before = app.linked().graphs[0].edges.tolist()
    drags = [partial(app.connect, 0, 0, v) for v in range(1, 30) if [0, v] not in before]
    drags = drags[: size(10, 1)]
    with crowd(server, 30, trainers=4) as timings:
        seen = measure(app.page, drags, 1000 * period())
    assert len(app.linked().graphs[0].edges) == len(before) + len(drags), "An edit was lost."
    report("30 visitors and four trainings", timings)
    report("  the real browser beside them, until every column is redrawn", seen)
    app.page.close()


def hundred(server, _):
    with crowd(server, 100) as timings:
        time.sleep(10 * period())
    report("100 visitors", timings)


def hundred_with_races(server, _):
    with crowd(server, 100, trainers=4) as timings:
        time.sleep(10 * period())
    report("100 visitors and four races", timings)


def arrival(server, _):
    def arrive(_):
        start = time.perf_counter()
        with visit(server.port):
            return 1000 * (time.perf_counter() - start)

    report("30 visitors opening Explore at once", together(arrive, range(size(30, 2))))


def lessons(*_):
    """On a server that nobody has visited, until each has the first step and its figure."""

    def arrive(port):
        start = time.perf_counter()
        with visit(port, "lessons") as client:
            client.state["lesson"] = re.search(r'data-lesson="([^"]+)', client.markup)[1]
            client.refresh()
            assert list(client.load_figures())
            return time.perf_counter() - start

    with warm_server() as fresh:
        seconds = together(arrive, [fresh.port] * size(30, 2))
    median, last = np.median(seconds), max(seconds)
    print(f"30 visitors opening Lessons on a fresh server: median {median:.1f} s, all {last:.1f} s")


def races(server, _):
    """Thirty have Train open, and press Start at the same moment."""
    count = size(30, 2)
    everyone = threading.Barrier(count, timeout=300)

    def racer(seed):
        with visit(server.port, "train", default_race(seed=seed)) as client:
            client.follow(lambda: client.status.startswith("Ready to start, on"))
            everyone.wait()
            start = time.perf_counter()
            client.act("command", "start")
            client.follow(lambda: client.progress > 0)
            seconds = time.perf_counter() - start
            everyone.wait()
            client.act("command", "pause")
            return seconds

    for name, seeds in (("the same race", [0] * count), ("different races", range(1, count + 1))):
        seconds = together(racer, seeds)
        median, last = np.median(seconds), max(seconds)
        print(f"{count} visitors on {name}: first point after {median:.1f} s, all by {last:.1f} s")


def large(server, chromium):
    with tempfile.TemporaryDirectory() as folder:
        nodes = size(100_000, 600)
        np.savetxt(file := Path(folder, "large.txt"), random_edges(nodes, 10 * nodes), "%d")
        app = Explore(chromium.new_page(viewport=WINDOW), server.url)

        def load():
            app.upload(file, "Load on its own")
            caption = app.page.locator(".caption")
            expect(caption).to_contain_text("Counts and verdicts are of the whole", timeout=150_000)
            expect(app.page.get_by_text(re.compile(r"^Layer \d"))).to_have_count(3, timeout=150_000)

        with crowd(server, 10) as timings:
            seconds = timed(load)[0]
    report(f"10 visitors while {nodes:,} nodes are loaded and analysed ({seconds:.0f} s)", timings)
    app.page.close()


def hard(server, chromium):
    """The last pair of each of BREC's three hardest kinds, with the 2-FWL column."""
    page, queries = chromium.new_page(viewport=WINDOW), []
    for kind in size(("cfi", "4_vertex_condition", "distance_regular"), ["basic"]):
        graphs = read_path(reference(f"expressivity/brec/{kind}.g6")).graphs()[-2:]
        pair = from_example(DEFAULT).with_graphs(*graphs)
        queries.append(to_link(replace(pair, tests=("2-fwl",))))
    with crowd(server, 10) as timings:
        for query in queries * size(2, 1):
            app = Explore(page, f"{server.url}/?w={query}")
            expect(app.badges).to_have_count(5, timeout=120_000)
            waiting = app.board.locator(".answer, .offer, footer").filter(has_text="…")
            expect(waiting).to_have_count(0, timeout=120_000)
    report("10 visitors while hard BREC pairs are compared", timings)
    page.close()


def recovery(server, chromium):
    before = workers(server)
    before[0].kill()

    def wait():
        while len([w for w in workers(server) if w != before[0]]) < len(before):
            time.sleep(0.05)

    print(f"A killed worker's replacement starts after {timed(wait)[0]:.1f} s")
    app = Explore(chromium.new_page(viewport=WINDOW), f"{server.url}/?example=hexagon-vs-triangles")
    app.press("Draw")
    app.connect(0, 0, 3)
    edges = app.linked(lambda workspace: len(workspace.graphs[0].edges) == 7).graphs[0].edges
    server.__exit__()
    (lost := app.page.get_by_role("dialog")).wait_for()  # Streamlit's notice covers the board
    server.__enter__()

    def edit():
        lost.wait_for(state="detached")
        app.connect(0, 1, 4)
        return app.linked(lambda workspace: len(workspace.graphs[0].edges) == 8)

    seconds, after = timed(edit)
    assert all(edge in after.graphs[0].edges.tolist() for edge in edges.tolist())
    print(f"After a restart, an open tab has its graphs and a new edit in {seconds:.1f} s")
    app.page.close()


PARTS = (thirty, hundred, hundred_with_races, arrival, lessons, races, large, hard, recovery)
