"""The versioned values behind links and files, and what is computed from Explore's."""

from gnnviz.views.workspace.stored import from_link, to_link
from gnnviz.views.workspace.workspace import EMPTY, Selection, Workspace, from_example

__all__ = ["EMPTY", "Selection", "Workspace", "from_example", "from_link", "to_link"]
