"""The flags that several commands share, and their values as keywords of the Python API."""

import csv
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import Any

from gnnviz.formats import FORMATS, Reading
from gnnviz.formats.reading import SEPARATORS
from gnnviz.formats.sources import open_graphs
from gnnviz.gallery import EXAMPLES
from gnnviz.graphs.direction import DIRECTIONS
from gnnviz.graphs.features import BUILT_IN, CHEMISTRY, RICH_CHEMISTRY
from gnnviz.graphs.graph import Graph
from gnnviz.graphs.named import NAMED
from gnnviz.models.architectures import PRESETS
from gnnviz.studies.training.catalogue import TASKS

ABOUT_GRAPHS = (
    "GRAPH is a file, a TU folder or zip, - for standard input, or a name; GRAPH@N picks graph N, "
    f"from 0. Names: p4, c6, k5, c3+c3 and the like; {'; '.join(NAMED)}. "
    f"Gallery examples, as NAME@0 and NAME@1: {', '.join(EXAMPLES)}."
)
ABOUT_PRESETS = f"{', '.join(PRESETS)}, or agg:A for any aggregator A"
ABOUT_MODULES = "your own torch module, as FILE.py:NAME or 'FILE.py:NAME(hidden=64)'"
BUILT_IN_TASKS = [name for name, entry in TASKS.items() if entry.make]


def add_command(
    commands: Any,
    name: str,
    summary: str,
    run: Callable[[Namespace], int | None],
    epilog: str | None = None,
) -> ArgumentParser:
    """A new command, with --json."""
    command: ArgumentParser = commands.add_parser(
        name, help=summary, description=summary, epilog=epilog, allow_abbrev=False
    )
    command.add_argument("--json", action="store_true", help="print one JSON object")
    command.set_defaults(run=run)
    return command


def add_models(command: ArgumentParser) -> None:
    about = f"{ABOUT_PRESETS}; or {ABOUT_MODULES} (default: gin). Repeat it for several."
    command.add_argument("--model", action="append", metavar="M", help=about)
    add_weights(command)


def add_weights(command: ArgumentParser) -> None:
    about = "your module's state_dict, as safetensors; once for each module"
    command.add_argument("--weights", action="append", metavar="FILE", help=about)


def add_pair(command: ArgumentParser) -> None:
    about = "compare two nodes: U of the first graph, and V of the second or the same"
    command.add_argument("--pair", type=_pair, metavar="U,V", help=about)


def add_seed(command: ArgumentParser) -> None:
    command.add_argument("--seed", type=int, default=0, help="default: 0")


def add_device(command: ArgumentParser) -> None:
    command.add_argument(
        "--device", default="auto", help="auto (default), cpu, cuda, cuda:N or mps"
    )


def add_features(command: ArgumentParser) -> None:
    about = (
        f"{', '.join(BUILT_IN)}; {CHEMISTRY} or {RICH_CHEMISTRY}, for molecules; or attributes: "
        "A, A,B,C or 'w*'"
    )
    command.add_argument("--features", help=about)
    command.add_argument("--edge-labels", metavar="ATTRIBUTE", help="an edge attribute")


def add_comparison(command: ArgumentParser) -> None:
    """The flags that say which models compare what."""
    add_models(command)
    add_pair(command)
    add_seed(command)
    add_device(command)
    add_features(command)
    add_reading(command)


def add_task(command: ArgumentParser) -> None:
    about = "what the target is (default: as it looks)"
    command.add_argument("--task", choices=["classes", "numbers"], help=about)


def add_data_set(command: ArgumentParser) -> None:
    """The flags that say what is learnt, which `data_set` reads."""
    about = "a TU set, a table with targets, one graph with --target, or "
    command.add_argument("collection", metavar="COLLECTION", help=about + ", ".join(BUILT_IN_TASKS))
    command.add_argument("--layers", type=int, help="the depth (default: the task's own)")
    about = "random, scaffold or a column (default: the data's own split, or else random)"
    command.add_argument("--split", help=about)
    about = "use the base-10 logarithm of a positive target, and score on that scale"
    command.add_argument("--log-target", action="store_true", help=about)
    add_task(command)
    add_seed(command)
    add_features(command)


def add_reading(command: ArgumentParser) -> None:
    group = command.add_argument_group(
        "reading a file", "All are guessed by default. A COLUMN is a heading, or a number from 1."
    )
    group.add_argument("--format", choices=list(FORMATS), metavar="FORMAT", help=", ".join(FORMATS))
    group.add_argument(
        "--direction",
        choices=DIRECTIONS,
        help="where a node's messages come from: along the arcs into it (default), both ways and "
        "kept apart, or as if undirected. in and both also make a bare edge list directed.",
    )
    group.add_argument("--simple", action="store_true", help="drop loops, and merge parallel edges")
    group.add_argument("--header", type=_line, metavar="LINE", help="the headings' line, or none")
    for flag, value, about in (
        ("--nodes", "FILE", "a table of node attributes"),
        ("--encoding", "NAME", "the text's, such as cp1252, gbk or cp932"),
        ("--sheet", "NAME", "of a workbook"),
        ("--separator", "S", f"{', '.join(SEPARATORS)}, or one character"),
        ("--decimal", "MARK", "point or comma"),
        ("--ends", "FROM,TO", "the columns that hold an edge's ends"),
        ("--molecules", "COLUMN", "the one that holds SMILES or graph6"),
        ("--names", "COLUMN", "the one that names the molecules, or holds a node table's ids"),
        ("--target", "COLUMN", "the one that holds the targets, of graphs or of nodes"),
        ("--missing", "A,B", "the cells that stand for no target or no node, or none"),
        ("--lists", "HOW", "split an edge's end such as bo;cy into nodes, or keep it whole"),
        ("--ids", "HOW", "whether an edge's two columns have shared ids, or separate ones"),
    ):
        group.add_argument(flag, metavar=value, help=about)


def _pair(text: str) -> tuple[str, str]:
    """Two nodes' names. A name that holds a comma goes in double quotes."""
    names = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    if len(names) != 2:
        raise ArgumentTypeError(f"expected two nodes' names, as in 0,3, not {text!r}")
    return names[0], names[1]


def _line(text: str) -> int:
    if not (text.isdecimal() or text.lower() == "none"):
        raise ArgumentTypeError(f"expected a line's number or none, not {text!r}")
    return int(text) if text.isdecimal() else 0


def reading(arguments: Namespace) -> dict[str, Any]:
    """The values of the flags of `add_reading`."""
    return {name: getattr(arguments, name) for name in ("nodes", *vars(Reading()))}


def values(arguments: Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in names}


def features_and_layers(arguments: Namespace) -> dict[str, Any]:
    return values(arguments, "features", "edge_labels", "layers")


def data_set(arguments: Namespace) -> dict[str, Any]:
    """The values of the flags of `add_data_set` and of `add_reading`."""
    chosen = values(arguments, "task", "split", "seed", "log_target")
    return chosen | features_and_layers(arguments) | reading(arguments)


def graphs_in(arguments: Namespace) -> list[Graph]:
    """The one or two graphs that the command names."""
    sources = [source for source in (arguments.graph, arguments.other) if source is not None]
    return open_graphs(sources, **reading(arguments))
