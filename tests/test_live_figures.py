"""What is drawn while a race runs."""

import plotly.graph_objects as go
import pytest

from gnnviz.studies.training.race import Race
from gnnviz.studies.training.records import History
from gnnviz.views.train import curves, live
from tests.support.training import plan_of


def test_the_live_view_is_in_the_targets_own_units():
    running = Race(plan_of("multitask", "gin", depth=1))
    running.step()
    assert running.runners[0].view.points[:, 0].min() > 1  # a spectral radius


@pytest.mark.parametrize("name", ["hubs", "karate", "neighbour-max"])
def test_plotly_accepts_the_live_figures(name):
    plan = plan_of(name, "gin", epochs=1, repeats=2)
    race, history = Race(plan), History(plan)
    while not race.finished:
        history.epochs.append(race.step())
    history.views = [runner.view for runner in race.runners]
    for figure in (curves.curves(history, "test"), live.panels(history)):
        checked = go.Figure(figure).to_plotly_json()
        assert len(checked["data"]) == len(figure["data"]) > 0
        assert not any(
            isinstance(axis.get("title"), str)
            for axis in figure["layout"].values()
            if isinstance(axis, dict)
        )
