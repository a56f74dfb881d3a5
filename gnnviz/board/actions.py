"""Changes to a workspace that the browser cannot make by itself."""

from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from gnnviz.comparison import remedies
from gnnviz.comparison.methods import BESIDE_WL
from gnnviz.errors import InputError, quoted
from gnnviz.state import Workspace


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


Action = OpenExample | Tidy | LookUp | Repair


def apply(action: Tidy | LookUp | Repair, workspace: Workspace) -> Workspace:
    if isinstance(action, Tidy):
        a, b = (
            replace(graph, positions=None) if g == action.tidy else graph
            for g, graph in enumerate(workspace.graphs)
        )
        return replace(workspace, graphs=(a, b))
    if isinstance(action, LookUp):
        return _look_up(workspace, action.graph, action.name)
    remedy = action.remedy
    shown = replace(workspace, round=remedy.round, tab="why")
    if remedy.name in BESIDE_WL:
        return replace(shown, tests=(*workspace.tests, remedy.name))
    a, b = remedies.prepared(workspace.graphs, workspace.features, remedy.marks)
    return replace(shown, graphs=(a, b), features=remedy.name)


def _look_up(workspace: Workspace, g: int, name: str) -> Workspace:
    others = tuple(own for own in workspace.selection if own[0] != g)
    names = workspace.graphs[g].names
    if not (name := name if name in names else name.strip()):
        return replace(workspace, selection=others)
    if name not in names:
        first = f" Its first is {quoted(names[0])}." if names else ""
        raise InputError(f"Graph {'AB'[g]} has no node {quoted(name)}.{first}")
    return replace(workspace, selection=(*others, (g, names.index(name))))
