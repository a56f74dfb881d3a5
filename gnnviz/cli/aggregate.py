"""`aggregate`: aggregators on typed multisets, and their ties."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from typing import Any

from gnnviz.api.aggregate import aggregate
from gnnviz.cli.reports import aligned, emit
from gnnviz.models.aggregation import ties, typed
from gnnviz.models.aggregation.aggregators import AGGREGATORS
from gnnviz.models.aggregation.arithmetic import rounded


def add_to(commands: Any) -> None:
    summary = "apply aggregators to multisets of numbers, and find the ties"
    command: ArgumentParser = commands.add_parser(
        "aggregate", help=summary, description=summary, allow_abbrev=False
    )
    command.add_argument(
        "multisets", metavar="MULTISET", nargs="+", help='such as 1,3 or 0.1,1/3; "" is empty'
    )
    command.add_argument(
        "--aggregator",
        action="append",
        metavar="A",
        help='a formula such as "sum(x) / sqrt(d)" or "softmax(x, t=3)", or one of '
        f"{', '.join(AGGREGATORS)} (default: all of those). Repeat it for several.",
    )
    command.add_argument(
        "--scaler",
        action="append",
        metavar="S",
        help='also show this scaler: a name, or a formula such as "1 / sqrt(d)". Repeat it for '
        "several.",
    )
    command.add_argument(
        "--delta", type=float, metavar="D", help="also show the scalers, with this δ"
    )
    command.add_argument("--json", action="store_true", help="print one JSON object")
    command.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    result = aggregate(
        arguments.multisets, arguments.aggregator, scalers=arguments.scaler, delta=arguments.delta
    )
    multisets, notes = result._multisets, list(result.errors.values())
    table = [["", *(f"{{{typed.write(multiset, 'numbers')}}}" for multiset in multisets), ""]]
    for scaler, rows in result._cells.items():
        if scaler != "identity":
            if arguments.delta is None and not arguments.scaler:
                break
            notes += result.scaled[scaler]["errors"].values()
        for text, cells in rows.items():
            factors = (f"({part})" if " " in part else part for part in (text, scaler))
            title = text if scaler == "identity" else " × ".join(factors)
            tied = 0 < len(cells[0].tied_with) == len(multisets) - 1
            values = (rounded(cell.values[0], 6) for cell in cells)
            table.append([title, *values, ties.in_words(cells[0].digits) if tied else ""])
    record = {field.name: getattr(result, field.name) for field in fields(result) if field.repr}
    emit(arguments, record, aligned(table), dict.fromkeys(notes))
