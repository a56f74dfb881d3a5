"""A class on one machine: websocket visitors and one real browser, on loopback."""

import asyncio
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

import numpy as np
import psutil
from gnnviz.views.workspace.pages import VERSION, TrainState
from playwright.sync_api import expect

from benchmarks.browsing import TIMER, WINDOW, measure, two_graphs, workers
from benchmarks.client import visit
from benchmarks.common import random_edges, reference, report, size, timed
from gnnviz import links
from gnnviz.formats import read_path
from gnnviz.gallery import DEFAULT
from gnnviz.views.workspace import from_example, to_link
from tests.support.explore import Explore
from tests.support.pages import ENDLESS

PERIOD = size(3.0, 0.1)  # seconds between one visitor's edits
QUERY = two_graphs(30)


async def student(port, number, timings, go_on):
    """Each has its own pace, around the period, so that edits collide as a real class's do."""
    rng = random.Random(number)
    await asyncio.sleep(rng.uniform(0, 2 * PERIOD))
    async with visit(port, query=QUERY) as client:
        await asyncio.sleep(rng.uniform(0, PERIOD))
        while go_on():
            timings.append(1000 * (seconds := await client.edit(rng)))
            await asyncio.sleep(rng.uniform(0.8, 1.2) * PERIOD - seconds)


async def trainer(port, seed, go_on):
    """The default race, made too long to end, and watched."""
    state = TrainState(settings=replace(TrainState().settings, epochs=ENDLESS, seed=seed))
    query = f"s={links.pack(VERSION, state.model_dump(mode='json'))}"
    async with visit(port, "train", query) as client:
        await client.until(lambda: "Start" in client.buttons)
        await client.rerun(pressed="Start")
        await client.until(lambda: client.status.startswith("Training"))
        while go_on():
            await asyncio.sleep(0.5)
        await client.rerun(pressed="Pause")
        await client.until(lambda: client.status.startswith("Paused"))
        return client.status


@contextmanager
def crowd(server, students, trainers=0):
    """Yields the students' timings, which count from the moment that all have arrived."""
    timings, done = [], threading.Event()
    students, trainers = size((students, trainers), (2, min(trainers, 1)))

    async def everyone():
        def go_on():
            return not done.is_set()

        return await asyncio.gather(
            *(trainer(server.port, seed, go_on) for seed in range(trainers)),
            *(student(server.port, number, timings, go_on) for number in range(students)),
        )

    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(asyncio.run, everyone())
        try:
            time.sleep(4 * PERIOD)
            timings.clear()
            yield timings
            while not timings and not running.done():
                time.sleep(0.05)
        finally:
            done.set()
        for status in running.result()[:trainers]:
            print(f"  A race: {status}")


def thirty(server, chromium):
    app = Explore(chromium.new_page(viewport=WINDOW), f"{server.url}/?{QUERY}")
    app.board.evaluate(TIMER)
    app.press("Draw")
    before = app.linked().graphs[0].edges.tolist()
    drags = [partial(app.connect, 0, 0, v) for v in range(1, 30) if [0, v] not in before]
    drags = drags[: size(None, 1)]
    with crowd(server, 30, trainers=4) as timings:
        seen = measure(app, drags, 1000 * PERIOD)
    assert len(app.linked().graphs[0].edges) == len(before) + len(drags), "An edit was lost."
    report("30 visitors and four trainings", timings)
    report("  the real browser beside them, until every column is redrawn", seen)
    app.page.close()


def hundred(server, _):
    for students, trainers in ((100, 0), (100, 4)):
        with crowd(server, students, trainers) as timings:
            time.sleep(10 * PERIOD)
        report(f"{students} visitors" + f" and {trainers} trainings" * bool(trainers), timings)


def arrival(server, _):
    """Thirty open Explore at the same moment."""

    async def arrive():
        start = time.perf_counter()
        async with visit(server.port):
            return 1000 * (time.perf_counter() - start)

    async def everyone():
        return await asyncio.gather(*(arrive() for _ in range(size(30, 2))))

    with ThreadPoolExecutor(1) as thread:
        report(
            "30 visitors opening Explore at once", thread.submit(asyncio.run, everyone()).result()
        )


def races(server, _):
    """Thirty have Train open, and press Start at the same moment."""

    async def racer(seed, ready, done):
        state = TrainState(settings=replace(TrainState().settings, seed=seed))
        query = f"s={links.pack(VERSION, state.model_dump(mode='json'))}"
        async with visit(server.port, "train", query) as client:
            await client.until(lambda: client.status.startswith("Ready to start, on"), 120)
            await ready.wait()
            start = time.perf_counter()
            await client.rerun(pressed="Start")
            await client.until(lambda: client.points > 1, 120)
            seconds = time.perf_counter() - start
            await done.wait()
            await client.rerun(pressed="Pause")
            await client.until(lambda: client.status.startswith(("Paused", "Finished")))
            return seconds

    async def everyone(seeds):
        ready, done = asyncio.Barrier(len(seeds)), asyncio.Barrier(len(seeds))
        return await asyncio.gather(*(racer(seed, ready, done) for seed in seeds))

    count = size(30, 2)
    for name, seeds in (("the same race", [0] * count), ("different races", range(1, count + 1))):
        with ThreadPoolExecutor(1) as thread:
            seconds = thread.submit(asyncio.run, everyone(seeds)).result()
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
        return app.linked(lambda own: len(own.graphs[0].edges) == 8)

    seconds, after = timed(edit)
    assert all(edge in after.graphs[0].edges.tolist() for edge in edges.tolist())
    print(f"After a restart, an open tab has its graphs and a new edit in {seconds:.1f} s")
    app.page.close()


def memory(server, _):
    """Ten seats, each taken by a new visitor as soon as the last has made five edits and gone."""
    minute = size(60, 0.1)
    end, visits = time.monotonic() + 10 * minute, []

    async def seat(number):
        rng = random.Random(number)
        await asyncio.sleep(rng.uniform(0, 5 * PERIOD))
        while time.monotonic() < end:
            async with visit(server.port, query=QUERY) as client:
                for _ in range(5):
                    await asyncio.sleep(PERIOD - await client.edit(rng))
            visits.append(number)

    async def watch():
        sizes, own = [], psutil.Process(server.process.pid)
        for _ in range(10):
            await asyncio.sleep(minute)
            sizes.append(sum(p.memory_info().rss for p in (own, *workers(server))) / 1e6)
        return sizes

    async def everyone():
        return await asyncio.gather(watch(), *map(seat, range(size(10, 1))))

    with ThreadPoolExecutor(1) as thread:  # Playwright has this thread's event loop
        sizes = ", ".join(
            f"{size:.0f}" for size in thread.submit(asyncio.run, everyone()).result()[0]
        )
    print(f"MB of the server and workers, minute by minute, over {len(visits)} visits: {sizes}")


PARTS = (thirty, hundred, arrival, races, large, hard, memory, recovery)
