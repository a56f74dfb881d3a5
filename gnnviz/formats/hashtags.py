"""Tell a row that starts with a name such as #cats from a comment."""

import re
from collections import Counter
from itertools import islice

ROWS = 10_000  # that the choice is made from
_HASHTAG = re.compile(r"#[^\W\d]\w*+")
_HEADING = re.compile(r"(?i)(hash.?)?tags?|channels?")


def quote_hashtags(text: str, separator: str | None, rows: list[list[str]]) -> str:
    """Return the text with quotes round each name such as #cats that starts a row.

    `rows` are the table's first rows that are not comments. A line that starts with # stays a
    comment unless the table shows that its nodes have such names.
    """
    mark = re.escape(separator or " ")
    gap, name = (f" *+{mark} *+", rf"[^\n{mark}]++") if separator else (r"[ \t]++", r"\S++")
    tagged = re.compile(rf'(?m)^(#\w[^\s"{mark}]*+)(?={gap}({name}))')
    pairs = [(match[1], match[2].strip()) for match in islice(tagged.finditer(text), ROWS)]
    start = text.find(rows[0][0]) if rows else 0
    targets = [cells[1] for cells in rows if cells[1:]]
    tags = {tag for tag, _ in pairs}
    counts = Counter(cell for pair in pairs for cell in pair) + Counter(targets)
    are_names = (
        any(map(_HASHTAG.fullmatch, targets))
        or any(target in tags and target != tag for tag, target in pairs)
        or (len(rows) == 1 and len(tagged.findall(text, start)) > 1)  # all below a header
        or any(_HEADING.fullmatch(cells[0]) for cells in rows[:2])
        or (not rows and len(pairs) > 1 and (separator is not None or max(counts.values()) > 1))
    )
    if not are_names:
        return text
    untagged = {cell for cells in rows for cell in cells[:2]}

    def quote(match: re.Match[str]) -> str:
        tag, target = match[1], match[2].strip()
        linked = counts[tag] > 1 or counts[target] > 1 or target in untagged
        # Without its mark, a row that was commented out names a node of the other rows.
        commented_out = counts[tag] == 1 and tag[1:] in untagged
        return f'"{tag}"' if (linked or match.start() > start) and not commented_out else tag

    return tagged.sub(quote, text) if rows else tagged.sub(r'"\1"', text)
