"""Controls for every field of a model's spec."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, get_args

import streamlit as st

from gnnviz import limits, specs
from gnnviz.aggregators import AGGREGATORS
from gnnviz.errors import InputError
from gnnviz.specs import ModelSpec
from gnnviz.ui import widgets

_UPDATES = {"mlp": "MLP", "linear": "One layer", "sine": "MLP with sines"}
_FAULT = "model-fault"
Bind = Callable[[str], dict[str, Any]]


def pick(models: Sequence[ModelSpec], index: int, choose: Callable[[int], None], key: str) -> None:
    labels = specs.distinct_titles(models)
    binding = widgets.bound(key, labels[index], lambda label: choose(labels.index(label)))
    widgets.segments("Model", labels, label_visibility="collapsed", **binding)


def edit(spec: ModelSpec, put: Callable[[ModelSpec], None], has_edge_labels: bool) -> None:
    def update(**fields: Any) -> None:
        if spec.family == "gin" and "aggregators" in fields:  # only a sum has these
            base = specs.preset("gin" if fields["aggregators"] == "sum" else "gcn")
            fields |= {f: getattr(base, f) for f in ("epsilon", "learn_epsilon", "edge_features")}
        try:
            put(replace(spec, **fields))
        except InputError as error:
            st.session_state[_FAULT] = str(error)

    def bind(field: str) -> dict[str, Any]:
        value = getattr(spec, field)
        if isinstance(value, tuple):
            value = list(value) if spec.family == "pna" else value[0]
        return widgets.bound(f"{spec.family}-{field}", value, lambda v: update(**{field: v}))

    st.caption(f"At best it sees {spec.sight(has_edge_labels).describe()}.")
    widgets.problem(st.session_state.pop(_FAULT, None))
    if spec.family == "gin":
        _gin(spec, bind)
    elif spec.family == "pna":
        _pna(spec, bind, lambda name: update(scalers=(*spec.scalers, name)))
    with st.container(horizontal=True):
        st.number_input("Width", 1, limits.WIDTH, step=spec.towers, **bind("width"))
        widgets.select("Readout", get_args(specs.Readout), **bind("readout"))
        widgets.select(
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
        widgets.select("Aggregator", ["sum", "mean", "max"], **bind("aggregators"))
        widgets.select("Update", list(_UPDATES), format_func=_UPDATES.__getitem__, **bind("update"))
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
    widgets.pills("Aggregators", list(AGGREGATORS), **bind("aggregators"))
    scalers = list(dict.fromkeys([*specs.SCALERS, *spec.scalers]))
    widgets.pills("Scalers", scalers, **bind("scalers"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        towers = [count for count in range(1, spec.width + 1) if spec.width % count == 0]
        widgets.select("Towers", towers, **bind("towers"))
        st.number_input("α", -1.0, 1.0, 0.5, 0.1, key="alpha")
        st.button(
            "Add S(d, α)",
            on_click=lambda: add_scaler(specs.scaler_name(round(st.session_state["alpha"], 6))),
        )
