"""Pieces of HTML. The styles are in views/shell/static/figure.css."""

from collections.abc import Iterable
from html import escape

from gnnviz.figures import palette


def tag(name: str, /, *markup: str, **attributes: object) -> str:
    """An element. `aria_label` and `class_` stand for aria-label and class.

    Attributes are escaped. One that is True has no value. None and False leave it out.
    """
    written = "".join(
        f" {key.rstrip('_').replace('_', '-')}"
        + ("" if value is True else f'="{escape(str(value))}"')
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    return f"<{name}{written}>" + ("" if name == "input" else f"{''.join(markup)}</{name}>")


def paragraph(text: str, kind: str | None = None) -> str:
    """Of plain text, and nothing if there is none."""
    return tag("p", escape(text), class_=kind) if text else ""


def short(text: str, length: int = 18) -> str:
    """The user's text, shortened and escaped. This is also safe in Plotly's labels."""
    return escape(text if len(text) <= length else text[: length - 1] + "…", quote=False)


def short_name(name: str, length: int = 14) -> str:
    """Like `short`, but it keeps the end, where the names of one graph often differ."""
    kept = length // 3
    cut = f"{name[: length - 1 - kept]}…{name[-kept:]}"
    return short(name if len(name) <= length else cut, length)


def chip(number: int) -> str:
    """A class, as it looks on a node."""
    fill, ink = palette.of_class(number)
    return f'<span class="chip" style="background:{fill};color:{ink}">{number + 1}</span>'


def numeral(value: float) -> str:
    text = f"{value:.3f}" if 0.001 <= abs(value) < 1000 else f"{value + 0.0:.2g}"
    return (text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text).replace(
        "-", "−"
    )


def row(cells: Iterable[str], tag: str = "td", kind: str = "") -> str:
    """A table row from cells that are already markup."""
    return f'<tr class="{kind}">' + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>"


def braced(elements: str) -> str:
    """A multiset, which stays on one line if it can."""
    return f'<span class="multiset">{{ {elements} }}</span>'
