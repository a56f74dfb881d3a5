"""Present: the visitor's sequence of views, to edit, order, share and step through."""

from collections.abc import Iterator
from typing import Literal, get_args

from gnnviz import links
from gnnviz.errors import InputError, counted
from gnnviz.figures.markup import paragraph, tag
from gnnviz.views.present import sequence as sequences
from gnnviz.views.present import talk
from gnnviz.views.present.sequence import Sequence, Slide
from gnnviz.views.present.state import PresentState
from gnnviz.views.shell import controls as c
from gnnviz.views.shell.handovers import EXPLORE
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.view import File, Open, Panel, Panes, View

_ABOUT = "A sequence is a lecture: views from any page, for a clicker to step through."


def _answer(state: PresentState, host: Host) -> str:
    if not (views := state.mine.views):
        return "It has no views yet. Set up any page, and press Save view at the top right."
    return f"It has {counted(len(views), 'view')}, and is kept in this browser."


def _toolbar(state: PresentState, host: Host) -> Iterator[str]:
    mine = state.mine
    empty, link = not mine.views, mine.to_link()
    yield c.primary("Present", c.call(present, 0), disabled=empty)
    parts = {"q": link} if links.fits(link) else {}
    yield c.button("Share", c.dialog("share", parts=parts), disabled=empty)
    yield c.button("Save as a file", c.call(save_file), disabled=empty)
    yield c.upload_button("Open a file", c.call(open_file))
    yield c.button("Remove all", c.assign("draft", {}), disabled=empty)
    yield c.history_buttons()


def _main(state: PresentState, host: Host) -> Panes:
    if state.playing and state.presented.views:
        yield talk.talk(state, host)
        return
    if state.linked and state.linked.views and state.linked != state.mine:
        yield c.row(
            paragraph(f"The link's sequence has {counted(len(state.linked.views), 'view')}."),
            c.primary("Go on presenting it", c.assign("playing", True)),
            c.button("Add its views to mine", c.call(take_linked)),
            kind="boxed",
        )
    mine = state.mine
    if mine.views:
        title = c.Bound(mine.title, {"data_field": "draft.title"})
        yield c.text("The lecture's title", title, maxlength=sequences.TITLE)
    for i, slide in enumerate(mine.views):
        title = c.Bound(slide.title, {"data_field": f"draft.views.{i}.title"})
        answer = c.Bound(slide.answer, {"data_field": f"draft.views.{i}.answer"})
        page = slide.page.replace("-", " ").capitalize()
        yield c.row(
            c.text(f"{i + 1}. {page}", title, maxlength=sequences.TITLE),
            c.lines("Hidden answer", answer, maxlength=sequences.ANSWER),
            c.button("Show", c.call(present, i)),
            c.button("Up", c.call(move, i, "up"), disabled=not i),
            c.button("Down", c.call(move, i, "down"), disabled=i == len(mine.views) - 1),
            c.button("Remove", c.call(move, i, "out")),
            kind="boxed",
        )


def _form(state: PresentState, host: Host) -> Panes:
    """The Save view dialog."""
    page = host.server.views.get(host.link[0])
    yield tag("header", tag("h1", "Save view"), class_="headline")
    yield c.text(
        "Title", c.bind(state, "title"), placeholder="A question to put", maxlength=sequences.TITLE
    )
    yield c.lines("Hidden answer", c.bind(state, "answer"), rows=3, maxlength=sequences.ANSWER)
    if page and page.tabs:
        yield c.checkbox("Show the open tab, not the top", c.bind(state, "open_tab"))
    count = counted(len(state.mine.views), "view")
    yield c.row(
        c.primary("Add to my sequence", c.call(add_view)),
        c.button(f"Present or share it: {count}", c.call(open_list)),
    )
    yield tag("p", "It is saved. " if state.saved else "", _ABOUT, class_="faint", role="status")


def add_view(state: PresentState, host: Host) -> PresentState:
    page, query = host.link
    held = {name: query[name] for name in get_args(sequences.QueryName) if name in query}
    if page != EXPLORE and not host.server.views[page].state.from_query(query, host).uses_workspace:
        held.pop("w", None)
    elif "kept" in query:
        raise InputError("These graphs are too large for a link, so a view cannot hold them.")
    words = {"title": state.title.strip(), "answer": state.answer.strip()}
    given = words | {"page": page, "tab": state.open_tab, "query": held}
    slide = links.checked(lambda: Slide.model_validate(given), "This view")
    added = state.with_mine(state.mine.with_views([*state.mine.views, slide]))
    return added.but(title="", answer="", saved=True)


def open_list(state: PresentState, host: Host) -> Open:
    return Open("present", None)


def present(state: PresentState, host: Host, place: int) -> PresentState:
    return state.but(linked=None, at=2 * place, playing=True, back=None)


def move(
    state: PresentState, host: Host, place: int, way: Literal["up", "down", "out"]
) -> PresentState:
    slides = list(state.mine.views)
    if place in range(len(slides)):
        slide = slides.pop(place)
        if way != "out":
            slides.insert(max(place - 1, 0) if way == "up" else place + 1, slide)
    return state.with_mine(state.mine.with_views(slides))


def _joined(state: PresentState, other: Sequence) -> PresentState:
    """The state with another sequence's views after the visitor's own, so that none is lost."""
    mine = state.mine
    return state.with_mine(mine.with_views([*mine.views, *other.views]) if mine.views else other)


def take_linked(state: PresentState, host: Host) -> PresentState:
    return _joined(state, state.linked).but(linked=None) if state.linked else state


def open_file(state: PresentState, host: Host, key: str) -> PresentState:
    return _joined(state, sequences.sequence_from_file(host.visitor.uploads.use(key).data))


def save_file(state: PresentState, host: Host) -> File:
    return File(f"lecture{sequences.SUFFIX}", state.mine.to_file())


PRESENT = View(
    "present",
    "Present",
    PresentState,
    Panel("Sequence", _main),
    question=lambda state: "Your sequence",
    answer=_answer,
    toolbar=_toolbar,
    tabs={"save": Panel("Save view", _form)},
    actions=(
        add_view,
        open_list,
        present,
        move,
        take_linked,
        open_file,
        save_file,
        talk.advance,
        talk.leave,
    ),
    looks=("linked", "at", "playing", "back"),
)
