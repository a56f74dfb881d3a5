"""yEd's Trivial Graph Format: "ID LABEL" lines, a line "#", then "ID ID LABEL" lines.

NetworkX has no reader for it.
"""

from gnnviz.errors import InputError
from gnnviz.formats.base import Format, Source
from gnnviz.formats.cells import entry
from gnnviz.formats.parts import Parts, check_listed
from gnnviz.formats.text import numbered_lines
from gnnviz.graphs.graph import Collection


def _recognise(source: Source) -> bool:
    """Whether a line "#" has distinct ids above it, and edges between those ids below it."""
    above, mark, below = source.text.partition("\n#\n")
    if not mark or above.lstrip().startswith(("#", "%")) or len(above) > 10 * len(source.head):
        return False
    nodes = [line.split() for _, line in numbered_lines(above)]
    ids = {words[0] for words in nodes}
    ends = {end for line in below[:10_000].split("\n")[:20] for end in line.split()[:2]}
    labels = {words[1] for words in nodes if words[1:] and words[1] != words[0]}
    return len(ids) == len(nodes) and bool(ends) and ends <= ids and not labels & ids


def _read(source: Source) -> Collection:
    above, _, below = source.text.partition("\n#\n")
    check_listed(below.rstrip().count("\n") - below.count("\n\n"))
    parts = Parts()
    for _, content in numbered_lines(above):
        node, *label = content.strip().split(None, 1)
        parts.node(node, {"label": "".join(label) or None})
    for line, content in numbered_lines(below):
        if len(words := content.strip().split(None, 2)) < 2:
            number = line + above.count("\n") + 2
            raise InputError(f"Line {number} lacks one of an edge's two nodes.")
        parts.edge(words[0], words[1], {"label": entry("".join(words[2:]))})
    return Collection.of(source.title, parts.graph(source.title, ["label"]))


FORMATS = (Format("tgf", "TGF", _recognise, _read),)
