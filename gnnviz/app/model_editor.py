"""Controls for every option of a model, as its architecture lists them."""

from collections.abc import Callable, Sequence
from typing import Any, get_args

import streamlit as st

from gnnviz import limits
from gnnviz.app import widgets
from gnnviz.errors import InputError
from gnnviz.graphs.batch import EdgeInput
from gnnviz.models.aggregation.scalers import scaler_name
from gnnviz.models.architectures import ModelSpec, Readout, TrainedSpec, distinct_titles
from gnnviz.models.architectures.spec import Control

_FAULT = "model-fault"
_COMMON = (
    Control("width", "Width"),
    Control("readout", "Readout", {name: name for name in get_args(Readout)}),
    Control("readout_layers", "Of", {"all": "all layers", "last": "the last layer"}),
    Control("bias", "Bias"),
)


def pick(
    models: Sequence[ModelSpec | TrainedSpec], index: int, choose: Callable[[int], None], key: str
) -> None:
    labels = distinct_titles(models)
    binding = widgets.bound(key, labels[index], lambda label: choose(labels.index(label)))
    widgets.segments("Model", labels, label_visibility="collapsed", **binding)


def edit(spec: ModelSpec, put: Callable[[ModelSpec], None], edges: EdgeInput) -> None:
    def change(field: str, value: Any) -> None:
        try:
            put(spec.with_option(field, value))
        except InputError as error:
            st.session_state[_FAULT] = str(error)

    st.caption(f"At best it sees {spec.ideal(edges).describe()}.")
    widgets.problem(st.session_state.pop(_FAULT, None))
    controls = [*spec.controls(), *_COMMON]
    boxes = [control for control in controls if isinstance(getattr(spec, control.field), bool)]
    for control in controls:
        if control.several:
            _control(spec, control, change)
    for row in ([c for c in controls if not c.several and c not in boxes], boxes):
        with st.container(horizontal=True):
            for control in row:
                _control(spec, control, change)


def _control(spec: ModelSpec, control: Control, change: Callable[[str, Any], None]) -> None:
    field, label, choices = control.field, control.label, control.choices
    value = getattr(spec, field)
    shown = list(value) if control.several else value
    bound = widgets.bound(f"{spec.family}-{field}", shown, lambda new: change(field, new))
    if choices and control.several:
        widgets.pills(label, list(choices), **bound)
    elif choices:
        widgets.select(label, list(choices), format_func=choices.__getitem__, **bound)
    elif isinstance(value, bool):
        st.checkbox(label, help=control.help, **bound)
    elif field == "width":
        step = max([1, *(getattr(spec, name) for name in spec.SIZES)])
        st.number_input(label, 1, limits.WIDTH, step=step, **bound)
    else:
        bound["value"] = float(value)
        st.number_input(label, step=0.25, format="%g", **bound)
    if control.typed:
        _add_formula(
            control, lambda text: change(field, (*value, text) if control.several else text)
        )
    if field == "scalers":
        _add_scaler(lambda name: change(field, (*value, name)))


def _add_scaler(add: Callable[[str], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input("α", -1.0, 1.0, 0.5, 0.1, key="alpha")
        st.button(
            "Add S(d, α)", on_click=lambda: add(scaler_name(round(st.session_state["alpha"], 6)))
        )


def _add_formula(control: Control, add: Callable[[str], None]) -> None:
    key = f"formula-{control.field}"

    def entered() -> None:
        if text := st.session_state[key].strip():
            add(text)
        if _FAULT not in st.session_state:  # a mistake stays, to be mended
            st.session_state[key] = ""

    label = f"{'Add' if control.several else 'Or type'} a formula, such as {control.typed}"
    st.text_input(label, max_chars=limits.FORMULA_CHARACTERS, key=key, on_change=entered)
