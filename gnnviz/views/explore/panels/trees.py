"""Rooted subtrees as SVG, and the multiset that WL saw."""

from collections import Counter
from collections.abc import Iterator

from gnnviz.comparison.question import Question
from gnnviz.figures import palette
from gnnviz.figures.markup import braced, chip, row, short
from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Ints
from gnnviz.models.refinement.subtrees import Difference, Subtree, first_difference, subtree
from gnnviz.views.explore.panels.scene import Scene

_STEP, _RADIUS, _MARGIN = 27, 10.5, 58
_MOST_ITEMS = 12


def explain(scene: Scene, nodes: list[int], chosen: bool) -> str:
    """The trees of one node or two, what they show, and each node's multiset."""
    k = scene.round
    marks = first_difference(scene.batch, scene.wl, *nodes) if len(nodes) == 2 else (Difference(),)
    trees = [
        subtree(scene.batch, scene.wl, node, k, marked, leaves=22 // len(nodes))
        for node, marked in zip(nodes, marks, strict=True)
    ]
    names = " and ".join(short(scene.names[node]) for node in nodes)
    heading = f"Rooted subtree{'s' * (len(nodes) - 1)} of {names}, height {k}"
    hint = "" if chosen else '<p class="faint">Click one or two nodes to pick your own.</p>'
    caption = _caption(scene, nodes)
    if scene.batch.both_ways:
        caption += " A dashed line is an arc that is followed backwards."
    elif scene.batch.directed:
        caption += " A node's neighbours here are those whose arcs lead to it."
    if any(tree.hidden for top in trees for tree in _walk(top)):
        caption += " “+n” stands for n neighbours that are not drawn."
    return f"<h3>{heading}</h3>{hint}{_svg(scene, trees)}<p>{caption}</p>{_multisets(scene, nodes)}"


def _walk(tree: Subtree) -> Iterator[Subtree]:
    yield tree
    for child in tree.children:
        yield from _walk(child)


def _is_backward(batch: Batch, arc: int | None) -> bool:
    return arc is not None and batch.arcs.backward is not None and bool(batch.arcs.backward[arc])


def _caption(scene: Scene, nodes: list[int]) -> str:
    if len(nodes) == 1:
        return "Each level lists the neighbours of the one above. A class stands for such a tree."
    first = Question(scene.batch, (nodes[0], nodes[1])).first_round(scene.wl)
    if first is None:
        return "The trees are equal at every height, so these nodes share a class in every round."
    if first > scene.round:
        return f"The trees are equal so far. They first differ at height {first}."
    if first == 0:
        return "The roots are ringed: these nodes start with different features."
    return (
        f"The trees first differ {first} level{'s' if first > 1 else ''} down. "
        "Follow the thick lines: a ringed node has no counterpart in the other tree."
    )


def _svg(scene: Scene, trees: list[Subtree]) -> str:
    levels = max(scene.round - tree.height for top in trees for tree in _walk(top))
    rise = 52 if levels <= 4 else 34
    lines: list[str] = []
    marks: list[str] = []
    right = float(_MARGIN)

    def draw(tree: Subtree, y: int) -> float:
        """Leaves take the next free place, and a parent sits over its children."""
        nonlocal right
        xs = [draw(child, y + rise) for child in tree.children]
        x = (xs[0] + xs[-1]) / 2 if xs else right + _STEP / 2
        right += 0 if xs else _STEP
        for child, below in zip(tree.children, xs, strict=True):
            kind = "path" if child.on_path or child.differs else ""
            kind += " backward" if _is_backward(scene.batch, child.arc) else ""
            lines.append(f'<line class="{kind}" x1="{x}" y1="{y}" x2="{below}" y2="{y + rise}"/>')
            if scene.batch.edge_labels and child.arc is not None:
                label = short(scene.batch.edge_labels.label(child.arc), 4)
                marks.append(_text("halo", 0.35 * x + 0.65 * below, y + 0.6 * rise, label))
        marks.append(_vertex(scene, tree, x, y))
        if tree.hidden:
            marks.append(_text("halo", x, y + 20, f"+{tree.hidden}"))
        return x

    for tree in trees:
        marks.append(_text("name", draw(tree, 36), 10, short(scene.names[tree.node], 12)))
        right += 1.2 * _STEP
    marks += [
        _text("halo", 24, 36 + i * rise, f"round {scene.round - i}") for i in range(levels + 1)
    ]
    width, height = right - _STEP / 2, 66 + levels * rise
    return (
        f'<svg class="trees" role="img" aria-label="Rooted subtrees" '
        f'viewBox="0 0 {width} {height}" style="max-width:{1.2 * width}px">'
        f"{''.join(lines + marks)}</svg>"
    )


def _text(kind: str, x: float, y: float, markup: str) -> str:
    return f'<text class="{kind}" x="{x}" y="{y}">{markup}</text>'


def _vertex(scene: Scene, tree: Subtree, x: float, y: float) -> str:
    number = int(scene.wl_numbers[tree.height][tree.node])
    fill, ink = palette.of_class(number)
    ring = f'<circle class="ring" r="{_RADIUS + 3.5}"/>' if tree.differs else ""
    return (
        f'<g transform="translate({x},{y})"><title>{short(scene.names[tree.node], 60)}</title>'
        f'{ring}<circle r="{_RADIUS}" fill="{fill}"/><text fill="{ink}">{number + 1}</text></g>'
    )


def _multisets(scene: Scene, nodes: list[int]) -> str:
    k, batch = scene.round, scene.batch
    if k == 0:
        rows = [row(["Node", "Feature", "Class"], "th")]
        for node in nodes:
            feature = short(batch.features.label(node), 40) or "none"
            rows.append(
                row([short(scene.names[node]), feature, chip(int(scene.wl_numbers[0][node]))])
            )
        return f"<h3>Where WL starts</h3><table>{''.join(rows)}</table>"
    before = scene.wl_numbers[k - 1]
    rows = [row(["Node", "Own class", "Multiset of its neighbours' classes", "New class"], "th")]
    for node in nodes:
        arcs = batch.arcs_into(node).tolist()
        seen = _multiset(batch, before, [arc for arc in arcs if not _is_backward(batch, arc)])
        if batch.both_ways:
            against = _multiset(batch, before, [arc for arc in arcs if _is_backward(batch, arc)])
            seen = f"in {seen}, out {against}"
        new = chip(int(scene.wl_numbers[k][node]))
        rows.append(row([short(scene.names[node]), chip(int(before[node])), seen, f"→ {new}"]))
    return f"<h3>What WL saw in round {k}</h3><table>{''.join(rows)}</table>"


def _multiset(batch: Batch, classes: Ints, arcs: list[int]) -> str:
    """Of the classes that these arcs bring, each with its edge's label."""
    labels = batch.edge_labels
    items = Counter(
        (int(classes[batch.arcs.source[arc]]), labels.label(arc) if labels else "") for arc in arcs
    )
    shown = []
    for (number, label), count in sorted(items.items())[:_MOST_ITEMS]:
        item = chip(number) + (f"<sub>{short(label, 10)}</sub>" if label else "")
        shown.append(item * count if count <= 4 else f"{item}×{count} ")
    return braced("".join(shown) + ("…" if len(items) > _MOST_ITEMS else ""))
