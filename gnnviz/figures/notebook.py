"""Results as a notebook shows them: plain HTML and SVG, with no script and no style sheet."""

from collections.abc import Iterable, Sequence
from html import escape

from gnnviz.figures.thumbnails import drawable, thumbnail
from gnnviz.graphs.graph import Graph, Ints
from gnnviz.graphs.positions import placed

_CARD = "border:1px solid #8b929b66;border-radius:8px;padding:6px 10px"
_BAR = "#2f86cf"


def card(
    title: str, graphs: Sequence[Graph], classes: Sequence[Ints] | None, text: str = ""
) -> str:
    """The graphs side by side, with one array of classes each."""
    width = 200 if classes else 120
    drawings = "".join(
        f'<div style="width:{width}px">{thumbnail(graph, classes[i] if classes else None)}</div>'
        for i, graph in enumerate(graphs)
    )
    return (
        f'<div style="{_CARD};max-width:{2 * width + 32}px"><b>{escape(title)}</b>'
        f'<div style="display:flex;gap:10px">{drawings}</div>{escape(text)}</div>'
    )


def laid_out(graphs: Iterable[Graph]) -> list[Graph]:
    return [placed(graph) if drawable(graph) else graph for graph in graphs]


def bars(counts: dict[str, int], total: int) -> str:
    """Pairs left together, each as a share of the largest count."""
    most = max(*counts.values(), 1)
    rows = "".join(
        f'<tr><td style="text-align:left">{escape(name)}</td><td>{count:,}</td><td>'
        f'<svg width="240" height="12" role="img" aria-label="{count:,}"><rect height="12" '
        f'width="{240 * count / most:.1f}" fill="{_BAR}"/></svg></td></tr>'
        for name, count in counts.items()
    )
    return f'<table><tr><th colspan="3">Left together, of {total:,}</th></tr>{rows}</table>'


def whole(lead: str, cards: Iterable[str], notes: Iterable[str], link: str | None) -> str:
    """`lead` is markup."""
    said = "".join(f"<div><small>{escape(note)}</small></div>" for note in notes)
    anchor = f'<a href="{escape(link)}" target="_blank">Open in gnnviz</a>' if link else ""
    hint = " <small>(start it with the command <code>gnnviz</code>)</small>" if link else ""
    return (
        f'<div>{lead}<div style="display:flex;flex-wrap:wrap;gap:10px;margin:6px 0">'
        f"{''.join(cards)}</div>{said}{anchor}{hint}</div>"
    )
