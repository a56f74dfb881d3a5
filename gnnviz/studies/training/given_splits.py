"""The splits that come with the data: columns of words, and masks."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from gnnviz.errors import InputError, counted, listed, quoted
from gnnviz.graphs import roles
from gnnviz.graphs.graph import Collection, Columns, Flags, Graph, Ints, Value
from gnnviz.studies.training.targets import means_no_label

MASKS = "masks"  # the name of the split that all the masks give together
NO_PART = -1
_WAY_OUT = "To ignore it, choose the split random."
_searched: WeakKeyDictionary[Graph, Columns] = WeakKeyDictionary()  # a page asks at every rerun


def columns_of(collection: Collection) -> Columns:
    """The columns that give a split: of the graphs, or of one graph's nodes."""
    found = dict(collection.splits)
    if collection.count == 1:
        if (graph := collection.pick(0)) not in _searched:
            columns = graph.node_attributes
            _searched[graph] = {name: columns[name] for name in roles.split_columns(columns)}
        found |= _searched[graph]
    return {name: cells for name, cells in found.items() if name != collection.target}


def other_columns(collection: Collection) -> list[str]:
    """The node attributes of one graph that are no split, and so could be its target."""
    splits = columns_of(collection)
    return [name for name in collection.pick(0).node_attributes if name not in splits]


def names_in(columns: Columns) -> list[str]:
    """The splits that these columns offer. The first is the default."""
    masks = roles.masks_among(columns)
    return list(dict.fromkeys(MASKS if name in masks else name for name in columns))


def check_understood(name: str, columns: Columns) -> None:
    """Refuse a column with a word that is no part. Whoever names the column accepts such words."""
    for cell in dict.fromkeys(columns.get(name, ())):
        if roles.part_named(cell) is None and not _means_no_part(cell):
            raise InputError(
                f"The column {quoted(name)} gives a split, but {quoted(cell)} is not train, "
                f"validation or test. Choose that split to leave such rows out. {_WAY_OUT}"
            )


def _means_no_part(cell: Value) -> bool:
    unused = str(cell).strip().lower() in ("", "none", "unused", "other", "excluded", "ignore")
    return unused or means_no_label(cell)


def parts_of(name: str, columns: Columns) -> tuple[Ints, str]:
    """Each row's part in each run, shape (runs, rows), and a note that says how it was read."""
    if name in columns:
        parts, notes = _from_words(name, columns[name])
    else:
        parts, notes = _from_masks({mask: columns[mask] for mask in roles.masks_among(columns)})
    if not (parts == roles.VALIDATION).any():
        notes.append("It has no validation rows, so some of its training rows validate.")
    if others := [quoted(other) for other in names_in(columns) if other != name]:
        notes.append(f"Other splits that could be chosen: {listed(others[:10])}.")
    return parts, " ".join(notes)


def _from_words(name: str, cells: Sequence[Value]) -> tuple[Ints, list[str]]:
    named = {cell: part for cell in set(cells) if (part := roles.part_named(cell)) is not None}
    if not named:
        raise InputError(
            f"The column {quoted(name)} gives a split, but holds {quoted(cells[0])}. Write train, "
            f"validation and test in it. {_WAY_OUT}"
        )
    notes = [f"The split is that of the column {quoted(name)}."]
    if others := [cell for cell in cells if cell not in named]:
        example = next((f", such as {quoted(cell)}" for cell in others if cell), "")
        notes.append(
            f"It puts {counted(len(others), 'row')} in no part{example}: those are not scored."
        )
    return np.array([[named.get(cell, NO_PART) for cell in cells]]), notes


def _from_masks(masks: Columns) -> tuple[Ints, list[str]]:
    """A mask with k columns gives k runs. One with a single column holds for all of them."""
    tables: dict[int | None, list[Flags]] = {}
    for name, cells in masks.items():
        tables.setdefault(roles.mask_part(name), []).append(_flags(name, cells))
    marked = {part: np.vstack(rows) for part, rows in tables.items()}
    subject = f"The masks {listed(list(map(quoted, masks))[:9])}"
    if len(widths := {len(table) for table in marked.values()} - {1}) > 1:
        raise InputError(f"{subject} hold different numbers of splits. {_WAY_OUT}")
    runs = max(widths, default=1)
    parts = np.full((runs, len(next(iter(masks.values())))), NO_PART)
    for part, table in marked.items():
        if shared := int((table & (parts != NO_PART)).any(axis=0).sum()):
            raise InputError(f"{subject} put {counted(shared, 'row')} in two parts. {_WAY_OUT}")
        parts = np.where(table, part or roles.TRAIN, parts)
    notes = [f"{subject} give the split."]
    if runs > 1:
        notes.append(f"They hold {runs} splits, and each run takes the next.")
    unmarked = parts == NO_PART
    if roles.TRAIN not in marked:
        parts[unmarked] = roles.TRAIN
        notes.append("The rows that no mask marks are trained on.")
    elif roles.TEST not in marked:
        parts[unmarked] = roles.TEST
        notes.append("The rows that no mask marks are tested.")
        if roles.VALIDATION not in marked:
            parts[unmarked & (unmarked.cumsum(axis=1) % 4 == 0)] = roles.VALIDATION
            notes[-1] = "Of the rows that no mask marks, every fourth validates and the rest test."
    return parts, notes


def _flags(name: str, cells: Sequence[Value]) -> Flags:
    """Shape (runs, rows)."""
    rows = [cell if isinstance(cell, tuple) else (cell,) for cell in cells]
    read = {row: [roles.flag(entry) for entry in row] for row in dict.fromkeys(rows)}
    for row, flags in read.items():
        if None in flags or len(row) != len(rows[0]):
            raise InputError(
                f"The mask {quoted(name)} holds {quoted(row[0] if len(row) == 1 else row)}, where "
                f"every row must be true or false. {_WAY_OUT}"
            )
    return np.array([read[row] for row in rows], bool).T
