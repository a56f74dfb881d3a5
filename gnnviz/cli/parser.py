"""The commands and their flags."""

import csv
import re
import sys
from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace
from typing import Any, NoReturn

from gnnviz import __version__
from gnnviz.cli import aggregate, census, doctor, export, layer, reports, serve, train
from gnnviz.comparison.methods import EXACT
from gnnviz.formats import FORMATS
from gnnviz.formats.reading import SEPARATORS
from gnnviz.gallery import EXAMPLES
from gnnviz.graphs.direction import DIRECTIONS
from gnnviz.graphs.features import BUILT_IN
from gnnviz.graphs.named import NAMED
from gnnviz.models.architectures import PRESETS
from gnnviz.studies.census.catalogue import COLLECTIONS
from gnnviz.studies.training.catalogue import TASKS

_GRAPHS = (
    "GRAPH is a file, a TU folder or zip, - for standard input, or a name; GRAPH@N picks graph N, "
    f"from 0. Names: p4, c6, k5, c3+c3 and the like; {'; '.join(NAMED)}. "
    f"Gallery examples, as NAME@0 and NAME@1: {', '.join(EXAMPLES)}."
)
_OWN = "your own torch module, as FILE.py:NAME"


class _Last(Action):
    """A flag that takes one value. Given twice, it says that the last one counts."""

    def __call__(self, _: Any, namespace: Namespace, value: Any, flag: str | None = None) -> None:
        given = vars(namespace).setdefault("given", set())
        if self.dest in given:
            print(f"gnnviz: {flag} takes one value, so the last is used.", file=sys.stderr)
        given.add(self.dest)
        setattr(namespace, self.dest, value)


class _Parser(ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("action", None, _Last)

    def _parse_optional(self, arg_string: str) -> Any:
        """-@N is a graph of standard input and -1,2 a multiset, not flags."""
        return (
            None
            if re.match(r"-[@.\d]|-inf|-nan", arg_string, re.I)
            else super()._parse_optional(arg_string)
        )

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def make_parser() -> ArgumentParser:
    parser = _Parser(
        prog="gnnviz",
        description="See what a graph neural network can and cannot tell apart, and why. "
        "With no command, open the app.",
    )
    parser.add_argument("--version", action="version", version=f"gnnviz {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    app = commands.add_parser("serve", help="open the app", allow_abbrev=False)
    app.add_argument(
        "--host",
        nargs="?",
        default="127.0.0.1",
        const="0.0.0.0",
        help="the address to listen on (default: this machine only; with no value: every one)",
    )
    app.add_argument("--port", type=int, help="default: the first free one from 8501")
    app.add_argument("--no-browser", action="store_true", help="do not open a browser")
    app.add_argument("--data", metavar="DIR", help="a folder of data sets and lessons to offer")
    app.add_argument(
        "--public-url",
        metavar="URL",
        help="the address that others reach the app at, for links and QR codes",
    )
    app.add_argument(
        "--embeddable",
        action="store_true",
        help="let uploads work in another site's frame; this needs HTTPS",
    )
    app.add_argument("--device", default="auto", help="auto (default), cpu, cuda, cuda:N or mps")
    app.set_defaults(run=serve.run)

    def report(name: str, summary: str) -> ArgumentParser:
        command = commands.add_parser(
            name, help=summary, description=summary, epilog=_GRAPHS, allow_abbrev=False
        )
        command.add_argument("graph", metavar="GRAPH")
        command.add_argument("--json", action="store_true", help="print one JSON object")
        command.set_defaults(run=getattr(reports, name))
        return command

    info = report("info", "say what a file holds")
    wl = report("wl", "run WL refinement on one graph or two")
    wl.add_argument("other", metavar="GRAPH", nargs="?")
    wl.add_argument("--layers", type=int, help="stop after this many rounds (default: when stable)")
    compare = report("compare", "say whether a model tells two graphs apart, and if not, why not")
    compare.add_argument("other", metavar="GRAPH", nargs="?")
    compare.add_argument("--layers", type=int, help="default: one past WL's stable round, 3 to 12")

    training, predicting, auditing = _learning(commands)
    counting = _census(commands)
    exporting = export.add_export(commands, _GRAPHS)
    export.add_site(commands)
    presets = f"{', '.join(PRESETS)}, or agg:A for any aggregator A"
    own = f"{presets}; or {_OWN}"
    for command, about in ((compare, own), (exporting, own), (training, presets)):
        about += " (default: gin). Repeat it for several."
        command.add_argument("--model", action="append", metavar="M", help=about)
    for command in (compare, exporting):
        about = "compare two nodes: U of the first graph, and V of the second or the same"
        command.add_argument("--pair", type=_pair, metavar="U,V", help=about)
    for command in (compare, counting, exporting):
        command.add_argument(
            "--weights",
            action="append",
            metavar="FILE",
            help="your module's state_dict, as safetensors; once for each module",
        )
    for command in (info, training, auditing):
        command.add_argument(
            "--task",
            choices=["classes", "numbers"],
            help="what the target is (default: as it looks)",
        )
    for command in (compare, training, counting, exporting):
        command.add_argument("--seed", type=int, default=0, help="default: 0")
        command.add_argument(
            "--device", default="auto", help="auto (default), cpu, cuda, cuda:N or mps"
        )
    for command in (wl, compare, training, auditing, counting, exporting):
        about = f"{', '.join(BUILT_IN)}; chemistry, for molecules; or attributes: A, A,B,C or 'w*'"
        command.add_argument("--features", help=about)
        command.add_argument("--edge-labels", metavar="ATTRIBUTE", help="an edge attribute")
    for command in (info, wl, compare, training, predicting, auditing, counting, exporting):
        _reading(command)

    _reading(layer.add_to(commands, _GRAPHS))

    aggregate.add_to(commands)

    summary = "check this machine's workers and devices, and say what to do about a failure"
    checks = commands.add_parser("doctor", help=summary, description=summary, allow_abbrev=False)
    checks.add_argument("--json", action="store_true", help="print one JSON object")
    checks.set_defaults(run=doctor.run)
    return parser


def _learning(commands: Any) -> list[ArgumentParser]:
    made = []
    for name, summary, run in (
        ("train", "train a model, and set it against the WL ceiling and baselines", train.run),
        ("predict", "apply a saved model to the graphs of a file", train.predict),
        ("audit", "find a data set's duplicates, and what models cannot fit", train.audit),
    ):
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.add_argument("--json", action="store_true", help="print one JSON object")
        command.set_defaults(run=run)
        made.append(command)
    training, predicting, auditing = made
    built_in = ", ".join(name for name, entry in TASKS.items() if entry.make)
    for command in (training, auditing):
        command.add_argument(
            "collection",
            metavar="COLLECTION",
            help=f"a TU set, a table with targets, one graph with --target, or {built_in}",
        )
        command.add_argument("--layers", type=int, help="the depth (default: the task's own)")
        about = "random, scaffold or a column (default: the data's own split, or else random)"
        command.add_argument("--split", help=about)
    for flag, kind, about in (
        ("--epochs", int, "default: the task's own, as for the next four"),
        ("--learning-rate", float, "of Adam; it falls to 0 along a half cosine"),
        ("--batch-size", int, "graphs a step"),
        ("--dropout", float, "the share of each layer's output that is dropped"),
        ("--weight-decay", float, "Adam's L2 penalty"),
    ):
        training.add_argument(flag, type=kind, help=about)
    repeats = training.add_mutually_exclusive_group()
    repeats.add_argument("--folds", type=int, help="cross-validate with this many folds")
    repeats.add_argument("--seeds", type=int, help="repeat with this many seeds")
    training.add_argument("--no-kernel", action="store_true", help="skip the WL kernel's baseline")
    training.add_argument(
        "--save", metavar="FILE", help="write the (first) trained model, as safetensors"
    )
    predicting.add_argument("saved", metavar="SAVED", help="a model from train --save, or the app")
    predicting.add_argument("graph", metavar="GRAPH", help="a file, a folder or a name")
    predicting.add_argument("--device", default="auto", help="as for train")
    for command in (training, predicting):
        command.add_argument("--predictions", metavar="FILE", help="write them all, as CSV")
    about = "a preset (default: gin, pna, gcn-sym and gat). Repeat it for several."
    auditing.add_argument("--model", action="append", metavar="M", help=about)
    auditing.add_argument("--seed", type=int, default=0, help="of the split (default: 0)")
    return made


def _reading(command: ArgumentParser) -> None:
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
    """A name that holds a comma goes in double quotes."""
    names = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    if len(names) != 2:
        raise ArgumentTypeError(f"expected two nodes' names, as in 0,3, not {text!r}")
    return names[0], names[1]


def _line(text: str) -> int:
    if not (text.isdecimal() or text.lower() == "none"):
        raise ArgumentTypeError(f"expected a line's number or none, not {text!r}")
    return int(text) if text.isdecimal() else 0


def _census(commands: Any) -> ArgumentParser:
    summary = "count the pairs of a collection's graphs that a method cannot tell apart"
    command: ArgumentParser = commands.add_parser(
        "census", help=summary, description=summary, allow_abbrev=False
    )
    names = [*COLLECTIONS, *(name for name, entry in TASKS.items() if entry.make)]
    command.add_argument(
        "collection",
        metavar="COLLECTION",
        nargs="+",
        help=f"a file of many graphs, a TU folder or zip, or {', '.join(dict.fromkeys(names))}. "
        "Several make one table, and COLLECTION:pairs is --pairs for that one alone.",
    )
    command.add_argument(
        "-o",
        "--output",
        action="append",
        metavar="FILE",
        help="write the table as .csv, .md or .tex, or its figure as .svg",
    )
    command.add_argument(
        "--method",
        action="append",
        help=f"{', '.join(EXACT)}, a preset M ({', '.join(PRESETS)}, or agg:A), ideal:M, or {_OWN} "
        "(default: wl). Repeat it for several.",
    )
    command.add_argument(
        "--pairs", action="store_true", help="compare graphs 2i and 2i+1, instead of all pairs"
    )
    command.add_argument(
        "--layers", type=int, help="default: until stable; for a network, as in compare"
    )
    command.add_argument("--json", action="store_true", help="print one JSON object")
    command.set_defaults(run=census.run)
    return command
