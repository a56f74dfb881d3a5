"""The views that run in the browser. Each is imported when it is first asked for."""

from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import Any

from gnnviz.figures.markup import paragraph
from gnnviz.views.shell.view import Panel, View
from gnnviz.website.engine.imports import THE_APP

PLACES = {
    "aggregators": "gnnviz.views.aggregators.view:AGGREGATORS",
    "scalers": "gnnviz.views.scalers.view:SCALERS",
    "by-hand": "gnnviz.views.by_hand.view:BY_HAND",
    "lessons": "gnnviz.lessons.view:LESSONS",
    "load": "gnnviz.views.load.view:LOAD",
    "models": "gnnviz.views.dialogs.models:MODELS",
    "share": "gnnviz.views.dialogs.share:SHARE",
    "export": "gnnviz.views.dialogs.export:EXPORT",
}
# Tabs that need gradients or long jobs, and what each does.
_ONLY_IN_THE_APP = {
    "aggregators": {
        "census": "Counting over a whole collection",
        "race": "Training",
        "grid": "Training",
        "scores": "The scoreboard includes training, which",
    },
    "scalers": {"depth": "Following gradients through the layers"},
}


def runs(view: str, panel: str | None) -> bool:
    return view == "explore" or (view in PLACES and panel not in _ONLY_IN_THE_APP.get(view, {}))


@cache
def view_named(name: str) -> View[Any]:
    """The app's own view. A tab that cannot run here says so."""
    module, attribute = PLACES[name].split(":")
    view: View[Any] = getattr(import_module(module), attribute)
    missing = _ONLY_IN_THE_APP.get(name, {}).items()
    notices = {tab: _saying(view.tabs[tab], f"{work} {THE_APP}") for tab, work in missing}
    return replace(view, tabs={**view.tabs, **notices})


def _saying(panel: Panel[Any], words: str) -> Panel[Any]:
    return replace(panel, answers=lambda state, host: [paragraph(words, "needs-app")], dials=None)
