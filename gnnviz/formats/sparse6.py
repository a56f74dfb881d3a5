"""sparse6: a colon, a graph's size, and then its edges as pairs of one bit b and k bits x.

A current node v starts at 0. Each pair adds b to v; then x > v moves v to x, and otherwise gives
the edge (x, v). NetworkX's reader builds all the declared nodes before any check could run.
"""

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.formats import sixbit
from gnnviz.formats.base import Format, Source
from gnnviz.formats.parts import check_listed
from gnnviz.graphs.build import build
from gnnviz.graphs.graph import Collection, Graph


def _recognise(source: Source) -> bool:
    _, first = next(sixbit.lines(source.head), (0, ""))
    marked = first.startswith(":") and sixbit.CHARACTERS.fullmatch(first[1:])
    return bool(marked) or source.head.lstrip().startswith(">>sparse6<<")


def _bits(n: int) -> int:
    return max((n - 1).bit_length(), 1)


def check(code: str, line: int) -> int:
    if not code.startswith(":") or not sixbit.CHARACTERS.fullmatch(code[1:]):
        raise InputError(f"Line {line} is not sparse6: a colon, then the characters ? to ~.")
    n, body = sixbit.split(code[1:])
    limits.check(n, limits.NODES, "nodes", f"The graph on line {line}")
    check_listed(6 * len(body) // (_bits(n) + 1) - n - 3)
    return n


def decode(code: str, title: str) -> Graph:
    n, body = sixbit.split(code[1:])
    k = _bits(n)
    bits = np.unpackbits(sixbit.sixes(body)[:, None], axis=1)[:, 2:].ravel()
    groups = bits[: len(bits) // (k + 1) * (k + 1)].reshape(-1, k + 1)
    steps, x = np.cumsum(groups[:, 0], dtype=np.int64), groups[:, 1:] @ (1 << np.arange(k)[::-1])
    # v = max(previous v + b, x). Less the steps so far, that is a running maximum.
    after = np.maximum.accumulate(np.concatenate([[0], x - steps]))
    v = after[:-1] + steps
    return build(range(n), np.column_stack([x, v])[(x <= v) & (v < n)], title=title)


def _read(source: Source) -> Collection:
    return sixbit.read(source.text, source.title, check, decode)


FORMATS = (Format("sparse6", "sparse6", _recognise, _read),)
