"""The built-in collections. Each is generated when it is first asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from gnnviz.graphs import families
from gnnviz.graphs.graph import Collection, Graph
from gnnviz.studies.census.regular import regular_graphs


@dataclass(frozen=True)
class Entry:
    title: str
    look_for: str
    make: Callable[[], list[Graph]]
    pairs: bool = False  # it is meant as listed pairs


COLLECTIONS: dict[str, Entry] = {
    "atlas": Entry(
        "All graphs of up to 7 nodes",
        "Sums close in on WL within a few layers. A mean or max of equal vectors tells little "
        "apart, until you give it the degree as a feature.",
        families.atlas,
    ),
    "trees": Entry(
        "All trees of up to 12 nodes",
        "WL tells any two trees apart, given enough rounds. Do random weights keep up?",
        lambda: families.trees(12),
    ),
    "regular": Entry(
        "All regular graphs of up to 10 nodes",
        "WL sees only their size and degree. Try 2-FWL, or cycle counts as features.",
        lambda: regular_graphs(10),
    ),
    "csl": Entry(
        "Circular skip links",
        "Ten 4-regular graphs on 41 nodes. Try walks as features.",
        families.skip_links,
    ),
    "strongly-regular": Entry(
        "Strongly regular pairs",
        "Even 2-FWL fails on these. Try 4-cliques as features.",
        families.strongly_regular,
        pairs=True,
    ),
}


@cache
def built_in(name: str) -> Collection:
    return Collection.of(COLLECTIONS[name].title, *COLLECTIONS[name].make())
