"""The parser. Each command adds itself, from the module of its name."""

import re
import sys
from argparse import Action, ArgumentParser, Namespace
from typing import Any, NoReturn

from gnnviz import __version__
from gnnviz.cli import (
    aggregate,
    audit,
    census,
    compare,
    doctor,
    export,
    info,
    layer,
    predict,
    serve,
    site,
    train,
    wl,
)

_COMMANDS = (
    serve,
    info,
    wl,
    compare,
    train,
    predict,
    audit,
    census,
    export,
    site,
    layer,
    aggregate,
    doctor,
)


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
    for command in _COMMANDS:
        command.add_to(commands)
    return parser
