"""The `gnnviz` command."""

import gc
import io
import os
import re
import sys
from argparse import Namespace
from collections.abc import Sequence

from gnnviz.errors import InputError, quoted

_READ = ("graph", "other", "collection", "nodes", "saved", "weights")
_WRITTEN = ("output", "save", "predictions", "export")


def main(argv: Sequence[str] | None = None) -> int:
    # Before NumPy and torch load. Their threads spin while they wait for each other, which on a
    # busy machine makes small graphs tens of times as slow.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    gc.disable()  # loading makes little garbage, and many objects to search for it
    from gnnviz.cli.parser import make_parser

    if argv is None:  # the process is the command's alone, so what is loaded stays to the end
        gc.freeze()
    gc.enable()
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("--") and words[0] not in ("--help", "--version")):
        words.insert(0, "serve")
    if isinstance(sys.stdout, io.TextIOWrapper):  # not every terminal can show every name
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = make_parser().parse_args(words)
    try:
        _spare_the_inputs(arguments)
        return arguments.run(arguments) or 0
    except InputError as error:
        print(f"gnnviz: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _spare_the_inputs(arguments: Namespace) -> None:
    def files(options: Sequence[str]) -> list[str]:
        given = [getattr(arguments, option, None) or [] for option in options]
        names = [str(name) for one in given for name in (one if isinstance(one, list) else [one])]
        bare = [re.sub(r"(@\d+|:pairs)$", "", name) for name in names]
        return list(filter(os.path.isfile, names + bare))

    for written in files(_WRITTEN):
        if any(os.path.samefile(written, read) for read in files(_READ)):
            raise InputError(f"{quoted(written, 200)} is an input, so it is not written over.")
