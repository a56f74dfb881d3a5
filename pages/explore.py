"""Explore: WL beside real networks, on the user's graphs."""

from gnnviz.ui import session
from gnnviz.ui.explore import board, dialogs

explore = session.current()
board.show(explore, dialogs.choose)
dialogs.show(explore)
