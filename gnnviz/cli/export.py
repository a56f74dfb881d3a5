"""`export`: the board as one HTML file, or as a figure."""

import os
from argparse import ArgumentTypeError, Namespace
from typing import Any

from gnnviz import limits
from gnnviz.api import public as api
from gnnviz.api.export import check_file, is_workspace
from gnnviz.cli import flags, reports
from gnnviz.cli.user_module import models_in


def add_to(commands: Any) -> None:
    summary = "write the board as one interactive HTML file, or as a figure"
    command = flags.add_command(commands, "export", summary, run, flags.ABOUT_GRAPHS)
    command.add_argument("graph", metavar="GRAPH", help="or a workspace file from the app")
    command.add_argument("other", metavar="GRAPH", nargs="?")
    command.add_argument(
        "-o", "--output", metavar="FILE", required=True, help=".html, .svg, .png, or .tex for TikZ"
    )
    command.add_argument("--layers", type=int, help="default: one past WL's stable round, 3 to 12")
    command.add_argument(
        "--round",
        type=_round,
        metavar="K",
        help="the round to show, or for a figure, all (default: the first in which WL tells them "
        "apart, or else the last)",
    )
    command.add_argument(
        "--hide-answer", action="store_true", help="hide the verdicts; a figure then has none"
    )
    flags.add_comparison(command)


def _round(text: str) -> int | str:
    if not (text.isdecimal() or text == "all"):
        raise ArgumentTypeError(f"expected a round's number or all, not {text!r}")
    return text if text == "all" else int(text)


def run(arguments: Namespace) -> None:
    check_file(file := arguments.output)
    limits.check_network(arguments.layers, arguments.seed)
    models = models_in(arguments.model or [], arguments.weights)
    options = flags.values(arguments, "seed", "device") | flags.features_and_layers(arguments)
    with reports.spinner("Exporting"):
        stored = is_workspace(arguments.graph)
        graphs: list[Any] = (
            [arguments.graph, arguments.other] if stored else flags.graphs_in(arguments)
        )
        a, b = [*graphs, None][:2]
        options |= {"direction": arguments.direction, "simple": arguments.simple}
        view = {"nodes": arguments.pair, "round": arguments.round, "hidden": arguments.hide_answer}
        notes = api.export(file, a, b, models or None, **view, **options)
    size = os.path.getsize(file)
    record = {"file": file, "bytes": size, "notes": notes}
    reports.emit(arguments, record, [f"Wrote {file} ({size / 1000:,.0f} KB)."], notes)
