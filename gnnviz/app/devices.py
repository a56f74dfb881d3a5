"""The one device setting, which every page shares through Explore's workspace."""

from collections.abc import Callable

from gnnviz.app import server, widgets
from gnnviz.devices import available
from gnnviz.views.workspace import Workspace


def device_of(workspace: Workspace) -> str:
    """The visitor's choice if this machine has it, and otherwise the server's."""
    known = workspace.device and workspace.device in ("auto", *available())
    return workspace.device if workspace.device and known else server.default_device()


def menu(workspace: Workspace, change: Callable[..., None]) -> None:
    device = device_of(workspace)
    widgets.select(
        "Device",
        list(dict.fromkeys(["auto", *available(), device])),
        help="Auto uses a GPU, where there is one, for large graphs, collections and batches.",
        **widgets.bound("device", device, lambda v: change(device=v)),
    )
