"""A view: functions from one immutable state to panes, and the actions that change that state."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Generic, NamedTuple, Self, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from gnnviz import links
from gnnviz.figures.markup import tag
from gnnviz.figures.plots import Chart, plot_json
from gnnviz.models.aggregation.ties import DELTA_RANGE
from gnnviz.views.shell.host import Host

VERSION = 3  # of every page's state, in its link
TEXT = 20_000  # characters in one field
Text = Annotated[str, Field(max_length=TEXT)]
Key = Annotated[str, Field(max_length=64)]  # of something that the server keeps for a visitor
Delta = Annotated[float, Field(ge=DELTA_RANGE[0], le=DELTA_RANGE[1])]
Query = Mapping[str, str]


def among(choices: Sequence[str]) -> AfterValidator:
    """A validator for a field that holds several of these names. It drops repeats."""

    def check(names: tuple[str, ...]) -> tuple[str, ...]:
        if not set(names) <= set(choices):
            raise ValueError(f"the choices are {', '.join(choices)}")
        return tuple(dict.fromkeys(names))

    return AfterValidator(check)


def one_of(choices: Sequence[str], what: str) -> AfterValidator:
    def check(name: str) -> str:
        if name not in choices:
            raise ValueError(f"the {what} are {', '.join(choices)}")
        return name

    return AfterValidator(check)


class State(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, validate_default=True, allow_inf_nan=False
    )

    def but(self, **changes: object) -> Self:
        """A checked copy with these changes."""
        return links.checked(lambda: type(self).model_validate(dict(self) | changes), "That")

    def query(self) -> dict[str, str]:
        """The parts of the page's link that hold this state."""
        return {"s": links.pack(VERSION, self.model_dump(mode="json"))}

    @property
    def uses_workspace(self) -> bool:
        """Whether what it shows depends on Explore's graphs, which its slides must then hold."""
        return True

    @classmethod
    def from_query(cls, query: Query, host: Host) -> Self:
        return links.unpack(query["s"], VERSION, cls) if "s" in query else cls()


S = TypeVar("S", bound=State)


class Pane(NamedTuple):
    """Markup, and its share of the width in twelfths. A plain string takes the whole width."""

    markup: str
    width: float


Panes = Iterable[Pane | str]


def plot(chart: Chart) -> str:
    return tag("div", class_="plot", data_plot=plot_json(chart))


@dataclass(frozen=True)
class Panel(Generic[S]):
    """A page's main figure, or one of its tabs. A lesson's step and a slide show one panel.

    Attributes:
        answers: Yields the whole panel. If it raises, what it has yielded so far is shown.
        givens: Yields what a question needs, and no result. While the answer is hidden, `answers`
            is never called.
        intro: Markdown that opens it on its page. A lesson has words of its own.
        dials: For a recording: each field that stays adjustable there, with its values.
        group: Tabs of one group share a place in the row of tabs, and get a row of their own.
        offered: Whether a state has this tab.
    """

    title: str
    answers: Callable[[S, Host], Panes]
    givens: Callable[[S, Host], Panes] | None = None
    intro: str = ""
    dials: Callable[[S], Mapping[str, Sequence[object]]] | None = None
    group: str = ""
    offered: Callable[[S], bool] = lambda state: True


@dataclass(frozen=True)
class View(Generic[S]):
    """A page or a dialog: its state's type, its panels and its actions.

    Attributes:
        name: Its address.
        question: With `answer`, the page's headline, as plain text.
        tabs: By the value of the state's field `tab`.
        actions: Each takes the state, the host and a control's arguments, and gives an `Outcome`.
            One whose job is unfinished is called again at each redraw, until the state changes.
        looks: The fields that only say where one looks. Changing those is no step to undo.
        dialog: Whether it opens over a page, and is no page itself.
    """

    name: str
    title: str
    state: type[S]
    main: Panel[S] | None
    question: Callable[[S], str] | None = None
    answer: Callable[[S, Host], str] | None = None
    toolbar: Callable[[S, Host], Iterable[str]] | None = None
    tabs: Mapping[str, Panel[S]] = field(default_factory=dict)
    actions: Sequence[Callable[..., Any]] = ()
    looks: tuple[str, ...] = ("tab",)
    dialog: bool = False


class Open(NamedTuple):
    """Go to a page with this state, as one step to undo there. None leaves its state as it is.

    A dialog closes, unless it is to `stay`. `leaving` is a new state for the view that asks.
    """

    view: str
    state: object
    account: str | None = None  # words for Explore, on what it has been given
    stay: bool = False
    leaving: State | None = None


class Chosen(NamedTuple):
    """Close the dialog, and give this to the action that opened it."""

    value: object


class File(NamedTuple):
    name: str
    content: bytes | str


Outcome = State | Open | Chosen | File | None
