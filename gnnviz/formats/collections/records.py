"""Collections with one record for each graph: its SMILES, MOL block or graph6, name and target."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain

from gnnviz import limits
from gnnviz.errors import InputError, counted, on_lines, quoted
from gnnviz.formats.base import Source
from gnnviz.formats.cells import Numbers, number, word
from gnnviz.formats.frame import Frame, column_of, place_of
from gnnviz.formats.parts import numbered
from gnnviz.formats.reading import AmbiguousError
from gnnviz.graphs import roles
from gnnviz.graphs.build import text, value
from gnnviz.graphs.features import columns_in
from gnnviz.graphs.graph import Collection, Columns, Graph, InputRows, Value
from gnnviz.jobs.progress import report

_TARGET = re.compile(r"target|label|y|class|activity|active|outcome|exp|expt|measured.*")
_NAMES = (
    r"(mol|molecule|compound|cmpd|graph|chemical|drug|common|iupac)?name|iupac|title",
    r"(mol|molecule|compound|cmpd|graph|drug|c)?id|.*chemblid|compound|molecule|drug|chemical",
)
_ASIDE = re.compile(  # columns that say something of a record, but are not what is learnt
    r"num|no|nr|number|index|row|unnamed0|split|set|fold|.*smiles.*|inchi(key)?|cas(no|rn)?"
    r"|formula|(remark|note|comment|source|ref|reference|unit)s?|date|.*year|url|doi|status"
    r"|sd|std|stdev|stddev|sem|.*error|.*uncertainty|batch|plate|lot|.*(units|relation|qualifier)"
)
_YES_OR_NO = re.compile(r"yes|no|y|n|true|false|(in|non)?(active|toxic)|pos(itive)?|neg(ative)?")


class Store:
    """Holds each record's code, and makes its graph on demand. It must pickle, for workers."""

    def add(self, code: str, line: int) -> int:
        """Refuse a bad code, or keep it and give its number of nodes."""
        raise NotImplementedError

    def graph(self, index: int, title: str) -> Graph:
        raise NotImplementedError


def collection(
    source: Source, frame: Frame, column: int, store: Store, numbers: Numbers | None
) -> Collection:
    """The graphs whose codes are in `column`. Targets are read only if `numbers` is given."""
    limits.check(len(frame.lines), limits.GRAPHS, "graphs", "The file")
    headings, asked = frame.headings, source.asked
    named = _name_column(frame, column, asked.names)
    table = dict(zip(headings, frame.columns, strict=True))
    splits = roles.split_columns(table)
    if asked.target is not None:
        aimed = _asked_columns(asked.target, headings, column)
    else:
        used = {column, named, *map(headings.index, splits)}
        guess = _target_column(frame, used, source.notes) if numbers else None
        aimed = [] if guess is None else [guess]
    name = None if named is None else headings[named]
    target = asked.target if aimed[1:] else headings[aimed[0]] if aimed else None
    source.headings = headings
    source.settle(molecules=headings[column], names=name, target=target)

    share = 1 / 2 if "smiles" in word(headings[column]) else 1 / 10
    kept = _usable(frame.columns[column], frame.lines, store.add, source.notes, share, source.most)
    source.cut = len(kept) == source.most and kept[-1] + 1 < len(frame.lines)
    lines = [frame.lines[i] for i in kept]
    names = () if named is None else tuple(text(frame.columns[named][i]) for i in kept)
    make = partial(_make, store, names, source.title, len(kept))
    found = Collection(source.title, len(kept), make, names=names, lines=tuple(lines))

    def taken(*wanted: str | None) -> Columns:
        return {key: tuple(table[key][i] for i in kept) for key in wanted if key is not None}

    found = replace(found, splits=taken(*splits), rows=_rows(frame, column, named, kept))
    if target is None or numbers is None:
        return found
    read = [_targets(source, frame, place, kept, numbers) for place in aimed]
    targets = _vectors(read, target) if aimed[1:] else read[0]
    if missing := [line for line, entry in zip(lines, targets, strict=True) if entry is None]:
        source.notes.append(
            f"No {quoted(target)} for {counted(len(missing), 'graph')}, {on_lines(missing)}; "
            f"training leaves {'them' if missing[1:] else 'it'} out."
        )
    return replace(
        found,
        targets=targets,
        target=target,
        tasks=tuple(headings[place] for place in aimed) if aimed[1:] else (),
        units=taken(*(roles.units_of(headings[place], table) for place in aimed)),
        relations=taken(*(roles.relations_of(headings[place], table) for place in aimed)),
    )


def _asked_columns(asked: str, headings: list[str], but: int) -> list[int]:
    """One column, or the several that "a,b" or "NR-*" names."""
    if asked not in headings and ("*" in asked or place_of(asked, headings) is None):
        others = [heading for place, heading in enumerate(headings) if place != but]
        with suppress(InputError):  # which column_of words better
            if several := columns_in(asked, others):
                return list(map(headings.index, several))
    return [column_of(asked, headings, "to learn", but=but)]


def _rows(frame: Frame, column: int, named: int | None, kept: list[int]) -> InputRows:
    """The table's rows, with their names, ids and SMILES or graph6, but not MOL blocks."""
    keys = {
        heading: cells
        for place, (heading, cells) in enumerate(zip(frame.headings, frame.columns, strict=True))
        if place != named
        and (place == column or roles.is_id(heading, ()) or re.fullmatch(_NAMES[1], word(heading)))
        and "\n" not in cells[0]
    }
    places = {row: place for place, row in enumerate(kept)}
    names = () if named is None else frame.columns[named]
    return InputRows(frame.lines, [places.get(i, -1) for i in range(len(frame.lines))], names, keys)


def _vectors(columns: list[tuple[Value, ...]], target: str) -> tuple[Value, ...]:
    """Several tasks as one vector a graph, with NaN for a gap."""

    def as_number(cell: Value) -> float:
        if isinstance(cell, int | float):
            return float(cell)
        if cell is not None and roles.flag(cell) is None:
            raise InputError(f"Several targets are numbers; {quoted(target)} has {quoted(cell)}.")
        return math.nan if cell is None else float(bool(roles.flag(cell)))

    rows = zip(*columns, strict=True)
    return tuple(None if set(row) == {None} else tuple(map(as_number, row)) for row in rows)


def _targets(
    source: Source, frame: Frame, column: int, kept: list[int], numbers: Numbers
) -> tuple[Value, ...]:
    target = frame.headings[column]
    given = {frame.lines[i]: cell for i in kept if (cell := frame.columns[column][i])}
    spellings = set(given.values())
    if len({*map(str.lower, spellings)}) < len(spellings) and all(
        _YES_OR_NO.fullmatch(cell.lower()) for cell in spellings
    ):
        given = {line: cell.lower() for line, cell in given.items()}
        source.notes.append(f"Capitals are ignored under {quoted(target)}.")
    read = dict(zip(given, numbers.column([*given.values()], [*given], target), strict=True))
    return tuple(value(read.get(frame.lines[i])) for i in kept)


def _make(store: Store, names: Sequence[str], title: str, count: int, index: int) -> Graph:
    return store.graph(
        index, "".join(names[index : index + 1]) or text(numbered(title, index, count))
    )


def _usable(
    codes: Sequence[str],
    lines: Sequence[int],
    add: Callable[[str, int], int],
    notes: list[str],
    share: float,
    most: int | None,
) -> list[int]:
    """The places of the codes that `add` takes, up to the first `most` of them.

    Unreadable codes are left out, since most of MoleculeNet's sets hold a few. More than `share`
    of all the codes is an error, except that one among five or more is always allowed.
    """
    kept, total, faults, unread = list[int](), 0, list[str](), list[int]()
    for place, (code, line) in enumerate(zip(codes, lines, strict=False)):
        if len(kept) == most:
            break
        if not place % 250:
            report(place / len(codes), f"Reading graph {place + 1:,} of {len(codes):,}")
        try:
            if code:
                total += add(code, line)
            (kept if code else unread).append(place)
        except InputError as error:
            faults.append(str(error))
            unread.append(place)
            if len(faults) > max(len(lines) * share, len(lines) >= 5):
                raise InputError(faults[0]) from None
        limits.check(total, limits.COLLECTION_NODES, "nodes or more", "The file")
    if not kept:
        raise InputError(faults[0] if faults else f"Line {lines[0]} has no graph.")
    if unread:
        where = on_lines([lines[place] for place in unread])
        note = f"Left out {counted(len(unread), 'row')} with no readable graph, {where}."
        notes.append(" ".join([note, *faults[:1]]))
    return kept


def _name_column(frame: Frame, column: int, asked: str | None) -> int | None:
    if asked is not None:
        return column_of(asked, frame.headings, "of names") if asked else None
    words = [(i, word(heading)) for i, heading in enumerate(frame.headings) if i != column]
    named = [i for pattern in _NAMES for i, w in words if re.fullmatch(pattern, w)]
    unheaded = (i for i, w in words if w == f"column{i + 1}" and _all_differ(frame.columns[i]))
    return next(chain(named, unheaded), None)


def _all_differ(cells: Sequence[str]) -> bool:
    """Whether the cells are words that never repeat, and so are names and not classes."""
    return 2 < len(set(cells)) == len(cells) and all(number(cell) is None for cell in cells)


def _target_column(frame: Frame, used: set[int | None], notes: list[str]) -> int | None:
    """The likeliest column of targets.

    That is the first with a heading such as "label". Failing that, it is the last that holds
    numbers or yes and no, and failing that the last that holds text.
    """
    words = {i: word(heading) for i, heading in enumerate(frame.headings) if i not in used}
    if named := [i for i, w in words.items() if _TARGET.fullmatch(w)]:
        return named[0]
    ranks = {}
    if frame.headings[:2] != ["column 1", "column 2"] and frame.headings[0] == "column 1":
        words.pop(0, None)  # row names, beside columns that have headings
    for i, w in words.items():
        aside = _ASIDE.fullmatch(w) or roles.is_id(frame.headings[i], ())
        if aside or any(re.fullmatch(pattern, w) for pattern in _NAMES):
            continue
        cells = [cell for cell in frame.columns[i][:1000] if cell] or list(
            filter(None, frame.columns[i])
        )
        try:
            values = set(Numbers().column(cells, frame.lines[: len(cells)], "")) - {None}
        except AmbiguousError:
            values = {0, 1}
        told = [v for v in values if not isinstance(v, str) or _YES_OR_NO.fullmatch(word(v))]
        if values:
            ranks[i] = (len(values) > 1 or len(cells) == 1, len(told) == len(values), i)
    best = max(ranks, key=ranks.__getitem__, default=None)
    others = [quoted(frame.headings[i], 20) for i in ranks if i != best and ranks[i][0]]
    if best is not None and others:
        shown = ", ".join([*others[:4], "…"] if len(others) > 4 else others)
        notes.append(f"Took {quoted(frame.headings[best])} for the target, and not {shown}.")
    return best
