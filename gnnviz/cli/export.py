"""`export` and `site`: files that need no server."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

from gnnviz import limits
from gnnviz.api import public as api
from gnnviz.api.export import check_file, is_workspace
from gnnviz.cli import reports
from gnnviz.cli.user_module import models_in


def add_export(commands: Any, epilog: str) -> ArgumentParser:
    """Without the flags that it shares with `compare`."""
    summary = "write the board as one interactive HTML file, or as a figure"
    command: ArgumentParser = commands.add_parser(
        "export", help=summary, description=summary, epilog=epilog, allow_abbrev=False
    )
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
    command.add_argument("--json", action="store_true", help="print one JSON object")
    command.set_defaults(run=export)
    return command


def add_site(commands: Any) -> None:
    summary = "write the gallery, the lessons and your sequences as pages for any static host"
    command = commands.add_parser("site", help=summary, description=summary, allow_abbrev=False)
    command.add_argument("folder", metavar="DIR", help="where to write them")
    command.add_argument("--data", metavar="DIR", help="a folder of your lessons and sequences")
    command.add_argument(
        "--only", action="store_true", help="leave out the built-in lessons and examples"
    )
    command.add_argument("--json", action="store_true", help="print one JSON object")
    command.set_defaults(run=site)


def _round(text: str) -> int | str:
    if not (text.isdecimal() or text == "all"):
        raise ArgumentTypeError(f"expected a round's number or all, not {text!r}")
    return text if text == "all" else int(text)


def export(arguments: Namespace) -> None:
    check_file(file := arguments.output)
    limits.check_network(arguments.layers, arguments.seed)
    models = models_in(arguments.model or [], arguments.weights, arguments.seed)
    options = {"seed": arguments.seed, "device": arguments.device, **reports.shared(arguments)}
    with reports.spinner("Exporting"):
        stored = is_workspace(arguments.graph)
        graphs: list[Any] = (
            [arguments.graph, arguments.other] if stored else reports.graphs_in(arguments)
        )
        a, b = [*graphs, None][:2]
        options |= {"direction": arguments.direction, "simple": arguments.simple}
        view = {"nodes": arguments.pair, "round": arguments.round, "hidden": arguments.hide_answer}
        notes = api.export(file, a, b, models or None, **view, **options)
    size = os.path.getsize(file)
    record = {"file": file, "bytes": size, "notes": notes}
    reports.emit(arguments, record, [f"Wrote {file} ({size / 1000:,.0f} KB)."], notes)


def site(arguments: Namespace) -> None:
    with reports.progress_bar():
        notes = api.site(arguments.folder, data=arguments.data, only=arguments.only)
    start = os.path.join(arguments.folder, "index.html")
    reports.emit(
        arguments, {"file": start, "notes": notes}, [f"Wrote the site. Open {start}."], notes
    )
