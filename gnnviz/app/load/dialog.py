"""The dialog's tabs, and the whole of it for the pages that take a data set."""

from collections.abc import Callable, Mapping

import streamlit as st

from gnnviz import limits
from gnnviz.app import visitors, widgets
from gnnviz.app.load import datasets, reader
from gnnviz.errors import InputError
from gnnviz.formats import FORMATS
from gnnviz.formats.archives import title_of
from gnnviz.graphs.graph import Collection

Take = Callable[[bytes, str], bool]  # shows a file and its title, and says whether it was loaded
_OPEN = "data-set-dialog"
_USE = "Use this data set"


def tabs(name: str, contents: Mapping[str, Callable[[], None]]) -> None:
    last = st.session_state.setdefault(f"{name}-tab-last", next(iter(contents)))
    shown = st.tabs(list(contents), default=last, key=f"{name}-tab", on_change="rerun")
    for tab, (title, content) in zip(shown, contents.items(), strict=True):
        if tab.open:
            if title != last:
                reader.stop()
            st.session_state[f"{name}-tab-last"] = title
            with tab:
                try:
                    content()
                except InputError as error:
                    widgets.problem(str(error))


def paste(take: Take, example: str) -> None:
    text = st.text_area(
        "An edge list, a matrix, SMILES, cells of a spreadsheet, pairs or an edge_index from your "
        "code, or the text of any graph file",
        placeholder=example,
        height=120,
        key="pasted",
        persist_state="session",
    )
    take(text.encode(errors="replace"), "Pasted")


def upload(take: Take, label: str) -> None:
    """The last data set's file stays at hand, so that another target can be chosen later."""
    formats = ", ".join(own.title for own in FORMATS.values())
    about = (
        f"{formats}; .xlsx; a zip of a TU or Open Graph Benchmark folder; any of them compressed. "
        f"A graph has up to {limits.NODES:,} nodes and {limits.EDGES:,} edges."
    )
    file, visitor = st.file_uploader(label, help=about), visitors.current()
    if file:
        if take(file.getvalue(), title_of(file.name)):
            widgets.release(file)
    elif visitor.collection and visitor.table:
        st.text(f"Or read {visitor.collection.title} in another way:")
        take(visitor.table, visitor.collection.title)


def read(data: bytes, title: str, buttons: Callable[[], str | None]) -> reader.Loaded | None:
    """The preview, above a place to add a node table."""
    above = st.container()
    with st.expander("Add a node table"):
        table = st.file_uploader("A table with a row a node: its id, then labels or features")
    with above:
        return reader.read(data, title, buttons, table.getvalue() if table else None)


def is_open() -> bool:
    return bool(st.session_state.get(_OPEN))


def button(closes: str | None = None) -> None:
    """It opens what `show` draws, and closes the popover with that key."""

    def opened() -> None:
        st.session_state.update({_OPEN: True} | ({closes: False} if closes else {}))

    st.button("Load a data set", on_click=opened)


def _close() -> None:
    st.session_state[_OPEN] = False
    reader.stop()


def show(use: Callable[[Collection, str | None], None]) -> None:
    """It stays open through reruns. `use` gets the data set, and any features chosen with it."""

    def finish(collection: Collection, features: str | None = None) -> None:
        use(collection, features)
        _close()

    def take(data: bytes, title: str) -> bool:
        loaded = read(data, title, lambda: _USE if st.button(_USE, type="primary") else None)
        if loaded:
            datasets.keep(loaded.opened.collection, data)
            finish(loaded.opened.collection, loaded.features)
        return bool(loaded)

    def data_set() -> None:
        if (collection := datasets.open_collection()) and st.button(_USE, type="primary"):
            finish(collection)

    @st.dialog("Load a data set", width="large", on_dismiss=_close)
    def dialog() -> None:
        label = "A table of SMILES or graph6, an SDF or graph6 file, a data set's zip, or one graph"
        contents = {
            "Upload": lambda: upload(take, label),
            "Paste": lambda: paste(take, "smiles,logS\nCCO,1.1\nc1ccccc1,-1.64"),
            "Data set": data_set,
        }
        tabs(_OPEN, contents)
        if not st.session_state[_OPEN]:
            st.rerun()

    if is_open():
        dialog()
