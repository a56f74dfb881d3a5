"""`layer`: layers by hand, with an answer checked or an exercise sheet written."""

from argparse import Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from gnnviz import outputs
from gnnviz.api import public as api
from gnnviz.cli import flags
from gnnviz.cli.reports import aligned, emit
from gnnviz.errors import InputError, quoted
from gnnviz.formats.sources import open_source
from gnnviz.studies.by_hand.exercise import LAYERS
from gnnviz.studies.by_hand.numerals import brief, in_full

_SHEETS = {".tex": api.LayerResult.latex, ".md": api.LayerResult.markdown}


def add_to(commands: Any) -> None:
    summary = "work a layer by hand, in exact numbers: H' = activation(aggregate(H) · W)"
    command = flags.add_command(commands, "layer", summary, run, flags.ABOUT_GRAPHS)
    command.add_argument("graph", metavar="GRAPH")
    for flag, kind, name, about in (
        ("--model", str, "M", f"{', '.join(LAYERS)} or any agg:A (default: gin-0)"),
        ("--x", str, "ROWS", 'the features, a row a node, such as "1 0; 0 1/2"'),
        ("--weights", str, "ROWS", "W, a row for each column of X (default: the identity)"),
        ("--attention", str, "ROWS", "for gat: a row for the sender, and one for the receiver"),
        ("--edge-labels", str, "ATTRIBUTE", "for gcn-sym: the edge attribute that holds weights"),
        ("--activation", str, "NAME", "none (default) or relu"),
        ("--steps", int, "K", "how many times the layer is applied (default: 1)"),
        ("--exercise", int, "SEED", "draw small whole numbers, in place of the matrices"),
        ("--check", str, "ROWS", "mark an answer for the last matrix; exit 1 if any cell is wrong"),
        ("--export", Path, "FILE", "write the exercise and its solution, as .tex or .md"),
    ):
        command.add_argument(flag, type=kind, metavar=name, help=about)
    command.add_argument("--no-solution", action="store_true", help="show and write only the task")
    command.set_defaults(model="gin-0", steps=1)
    flags.add_reading(command)


def run(arguments: Namespace) -> int:
    if (path := arguments.export) and path.suffix.lower() not in _SHEETS:
        raise InputError(f"--export writes .tex or .md, not {quoted(path.name)}.")
    graph = open_source(arguments.graph, **flags.reading(arguments))[1]
    names = ("x", "weights", "attention", "activation", "steps", "exercise", "edge_labels")
    result = api.layer(graph, arguments.model, **{name: getattr(arguments, name) for name in names})
    correct = None if arguments.check is None else result.check(arguments.check)
    lines = _report(result, solved=correct is None and not arguments.no_solution)
    if correct:
        marks = [["right" if cell else "wrong" for cell in row] for row in correct]
        lines += _table("Your answer", result.nodes, marks)
    if path:
        sheet = _SHEETS[path.suffix.lower()](result, not arguments.no_solution)
        outputs.write(path, sheet.encode())
        lines.append(f"Wrote {path}")
    record = {field.name: getattr(result, field.name) for field in fields(result) if field.repr}
    emit(arguments, record | {"correct": correct}, lines, result.notes)
    return int(not all(map(all, correct or ())))


def _table(title: str, names: tuple[str, ...] | None, rows: list[list[str]]) -> list[str]:
    heads = [f"  {name}:" for name in names] if names else [""] * len(rows)
    return [title, *aligned([[head, *row] for head, row in zip(heads, rows, strict=True)])]


def _report(result: api.LayerResult, solved: bool) -> list[str]:
    solution, nodes = result._solution, result.nodes

    def table(
        title: str, names: tuple[str, ...] | None, rows: Any, spell: Any = brief
    ) -> list[str]:
        return _table(title, names, [[spell(x).removeprefix("= ") for x in row] for row in rows])

    exercise = solution.exercise
    lines = [f"{exercise.spec.title} on {exercise.graph.title}", *table("X", nodes, solution.x)]
    if exercise.weights:
        lines += table("W", None, solution.weights)
    if solution.attention is not None:
        lines += table("Attention, for the sender and the receiver", None, solution.attention)
    for k, step in enumerate(solution.steps if solved else (), 1):
        if exercise.weights or exercise.activation != "none":
            lines += table(f"Step {k}, aggregated", nodes, step.aggregated, in_full)
        lines += table(f"After step {k}", nodes, step.after, in_full)
    return lines
