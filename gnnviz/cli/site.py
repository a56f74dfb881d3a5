"""`site`: the course as pages that need no server."""

import os
from argparse import Namespace
from typing import Any

from gnnviz.api import public as api
from gnnviz.cli import flags, reports


def add_to(commands: Any) -> None:
    summary = "write the gallery, the lessons and your sequences as pages for any static host"
    command = flags.add_command(commands, "site", summary, run)
    command.add_argument("folder", metavar="DIR", help="where to write them")
    command.add_argument("--data", metavar="DIR", help="a folder of your lessons and sequences")
    command.add_argument(
        "--only", action="store_true", help="leave out the built-in lessons and examples"
    )


def run(arguments: Namespace) -> None:
    with reports.progress_bar():
        notes = api.site(arguments.folder, data=arguments.data, only=arguments.only)
    start = os.path.join(arguments.folder, "index.html")
    reports.emit(
        arguments, {"file": start, "notes": notes}, [f"Wrote the site. Open {start}."], notes
    )
