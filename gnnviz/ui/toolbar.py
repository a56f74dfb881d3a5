"""The row of controls above the board."""

from dataclasses import replace
from urllib.parse import urlencode, urlsplit

import streamlit as st

from gnnviz import limits
from gnnviz.analysis.question import default_depth
from gnnviz.graphs.features import DEGREE, NO_EDGE_LABELS, UNIFORM
from gnnviz.graphs.gallery import EXAMPLES
from gnnviz.nn import device as devices
from gnnviz.specs import ModelSpec, TrainedSpec
from gnnviz.ui import board, loading, model_editor, widgets
from gnnviz.ui.session import Explore
from gnnviz.ui.study import Study
from gnnviz.workspace import from_example

_LONG_LINK = 2000


def show(explore: Explore, study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        _examples(explore)
        load = st.button("Load graphs")
        _features(explore, study)
        for label, content in (
            ("Models", _models),
            ("Settings", _settings),
            ("Share", _share),
        ):
            with (popover := widgets.lazy_popover(label)):
                if popover.open:
                    content(explore, study)
        where = " and ".join(sorted({devices.describe(run.device) for run in study.runs}))
        seeded = not any(isinstance(spec, TrainedSpec) for spec in explore.workspace.models)
        if where:
            st.caption(
                f"{'Random' if seeded else 'Trained or random'} weights, seed "
                f"{explore.workspace.seed}, on the {where}",
                width="stretch",
                text_alignment="right",
            )
    loading.show(explore, opened=load)


def _examples(explore: Explore) -> None:
    def open_example(name: str | None) -> None:
        if name:
            now = explore.workspace
            explore.open(replace(from_example(name), device=now.device, tab=now.tab))

    widgets.select(
        "Example",
        list(EXAMPLES),
        format_func=lambda name: f"Example: {EXAMPLES[name].title}",
        placeholder="Open an example",
        label_visibility="collapsed",
        width=350,
        **widgets.bound("example", board.shown_example(explore.workspace), open_example),
    )


def _features(explore: Explore, study: Study) -> None:
    workspace = explore.workspace
    widgets.select(
        "Features",
        list(dict.fromkeys([UNIFORM, DEGREE, *workspace.node_attributes])),
        format_func=lambda name: f"Features: {name}",
        label_visibility="collapsed",
        width=185,
        **widgets.bound(
            "features", study.batch.features.name, lambda v: explore.change(features=v)
        ),
    )
    if workspace.edge_attributes:
        used = study.batch.edge_labels.name if study.batch.edge_labels else NO_EDGE_LABELS
        widgets.select(
            "Edge labels",
            list(dict.fromkeys([NO_EDGE_LABELS, *workspace.edge_attributes])),
            format_func=lambda name: f"Edge labels: {name}",
            label_visibility="collapsed",
            width=185,
            **widgets.bound("edge-labels", used, lambda v: explore.change(edge_labels=v)),
        )


def _models(explore: Explore, study: Study) -> None:
    models, index = explore.workspace.models, explore.workspace.inspected
    if not models:
        st.write("There is no model yet. Add one beside the stepper.")
        return

    def put(spec: ModelSpec) -> None:
        explore.change(models=(*models[:index], spec, *models[index + 1 :]))

    with st.container(width=520, gap="xsmall"):
        model_editor.pick(models, index, lambda i: explore.change(inspected=i), "edited-model")
        if isinstance(models[index], TrainedSpec):
            st.write("A trained model's architecture is fixed.")
        else:
            model_editor.edit(models[index], put, study.batch.edge_labels is not None)


def _settings(explore: Explore, study: Study) -> None:
    workspace = explore.workspace
    widgets.select(
        "Depth",
        range(limits.LAYERS + 1),
        format_func=lambda k: str(k or f"Automatic ({default_depth(study.wl)})"),
        help="The number of layers. Automatic is one past WL's stable round, from 3 to 12.",
        **widgets.bound("depth", workspace.depth or 0, lambda v: explore.change(depth=v or None)),
    )
    st.number_input(
        "Seed",
        0,
        limits.SEED,
        help="Picks the random weights. A seed gives the same weights on any device.",
        **widgets.bound("seed", workspace.seed, lambda v: explore.change(seed=v)),
    )
    widgets.select(
        "Device",
        list(dict.fromkeys(["auto", *devices.available(), study.device])),
        help="Auto is the GPU where there is one.",
        **widgets.bound("device", study.device, lambda v: explore.change(device=v)),
    )


def _share(explore: Explore, _study: Study) -> None:
    query = explore.query()
    if "w" not in query:
        st.write(
            f"These graphs need more than a link's {limits.LINK_CHARACTERS:,} characters. They "
            "survive a refresh in this browser; to share them, send their files."
        )
        return
    address = st.context.url or ""
    link = f"{address}?{urlencode(query)}"
    st.code(link, language=None, width=420)
    lines = [
        "The link holds both graphs, their positions, the settings, the round and the selection. "
        "It leaves out trained weights, the rest of any data set that you opened, and the undo "
        "history."
    ]
    if urlsplit(address).hostname in ("127.0.0.1", "localhost", "::1"):
        lines.append("It opens on this machine, or wherever gnnviz runs at the same address.")
    if len(link) > _LONG_LINK:
        lines.append(f"At {len(link):,} characters, some chat programs may cut it short.")
    st.caption(" ".join(lines), width=420)
