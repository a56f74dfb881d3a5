"""List a sequence's views, to edit, order, present, share and load them."""

from functools import partial

import streamlit as st

from gnnviz import limits, links
from gnnviz.app import downloads, share, widgets
from gnnviz.app.presenting import draft
from gnnviz.app.presenting import talk as talks
from gnnviz.errors import InputError, counted
from gnnviz.views.present import sequence as sequences
from gnnviz.views.present.sequence import Sequence


def answer() -> str:
    if not (views := draft.current().views):
        return "It has no views yet. Set up any page, and press Save view at the top right."
    return f"It has {counted(len(views), 'view')}, and is kept in this browser."


def _take(sequence: Sequence) -> None:
    """Someone's views go after the visitor's own, so that none is lost."""
    try:
        if draft.current().views:
            draft.add(*sequence.views)
        else:
            draft.change(sequence)
        talks.current().own = True
    except InputError as error:
        talks.current().problem = str(error)


def from_link() -> None:
    """A sequence that was opened by its link is not the visitor's own until they take it."""
    talk = talks.current()
    widgets.problem(talk.problem)
    talk.problem = None
    if not talk.sequence.views or talk.own:
        return
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.text(f"The link's sequence has {counted(len(talk.sequence.views), 'view')}.")
        if st.button("Go on presenting it", type="primary"):
            talks.start(talk.sequence, talk.at // 2)
        st.button("Add its views to mine", on_click=_take, args=(talk.sequence,))


def toolbar() -> None:
    sequence = draft.current()
    empty = not sequence.views
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if st.button("Present", type="primary", disabled=empty):
            draft.present()
        with (popover := widgets.lazy_popover("Share")):
            if popover.open:
                _share(sequence)
        name = f"lecture{sequences.SUFFIX}"
        downloads.button("Save as a file", sequence.to_file, name, disabled=empty)
        with st.popover("Open a file"):
            st.file_uploader(
                "A saved sequence",
                key="sequence-file",
                on_change=_load,
                max_upload_size=limits.REQUEST_BYTES // 10**6,
            )
        st.button("Remove all", disabled=empty, on_click=draft.change, args=(Sequence(),))
        st.button("Undo", disabled=not draft.past(), on_click=draft.undo)


def _share(sequence: Sequence) -> None:
    if not sequence.views:
        st.write("Save a view first.")
    elif links.fits(link := sequence.to_link()):
        share.link({"q": link}, "It opens the first view, and holds the hidden answers too.")
    else:
        st.write("This sequence is too long for a link. Save it as a file.")


def _load() -> None:
    if file := st.session_state["sequence-file"]:
        try:
            _take(sequences.sequence_from_file(file.getvalue()))
        except InputError as error:
            talks.current().problem = str(error)


def _edit(place: int, field: str, text: str) -> None:
    views = list(draft.current().views)
    views[place : place + 1] = [
        v.model_copy(update={field: text}) for v in views[place : place + 1]
    ]
    draft.change(draft.current().with_views(views))


def _move(place: int, to: int | None) -> None:
    views = list(draft.current().views)
    if place < len(views):
        view = views.pop(place)
        if to is not None:
            views.insert(to, view)
        draft.change(draft.current().with_views(views))


def views() -> None:
    sequence = draft.current()
    if sequence.views:
        named = lambda title: draft.change(draft.current().model_copy(update={"title": title}))  # noqa: E731
        binding = widgets.bound("sequence-title", sequence.title, named)
        st.text_input("The lecture's title", max_chars=sequences.TITLE, width=420, **binding)
    for i, view in enumerate(sequence.views):
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", border=True):
            page = view.page.replace("-", " ").capitalize()
            for field, label, most in (
                ("title", f"{i + 1}. {page}", sequences.TITLE),
                ("answer", "Hidden answer", sequences.ANSWER),
            ):
                text = " ".join(getattr(view, field).splitlines())
                binding = widgets.bound(f"view-{i}-{field}", text, partial(_edit, i, field))
                st.text_input(label, max_chars=most, **binding)
            if st.button("Show", key=f"show-{i}"):
                draft.present(i)
            last = len(sequence.views) - 1
            st.button("Up", f"up-{i}", disabled=not i, on_click=_move, args=(i, i - 1))
            st.button("Down", f"down-{i}", disabled=i == last, on_click=_move, args=(i, i + 1))
            st.button("Remove", f"remove-{i}", on_click=_move, args=(i, None))
