"""A figure that is not the board, worked out in advance. `static/panes.js` shows it.

It is a row of panes. With a dial, there is one such row for each of the dial's values.
"""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any, Literal, TypeVar

from gnnviz.figures.plots import plot_json
from gnnviz.views.shell.packing import as_json, pack

T = TypeVar("T")
Pane = tuple[Literal["markup", "plot"], str, int]  # and its share of the width, in twelfths
Control = Literal["slider", "switch", "replay"]


def markup(text: str, width: int = 12) -> Pane:
    return "markup", text, width


def words(text: str, width: int = 12) -> Pane:
    return markup(f"<p>{escape(text)}</p>", width)


def plot(chart: Any, width: int = 12) -> Pane:
    return "plot", plot_json(chart), width


def still(*panes: Pane) -> str:
    return framed([panes], {})


def dial(
    label: str,
    values: Sequence[T],
    start: T,
    make: Callable[[T], Sequence[Pane]],
    control: Control = "slider",
) -> str:
    """It starts at `start`, which joins the values if it is not among them."""
    ordered: list[Any] = sorted({*values, start})
    names = [f"{value:g}".replace("-", "−") for value in ordered]
    settings = {"control": control, "label": label, "names": names, "start": ordered.index(start)}
    return framed(list(map(make, ordered)), settings)


def framed(frames: Sequence[Sequence[Pane]], settings: dict[str, Any]) -> str:
    packed = pack(settings, {f"{i}": as_json(panes) for i, panes in enumerate(frames)})
    plotted = any(kind == "plot" for panes in frames for kind, _, _ in panes)
    return f'<div class="panes" data-packed="{packed}"{" data-plotted" * plotted}></div>'
