"""Stop long work when its caller has lost interest."""

from collections.abc import Callable

Cancelled = Callable[[], bool]


class CancelledError(Exception):
    """The work was called off, and has no result."""


def never() -> bool:
    return False


def stop_if(cancelled: Cancelled) -> None:
    if cancelled():
        raise CancelledError
