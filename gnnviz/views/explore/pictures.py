"""The board as a still picture, for `exports` to draw."""

import numpy as np

from gnnviz.exports.picture import Column, Picture
from gnnviz.graphs import skeletons
from gnnviz.graphs.direction import in_use
from gnnviz.views.explore.columns import Contents
from gnnviz.views.workspace import Workspace


def picture(
    workspace: Workspace, shown: Contents, every_round: bool, names: bool, answers: bool
) -> Picture:
    return Picture(
        list(map(in_use, shown.graphs)),
        columns(shown),
        range(shown.depth + 1) if every_round else [min(workspace.round, shown.depth)],
        [g * len(shown.graphs[0]) + v for g, v in shown.selection],
        _tags(workspace, shown, "node"),
        _tags(workspace, shown, "edge"),
        names,
        answers,
    )


def columns(shown: Contents) -> list[Column]:
    unclassed = [-1] * sum(map(len, shown.graphs))
    return [
        Column(
            column["title"],
            [np.array(now["numbers"] or unclassed) for now in column["rounds"]],
            [
                np.isin(now["numbers"] or unclassed, now.get("merged", []))
                for now in column["rounds"]
            ],
            column["verdict"],
            column["sentence"],
            column["badge"],
        )
        for column in shown.columns
        if column["rounds"]
    ]


def _tags(workspace: Workspace, shown: Contents, owner: str) -> list[str] | None:
    tags = []
    for graph, name in zip(shown.graphs, workspace.in_use(owner), strict=True):
        tags += skeletons.tags(in_use(graph), owner, name)
    return tags if any(tags) else None
