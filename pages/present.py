"""Present: the visitor's sequence of views. While one is shown, that view's page runs instead."""

from gnnviz.app import headline, linked
from gnnviz.app.presenting import editor

headline.show("Your sequence", editor.answer())
editor.from_link()
editor.toolbar()
editor.views()
linked.write_address({})
