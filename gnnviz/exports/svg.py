"""Marks as SVG. Text stays text, so it can be searched and edited."""

from html import escape

from gnnviz.exports.marks import WHITE, Arrowheads, Curves, Drawing, Lines, Mark, Shape
from gnnviz.figures.strokes import triangles


def render(drawing: Drawing) -> bytes:
    width, height = f"{drawing.width:.0f}", f"{drawing.height:.0f}"
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif">',
        f'<rect width="{width}" height="{height}" fill="{WHITE}"/>',
        *map(_element, drawing.marks),
        "</svg>\n",
    ]
    return "\n".join(lines).encode()


def _element(mark: Mark) -> str:
    if isinstance(mark, Lines | Curves):
        onwards = "L" if isinstance(mark, Lines) else "Q{:.1f} {:.1f} "
        form = "M{:.1f} {:.1f}" + onwards + "{:.1f} {:.1f}"
        path = "".join(form.format(*s) for s in mark.segments.tolist())
        return (
            f'<path d="{path}" fill="none" stroke="{mark.colour}" stroke-width="{mark.width:.2f}"/>'
        )
    if isinstance(mark, Arrowheads):
        return f'<path d="{triangles(mark.segments)}" fill="{mark.colour}"/>'
    if isinstance(mark, Shape):
        r = mark.radius
        paint = (
            f'fill="{mark.fill or "none"}" stroke="{mark.outline}" stroke-width="{mark.width:.2f}"'
        )
        if not mark.square:
            return f'<circle cx="{mark.x:.1f}" cy="{mark.y:.1f}" r="{r:.1f}" {paint}/>'
        box = f'x="{mark.x - r:.1f}" y="{mark.y - r:.1f}" width="{2 * r:.1f}" height="{2 * r:.1f}"'
        return f"<rect {box} {paint}/>"
    start = f'<text x="{mark.x:.1f}" y="{mark.y:.1f}" font-size="{mark.size:.1f}"'
    if mark.align == "centre":
        start += ' text-anchor="middle"'
    if mark.bold:
        start += ' font-weight="bold"'
    # Drawn twice, since slide programs ignore paint-order.
    halo = f' fill="{WHITE}" stroke="{WHITE}" stroke-width="3" stroke-linejoin="round"'
    fill = f' fill="{mark.colour}"'
    paints = [halo, fill] if mark.halo else [fill]
    return "".join(f"{start}{paint}>{escape(mark.text)}</text>" for paint in paints)
