"""The one rule for where the app's work runs, by a rough estimate of its seconds on one core.

Python in the server's process holds up every visitor, so only a moment's work runs there. The rest
goes to a worker, and whatever is long waits its turn with races and censuses.
"""

from collections.abc import Callable, Hashable
from enum import Enum
from typing import Literal, Protocol, TypeVar

from gnnviz.jobs.cancellation import never

T = TypeVar("T")
MOMENT, SHORT = 0.02, 2.0  # seconds


def place(seconds: float) -> Literal["here", "short", "long"]:
    return "here" if seconds <= MOMENT else "short" if seconds <= SHORT else "long"


def reading(size: float) -> float:
    """The seconds to read or write a file of this many bytes; always enough to need a worker."""
    return 2 * MOMENT + size / 2e6


def passes(size: float, count: float) -> float:
    """The seconds for so many rounds or layers, on this many nodes and arcs."""
    return count * (1e-3 + size / 1e6)


def cubic(nodes: float) -> float:
    """The seconds for a layout, a count of subgraphs or a test on pairs, of a graph this size."""
    return nodes**3 / 1e7


class Waiting(Enum):
    """Stands for a result that a worker has not delivered yet."""

    PENDING = "pending"


PENDING = Waiting.PENDING


class Defer(Protocol):
    """Runs `function(*arguments, cancelled=…)` where its estimate puts it. Equal keys share a
    result. It raises InputError if the work fails."""

    def __call__(
        self, key: Hashable, seconds: float, function: Callable[..., T], *arguments: object
    ) -> T | Waiting: ...


def at_once(key: Hashable, seconds: float, function: Callable[..., T], *arguments: object) -> T:
    """A `Defer` that runs the function here and now, for the commands and the library."""
    return function(*arguments, cancelled=never)
