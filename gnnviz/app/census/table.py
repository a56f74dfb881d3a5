"""The tab that sets this census beside those that the visitor has kept."""

from functools import partial

import streamlit as st

from gnnviz import limits
from gnnviz.app import downloads, pair_cards, visitors, widgets
from gnnviz.app.census import pairs
from gnnviz.app.census.results import Done
from gnnviz.app.census.setup import Page
from gnnviz.errors import InputError
from gnnviz.exports.grids import KINDS
from gnnviz.figures import grids
from gnnviz.studies.census.table import grid

_CELL = "census-cell"
_HINT = (
    "Keep this census, then choose another collection or other methods above, and they join the "
    "table. Click a count to see its confused pairs."
)


def show(page: Page, done: Done | None) -> None:
    kept = visitors.current().censuses
    current = [(done.collection, done.tally)] if done else []
    new = [own for own in current if own not in kept]
    if not kept and not new:
        st.text("When the census is done, its table appears here.")
        return
    found = grid([*kept, *new])

    def keep() -> None:
        try:
            limits.check(len(kept) + 1, limits.CENSUSES, "censuses", "The table")
            visitors.make_room(sum(collection.weight for collection, _ in new))
            kept.extend(new)
        except InputError as error:
            page.problem = str(error)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.button("Keep this census", type="primary", disabled=not new, on_click=keep)
        st.button("Forget the kept ones", disabled=not kept, on_click=kept.clear)
        for suffix, kind in KINDS.items():
            downloads.button(kind.title, partial(kind.write, found), f"census{suffix}")
    st.text(_HINT)

    def opener(column: int, row: int, count: str) -> str:
        return f'<button class="count" data-action="{column} {row}">{count}</button>'

    def choose(action: str) -> None:
        column, row = map(int, action.split())
        if column < len(found.columns) and row < len(found.methods):
            st.session_state[_CELL] = found.columns[column].title, found.methods[row]

    pair_cards.clickable(grids.table(found, opener), "census-grid", choose)
    title, method = st.session_state.get(_CELL, ("", ""))
    cells = (own.cells.get(method) for own in found.columns if own.title == title)
    if cell := next(cells, None):
        with (controls := st.container(horizontal=True, vertical_alignment="center", gap="xsmall")):
            st.text(f"Confused by {method} in {title}:", width="content")
        pairs.of_cell(page, cell, controls)
    widgets.figure(grids.figure(found), "census-bars")
    st.text(" ".join(found.notes))
