"""Explore: WL beside real networks, on the user's graphs."""

from gnnviz.app import session
from gnnviz.app.explore import board, dialogs

explore = session.current()
board.show(explore, dialogs.choose)
dialogs.show(explore)
