"""`compare`: whether models tell two graphs apart, and if not, why not."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

from gnnviz import limits
from gnnviz.api import public as api
from gnnviz.cli import flags
from gnnviz.cli.reports import aligned, emit, graph_lines, joined, mapping_lines, record_of, spinner
from gnnviz.cli.user_module import models_in
from gnnviz.comparison.diagnosis import about_gathered
from gnnviz.errors import InputError, ModuleError, OverflowedError, counted
from gnnviz.models.architectures import ModelSpec, preset

_MOST_NUMBERS = 4  # of an aggregate


def add_to(commands: Any) -> None:
    summary = "say whether a model tells two graphs apart, and if not, why not"
    command = flags.add_command(commands, "compare", summary, run, flags.ABOUT_GRAPHS)
    command.add_argument("graph", metavar="GRAPH")
    command.add_argument("other", metavar="GRAPH", nargs="?")
    command.add_argument("--layers", type=int, help="default: one past WL's stable round, 3 to 12")
    flags.add_comparison(command)


def run(arguments: Namespace) -> None:
    if arguments.other is None and arguments.pair is None:
        raise InputError("Give two graphs, or one graph and two of its nodes, as --pair U,V.")
    limits.check_network(arguments.layers, arguments.seed)
    given = models_in(arguments.model or ["gin"], arguments.weights)
    models = [preset(model) if isinstance(model, str) else model for model in given]
    options = flags.values(arguments, "seed", "device") | flags.features_and_layers(arguments)
    titles, results, failures = [], [], []
    with spinner("Comparing"):
        graphs = flags.graphs_in(arguments)
        a, b = [*graphs, None][:2]
        for model in models:
            try:
                results.append(api.compare(a, b, model, nodes=arguments.pair, **options))
                titles.append(model.title)
            except (OverflowedError, ModuleError) as error:  # which drops that model alone
                failures.append(str(error))
    if not results:
        raise InputError("\n".join(dict.fromkeys(failures)))
    if len(models) > 1:
        lines = _table(titles, results)
    elif isinstance(models[0], ModelSpec):
        lines = _of_preset(titles[0], results[0], arguments.seed)
    else:
        lines = _of_module(titles[0], results[0])
    results = [replace(result, notes=(*result.notes, *failures)) for result in results]
    records = [
        record_of(result) | {"name": title, "failures": failures}
        for title, result in zip(titles, results, strict=True)
    ]
    record = joined(records, len(models))
    notes = dict.fromkeys(note for result in results for note in result.notes)
    emit(arguments, record, [*graph_lines(graphs), *lines, *mapping_lines(results[0])], notes)


def _table(titles: list[str], results: list[api.Comparison]) -> list[str]:
    table = [["Model", "WL", "Ideal", "Network", "Verdict"]]
    for title, result in zip(titles, results, strict=True):
        rounds = ("–" if k is None else str(k) for k in (result.wl, result.ideal, result.model))
        table.append([title, *rounds, f"{result.verdict}: {result.message}"])
    devices = " and ".join(sorted({result.device for result in results}))
    return [f"The first round or layer that separates them, on {devices}:", *aligned(table)]


def _first(number: int | None, unit: str, otherwise: str = "never") -> str:
    return otherwise if number is None else f"{unit} {number}"


def _of_preset(title: str, result: api.Comparison, seed: int) -> list[str]:
    return [
        f"{title}: {counted(result.layers, 'layer')}, seed {seed}, on {result.device}",
        f"Classes from layer 0: {', '.join(map(str, result.classes))}",
        f"Separated by WL: {_first(result.wl, 'round')}; "
        f"by the ideal: {_first(result.ideal, 'layer')}; "
        f"by this network: {_first(result.model, 'layer', 'no')}",
        f"{result.verdict}: {result.message}",
    ]


def _of_module(title: str, result: api.Comparison) -> list[str]:
    lines = [f"{title}: on {result.device}", f"Separated by WL: {_first(result.wl, 'round')}"]
    if result.module_layers:
        table = [["Layer", "Type", "Classes", "WL's", "Holds the difference"]]
        for layer in result.module_layers:
            cells = [str(layer[key]) for key in ("name", "type", "classes", "wl_classes")]
            table.append([*cells, "yes" if layer["apart"] else "no"])
        lines += aligned(table)
    lines.append(f"{result.verdict}: {result.message}")
    if witness := result.witness:
        table = [
            [f"In {witness['layer']}", "Starts as", "Gathers", "Aggregate", "Becomes", "In WL"]
        ]
        table += map(_node_cells, witness["nodes"])
        lines += aligned(table)
    return lines


def _node_cells(node: dict[str, Any]) -> list[str]:
    numbers = [f"{x:.3g}" for x in node["aggregate"] or ()]
    if len(numbers) > _MOST_NUMBERS:
        numbers[_MOST_NUMBERS:] = ["…"]
    return [
        node["name"],
        f"class {node['starts_as']}",
        about_gathered([sender["class"] for sender in node["gathers"]]),
        ", ".join(numbers),
        f"class {node['becomes']}",
        f"class {node['wl_class']}",
    ]
