"""Columns that are neither features nor targets: splits, masks, ids, units and relations."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from gnnviz.graphs.graph import Value

Cells = Mapping[str, Sequence[Value]]
TRAIN, VALIDATION, TEST = range(3)

_PARTS = (r"train(?:ing)?|trn", r"val(?:id(?:ation|ate|ating)?)?|dev", r"test(?:ing)?|tst")
_PART = "|".join(f"({spellings})" for spellings in _PARTS)
_SPLIT_WORD = re.compile(rf"(?:{_PART})(?:set|data|split)?")
_OF_MASK = r"masks?|idx|index|indices"
_MASK = re.compile(rf"(?:is|in|{_OF_MASK})?(?:{_PART})(?:set|nodes?)?(?:{_OF_MASK}|ids?)?\d*")
_FLAGS = {
    **dict.fromkeys(("1", "1.0", "true", "t", "yes", "y", "x"), True),
    **dict.fromkeys(("0", "0.0", "false", "f", "no", "n", ""), False),
}
_ID = re.compile(
    r"(?i:(.*[\W_])?(id|ids|idx|index|uid|uuid|key|nr)|no\.?|row|number|unnamed\W*0)"
    r"|.*[a-z](Id|ID)|(?i:(node|user|member|row|paper|item|customer)(id|_?number|_?no))"
)
_FEWEST_SERIALS = 20  # fewer whole numbers may run without a gap by chance
_UNIT = re.compile(
    r"([fpnuµμmcdkMG]?(M|g|mol|[Ll]|s|m|J|cal|Pa|Hz|e?V|W|Da)|min|h|hr|hours?|days?|lbs?|pp[mb]"
    r"|°? ?[CF]|K|[%$€£¥]|USD|EUR|GBP)([ ./·].*)?"
)
_UNITS, _RELATIONS = r"(.*?)units?", r"(.*?)(?:relation|qualifier|operator|modifier)"


def _letters(text: object) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", str(text)[:100]).lower())


def _part(match: re.Match[str] | None) -> int | None:
    return match.lastindex - 1 if match and match.lastindex else None


def part_named(cell: Value) -> int | None:
    """TRAIN, VALIDATION or TEST for a cell such as "training" or "Test set", or else None."""
    return _part(_SPLIT_WORD.fullmatch(_letters(cell))) if isinstance(cell, str) else None


def mask_part(name: str) -> int | None:
    """The part that a name such as "valid_mask", "idx_train" or "is_test" would mark."""
    return _part(_MASK.fullmatch(_letters(name)))


def flag(cell: Value) -> bool | None:
    """A mask's cell as true or false, or None if it is neither."""
    return _FLAGS.get("" if cell is None else str(cell).strip().lower())


def masks_among(names: Iterable[str]) -> list[str]:
    """The names that are masks. Alone, "test" or "is_valid" is an ordinary column."""
    parts = {name: part for name in names if (part := mask_part(name)) is not None}
    if TRAIN in parts.values() and len(set(parts.values())) > 1:
        return list(parts)
    return [name for name in parts if re.search(f"{_OF_MASK}|^is(train|test)", _letters(name))]


def is_split(name: str, cells: Sequence[Value]) -> bool:
    """Whether a column gives a split. A column that holds "train" and "bus" does not."""
    if re.fullmatch(r"(data|dataset|traintest|scaffold|random)?split\d*", _letters(name)):
        return True
    words = {cell for cell in set(cells) if isinstance(cell, str) and cell}
    parts = set(map(part_named, words)) if len(words) < 100 else set()
    if re.fullmatch(r"(sub|data)?set|partition", _letters(name)):
        return bool(parts - {None})
    return TRAIN in parts and len(parts - {None}) > 1


def split_columns(columns: Cells) -> list[str]:
    """The names of all the columns that give a split, by words or as masks."""
    masks = masks_among(columns)
    return [name for name, cells in columns.items() if name in masks or is_split(name, cells)]


def is_id(name: str, cells: Sequence[Value]) -> bool:
    """Whether a column identifies its rows: by its name, or because it numbers them."""
    if _ID.fullmatch(name) and not re.search(r"(?i)[a-z][\W_]index$", name):
        return True
    if len(cells) < _FEWEST_SERIALS or not isinstance(cells[0], int):
        return False
    serials = {cell for cell in cells if isinstance(cell, int)}
    return len(serials) == len(cells) == max(serials) - min(serials) + 1


def is_bookkeeping(name: str, cells: Sequence[Value]) -> bool:
    """Whether a column is an id, a fold or any mask, and so is never picked as a feature."""
    return bool(re.fullmatch(r".*masks?\d*|(cv|k)?fold\d*", _letters(name))) or is_id(name, cells)


def units_of(target: str, columns: Cells) -> str | None:
    """The column that gives each of the target's numbers a unit."""
    name = _qualifier(_UNITS, target, columns, side=-1)
    if name is None or _letters(name) not in ("unit", "units"):
        return name
    # A column "unit" may as well hold departments, or a count.
    return name if any(_UNIT.fullmatch(str(cell)) for cell in set(columns[name])) else None


def relations_of(target: str, columns: Cells) -> str | None:
    """The column that says of each of the target's numbers whether it is exact (=) or a bound."""
    return _qualifier(_RELATIONS, target, columns, side=1)


def _qualifier(pattern: str, target: str, columns: Cells, side: int) -> str | None:
    """The target's column of that kind: by a shared stem, or as the nearest column of numbers.

    `side` breaks a tie: -1 for the left, 1 for the right.
    """
    names = list(columns)
    for place, name in enumerate(names):
        if name == target or not (match := re.fullmatch(pattern, _letters(name))):
            continue
        stem = match[1]
        if stem and stem not in ("standard", "value", "activity", "measurement"):
            if _letters(target).startswith(stem):
                return name
            continue
        if _letters(target) == f"{stem}value":
            return name
        numeric = [i for i, other in enumerate(names) if _has_numbers(columns[other])]
        nearest = min(numeric, key=lambda i: abs(i - place - side / 4), default=None)
        if nearest is not None and names[nearest] == target:
            return name
    return None


def _has_numbers(cells: Sequence[Value]) -> bool:
    return any(re.fullmatch(r"[-+−]?\d[\d.,eE+-]*", str(cell)) for cell in cells[:200])
