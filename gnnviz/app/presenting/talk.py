"""A sequence that is being presented, and how far it has got."""

from dataclasses import dataclass

import streamlit as st

from gnnviz import links
from gnnviz.app.stage import Stage
from gnnviz.errors import InputError
from gnnviz.views.present.sequence import Sequence, View, sequence_from_link

PATH, SCRIPT = "present", "pages/present.py"


@dataclass
class Talk:
    """Attributes:
    at: Twice the view's place, from 0, and one more once its answer is revealed.
    back: The script of the page to go back to, if it is not the list of views.
    own: Whether it is the visitor's own sequence.
    heard: The serial of the last key press that has been taken in.
    staged: The place of the view that is on stage, and its stage.
    """

    sequence: Sequence
    at: int = 0
    playing: bool = False
    back: str | None = None
    own: bool = False
    problem: str | None = None
    heard: int = 0
    staged: tuple[int, Stage] | None = None

    @property
    def view(self) -> View:
        return self.sequence.views[self.at // 2]

    @property
    def revealed(self) -> bool:
        return bool(self.at % 2)

    def go(self, at: int) -> None:
        self.at = min(max(at, 0), 2 * len(self.sequence.views) - 1)

    @property
    def query(self) -> dict[str, str]:
        link = self.sequence.to_link()
        return {"q": link, "view": str(self.at // 2 + 1)} if links.fits(link) else {}


def current() -> Talk:
    if "talk" not in st.session_state:
        st.session_state["talk"] = _linked()
    found: Talk = st.session_state["talk"]
    return found


def _linked() -> Talk:
    if "q" not in st.query_params:
        return Talk(Sequence())
    try:
        talk = Talk(sequence := sequence_from_link(st.query_params["q"]))
    except InputError as error:
        return Talk(Sequence(), problem=str(error))
    number = st.query_params.get("view", "1")
    talk.playing = bool(sequence.views)
    talk.go(2 * int(number[:3]) - 2 if number.isdecimal() else 0)
    return talk


def start(sequence: Sequence, place: int = 0, back: str | None = None, own: bool = False) -> None:
    st.session_state["talk"] = Talk(sequence, 2 * place, True, back, own)
    st.switch_page(st.session_state["present-page"])
