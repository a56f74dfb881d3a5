"""What graph6 and sparse6 share: one graph a line, six bits a character, and the size first."""

import re
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.formats.parts import numbered
from gnnviz.formats.text import numbered_lines
from gnnviz.graphs.graph import Collection, Graph

CHARACTERS = re.compile(r"[?-~]++")


def lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in numbered_lines(text, ("#",)):
        if bare := line.strip().removeprefix(">>graph6<<").removeprefix(">>sparse6<<"):
            yield number, bare


def split(code: str) -> tuple[int, str]:
    """The number of nodes, and the rest of the line."""
    start, end = (2, 8) if code.startswith("~~") else (1, 4) if code.startswith("~") else (0, 1)
    n = 0
    for character in code[start:end].ljust(end - start, "~"):
        n = 64 * n + ord(character) - 63
    return n, code[end:]


def sixes(body: str) -> NDArray[np.uint8]:
    return np.frombuffer(body.encode(), np.uint8) - np.uint8(63)


def read(
    text: str, title: str, check: Callable[[str, int], int], decode: Callable[[str, str], Graph]
) -> Collection:
    """`check` refuses a bad line, or gives its number of nodes. Graphs are decoded later."""
    limits.check(
        text.rstrip().count("\n") - text.count("\n\n"), limits.GRAPHS, "graphs", "The file"
    )
    codes, total = [], 0
    for number, line in lines(text):
        total += check(line, number)
        limits.check(total, limits.COLLECTION_NODES, "nodes or more", "The file")
        codes.append(line)
    if not codes:
        raise InputError("There is a header, but no graph.")
    limits.check(len(codes), limits.GRAPHS, "graphs", "The file")
    return Collection(title, len(codes), partial(make, decode, codes, title))


def make(decode: Callable[[str, str], Graph], codes: list[str], title: str, index: int) -> Graph:
    return decode(codes[index], numbered(title, index, len(codes)))
