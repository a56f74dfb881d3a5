"""What can be taken out: pictures, tables and a script."""

from collections.abc import Callable
from dataclasses import dataclass

from gnnviz.exports import png, svg, tikz
from gnnviz.exports.layout import lay_out
from gnnviz.exports.marks import Drawing
from gnnviz.exports.picture import Picture


@dataclass(frozen=True)
class PictureFormat:
    title: str
    suffix: str
    render: Callable[[Drawing], bytes]

    def write(self, picture: Picture) -> bytes:
        return self.render(lay_out(picture))


PICTURES = {
    "svg": PictureFormat("SVG", ".svg", svg.render),
    "png": PictureFormat("PNG", ".png", png.render),
    "tikz": PictureFormat("TikZ", ".tex", tikz.render),
}
