"""Classes, embeddings, predictions and a race's metrics as CSV."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from gnnviz import limits
from gnnviz.exports.picture import Column
from gnnviz.graphs.features import show
from gnnviz.graphs.graph import Floats, Graph, InputRows
from gnnviz.graphs.skeletons import is_molecule
from gnnviz.models.architectures import distinct_titles
from gnnviz.studies.training.predictions import Predicted, Units
from gnnviz.studies.training.records import History
from gnnviz.studies.training.splits import PARTS

if TYPE_CHECKING:
    from gnnviz.models.embeddings.forward import ForwardPass

_FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]{0,100}+[-=+@'－＝＋＠\s"])""")
_NEGATIVE = re.compile(r"-\d+(\.\d+)?")  # a class such as -1, which is no formula
_NUMBER_BYTES = 20  # about what a float64 takes when written in full


def colours_csv(graphs: Sequence[Graph], columns: Sequence[Column]) -> bytes:
    """A column for each round of each model. Classes are numbered from 1, as on screen."""
    headings = [as_text(f"{c.title}, round {k}") for c in columns for k in range(len(c.numbers))]
    _check(4 * len(headings) * sum(map(len, graphs)))
    classes = [(numbers + 1).tolist() for column in columns for numbers in column.numbers]
    rows = ([*node, *by_round] for node, *by_round in zip(_nodes(graphs), *classes, strict=True))
    return as_csv([*_headings(graphs), *headings], rows)


def embeddings_csv(graphs: Sequence[Graph], done: "ForwardPass") -> bytes:
    """A row for each node in each layer. Layer 0 is the input, which has a length of its own.

    It holds the numbers as they were given. If the model scales them, a last column says how.
    """
    # This imports torch, which the other tables do not need.
    from gnnviz.models.embeddings import inputs

    widths = [level.rows.shape[1] for level in done.levels]
    formulas = inputs.input_scaling(done).spelled("h{}")
    note = f"Layer 1 reads {', '.join(formulas)}" if formulas else ""
    _check((_NUMBER_BYTES * sum(widths) + len(note)) * sum(map(len, graphs)))
    nodes, width = list(_nodes(graphs)), max(widths)

    def rows() -> Iterator[list[object]]:
        for layer, level in enumerate([inputs.unscaled(done), *done.levels[1:]]):
            rest = [""] * (width - widths[layer])
            if note:
                rest.append("" if layer else note)
            vectors = [[*map(repr, row), *rest] for row in level.rows.tolist()]
            for node, number in zip(nodes, level.classes.tolist(), strict=True):
                yield [*node, layer, *vectors[number]]

    headings = [*_headings(graphs), "layer", *(f"h{i}" for i in range(width))]
    return as_csv([*headings, "scaling"] if note else headings, rows())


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
    """A row for every row of the user's table, in its order, or else for each graph or node.

    Several targets get two columns each beside a table, and otherwise a row each.
    """
    count, several = len(units.names), len(units.targets) > 1
    given = units.rows or InputRows(units.lines.tolist(), range(count))
    unlisted = sorted(set(range(count)) - set(given.places))  # nodes that only edges name
    beside = several and bool(given.keys)

    def cells(values: Floats) -> list[object]:
        spelled = map(units.spell, values.tolist())
        return [
            as_text(v) if isinstance(v, str) and not _NEGATIVE.fullmatch(v) else v for v in spelled
        ]

    def results(task: int) -> dict[str, Sequence[object]]:
        """The columns about one target, with a cell for each graph or node."""
        suffix = f" {units.targets[task]}" if beside else ""
        columns: dict[str, Sequence[object]] = {
            "split": [(*PARTS, "")[part] for part in predicted.parts.tolist()],
            f"target{suffix}": cells(units.truth[:, task]),
            f"prediction{suffix}": cells(predicted.values[:, task]),
        }
        if units.classes:
            columns["probability"] = predicted.confidence.tolist()
        if predicted.similarity is not None and predicted.far is not None:
            columns["similarity"] = predicted.similarity.tolist()
            columns["far"] = ["yes" if far else "" for far in predicted.far.tolist()]
        if several and not beside:
            columns["of"] = [as_text(units.targets[task])] * count
        if any(unseen):
            columns["unseen"] = list(map(as_text, unseen))
        return columns

    tables = list(map(results, range(units.truth.shape[1])))
    if beside:
        tables = [{heading: column for table in tables for heading, column in table.items()}]
    keys = {key: column for key, column in given.keys.items() if key not in ("line", "name")}
    places = [*given.places, *unlisted]
    names = [
        units.names[place] if place >= 0 else "".join(given.names[row : row + 1])
        for row, place in enumerate(places)
    ]
    lines = [*given.lines, *[0] * len(unlisted)]
    rows = (
        [
            *(lines[row] or None, as_text(names[row])),
            *(column[place] if place >= 0 else None for column in table.values()),
            *(as_text(column[row]) for column in keys.values()),
        ]
        for row, place in enumerate(places)
        for table in tables
    )
    headings = ["line", "name", *tables[0], *map(as_text, keys)]
    data = as_csv(headings, rows, "utf-8")
    return data if data.isascii() else codecs.BOM_UTF8 + data


def _check(size: int) -> None:
    limits.check(size, limits.TABLE_BYTES, "bytes or so", "The table")


def _headings(graphs: Sequence[Graph]) -> list[str]:
    if any(map(is_molecule, graphs)):
        return ["graph", "node", "molecule", "atom"]
    return ["graph", "node"]


def _nodes(graphs: Sequence[Graph]) -> Iterator[list[str]]:
    width = len(_headings(graphs))
    for letter, graph in zip("AB", graphs, strict=False):
        atoms = graph.node_attributes.get("label", [None] * len(graph))
        for name, atom in zip(graph.names, atoms, strict=True):
            yield [letter, *map(as_text, [name, graph.title, show(atom)][: width - 1])]


def as_text(name: str) -> str:
    """The name, with an apostrophe before whatever a spreadsheet would run as a formula.

    In some locales a spreadsheet also starts a cell after a semicolon, a tab or a line break.
    """
    return _FORMULA.sub("'", name)


def as_csv(
    headings: list[str], rows: Iterable[Sequence[object]], encoding: str = "utf-8-sig"
) -> bytes:
    """The rows as a CSV file. The default encoding has the byte-order mark that Excel needs."""
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(headings)
    writer.writerows(rows)
    return file.getvalue().encode(encoding)
