"""The tabs in which the line-up learns: a race on a task, and a grid of statistics."""

from collections.abc import Sequence
from html import escape

from gnnviz.figures import palette
from gnnviz.figures.markup import numeral, paragraph, row, tag
from gnnviz.figures.plots import LEGEND, Chart, axis, chart
from gnnviz.jobs.background import UnfinishedError
from gnnviz.studies.aggregators import learnability
from gnnviz.studies.aggregators.learnability import LARGER, LEARNED, STATISTICS, TRAINED, Fit, Row
from gnnviz.studies.aggregators.line_up import models
from gnnviz.studies.training.catalogue import TASKS
from gnnviz.studies.training.records import History
from gnnviz.views.aggregators import cards, results
from gnnviz.views.aggregators.state import AggregatorsState
from gnnviz.views.shell import controls as c
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.view import Open, Pane, Panel, Panes, plot
from gnnviz.views.shell.visitor import Seat
from gnnviz.views.train import control, plans, race, setup
from gnnviz.views.train.state import TrainState

_GROUP = "Learning"
_ABOUT_T = "A softmax is the mean at t = 0. It nears the max as t rises, and the min as it falls."


def as_training(state: AggregatorsState, host: Host) -> TrainState:
    """The Train page's state for this race."""
    training = TrainState.of(state.task)
    if state.task in plans.ON_DATA_SETS and state.data_set:
        training = setup.use_data_set(training, host, state.data_set)
    racers = tuple(chosen.learnable if state.learn else chosen for chosen in state.chosen)
    return training.but(models=TASKS[training.task].sized(models(racers)))


def seat_of(host: Host) -> Seat:
    return host.visitor.aggregator_race if host.on_page else host.visitor.lesson_race


def _race(state: AggregatorsState, host: Host) -> Panes:
    tasks = {name: f"Task: {entry.title}" for name, entry in TASKS.items()}
    controls = [c.menu("Task", tasks, c.bind(state, "task"))]
    if state.task in plans.ON_DATA_SETS and host.on_page:
        controls.append(c.load_button(race_on))
    if any(chosen.parameter for chosen in state.chosen):
        controls.append(c.checkbox("Learn t and p", c.bind(state, "learn")))
    if host.on_page:
        about = "With every setting, the predictions and the trained models."
        controls.append(c.button("Open in Train", c.call(open_train), about))
    yield c.row(*controls, paragraph(TASKS[state.task].look_for))
    seat = seat_of(host)
    yield from race.running(as_training(state, host), host, seat, command)
    if seat.training and (curves := _parameters(seat.training.history.snapshot())):
        yield plot(curves) + paragraph(_ABOUT_T, "faint")


def _parameters(history: History) -> Chart | None:
    """Each learned t and p, epoch by epoch."""
    traces = [
        {
            "y": values,
            "name": f"{model + 1}: {name}",
            "mode": "lines",
            "line": {
                "color": palette.MODELS[model],
                "dash": palette.DASHES[layer % len(palette.DASHES)],
            },
        }
        for model in range(len(history.plan.models))
        for layer, (name, values) in enumerate(history.learned(model).items())
    ]
    axes = {
        "xaxis": axis("epoch", range=[0, history.plan.settings.epochs]),
        "yaxis": axis("learned value"),
    }
    return chart(traces, 240, **axes, **LEGEND) if traces and history.done else None


def grid_rows(state: AggregatorsState, host: Host) -> tuple[list[Row], UnfinishedError | None]:
    """The rows that are ready, and the job of the next. One runs at a time, to spare workers."""
    rows = []
    for place in range(len(state.line_up)):
        try:
            rows.append(results.grid_row(state, host, place))
        except UnfinishedError as unfinished:
            return rows, unfinished
    return rows, None


def _fit(fit: Fit) -> str:
    kind, mark = (
        ("extrapolates", "✓✓")
        if fit.extrapolates
        else ("learned", "✓")
        if fit.learned
        else ("missed", "✗")
    )
    errors = tag("small", f"{numeral(fit.trained)} → {numeral(fit.larger)}")
    return tag("td", tag("b", mark), errors, class_=kind)


def _grid(state: AggregatorsState, host: Host) -> Panes:
    rows, unfinished = grid_rows(state, host)
    lines = [row(["Can it learn the neighbours'…", *STATISTICS], "th")]
    for place, chosen in enumerate(state.chosen):
        found = rows[place] if rows[place:] else Row(chosen, error="…")
        cells = "".join(map(_fit, found.fits)) or tag(
            "td", escape(found.error), colspan=len(STATISTICS)
        )
        lines.append(tag("tr", tag("td", cards.title(place, chosen)), cells))
    key = (
        f"✓ It learned the statistic on {TRAINED[0]} to {TRAINED[1]} neighbours: its error is at "
        f"most {LEARNED:.0%} of the variance. ✓✓ That also holds on {LARGER[0]} to {LARGER[1]} "
        "neighbours, which it never saw. The small figures are those two errors. A ✗ is one failed "
        "training, and no proof."
    )
    yield tag("table", *lines, class_="line-up learnability") + paragraph(key, "faint")
    if unfinished:
        raise unfinished
    for place, found in enumerate(rows):
        if found.paths:
            name = found.paths[0].parameter
            heading = tag(
                "h3", cards.title(place, found.aggregator), f": {name}, as it alone is fitted"
            )
            yield Pane(heading + plot(_paths(found.paths)), 6)
    if any(found.paths for found in rows):
        yield paragraph(f"{_ABOUT_T} A power mean is the mean at p = 1.", "faint")


def _paths(paths: Sequence[learnability.Path]) -> Chart:
    shown = [path for path in paths if path.statistic in ("max", "mean", "min")]
    traces = [
        {
            "y": path.values,
            "name": f"to the {path.statistic}",
            "line": {"color": colour, "dash": dash},
        }
        for path, colour, dash in zip(shown, palette.SERIES, palette.DASHES, strict=False)
    ]
    return chart(traces, 260, xaxis=axis("step"), yaxis=axis(paths[0].parameter), **LEGEND)


def command(state: AggregatorsState, host: Host, command: control.Command) -> None:
    planned = race.plan_or_fault(as_training(state, host), host)[0]
    control.carry_out(command, seat_of(host), host, planned)


def race_on(state: AggregatorsState, host: Host, key: str) -> AggregatorsState:
    return state.but(data_set=key, task=plans.task_for(host.visitor.data_sets.use(key).collection))


def open_train(state: AggregatorsState, host: Host) -> Open:
    return Open("train", as_training(state, host))


TABS = {
    "race": Panel("A race", _race, group=_GROUP),
    "grid": Panel(
        "What each can learn",
        _grid,
        intro="One layer with each aggregator is trained to give one statistic of a node's "
        "neighbours, each of which holds a random number from 0 to 1.",
        group=_GROUP,
    ),
}
ACTIONS = (command, race_on, open_train)
