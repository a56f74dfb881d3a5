"""The workspace's part of a page's link. Every page has it, since each can use Explore's graphs."""

from collections.abc import Mapping

from gnnviz import links
from gnnviz.errors import InputError
from gnnviz.views.workspace.stored import from_link, to_link
from gnnviz.views.workspace.workspace import Runner, Workspace, from_example, here

_NOT_KEPT = (
    "These graphs were too large for a link, so they were kept only for the browser that loaded "
    "them, and only while the server ran. Load them again."
)


def link_of(workspace: Workspace, spent: int = 0) -> str | None:
    """None if it does not fit in a link beside `spent` other characters."""
    link = None if workspace.large else to_link(workspace)
    return link if link and links.fits(link, spent) else None


def linked(
    query: Mapping[str, str], kept: Mapping[str, Workspace], slowly: Runner = here
) -> Workspace | None:
    """None if the query names no workspace."""
    if "w" in query:
        return from_link(query["w"], slowly)
    if "example" in query:
        return from_example(query["example"])
    if "kept" in query and query["kept"] not in kept:
        raise InputError(_NOT_KEPT)
    return kept.get(query.get("kept", ""))
