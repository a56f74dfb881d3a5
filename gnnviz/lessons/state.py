"""Where a learner is in the lessons, and what they have done there."""

from typing import Annotated, Any, Self

from pydantic import Field

from gnnviz.views.shell.host import Host
from gnnviz.views.shell.view import Query, State, Text


class Attempt(State):
    """What the learner has tried at one step."""

    wrong: Annotated[tuple[int, ...], Field(max_length=50)] = ()  # the choices that were tried
    answered: bool = False  # the question, rightly
    checked: bool = False  # the challenge, which is then checked again whenever it changes
    solutions: int = 0  # the times that the challenge's solution was asked for


class Reported(State):
    """A step's figure as it stands. It is a view of its own, with its own undo history."""

    key: Text
    state: dict[str, Any]


class LessonsState(State):
    """The step on show, and the learner's attempts.

    Attributes:
        lesson: None until the browser has looked up where the learner left off.
        attempts: By the key of their step's figure.
        resets: The times that progress was reset. Each starts all figures afresh.
    """

    lesson: Text | None = None
    step: int = 1
    attempts: Annotated[dict[Text, Attempt], Field(max_length=1000)] = {}
    figure: Reported | None = None
    resets: int = 0

    @property
    def key(self) -> str:
        return f"{self.lesson}/{self.step}/{self.resets}"

    @property
    def attempt(self) -> Attempt:
        return self.attempts.get(self.key, Attempt())

    def attempting(self, **changes: object) -> Self:
        return self.but(attempts=self.attempts | {self.key: self.attempt.but(**changes)})

    def query(self) -> dict[str, str]:
        return {"lesson": self.lesson, "step": str(self.step)} if self.lesson else {}

    @classmethod
    def from_query(cls, query: Query, host: Host) -> Self:
        number = query.get("step", "1")
        return cls().but(
            lesson=query.get("lesson"), step=int(number[:3]) if number.isdecimal() else 0
        )
