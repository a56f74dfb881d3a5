"""Break it: the search for a pair that fools PNA, and the longest search that the page allows."""

import time
from statistics import median

from gnnviz.aggregation import search, typed
from gnnviz.aggregation.aggregators import AGGREGATORS
from gnnviz.aggregation.scalers import SCALERS
from gnnviz.state.pages import AggregatorsState


def timed(name, aggregators, scalers, values, size, repeats):
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        pair = search.smallest_tie(
            aggregators, scalers, search.elements_of("positive", values), size
        )
        seconds.append(time.perf_counter() - start)
    found = " and ".join(f"{{{typed.write(m, 'numbers')}}}" for m in pair) or "no pair"
    print(f"{name}, values 1 to {values}, up to {size} elements: {median(seconds):.2f} s, {found}")


if __name__ == "__main__":
    page = AggregatorsState()
    timed("PNA", page.aggregators, page.scalers, page.values, page.size, 5)
    timed("PNA", page.aggregators, page.scalers, len(search.LETTERS), 8, 5)
    timed("Everything", tuple(AGGREGATORS), SCALERS, len(search.LETTERS), 8, 1)
