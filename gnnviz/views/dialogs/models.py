"""Edit one of Explore's models. Each change reaches the board at once, as a step to undo."""

from dataclasses import replace

from gnnviz.figures.markup import paragraph
from gnnviz.models.architectures import ModelSpec
from gnnviz.views.dialogs import model_editor
from gnnviz.views.shell import controls as c
from gnnviz.views.shell.handovers import EXPLORE
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.view import Open, Panel, Panes, State, View


def _editor(state: State, host: Host) -> Panes:
    models, index = host.workspace.models, host.workspace.inspected
    if not models:
        yield paragraph("There is no model yet. Add one under More.")
        return
    yield model_editor.picker(models, c.calling(index, inspect))
    if index >= len(models):
        yield paragraph("A module of your own is edited in its file. Choose a model here.")
    elif isinstance(model := models[index], ModelSpec):
        yield model_editor.editor(model, edit, host.workspace.edge_input)
    else:
        yield paragraph("A trained model's architecture is fixed.")


def inspect(state: State, host: Host, index: int) -> Open:
    return Open(EXPLORE, replace(host.workspace, inspected=index), stay=True)


def edit(state: State, host: Host, field: str, value: model_editor.Value | None) -> Open:
    models = (
        model_editor.edited(model, field, value)
        if index == host.workspace.inspected and isinstance(model, ModelSpec)
        else model
        for index, model in enumerate(host.workspace.models)
    )
    return Open(EXPLORE, replace(host.workspace, models=tuple(models)), stay=True)


MODELS = View(
    "models",
    "Edit a model",
    State,
    Panel("Edit a model", _editor),
    question=lambda state: "Edit a model",
    actions=(inspect, edit),
    dialog=True,
)
