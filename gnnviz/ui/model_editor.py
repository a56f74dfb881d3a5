"""Controls for every field of a model's spec."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, get_args

import streamlit as st

from gnnviz import limits, specs
from gnnviz.aggregators import AGGREGATORS
from gnnviz.errors import InputError
from gnnviz.specs import ModelSpec
from gnnviz.ui import widgets
from gnnviz.ui.session import Explore
from gnnviz.ui.study import Study

_UPDATES = {"mlp": "MLP", "linear": "One layer", "sine": "MLP with sines"}
Bind = Callable[[str], dict[str, Any]]


def pick(explore: Explore, key: str) -> None:
    """Choose the model that the tabs show and this editor changes."""
    titles = [spec.title for spec in explore.workspace.models]
    labels = [t if titles.count(t) == 1 else f"{t} ({i + 1})" for i, t in enumerate(titles)]
    st.segmented_control(
        "Model",
        labels,
        required=True,
        label_visibility="collapsed",
        **widgets.bound(
            key,
            labels[explore.workspace.inspected],
            lambda label: explore.change(inspected=labels.index(label)),
        ),
    )


def show(explore: Explore, study: Study) -> None:
    if not explore.workspace.models:
        st.write("There is no model yet. Add one beside the stepper.")
        return
    index = explore.workspace.inspected
    spec = explore.workspace.models[index]

    def update(**fields: Any) -> None:
        models = list(explore.workspace.models)
        if spec.family == "gin" and "aggregators" in fields:  # only a sum has these
            summed = fields["aggregators"] == "sum"
            fields |= {"epsilon": 0.0, "learn_epsilon": False, "edge_features": summed}
        try:
            models[index] = replace(models[index], **fields)
        except InputError as error:
            explore.problem = str(error)
        else:
            explore.change(models=tuple(models))

    def bind(field: str) -> dict[str, Any]:
        value = getattr(spec, field)
        if isinstance(value, tuple):
            value = list(value) if spec.family == "pna" else value[0]
        return widgets.bound(f"{spec.family}-{field}", value, lambda v: update(**{field: v}))

    with st.container(width=520, gap="xsmall"):
        pick(explore, "edited-model")
        st.caption(f"At best it sees {spec.sight(study.batch.edge_labels is not None).describe()}.")
        widgets.problem(explore.problem)
        if spec.family == "gin":
            _gin(spec, bind)
        elif spec.family == "pna":
            _pna(spec, bind, lambda name: update(scalers=(*spec.scalers, name)))
        with st.container(horizontal=True):
            st.number_input("Width", 1, limits.WIDTH, step=spec.towers, **bind("width"))
            st.selectbox("Readout", get_args(specs.Readout), **bind("readout"))
            st.selectbox(
                "Of",
                get_args(specs.ReadoutLayers),
                format_func={"all": "all layers", "last": "the last layer"}.__getitem__,
                **bind("readout_layers"),
            )
        with st.container(horizontal=True):
            st.checkbox("Bias", **bind("bias"))
            if spec.family == "pna" or spec.aggregators == ("sum",):
                st.checkbox("Read edge labels", **bind("edge_features"))


def _gin(spec: ModelSpec, bind: Bind) -> None:
    with st.container(horizontal=True):
        st.selectbox("Aggregator", ["sum", "mean", "max"], **bind("aggregators"))
        st.selectbox("Update", list(_UPDATES), format_func=_UPDATES.__getitem__, **bind("update"))
    if spec.aggregators == ("sum",):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.number_input("ε", -100.0, 100.0, step=0.25, format="%g", **bind("epsilon"))
            st.checkbox(
                "Learn ε",
                help="Makes ε one of the weights, so that the ideal may pick any value.",
                width="stretch",
                **bind("learn_epsilon"),
            )


def _pna(spec: ModelSpec, bind: Bind, add_scaler: Callable[[str], None]) -> None:
    st.pills("Aggregators", list(AGGREGATORS), selection_mode="multi", **bind("aggregators"))
    scalers = list(dict.fromkeys([*specs.SCALERS, *spec.scalers]))
    st.pills("Scalers", scalers, selection_mode="multi", **bind("scalers"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        towers = [count for count in range(1, spec.width + 1) if spec.width % count == 0]
        st.selectbox("Towers", towers, **bind("towers"))
        st.number_input("α", -1.0, 1.0, 0.5, 0.1, key="alpha")
        st.button(
            "Add S(d, α)",
            on_click=lambda: add_scaler(specs.scaler_name(round(st.session_state["alpha"], 6))),
        )
