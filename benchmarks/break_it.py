"""Break it: the search for a pair that fools PNA, and the longest search that the page allows."""

import time
from statistics import median

from benchmarks.common import size
from gnnviz.models.aggregation import search, typed
from gnnviz.models.aggregation.aggregators import AGGREGATORS
from gnnviz.models.aggregation.scalers import SCALERS
from gnnviz.views.aggregators.state import AggregatorsState


def timed(name, aggregators, scalers, values, most, repeats):
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        pair = search.smallest_tie(
            aggregators, scalers, search.elements_of("positive", values), most
        )
        seconds.append(time.perf_counter() - start)
    found = " and ".join(f"{{{typed.write(m, 'numbers')}}}" for m in pair) or "no pair"
    print(f"{name}, values 1 to {values}, up to {most} elements: {median(seconds):.2f} s, {found}")


def searches(_):
    page, most = AggregatorsState(), size(8, 2)
    timed("PNA", page.aggregators, page.scalers, page.values, page.size, 5)
    timed("PNA", page.aggregators, page.scalers, len(search.LETTERS), most, 5)
    timed("Sum to moment8", tuple(AGGREGATORS)[:11], SCALERS, len(search.LETTERS), most, 1)
    timed("Everything", tuple(AGGREGATORS), SCALERS, len(search.LETTERS), most, 1)


PARTS = (searches,)
