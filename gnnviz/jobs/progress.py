"""Reports of progress from long work, which a worker or a command may listen to."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[float, str], object]
_listener: ContextVar[Listener] = ContextVar("listener")


def report(share: float, doing: str) -> None:
    """`share` runs from 0 to 1, and `doing` is a few words for people."""
    current_listener()(share, doing)


def current_listener() -> Listener:
    return _listener.get(lambda share, doing: None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
