"""The row of controls above the board."""

from dataclasses import replace

import streamlit as st

from gnnviz import limits
from gnnviz.architectures import ModelSpec, TrainedSpec
from gnnviz.comparison.question import default_depth
from gnnviz.devices import describe
from gnnviz.gallery import EXAMPLES
from gnnviz.graphs.features import NO_EDGE_LABELS
from gnnviz.state import from_example, to_link
from gnnviz.ui import devices, model_editor, share, widgets
from gnnviz.ui.explore import board, export, large, loading
from gnnviz.ui.session import Explore


def show(explore: Explore) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        _examples(explore)
        load = st.button("Load graphs")
        _features(explore)
        if explore.workspace.large:
            large.look_up(explore)
        for label, content in (
            ("Models", _models),
            ("Settings", _settings),
            ("Share", _share),
            ("Export", export.show),
        ):
            with (popover := widgets.lazy_popover(label)):
                if popover.open:
                    content(explore)
        if not explore.workspace.large:
            _weights(explore)
    loading.show(explore, opened=load)


def _weights(explore: Explore) -> None:
    where = " and ".join(
        sorted({describe(r.forward.device) for r in explore.analysis().results if r.forward})
    )
    kinds = {
        "trained" if isinstance(m, TrainedSpec) else "random" for m in explore.workspace.models
    }
    if where:
        text = f"{' and '.join(sorted(kinds)).capitalize()} weights, on the {where}"
        st.caption(text, width="stretch", text_alignment="right")


def _examples(explore: Explore) -> None:
    def open_example(name: str | None) -> None:
        if name:
            now = explore.workspace
            explore.open(replace(from_example(name), device=now.device, tab=now.tab))

    # A title such as "Lost in the readout" would give a hidden answer away.
    shown = None if explore.workspace.hidden else board.shown_example(explore.workspace)
    widgets.menu(
        "Example",
        list(EXAMPLES),
        format_func=lambda name: f"Example: {EXAMPLES[name].title}",
        placeholder="Open an example",
        width=190 if explore.workspace.large else 320,
        **widgets.bound("example", shown, open_example),
    )


def _features(explore: Explore) -> None:
    workspace = explore.workspace
    widgets.menu(
        "Features",
        workspace.feature_choices,
        format_func=lambda name: f"Features: {name}",
        width=185,
        **widgets.bound("features", workspace.feature_choice, lambda v: explore.change(features=v)),
    )
    if workspace.edge_attributes:
        used = next(filter(None, workspace.in_use("edge")), NO_EDGE_LABELS)
        widgets.menu(
            "Edge labels",
            list(dict.fromkeys([NO_EDGE_LABELS, *workspace.edge_attributes])),
            format_func=lambda name: f"Edge labels: {name}",
            width=185,
            **widgets.bound("edge-labels", used, lambda v: explore.change(edge_labels=v)),
        )


def _models(explore: Explore) -> None:
    models, index = explore.workspace.models, explore.workspace.inspected
    if not models:
        st.write("There is no model yet. Add one beside the stepper.")
        return

    def put(spec: ModelSpec) -> None:
        explore.change(models=(*models[:index], spec, *models[index + 1 :]))

    with st.container(width=520, gap="xsmall"):
        model_editor.pick(models, index, lambda i: explore.change(inspected=i), "edited-model")
        if isinstance(model := models[index], TrainedSpec):
            st.write("A trained model's architecture is fixed.")
        else:
            model_editor.edit(model, put, any(explore.workspace.in_use("edge")))


def _settings(explore: Explore) -> None:
    workspace = explore.workspace
    automatic = (
        "Automatic"
        if workspace.large
        else f"Automatic ({default_depth(explore.analysis().experiment.wl)})"
    )
    widgets.select(
        "Depth",
        range(limits.LAYERS + 1),
        format_func=lambda k: str(k or automatic),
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
    devices.menu(workspace, explore.change)


def _share(explore: Explore) -> None:
    hide = st.checkbox(
        "Hide the answer",
        explore.workspace.hidden,
        help="Whoever opens the link sees the rounds, but must ask for the verdicts.",
    )
    workspace = replace(explore.workspace, hidden=hide)
    words = st.container(width=share.WIDTH)
    if "w" in explore.query():
        words = share.link(
            {"w": to_link(workspace)},
            "It holds both graphs, their positions, the settings, the round and the selection, "
            "but no trained weights, data set or undo history.",
        )
    else:
        words.write("These graphs are too large for a link. Send them as a file.")
    with words:
        export.workspace_file(workspace, "shared")
