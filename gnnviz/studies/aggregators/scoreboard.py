"""The results of a line-up as one table: a row an aggregator, and a column a question.

Nothing is computed here. Results are matched to rows by their aggregator, so those of an earlier
line-up fill the rows that they still apply to, and leave the others blank.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol, TypeVar

from gnnviz.comparison.answer import badge
from gnnviz.errors import counted, listed
from gnnviz.models.aggregation import ties, typed
from gnnviz.models.aggregation.aggregators import Aggregator, aggregator
from gnnviz.models.aggregation.arithmetic import rounded
from gnnviz.models.architectures import ModelSpec
from gnnviz.studies.aggregators.line_up import Kept, LineUp, SmallestTie, Values
from gnnviz.studies.training import summary
from gnnviz.studies.training.records import History

if TYPE_CHECKING:
    from gnnviz.studies.aggregators.growth import Growth
    from gnnviz.studies.aggregators.learnability import Row
    from gnnviz.studies.aggregators.on_graphs import CensusCount, PairVerdict

Scale = Literal["Neighbourhoods", "Graphs", "Learning"]
Evidence = Literal["values", "smallest-tie", "kept", "pair", "census", "growth", "race", "grid"]
NO_VALUE = "no value"
_GROWTH_FROM = 16  # below this degree, a spread or an extreme has not settled


@dataclass(frozen=True)
class Cell:
    """One aggregator's answer to one question. Its text is empty until there is a result.

    Attributes:
        number: The figure in the text, where there is one, for sorting and for spreadsheets.
        error: Why the aggregator has no value here.
    """

    text: str = ""
    number: float | None = None
    error: str = ""


@dataclass(frozen=True)
class Column:
    """One question, with a cell for each aggregator.

    Attributes:
        evidence: The result that a cell of this column should open.
        about: What was measured and on what, in a sentence or two.
        better: Whether a "higher" or a "lower" number is the better one, if either is.
    """

    evidence: Evidence
    scale: Scale
    title: str
    about: str
    cells: tuple[Cell, ...]
    better: Literal["higher", "lower"] | None = None

    @property
    def leaders(self) -> tuple[int, ...]:
        """The rows with the best number. There are none if all the numbers are equal."""
        numbers = {cell.number for cell in self.cells if cell.number is not None}
        if not self.better or len(numbers) < 2:
            return ()
        best = max(numbers) if self.better == "higher" else min(numbers)
        return tuple(row for row, cell in enumerate(self.cells) if cell.number == best)


@dataclass(frozen=True)
class Scoreboard:
    aggregators: LineUp
    columns: tuple[Column, ...]

    @property
    def notes(self) -> tuple[str, ...]:
        """The named formulas, what each column measures, and why any cell has no value."""
        named = [f"{chosen.text}." for chosen in self.aggregators if chosen.name]
        about = [f"{column.title}: {column.about}" for column in self.columns]
        errors = [cell.error for column in self.columns for cell in column.cells if cell.error]
        return tuple(dict.fromkeys([*named, *about, *errors]))


def scoreboard(
    aggregators: LineUp,
    *,
    values: Sequence[Values] = (),
    smallest_ties: Sequence[SmallestTie] = (),
    kept: Sequence[Kept] = (),
    pair: Sequence[PairVerdict] = (),
    census: Sequence[CensusCount] = (),
    growth: Sequence[Growth] = (),
    race: History | None = None,
    grid: Sequence[Row] = (),
) -> Scoreboard:
    """The table of whichever results there are so far. A result that is left out has no column."""
    columns = []
    if values:
        columns.append(_values_column(aggregators, values))
    if smallest_ties:
        columns.append(_smallest_tie_column(aggregators, smallest_ties))
    if kept:
        columns.append(_kept_column(aggregators, kept))
    if pair:
        columns.append(_pair_column(aggregators, pair))
    if census:
        columns.append(_census_column(aggregators, census))
    if growth:
        columns.append(_growth_column(aggregators, growth))
    if race and race.overviews:
        columns.append(_race_column(aggregators, race))
    if grid:
        columns += _grid_columns(aggregators, grid)
    return Scoreboard(aggregators, tuple(columns))


class _Result(Protocol):
    @property
    def aggregator(self) -> Aggregator: ...
    @property
    def error(self) -> str: ...


_R = TypeVar("_R", bound=_Result)


def _cells(
    aggregators: LineUp, results: Sequence[_R], cell_of: Callable[[_R], Cell]
) -> tuple[Cell, ...]:
    """A cell for each aggregator. Renaming a formula does not lose its result."""
    by_formula = {
        result.aggregator.tree: Cell(NO_VALUE, error=result.error)
        if result.error
        else cell_of(result)
        for result in results
    }
    return tuple(by_formula.get(chosen.tree, Cell()) for chosen in aggregators)


def _braced(multiset: typed.Multiset) -> str:
    vectors = any(not isinstance(element, str) and len(element) > 1 for element in multiset)
    return f"{{{typed.write(multiset, 'vectors' if vectors else 'numbers')}}}"


def _values_column(aggregators: LineUp, results: Sequence[Values]) -> Column:
    multisets = results[0].multisets
    names = [chr(ord("A") + place) for place in range(len(multisets))]

    def cell(result: Values) -> Cell:
        if not result.ties:
            return Cell("told apart")
        groups = "; ".join(listed([names[place] for place in group]) for group in result.ties)
        return Cell(f"{groups} {ties.in_words(result.digits)}")

    given = [
        f"{name} = {_braced(multiset)}" if len(multiset) <= 12 else f"{name}, of {len(multiset):,}"
        for name, multiset in zip(names, multisets, strict=True)
    ]
    scaled = "" if results[0].scaler == "identity" else f", under the scaler {results[0].scaler}"
    about = f"Exact values on {listed(given)}{scaled}."
    cells = _cells(aggregators, results, cell)
    return Column("values", "Neighbourhoods", "These neighbourhoods", about, cells)


def _smallest_tie_column(aggregators: LineUp, results: Sequence[SmallestTie]) -> Column:
    def cell(result: SmallestTie) -> Cell:
        if not result.pair:
            return Cell("none found")
        digits = "" if result.digits is None else f", to {result.digits} digits"
        return Cell(" and ".join(map(_braced, result.pair)) + digits)

    about = (
        f"The smallest two multisets that tie, of up to {counted(results[0].most, 'element')} "
        f"from {_braced(results[0].elements)}."
    )
    cells = _cells(aggregators, results, cell)
    return Column("smallest-tie", "Neighbourhoods", "Fooled by", about, cells)


def _kept_column(aggregators: LineUp, results: Sequence[Kept]) -> Column:
    about = (
        "What it keeps of a multiset when a network may encode the elements as it likes. The "
        'bound is proven; "less than" means that two multisets tied under every encoding tried.'
    )
    cells = _cells(aggregators, results, lambda result: Cell(result.words))
    return Column("kept", "Neighbourhoods", "Keeps", about, cells)


def _pair_column(aggregators: LineUp, results: Sequence[PairVerdict]) -> Column:
    def cell(verdict: PairVerdict) -> Cell:
        assert verdict.result
        return Cell(badge(verdict.result, "layer") or "undecided", verdict.result.separated_at)

    about = (
        f"One network of {counted(results[0].depth, 'layer')} with random weights, seed "
        f"{results[0].seed}, in which only the aggregator differs. Its messages pass through an "
        "MLP, so it may part neighbourhoods whose raw numbers tie."
    )
    return Column("pair", "Graphs", "This pair", about, _cells(aggregators, results, cell))


def _census_column(aggregators: LineUp, results: Sequence[CensusCount]) -> Column:
    tally = results[0].tally

    def cell(count: CensusCount) -> Cell:
        assert count.network
        confused = count.network.counts[-1]
        return Cell(f"{confused:,} (ideal {count.ideal.at(tally.depth):,})", confused)

    features = tally.options.features or "as in the file, or else uniform"
    about = (
        f"{tally.title}, {counted(tally.pairs, 'pair')}; features {features}; "
        f"{counted(tally.depth, 'layer')} with random weights, seed {tally.options.seed}. "
        f"WL confuses {tally.rows[0].at(tally.depth):,} with as many rounds."
    )
    cells = _cells(aggregators, results, cell)
    return Column("census", "Graphs", "Pairs confused", about, cells, "lower")


def _growth_column(aggregators: LineUp, results: Sequence[Growth]) -> Column:
    from gnnviz.studies.aggregators.growth import DEGREES

    def cell(result: Growth) -> Cell:
        first, last = result.size[result.degrees.index(_GROWTH_FROM)], result.size[-1]
        if not first:
            return Cell("from 0" if last else "stays 0")
        return Cell(f"×{rounded(last / first, 2)}", last / first)

    drawn = "uniform from 0 to 1" if results[0].messages == "uniform" else "standard normal"
    about = (
        f"The factor by which the output's root mean square changes from {_GROWTH_FROM} to "
        f"{DEGREES[-1]} neighbours, whose messages are {drawn}."
    )
    return Column("growth", "Graphs", "Growth", about, _cells(aggregators, results, cell))


def _race_column(aggregators: LineUp, race: History) -> Column:
    overview, settings = race.overviews[0], race.plan.settings
    split = "test" if overview.held_out else "train"
    places = {
        aggregator(spec.aggregators[0]).tree: place
        for place, spec in enumerate(race.plan.models)
        if isinstance(spec, ModelSpec) and spec.family == "agg"
    }

    def cell(chosen: Aggregator) -> Cell:
        place = places.get(chosen.tree, places.get(chosen.learnable.tree))
        if place is None:
            return Cell()
        if figure := summary.of_model(race, place, overview.measure).get(split):
            return Cell(figure.show(overview.measure, bool(overview.classes)), figure.mean)
        if stopped := race.diverged(place):
            failure = "".join(stopped.failures[place : place + 1])
            return Cell(NO_VALUE if failure else "diverged", error=failure)
        return Cell()

    title = f"{'Test' if overview.held_out else 'Training'} {summary.measure_name(overview)}"
    runs = counted(settings.repeats, "fold" if settings.folds else "run")
    about = f"{summary.subject(race)}; {runs} from seed {settings.seed}."
    if not race.finished:
        about += " The race is not finished, so only the runs that have ended count."
    better: Literal["higher", "lower"] = "higher" if overview.classes else "lower"
    return Column("race", "Learning", title, about, tuple(map(cell, aggregators)), better)


def _grid_columns(aggregators: LineUp, results: Sequence[Row]) -> list[Column]:
    from gnnviz.studies.aggregators.learnability import LARGER, LEARNED, STATISTICS, TRAINED

    def cell(statistics: list[str]) -> Cell:
        return Cell(", ".join(statistics) or "none", len(statistics))

    def learned(row: Row) -> Cell:
        return cell([fit.statistic for fit in row.fits if fit.learned])

    def extrapolated(row: Row) -> Cell:
        return cell([fit.statistic for fit in row.fits if fit.extrapolates])

    about_learned = (
        f"Which of {listed(list(STATISTICS))} one layer learned to within {LEARNED:.0%} of the "
        f"variance, on {TRAINED[0]} to {TRAINED[1]} neighbours. A failure does not prove that "
        "no weights succeed."
    )
    about_larger = f"Those that it still gets right on {LARGER[0]} to {LARGER[1]} neighbours."
    return [
        Column("grid", "Learning", title, about, _cells(aggregators, results, cell_of), "higher")
        for title, about, cell_of in (
            ("Learns", about_learned, learned),
            ("Extrapolates", about_larger, extrapolated),
        )
    ]
