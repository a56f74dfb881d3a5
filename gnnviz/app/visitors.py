"""Every visitor, by the token in their browser's cookie."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.studies.training.scheduler import Scheduler
from gnnviz.views.shell.visitor import Visitor

_MOST_VISITORS = 100
PAUSE_AFTER, FORGET_AFTER = 30.0, 1800.0  # seconds with no tab open; a refresh takes far less
_lock = threading.RLock()
_visitors: OrderedDict[str, Visitor] = OrderedDict()


def of(token: str) -> Visitor:
    with _lock:
        if token not in _visitors:
            _visitors[token] = Visitor(make_room)
        _visitors.move_to_end(token)
        _visitors[token].seen = time.monotonic()
        return _visitors[token]


def make_room(weight: int) -> None:
    """Drop the uploads of visitors who have gone, the oldest first, or else refuse."""
    with _lock:
        held = sum(visitor.weight for visitor in _visitors.values())
        for visitor in _visitors.values():
            if held + weight > limits.HELD_BYTES and time.monotonic() - visitor.seen > PAUSE_AFTER:
                held -= visitor.weight
                visitor.drop_graphs()
    if held + weight > limits.HELD_BYTES:
        raise InputError(
            f"The server holds at most {limits.HELD_BYTES:,} bytes of visitors' graphs, and this "
            "would pass that. Try again later, or use the command line."
        )


def sweep(scheduler: Scheduler, is_open: Callable[[str], bool], now: float) -> list[str]:
    """Pause the races of visitors who have gone, and in time forget those visitors.

    Returns the tokens of those whose other jobs should stop too.
    """
    gone = []
    with _lock:
        for token, visitor in list(_visitors.items()):
            if any(map(is_open, list(visitor.sessions))):
                visitor.seen = now
                continue
            away = now - visitor.seen
            forget = away > FORGET_AFTER or (away > PAUSE_AFTER and len(_visitors) > _MOST_VISITORS)
            if away > PAUSE_AFTER:
                gone.append(token)
                for training in filter(None, (seat.training for seat in visitor.seats)):
                    scheduler.pause(training, "The race was paused while no tab was open.")
            if forget:
                del _visitors[token]
    return gone
