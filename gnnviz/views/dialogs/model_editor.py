"""Controls for every option of a model, as its architecture lists them."""

from collections.abc import Callable, Sequence
from typing import Any, get_args

from gnnviz import limits
from gnnviz.comparison.methods.user_modules import UsersModule
from gnnviz.errors import InputError, quoted
from gnnviz.figures.markup import paragraph
from gnnviz.graphs.batch import EdgeInput
from gnnviz.models.aggregation.scalers import scaler_name
from gnnviz.models.architectures import ModelSpec, Readout, TrainedSpec, distinct_titles
from gnnviz.models.architectures.spec import Control
from gnnviz.views.shell import controls as c

Value = bool | int | float | str
_COMMON = (
    Control("width", "Width"),
    Control("readout", "Readout", {name: name for name in get_args(Readout)}),
    Control("readout_layers", "Of", {"all": "all layers", "last": "the last layer"}),
    Control("bias", "Bias"),
)
_ALPHA = "alpha"  # stands for the field that adds a scaler


def picker(models: Sequence[ModelSpec | TrainedSpec | UsersModule], bound: c.Bound) -> str:
    """A button for each model. The bound value is a model's place."""
    return c.segments("Model", dict(enumerate(distinct_titles(models))), bound)


def editor(spec: ModelSpec, action: Callable[..., object], edges: EdgeInput) -> str:
    """The controls for a model. Each calls `action` with the field and value for `edited`."""
    lists, fields, boxes = [], [], []
    for control in (*spec.controls(), *_COMMON):
        value, label = getattr(spec, control.field), control.label
        bound = c.calling(value, action, control.field)
        if control.several:
            lists.append(c.pills(label, c.named([*(control.choices or ()), *value]), bound))
        elif control.choices and isinstance(value, tuple):  # one, of a field that holds a list
            choices = {member: title for (member,), title in control.choices.items()}
            fields.append(c.select(label, choices, bound._replace(value=value[0])))
        elif control.choices:
            fields.append(c.select(label, control.choices, bound, control.help))
        elif isinstance(value, bool):
            boxes.append(c.checkbox(label, bound, control.help))
        elif control.field == "width":
            fields.append(c.number(label, bound, 1, limits.WIDTH))
        else:
            fields.append(c.number(label, bound, None, None, "any"))
        if control.typed:
            verb = "Add" if control.several else "Or type"
            prompt = f"{verb} a formula, such as {control.typed}"
            fields.append(
                c.text(prompt, bound._replace(value=""), maxlength=limits.FORMULA_CHARACTERS)
            )
        if control.field == "scalers":
            adder = c.calling(None, action, _ALPHA)
            fields.append(c.number("Add S(d, α)", adder, -1, 1, "any", "α, such as 0.5"))
    sees = paragraph(f"At best it sees {spec.ideal(edges).describe()}.", "faint")
    return "".join([sees, *lists, c.row(*fields), c.row(*boxes)])


def edited(spec: ModelSpec, field: str, value: Value | None) -> ModelSpec:
    """The spec with one option changed. In a field that holds a list, the value is toggled."""
    if value is None or value == "":
        return spec
    if field == _ALPHA and isinstance(value, int | float):
        field, value = "scalers", scaler_name(round(value, 6))
    controls = {control.field: control for control in (*spec.controls(), *_COMMON)}
    if field not in controls:
        raise InputError(f"{spec.title} has no option {quoted(field)}.")
    new: Any = value
    if isinstance(members := getattr(spec, field), tuple):
        others = [member for member in members if member != value]
        new = (
            (value,)
            if not controls[field].several
            else tuple(others)
            if value in members
            else (*members, value)
        )
    return spec.with_option(field, new)
