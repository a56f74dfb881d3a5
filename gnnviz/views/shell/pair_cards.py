"""Pairs of graphs as cards, a dozen at a time, each of which opens in Explore."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from html import escape
from itertools import islice

from gnnviz.errors import counted
from gnnviz.figures.markup import paragraph, tag
from gnnviz.figures.thumbnails import drawable, thumbnail
from gnnviz.graphs.batch import join
from gnnviz.graphs.graph import Graph
from gnnviz.studies.census import jobs
from gnnviz.studies.census.pairs import Pair
from gnnviz.views.shell import controls as c
from gnnviz.views.shell.host import Host

_AT_ONCE = 12  # pairs
_PATIENCE = 0.4


def places(first: int, total: int) -> range:
    """The places of the pairs on show. `first` is the state's field `first_pair`."""
    start = first if first < total else 0
    return range(start, min(start + _AT_ONCE, total))


def page_buttons(shown: range, total: int) -> str:
    span = paragraph(f"{shown.start + 1:,} to {shown.stop:,} of {counted(total, 'pair')}")
    if total <= _AT_ONCE:
        return span
    earlier = c.assign("first_pair", max(shown.start - _AT_ONCE, 0))
    previous = c.button("Previous", earlier, disabled=not shown.start)
    following = c.button("Next", c.assign("first_pair", shown.stop), disabled=shown.stop == total)
    return previous + following + span


def of_collection(
    host: Host,
    collection: Hashable,
    pairs: Iterator[tuple[Pair, str]],
    shown: range,
    pick: Callable[[int], Graph],
    caption: Callable[[int], str],
    opener: c.Action,
) -> str:
    """Cards for the `shown` pairs of a collection, each of which comes with a sentence.

    The action `opener` gets the two graphs' numbers.
    """
    chosen = list(islice(pairs, shown.start, shown.stop))
    numbers = tuple(sorted({number for pair, _ in chosen for number in pair}))
    key, laid_out = host.cache.get("laid out", (None, None))  # for a return from another tab
    if key != (collection, numbers):
        key, plain = (collection, numbers), list(map(pick, numbers))
        call = (jobs.lay_out, plain, list(map(drawable, plain)))
        laid_out = host.jobs.result(key, *call, patience=_PATIENCE)
        host.cache["laid out"] = key, laid_out
    graphs = dict(zip(numbers, laid_out, strict=True))
    return cards(
        card(
            (graphs[a], graphs[b]),
            f"Graphs {a} and {b}",
            sentence,
            c.call(opener, a, b) if host.on_page else None,
            (caption(a), caption(b)),
        )
        for (a, b), sentence in chosen
    )


def card(
    graphs: Sequence[Graph],
    title: str,
    text: str,
    opener: c.Attributes | None,
    names: Sequence[str] = (),
) -> str:
    """Two graphs, coloured by their own labels if they have any, and a button that opens them."""
    batch, drawings = join(graphs), []
    for g, graph in enumerate(graphs):
        nodes = batch.nodes_of(g)
        if len(batch.features.values) > 1:
            texts = [batch.features.label(node) for node in range(len(batch))[nodes]]
            drawings.append(thumbnail(graph, batch.features.codes[nodes], texts))
        else:
            drawings.append(thumbnail(graph))
    label = "Open in Explore"
    button = c.button(label, opener, aria_label=f"{label}: {title}") if opener else ""
    return tag(
        "div",
        tag("header", tag("b", escape(title)), button),
        tag("div", *drawings, class_="two"),
        tag("div", *(tag("span", escape(name)) for name in names), class_="named"),
        tag("span", escape(text), class_="faint"),
        class_="card",
    )


def cards(each: Iterator[str] | Sequence[str], kind: str = "") -> str:
    return tag("div", *each, class_=f"cards {kind}")
