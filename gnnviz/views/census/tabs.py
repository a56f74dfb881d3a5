"""The tabs of the Census page: confused pairs, several censuses as one table, counterexamples."""

from functools import partial

from gnnviz import limits
from gnnviz.comparison.method import Method
from gnnviz.comparison.methods import NAMED
from gnnviz.errors import InputError, counted
from gnnviz.exports.grids import KINDS
from gnnviz.figures import grids
from gnnviz.figures.markup import paragraph, tag
from gnnviz.graphs.features import BUILT_IN, DEGREE, UNIFORM, show
from gnnviz.graphs.graph import Collection
from gnnviz.jobs.background import UnfinishedError
from gnnviz.studies.census import counterexamples
from gnnviz.studies.census.counterexamples import LABELLED_NODES, PLAIN_NODES, Counterexample
from gnnviz.studies.census.table import Cell, Grid, grid
from gnnviz.studies.census.tally import CAUSES, Tally
from gnnviz.views.census.state import CensusState
from gnnviz.views.census.study import Census, census
from gnnviz.views.shell import controls as c
from gnnviz.views.shell import handovers, pair_cards
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.names import MODULE, method_of
from gnnviz.views.shell.view import File, Open, Panel, Panes

_HINT = (
    "Keep this census, then choose another collection or other methods above, and they join the "
    "table. Click a count to see its confused pairs."
)


def _finished(state: CensusState, host: Host) -> Census | None:
    """The census, or None on the page, where the main figure already says why there is none."""
    try:
        return census(state, host)
    except (InputError, UnfinishedError):
        if not host.on_page:
            raise
        return None


def _browsed(state: CensusState, done: Census) -> tuple[str, Cell]:
    name = state.browsed if state.browsed in done.rows else "wl"
    return name, Cell(done.collection, done.tally, done.rows[name], range(done.collection.count))


def _confused(state: CensusState, host: Host) -> Panes:
    if not (done := _finished(state, host)):
        yield paragraph("When the census is done, the pairs that each method confuses appear here.")
        return
    name, cell = _browsed(state, done)
    titles = {method: f"Confused by {row.method.title}" for method, row in done.rows.items()}
    yield from _pairs(state, host, cell, c.menu("Method", titles, c.calling(name, browse)))


def _pairs(state: CensusState, host: Host, cell: Cell, lead: str) -> Panes:
    if not cell.unseparated:
        yield c.row(lead, paragraph("None: it separates every pair."))
        return
    shown, collection = pair_cards.places(state.first_pair, cell.unseparated), cell.collection
    yield c.row(lead, pair_cards.page_buttons(shown, cell.unseparated))
    pairs = ((pair, CAUSES[cause]) for pair, cause in cell.confused())
    caption = partial(_caption, collection)
    yield pair_cards.of_collection(
        host, collection, pairs, shown, collection.pick, caption, open_pair
    )


def _caption(collection: Collection, index: int) -> str:
    target = collection.targets[index] if collection.targets and collection.target else None
    return collection.found_at(index) + ("" if target is None else f"\ntarget {show(target)}")


def _unkept(state: CensusState, host: Host) -> list[tuple[Collection, Tally]]:
    """This census, if it is done and not yet kept."""
    done = _finished(state, host)
    current = [(done.collection, done.tally)] if done else []
    return [pair for pair in current if pair not in host.visitor.censuses]


def _grid(state: CensusState, host: Host) -> Grid:
    return grid([*host.visitor.censuses, *_unkept(state, host)])


def _chosen_cell(state: CensusState, table: Grid) -> Cell | None:
    title, method = state.cell or ("", "")
    return next(
        (column.cells.get(method) for column in table.columns if column.title == title), None
    )


def _one_table(state: CensusState, host: Host) -> Panes:
    table = _grid(state, host)
    if not table.columns:
        yield paragraph("When the census is done, its table appears here.")
        return
    if host.on_page:
        yield c.row(
            c.primary("Keep this census", c.call(keep), disabled=not _unkept(state, host)),
            c.button("Forget the kept ones", c.call(forget), disabled=not host.visitor.censuses),
            c.button("Bring them back", c.call(bring_back)) if host.visitor.forgotten else "",
            *(c.button(kind.title, c.call(save_table, suffix)) for suffix, kind in KINDS.items()),
        ) + paragraph(_HINT)

    def opener(column: int, row: int, count: str) -> str:
        cell = (table.columns[column].title, table.methods[row])
        return c.button(count, c.assign("cell", cell), class_="count")

    yield grids.table(table, opener)
    if state.cell and (cell := _chosen_cell(state, table)):
        yield from _pairs(
            state, host, cell, paragraph("Confused by {1} in {0}:".format(*state.cell))
        )
    yield grids.figure(table) + paragraph(" ".join(table.notes), "faint")


def _searched(state: CensusState, host: Host) -> tuple[Counterexample | None, ...]:
    question = (*_rivals(state), state.layers, state.seed, _search_features(state))
    return tuple(host.jobs.result(question, counterexamples.search, *question, long=True))


def _rivals(state: CensusState) -> tuple[Method, Method]:
    return method_of(state.strong), method_of(state.weak)


def _search_features(state: CensusState) -> str | None:
    return state.features if state.features in counterexamples.FEATURES else None


def _counterexamples(state: CensusState, host: Host) -> Panes:
    names = dict.fromkeys(
        [
            *NAMED,
            *(name for name in state.methods if not name.startswith(MODULE)),
            state.strong,
            state.weak,
        ]
    )
    menus = (
        c.menu(
            words,
            {name: f"{words} {method_of(name).title}" for name in names},
            c.bind(state, field),
        )
        for field, words in (("strong", "Separated by"), ("weak", "but not by"))
    )
    yield c.row(*menus, c.button("Swap", c.call(swap)))
    if state.strong == state.weak:
        yield paragraph("Choose two different methods.")
        return
    if features := _search_features(state):
        yield paragraph(f"With the features {features}: {BUILT_IN[features]}.")
    elif state.features not in (None, UNIFORM):
        yield paragraph(
            f"The graphs that are searched have no {state.features}, so it is not used here."
        )
    cards, kinds = [], (("without labels", PLAIN_NODES), ("with two labels", LABELLED_NODES))
    for index, (found, (kind, most)) in enumerate(zip(_searched(state, host), kinds, strict=True)):
        if found:
            title = f"The smallest pair {kind}: {counted(len(found.graphs[0]), 'node')}"
            opener = c.call(open_counterexample, index) if host.on_page else None
            cards.append(pair_cards.card(found.graphs, title, _about(found, state), opener))
        elif features != DEGREE or not index:
            none = paragraph(f"No such pair was found among all graphs of up to {most} nodes.")
            cards.append(tag("div", f"<b>None {kind}</b>", none, class_="card"))
    yield pair_cards.cards(cards, "large")


def _about(found: Counterexample, state: CensusState) -> str:
    strong, weak = _rivals(state)
    text = f"{strong.title} separates them at depth {found.separated_at}. "
    if weak.kind != "network":
        within = "" if state.layers is None else f" within {counted(state.layers, 'round')}"
        return text + f"{weak.title} does not{within}."
    cause = "its ideal would" if found.by_weights else "nor can any weights at that depth"
    return text + f"{weak.title} with {counted(found.depth, 'layer')} does not; {cause}."


def browse(state: CensusState, host: Host, method: str) -> CensusState:
    return state.but(browsed=method, first_pair=0)


def swap(state: CensusState, host: Host) -> CensusState:
    return state.but(strong=state.weak, weak=state.strong)


def keep(state: CensusState, host: Host) -> None:
    new, kept = _unkept(state, host), host.visitor.censuses
    limits.check(len(kept) + len(new), limits.CENSUSES, "censuses", "The table")
    host.visitor.make_room(sum(collection.weight for collection, _ in new))
    kept.extend(new)


def forget(state: CensusState, host: Host) -> None:
    if host.visitor.censuses:
        host.visitor.forgotten, host.visitor.censuses = host.visitor.censuses, []


def bring_back(state: CensusState, host: Host) -> None:
    visitor = host.visitor
    both = visitor.forgotten + [kept for kept in visitor.censuses if kept not in visitor.forgotten]
    limits.check(len(both), limits.CENSUSES, "censuses", "The table")
    visitor.censuses, visitor.forgotten = both, []


def save_table(state: CensusState, host: Host, suffix: str) -> File:
    table = _grid(state, host)
    if suffix not in KINDS or not table.columns:
        raise InputError("There is no such table to save.")
    return File(f"census{suffix}", KINDS[suffix].write(table))


def open_pair(state: CensusState, host: Host, a: int, b: int) -> Open:
    chosen = _chosen_cell(state, _grid(state, host)) if state.tab == "table" else None
    cell = chosen or _browsed(state, census(state, host))[1]
    tally, graphs = cell.tally, [cell.collection.pick(a), cell.collection.pick(b)]
    methods = [cell.row.method, *(row.method for row in tally.rows if row.method.kind != "ideal")]
    settings = {name: getattr(tally.options, name) for name in ("features", "edge_labels", "seed")}
    return handovers.pair(host, graphs, methods, tally.depth, **settings)


def open_counterexample(state: CensusState, host: Host, labelled: bool) -> Open:
    if not (found := _searched(state, host)[labelled]):
        raise InputError("No such pair was found.")
    settings = {"features": _search_features(state), "seed": state.seed}
    return handovers.pair(host, found.graphs, _rivals(state), found.depth, **settings)


TABS = {
    "pairs": Panel("Confused pairs", _confused),
    "table": Panel("One table", _one_table),
    "search": Panel("Find a counterexample", _counterexamples),
}
ACTIONS = (browse, swap, keep, forget, bring_back, save_table, open_pair, open_counterexample)
