"""The one device setting, which every page shares through Explore's workspace."""

from typing import TYPE_CHECKING

from gnnviz.nn.device import available
from gnnviz.ui import server, widgets
from gnnviz.workspace import Workspace

if TYPE_CHECKING:
    from gnnviz.ui.session import Explore


def device_of(workspace: Workspace) -> str:
    """The visitor's choice if this machine has it, and otherwise the server's."""
    known = workspace.device and workspace.device in ("auto", *available())
    return workspace.device if workspace.device and known else server.default_device()


def menu(explore: "Explore") -> None:
    device = device_of(explore.workspace)
    widgets.select(
        "Device",
        list(dict.fromkeys(["auto", *available(), device])),
        help="Auto uses a GPU, where there is one, for large graphs and data sets.",
        **widgets.bound("device", device, lambda v: explore.change(device=v)),
    )
