"""Marks as PNG, through Pillow. The font comes in a package, so no system needs to have one."""

import io
from functools import lru_cache
from importlib.resources import files
from typing import TYPE_CHECKING

from anyascii import anyascii

from gnnviz.exports.bends import traced
from gnnviz.exports.marks import WHITE, Arrowheads, Curves, Drawing, Lines, Shape, Text

if TYPE_CHECKING:
    from PIL.ImageDraw import ImageDraw
    from PIL.ImageFont import FreeTypeFont

PIXELS = 12_000_000  # at most, in the image
_SCALE = 2.5  # its pixels for one of the drawing's
_SMOOTHING = 2  # Pillow's shapes have hard edges, so they are drawn this much larger and reduced
# Tried, where the system has them, for scripts beyond Latin, Greek and Cyrillic.
# What no font has is transliterated.
_SYSTEM_FONTS = ("DejaVuSans.ttf", "NotoSansCJK-Regular.ttc", "Arial Unicode.ttf", "msyh.ttc")


def render(drawing: Drawing) -> bytes:
    from PIL import Image, ImageDraw

    scale = min(_SCALE, (PIXELS / (drawing.width * drawing.height)) ** 0.5)
    size = [int(length * scale) * _SMOOTHING for length in (drawing.width, drawing.height)]
    image = Image.new("RGB", (size[0], size[1]), WHITE)
    pen, zoom = ImageDraw.Draw(image), scale * _SMOOTHING
    for mark in drawing.marks:
        if isinstance(mark, Lines | Curves):
            points = mark.segments if isinstance(mark, Lines) else traced(mark.segments)
            for line in points * zoom:
                pen.line(line.ravel().tolist(), mark.colour, max(round(mark.width * zoom), 1))
        elif isinstance(mark, Arrowheads):
            for corners in mark.segments * zoom:
                pen.polygon(corners.tolist(), mark.colour)
        elif isinstance(mark, Shape):
            x, y, r = mark.x * zoom, mark.y * zoom, (mark.radius + mark.width / 2) * zoom
            draw = pen.rectangle if mark.square else pen.ellipse
            draw((x - r, y - r, x + r, y + r), mark.fill, mark.outline, round(mark.width * zoom))
        else:
            _write(pen, mark, zoom)
    file = io.BytesIO()
    image.reduce(_SMOOTHING).save(file, "PNG", dpi=(96 * scale, 96 * scale))
    return file.getvalue()


def _write(pen: "ImageDraw", mark: Text, zoom: float) -> None:
    bundled = str(
        files("font_roboto") / "files" / f"Roboto-{'Bold' if mark.bold else 'Regular'}.ttf"
    )
    name = next(
        (n for n in (bundled, *_SYSTEM_FONTS) if all(_has(n, c) for c in mark.text)), bundled
    )
    text = "".join(c if _has(name, c) else anyascii(c) for c in mark.text)
    pen.text(
        (mark.x * zoom, mark.y * zoom),
        text,
        mark.colour,
        _font(name, max(round(mark.size * zoom), 1)),
        "ms" if mark.align == "centre" else "ls",
        stroke_width=round(1.5 * zoom) if mark.halo else 0,
        stroke_fill=WHITE,
    )


@lru_cache(maxsize=64)
def _font(name: str, size: int) -> "FreeTypeFont | None":
    from PIL import ImageFont

    try:
        return ImageFont.truetype(name, size)
    except OSError:
        return None


@lru_cache(maxsize=4096)
def _has(name: str, character: str) -> bool:
    """Whether a font has a character, judged by its not being drawn as the missing glyph."""
    font = _font(name, 16)
    if font is None:
        return False
    return character == " " or bytes(font.getmask(character)) != bytes(font.getmask("\U0010fffd"))
