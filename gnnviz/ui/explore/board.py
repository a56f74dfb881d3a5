"""Put the board on a page. It gets a workspace to start from, and from then on asks `route`."""

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from gnnviz import limits
from gnnviz.aggregation.ties import DELTA_RANGE
from gnnviz.architectures import PRESETS
from gnnviz.architectures.stored import briefly
from gnnviz.comparison.methods import BESIDE_WL
from gnnviz.figures import palette
from gnnviz.gallery import EXAMPLES
from gnnviz.graphs import positions
from gnnviz.graphs.features import STRUCTURAL
from gnnviz.lessons.glossary import TERMS
from gnnviz.ui import stage, startup, widgets
from gnnviz.ui.explore.sent import for_browser
from gnnviz.ui.session import Explore

_STYLES = ("figure.css", "board.css", "columns.css", "view.css", "panel.css", "presenter.css")


def show(
    explore: Explore, on_dialog: Callable[[str], None] = lambda _: None, **lesson: Any
) -> None:
    """A lesson may fix the `panel`, have it open `drawing`, and give the `start` for Reset."""
    key = f"board-{explore.step}" if explore.step else "board"
    data = {
        "board": explore.id,
        "offer": explore.offer,
        "workspace": for_browser(explore.workspace),
        "problem": explore.problem,
        "account": explore.account,
        "lesson": lesson or None,
        "own": bool(explore.step),
        "staged": bool(stage.current()),
        **_constants(),
    }
    widgets.component("board", *_STYLES)(
        data=data,
        key=key,
        on_dialog_change=lambda: on_dialog(st.session_state[key]["dialog"]),
        on_edited_change=lambda: None,  # a lesson's page only needs to run again
    )


@cache
def _constants() -> dict[str, Any]:
    return {
        "address": startup.BOARD_ADDRESS,
        "examples": [[name, example.title] for name, example in EXAMPLES.items()],
        "presets": [[name, spec.title, briefly(spec)] for name, spec in PRESETS.items()],
        "tests": [[name, f"{test.title}, exact"] for name, test in BESIDE_WL.items()],
        "structural": list(STRUCTURAL),
        "terms": TERMS,
        "palette": palette.CLASSES,
        "signs": [palette.NEGATIVE, palette.POSITIVE],
        "box": [positions.WIDTH, positions.HEIGHT],
        "limits": {
            "nodes": limits.PAGE_NODES,
            "edges": limits.PAGE_EDGES,
            "models": limits.MODELS,
            "layers": limits.LAYERS,
            "seed": limits.SEED,
            "delta": DELTA_RANGE,
        },
    }
