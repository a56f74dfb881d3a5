"""A census as a table and a plot. The styles are in census.css."""

import math
from html import escape

from gnnviz.comparison.methods import WL
from gnnviz.figures import palette
from gnnviz.figures.plots import Chart, axis, chart, rule
from gnnviz.studies.census.tally import Row, Tally

HEIGHT = 280
_OTHER_TESTS = "#c99700"
_DEPTHS = 7  # columns of the table


def _lines(tally: Tally) -> list[tuple[str, str, float]]:
    """Colour, dash and width for each row. A network and its ideal share a colour."""
    models = [row.method.spec or row.method for row in tally.rows if row.method.kind != "exact"]
    models = list(dict.fromkeys(models))
    lines = []
    for row in tally.rows:
        kind = row.method.kind
        if row.method == WL:
            lines.append((f"{palette.CONTEXT}70", "solid", 9.0))
        elif kind == "exact":
            lines.append((_OTHER_TESTS, "dashdot", 2.5))
        else:
            colour = palette.MODELS[models.index(row.method.spec or row.method)]
            lines.append((colour, "dot" if kind == "ideal" else "solid", 2.0))
    return lines


def _last_depth(tally: Tally) -> int:
    return max(tally.depth, 1) if tally.options.layers is None else tally.depth


def _depths(tally: Tally) -> list[int]:
    """The depths that get a column: all if they fit, and otherwise the first few and the last."""
    last = _last_depth(tally)
    return [*range(min(last, _DEPTHS - 1)), last]


def table(tally: Tally) -> str:
    depths, unbounded = _depths(tally), tally.options.layers is None
    head = "".join(f'<th scope="col">{k}</th>' for k in depths)
    if unbounded:
        head += '<th scope="col" title="At any depth, however great">any</th>'
    wl, body = tally.rows[0], []
    for row, (colour, dash, width) in zip(tally.rows, _lines(tally), strict=True):
        pattern = {"solid": "", "dot": "2 3", "dashdot": "8 3 2 3"}[dash]
        key = (
            f'<svg width="24" height="10" aria-hidden="true"><path d="M0 5H24" stroke="{colour}" '
            f'stroke-width="{width + 0.5}" stroke-dasharray="{pattern}"/></svg>'
        )
        cells = [_cell(row.at(k), wl.at(k)) for k in depths]
        if row.method.kind == "module":  # which has one depth, its own
            cells = ["<td></td>"] * (len(depths) - 1) + [_cell(row.counts[-1], wl.at(depths[-1]))]
        if unbounded:
            exact = row.method.kind in ("exact", "ideal")
            cells.append(_cell(row.counts[-1], wl.counts[-1]) if exact else "<td></td>")
        body.append(
            f'<tr><th scope="row">{key} {escape(row.method.title)}</th>{"".join(cells)}</tr>'
        )
    return (
        f'<table class="census"><caption>Pairs left together, of {tally.pairs:,} '
        '<span class="faint">· <span class="worse">more than WL</span> '
        '<span class="better">fewer</span></span></caption>'
        f'<tr><th scope="col">Depth</th>{head}</tr>{"".join(body)}</table>'
    )


def _cell(count: int, wl: int) -> str:
    kind = "worse" if count > wl else "better" if count < wl else "level"
    return f'<td class="{kind}">{count:,}</td>'


def plot(tally: Tally) -> Chart:
    """The confused pairs by depth. The scale is log(1 + count), so that it can show 0."""

    def height(count: int) -> float:
        return math.log10(1 + count)

    def trace(row: Row, colour: str, dash: str, width: float) -> Chart:
        depths = [last] if row.method.kind == "module" else list(range(last + 1))
        counts = [row.counts[-1] if row.method.kind == "module" else row.at(k) for k in depths]
        return {
            "x": depths,
            "y": list(map(height, counts)),
            "customdata": counts,
            "mode": "lines+markers"
            if row.method.kind in ("network", "module") or not last
            else "lines",
            "line": {"color": colour.removesuffix("70"), "dash": dash, "width": width},
            "opacity": 0.45 if row.method == WL else 1,
            "hovertemplate": f"{escape(row.method.title)}: %{{customdata:,}}<extra></extra>",
        }

    last, most = _last_depth(tally), max(max(row.counts[0] for row in tally.rows), 1)
    ticks = [0, *(10**k for k in range(len(str(most)) + 1))]
    floor = rule("y", height(tally.isomorphic), width=1, dash="dash")
    exact = tally.duplicates == tally.isomorphic
    words = "isomorphic duplicates" if exact else "duplicates and look-alikes"
    floor["label"] = {"text": words, "textposition": "start", "yanchor": "top"}
    return chart(
        [trace(row, *line) for row, line in zip(tally.rows, _lines(tally), strict=True)],
        HEIGHT,
        hovermode="x unified",
        xaxis=axis("depth", dtick=1 + last // 16),
        yaxis=axis(
            "pairs left together",
            tickvals=list(map(height, ticks)),
            ticktext=[f"{tick:,}" for tick in ticks],
            range=[-0.04 * height(most), 1.08 * height(most)],
        ),
        shapes=[floor] if tally.isomorphic else [],
    )
