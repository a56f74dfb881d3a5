"""The Explore page's one value: what it holds, how it is stored, and what is computed from it."""

from gnnviz.workspace.state import EMPTY, Selection, Workspace, from_example
from gnnviz.workspace.stored import from_link, to_link

__all__ = ["EMPTY", "Selection", "Workspace", "from_example", "from_link", "to_link"]
