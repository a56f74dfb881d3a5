"""`aggregate`: aggregators on multisets of numbers, and their ties."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from gnnviz import limits
from gnnviz.errors import InputError, UndefinedError
from gnnviz.models.aggregation import pyg, ties, typed
from gnnviz.models.aggregation.aggregators import AGGREGATORS, aggregator
from gnnviz.models.aggregation.scalers import SCALERS, scaler
from gnnviz.models.aggregation.ties import Cell


@dataclass(frozen=True, eq=False)
class Aggregates:
    """What `aggregate` found. Aggregators and scalers go by the text that was given.

    Attributes:
        values: For each aggregator, one value a multiset. `std` is without a layer's ε.
        ties: The aggregators that give all the multisets one value.
        digits: For those of the ties that are not known to be exact, the digits to which they hold.
        errors: Why each aggregator that is left out has no value.
        delta: The δ of the scalers.
        scaled: For each scaler, the first four fields again.
    """

    values: Mapping[str, list[float]]
    ties: list[str]
    digits: Mapping[str, int]
    errors: Mapping[str, str]
    delta: float
    scaled: Mapping[str, Mapping[str, Any]]
    _multisets: tuple[typed.Multiset, ...] = field(repr=False)
    _cells: Mapping[str, Mapping[str, list[Cell]]] = field(repr=False)  # by scaler and aggregator


def aggregate(
    multisets: Iterable[str | Iterable[Any]],
    aggregators: Any = None,
    *,
    scalers: Sequence[str] | None = None,
    delta: float | None = None,
) -> Aggregates:
    """Apply aggregators to multisets of numbers, and find the ties.

    A multiset is text such as "0.1, 1/3", or a list of numbers. An aggregator is a name, a formula
    or a PyG `Aggregation`; by default all the built-in ones are used. One that has no value, as the
    log of a negative number has none, is left out and named in `errors`.

    >>> aggregate([[1, 3], [1, 1, 3, 3]], ["vpa", "median", "max(x) - min(x)"]).ties
    ['median', 'max(x) - min(x)']
    """
    parsed = _parsed(multisets)
    encoded = typed.columns(parsed)
    if isinstance(aggregators, str) or pyg.is_aggregation(aggregators):
        aggregators = [aggregators]
    texts = list(dict.fromkeys(map(pyg.as_text, aggregators or AGGREGATORS)))
    factors = [scalers] if isinstance(scalers, str) else list(scalers or SCALERS[1:])
    limits.check(len(texts), limits.AGGREGATORS, "aggregators", "The comparison")
    limits.check(len(factors), limits.SCALERS, "scalers", "The comparison")
    for text in texts:  # every mistake is refused before any work
        aggregator(text)
    for text in factors:
        scaler(text)
    usual = ties.delta_of([(multiset.size, 1) for multiset in encoded])
    delta = usual if delta is None else ties.check_delta(delta)

    cells: dict[str, dict[str, list[Cell]]] = {name: {} for name in ("identity", *factors)}
    errors: dict[str, dict[str, str]] = {name: {} for name in cells}
    for text in texts:
        for name, outcome in ties.outcomes(encoded, text, list(cells), delta).items():
            if isinstance(outcome, UndefinedError):
                errors[name][text] = str(outcome)
            else:
                cells[name][text] = outcome
    if not cells["identity"]:
        raise UndefinedError(" ".join(errors["identity"].values()))
    fields = {name: _fields(rows, errors[name]) for name, rows in cells.items()}
    return Aggregates(
        **fields["identity"],
        delta=delta,
        scaled={name: fields[name] for name in factors},
        _multisets=parsed,
        _cells=cells,
    )


def _parsed(multisets: Iterable[str | Iterable[Any]]) -> tuple[typed.Multiset, ...]:
    if isinstance(multisets, str) or not isinstance(multisets, Iterable):
        raise InputError("The multisets are a list, even of one.")
    parsed = []
    for place, given in enumerate(multisets, 1):
        if not isinstance(given, Iterable):
            raise InputError(f"Multiset {place} is a {type(given).__name__}, not a list or text.")
        numbers = given.tolist() if hasattr(given, "tolist") else given
        try:
            text = given if isinstance(given, str) else " ".join(map(str, numbers))
            parsed.append(typed.parse(text, "numbers"))
        except InputError as error:
            raise InputError(f"Multiset {place}: {error}") from None
    if not parsed:
        raise InputError("Give at least one multiset.")
    return tuple(parsed)


def _fields(rows: Mapping[str, list[Cell]], errors: Mapping[str, str]) -> dict[str, Any]:
    tied = {text: row[0] for text, row in rows.items() if len(row[0].tied_with) == len(row) - 1}
    return {
        "values": {text: [float(cell.values[0]) for cell in row] for text, row in rows.items()},
        "ties": list(tied),
        "digits": {text: cell.digits for text, cell in tied.items() if cell.digits is not None},
        "errors": errors,
    }
