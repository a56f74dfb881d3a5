"""A table of censuses as a file, with all that it takes to repeat it."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from html import escape
from typing import NamedTuple

from gnnviz.exports import tikz
from gnnviz.exports.tables import as_csv, as_text
from gnnviz.figures import grids
from gnnviz.models.embeddings.equality import TOLERANCE
from gnnviz.studies.census.table import Grid, versions

_TEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_TEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
_TEX |= {"[": "{[}", "]": "{]}", "*": "{*}", **{c: f"\\{c}" for c in "&%$#_{}"}}


class Kind(NamedTuple):
    title: str
    write: Callable[[Grid], bytes]


def _csv(grid: Grid) -> bytes:
    """A CSV file with one row for each cell of the grid."""
    headings = ["collection", "method", "pairs", "separated", "unseparated", "layers", "seed"]
    headings += ["features", "edge_labels", "tolerance", "device", "versions", "notes"]
    rows, made_with = [], versions()
    for column in grid.columns:
        for method, cell in column.cells.items():
            options, row, left = cell.tally.options, cell.row, cell.unseparated
            layers = cell.tally.depth if row.method.kind == "network" else options.layers
            seed, tolerance = (options.seed, TOLERANCE) if row.device else (None, None)
            words = (options.features, options.edge_labels)
            rows.append(
                [
                    *(as_text(column.title), as_text(method), column.pairs),
                    *(column.pairs - left, left, None if row.method.kind == "module" else layers),
                    *(seed, *(as_text(name or "") for name in words), tolerance, row.device),
                    *(made_with, as_text(" ".join(filter(None, [row.fault, *row.notes])))),
                ]
            )
    return as_csv(headings, rows)


def _counts(grid: Grid, method: str) -> list[str]:
    return ["" if (n := column.count(method)) is None else f"{n:,}" for column in grid.columns]


def markdown_text(text: str) -> str:
    """The text on one line, with Markdown's special characters escaped."""
    return re.sub(r"[\\`*_|<>\[\]&$~]", r"\\\g<0>", " ".join(text.split()))


def _markdown(grid: Grid) -> bytes:
    rows = [
        [
            "Method",
            *(f"{markdown_text(column.title)} ({column.measure})" for column in grid.columns),
        ],
        ["---", *["---:"] * len(grid.columns)],
        *([markdown_text(method), *_counts(grid, method)] for method in grid.methods),
    ]
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join(
        [*lines, "", *(f"- {markdown_text(note)}" for note in grid.notes), ""]
    ).encode()


def tex_text(text: str) -> str:
    """Text that needs no package. What TeX's own fonts lack is transliterated, as in a figure."""
    printable = "".join(c if c.isprintable() else " " for c in unicodedata.normalize("NFC", text))
    return "".join(
        _TEX.get(c, c) if c.isascii() else f"{{{tikz.escape(c)}}}"
        for c in " ".join(printable.split())
    )


def latex_table(
    caption: str, alignment: str, head: Iterable[list[str]], body: Iterable[list[str]]
) -> bytes:
    """A table that shrinks to the line's width. The caption is plain text, and the cells TeX."""
    top, rest = ([" & ".join(cells) + r" \\" for cells in rows] for rows in (head, body))
    lines = [
        r"% Needs the packages booktabs and graphicx.",
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{tex_text(caption)}}}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{alignment}}}",
        *(r"\toprule", *top, r"\midrule", *rest, r"\bottomrule"),
        r"\end{tabular}}",
        r"\end{table}",
    ]
    return "\n".join([*lines, ""]).encode()


def _latex(grid: Grid) -> bytes:
    titles = [tex_text(column.title) for column in grid.columns]
    head = [["Method", *titles], ["", *(column.measure for column in grid.columns)]]
    body = ([tex_text(method), *_counts(grid, method)] for method in grid.methods)
    caption = f"Pairs of graphs. {' '.join(grid.notes)}"
    return latex_table(caption, "l" + "r" * len(titles), head, body)


def _svg(grid: Grid) -> bytes:
    about = f"<desc>{escape(' '.join(grid.notes))}</desc></svg>"
    drawn = grids.figure(grid, "#222").removesuffix("</svg>") + about
    return re.sub(r"[\x00-\x1f]", " ", drawn).encode()


KINDS = {
    ".csv": Kind("CSV", _csv),
    ".md": Kind("Markdown", _markdown),
    ".tex": Kind("LaTeX", _latex),
    ".svg": Kind("SVG", _svg),
}
