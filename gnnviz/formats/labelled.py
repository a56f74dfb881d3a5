"""A data set as a table: a column of SMILES or graph6, and a column of targets."""

import re
from functools import partial

from gnnviz import limits
from gnnviz.errors import InputError, counted, quoted
from gnnviz.formats import graph6, literals, sixbit, smiles
from gnnviz.formats.base import Format, Source
from gnnviz.formats.headers import named_ends
from gnnviz.formats.parts import usable
from gnnviz.formats.table import Table, distinct_headings, table_of, typed, word
from gnnviz.graphs.build import value
from gnnviz.graphs.graph import Collection

_KINDS = {"smiles": smiles, "graph6": graph6}
_HEADINGS = {"smiles": r".*smiles.*|smi", "graph6": r"(graph|sparse|g|s)6(code|string)?"}
_TARGET = re.compile(r"target|label|y|class|activity|active|outcome|exp|expt|measured.*")
_NAME = re.compile(
    r"|(mol|molecule|compound|cmpd|graph|c)?(id|name)|.*chemblid|num|no|index|unnamed0|iupac|split"
)


def _find(table: Table) -> tuple[int | None, int, str] | None:
    """The header's place in the sample if there is one, and the graphs' column and format."""
    rows = [cells for _, cells in table.sample]
    for place, cells in enumerate(rows[:6]):
        if named_ends(cells):
            return None
        for kind, pattern in _HEADINGS.items():
            found = [i for i, cell in enumerate(cells[:2000]) if re.fullmatch(pattern, word(cell))]
            below = rows[place + 1 :]
            if found and below and len(cells) >= len(below[0]) and _fits(below, found[0], kind):
                return place, found[0], kind
    for column in range(min(len(rows[0]), 20) if len(rows) > 2 else 0):  # by the contents alone
        codes = [cells[column] if column < len(cells) else "" for cells in rows]
        others = {cell for cells in rows for cell in cells[:column] + cells[column + 1 :]}
        if others and not others & set(codes) and len(set(codes)) > len(codes) / 2:
            organic = any(len(re.findall("[Cc]", code)) > 1 and len(code) > 2 for code in codes)
            if organic and all(map(smiles.looks_like, codes[1:])):
                return None if smiles.looks_like(codes[0]) else 0, column, "smiles"
            signs = any(re.search(r"[?@^`{}~\\]", code) for code in codes[1:])
            if signs and all(code and graph6.is_valid(code) for code in codes[1:]):
                return None if graph6.is_valid(codes[0] or "-") else 0, column, "graph6"
    return None


def _fits(rows: list[list[str]], column: int, kind: str) -> bool:
    """Whether most cells could be such codes. The node "g6" heads no data set."""
    codes = [cells[column] for cells in rows if column < len(cells) and cells[column]]
    if kind == "smiles":
        return 2 * sum(map(smiles.looks_like, codes)) >= len(codes) > 0
    valid = sum(code.startswith((":", ">>")) or graph6.is_valid(code) for code in codes)
    return 2 * valid >= len(codes) > 0


def _read(source: Source) -> Collection:
    table = source.parsed(table_of)
    found = _find(table) if table.sample else None
    if found is None:
        raise InputError('A data set needs a column headed "smiles" or "graph6".')
    place, column, kind = found
    lines = source.text.count("\n") - source.text.count("\n\n")
    if lines > limits.GRAPHS + 100:
        limits.check(lines, limits.GRAPHS, "rows", "The data set")
    header = [] if place is None else table.sample[place][1]
    start = 1 if place is None else table.sample[place][0] + 1
    rows = [row for row in table.rows(start) if row[1] != header]
    width = len(header) or len(rows[0][1])
    headings = distinct_headings(header) or [f"column {i + 1}" for i in range(width)]
    for line, cells in rows:
        if len(cells) > width:
            raise InputError(f"Line {line} has {len(cells):,} values, for {width:,} columns.")
    codes = ["".join(cells[column : column + 1]).removeprefix(">>graph6<<") for _, cells in rows]
    limits.check(len(codes), limits.GRAPHS, "graphs", "The data set")
    if kind == "smiles":
        smiles.check_total(codes)
    kept, notes = usable(codes, [line for line, _ in rows], _KINDS[kind].check)
    rows, codes = [rows[i] for i in kept], [codes[i] for i in kept]
    choices = [heading for i, heading in enumerate(headings) if i != column and heading]
    target, targets = _target(choices, source.target), None
    if target is not None:
        at = headings.index(target)
        targets = tuple(map(value, typed([c[at] if at < len(c) else "" for _, c in rows])))
        _check_targets(targets, [line for line, _ in rows], target)
        if missing := targets.count(None):
            notes.append(
                f"No {quoted(target)} for {counted(missing, 'graph')}; training skips them."
            )
    return Collection(
        source.title,
        len(codes),
        partial(sixbit.make, _KINDS[kind].decode, codes, source.title),
        targets,
        target=target,
        target_choices=tuple(choices),
        notes=tuple(notes),
    )


def _target(choices: list[str], asked: str | None) -> str | None:
    """The column asked for, or one named like a target, or else the last that is not a name."""
    if asked is None:
        likely = [c for c in choices if _TARGET.fullmatch(word(c))]
        return next(iter(likely + [c for c in choices[::-1] if not _NAME.fullmatch(word(c))]), None)
    for choice in sorted(choices, key=lambda choice: choice != asked):
        if choice.casefold() == asked.strip().casefold():
            return choice
    listed = ", ".join(map(quoted, choices[:12])) or "none"
    raise InputError(f"There is no column {quoted(asked)} to learn. The columns are: {listed}.")


def _check_targets(targets: tuple[object, ...], lines: list[int], name: str) -> None:
    """One stray word must not turn measurements into classes."""
    words = [(line, t) for line, t in zip(lines, targets, strict=True) if isinstance(t, str)]
    measured = any(isinstance(t, float) for t in targets) and 2 * len(words) < len(targets)
    if words and measured:
        line, text = words[0]
        raise InputError(f"Line {line}: {quoted(text)} under {quoted(name)} is not a number.")


def _recognise(source: Source) -> bool:
    if literals.recognise(source):
        return False
    table = source.parsed(table_of)
    return bool(table.sample) and _find(table) is not None


FORMATS = (Format("data-set", "Data set table", _recognise, _read),)
