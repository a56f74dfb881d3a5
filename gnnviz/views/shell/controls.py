"""Native inputs as markup. `static/shell.js` carries out what their attributes say.

| Attribute | Using the control |
|---|---|
| `data-field="a.b"` | puts its value at that place in the state |
| `data-act='["name", 1]'` | calls that action of the view, with any value as its last argument |
| `data-dialog` | opens a view in a dialog |
| `data-template="t={}"` | gives that text, with its value in place of the braces |
| `data-submits` | presses the next button on Enter |

Labels, options and values are plain text. Anything that is called `markup` is not.
"""

import json
from collections.abc import Callable, Collection, Iterable, Mapping
from html import escape
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from gnnviz import limits
from gnnviz.figures.markup import tag
from gnnviz.models.aggregation.ties import DELTA_RANGE

Attributes = dict[str, Any]
Action = Callable[..., object]


class Bound(NamedTuple):
    """A control's value, and the attributes that say where a new one goes."""

    value: Any
    target: Attributes


def as_attribute(value: object) -> str:
    return json.dumps(to_jsonable_python(value), separators=(",", ":"), ensure_ascii=False)


def bind(state: object, path: str) -> Bound:
    """A control's link to a field of the state, or to a part of one, such as "lemma.0"."""
    value: Any = state
    for step in path.split("."):
        if isinstance(value, Mapping):
            value = value.get(step)
        else:
            value = value[int(step)] if step.isdecimal() else getattr(value, step)
    return Bound(value, {"data_field": path})


def assign(path: str, value: object) -> Attributes:
    """The attributes of a button that sets one field."""
    return {"data_field": path, "data_value": as_attribute(value)}


def call(action: Action, *arguments: object) -> Attributes:
    return {"data_act": as_attribute([action.__name__, *arguments])}


def calling(value: object, action: Action, *arguments: object) -> Bound:
    return Bound(value, call(action, *arguments))


def dialog(view: str, then: Action | None = None, **state: object) -> Attributes:
    """The attributes of a button that opens a dialog. The action `then` gets what is chosen."""
    opened = {"view": view, "state": state, "then": then and then.__name__}
    return {"data_dialog": as_attribute(opened)}


def button(label: str, target: Attributes, help: str | None = None, **attributes: Any) -> str:
    return tag("button", escape(label), type="button", title=help, **target, **attributes)


def primary(label: str, target: Attributes, help: str | None = None, **attributes: Any) -> str:
    return button(label, target, help, class_="primary", **attributes)


def history_buttons() -> str:
    undo, redo = (button(name, {"data_history": name.lower()}) for name in ("Undo", "Redo"))
    return tag("span", undo, redo, class_="joined")


def _labelled(label: str, markup: str, help: str | None, kind: str = "") -> str:
    return tag("label", tag("span", escape(label)), markup, class_=f"field {kind}", title=help)


def menu(
    label: str, options: Mapping[Any, str], bound: Bound, placeholder: str = "", **attributes: Any
) -> str:
    """A menu whose options say what it is. Only screen readers get the label."""
    chosen = as_attribute(bound.value)
    entries = {as_attribute(value): text for value, text in options.items()}
    shown = [tag("option", escape(t), value=v, selected=v == chosen) for v, t in entries.items()]
    if chosen not in entries:
        shown.insert(0, tag("option", escape(placeholder), value="", selected=True, hidden=True))
    return tag("select", *shown, aria_label=label, **bound.target, **attributes)


def select(label: str, options: Mapping[Any, str], bound: Bound, help: str | None = None) -> str:
    return _labelled(label, menu(label, options, bound, "Choose"), help)


def segments(label: str, options: Mapping[Any, str], bound: Bound) -> str:
    """One of a few choices, as joined buttons."""
    buttons = (
        button(text, bound.target, data_value=as_attribute(value), aria_pressed=_flag(pressed))
        for value, text in options.items()
        for pressed in [value == bound.value]
    )
    return tag("span", *buttons, class_="joined", role="group", aria_label=label)


def captioned(label: str, markup: str) -> str:
    return tag("div", tag("span", escape(label)), markup, class_="field")


def pills(label: str, options: Mapping[Any, str], bound: Bound) -> str:
    """Any number of choices. A click adds its value to the field's list, or takes it out."""
    chosen: Collection[Any] = bound.value
    buttons = (
        button(
            text,
            bound.target,
            data_value=as_attribute(value),
            data_member=True,
            aria_pressed=_flag(value in chosen),
        )
        for value, text in options.items()
    )
    return captioned(label, tag("span", *buttons, class_="pills", role="group", aria_label=label))


def checkbox(label: str, bound: Bound, help: str | None = None, **attributes: Any) -> str:
    box = tag("input", type="checkbox", checked=bound.value, **bound.target, **attributes)
    return tag("label", box, escape(label), class_="check", title=help)


def slider(
    label: str, bound: Bound, low: float, high: float, step: float = 1, **attributes: Any
) -> str:
    span = {"min": low, "max": high, "step": step, "value": bound.value}
    track = tag("input", type="range", aria_label=label, **span, **bound.target, **attributes)
    shown = tag("b", f"{bound.value:g}".replace("-", "−"))
    return tag("label", tag("span", f"{escape(label)}: ", shown), track, class_="field slider")


def number(
    label: str,
    bound: Bound,
    low: float | None,
    high: float | None,
    step: float | str = 1,
    empty: str | None = None,
    help: str | None = None,
) -> str:
    """A field for a number. `empty` is what an empty field stands for, if it may be left so."""
    value = "" if bound.value is None else bound.value
    fields = {"min": low, "max": high, "step": step, "value": value, "placeholder": empty}
    box = tag(
        "input", type="number", aria_label=label, required=not empty, **fields, **bound.target
    )
    return _labelled(label, box, help)


def line(label: str, bound: Bound, **attributes: Any) -> str:
    """A text field whose label only screen readers get."""
    typing = {"type": "text", "autocomplete": "off", "spellcheck": "false"}
    value = bound.value or ""
    return tag("input", aria_label=label, value=value, **typing, **bound.target, **attributes)


def text(label: str, bound: Bound, help: str | None = None, **attributes: Any) -> str:
    return _labelled(label, line(label, bound, **attributes), help, "wide")


def lines(label: str, bound: Bound, help: str | None = None, **attributes: Any) -> str:
    attributes = {"rows": min(bound.value.count("\n") + 1, 12), **attributes, **bound.target}
    # HTML drops one line break at the start of a text area.
    box = tag("textarea", "\n", escape(bound.value), aria_label=label, **attributes)
    return _labelled(label, box, help, "wide")


def upload(label: str, target: Attributes, name: str | None, help: str | None = None) -> str:
    """A drop zone for a file. `name` is that of the present file.

    The control's value is the key under which the server keeps the file.
    """
    box = tag("input", type="file", aria_label=label, data_most=limits.FILE_BYTES, **target)
    said = tag("b", escape(name)) if name else "Choose a file, or drop it here"
    return _labelled(label, tag("span", said, box, class_="upload"), help, "wide")


def upload_button(label: str, target: Attributes, help: str | None = None) -> str:
    box = tag("input", type="file", aria_label=label, data_most=limits.FILE_BYTES, **target)
    return tag("label", escape(label), box, class_="upload small", title=help)


def popover(label: str, *markup: str) -> str:
    """A button that unfolds more controls."""
    name = "-".join(label.lower().split())
    sheet = tag("div", *markup, id=name, popover=True, role="dialog", aria_label=label)
    return button(label, {"popovertarget": name}, class_="unfolds") + sheet


def row(*markup: str, kind: str = "") -> str:
    return tag("div", *markup, class_=f"row {kind}")


def named(values: Iterable[Any]) -> dict[Any, str]:
    """Options that are their own labels."""
    return {value: str(value) for value in values}


def _flag(value: bool) -> str:
    return "true" if value else "false"


def load_button(then: Action, label: str = "Load a data set") -> str:
    """A button that opens the Load dialog. The action `then` gets the chosen data set's key."""
    return button(label, dialog("load", then, purpose="data-set", tab="upload"))


def share_button() -> str:
    return button("Share", dialog("share"), "A link, and its QR code")


def delta_field(state: object, source: str) -> str:
    about = f"The mean of ln(d + 1). Leave it empty to compute it from {source}."
    return number("δ, set by hand", bind(state, "delta"), *DELTA_RANGE, "any", "Computed", about)
