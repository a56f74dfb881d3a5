"""The scoreboard's tab. Each cell opens the tab that shows its evidence."""

from collections.abc import Callable
from html import escape
from itertools import groupby
from typing import TypeVar

from gnnviz.errors import InputError
from gnnviz.exports.scoreboards import KINDS
from gnnviz.figures.markup import paragraph, tag
from gnnviz.jobs.background import UnfinishedError
from gnnviz.studies.aggregators.line_up import values
from gnnviz.studies.aggregators.scoreboard import Column, Scoreboard, scoreboard
from gnnviz.views.aggregators import cards, learning, results
from gnnviz.views.aggregators.state import AggregatorsState
from gnnviz.views.shell import controls as c
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.view import File, Panel, Panes
from gnnviz.views.train import race

T = TypeVar("T")
_EVIDENCE = {"values": "table", "smallest-tie": "fool", "kept": "keeps"}  # the rest are tabs' names


def _so_far(
    state: AggregatorsState, host: Host
) -> tuple[Scoreboard, list[str], UnfinishedError | None]:
    """The scoreboard, why any column is missing, and any result that is still to come."""
    missing: list[str] = []
    awaited: list[UnfinishedError] = []

    def ready(
        title: str, result: Callable[[AggregatorsState, Host], tuple[T, ...]]
    ) -> tuple[T, ...]:
        try:
            return result(state, host)
        except InputError as error:
            missing.append(f"{title} is left out. {error}")
        except UnfinishedError as unfinished:
            awaited.append(unfinished)
        return ()

    multisets, seat = list(state.neighbourhoods()[0].values()), learning.seat_of(host)
    history = (
        seat.training.history.snapshot() if seat.training and seat.training.history.done else None
    )
    if seat.training and seat.training.active:
        host.redraw_in(1)
    board = scoreboard(
        state.chosen,
        values=values(state.chosen, multisets) if multisets[1:] else (),
        smallest_ties=ready("The smallest tie", results.smallest_ties),
        kept=ready("What each keeps", results.kept),
        pair=ready("Explore's pair", results.pair),
        growth=ready("Growth", results.growths),
        census=ready("The census", results.census),
        race=history,
        grid=(grid := learning.grid_rows(state, host))[0],
    )
    return board, missing, next(iter(awaited), grid[1])


def _cell(column: Column, place: int, host: Host) -> str:
    cell, tab = column.cells[place], _EVIDENCE.get(column.evidence, column.evidence)
    opener = c.button(cell.text, c.assign("tab", tab), cell.error or column.about)
    content = opener if cell.text and host.on_page else escape(cell.text or "…")
    return tag("td", content, class_="leader" if place in column.leaders else None)


def _scores(state: AggregatorsState, host: Host) -> Panes:
    board, missing, unfinished = _so_far(state, host)
    scales = groupby(column.scale for column in board.columns)
    above = (
        tag("th", scale, colspan=len(list(columns)), class_="scale") for scale, columns in scales
    )
    titles = (tag("th", escape(column.title), scope="col") for column in board.columns)
    rows = [tag("tr", "<td></td>", *above), tag("tr", "<th>Aggregator</th>", *titles)]
    for place, chosen in enumerate(board.aggregators):
        cells = (_cell(column, place, host) for column in board.columns)
        rows.append(tag("tr", tag("td", cards.title(place, chosen)), *cells))
    if host.on_page:
        training = learning.seat_of(host).training
        racing = bool(training and training.active and training.until)
        raced = any(
            all(cell.text for cell in column.cells)
            for column in board.columns
            if column.evidence == "race"
        )
        start = (
            ""
            if raced
            else c.primary(
                "Racing…" if racing else "Add a race", c.call(start_race), disabled=racing
            )
        )
        saves = (
            c.button(kind.title, c.call(save_scores, suffix)) for suffix, kind in KINDS.items()
        )
        yield c.row(
            start, *saves, paragraph("Click a cell for its evidence. The best of a column is bold.")
        )
    notes = (tag("li", escape(note)) for note in (*missing, *board.notes))
    yield tag("table", *rows, class_="line-up scores") + tag("ul", *notes, class_="faint notes")
    if unfinished:
        raise unfinished


def start_race(state: AggregatorsState, host: Host) -> None:
    planned, fault = race.plan_or_fault(learning.as_training(state, host), host)
    if not planned:
        raise InputError(fault)
    same = learning.seat_of(host).key == planned.key
    learning.command(state, host, "start" if same else "restart")


def save_scores(state: AggregatorsState, host: Host, suffix: str) -> File:
    """The scoreboard as a file. A result that is still to come is left out."""
    if suffix not in KINDS:
        raise InputError(f"A scoreboard is saved as one of: {', '.join(KINDS)}.")
    return File(f"aggregators{suffix}", KINDS[suffix].write(_so_far(state, host)[0]))


TABS = {"scores": Panel("Scoreboard", _scores)}
ACTIONS = (start_race, save_scores)
