"""`aggregate`: every aggregator on typed multisets, with exact ties."""

from argparse import Namespace

from gnnviz.cli.reports import aligned, emit
from gnnviz.errors import InputError
from gnnviz.models.aggregation import ties, typed
from gnnviz.models.aggregation.aggregators import AGGREGATORS
from gnnviz.models.aggregation.arithmetic import rounded
from gnnviz.models.aggregation.scalers import SCALERS


def run(arguments: Namespace) -> None:
    parsed = []
    for place, text in enumerate(arguments.multisets, 1):
        try:
            parsed.append(typed.parse(text, "numbers"))
        except InputError as error:
            raise InputError(f"Multiset {place}: {error}") from None
    multisets = typed.columns(parsed)
    own = ties.delta_of([(multiset.size, 1) for multiset in multisets])
    delta = own if arguments.delta is None else ties.check_delta(arguments.delta)
    rows = {name: ties.row(multisets, name, SCALERS, delta) for name in AGGREGATORS}

    def tied(scaler: str) -> list[str]:
        return [
            name for name, row in rows.items() if len(row[scaler][0].tied_with) == len(parsed) - 1
        ]

    def under(scaler: str) -> dict[str, object]:
        values = {
            name: [float(cell.values[0]) for cell in row[scaler]] for name, row in rows.items()
        }
        return {"values": values, "ties": tied(scaler)}

    record = {**under("identity"), "delta": delta, "scaled": {s: under(s) for s in SCALERS[1:]}}
    table = [["", *(f"{{{typed.write(multiset, 'numbers')}}}" for multiset in parsed), ""]]
    for scaler in SCALERS if arguments.delta is not None else SCALERS[:1]:
        for name, row in rows.items():
            title = name if scaler == "identity" else f"{name} × {scaler}"
            tie = "tie" * (len(parsed) > 1 and name in tied(scaler))
            table.append([title, *(rounded(cell.values[0], 6) for cell in row[scaler]), tie])
    emit(arguments, record, aligned(table), ())
