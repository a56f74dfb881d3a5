"""`predict`: apply a saved model to other graphs."""

from argparse import Namespace
from typing import Any

from gnnviz.api import public as api
from gnnviz.api.inputs import check_folder
from gnnviz.cli import flags
from gnnviz.cli.reports import aligned, emit, progress_bar, record_of
from gnnviz.cli.user_module import models_in
from gnnviz.errors import counted


def add_to(commands: Any) -> None:
    summary = "apply a saved model to the graphs of a file"
    command = flags.add_command(commands, "predict", summary, run)
    command.add_argument("saved", metavar="SAVED", help="a model from train --save, or the app")
    command.add_argument("graph", metavar="GRAPH", help="a file, a folder or a name")
    about = "for the weights of your own module: FILE.py:NAME, as it was given to train"
    command.add_argument("--model", metavar="M", help=about)
    command.add_argument("--predictions", metavar="FILE", help="write them all, as CSV")
    flags.add_device(command)
    flags.add_reading(command)


def run(arguments: Namespace) -> None:
    if arguments.predictions:
        check_folder(arguments.predictions)
    module = arguments.model and models_in([arguments.model], None)[0]
    with progress_bar():
        options = {"model": module, "device": arguments.device, **flags.reading(arguments)}
        done = api.predict(arguments.saved, arguments.graph, **options)
    if arguments.predictions:
        done.save(arguments.predictions)
        lines = [f"Wrote {counted(len(done.names), 'prediction')} to {arguments.predictions}."]
    else:
        lines = _table(done)
    record = {name: value for name, value in record_of(done).items() if name != "splits"}
    emit(arguments, record, lines, done.notes)


def _table(done: api.Predictions) -> list[str]:
    columns = {
        "line": done.lines,
        "name": done.names,
        "prediction": done.predictions,
        "target": [None if isinstance(target, list) else target for target in done.targets],
        "similarity": [None if value is None else f"{value:.2f}" for value in done.similarity],
        "": ["far from training" if far else None for far in done.far],
    }
    texts = {heading: list(map(_shown, column)) for heading, column in columns.items()}
    used = {heading: cells for heading, cells in texts.items() if any(cells)}
    return aligned([list(used), *map(list, zip(*used.values(), strict=True))])


def _shown(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    return "" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)
