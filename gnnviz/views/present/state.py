"""The state of the Present page."""

from contextlib import suppress
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from gnnviz import links
from gnnviz.errors import InputError
from gnnviz.views.present import sequence as sequences
from gnnviz.views.present.sequence import Sequence
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.view import Query, State


class PresentState(State):
    """The visitor's sequence, and the place in a talk.

    Attributes:
        draft: The visitor's own sequence, as the JSON of its file. Their browser keeps it.
        linked: Another sequence, from a link or a lesson. If there is one, it is what is presented.
        at: Twice the place of the view on show, from 0, and one more once its answer is revealed.
        back: The page to go back to after the talk, if it is not this one.
        title: With `answer`, `open_tab` and `saved`, the form of the Save view dialog.
    """

    draft: dict[str, Any] = {}
    linked: Sequence | None = None
    at: int = Field(default=0, ge=0)
    playing: bool = False
    back: Literal["lessons"] | None = None
    title: Annotated[str, Field(max_length=sequences.TITLE)] = ""
    answer: Annotated[str, Field(max_length=sequences.ANSWER)] = ""
    open_tab: bool = False
    saved: bool = False

    @property
    def mine(self) -> Sequence:
        with suppress(InputError):
            return sequences.sequence_from_json(self.draft)
        return Sequence()

    @property
    def presented(self) -> Sequence:
        return self.linked or self.mine

    def with_mine(self, sequence: Sequence) -> Self:
        return self.but(draft=sequence.to_json())

    def query(self) -> dict[str, str]:
        if self.playing and links.fits(link := self.presented.to_link()):
            return {"q": link, "view": str(self.at // 2 + 1)}
        return {}

    @classmethod
    def from_query(cls, query: Query, host: Host) -> Self:
        if "q" not in query:
            return cls()
        linked, number = sequences.sequence_from_link(query["q"]), query.get("view", "1")
        place = min(int(number[:3]) if number.isdecimal() else 1, len(linked.views)) - 1
        return cls(linked=linked, at=2 * max(place, 0), playing=bool(linked.views))
