"""Changes to a workspace that the browser cannot make by itself."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from gnnviz.comparison import remedies
from gnnviz.comparison.methods import BESIDE_WL
from gnnviz.comparison.sameness import Given
from gnnviz.errors import InputError, quoted
from gnnviz.graphs.direction import DIRECTIONS
from gnnviz.graphs.features import CHEMISTRY, attributes_in, together
from gnnviz.graphs.graph import Direction
from gnnviz.views.workspace import Workspace


class OpenExample(BaseModel):
    example: str
    hidden: bool = False  # its verdicts, even if the last example's were revealed


class Tidy(BaseModel):
    tidy: Literal[0, 1]


class LookUp(BaseModel):
    """An empty name drops that graph's selection."""

    graph: Literal[0, 1]
    name: str


class Repair(BaseModel):
    """One of the remedies that the results offered."""

    remedy: remedies.Remedy


class Follow(BaseModel):
    """The choices `direction` and `simple`, for both graphs. None leaves one as it is."""

    direction: Direction | None
    simple: bool | None


class TurnOn(BaseModel):
    """Put to use what two graphs differ in."""

    turn_on: tuple[Given, ...]


Change = Tidy | LookUp | Repair | Follow | TurnOn
Action = OpenExample | Change


def apply(action: Change, workspace: Workspace) -> Workspace:
    if isinstance(action, Tidy):
        a, b = (
            replace(graph, positions=None) if g == action.tidy else graph
            for g, graph in enumerate(workspace.graphs)
        )
        return replace(workspace, graphs=(a, b))
    if isinstance(action, LookUp):
        return _look_up(workspace, action.graph, action.name)
    if isinstance(action, Follow):
        return workspace.following(action.direction, action.simple)
    if isinstance(action, TurnOn):
        return _turn_on(workspace, action.turn_on)
    remedy = action.remedy
    shown = replace(workspace, round=remedy.round, tab="why")
    for direction in DIRECTIONS:
        if remedy.name == direction:
            return shown.following(direction, None)
    if remedy.name in BESIDE_WL:
        return replace(shown, tests=(*workspace.tests, remedy.name))
    a, b = remedies.prepared(workspace.graphs, workspace.features, remedy.marks)
    return replace(shown, graphs=(a, b), features=remedy.name)


def _turn_on(workspace: Workspace, given: Sequence[Given]) -> Workspace:
    """Attributes join those that are in use. Chemistry holds all that a molecule has."""

    def joined(owner: str, known: list[str]) -> list[str]:
        added = [name for kind, name in given if kind == owner]
        used = [name for choice in workspace.in_use(owner) for name in attributes_in(choice, known)]
        return list(dict.fromkeys([*used, *added])) if added else []

    structure = {name for kind, name in given if kind == "structure"}
    if structure:
        direction: Direction | None = "in" if "direction" in structure else None
        workspace = workspace.following(direction, False if structure - {"direction"} else None)
    if any(name == CHEMISTRY for _, name in given):
        return replace(workspace, features=CHEMISTRY, edge_labels=None)
    nodes = joined("node", workspace.node_attributes)
    edges = joined("edge", workspace.edge_attributes)
    return replace(
        workspace,
        features=together(nodes) or workspace.features,
        edge_labels=(together(edges) if edges[1:] else "".join(edges)) or workspace.edge_labels,
    )


def _look_up(workspace: Workspace, g: int, name: str) -> Workspace:
    others = tuple(node for node in workspace.selection if node[0] != g)
    names = workspace.graphs[g].names
    if not (name := name if name in names else name.strip()):
        return replace(workspace, selection=others)
    if name not in names:
        first = f" Its first is {quoted(names[0])}." if names else ""
        raise InputError(f"Graph {'AB'[g]} has no node {quoted(name)}.{first}")
    return replace(workspace, selection=(*others, (g, names.index(name))))
