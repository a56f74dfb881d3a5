"""Classes, embeddings, predictions and a race's metrics as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from gnnviz import limits
from gnnviz.architectures import distinct_titles
from gnnviz.exports.picture import Column
from gnnviz.graphs.features import show
from gnnviz.graphs.graph import Graph
from gnnviz.graphs.skeletons import is_molecule
from gnnviz.training.predictions import Predicted, Units
from gnnviz.training.records import History
from gnnviz.training.splits import PARTS

if TYPE_CHECKING:
    from gnnviz.embeddings.forward import ForwardPass

_FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]{0,100}+[-=+@'－＝＋＠\s"])""")
_NEGATIVE = re.compile(r"-\d+(\.\d+)?")  # a class such as -1, which is no formula
_NUMBER_BYTES = 20  # about what a float64 takes when written in full


def colours_csv(graphs: Sequence[Graph], columns: Sequence[Column]) -> bytes:
    """A column for each round of each model. Classes are numbered from 1, as on screen."""
    headings = [as_text(f"{c.title}, round {k}") for c in columns for k in range(len(c.numbers))]
    _check(4 * len(headings) * sum(map(len, graphs)))
    classes = [(numbers + 1).tolist() for column in columns for numbers in column.numbers]
    rows = ([*node, *own] for node, *own in zip(_nodes(graphs), *classes, strict=True))
    return as_csv([*_headings(graphs), *headings], rows)


def embeddings_csv(graphs: Sequence[Graph], done: "ForwardPass") -> bytes:
    """A row for each node in each layer. Layer 0 is the input, which has a length of its own.

    It holds the numbers as they were given. If the model scales them, a last column says how.
    """
    from gnnviz.embeddings import inputs  # it imports torch, which the other tables do not need

    widths = [level.rows.shape[1] for level in done.levels]
    scaling = inputs.input_scaling(done).spelled("h{}")
    note = f"Layer 1 reads {', '.join(scaling)}" if scaling else ""
    _check((_NUMBER_BYTES * sum(widths) + len(note)) * sum(map(len, graphs)))
    nodes, width = list(_nodes(graphs)), max(widths)

    def rows() -> Iterator[list[object]]:
        for layer, level in enumerate([inputs.unscaled(done), *done.levels[1:]]):
            rest = [""] * (width - widths[layer]) + ["" if layer else note] * bool(note)
            vectors = [[*map(repr, row), *rest] for row in level.rows.tolist()]
            for node, own in zip(nodes, level.classes.tolist(), strict=True):
                yield [*node, layer, *vectors[own]]

    headings = [*_headings(graphs), "layer", *(f"h{i}" for i in range(width))]
    return as_csv(headings + ["scaling"] * bool(note), rows())


def metrics_csv(history: History) -> bytes:
    """A race: one row for each repeat, epoch, model and split."""
    first, titles = history.overviews[0], distinct_titles(history.plan.models)
    errors = ["log10_mse", *(as_text(f"log10_mse {name}") for name in first.targets), "rmse", "mae"]
    rows = (
        [
            *(epoch.repeat + 1, epoch.number, model + 1, titles[model], split),
            *(score.loss, score.value, *score.errors),
            *(() if first.classes else (score.rmse, score.mae)),
        ]
        for epoch in history.epochs
        for model, scores in enumerate(epoch.scores)
        for split, score in (scores or {}).items()
    )
    headings = ["repeat", "epoch", "model", "name", "split", "loss"]
    return as_csv([*headings, *(["accuracy"] if first.classes else errors)], rows, "utf-8")


def predictions_csv(units: Units, predicted: Predicted, unseen: Sequence[str] = ()) -> bytes:
    """A row a graph or node, and with several targets a row for each of those."""
    several, any_unseen = len(units.targets) > 1, any(unseen)

    def cell(value: float) -> object:
        own = units.spell(value)
        return as_text(own) if isinstance(own, str) and not _NEGATIVE.fullmatch(own) else own

    headings = ["line", "name", "split", "target", "prediction"]
    headings += ["probability"] * bool(units.classes) + ["of"] * several + ["unseen"] * any_unseen
    truths, values = units.truth.tolist(), predicted.values.tolist()
    rows = (
        [
            *(units.lines[row] or None, as_text(name), (*PARTS, "")[predicted.parts[row]]),
            *(cell(truth), cell(value)),
            *[float(predicted.confidence[row])] * bool(units.classes),
            *([as_text(units.targets[k])] if several else ()),
            *([as_text(unseen[row])] if any_unseen else ()),
        ]
        for row, name in enumerate(units.names)
        for k, (truth, value) in enumerate(zip(truths[row], values[row], strict=True))
    )
    return as_csv(headings, rows, "utf-8" if "".join(units.names).isascii() else "utf-8-sig")


def _check(size: int) -> None:
    limits.check(size, limits.TABLE_BYTES, "bytes or so", "The table")


def _headings(graphs: Sequence[Graph]) -> list[str]:
    return ["graph", "node", *["molecule", "atom"] * any(map(is_molecule, graphs))]


def _nodes(graphs: Sequence[Graph]) -> Iterator[list[str]]:
    width = len(_headings(graphs))
    for letter, graph in zip("AB", graphs, strict=False):
        atoms = graph.node_attributes.get("label", [None] * len(graph))
        for name, atom in zip(graph.names, atoms, strict=True):
            yield [letter, *map(as_text, [name, graph.title, show(atom)][: width - 1])]


def as_text(name: str) -> str:
    """A spreadsheet runs a cell that starts as a formula does, unless an apostrophe comes first.

    In some locales it also starts a cell after a semicolon, a tab or a line break.
    """
    return _FORMULA.sub("'", name)


def as_csv(
    headings: list[str], rows: Iterable[Sequence[object]], encoding: str = "utf-8-sig"
) -> bytes:
    """The byte-order mark makes Excel read UTF-8."""
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(headings)
    writer.writerows(rows)
    return file.getvalue().encode(encoding)
