"""`wl`: WL refinement of one graph or two."""

from argparse import Namespace
from typing import Any

from gnnviz.api import public as api
from gnnviz.cli import flags
from gnnviz.cli.reports import emit, graph_lines, mapping_lines, record_of, spinner

_MOST_ROUNDS = 40  # that are listed for people


def add_to(commands: Any) -> None:
    summary = "run WL refinement on one graph or two"
    command = flags.add_command(commands, "wl", summary, run, flags.ABOUT_GRAPHS)
    command.add_argument("graph", metavar="GRAPH")
    command.add_argument("other", metavar="GRAPH", nargs="?")
    about = "stop after this many rounds (default: when stable)"
    command.add_argument("--layers", type=int, help=about)
    flags.add_features(command)
    flags.add_reading(command)


def run(arguments: Namespace) -> None:
    with spinner("Refining"):
        graphs = flags.graphs_in(arguments)
        result = api.wl(*graphs, **flags.features_and_layers(arguments))
    record = record_of(result)
    if len(graphs) == 1:
        del record["separated_at"], record["isomorphic"], record["differs_in"], record["mapping"]
    counts = list(map(str, result.classes))
    if len(counts) > _MOST_ROUNDS:
        counts[_MOST_ROUNDS - 1 :] = ["…", f"{counts[-1]} in round {len(counts) - 1}"]
    classes = f"Classes from round 0: {', '.join(counts)}"
    emit(
        arguments,
        record,
        [*graph_lines(graphs), classes, result.message, *mapping_lines(result)],
        result.notes,
    )
