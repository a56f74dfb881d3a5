"""The memory of a server and its workers: when idle, and over many visits."""

import random
from itertools import cycle, islice

import psutil

from benchmarks.browsing import together, two_graphs, wait_until_idle, warm_server, workers
from benchmarks.client import visit
from benchmarks.common import size
from gnnviz.pages import PAGES

QUERY = two_graphs(30)
SEATS = 2  # visitors at once


def held(server):
    """Summed resident sizes count a shared library once a process. Proportional ones do not."""
    processes = [psutil.Process(server.process.pid), *workers(server)]
    sizes = [process.memory_full_info() for process in processes]
    words = f"{sum(found.rss for found in sizes) / 1e6:,.0f} MB resident"
    if hasattr(sizes[0], "pss"):
        words += f", {sum(found.pss for found in sizes) / 1e6:,.0f} MB proportional"
    return f"{words}; the server alone {sizes[0].rss / 1e6:,.0f} MB, with {len(sizes) - 1} workers"


def idle(*_):
    with warm_server() as server:
        print(f"Idle: {held(server)}")


def use(edits, opens):
    """In eight stages. A new visitor opens each page, and another then edits on Explore."""
    stages, pages = size(8, 1), cycle(page for page in PAGES if page != "present")
    pairs = size(opens // 2 // stages, SEATS)
    edits_each = size(round(edits / (opens // 2)), 1)

    def seat(addresses):
        for address in addresses:
            with visit(server.port, address) as client:
                client.follow(lambda: not client.results["pending"])
            with visit(server.port, query=QUERY) as client:
                rng = random.Random(client.name)
                for _ in range(edits_each):
                    client.edit(rng)

    with warm_server() as server:
        for stage in range(1, stages + 1):
            addresses = list(islice(pages, pairs))
            together(seat, [addresses[k::SEATS] for k in range(SEATS)])
            wait_until_idle(server)
            done = f"{stage * pairs * edits_each:,} edits and {2 * stage * pairs} opens"
            print(f"After {done}: {held(server)}")


def short_use(*_):
    use(4_000, 80)


def long_use(*_):
    use(40_000, 720)


PARTS = (idle, short_use, long_use)
